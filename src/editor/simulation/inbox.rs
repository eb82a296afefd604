//! The queue of commands for the simulation thread.
//!
//! Commands are carried out in order, so a cancel or a close would wait behind the very work that
//! it should stop. The window therefore calls [`Inbox::enforce`] now and then, which stops or skips
//! the work ahead of them.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::editor::commands::{Length, OnCancel};
use crate::editor::{Command, FileCommand, PlaybackCommand, SelectionCommand};
use crate::progress::Progress;
use crate::sync::lock;

/// After this long, work shows its progress, and a cancel that waits behind it stops it.
pub(super) const NOTICEABLE: Duration = Duration::from_millis(200);
/// How long quitting waits for the edits ahead of it.
const GRACE_PERIOD: Duration = Duration::from_millis(300);

pub(super) enum TaskKind {
    Command(Command),
    /// A request to put all unsaved work on disk, because the window is about to close.
    Close,
}

impl TaskKind {
    fn is(&self, test: impl Fn(&Command) -> bool) -> bool {
        matches!(self, Self::Command(command) if test(command))
    }

    fn is_save(&self) -> bool {
        self.is(|command| matches!(command, Command::File(FileCommand::Save { .. })))
    }

    fn is_skippable(&self) -> bool {
        self.is(|command| command.properties().on_cancel == OnCancel::Skip)
    }

    fn is_open_ended(&self) -> bool {
        self.is(|command| command.properties().length == Length::OpenEnded)
    }

    /// What the window shows while the task takes long.
    fn as_busy(&self) -> Busy {
        let Self::Command(command) = self else {
            return Busy { label: "Keeping your work", fraction: 0.0, hides_progress: false };
        };
        let properties = command.properties();
        let hides_progress = !properties.shows_progress();
        Busy { label: properties.label, fraction: 0.0, hides_progress }
    }
}

pub(super) struct Task {
    pub serial: u64,
    pub kind: TaskKind,
    pub progress: Progress,
    /// The number of commands that were given up so that this task could go ahead.
    pub skipped: usize,
    sent: Instant,
}

/// What is known of the task that is being carried out.
struct ActiveTask {
    busy: Busy,
    is_open_ended: bool,
    is_skippable: bool,
    is_save: bool,
    started: Instant,
    progress: Progress,
}

/// What the window shows of a task that is taking a while.
pub(crate) struct Busy {
    pub label: &'static str,
    /// The share of the task that is done, from 0 to 1.
    pub fraction: f32,
    /// Whether the task gets no progress bar, as when it is only waiting for a run.
    pub hides_progress: bool,
}

pub(super) enum Next {
    Task(Task),
    /// No task is waiting. The `Progress` is cancelled as soon as one arrives.
    Idle(Progress),
    Exit,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Task>,
    active: Option<ActiveTask>,
    /// Since when there has been a task without a break, whether active or waiting.
    busy_since: Option<Instant>,
    /// When a waiting [`TaskKind::Close`] stops waiting for edits.
    grace_ends: Option<Instant>,
    /// The progress that [`Next::Idle`] hands out.
    idle_work: Progress,
    is_nudged: bool,
    has_exited: bool,
}

impl Queue {
    /// Drops the waiting tasks in `range` that pass the test, and returns how many they were.
    fn drop_waiting(&mut self, range: Range<usize>, test: impl Fn(&TaskKind) -> bool) -> usize {
        let before = self.waiting.len();
        let mut indices = 0..;
        self.waiting.retain(|task| {
            let is_in_range = indices.next().is_some_and(|index| range.contains(&index));
            !(is_in_range && test(&task.kind))
        });
        before - self.waiting.len()
    }

    /// Cancels the active task if it passes the test. Returns whether it was newly cancelled.
    fn cancel_active(&self, test: impl Fn(&ActiveTask) -> bool) -> bool {
        let task = self.active.as_ref().filter(|task| test(task) && !task.progress.is_cancelled());
        task.inspect(|task| task.progress.cancel()).is_some()
    }

