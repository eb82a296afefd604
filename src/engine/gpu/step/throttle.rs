//! Sizes submissions so that each takes about as long as the caller can wait.

use std::time::Duration;

use super::stepper::{Step, Work};

/// More steps in one submission would save nothing that can be measured.
const MOST_STEPS: u64 = 256;
/// Loading and storing a piece costs about as much as so many generations on it.
const OVERHEAD_GENERATIONS: u32 = 6;

/// An amount of work, in pieces times generations.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort(f64);

impl Effort {
    fn of_piece(step: Step) -> f64 {
        f64::from(step.generations + OVERHEAD_GENERATIONS)
    }

    /// That of some `work` on a step of so many `pieces`.
    pub fn of(step: Step, pieces: u32, work: Work) -> Self {
        let pieces = match work {
            Work::Steps(steps) => f64::from(pieces) * f64::from(steps),
            Work::Slice { count, .. } => count.into(),
        };
        Self(pieces * Self::of_piece(step))
    }
}

/// Learns from each submission what the next will cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Throttle {
    /// The effort and the time of the last submission that has ended.
    last: Option<(Effort, Duration)>,
}

impl Throttle {
    /// The work for `time`, on a step of so many `pieces`, of which `done` are behind it.
    pub fn plan(
        &self,
        step: Step,
        pieces: u32,
        done: u32,
        most_steps: u64,
        time: Duration,
    ) -> Work {
        let affordable = self.last.map_or(1.0, |(Effort(effort), took)| {
            // A short submission says little about a long one, so they grow by stages.
            effort * time.div_duration_f64(took).min(8.0) / Effort::of_piece(step)
        });
        let affordable = (affordable as u64).max(1);
        if done == 0 && affordable >= u64::from(pieces) {
            return Work::Steps(
                (affordable / u64::from(pieces)).min(most_steps).min(MOST_STEPS) as u32
            );
        }
        let count = affordable.min(pieces.saturating_sub(done).into()) as u32;
        Work::Slice { first: done, count, is_last: done + count >= pieces }
    }

    /// How long so much will take.
    pub fn estimate(&self, Effort(effort): Effort) -> Duration {
        self.last.map_or(Duration::ZERO, |(Effort(then), took)| took.mul_f64(effort / then))
    }

    /// `took` must be the time of the work alone, without its wait in the queue.
    pub fn record(&mut self, effort: Effort, took: Duration) {
        // The tail of a step or of a run is mostly overhead. It would make the work look dear.
        let is_tail =
            self.last.is_some_and(|(before, then)| effort.0 < before.0 / 2.0 && took < then);
        if !is_tail && effort.0 > 0.0 {
            self.last = Some((effort, took.max(Duration::from_micros(1))));
        }
    }
}
