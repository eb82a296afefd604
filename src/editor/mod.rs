//! The open pattern and all that can be done to it, with no window.

mod autosave;
mod budget;
mod command;
mod dispatch;
mod document;
mod editing;
mod event;
mod files;
mod history;
mod lens;
mod moving;
mod pacing;
mod pen;
mod populations;
mod recovery;
mod status;
#[cfg(test)]
mod tests;
mod time;
mod timeline;
mod viewer;
mod worker;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub(crate) use command::{Command, Start};
pub(crate) use event::Event;
pub(crate) use lens::{Fate, Lens};
pub(crate) use pacing::Speed;
pub(crate) use pen::Pen;
pub(crate) use recovery::Recovery;
pub(crate) use status::Status;
pub(crate) use viewer::Viewer;
pub(crate) use worker::Busy;

use self::document::Document;
use self::pacing::Pacer;
use self::populations::Populations;
use self::worker::Worker;
use crate::engine::{Engine, Failure, Universe};
use crate::geometry::{Point, Rect};
use crate::gpu::Bytes;
use crate::pattern::Cells;
use crate::view::Sampling;

/// How long a frame waits for tasks beyond the time that they were given.
const PATIENCE: Duration = Duration::from_millis(10);
/// After this long a task shows its progress, and can be cancelled.
const NOTICEABLE: Duration = Duration::from_millis(200);

/// A pattern under the pointer, waiting to be placed.
#[derive(Clone)]
pub(crate) struct Ghost {
    /// Their bounds start at (0, 0).
    pub cells: Arc<Cells>,
    size: Point,
}

impl Ghost {
    fn new(cells: Cells) -> Self {
        Self { size: cells.bounds().map_or(Point::ONE, Rect::size), cells: cells.into() }
    }

    /// Where it would lie with its middle on a cell.
    pub fn around(&self, middle: Point) -> Rect {
        Rect::centred(self.size).translated(middle)
    }
}

/// What the view allows a frame's stepping.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pace {
    /// None holds the stepping back.
    pub time: Option<Duration>,
    pub sampling: Option<Sampling>,
}

pub(crate) struct Editor {
    worker: Worker,
    status: Status,
    is_running: bool,
    pacer: Pacer,
    selection: Option<Rect>,

    ghost: Option<Ghost>,
    counts: Populations,
    recovery: Option<Recovery>,
    /// An earlier run's recovery file, which this run's will replace.
    recovered: Option<PathBuf>,
    autosave_in: Option<Duration>,
    outbox: Vec<Event>,
}

impl Editor {
    /// An empty, paused plane. Undo and the timeline keep within `history_limit`.
    pub fn new(
        engine: &Engine,
        history_limit: Bytes,
        recovery: Option<Recovery>,
    ) -> Result<Self, Failure> {
        let document = Document::new(engine, history_limit)?;
        Ok(Self {
            status: document.status(),
            worker: Worker::new(document),
            is_running: false,
            pacer: Pacer::default(),
            selection: None,

            ghost: None,
            counts: Populations::default(),
            recovery,
            recovered: None,
            autosave_in: None,
            outbox: Vec::new(),
        })
    }

    pub fn status(&self) -> &Status {
        &self.status
    }

    /// None while a task has it.
    pub fn universe(&self) -> Option<&Universe> {
        self.worker.document().map(|document| &document.universe)
    }

    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn speed(&self) -> Speed {
        self.pacer.speed
    }

    /// The generations a second that it is really doing.
    pub fn speed_reached(&self) -> Option<f64> {
        self.pacer.reached().filter(|_| self.is_running)
    }

    pub fn selection(&self) -> Option<Rect> {
        self.selection
    }

    pub fn ghost(&self) -> Option<&Ghost> {
        self.ghost.as_ref()
    }

    pub fn counts(&self) -> &Populations {
        &self.counts
    }

    pub fn busy(&self) -> Option<Busy> {
        self.worker.busy().filter(|busy| busy.elapsed >= NOTICEABLE)
    }

