//! The open pattern with its past. All that takes time happens here, off the window's thread.

use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Context as _;

use super::Start;
use super::budget::{Budget, Held};
use super::history::{Change, History, LOAD};
use super::timeline::Timeline;
use crate::analysis::{Census, Identity};
use crate::engine::{Engine, Extent, Failure, Ink, Snapshot, Universe};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::{Cells, Draft, FileKind, Info, Intake, Need, Pattern, PatternError};
use crate::progress::Progress;
use crate::rule::Rule;

/// What belongs to the cells as they stand, and so is undone with them.
#[derive(Clone)]
pub(super) struct Context {
    pub timeline: Timeline,
    /// The generation that resetting returns to, and the cells that it last had.
    pub start: (u64, Option<Arc<Held>>),
    pub info: Arc<Info>,
    pub path: Option<PathBuf>,
    /// Whether there is work by hand here that no file holds.
    pub is_unsaved: bool,
}

/// What work on the document has to tell the editor.
pub(crate) enum Event {
    Notice(String),
    Error(String),
    /// The cells are not a continuation of those before. With true, they are another pattern.
    Replaced(bool),
    Advanced(u64),
    Population {
        generation: u64,
        cells: u64,
    },
    Copied(String),
    Ghost(Cells),
    Selected(Option<Rect>),
    /// For the recovery file.
    Unsaved(Box<Pattern>),
    /// The recovery file is of another pattern than the open one, and must not be written over.
    SetAside,
    Recovered(PathBuf),
    Opened(PathBuf),
    Saved(PathBuf),
    Identified(Identity),
    Counted(Census),
}

/// What the window shows of the document, kept at hand for while the document is busy.
#[derive(Clone)]
pub(crate) struct Status {
    pub rule: Rule,
    pub generation: u64,
    /// The last count and its generation, which lags when counting is slow.
    pub count: (u64, Extent),
    /// The cells on the GPU.
    pub area: Rect,
    pub timeline: RangeInclusive<u64>,
    /// Goes up whenever the timeline is replaced by another.
    pub edits: u64,
    pub info: Arc<Info>,
    pub path: Option<PathBuf>,
    pub is_unsaved: bool,
    pub undo: Option<&'static str>,
    pub redo: Option<&'static str>,
    pub history_memory: Bytes,
}

impl Status {
    /// The pattern's name, or else its file's.
    pub fn title(&self) -> Option<String> {
        let file_name = || Some(self.path.as_deref()?.file_name()?.to_string_lossy().into_owned());
        self.info.name().map(String::from).or_else(file_name)
    }
}

/// How long something that is done now and then took, and how much time has gone by since.
#[derive(Clone, Copy, Default)]
pub(super) struct Chore {
    pub took: Duration,
    pub since: Duration,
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
    pub count: (u64, Extent),
    pub last_advance: Instant,
    pub counting: Chore,
    pub checkpointing: Chore,
    pub events: Vec<Event>,
}

