//! How many generations are due, whatever the frame rate, and in steps of what length.

use std::collections::VecDeque;
use std::time::Duration;

use super::Speed;
use crate::view::Sampling;

/// A slow GPU builds up no more debt than so many seconds, so it never races to catch up.
const LONGEST_DEBT: f64 = 0.25;
/// The length of steps is reconsidered this often, by the share of the time that they took.
const REVIEW: Duration = Duration::from_millis(500);
/// Above this share they are doubled, and below the next halved. Halving at most doubles the
/// share, so the length does not swing.
const HEAVY_LOAD: f64 = 0.5;
const LIGHT_LOAD: f64 = 0.15;

/// The generations and the work of a stretch of running.
#[derive(Clone, Copy, Debug, Default)]
struct Tally {
    generations: u64,
    work: Duration,
}

#[derive(Debug, Default)]
pub(super) struct Pacer {
    speed: Speed,
    /// Generations that are due and not done.
    owed: f64,
    /// The generation being stepped to, and what it has taken so far. Later debt waits for the next.
    goal: Option<u64>,
    leg: Tally,
    /// How often steps have been doubled in length, because short ones took too long.
    doublings: u32,
    /// The `clock` at the last review of that, and the work since.
    review: (Duration, Duration),
    /// The time before the first call of a run was spent paused.
    has_begun: bool,
    clock: Duration,
    done: u64,
    /// The `clock` and `done` of recent advances.
    recent: VecDeque<(Duration, u64)>,
}

impl Pacer {
    pub fn speed(&self) -> Speed {
        self.speed
    }

    pub fn set_speed(&mut self, speed: Speed) {
        self.speed = speed;
        self.goal = None;
        self.doublings = 0;
        self.owed = self.owed.min(self.most_owed());
    }

    /// Starts afresh, with one generation due at once.
    pub fn restart(&mut self) {
        *self = Self { speed: self.speed, owed: 1.0, ..Self::default() };
    }

    fn most_owed(&self) -> f64 {
        match self.speed.leap() {
            // Never two at once, so that every picture is one leap after the last.
            Some(exponent) => 1.9 * (1_u64 << exponent) as f64,
            None if self.speed == Speed::MAX => Speed::MOST_AT_ONCE,
            None => self.speed.per_second() * LONGEST_DEBT + 1.0,
        }
    }

    pub fn pass(&mut self, elapsed: Duration) {
        let elapsed =
            if std::mem::replace(&mut self.has_begun, true) { elapsed } else { Duration::ZERO };
        self.clock += elapsed;
        self.owed = match self.speed {
            Speed::MAX => Speed::MOST_AT_ONCE,
            speed => (self.owed + speed.per_second() * elapsed.as_secs_f64()).min(self.most_owed()),
        };
    }

    /// The length of every step. It depends on the speed and not on the frames, because a step of
    /// another length wakes all that is asleep. Where there is time, it gives a picture in every frame.
    pub fn step_length(&self, stride: u64) -> u64 {
        let power_of_two = |most: f64| 1_u64 << (most as u64).max(1).ilog2();
        let shortest = power_of_two(self.speed.per_second() / Speed::FRAMES).min(stride);
        shortest.saturating_mul(1 << self.doublings).min(power_of_two(self.most_owed())).min(stride)
    }

    /// The generation to step to from `now`, if one is due. With a `sampling`, it is one that the
    /// view wants, and takes about `time` to reach.
    pub fn goal(
        &mut self,
        now: u64,
        stride: u64,
        sampling: Option<Sampling>,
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
        self.goal = match sampling {
            Some(sampling) => {
                let Tally { generations, work } = self.leg;
                let affordable = (generations as f64 * time.div_duration_f64(work).min(4.0)) as u64;
                // Half a cycle more makes the rounding go to the nearest sample.
                let nearest = affordable.saturating_add(Sampling::CYCLE / 2);
                let leap = due.min(nearest.max(Sampling::CYCLE + 1));
                (due > 0).then(|| sampling.round(now, now.saturating_add(leap)))
            }
            None => (due >= length).then(|| now.saturating_add(due - due % length)),
        };
        if self.goal.is_some() {
            self.leg = Tally::default();
        }
        self.goal
    }

    /// Whether a goal has been set and not reached.
    pub fn is_under_way(&self, now: u64) -> bool {
        self.goal.is_some_and(|goal| goal > now)
    }

    /// Drops the goal, for when the view wants other generations.
    pub fn reconsider(&mut self) {
        self.goal = None;
    }

    fn review_step_length(&mut self, stride: u64) {
        let (since, work) = self.review;
        if self.clock - since >= REVIEW {
            let load = work.div_duration_f64(self.clock - since);
            let length = self.step_length(stride);
            if load > HEAVY_LOAD {
                self.doublings += 1;
                self.doublings -= u32::from(self.step_length(stride) == length);
            } else if load < LIGHT_LOAD {
                self.doublings = self.doublings.saturating_sub(1);
            }
            self.review = (self.clock, Duration::ZERO);
        }
    }

    pub fn advanced(&mut self, generations: u64, work: Duration) {
        self.owed = (self.owed - generations as f64).max(-1.0);
        self.done = self.done.saturating_add(generations);
        self.leg = Tally {
            generations: self.leg.generations.saturating_add(generations),
            work: self.leg.work + work,
        };
        self.review.1 += work;
        if generations > 0 {
            self.recent.push_back((self.clock, self.done));
        }
        while self.recent.len() > 2 && self.clock - self.recent[1].0 > Duration::from_secs(1) {
            self.recent.pop_front();
        }
    }

    /// Generations a second over about the last second.
    pub fn reached(&self) -> Option<f64> {
        let (then, before) = *self.recent.front()?;
        let (now, after) = *self.recent.back()?;
        (now > then).then(|| (after - before) as f64 / (now - then).as_secs_f64())
    }

    /// How long until a step of this `length` is due.
    pub fn wait(&self, length: u64) -> Duration {
        Duration::from_secs_f64((length as f64 - self.owed).max(0.0) / self.speed.per_second())
    }

    /// Whether it is further behind than one picture would explain.
    pub fn is_behind(&self) -> bool {
        self.owed > self.most_owed() / 2.0 + 1.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The lengths of the steps of ten seconds, in frames of uneven length, each step taking `work`.
    fn step_lengths(speed: &str, work: Duration) -> Vec<u64> {
        let mut pacer = Pacer::default();
        let mut now = 0;
        let mut lengths = Vec::new();
        pacer.set_speed(speed.parse().unwrap());
        for millis in [16, 17, 9, 33, 16, 60, 4].into_iter().cycle().take(450) {
            pacer.pass(Duration::from_millis(millis));
            let Some(goal) = pacer.goal(now, 16, None, Duration::ZERO) else { continue };
            while now < goal {
                let length = pacer.step_length(16).min(goal - now);
                now += length;
                pacer.advanced(length, work);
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
