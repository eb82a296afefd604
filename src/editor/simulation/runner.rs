//! The simulation thread's loop. It carries out commands in order, and runs the pattern while no
//! command waits.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::exchange::Exchange;
use super::frame::Scene;
use super::inbox::{Inbox, Next, Task, TaskKind};
use super::picture_timer::PictureTimer;
use crate::editor::Event;
use crate::editor::core::Editor;
use crate::editor::playback::{Portion, WorkBudget};
use crate::engine::EngineKind;
use crate::progress::Progress;

/// Behind a queue of commands, the picture is brought up to date this often.
const BACKLOG_PICTURE_INTERVAL: Duration = Duration::from_millis(120);
/// The longest that a run which is keeping up waits for the window to take its last frame.
const MAX_REST: Duration = Duration::from_millis(50);
/// The longest that a command waits for a compared tab, which then catches up between commands.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

pub(super) fn scene_of(editor: &mut Editor, serial: u64) -> Scene {
    Scene {
        status: Arc::new(editor.status()),
        observer: editor.observer(),
        other: editor.compared_observer(),
        is_moving: editor.is_moving(),
        serial,
    }
}

pub(super) struct Runner {
    editor: Editor,
    inbox: Arc<Inbox>,
    exchange: Arc<Exchange>,
    picture_timer: PictureTimer,
    /// The serial number of the last command that has been carried out.
    serial: u64,
    /// Whether something has changed since the last scene that was shown.
    has_unshown_change: bool,
    /// Until when a run that has caught up rests. It goes on sooner if the window takes its frame,
    /// which keeps the run and the window in step.
    rests_until: Option<Instant>,
    /// The front tab's last portion, held back until the compared tab has caught up with it.
    unmatched: Portion,
    /// When the player was last told how much time has passed.
    clock: Instant,
    shown_at: Instant,
}

impl Runner {
    pub fn new(editor: Editor, inbox: Arc<Inbox>, exchange: Arc<Exchange>, serial: u64) -> Self {
        let now = Instant::now();
        Self {
            editor,
            inbox,
            exchange,
            picture_timer: PictureTimer::new(now),
            serial,
            has_unshown_change: false,
            rests_until: None,
            unmatched: Portion::default(),
            clock: now,
            shown_at: now,
        }
    }

    /// Runs until the inbox says to exit, and returns the editor. However the loop ends, even by a
    /// panic in this thread or another, unsaved work goes to the recovery thread first.
    pub fn run(mut self) -> Editor {
        let ending = catch_unwind(AssertUnwindSafe(|| self.run_until_exit()));
        self.editor.autosave_all();
        ending.unwrap_or_else(|panic| resume_unwind(panic));
        self.editor
    }

    fn run_until_exit(&mut self) {
        loop {
            let next = self.inbox.next(self.time_to_spare());
            self.pass_time();
            match next {
                Next::Task(task) => self.perform(task),
                Next::Idle(progress) => self.play(&progress),
                Next::Exit => return,
            }
            let was_moving = self.editor.is_moving();
            self.editor.autosave_if_due();
            // A failed autosave stops a run, which the window must be shown.
            if was_moving != self.editor.is_moving() {
                self.show();
            }
        }
    }

    fn pass_time(&mut self) {
        let now = Instant::now();
        self.editor.player.pass_time(now - self.clock);
        self.clock = now;
    }

