//! The queue of commands, and how cancelling and quitting get ahead of it.

use std::collections::VecDeque;
use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::editor::commands::{Length, OnCancel};
use crate::editor::{Command, FileCommand, PlaybackCommand, SelectionCommand};
use crate::progress::Progress;
use crate::sync::lock;

/// After this long, work shows its progress, and a cancel that waits behind it stops it.
pub(super) const NOTICEABLE: Duration = Duration::from_millis(200);
/// How long quitting waits for the edits ahead of it.
const GRACE: Duration = Duration::from_millis(300);

pub(super) enum Job {
    Command(Command),
    Close,
}

impl Job {
    fn is(&self, test: impl Fn(&Command) -> bool) -> bool {
        matches!(self, Self::Command(command) if test(command))
    }

    fn is_save(&self) -> bool {
        self.is(|command| matches!(command, Command::File(FileCommand::Save { .. })))
    }

    fn can_be_dropped(&self) -> bool {
        self.is(|command| command.properties().on_cancel == OnCancel::Skip)
    }

    fn is_open_ended(&self) -> bool {
        self.is(|command| command.properties().length == Length::OpenEnded)
    }

    /// What to show of the job while it takes long.
    fn as_busy(&self) -> Busy {
        let properties = match self {
            Self::Command(command) => Some(command.properties()),
            Self::Close => None,
        };
        Busy {
            label: properties.map_or("Keeping your work", |properties| properties.label),
            fraction: 0.0,
            is_routine: properties.is_some_and(|properties| !properties.shows_progress()),
        }
    }
}

pub(super) struct Task {
    pub serial: u64,
    pub job: Job,
    pub progress: Progress,
    /// The commands that were given up so that this one could go ahead.
    pub skipped: usize,
    sent: Instant,
}

/// What is known of the task that is being carried out.
struct InHand {
    busy: Busy,
    is_open_ended: bool,
    can_be_dropped: bool,
    is_save: bool,
    started: Instant,
    progress: Progress,
}

/// Work that is taking a while.
pub(crate) struct Busy {
    pub label: &'static str,
    pub fraction: f32,
    /// It is waiting for a run, and has nothing to show or to stop.
    pub is_routine: bool,
}

pub(super) enum Next {
    Task(Task),
    /// There is no command. The progress is cancelled as soon as there is one.
    Idle(Progress),
    Exit,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Task>,
    in_hand: Option<InHand>,
    /// Since when there has always been a task.
    busy_since: Option<Instant>,
    /// When a waiting [`Job::Close`] stops waiting for edits.
    grace_ends: Option<Instant>,
    idle_work: Progress,
    is_nudged: bool,
    has_exited: bool,
}

impl Queue {
    /// Drops those of the waiting tasks in `range` that pass the test, and says how many.
    fn drop_waiting(
        &mut self,
        range: std::ops::Range<usize>,
        test: impl Fn(&Job) -> bool,
    ) -> usize {
        let before = self.waiting.len();
        let mut places = 0..;
        self.waiting.retain(|task| {
            !(places.next().is_some_and(|at| range.contains(&at)) && test(&task.job))
        });
        before - self.waiting.len()
    }

    /// Cancels the task in hand if it passes the test. False if that is nothing new.
    fn cancel_in_hand(&self, test: impl Fn(&InHand) -> bool) -> bool {
        let task = self.in_hand.as_ref().filter(|task| test(task) && !task.progress.is_cancelled());
        task.inspect(|task| task.progress.cancel()).is_some()
    }

    /// A waiting cancel stops all that is ahead of it, and pauses. It stops a save or a stroke only
    /// if that was itself long when the cancel came, so that a second press is harmless.
    fn enforce_cancel(&mut self) {
        let is_cancel = |task: &Task| {
            task.job.is(|command| matches!(command, Command::Selection(SelectionCommand::Cancel)))
        };
        let place = self.waiting.iter().rposition(is_cancel);
        let Some(place) = place.filter(|&place| place > 0 || self.in_hand.is_some()) else {
            return;
        };
        self.waiting[place].job = Job::Command(PlaybackCommand::Pause.into());
        let sent = self.waiting[place].sent;
        self.cancel_in_hand(|task| task.can_be_dropped || task.started + NOTICEABLE <= sent);
        let dropped = self.drop_waiting(0..place, Job::can_be_dropped);
        self.waiting[place - dropped].skipped += dropped;
    }

