//! The simulation thread's loop: commands first, in order, and in between the run.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cadence::Cadence;
use super::exchange::Exchange;
use super::frame::Scene;
use super::inbox::{Inbox, Job, Next, Task};
use crate::editor::Event;
use crate::editor::core::Editor;
use crate::editor::playback::{Allowance, Portion};
use crate::progress::Progress;

/// Behind a queue of commands, the picture is brought up to date this often.
const BACKLOG_PICTURES: Duration = Duration::from_millis(120);
/// A run that is keeping up waits so long for the window to take its last frame.
const LONGEST_REST: Duration = Duration::from_millis(50);

/// A command waits so long for a compared tab, which then catches up between commands.
const LONGEST_CATCH_UP: Duration = Duration::from_millis(250);

pub(super) fn scene_of(editor: &mut Editor, serial: u64) -> Scene {
    Scene {
        status: Arc::new(editor.status()),
        observer: editor.observer(),
        other: editor.other_observer(),
        is_moving: editor.is_moving(),
        serial,
    }
}

pub(super) struct Runner {
    editor: Editor,
    inbox: Arc<Inbox>,
    exchange: Arc<Exchange>,
    cadence: Cadence,
    /// That of the last command that has been carried out.
    serial: u64,
    /// Something has changed since the last scene that was shown.
    has_news: bool,
    /// A run has caught up. It goes on when the window takes its frame, which keeps the two in step.
    rests_until: Option<Instant>,
    /// What the front has done that counts only once a compared tab has done it too.
    unmatched: Portion,
    /// When time last passed for the run.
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
            cadence: Cadence::new(now),
            serial,
            has_news: false,
            rests_until: None,
            unmatched: Portion::default(),
            clock: now,
            shown_at: now,
        }
    }

    /// Gives the editor back when it is told to exit. However it ends, even by a panic in this
    /// thread or another, unsaved work goes to the recovery thread first.
    pub fn run(mut self) -> Editor {
        let ending = catch_unwind(AssertUnwindSafe(|| self.run_until_exit()));
        self.editor.keep_all_work();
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
            self.editor.keep_work_if_due();
            // A failure stops a run.
            if was_moving != self.editor.is_moving() {
                self.show();
            }
        }
    }

    fn pass_time(&mut self) {
        let now = Instant::now();
        self.editor.player.pass(now - std::mem::replace(&mut self.clock, now));
    }

    fn rest(&self) -> Duration {
        let until = self.rests_until.filter(|_| !self.exchange.audience().has_taken_frame);
        until.map_or(Duration::ZERO, |until| until.saturating_duration_since(Instant::now()))
    }

    /// How long until there is something to do without a command. Paused, that is for ever.
    fn time_to_spare(&self) -> Duration {
        if self.editor.lags() {
            return Duration::ZERO;
        }
        let Editor { player, document, .. } = &self.editor;
        let run = player
            .is_running()
            .then(|| player.wait(document).saturating_sub(self.clock.elapsed()).max(self.rest()));
        run.into_iter().chain(self.editor.until_autosave()).min().unwrap_or(Duration::MAX)
    }

    fn perform(&mut self, Task { serial, job, progress, skipped, .. }: Task) {
        if skipped > 0 {
            self.editor.events.send(Event::Skipped(skipped));
        }
        match job {
            Job::Command(command) => {
                if self.has_news && !command.properties().is_brief() && !self.editor.lags() {
                    self.show();
                }
                self.editor.execute(command, &progress);
                if self.editor.is_seeking() {
                    self.cadence.begin_turn(Instant::now(), false);
                }
                while self.editor.is_seeking() {
                    self.advance(&progress, &progress);
                    self.pass_time();
                }
                let deadline = Instant::now() + LONGEST_CATCH_UP;
                while self.editor.lags() && !progress.is_cancelled() && Instant::now() < deadline {
                    self.editor.catch_up(self.cadence.allowance(None), &progress);
                }
            }
            Job::Close => self.editor.close(),
        }
        self.serial = serial;
        self.rests_until = None;
        let is_last = self.inbox.finish();
        if is_last || self.shown_at.elapsed() > BACKLOG_PICTURES {
            self.show();
        } else {
            self.post();
        }
    }

    /// Does what a run has to do while there is no command. `idle` is cancelled when one comes.
    fn play(&mut self, idle: &Progress) {
        if self.editor.is_moving() && self.rest().is_zero() {
            self.advance(&Progress::default(), idle);
            self.has_news |= !self.editor.is_moving();
        }
        let is_waiting = self.rests_until.is_some() && self.exchange.audience().has_taken_frame;
        if self.has_news && (is_waiting || !self.editor.is_moving()) {
            self.show();
        }
    }

    /// Submits one portion of work, unless a compared tab lags, and then one of that tab's.
    fn next_portion(
        &mut self,
        allowance: Allowance,
        progress: &Progress,
        upkeep: &Progress,
    ) -> Option<Portion> {
        let mut portion = match self.editor.lags() && !progress.is_cancelled() {
            true => std::mem::take(&mut self.unmatched),
            false => self.editor.advance(allowance, progress)?,
        };
        portion.work += self.editor.catch_up(allowance, upkeep);
        if self.editor.lags() {
            self.unmatched = Portion { work: Duration::ZERO, ..portion };
            portion = Portion { work: portion.work, ..Portion::default() };
        }
        Some(portion)
    }

    /// Does that, and shows the cells if it is time to. Cancelling the `upkeep` only puts some work off.
    fn advance(&mut self, progress: &Progress, upkeep: &Progress) {
        let audience = self.exchange.audience();
        self.cadence.refresh = audience.refresh;
        self.cadence.drawing = audience.drawing;
        let sampling = audience.sampling.filter(|_| !self.editor.is_seeking());
        let Some(portion) = self.next_portion(self.cadence.allowance(sampling), progress, upkeep)
        else {
            return;
        };
        self.cadence.add(portion);
        let has_caught_up = portion.has_arrived && !self.editor.player.is_behind();
        self.rests_until = has_caught_up.then(|| Instant::now() + LONGEST_REST);
        if !self.editor.is_moving() || self.editor.lags() {
            return;
        }
        // A picture that the window has no time to draw is not made, unless it is a sample.
        let is_wanted = match sampling {
            Some(_) => portion.has_arrived,
            None => {
                (has_caught_up || self.cadence.is_due(Instant::now()))
                    && self.exchange.audience().has_taken_frame
            }
        };
        if is_wanted {
            self.show();
        } else if portion.has_moved {
            self.post();
        }
        if portion.has_moved {
            self.editor.checkpoint_if_due(upkeep);
        }
    }

    fn post(&mut self) {
        self.has_news = true;
        self.exchange.post(scene_of(&mut self.editor, self.serial));
    }

    fn show(&mut self) {
        let was_busy = self.editor.is_moving() && self.editor.player.is_behind();
        self.cadence.begin_turn(Instant::now(), was_busy);
        self.editor.count();
        self.exchange.show(scene_of(&mut self.editor, self.serial));
        self.has_news = false;
        self.shown_at = Instant::now();
    }
}