    /// Lets the last waiting cancel stop the work ahead of it, and turns that cancel into a pause.
    /// A save or a stroke is stopped only if it had already taken long when the cancel was sent,
    /// so that a second press is harmless.
    fn enforce_cancel(&mut self) {
        let is_cancel = |task: &Task| {
            matches!(task.kind, TaskKind::Command(Command::Selection(SelectionCommand::Cancel)))
        };
        let last_cancel = self.waiting.iter().rposition(is_cancel);
        let has_work_ahead = |&index: &usize| index > 0 || self.active.is_some();
        let Some(index) = last_cancel.filter(has_work_ahead) else { return };
        self.waiting[index].kind = TaskKind::Command(PlaybackCommand::Pause.into());
        let sent = self.waiting[index].sent;
        self.cancel_active(|task| task.is_skippable || task.started + NOTICEABLE <= sent);
        let dropped = self.drop_waiting(0..index, TaskKind::is_skippable);
        self.waiting[index - dropped].skipped += dropped;
    }

    /// Lets a waiting close get ahead. Tasks that may never end are stopped at once. Edits are
    /// skipped after the grace period, which starts anew behind such a task or an active save.
    /// Edits that come before a save are never skipped, since they belong in the file.
    fn enforce_close(&mut self, now: Instant) {
        let is_close = |task: &Task| matches!(task.kind, TaskKind::Close);
        let Some(index) = self.waiting.iter().position(is_close) else { return };
        let dropped = self.drop_waiting(0..index, TaskKind::is_open_ended);
        let is_saving = self.active.as_ref().is_some_and(|task| task.is_save);
        if self.cancel_active(|task| task.is_open_ended) || dropped > 0 || is_saving {
            self.grace_ends = Some(now + GRACE_PERIOD);
        }
        if self.grace_ends.is_none_or(|end| now < end) {
            return;
        }
        let index = index - dropped;
        let last_save = self.waiting.range(..index).rposition(|task| task.kind.is_save());
        let after_save = last_save.map_or(0, |index| index + 1);
        let is_cancelled = after_save == 0 && self.cancel_active(|task| task.is_skippable);
        let dropped = self.drop_waiting(after_save..index, TaskKind::is_skippable);
        self.waiting[index - dropped].skipped += dropped + usize::from(is_cancelled);
    }
}

#[derive(Default)]
pub(super) struct Inbox {
    queue: Mutex<Queue>,
    changed: Condvar,
}

impl Inbox {
    fn change(&self, change: impl FnOnce(&mut Queue)) {
        change(&mut lock(&self.queue));
        self.changed.notify_all();
    }

    /// Queues a task, in place of the last waiting command if the new one makes that pointless.
    pub fn push(&self, serial: u64, kind: TaskKind) {
        self.change(|queue| {
            match &kind {
                TaskKind::Command(new) => {
                    _ = queue.waiting.pop_back_if(|last| last.kind.is(|old| new.supersedes(old)))
                }
                TaskKind::Close => queue.grace_ends = Some(Instant::now() + GRACE_PERIOD),
            }
            let progress = Progress::default();
            let task = Task { serial, kind, progress, skipped: 0, sent: Instant::now() };
            queue.waiting.push_back(task);
            queue.busy_since.get_or_insert_with(Instant::now);
            std::mem::take(&mut queue.idle_work).cancel();
        });
    }

    /// Empties the queue, and returns the tasks that a cancel would have kept.
    pub fn take_unskippable(&self) -> Vec<TaskKind> {
        let waiting = std::mem::take(&mut lock(&self.queue).waiting).into_iter();
        waiting.filter(|task| !task.kind.is_skippable()).map(|task| task.kind).collect()
    }

    /// Ends the wait of [`Self::next`].
    pub fn nudge(&self) {
        self.change(|queue| queue.is_nudged = true);
    }

    /// Cancels the active task, and makes [`Self::next`] return [`Next::Exit`] from now on.
    pub fn exit(&self) {
        self.change(|queue| {
            queue.has_exited = true;
            queue.cancel_active(|_| true);
            queue.idle_work.cancel();
        });
    }