    /// Quitting first stops what may never end. The edits behind that or behind a save get
    /// their grace, and all that comes before a save is carried out, since it belongs in the file.
    fn enforce_close(&mut self, now: Instant) {
        let Some(place) = self.waiting.iter().position(|task| matches!(task.job, Job::Close))
        else {
            return;
        };
        let dropped = self.drop_waiting(0..place, Job::is_open_ended);
        let is_saving = self.in_hand.as_ref().is_some_and(|task| task.is_save);
        if self.cancel_in_hand(|task| task.is_open_ended) || dropped > 0 || is_saving {
            self.grace_ends = Some(now + GRACE);
        }
        if self.grace_ends.is_none_or(|end| now < end) {
            return;
        }
        let place = place - dropped;
        let after_save =
            self.waiting.range(..place).rposition(|task| task.job.is_save()).map_or(0, |at| at + 1);
        let is_cancelled = after_save == 0 && self.cancel_in_hand(|task| task.can_be_dropped);
        let dropped = self.drop_waiting(after_save..place, Job::can_be_dropped);
        self.waiting[place - dropped].skipped += dropped + usize::from(is_cancelled);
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

    pub fn push(&self, serial: u64, job: Job) {
        self.change(|queue| {
            match &job {
                Job::Command(new) => {
                    _ = queue.waiting.pop_back_if(|last| last.job.is(|old| new.supersedes(old)))
                }
                Job::Close => queue.grace_ends = Some(Instant::now() + GRACE),
            }
            let task = Task {
                serial,
                job,
                progress: Progress::default(),
                skipped: 0,
                sent: Instant::now(),
            };
            queue.waiting.push_back(task);
            queue.busy_since.get_or_insert_with(Instant::now);
            std::mem::take(&mut queue.idle_work).cancel();
        });
    }

    /// Takes out the waiting jobs that outlive a cancel.
    pub fn salvage(&self) -> Vec<Job> {
        let waiting = std::mem::take(&mut lock(&self.queue).waiting).into_iter();
        waiting.filter(|task| !task.job.can_be_dropped()).map(|task| task.job).collect()
    }

    /// Ends the wait of [`Self::next`].
    pub fn nudge(&self) {
        self.change(|queue| queue.is_nudged = true);
    }

    /// Stops the task in hand, and has [`Self::next`] hand out no more.
    pub fn exit(&self) {
        self.change(|queue| {
            queue.has_exited = true;
            queue.cancel_in_hand(|_| true);
            queue.idle_work.cancel();
        });
    }

    /// Waits at most so long for a task. [`Self::finish`] must follow one.
    pub fn next(&self, timeout: Duration) -> Next {
        let is_quiet =
            |queue: &mut Queue| queue.waiting.is_empty() && !queue.is_nudged && !queue.has_exited;
        let waited = self.changed.wait_timeout_while(lock(&self.queue), timeout, is_quiet);
        let mut queue = waited.unwrap_or_else(PoisonError::into_inner).0;
        queue.is_nudged = false;
        if queue.has_exited {
            return Next::Exit;
        }
        let Some(task) = queue.waiting.pop_front() else {
            return Next::Idle(queue.idle_work.clone());
        };
        queue.in_hand = Some(InHand {
            busy: task.job.as_busy(),
            is_open_ended: task.job.is_open_ended(),
            can_be_dropped: task.job.can_be_dropped(),
            is_save: task.job.is_save(),
            started: Instant::now(),
            progress: task.progress.clone(),
        });
        Next::Task(task)
    }

    /// Ends the task in hand. True if no other waits.
    pub fn finish(&self) -> bool {
        let mut queue = lock(&self.queue);
        queue.in_hand = None;
        if queue.waiting.is_empty() {
            queue.busy_since = None;
        }
        queue.waiting.is_empty()
    }

    /// For how long there has been a task.
    pub fn busy_for(&self) -> Option<Duration> {
        lock(&self.queue).busy_since.map(|since| since.elapsed())
    }

    pub fn busy(&self) -> Option<Busy> {
        let queue = lock(&self.queue);
        queue.busy_since.filter(|since| since.elapsed() >= NOTICEABLE)?;
        if let Some(task) = &queue.in_hand {
            return Some(Busy { fraction: task.progress.fraction(), ..task.busy });
        }
        let next = &queue.waiting.front()?.job;
        matches!(next, Job::Command(_)).then(|| next.as_busy())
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
    use crate::editor::{DrawCommand, TimeCommand};

    const LATER: Duration = Duration::from_secs(60);

    fn inbox_of(commands: impl IntoIterator<Item = Command>) -> Inbox {
        let inbox = Inbox::default();
        commands.into_iter().for_each(|command| inbox.push(0, Job::Command(command)));
        inbox
    }

    fn next(inbox: &Inbox) -> Task {
        inbox.finish();
        let Next::Task(task) = inbox.next(Duration::ZERO) else { panic!("no task waits") };
        task
    }

    #[test]
    fn quitting_during_a_long_save_keeps_the_edits_behind_it() {
        let inbox =
            inbox_of([FileCommand::save("a.rle".into()).into(), SelectionCommand::Delete.into()]);
        inbox.push(0, Job::Close);
        let save = next(&inbox);
        inbox.enforce(Instant::now() + LATER);
        assert!(!save.progress.is_cancelled());
        assert!(matches!(
            next(&inbox).job,
            Job::Command(Command::Selection(SelectionCommand::Delete))
        ));
    }

    #[test]
    fn a_second_cancel_spares_the_save_that_the_first_one_did() {
        let commands = [
            TimeCommand::GoTo(u64::MAX).into(),
            DrawCommand::Place(Default::default()).into(),
            FileCommand::save("a.rle".into()).into(),
            SelectionCommand::Cancel.into(),
        ];
        let inbox = inbox_of(commands);
        let jump = next(&inbox);
        inbox.enforce(Instant::now() + LATER);
        assert!(jump.progress.is_cancelled());
        inbox.push(0, Job::Command(SelectionCommand::Cancel.into()));
        assert!(matches!(next(&inbox).job, Job::Command(Command::Draw(DrawCommand::Place(_)))));
        let save = next(&inbox);
        inbox.enforce(Instant::now() + LATER);
        assert!(save.job.is_save() && !save.progress.is_cancelled());
    }
}
