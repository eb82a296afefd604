//! How often a run stops for a picture.
//!
//! A turn goes from one picture to the next. It is measured in the GPU's work and not by the clock,
//! because the queue may stand still behind a draw that waits for the display.

use std::time::{Duration, Instant};

use crate::editor::playback::{Allowance, Portion};
use crate::view::Sampling;

/// Assumed where the display's is not known.
const USUAL_REFRESH: Duration = Duration::from_micros(16_667);
/// The stepping of a turn may fill so much of the display's period. The rest is for the picture.
const SHARE_OF_A_REFRESH: f64 = 0.96;
/// Where pictures are dear, stepping gets so many times as long as they take...
const WORK_PER_PICTURE: u32 = 4;
/// ...but there are still four a second, with counts and checkpoints, if the steps are that short.
const LONGEST_TURN: Duration = Duration::from_millis(225);
/// A draw of the window waits behind two portions.
const LONGEST_PORTION: Duration = Duration::from_millis(16);

pub(super) struct Cadence {
    pub refresh: Option<Duration>,
    /// What drawing a frame in software costs. It runs beside the stepping, and slows that down.
    pub drawing: Duration,
    turn_began: Instant,
    /// The work that has been submitted in this turn, and whether it has ended a step.
    work: Duration,
    has_moved: bool,
    /// What the last few turns lost to all but stepping. The least counts, so that no single
    /// checkpoint or compilation slows the pictures down.
    overheads: [Duration; 3],
}

impl Cadence {
    pub fn new(now: Instant) -> Self {
        Self {
            refresh: None,
            drawing: Duration::ZERO,
            turn_began: now,
            work: Duration::ZERO,
            has_moved: false,
            overheads: [Duration::ZERO; 3],
        }
    }

    /// The work that a turn may have.
    fn budget(&self) -> Duration {
        let overhead = self.overheads.into_iter().min().unwrap_or_default();
        // Pictures that alone take most of the longest turn cannot be frequent anyway.
        let most = LONGEST_TURN.saturating_sub(overhead).max(overhead * 3 / 2);
        let least = self.refresh.unwrap_or(USUAL_REFRESH).mul_f64(SHARE_OF_A_REFRESH);
        ((overhead + self.drawing) * WORK_PER_PICTURE).min(most).max(least)
    }

    /// What the turn has room for, unless that is too little to be worth a submission.
    fn work_left(&self) -> Option<Duration> {
        self.budget().checked_sub(self.work).filter(|left| *left > self.budget() / 20)
    }

    /// A turn may end in the middle of a step, since the cells stay whole until its last portion.
    pub fn allowance(&self, sampling: Option<Sampling>) -> Allowance {
        let turn = self.budget();
        let portion = (turn / 2).min(LONGEST_PORTION).min(self.work_left().unwrap_or(turn));
        Allowance { portion, turn, sampling }
    }

    pub fn add(&mut self, portion: Portion) {
        self.work += portion.work;
        self.has_moved |= portion.has_moved;
    }

    /// Whether the turn is full, and there is something new to show.
    pub fn is_due(&self, now: Instant) -> bool {
        let is_late = now - self.turn_began > LONGEST_TURN.max(self.budget() * 2);
        self.has_moved && (self.work_left().is_none() || is_late)
    }

    /// Only a turn in which the GPU `was_busy` throughout tells what a picture costs.
    pub fn begin_turn(&mut self, now: Instant, was_busy: bool) {
        if was_busy && !self.work.is_zero() {
            self.overheads.rotate_left(1);
            self.overheads[0] = (now - self.turn_began).saturating_sub(self.work);
        }
        self.turn_began = now;
        self.work = Duration::ZERO;
        self.has_moved = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tests::{Timing, VsyncModel};

    const LENGTH: Duration = Duration::from_secs(20);

    /// The share of the time that goes to stepping, and the pictures a second.
    fn behind_a_display(timing: Timing, step_micros: u64, is_panning: bool) -> (f64, f64) {
        let mut gpu = VsyncModel::new(timing, Duration::from_micros(step_micros));
        gpu.is_panning = is_panning;
        let start = gpu.now();
        let mut cadence = Cadence::new(start);
        let mut pictures = 0;
        while gpu.now() - start < LENGTH {
            let (work, has_moved) = gpu.advance(cadence.allowance(None).portion);
            cadence.add(Portion { work, has_moved, has_arrived: false });
            let is_due = cadence.is_due(gpu.now());
            if is_due {
                cadence.begin_turn(gpu.now(), true);
                pictures += 1;
            }
            if is_due && !is_panning {
                gpu.draw();
            }
        }
        (gpu.stepped.div_duration_f64(LENGTH), f64::from(pictures) / LENGTH.as_secs_f64())
    }

    #[test]
    fn behind_a_60_hz_display_it_steps_nine_tenths_of_the_time_and_fills_every_frame() {
        for timing in [Timing::Timestamps, Timing::AfterTheDraw] {
            for step_micros in [50, 700, 2500, 5200, 9000, 12_000, 15_000] {
                let (share, pictures) = behind_a_display(timing, step_micros, false);
                assert!(
                    share >= 0.9 && pictures >= 59.0,
                    "{timing:?}, {step_micros} µs: {share}, {pictures}/s"
                );
            }
        }
    }

    #[test]
    fn only_the_wall_clock_would_let_panning_shrink_the_work_to_nothing() {
        let share = |timing| behind_a_display(timing, 700, true).0;
        let shares = [Timing::Timestamps, Timing::AfterTheDraw, Timing::WallClock].map(share);
        assert!(shares[0] >= 0.9 && shares[1] >= 0.45 && shares[2] < 0.01, "{shares:?}");
    }

    #[test]
    fn drawing_in_software_makes_the_turns_longer() {
        let mut cadence = Cadence::new(Instant::now());
        let turns = [0, 10, 100].map(|millis| {
            cadence.drawing = Duration::from_millis(millis);
            cadence.allowance(None).turn.as_millis()
        });
        assert_eq!(turns, [16, 40, 225]);
    }

    #[test]
    fn dear_pictures_come_four_times_a_second() {
        let [step, picture] = [30, 60].map(Duration::from_millis);
        let start = Instant::now();
        let mut cadence = Cadence::new(start);
        let mut now = start;
        let mut steps = 0;
        let mut pictures = 0;
        while now - start < LENGTH {
            now += step;
            steps += 1;
            cadence.add(Portion { work: step, has_moved: true, has_arrived: false });
            if cadence.is_due(now) {
                cadence.begin_turn(now, true);
                now += picture;
                pictures += 1;
            }
        }
        assert!(
            step * steps >= LENGTH.mul_f64(0.7) && pictures >= 4 * LENGTH.as_secs(),
            "{steps}, {pictures}"
        );
    }
}
