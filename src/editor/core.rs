//! The editor without its threads: the document in front, the player that runs it, and the other tabs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::commands::WhileRunning;
use super::document::Document;
use super::event::{Event, Events};
use super::history::Direction;
use super::persistence::{Autosave, Recovery, Storage, loss_in};
use super::playback::{Allowance, Player, Portion};
use super::tabs::Tabs;
use super::{Command, FileCommand, PlaybackCommand, Status, TabCommand, TabId};
use crate::engine::{EngineError, Engines, GpuEngine, Observer};
use crate::gpu::Bytes;
use crate::progress::Progress;

pub(super) struct Editor {
    pub document: Document,
    pub player: Player,
    pub events: Events,
    tabs: Tabs,
}

impl Editor {
    /// An empty, paused plane.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        recovery: Option<Recovery>,
        events: Events,
    ) -> Result<Self, EngineError> {
        let autosave = Autosave::new(recovery.map(Arc::new), TabId::default(), events.clone());
        let document =
            Document::new(engines.sharing_memory(), history_limit, autosave, events.clone())?;
        let tabs = Tabs::new(history_limit, events.clone());
        Ok(Self { document, player: Player::default(), events, tabs })
    }

    /// Carries a command out, but for its seek: [`Self::advance`] must follow while there is one.
    pub fn execute(&mut self, command: Command, progress: &Progress) {
        let result = self.try_execute(command, progress);
        self.tabs.review(&mut self.document);
        self.report(result, progress);
    }

    fn try_execute(&mut self, command: Command, progress: &Progress) -> anyhow::Result<()> {
        if let Some(tab) = command.tab().filter(|&tab| tab != self.document.tab) {
            self.try_execute(TabCommand::Show(tab).into(), progress)?;
            anyhow::ensure!(tab == self.document.tab, "Not saved: that tab has been closed");
        }
        let properties = command.properties();
        if self.player.is_running() && properties.pauses(self.document.tools.selection.is_some()) {
            self.player.pause();
            self.document.recount()?;
        }
        let is_running = self.player.is_running();
        match command {
            _ if is_running && properties.while_running == WhileRunning::Refuse => {
                self.events.notice("Pause to draw")
            }
            Command::Playback(PlaybackCommand::SetSpeed(speed)) => self.player.set_speed(speed),
            Command::Playback(PlaybackCommand::SetDoubling(is_on)) => {
                self.player.is_doubling = is_on
            }
            Command::Playback(PlaybackCommand::Run) if is_running => {}
            Command::Playback(PlaybackCommand::Run) => self.run(progress)?,
            Command::Tab(command) => self.tabs.execute(command, &mut self.document, progress)?,
            Command::File(FileCommand::Save { tab, ref path, accepts_loss }) => {
                let path = path.clone();
                if !accepts_loss && let Some(loss) = loss_in(&path, &self.document.universe) {
                    self.events.send(Event::WouldLose { tab, path, loss });
                } else {
                    command.execute(&mut self.document, progress)?;
                    self.tabs.note_replaced(&path);
                }
            }
            _ => {
                command.execute(&mut self.document, progress)?;
                if is_running && properties.restarts() {
                    self.run(progress)?;
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, progress: &Progress) -> anyhow::Result<()> {
        Command::Playback(PlaybackCommand::Run).execute(&mut self.document, progress)?;
        self.player.run();
        Ok(self.document.recount()?)
    }

    /// Any failure stops the run or the seek. Returns the value of a success.
    fn report<T>(
        &mut self,
        result: Result<T, impl Into<anyhow::Error>>,
        progress: &Progress,
    ) -> Option<T> {
        let error = match result {
            Ok(value) => return Some(value),
            Err(error) => error.into(),
        };
        self.player.pause();
        self.document.universe.seek = None;
        if self.document.universe.engines().gpu().is_some_and(|gpu| gpu.check().is_err()) {
            // The window finds the fault too, and it is reported once there is a new device.
            self.events.wake();
        } else if progress.is_cancelled() {
            self.events.notice("Cancelled");
        } else {
            self.events.error(format!("{error:#}"));
        }
        None
    }

    pub fn is_seeking(&self) -> bool {
        self.document.universe.seek.is_some()
    }

    /// Whether a compared tab has yet to catch up.
    pub fn lags(&self) -> bool {
        self.tabs.lags(&self.document)
    }

    pub fn is_moving(&self) -> bool {
        self.is_seeking() || self.player.is_running() || self.lags()
    }

    /// Submits one portion of a seek or a run. None if nothing is due, or it has failed.
    pub fn advance(&mut self, allowance: Allowance, progress: &Progress) -> Option<Portion> {
        let result = self.player.advance(&mut self.document, allowance, progress);
        let portion = self.report(result, progress).flatten();
        if !self.is_moving() {
            self.count();
            self.document.storage.schedule(&self.document.universe);
        }
        portion
    }

    /// Submits one portion of a compared tab's work, if it lags. Returns the time that it should take.
    pub fn catch_up(&mut self, allowance: Allowance, progress: &Progress) -> Duration {
        self.tabs.catch_up(
            &self.document,
            self.player.pace(&self.document, allowance),
            &progress.unreported(),
        )
    }

    /// Brings the count up to date for a picture, as far as there is time.
    pub fn count(&mut self) {
        let result = match self.is_moving() {
            true => self.player.count_if_due(&mut self.document),
            false => self.document.recount().and_then(|()| self.document.count_selection()),
        };
        self.report(result, &Progress::default());
    }

    pub fn checkpoint_if_due(&mut self, progress: &Progress) {
        let documents = self.tabs.compared_mut().into_iter().chain([&mut self.document]);
        let result = self.player.checkpoint_if_due(documents, progress);
        self.tabs.review(&mut self.document);
        self.report(result, progress);
    }

    /// How long until [`Self::keep_work_if_due`] has something to do.
    pub fn until_autosave(&self) -> Option<Duration> {
        self.document
            .storage
            .autosave
            .due()
            .map(|due| due.saturating_duration_since(Instant::now()))
    }

    pub fn keep_work_if_due(&mut self) {
        if self.until_autosave() == Some(Duration::ZERO) {
            let progress = Progress::default();
            let result = self.document.keep_work(&progress);
            self.report(result, &progress);
        }
    }

    /// Hands the work of all tabs to the recovery thread, as far as it can be read, for when nobody can be asked.
    pub fn keep_all_work(&mut self) {
        for document in self.tabs.behind.iter_mut().chain([&mut self.document]) {
            _ = document.keep_work(&Progress::default());
        }
    }

    /// Pauses, and has `Event::Closed` sent once unsaved work is on disk. Commands may still follow.
    pub fn close(&mut self) {
        self.player.pause();
        let documents = self.tabs.behind.iter_mut().chain([&mut self.document]);
        let in_danger = documents
            .filter_map(|document| {
                Some((document.storage.secure_work(&mut document.universe).err()?, document.tab))
            })
            .last();
        if let Some((_, tab)) = in_danger {
            self.execute(TabCommand::Show(tab).into(), &Progress::default());
        }
        self.document.storage.autosave.close(in_danger.map_or(Ok(()), |(reason, _)| Err(reason)));
    }

    /// Lets go of a lost device, and moves to the one that `open` then makes.
    pub fn revive(
        mut self,
        open: impl FnOnce() -> anyhow::Result<GpuEngine>,
    ) -> anyhow::Result<Self> {
        self.player.pause();
        self.tabs.stop_comparing();
        self.keep_all_work();
        let unopened = self.document.universe.engines().replacing_gpu(None);
        let mut documents = Vec::new();
        for document in self.tabs.behind.iter_mut().chain([&mut self.document]) {
            let released = document.universe.release(&unopened)?;
            documents.push((document, released));
        }
        let engines = unopened.replacing_gpu(Some(open()?));
        let mut setbacks = Vec::new();
        for (document, released) in documents {
            document.revive(&engines, released)?;
            if released.has_lost_cells {
                let generation = document.universe.generation();
                setbacks.push(format!(
                    "{} goes on from generation {generation}",
                    document.as_tab().title
                ));
            }
        }
        self.events.error(match setbacks.is_empty() {
            true => "The GPU was reset. It had none of the cells, so nothing is lost".into(),
            false => {
                format!("The GPU was reset. {}, as last kept outside it", setbacks.join(", and "))
            }
        });
        Ok(self)
    }

    pub fn observer(&mut self) -> Observer {
        self.document.universe.observer()
    }

    /// That of a compared tab, while it is in step.
    pub fn other_observer(&mut self) -> Option<Observer> {
        self.tabs.compared(&self.document).filter(|(_, obstacle)| obstacle.is_none())?;
        Some(self.tabs.compared_mut()?.universe.observer())
    }

    pub fn status(&self) -> Status {
        let Document {
            universe, statistics, storage: Storage { files, .. }, tools, opened, ..
        } = &self.document;
        let state = universe.state();
        let next = |direction| universe.next_operation(direction).map(|operation| operation.name());
        Status {
            rule: universe.rule().clone(),
            generation: universe.generation(),
            extents: statistics.extents,
            tables: self.document.tables(),
            loose_bounds: universe.loose_bounds(),
            timeline: state.timeline.span.clone(),
            selection: tools.selection,
            selected: statistics.selected.map(|(count, _)| count),
            ghost: tools.ghost.clone(),
            awaits_ghost: false,
            paste_mode: self.document.preferences.paste_mode,
            is_running: self.player.is_running(),
            speed: self.player.speed(),
            is_doubling: self.player.is_doubling,
            engine: universe.engine(),
            engine_choice: universe.engines().choice,
            speed_reached: self.player.speed_reached(),
            description: state.description.clone(),
            pattern: state.pattern,
            tab: self.document.tab,
            tabs: self.tabs.list(&self.document),
            compared: self.tabs.compared(&self.document),
            path: files.path(universe).map(Into::into),
            is_unsaved: files.is_unsaved(universe),
            opened: *opened,
            continuity: universe.continuity(),
            undo: next(Direction::Undo),
            redo: next(Direction::Redo),
            history_memory: self.tabs.memory(&self.document),
            populations: statistics.populations.clone(),
            findings: statistics.findings.clone(),
        }
    }
}
