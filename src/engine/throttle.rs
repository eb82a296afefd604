//! Sizes submissions so that each takes about as long as the caller can wait.

use std::time::Duration;

use super::stepper::{Step, Work};

/// No submission is planned to take longer, so that frames and cancelling get their turn.
const LONGEST_SUBMISSION: Duration = Duration::from_millis(25);
/// More steps in one submission would save nothing that can be measured.
const MOST_STEPS: u64 = 256;
/// Loading and storing a piece costs about as much as so many generations on it.
const OVERHEAD_GENERATIONS: u32 = 6;

/// Learns from each submission what the next will cost.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Throttle {
    /// The effort and the time of the last submission.
    last: Option<(f64, Duration)>,
}

fn effort(step: Step, pieces: u64) -> f64 {
    pieces as f64 * f64::from(step.generations + OVERHEAD_GENERATIONS)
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
        let affordable = self.last.map_or(1.0, |(effort_then, took)| {
            // A short submission says little about a long one, so they grow by stages.
            let scale = time.min(LONGEST_SUBMISSION).div_duration_f64(took).min(8.0);
            effort_then * scale / effort(step, 1)
        });
        let affordable = (affordable as u64).max(1);
        if done == 0 && affordable >= u64::from(pieces) {
            return Work::Steps(
                (affordable / u64::from(pieces)).min(most_steps).min(MOST_STEPS) as u32
            );
        }
        let count = affordable.min((pieces - done).into()) as u32;
        Work::Slice { first: done, count, is_last: done + count == pieces }
    }

    pub fn record(&mut self, step: Step, pieces: u32, work: Work, took: Duration) {
        let effort =
            effort(step, u64::from(work.pieces().1.min(pieces)) * u64::from(work.repeats()));
        // The tail of a step or of a frame is mostly overhead. It would make the work look dear.
        let is_tail = self.last.is_some_and(|(before, then)| effort < before / 2.0 && took < then);
        if !is_tail {
            self.last = Some((effort, took.max(Duration::from_micros(1))));
        }
    }
}
