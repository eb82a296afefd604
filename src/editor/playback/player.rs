//! Moves a document forward a portion at a time, in a run or in a seek to a given generation.

use std::num::NonZeroU64;
use std::time::{Duration, Instant};

use super::Speed;
use super::generation_clock::GenerationClock;
use crate::editor::document::Document;
use crate::engine::{EngineError, EngineKind, Pace};
use crate::progress::Progress;
use crate::view::ActivitySampling;

/// The stepping between two checkpoints, and so about the most that going back must do again.
/// Checkpoints that are slow to take are further apart.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(250);
/// A count or a checkpoint is due again after this many times as long as it took.
const UPKEEP_FACTOR: u32 = 32;
/// A count this quick is made for every picture, where there is time to spare.
const QUICK_COUNT: Duration = Duration::from_millis(3);
/// HashLife's leaps stop growing when they take this long, unless the speed is one leap a frame.
const MAX_LEAP_TIME: Duration = Duration::from_millis(60);
/// How long a run stays at each speed while the speed is doubling.
const DOUBLING_INTERVAL: Duration = Duration::from_millis(250);
/// How long it stays at a speed that it has had to fall back to.
const INTERVAL_AFTER_FALLING: Duration = Duration::from_secs(2);
/// The speed doubles only if the work for a frame has taken less than this.
const MAX_WORK_TO_DOUBLE: Duration = Duration::from_millis(40);
/// While the speed is doubling, a leap that takes this long is given up for a shorter one.
const MAX_WORK_WHILE_DOUBLING: Duration = Duration::from_millis(120);

/// The limits that the pictures put on the stepping.
#[derive(Clone, Copy)]
pub(in crate::editor) struct WorkBudget {
    /// The time for one portion of work.
    pub portion: Duration,
    /// The time for all the work between two pictures.
    pub interval: Duration,
    /// The generations that the colour mode needs to see, if it needs particular ones.
    pub sampling: Option<ActivitySampling>,
}

/// What one portion of work has done.
#[derive(Clone, Copy, Default)]
pub(in crate::editor) struct Portion {
    /// The time that the engine took over the portion, or that the GPU is expected to take.
    pub work: Duration,
    /// Whether the generation has changed.
    pub has_moved: bool,
    pub has_reached_goal: bool,
}

/// Keeps a recurring task, such as counting, to its share of the time.
#[derive(Clone, Copy, Default)]
struct UpkeepTimer {
    /// How long the task took last time.
    took: Duration,
    /// The time since then. For checkpoints, only the time spent stepping counts.
    since: Duration,
}

impl UpkeepTimer {
    /// The timer of a task that began at `started` and has just finished.
    fn after_task(started: Instant) -> Self {
        Self { took: started.elapsed(), since: Duration::ZERO }
    }

    fn is_due(&self) -> bool {
        self.since >= self.took * UPKEEP_FACTOR
    }

    /// Whether a count is due, or is so quick that an idle run can afford it anyway.
    fn allows_count(&self, is_idle: bool) -> bool {
        self.is_due() || (is_idle && self.took < QUICK_COUNT)
    }
}

#[derive(Default)]
pub(in crate::editor) struct Player {
    is_running: bool,
    /// Whether the speed keeps rising by itself.
    pub is_doubling: bool,
    /// The speed to go back to, while the speed is one that a pattern has asked for.
    users_speed: Option<Speed>,
    until_doubling: Duration,
    clock: GenerationClock,
    is_sampling: bool,
    counting: UpkeepTimer,
    counting_selection: UpkeepTimer,
    checkpointing: UpkeepTimer,
}

impl Player {
    pub fn is_running(&self) -> bool {
        self.is_running
    }

    pub fn run(&mut self, step_size: NonZeroU64) {
        self.is_running = true;
        self.clock.restart(step_size);
    }

    pub fn pause(&mut self) {
        self.is_running = false;
    }

    pub fn speed(&self) -> Speed {
        self.clock.speed()
    }

    /// Sets a speed that the user has asked for, which outlasts the pattern.
    pub fn choose_speed(&mut self, speed: Speed) {
        self.users_speed = None;
        self.set_speed(speed);
    }

