//! Sizes submissions so that each takes about as long as the caller can wait.
//! Work is counted in pieces, each an awake tile or a group of Larger than Life's strips.

use std::time::Duration;

use super::stepper::{StepSpec, Work};

/// The most steps in one submission. More would save nothing that can be measured.
const MAX_STEPS: u64 = 256;
/// The rough cost of loading and storing a piece, in generations of that piece.
const OVERHEAD_GENERATIONS: u32 = 6;

/// An amount of work, in pieces times generations.
#[derive(Clone, Copy, Debug)]
pub(super) struct Effort(f64);

impl Effort {
    fn of_piece(step: StepSpec) -> f64 {
        f64::from(step.generations + OVERHEAD_GENERATIONS)
    }

    /// The effort of doing `work`, where a whole step has `pieces` pieces.
    pub fn of(step: StepSpec, pieces: u32, work: Work) -> Self {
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
    /// Chooses work that should take `time`, for a step of `pieces` pieces with `done` finished.
    pub fn plan(
        &self,
        step: StepSpec,
        pieces: u32,
        done: u32,
        max_steps: u64,
        time: Duration,
    ) -> Work {
        let affordable = self.last.map_or(1.0, |(Effort(effort), took)| {
            // A short submission says little about a long one, so they grow by stages.
            effort * time.div_duration_f64(took).min(8.0) / Effort::of_piece(step)
        });
        let affordable = (affordable as u64).max(1);
        if done == 0 && affordable >= u64::from(pieces) {
            let steps = (affordable / u64::from(pieces)).min(max_steps).min(MAX_STEPS);
            return Work::Steps(steps as u32);
        }
        let count = affordable.min(pieces.saturating_sub(done).into()) as u32;
        Work::Slice { first: done, count, is_last: done + count >= pieces }
    }

    /// The time that an effort should take, or zero before the first measurement.
    pub fn estimate(&self, Effort(effort): Effort) -> Duration {
        self.last.map_or(Duration::ZERO, |(Effort(last), took)| took.mul_f64(effort / last))
    }

    /// Records a finished submission. `took` must not include its wait in the queue.
    pub fn record(&mut self, Effort(effort): Effort, took: Duration) {
        // The tail of a step or of a run is mostly overhead, and would make the work look slow.
        let is_tail =
            self.last.is_some_and(|(Effort(last), time)| effort < last / 2.0 && took < time);
        if !is_tail && effort > 0.0 {
            self.last = Some((Effort(effort), took.max(Duration::from_micros(1))));
        }
    }
}