impl Context {
    fn starting_with(start: &Start, held: Arc<Held>) -> Self {
        let mut timeline = Timeline::starting_at(held.generation);
        timeline.add(held.clone());
        let (info, path) = (start.info.clone(), start.path.clone());
        Self { timeline, start: (held.generation, Some(held)), info, path, is_unsaved: false }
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
            count: (0, Extent::default()),
            last_advance: Instant::now(),
            counting: Chore::default(),
            checkpointing: Chore::default(),
            events: Vec::new(),
        })
    }

    pub fn status(&self) -> Status {
        Status {
            rule: self.universe.rule().clone(),
            generation: self.universe.generation(),
            count: self.count,
            edits: self.edits,
            area: self.universe.grid().area(),
            timeline: self.context.timeline.span.clone(),
            info: self.context.info.clone(),
            path: self.context.path.clone(),
            is_unsaved: self.context.is_unsaved,
            undo: self.history.undo.back().map(|entry| entry.label),
            redo: self.history.redo.back().map(|entry| entry.label),
            history_memory: self.budget.used(),
        }
    }

    pub fn notify(&mut self, message: impl Into<String>) {
        self.events.push(Event::Notice(message.into()));
    }

    pub fn recount(&mut self) -> Result<Extent, Failure> {
        self.count = (self.universe.generation(), self.universe.extent()?);
        self.events
            .push(Event::Population { generation: self.count.0, cells: self.count.1.population });
        Ok(self.count.1)
    }

    pub fn replace_context(&mut self, context: Context) -> Context {
        self.edits += 1;
        self.stroke = None;
        std::mem::replace(&mut self.context, context)
    }

    /// Starts a new timeline at the present cells, and returns the context before.
    pub fn branch(&mut self, is_unsaved: bool) -> Context {
        let timeline = Timeline::starting_at(self.universe.generation());
        self.replace_context(Context { timeline, is_unsaved, ..self.context.clone() })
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
        if generation == self.context.start.0 {
            self.context.start.1 = held.clone();
        }
        if let Some(held) = &held {
            self.context.timeline.add(held.clone());
            self.last_held = held.clone();
        }
        Ok(held)
    }

    /// Replaces the pattern. A failure leaves the old one untouched.
    pub fn load(
        &mut self,
        label: &'static str,
        start: &Start,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let before = self.current(progress)?;
        // Clearing and filling throw a drawing away on purpose. Opening something else does not.
        let sets_aside = label == LOAD && self.context.is_unsaved;
        if sets_aside {
            self.unsaved_work(progress)?;
        }
        self.universe.replace(&start.snapshot, progress)?;
        self.events.extend(sets_aside.then_some(Event::SetAside));
        self.last_held = self.budget.hold(start.snapshot.clone());
        let is_first = self.edits == 0;
        let context = self.replace_context(Context::starting_with(start, self.last_held.clone()));
        if !is_first {
            self.record(label, before.map(|before| Change::Everything(before, context)));
        }
        self.events.push(Event::Replaced(label == LOAD));
        Ok(())
    }

    /// Reads a pattern, but refuses a vast one that this GPU could not hold before it is unfolded.
    pub fn read(
        &self,
        progress: &Progress,
        read: impl FnOnce(&Intake) -> Result<Draft, PatternError>,
    ) -> Result<Draft, PatternError> {
        let check_room =
            &|need: Need| self.universe.check_room(need).map_err(|failure| failure.to_string());
        read(&Intake { progress: progress.clone(), check_room })
    }

    pub fn open(&mut self, path: &Path, progress: &Progress) -> anyhow::Result<()> {
        let pattern =
            self.read(progress, |intake| Draft::open(path, intake)).and_then(Draft::into_pattern);
        let pattern = pattern.with_context(|| format!("Cannot open {}", path.display()))?;
        let snapshot = Snapshot::of_cells(pattern.rule, pattern.generation, pattern.cells);
        self.load(
            LOAD,
            &Start { snapshot, info: pattern.info.into(), path: Some(path.into()) },
            progress,
        )?;
        pattern.warnings.into_iter().for_each(|warning| self.notify(warning));
        Ok(())
    }

    pub fn save(&mut self, path: &Path, progress: &Progress) -> anyhow::Result<()> {
        let mut pattern = self.universe.pattern(progress)?;
        pattern.info = Info::clone(&self.context.info);
        pattern.save(path, progress).with_context(|| format!("Cannot save {}", path.display()))?;
        (self.context.path, self.context.is_unsaved) = (Some(path.into()), false);
        let loss = FileKind::of(path)?
            .format
            .loss(&pattern)
            .map_or(String::new(), |loss| format!(", but {loss}"));
        self.notify(format!("Saved {}{loss}", path.display()));
        self.events.push(Event::Saved(path.into()));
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
            self.branch(self.context.is_unsaved);
        }
        let message = format!(
            "The GPU was reset. Going on from generation {}, the last one kept outside it",
            held.generation
        );
        self.events.extend([Event::Error(message), Event::Replaced(false)]);
        self.recount().map(drop)
    }
}