    fn set_speed(&mut self, speed: Speed) {
        self.clock.set_speed(speed);
        self.until_doubling = DOUBLING_INTERVAL;
    }

    /// Ends doubling, and brings a very high speed back to normal. If the pattern asks for a speed
    /// of its own, that holds until the next pattern is opened.
    pub fn prepare_for_new_pattern(&mut self, own_speed: Option<Speed>) {
        self.is_doubling = false;
        let users = self.users_speed.unwrap_or(self.speed());
        let users = if users.is_very_high() { Speed::default() } else { users };
        self.users_speed = own_speed.map(|_| users);
        self.set_speed(own_speed.unwrap_or(users));
    }

    /// Doubles the speed if that is due and the frames would stay short, or else shortens a leap that
    /// is taking too long.
    fn adjust_doubling(&mut self, has_reached_goal: bool, can_leap: bool) {
        let work = self.clock.work_for_goal();
        let is_leaping = self.speed().leap_exponent().is_some() && !self.clock.has_step_size();
        if is_leaping && work >= MAX_WORK_WHILE_DOUBLING {
            // Half of the leap could take as long again, and the frame is late already.
            self.set_speed(self.speed().slower(can_leap).slower(can_leap));
            self.until_doubling = INTERVAL_AFTER_FALLING;
        } else if has_reached_goal && work < MAX_WORK_TO_DOUBLE && self.until_doubling.is_zero() {
            self.set_speed(self.speed().faster(can_leap));
        }
    }

    /// Whether the document is on its way through steps of the user's size, in a run or a seek.
    pub fn is_within_step(&self, document: &Document) -> bool {
        let size = document.step_size.get();
        size > 1
            && match document.universe.seek {
                Some(seek) => seek.goal - seek.from == size,
                None => self.is_running && self.clock.is_under_way(document.universe.generation()),
            }
    }

    /// Runs to the end of the user's step that is under way, so that a pause keeps the phase.
    pub fn finish_step(
        &self,
        document: &mut Document,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let universe = &mut document.universe;
        let from = universe.generation();
        let Some(goal) = self.clock.end_of_step(from).filter(|_| self.is_running) else {
            return Ok(());
        };
        while universe.generation() < goal {
            progress.report(universe.progress_generation() - from, goal - from)?;
            universe.advance(goal, Pace::FASTEST, &progress.unreported())?;
        }
        Ok(())
    }

    pub fn speed_reached(&self) -> Option<f64> {
        self.clock.speed_reached().filter(|_| self.is_running)
    }

    /// Whether the engine, and not the speed, is the limit. In a seek it always is.
    pub fn is_behind(&self) -> bool {
        !self.is_running || self.clock.is_behind()
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        self.counting.since += elapsed;
        self.counting_selection.since += elapsed;
        if self.is_running {
            self.clock.pass_time(elapsed);
            self.until_doubling = self.until_doubling.saturating_sub(elapsed);
        }
    }

    /// How long until a run has work to do.
    pub fn until_due(&self, document: &Document) -> Duration {
        let universe = &document.universe;
        if self.clock.is_under_way(universe.generation()) {
            return Duration::ZERO;
        }
        let is_any_length = self.is_sampling || self.clock.has_step_size();
        let length = if is_any_length { 1 } else { self.clock.step_length(universe.stride()) };
        self.clock.until_due(length)
    }

    /// How to step the document, and any compared tab that keeps in step with it.
    pub fn pace(&self, document: &Document, budget: WorkBudget) -> Pace {
        let mut pace = Pace { portion: budget.portion, ..Pace::FASTEST };
        if self.is_running && document.universe.seek.is_none() {
            if !self.is_sampling && !self.clock.has_step_size() {
                pace.longest_step = self.clock.step_length(document.universe.stride());
            }
            if self.speed().leap_exponent().is_none() && !self.clock.has_step_size() {
                pace.max_leap_time = MAX_LEAP_TIME;
            }
            pace.generations_after_goal = u64::MAX;
        }
        pace
    }

