//! How often a run stops for a picture.

use std::time::{Duration, Instant};

use crate::editor::playback::{Allowance, Portion};
use crate::engine::Pace;
use crate::view::Sampling;

/// Assumed where the display's is not known.
const USUAL_REFRESH: Duration = Duration::from_micros(16_667);
/// Pictures may take one part in so many of the time...
const PICTURE_SHARE: u32 = 5;
/// ...but however dear they are, there are over four a second, if the steps are that short.
const LONGEST_TURN: Duration = Duration::from_millis(230);
/// A draw of the window waits behind two portions.
const LONGEST_PORTION: Duration = Duration::from_millis(16);

/// A turn is the time from one picture to the next.
pub(super) struct Cadence {
    pub refresh: Option<Duration>,
    turn_began: Instant,
    /// The stepping in this turn, and in the step that is under way and the one before it.
    turn_work: Duration,
    step_work: Duration,
    last_step_work: Duration,
    /// What the last few turns lost to all but stepping. The least counts, so that no single
    /// checkpoint or compilation slows the pictures down.
    overheads: [Duration; 3],
}

impl Cadence {
    pub fn new(now: Instant) -> Self {
        let zero = Duration::ZERO;
        Self {
            refresh: None,
            turn_began: now,
            turn_work: zero,
            step_work: zero,
            last_step_work: zero,
            overheads: [zero; 3],
        }
    }

    fn overhead(&self) -> Duration {
        self.overheads.into_iter().min().unwrap_or_default()
    }

    fn turn(&self) -> Duration {
        (self.overhead() * PICTURE_SHARE)
            .min(LONGEST_TURN)
            .max(self.refresh.unwrap_or(USUAL_REFRESH))
    }

    pub fn allowance(&self, sampling: Option<Sampling>) -> Allowance {
        let portion = self.turn().mul_f64(Pace::SHARE_OF_A_FRAME).min(LONGEST_PORTION);
        Allowance { portion, turn: self.turn().saturating_sub(self.overhead()), sampling }
    }

    pub fn add(&mut self, portion: Portion) {
        self.turn_work += portion.work;
        self.step_work += portion.work;
        if portion.has_moved {
            self.last_step_work = std::mem::take(&mut self.step_work);
        }
    }

    fn since_picture(&self, now: Instant) -> Duration {
        now - self.turn_began
    }

    /// Whether one more step would make the turn too long.
    pub fn is_due(&self, now: Instant) -> bool {
        self.since_picture(now) + self.last_step_work > self.turn()
    }

    /// Only a turn in which the GPU `was_busy` throughout tells what a picture costs.
    pub fn begin_turn(&mut self, now: Instant, was_busy: bool) {
        if was_busy && !self.turn_work.is_zero() {
            self.overheads.rotate_left(1);
            self.overheads[0] = self.since_picture(now).saturating_sub(self.turn_work);
        }
        (self.turn_began, self.turn_work) = (now, Duration::ZERO);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The share of the time that goes to stepping, and the pictures a second.
    fn settle(step_millis: u64, picture_millis: u64) -> (f64, f64) {
        let [step, picture] = [step_millis, picture_millis].map(Duration::from_millis);
        let start = Instant::now();
        let (mut cadence, mut now, mut steps, mut pictures) = (Cadence::new(start), start, 0, 0);
        while now - start < Duration::from_secs(60) {
            (now, steps) = (now + step, steps + 1);
            cadence.add(Portion { work: step, has_moved: true, has_arrived: false });
            if cadence.is_due(now) {
                cadence.begin_turn(now, true);
                (now, pictures) = (now + picture, pictures + 1);
            }
        }
        ((step * steps).div_duration_f64(now - start), f64::from(pictures) / 60.0)
    }

    #[test]
    fn cheap_pictures_come_at_the_displays_rate_and_dear_ones_four_times_a_second() {
        let (share, pictures) = settle(7, 1);
        assert!(share > 0.9 && pictures >= 60.0, "{share}, {pictures}");
        let (share, pictures) = settle(30, 60);
        assert!(share > 0.7 && pictures >= 4.0, "{share}, {pictures}");
    }
}
