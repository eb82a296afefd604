//! The open pattern with its past. All that takes time happens here, off the window's thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::budget::{Budget, Held};
use super::history::{Change, Deed, History};
use super::moving::Afloat;
use super::time::Chore;
use super::timeline::Timeline;
use super::{Event, Start};
use crate::engine::{Engine, Extent, Failure, Ink, Snapshot, Universe};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::{Cells, Info};
use crate::progress::Progress;

/// What belongs to the cells as they stand, and so is undone with them.
#[derive(Clone)]
pub(super) struct Context {
    pub timeline: Timeline,
    /// The generation that resetting returns to.
    pub start: u64,
    /// The cells that it last had, unless they were too many to keep.
    pub start_cells: Option<Arc<Held>>,
    pub info: Arc<Info>,
    pub path: Option<PathBuf>,
    /// Whether there has been work by hand since the last save.
    pub is_edited: bool,
    /// The generation of the last work by hand.
    pub edited_at: u64,
    /// The generations before this one do not follow from any file.
    pub saved_at: u64,
    /// The selection, if the last edit moved it.
    pub afloat: Option<Afloat>,
}

pub(super) struct Document {
    pub universe: Universe,
    pub context: Context,
    pub history: History,
    pub budget: Budget,
    /// What to go on from if the GPU is lost before the timeline has a checkpoint.
    pub last_held: Arc<Held>,
    /// Goes up whenever the context is replaced, so that recovery knows when to write.
    pub edits: u64,
    /// The ink of the stroke in progress.
    pub stroke: Option<Ink>,
    pub extent: Extent,
    pub last_advance: Instant,
    pub counting: Chore,
    pub checkpointing: Chore,
    pub events: Vec<Event>,
}

impl Context {
    /// Whether the two are stages of one pattern.
    pub fn is_akin(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.info, &other.info)
    }
    fn starting_with(start: &Start, held: Arc<Held>) -> Self {
        let mut timeline = Timeline::starting_at(held.generation);
        timeline.add(held.clone());
        let (info, path) = (start.info.clone(), start.path.clone());
        Self {
            timeline,
            start: held.generation,
            start_cells: Some(held),
            info,
            path,
            is_edited: false,
            edited_at: 0,
            saved_at: 0,
            afloat: None,
        }
    }
}

impl Document {
    /// An empty plane.
    pub fn new(engine: &Engine, history_limit: Bytes) -> Result<Self, Failure> {
        let budget = Budget::new(history_limit);
        let last_held = budget.hold(Snapshot::default());
        Ok(Self {
            universe: Universe::restore(engine, &last_held, &Progress::default())?,
            context: Context::starting_with(&Start::default(), last_held.clone()),
            history: History::default(),
            budget,
            last_held,
            edits: 0,
            stroke: None,

            extent: Extent::default(),
            last_advance: Instant::now(),
            counting: Chore::default(),
            checkpointing: Chore::default(),
            events: Vec::new(),
        })
    }

    pub fn notify(&mut self, message: impl Into<String>) {
        self.events.push(Event::Notice(message.into()));
    }

    pub fn recount(&mut self) -> Result<(), Failure> {
        self.extent = self.universe.extent()?;
        let (generation, cells) = (self.universe.generation(), self.extent.population);
        self.events.push(Event::Population { generation, cells });
        Ok(())
    }

    /// Whether the cells as they stand could not be had again from a file.
    pub fn is_unsaved(&self) -> bool {
        self.context.is_edited || self.universe.generation() < self.context.saved_at
    }

    pub fn replace_context(&mut self, context: Context) -> Context {
        self.edits += 1;
        self.stroke = None;
        std::mem::replace(&mut self.context, context)
    }

    /// Starts a new timeline at the present cells, and returns the context before.
    pub fn branch(&mut self) -> Context {
        let timeline = Timeline::starting_at(self.universe.generation());
        self.replace_context(Context { timeline, afloat: None, ..self.context.clone() })
    }

    /// Whether a copy of the cells in `rect` would take no more than one `part` of the budget.
    pub fn can_afford(&mut self, rect: Rect, part: u64) -> Result<bool, Failure> {
        self.fits(rect, Bytes(self.budget.limit.0 / part))
    }

    /// Whether a copy of the cells in `rect` would take no more than `limit`.
    pub fn fits(&mut self, rect: Rect, Bytes(limit): Bytes) -> Result<bool, Failure> {
        let planes = self.universe.rule().planes();
        if Cells::most_bytes(rect, u64::MAX, planes) <= limit {
            return Ok(true);
        }
        let Extent { population, bounds } = self.universe.extent()?;
        let filled = bounds.and_then(|bounds| bounds.intersection(rect));
        Ok(filled.is_none_or(|filled| Cells::most_bytes(filled, population, planes) <= limit))
    }

    /// All the cells as they are now, which also become a checkpoint; none if they do not fit.
    pub fn current(&mut self, progress: &Progress) -> Result<Option<Arc<Held>>, Failure> {
        let generation = self.universe.generation();
        if let Some(checkpoint) = self.context.timeline.at(generation) {
            self.last_held = checkpoint.clone();
            return Ok(Some(checkpoint.clone()));
        }
        let held = match self.can_afford(self.universe.grid().area(), 1)? {
            true => Some(self.budget.hold(self.universe.snapshot(progress)?)),
            false => None,
        };
        if generation == self.context.start {
            self.context.start_cells = held.clone();
        }
        if let Some(held) = &held {
            self.context.timeline.add(held.clone());
            self.last_held = held.clone();
        }
        Ok(held)
    }

    /// Replaces the pattern. A failure leaves the old one untouched.
    pub fn load(&mut self, deed: Deed, start: &Start, progress: &Progress) -> Result<(), Failure> {
        let before = self.current(progress)?;
        // Clearing and filling throw a drawing away on purpose. Opening something else does not.
        if deed == Deed::Load {
            self.set_work_aside(progress)?;
        }
        self.universe.replace(&start.snapshot, progress)?;
        self.last_held = self.budget.hold(start.snapshot.clone());
        let is_first = self.edits == 0;
        let context = self.replace_context(Context::starting_with(start, self.last_held.clone()));
        if !is_first {
            self.record(deed, before.map(|before| Change::Everything(before, context)));
        }
        self.events.push(if deed == Deed::Load { Event::Loaded } else { Event::Jumped });
        Ok(())
    }

    /// Goes on, on a new device, from the last cells that were held outside the lost one.
    pub fn revive(&mut self, engine: &Engine) -> Result<(), Failure> {
        let checkpoint = self.context.timeline.before(self.universe.generation()).cloned();
        let held = checkpoint.clone().unwrap_or_else(|| self.last_held.clone());
        self.universe = Universe::restore(engine, &held, &Progress::default())?;
        self.history.redo.clear();
        if checkpoint.is_none() {
            self.history.undo.clear();
            self.branch();
        }
        let message = format!(
            "The GPU was reset. Going on from generation {}, the last one kept outside it",
            held.generation
        );
        self.events.extend([Event::Error(message), Event::Jumped]);
        self.recount()
    }
}
