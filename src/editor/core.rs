//! The editor without its threads: the front tab's document, its player, and the background tabs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::commands::WhileRunning;
use super::document::{Document, FloatingCells};
use super::event::{Event, Events};
use super::history::{Direction, Operation};
use super::persistence::{Autosave, RecoveryThread, format_loss};
use super::playback::{Player, Portion, Speed, WorkBudget};
use super::scripting::Scripting;
use super::tabs::Tabs;
use super::{Command, FileCommand, PlaybackCommand, Status, TabCommand, TabId};
use crate::engine::{EngineError, Engines, GpuEngine, Observer};
use crate::gpu::Bytes;
use crate::progress::Progress;

pub(super) struct Editor {
    /// The document of the tab in front.
    pub document: Document,
    pub player: Player,
    pub events: Events,
    tabs: Tabs,
    scripting: Scripting,
}

impl Editor {
    /// Creates an editor with one empty, paused plane.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        recovery: Option<RecoveryThread>,
        events: Events,
    ) -> Result<Self, EngineError> {
        let autosave = Autosave::new(recovery.map(Arc::new), TabId::default(), events.clone());
        let document =
            Document::new(engines.sharing_memory(), history_limit, autosave, events.clone())?;
        Ok(Self {
            document,
            player: Player::default(),
            events,
            tabs: Tabs::default(),
            scripting: Scripting::default(),
        })
    }

    /// Carries out a command. If it starts a seek, call [`Self::advance`] until that is over.
    pub fn execute(&mut self, command: Command, progress: &Progress) {
        let result = self.try_execute(command, progress);
        self.tabs.update_after_change(&mut self.document);
        self.report(result, progress);
    }

    fn try_execute(&mut self, command: Command, progress: &Progress) -> anyhow::Result<()> {
        if let Some(tab) = command.tab().filter(|&tab| tab != self.document.tab) {
            self.try_execute(TabCommand::Show(tab).into(), progress)?;
            anyhow::ensure!(tab == self.document.tab, "Not saved: that tab has been closed");
        }
        let properties = command.properties();
        let pauses = properties.pauses(self.document.tools.selection.is_some());
        if pauses || properties.restarts() {
            self.player.finish_step(&mut self.document, progress)?;
        }
        if self.player.is_running() && pauses {
            self.player.pause();
            self.document.recount()?;
        }
        if let Command::Undo(command) = &command
            && let Some(direction) = command.direction()
            && self.scripting.undo_or_redo(
                direction,
                &mut self.tabs,
                &mut self.document,
                progress,
            )?
        {
            return Ok(());
        }
        let is_running = self.player.is_running();
        match command {
            _ if is_running && properties.while_running == WhileRunning::Refuse => {
                self.events.notice("Pause to draw")
            }
            Command::Playback(PlaybackCommand::SetSpeed(speed)) => self.player.choose_speed(speed),
            Command::Playback(PlaybackCommand::SetDoubling(is_on)) => {
                self.player.is_doubling = is_on
            }
            Command::Playback(PlaybackCommand::NormalSpeed) => {
                self.player.is_doubling = false;
                self.player.choose_speed(Speed::default());
            }
            Command::Playback(PlaybackCommand::Run) if is_running => {}
            Command::Playback(PlaybackCommand::Run) => self.run(progress)?,
            Command::Tab(command) => self.tabs.execute(command, &mut self.document, progress)?,
            Command::InNewTab(command) => {
                self.try_execute(TabCommand::New.into(), progress)?;
                let result = self.try_execute(command.into(), progress);
                if result.is_err() {
                    self.try_execute(TabCommand::Close(None).into(), &progress.uncancellable())?;
                }
                result?;
            }
            Command::Script(command) => {
                self.scripting.execute(command, &mut self.tabs, &mut self.document, progress)?
            }
            Command::File(FileCommand::Save { tab, ref path, accepts_loss }) => {
                let path = path.clone();
                if !accepts_loss && let Some(loss) = format_loss(&path, &self.document.universe) {
                    self.events.send(Event::WouldLose { tab, path, loss });
                } else {
                    command.execute(&mut self.document, progress)?;
                    self.tabs.note_replaced(&path);
                }
            }
            Command::File(
                FileCommand::RenameInLibrary { ref path, .. }
                | FileCommand::DeleteFromLibrary(ref path),
            ) => {
                // A tab that was opened from the file is unsaved from now on.
                self.tabs.note_replaced(path);
                self.document.storage.sources.note_replaced(path);
                command.execute(&mut self.document, progress)?;
            }
            _ => {
                let opened = self.document.patterns_opened;
                // What the command line loads is started or paused by its flags instead.
                let may_start = !matches!(command, Command::File(FileCommand::Load(_)));
                command.execute(&mut self.document, progress)?;
                if self.document.patterns_opened != opened {
                    let setup = self.document.universe.state().description.setup.clone();
                    self.player.prepare_for_new_pattern(setup.steps_per_second.map(Speed::of_rate));
                    if setup.starts_running && may_start {
                        self.run(progress)?;
                    }
                }
                if is_running && properties.restarts() {
                    self.run(progress)?;
                }
            }
        }
        Ok(())
    }

    fn run(&mut self, progress: &Progress) -> anyhow::Result<()> {
        Command::Playback(PlaybackCommand::Run).execute(&mut self.document, progress)?;
        self.player.run(self.document.step_size);
        Ok(self.document.recount()?)
    }

    /// Returns the value of a success. A failure stops the run or the seek, and is reported.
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

    /// Whether the cells are between two of the user's steps, and so are not to be shown.
    pub fn is_within_step(&self) -> bool {
        self.player.is_within_step(&self.document)
    }

    /// Whether a compared tab has yet to catch up with the front tab.
    pub fn compared_tab_lags(&self) -> bool {
        self.tabs.lags(&self.document)
    }

    pub fn is_moving(&self) -> bool {
        self.is_seeking() || self.player.is_running() || self.compared_tab_lags()
    }

    /// Submits one portion of a seek or a run. Returns `None` if none is due, or after a failure.
    pub fn advance(&mut self, budget: WorkBudget, progress: &Progress) -> Option<Portion> {
        let result = self.player.advance(&mut self.document, budget, progress);
        let portion = self.report(result, progress).flatten();
        if self.player.is_running() && portion.is_some_and(|portion| portion.has_moved) {
            let result = self.stop_or_loop(progress);
            self.report(result, progress);
        }
        if !self.is_moving() {
            self.count();
            self.document.storage.schedule(&self.document.universe);
        }
        portion
    }

    /// Pauses the run or starts it again, if the pattern's script says so at this generation.
    fn stop_or_loop(&mut self, progress: &Progress) -> Result<(), EngineError> {
        let [stop, repeat] = self.document.stop_and_loop();
        let universe = &mut self.document.universe;
        let now = universe.generation();
        if stop == Some(now) {
            self.player.pause();
            self.events.notice(format!("The pattern's script pauses it at generation {now}"));
        } else if repeat == Some(now) {
            universe.go_to(Operation::Scrub, universe.state().start, progress)?;
            self.player.run(self.document.step_size);
        }
        Ok(())
    }

    /// Submits one portion of a lagging compared tab's work, and returns its expected duration.
    pub fn catch_up(&mut self, budget: WorkBudget, progress: &Progress) -> Duration {
        let pace = self.player.pace(&self.document, budget);
        self.tabs.catch_up(&self.document, pace, &progress.unreported())
    }

    /// Updates the population counts for the next picture. While moving, it counts only when due.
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
        self.tabs.update_after_change(&mut self.document);
        self.report(result, progress);
    }

    /// The time until [`Self::autosave_if_due`] has something to do.
    pub fn until_autosave(&self) -> Option<Duration> {
        let due = self.document.storage.autosave.due()?;
        Some(due.saturating_duration_since(Instant::now()))
    }

    pub fn autosave_if_due(&mut self) {
        if self.until_autosave() == Some(Duration::ZERO) {
            let progress = Progress::default();
            let result = self.document.autosave_now(&progress);
            self.report(result, &progress);
        }
    }

    fn all_documents(&mut self) -> impl Iterator<Item = &mut Document> {
        self.tabs.background.iter_mut().chain([&mut self.document])
    }

    /// Autosaves every tab whose cells can still be read, for when the user cannot be asked.
    pub fn autosave_all(&mut self) {
        for document in self.all_documents() {
            _ = document.autosave_now(&Progress::default());
        }
    }

    /// Pauses, and has [`Event::Closed`] sent once all unsaved work is on disk. A tab whose work
    /// cannot be autosaved comes to the front. Commands may still follow.
    pub fn close(&mut self) {
        self.player.pause();
        let mut tab_at_risk = None;
        let mut result = Ok(());
        for document in self.all_documents() {
            if let Err(reason) = document.storage.autosave_and_check(&mut document.universe) {
                tab_at_risk = Some(document.tab);
                result = Err(reason);
            }
        }
        if let Some(tab) = tab_at_risk {
            self.execute(TabCommand::Show(tab).into(), &Progress::default());
        }
        self.document.storage.autosave.close(result);
    }

    /// Lets go of a lost device in every tab, and continues on the one that `open` then makes.
    pub fn replace_lost_device(
        mut self,
        open: impl FnOnce() -> anyhow::Result<GpuEngine>,
    ) -> anyhow::Result<Self> {
        self.player.pause();
        self.tabs.stop_comparing();
        self.autosave_all();
        let without_device = self.document.universe.engines().replacing_gpu(None);
        let mut losses = Vec::new();
        for document in self.all_documents() {
            losses.push(document.universe.release_device(&without_device)?);
        }
        let engines = without_device.replacing_gpu(Some(open()?));
        let mut setbacks = Vec::new();
        for (document, loss) in self.all_documents().zip(losses) {
            document.universe.recover(loss, &engines)?;
            document.storage.schedule(&document.universe);
            document.recount()?;
            if loss.has_lost_cells {
                let title = document.as_tab().title;
                let generation = document.universe.generation();
                setbacks.push(format!("{title} goes on from generation {generation}"));
            }
        }
        self.events.error(if setbacks.is_empty() {
            "The GPU was reset. It had none of the cells, so nothing is lost".into()
        } else {
            format!("The GPU was reset. {}, as last kept outside it", setbacks.join(", and "))
        });
        Ok(self)
    }

    pub fn observer(&mut self) -> Observer {
        self.document.universe.observer()
    }

    /// An observer of the compared tab, if its differences from the front tab can be shown now.
    pub fn compared_observer(&mut self) -> Option<Observer> {
        self.tabs.compared(&self.document).filter(|(_, obstacle)| obstacle.is_none())?;
        Some(self.tabs.compared_mut()?.universe.observer())
    }

    pub fn status(&self) -> Status {
        let Document { universe, statistics, storage, tools, .. } = &self.document;
        let state = universe.state();
        let next = |direction| universe.next_operation(direction).map(|operation| operation.name());
        Status {
            rule: universe.rule().clone(),
            generation: universe.generation(),
            extents: statistics.extents,
            tables: self.document.tables(),
            loose_bounds: universe.loose_bounds(),
            timeline: state.timeline.span.clone(),
            selection: tools.selection.clone(),
            selected_at: tools.selected_at,
            selection_count: statistics.selection_count.clone().map(|(count, _)| count),
            has_selection_landed: tools
                .selection
                .as_ref()
                .is_some_and(|it| universe.has_just_landed(it)),
            floating: tools.selection.as_ref().and_then(|it| FloatingCells::of(universe, it)),
            ghost: tools.ghost.clone(),
            awaits_ghost: false,
            paste_mode: self.document.preferences.paste_mode,
            at_fault: tools.at_fault,
            is_running: self.player.is_running(),
            has_script: self.scripting.is_running(),
            scripted_look: self.document.scripted_look().cloned().unwrap_or_default(),
            speed: self.player.speed(),
            step_size: self.document.step_size,
            is_doubling: self.player.is_doubling,
            engine: universe.engine(),
            engine_choice: universe.engines().choice,
            speed_reached: self.player.speed_reached(),
            description: state.description.clone(),
            pattern: state.pattern,
            tab: self.document.tab,
            tabs: self.tabs.list(&self.document),
            awaits_tab: false,
            compared: self.tabs.compared(&self.document),
            path: storage.sources.path(universe).map(Into::into),
            is_unsaved: self.document.is_unsaved(),
            patterns_opened: self.document.patterns_opened,
            continuity: universe.continuity(),
            undo: next(Direction::Undo),
            redo: next(Direction::Redo),
            history_memory: self.tabs.memory(&self.document),
            populations: statistics.populations.clone(),
            findings: statistics.findings.at(universe.generation()),
        }
    }
}
