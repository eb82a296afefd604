//! Turns the user's speed and the time that has passed into generations to step to.
//!
//! Time adds to a debt of generations and stepping pays it off, so the speed does not depend on the
//! frame rate. If the user has chosen a step size, the speed and the debt count steps of that size,
//! and every goal is a whole number of them away.

use std::collections::VecDeque;
use std::num::NonZeroU64;
use std::time::Duration;

use super::Speed;
use crate::view::ActivitySampling;

/// The limit on the debt, in seconds of running, so that a slow engine never races to catch up.
const MAX_DEBT: f64 = 0.25;
/// How often the step length is reviewed against the load: the share of the time spent stepping.
const REVIEW_INTERVAL: Duration = Duration::from_millis(500);
/// The load above which the step length is doubled.
const HEAVY_LOAD: f64 = 0.5;
/// The load below which a doubling is undone. That at most doubles the load, which then stays under
/// [`HEAVY_LOAD`], so the length does not swing.
const LIGHT_LOAD: f64 = 0.15;

#[derive(Debug, Default)]
pub(super) struct GenerationClock {
    speed: Speed,
    /// The user's step size, unless it is one generation.
    step_size: Option<NonZeroU64>,
    /// The debt: generations, or steps of the user's size, that are due and not done.
    owed: f64,
    /// The generation being stepped to. Debt that arises meanwhile waits for the next goal.
    goal: Option<u64>,
    /// The generations done since the last goal was set.
    generations_for_goal: u64,
    work_for_goal: Duration,
    /// How often steps have been doubled in length, because short ones took too long.
    doublings: u32,
    /// The `run_time` at the last review of the step length.
    reviewed_at: Duration,
    work_since_review: Duration,
    has_begun: bool,
    run_time: Duration,
    generations_done: u64,
    /// The `run_time` and `generations_done` after each recent advance.
    recent: VecDeque<(Duration, u64)>,
}