    /// How much longer the run rests for the window to take its frame.
    fn rest_left(&self) -> Duration {
        let until = self.rests_until.filter(|_| !self.exchange.feedback().has_taken_frame);
        until.map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()))
    }

    /// How long until there is something to do without a command, which may be never.
    fn time_to_spare(&self) -> Duration {
        if self.editor.compared_tab_lags() {
            return Duration::ZERO;
        }
        let Editor { player, document, .. } = &self.editor;
        let until_step = player.is_running().then(|| {
            player.until_due(document).saturating_sub(self.clock.elapsed()).max(self.rest_left())
        });
        until_step.into_iter().chain(self.editor.until_autosave()).min().unwrap_or(Duration::MAX)
    }

    fn perform(&mut self, Task { serial, kind, progress, skipped, .. }: Task) {
        if skipped > 0 {
            self.editor.events.send(Event::Skipped(skipped));
        }
        match kind {
            TaskKind::Command(command) => {
                // The window is shown the earlier changes before a command that may take long.
                let may_take_long = !command.properties().is_brief();
                if self.has_unshown_change && may_take_long && !self.editor.compared_tab_lags() {
                    self.show();
                }
                self.editor.execute(command, &progress);
                if self.editor.is_seeking() {
                    self.picture_timer.begin_interval(Instant::now(), false);
                }
                while self.editor.is_seeking() {
                    self.advance(&progress, &progress);
                    self.pass_time();
                }
                let deadline = Instant::now() + MAX_CATCH_UP;
                while self.editor.compared_tab_lags()
                    && !progress.is_cancelled()
                    && Instant::now() < deadline
                {
                    self.editor.catch_up(self.picture_timer.budget(None), &progress);
                }
            }
            TaskKind::Close => self.editor.close(),
        }
        self.serial = serial;
        self.rests_until = None;
        let is_last = self.inbox.finish();
        if is_last || self.shown_at.elapsed() > BACKLOG_PICTURE_INTERVAL {
            self.show();
        } else {
            self.post();
        }
    }

    /// Does what a run has to do while there is no command. `idle` is cancelled when one comes.
    fn play(&mut self, idle: &Progress) {
        if self.editor.is_moving() && self.rest_left().is_zero() {
            self.advance(&Progress::default(), idle);
            self.has_unshown_change |= !self.editor.is_moving();
        }
        let window_is_ready =
            self.rests_until.is_some() && self.exchange.feedback().has_taken_frame;
        if self.has_unshown_change && (window_is_ready || !self.editor.is_moving()) {
            self.show();
        }
    }

    /// Submits one portion for the front tab, unless a compared tab lags, and then one for the
    /// compared tab. The result reports no movement until the two tabs are in step.
    fn next_portion(
        &mut self,
        budget: WorkBudget,
        progress: &Progress,
        upkeep: &Progress,
    ) -> Option<Portion> {
        let mut portion = match self.editor.compared_tab_lags() && !progress.is_cancelled() {
            true => std::mem::take(&mut self.unmatched),
            false => self.editor.advance(budget, progress)?,
        };
        portion.work += self.editor.catch_up(budget, upkeep);
        if self.editor.compared_tab_lags() {
            self.unmatched = Portion { work: Duration::ZERO, ..portion };
            portion = Portion { work: portion.work, ..Portion::default() };
        }
        Some(portion)
    }

    /// Submits the next portion, and shows the cells if a picture is due. Cancelling `upkeep` only
    /// puts off a checkpoint or the work of a compared tab.
    fn advance(&mut self, progress: &Progress, upkeep: &Progress) {
        let feedback = self.exchange.feedback();
        self.picture_timer.refresh = feedback.refresh;
        self.picture_timer.draw_time = feedback.draw_time;
        let has_step_size = self.editor.document.step_size.get() > 1;
        let sampling = feedback.sampling.filter(|_| !self.editor.is_seeking() && !has_step_size);
        let budget = self.picture_timer.budget(sampling);
        let Some(portion) = self.next_portion(budget, progress, upkeep) else { return };
        self.picture_timer.add(portion);
        let has_caught_up = portion.has_reached_goal && !self.editor.player.is_behind();
        self.rests_until = has_caught_up.then(|| Instant::now() + MAX_REST);
        if !self.editor.is_moving() || self.editor.compared_tab_lags() {
            return;
        }
        // A picture that the window has no time to draw is made only if the colour mode needs it.
        let is_within_step = self.editor.is_within_step();
        let is_wanted = match sampling {
            _ if is_within_step => false,
            Some(_) => portion.has_reached_goal,
            None => {
                (has_caught_up || self.picture_timer.is_due(Instant::now()))
                    && self.exchange.feedback().has_taken_frame
            }
        };
        if is_wanted {
            self.show();
        } else if portion.has_moved
            && (!is_within_step || self.editor.document.universe.engine() == EngineKind::Gpu)
        {
            // Only on the GPU does the last step's scene expire while the next one is under way.
            self.post();
        }
        if portion.has_moved {
            self.editor.checkpoint_if_due(upkeep);
        }
    }

    /// Hands the publisher a new scene without asking for a frame.
    fn post(&mut self) {
        self.has_unshown_change = true;
        self.exchange.post(scene_of(&mut self.editor, self.serial));
    }

    /// Hands the publisher a new scene, and waits until the work for its frame has been submitted.
    fn show(&mut self) {
        let was_busy = self.editor.is_moving() && self.editor.player.is_behind();
        self.picture_timer.begin_interval(Instant::now(), was_busy);
        self.editor.count();
        self.exchange.show(scene_of(&mut self.editor, self.serial));
        self.has_unshown_change = false;
        self.shown_at = Instant::now();
    }
}