    /// Submits one portion of a seek, or else of a run. Returns `None` if nothing is due.
    pub fn advance(
        &mut self,
        document: &mut Document,
        budget: WorkBudget,
        progress: &Progress,
    ) -> Result<Option<Portion>, EngineError> {
        let universe = &document.universe;
        let before = universe.generation();
        let stride = universe.stride();
        let mut progress = progress.clone();
        let goal = if let Some(seek) = universe.seek {
            progress = if seek.can_stop { progress } else { progress.uncancellable() };
            progress.report(universe.progress_generation() - seek.from, seek.goal - seek.from)?;
            seek.goal
        } else {
            let WorkBudget { sampling, interval, .. } = budget;
            if self.is_sampling != sampling.is_some() {
                self.is_sampling = sampling.is_some();
                self.clock.drop_goal();
            }
            let goal = self.is_running.then(|| self.clock.goal(before, stride, sampling, interval));
            let Some(goal) = goal.flatten() else { return Ok(None) };
            if goal == before {
                return Err(EngineError::GenerationOverflow);
            }
            let limits = document.stop_and_loop().into_iter().flatten();
            limits.filter(|&limit| limit > before).fold(goal, u64::min)
        };
        let pace = self.pace(document, budget);
        let universe = &mut document.universe;
        let work = universe.advance(goal, pace, &progress.unreported())?;
        let now = universe.generation();
        universe.seek.take_if(|seek| seek.goal == now);
        self.clock.note_portion(now - before, work);
        self.checkpointing.since += work;
        if self.is_doubling && self.is_running {
            self.adjust_doubling(now == goal, EngineKind::HashLife.can_run(universe.rule()));
        }
        if let Some(count) = universe.take_count()? {
            document.statistics.add_count(count.generation, count.extents);
            self.counting.took = count.took;
        }
        Ok(Some(Portion { work, has_moved: now > before, has_reached_goal: now == goal }))
    }

    /// Counts the cells for a picture of a moving pattern. Unless there is time to spare, the count
    /// queues behind the steps and arrives with a later picture.
    pub fn count_if_due(&mut self, document: &mut Document) -> Result<(), EngineError> {
        let is_idle = !self.is_behind() && !self.clock.is_under_way(document.universe.generation());
        if is_idle && self.counting.allows_count(is_idle) {
            let started = Instant::now();
            document.recount()?;
            self.counting = UpkeepTimer::after_task(started);
        } else if self.counting.is_due() {
            self.counting.since = Duration::ZERO;
            let started = Instant::now();
            if let Some(extents) = document.universe.start_count()? {
                document.statistics.add_count(document.universe.generation(), extents);
                self.counting.took = started.elapsed();
            }
        }
        if self.counting_selection.allows_count(is_idle) {
            let started = Instant::now();
            document.count_selection()?;
            self.counting_selection = UpkeepTimer::after_task(started);
        }
        Ok(())
    }

    /// Takes a checkpoint of each document if one is due. Cancelling only puts that off.
    pub fn checkpoint_if_due<'a>(
        &mut self,
        mut documents: impl Iterator<Item = &'a mut Document>,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if self.checkpointing.is_due() && self.checkpointing.since >= CHECKPOINT_INTERVAL {
            let started = Instant::now();
            let result = documents
                .try_for_each(|document| document.universe.checkpoint(&progress.unreported()));
            self.checkpointing = UpkeepTimer::after_task(started);
            if !matches!(result, Err(EngineError::Cancelled(_))) {
                return result;
            }
        }
        Ok(())
    }
}

#[cfg(test)]
#[test]
fn doubling_holds_before_a_frame_gets_long_and_backs_off_if_one_does() {
    for (millis, expected) in [(10, "2^21/frame"), (100, "2^20/frame"), (300, "2^18/frame")] {
        let mut player = Player::default();
        player.set_speed("2^20/frame".parse().unwrap());
        player.run(NonZeroU64::MIN);
        player.pass_time(DOUBLING_INTERVAL);
        player.clock.note_portion(1 << 20, Duration::from_millis(millis));
        player.adjust_doubling(true, true);
        assert_eq!(player.speed().to_string(), expected);
    }
}