impl GenerationClock {
    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.drop_goal();
        self.doublings = 0;
        self.owed = self.owed.min(self.max_owed());
    }

    /// Starts afresh, with one step due at once.
    pub fn restart(&mut self, step_size: NonZeroU64) {
        let step_size = Some(step_size).filter(|size| size.get() > 1);
        *self = Self { speed: self.speed, step_size, owed: 1.0, ..Self::default() };
    }

    pub fn has_step_size(&self) -> bool {
        self.step_size.is_some()
    }

    /// The generation at which the user's step ends, if `now` is within one.
    pub fn end_of_step(&self, now: u64) -> Option<u64> {
        let left = self.goal?.checked_sub(now)? % self.step_size?;
        (left > 0).then_some(now + left)
    }

    /// The time that the engine has spent on the current goal, or on the one that it has reached.
    pub fn work_for_goal(&self) -> Duration {
        self.work_for_goal
    }

    fn max_owed(&self) -> f64 {
        match self.speed.leap_exponent() {
            // Never two at once, so that every picture is one leap after the last.
            Some(exponent) => 1.9 * (1_u64 << exponent) as f64,
            None if self.speed == Speed::MAX => Speed::MAX_AT_ONCE,
            None => self.speed.per_second() * MAX_DEBT + 1.0,
        }
    }

    pub fn pass_time(&mut self, elapsed: Duration) {
        // The time before a run's first call was spent paused.
        let elapsed = if self.has_begun { elapsed } else { Duration::ZERO };
        self.has_begun = true;
        self.run_time += elapsed;
        self.owed = match self.speed {
            Speed::MAX => Speed::MAX_AT_ONCE,
            speed => (self.owed + speed.per_second() * elapsed.as_secs_f64()).min(self.max_owed()),
        };
    }

    /// The generations in every step, at most the engine's `stride`. Under a light load, steps are
    /// short enough to give every frame a new picture. The length follows the speed and not the
    /// actual frames, because a step of another length wakes everything that is asleep.
    pub fn step_length(&self, stride: u64) -> u64 {
        let power_of_two = |most: f64| 1_u64 << (most as u64).max(1).ilog2();
        let shortest = power_of_two(self.speed.per_second() / Speed::FRAME_RATE).min(stride);
        shortest.saturating_mul(1 << self.doublings).min(power_of_two(self.max_owed())).min(stride)
    }

    /// The generation to step to from `now`, if one is due. With a step size or a `sampling`,
    /// only some generations can be shown, so the goal is one of those about `time` away.
    pub fn goal(
        &mut self,
        now: u64,
        stride: u64,
        sampling: Option<ActivitySampling>,
        time: Duration,
    ) -> Option<u64> {
        if self.is_under_way(now) {
            return self.goal;
        }
        if self.goal.take().is_some() {
            self.review_step_length(stride);
        }
        let due = self.owed as u64;
        let length = self.step_length(stride);
        // Go by the last goal's rate, but at most four times as far.
        let growth = time.div_duration_f64(self.work_for_goal).min(4.0);
        let affordable = (self.generations_for_goal as f64 * growth) as u64;
        self.goal = match (self.step_size, sampling) {
            (Some(size), _) => {
                let steps = due.min((affordable / size).max(1));
                (due > 0).then(|| now.saturating_add(steps.saturating_mul(size.get())))
            }
            (None, Some(sampling)) => {
                // Half a cycle more makes the rounding go to the nearest sample.
                let nearest = affordable.saturating_add(ActivitySampling::CYCLE / 2);
                let distance = due.min(nearest.max(ActivitySampling::CYCLE + 1));
                (due > 0).then(|| sampling.round_goal(now, now.saturating_add(distance)))
            }
            (None, None) => (due >= length).then(|| now.saturating_add(due - due % length)),
        };
        if self.goal.is_some() {
            self.generations_for_goal = 0;
            self.work_for_goal = Duration::ZERO;
        }
        self.goal
    }

    /// Whether a goal has been set and not reached.
    pub fn is_under_way(&self, now: u64) -> bool {
        self.goal.is_some_and(|goal| goal > now)
    }

    /// Gives up the goal, unless that would put the run out of phase with the user's steps.
    pub fn drop_goal(&mut self) {
        self.goal.take_if(|_| self.step_size.is_none());
    }

    fn review_step_length(&mut self, stride: u64) {
        let elapsed = self.run_time - self.reviewed_at;
        if elapsed >= REVIEW_INTERVAL {
            let load = self.work_since_review.div_duration_f64(elapsed);
            let length = self.step_length(stride);
            if load > HEAVY_LOAD {
                self.doublings += 1;
                // A doubling does not count if the length is already at its limit.
                self.doublings -= u32::from(self.step_length(stride) == length);
            } else if load < LIGHT_LOAD {
                self.doublings = self.doublings.saturating_sub(1);
            }
            self.reviewed_at = self.run_time;
            self.work_since_review = Duration::ZERO;
        }
    }

    pub fn note_portion(&mut self, generations: u64, work: Duration) {
        let size = self.step_size.map_or(1, NonZeroU64::get);
        self.owed = (self.owed - generations as f64 / size as f64).max(-1.0);
        self.generations_done = self.generations_done.saturating_add(generations);
        self.generations_for_goal = self.generations_for_goal.saturating_add(generations);
        self.work_for_goal += work;
        self.work_since_review += work;
        if generations > 0 {
            self.recent.push_back((self.run_time, self.generations_done));
        }
        let is_old = |&(time, _): &(Duration, u64)| self.run_time - time > Duration::from_secs(1);
        while self.recent.len() > 2 && is_old(&self.recent[1]) {
            self.recent.pop_front();
        }
    }

    /// The generations a second that were done over about the last second.
    pub fn speed_reached(&self) -> Option<f64> {
        let (then, before) = *self.recent.front()?;
        let (now, after) = *self.recent.back()?;
        (now > then).then(|| (after - before) as f64 / (now - then).as_secs_f64())
    }

    /// How long until a step of this `length` is due.
    pub fn until_due(&self, length: u64) -> Duration {
        Duration::from_secs_f64((length as f64 - self.owed).max(0.0) / self.speed.per_second())
    }

    /// Whether the debt is larger than the time for one picture would explain.
    pub fn is_behind(&self) -> bool {
        self.owed > self.max_owed() / 2.0 + 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The successive step lengths in ten seconds of uneven frames, if each step takes `work`.
    fn step_lengths(speed: &str, work: Duration) -> Vec<u64> {
        let mut clock = GenerationClock::default();
        let mut now = 0;
        let mut lengths = Vec::new();
        clock.set_speed(speed.parse().unwrap());
        for millis in [16, 17, 9, 33, 16, 60, 4].into_iter().cycle().take(450) {
            clock.pass_time(Duration::from_millis(millis));
            let Some(goal) = clock.goal(now, 16, None, Duration::ZERO) else { continue };
            while now < goal {
                let length = clock.step_length(16).min(goal - now);
                now += length;
                clock.note_portion(length, work);
                lengths.push(length);
            }
        }
        lengths.dedup();
        lengths
    }

    #[test]
    fn steps_keep_one_length_however_uneven_the_frames() {
        for (speed, length) in [("30", 1), ("120", 2), ("250", 4), ("500", 8), ("5000", 16)] {
            assert_eq!(step_lengths(speed, Duration::from_micros(100)), [length], "at {speed}/s");
        }
    }

    #[test]
    fn steps_that_take_too_long_grow_and_then_stay() {
        assert_eq!(step_lengths("250", Duration::from_millis(12)), [4, 8]);
        assert_eq!(step_lengths("30", Duration::from_millis(50)), [1, 2, 4]);
    }
}