    /// What has happened that the window should act on or show.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.outbox)
    }

    /// How soon [`Self::update`] has something to do. None means never, until a command comes.
    pub fn next_update(&self) -> Option<Duration> {
        if !self.worker.is_idle() || !self.outbox.is_empty() {
            return Some(Duration::ZERO);
        }
        let writing =
            self.recovery.as_ref().is_some_and(Recovery::is_writing).then_some(autosave::DELAY);
        [self.is_running.then(|| self.pacer.wait()), writing.or(self.autosave_in)]
            .into_iter()
            .flatten()
            .min()
    }

    /// Does queued work and due generations, `elapsed` after the last call. It never waits long.
    pub fn update(&mut self, elapsed: Duration, pace: Pace) {
        self.autosave(elapsed);
        let mut deadline = Instant::now() + PATIENCE;
        if self.is_running {
            self.pacer.pass(elapsed);
            let stride = self.universe().map(Universe::stride).filter(|_| self.worker.is_idle());
            if let (Some(stride), Some(time)) = (stride, pace.time)
                && let Some(goal) = self.pacer.goal(self.status.generation, stride, pace.sampling)
            {
                self.worker.push("Running", move |document, progress| {
                    Ok(document.advance(goal, time, progress)?)
                });
                deadline += time;
            }
        }
        loop {
            let was_long = self.busy().is_some();
            if !self.worker.finish_one(deadline) {
                break;
            }
            self.absorb();
            // The picture gets to show what a long task did before the next one takes the cells.
            if was_long {
                break;
            }
        }
    }

    /// Waits until all queued work is done.
    pub fn settle(&mut self) {
        while !self.worker.is_idle() {
            if self.worker.finish_one(Instant::now() + NOTICEABLE) {
                self.absorb();
            }
        }
    }

    /// Moves to a new device after the old one was lost.
    pub fn revive(&mut self, engine: &Engine) -> Result<(), Failure> {
        self.worker.cancel();
        self.settle();
        self.worker.document_mut().expect("no job is left").revive(engine)?;
        self.absorb();
        Ok(())
    }

    /// Takes up the kernel shape that tuning has found.
    pub fn adopt_tuning(&mut self) {
        self.worker.push("Switching kernels", |document, progress| {
            // If there is no room for a second copy of the grid, the old shape serves on.
            _ = document.universe.set_rule(&document.universe.rule().clone(), progress);
            Ok(())
        });
    }

    fn notify(&mut self, message: &str) {
        self.outbox.push(Event::Notice(message.into()));
    }

    fn select(&mut self, rect: Option<Rect>) {
        self.selection =
            rect.and_then(|rect| rect.intersection(self.status.rule.topology().extent()));
    }

    /// Takes in what a finished task did.
    fn absorb(&mut self) {
        let Some(document) = self.worker.document_mut() else { return };
        let before = std::mem::replace(&mut self.status, document.status());
        if self.status.edits != before.edits {
            self.counts.forget_from(*self.status.timeline.start());
        }
        let has_news = self.status.edits != before.edits || !before.is_unsaved;
        if has_news && self.status.is_unsaved && self.recovery.is_some() {
            self.autosave_in.get_or_insert(autosave::DELAY);
        }
        for event in std::mem::take(&mut document.events) {
            self.take_in(event, before.is_unsaved);
        }
        self.select(self.selection);
    }

    fn take_in(&mut self, event: Event, was_unsaved: bool) {
        match event {
            Event::Advanced(generations) => return self.pacer.advanced(generations),
            Event::Population { generation, cells } => return self.counts.add(generation, cells),
            Event::Ghost(cells) => return self.ghost = Some(Ghost::new(cells)),
            Event::Selected(rect) => return self.select(rect),
            Event::SetAside => return self.recovery.iter_mut().for_each(Recovery::set_aside),
            Event::Reverted => return self.recovery.iter_mut().for_each(Recovery::clear),
            Event::Recovered(path) => return self.recovered = Some(path),
            Event::Unsaved(pattern) => {
                let replaces = self.recovered.take();
                return self.tend_recovery(|recovery| recovery.write(*pattern, replaces));
            }
            Event::Saved(_) if was_unsaved => {
                self.recovery.iter_mut().for_each(Recovery::clear);
                self.recovered.take().iter().for_each(|path| Recovery::discard(path));
            }
            Event::Loaded => (self.selection, self.ghost, self.counts) = Default::default(),
            Event::Error(_) => self.is_running = false,
            _ => {}
        }
        self.outbox.push(event);
    }
}