    /// Waits up to `timeout` for a task. Call [`Self::finish`] once the task is done.
    pub fn next(&self, timeout: Duration) -> Next {
        let is_quiet =
            |queue: &mut Queue| queue.waiting.is_empty() && !queue.is_nudged && !queue.has_exited;
        let waited = self.changed.wait_timeout_while(lock(&self.queue), timeout, is_quiet);
        let (mut queue, _) = waited.unwrap_or_else(PoisonError::into_inner);
        queue.is_nudged = false;
        if queue.has_exited {
            return Next::Exit;
        }
        let Some(task) = queue.waiting.pop_front() else {
            return Next::Idle(queue.idle_work.clone());
        };
        queue.active = Some(ActiveTask {
            busy: task.kind.as_busy(),
            is_open_ended: task.kind.is_open_ended(),
            is_skippable: task.kind.is_skippable(),
            is_save: task.kind.is_save(),
            started: Instant::now(),
            progress: task.progress.clone(),
        });
        Next::Task(task)
    }

    /// Ends the active task. Returns whether the queue is now empty.
    pub fn finish(&self) -> bool {
        let mut queue = lock(&self.queue);
        queue.active = None;
        if queue.waiting.is_empty() {
            queue.busy_since = None;
        }
        queue.waiting.is_empty()
    }

    /// How long there has been a task without a break, or `None` if there is no task.
    pub fn busy_for(&self) -> Option<Duration> {
        lock(&self.queue).busy_since.map(|since| since.elapsed())
    }

    /// The task to show to the user, once the queue has been busy for a noticeable time.
    pub fn busy(&self) -> Option<Busy> {
        let queue = lock(&self.queue);
        queue.busy_since.filter(|since| since.elapsed() >= NOTICEABLE)?;
        if let Some(task) = &queue.active {
            let fraction = task.progress.fraction();
            // A pause has progress to show if it must finish a long step first.
            let hides_progress = task.busy.hides_progress && fraction == 0.0;
            return Some(Busy { fraction, hides_progress, ..task.busy });
        }
        let next = &queue.waiting.front()?.kind;
        matches!(next, TaskKind::Command(_)).then(|| next.as_busy())
    }

    /// Lets a cancel or a close that waits behind long work go ahead of it.
    pub fn enforce(&self, now: Instant) {
        let mut queue = lock(&self.queue);
        if queue.busy_since.is_none_or(|since| now < since + NOTICEABLE) {
            return;
        }
        queue.enforce_cancel();
        queue.enforce_close(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::editor::DrawCommand::Place;
    use crate::editor::FillCommand::Delete;
    use crate::editor::SelectionCommand::Cancel;
    use crate::editor::TimeCommand;

    const LATER: Duration = Duration::from_secs(60);

    fn inbox_of(commands: impl IntoIterator<Item = Command>) -> Inbox {
        let inbox = Inbox::default();
        commands.into_iter().for_each(|command| inbox.push(0, TaskKind::Command(command)));
        inbox
    }

    fn next(inbox: &Inbox) -> Task {
        inbox.finish();
        let Next::Task(task) = inbox.next(Duration::ZERO) else { panic!("no task waits") };
        task
    }

    #[test]
    fn quitting_during_a_long_save_keeps_the_edits_behind_it() {
        let inbox = inbox_of([FileCommand::save("a.rle".into()).into(), Delete.into()]);
        inbox.push(0, TaskKind::Close);
        let save = next(&inbox);
        inbox.enforce(Instant::now() + LATER);
        assert!(!save.progress.is_cancelled());
        assert!(matches!(next(&inbox).kind, TaskKind::Command(Command::Fill(Delete))));
    }

    #[test]
    fn a_second_cancel_spares_the_save_that_the_first_one_spared() {
        let inbox = inbox_of([
            TimeCommand::GoTo(u64::MAX).into(),
            Place(Default::default()).into(),
            FileCommand::save("a.rle".into()).into(),
            Cancel.into(),
        ]);
        let jump = next(&inbox);
        inbox.enforce(Instant::now() + LATER);
        assert!(jump.progress.is_cancelled());
        inbox.push(0, TaskKind::Command(Cancel.into()));
        assert!(matches!(next(&inbox).kind, TaskKind::Command(Command::Draw(Place(_)))));
        let save = next(&inbox);
        inbox.enforce(Instant::now() + LATER);
        assert!(save.kind.is_save() && !save.progress.is_cancelled());
    }
}
