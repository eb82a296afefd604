//! Decides how much stepping fits between two pictures, and so when a run stops for the next.
//!
//! The interval between two pictures has a budget of work. Work is measured by the engine and not
//! by the clock, because the GPU's queue may stand still behind a draw that waits for the display.

use std::time::{Duration, Instant};

use crate::editor::playback::{Portion, WorkBudget};
use crate::view::ActivitySampling;

/// The refresh period that is assumed where the display's is not known.
const DEFAULT_REFRESH: Duration = Duration::from_micros(16_667);
/// The share of a refresh period that stepping may fill. The rest is for the picture.
const SHARE_OF_A_REFRESH: f64 = 0.96;
/// Where pictures are slow to make, stepping gets this many times as long as a picture takes.
const WORK_PER_PICTURE: u32 = 4;
/// The limit on an interval. It leaves room for counts and checkpoints at four pictures a second.
const MAX_INTERVAL: Duration = Duration::from_millis(225);
/// The limit on a portion, which is short because the window's draw waits behind two portions.
const MAX_PORTION: Duration = Duration::from_millis(16);

pub(super) struct PictureTimer {
    /// The display's refresh period, if it is known.
    pub refresh: Option<Duration>,
    /// How long a software driver takes to draw a frame, which slows the stepping beside it.
    pub draw_time: Duration,
    interval_began: Instant,
    /// The work that has been submitted in this interval.
    work: Duration,
    /// Whether the generation has changed in this interval.
    has_moved: bool,
    /// The time that each of the last few intervals lost to everything but stepping. Only the least
    /// is used, so that no single checkpoint or compilation slows the pictures down.
    overheads: [Duration; 3],
}

impl PictureTimer {
    pub fn new(now: Instant) -> Self {
        Self {
            refresh: None,
            draw_time: Duration::ZERO,
            interval_began: now,
            work: Duration::ZERO,
            has_moved: false,
            overheads: [Duration::ZERO; 3],
        }
    }

    /// The time that the stepping of one interval may take.
    fn work_per_interval(&self) -> Duration {
        let overhead = self.overheads.into_iter().min().unwrap_or_default();
        // Pictures that alone take most of the longest interval cannot be frequent anyway.
        let most = MAX_INTERVAL.saturating_sub(overhead).max(overhead * 3 / 2);
        let least = self.refresh.unwrap_or(DEFAULT_REFRESH).mul_f64(SHARE_OF_A_REFRESH);
        ((overhead + self.draw_time) * WORK_PER_PICTURE).min(most).max(least)
    }

    /// The rest of the interval's budget, unless that is too little to be worth a submission.
    fn work_left(&self) -> Option<Duration> {
        let whole = self.work_per_interval();
        whole.checked_sub(self.work).filter(|left| *left > whole / 20)
    }

    /// The limits for the next portion. An interval may end in the middle of a step, since the
    /// cells stay whole until the step's last portion.
    pub fn budget(&self, sampling: Option<ActivitySampling>) -> WorkBudget {
        let interval = self.work_per_interval();
        let portion = (interval / 2).min(MAX_PORTION).min(self.work_left().unwrap_or(interval));
        WorkBudget { portion, interval, sampling }
    }

    pub fn add(&mut self, portion: Portion) {
        self.work += portion.work;
        self.has_moved |= portion.has_moved;
    }

    /// Whether a picture is due: the interval is full or overlong, and there is something new.
    pub fn is_due(&self, now: Instant) -> bool {
        let is_late = now - self.interval_began > MAX_INTERVAL.max(self.work_per_interval() * 2);
        self.has_moved && (self.work_left().is_none() || is_late)
    }

    /// Starts an interval. The last one tells what a picture costs only if the engine `was_busy`
    /// throughout.
    pub fn begin_interval(&mut self, now: Instant, was_busy: bool) {
        if was_busy && !self.work.is_zero() {
            self.overheads.rotate_left(1);
            self.overheads[0] = (now - self.interval_began).saturating_sub(self.work);
        }
        self.interval_began = now;
        self.work = Duration::ZERO;
        self.has_moved = false;
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::tests::{Timing, VsyncModel};

    const LENGTH: Duration = Duration::from_secs(20);

    /// Returns the share of the time that goes to stepping, and the pictures a second.
    fn behind_a_display(timing: Timing, step_micros: u64, is_panning: bool) -> (f64, f64) {
        let mut gpu = VsyncModel::new(timing, Duration::from_micros(step_micros));
        gpu.is_panning = is_panning;
        let start = gpu.now();
        let mut timer = PictureTimer::new(start);
        let mut pictures = 0;
        while gpu.now() - start < LENGTH {
            let (work, has_moved) = gpu.advance(timer.budget(None).portion);
            timer.add(Portion { work, has_moved, has_reached_goal: false });
            let is_due = timer.is_due(gpu.now());
            if is_due {
                timer.begin_interval(gpu.now(), true);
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
                let is_smooth = share >= 0.9 && pictures >= 59.0;
                assert!(is_smooth, "{timing:?}, {step_micros} µs: {share}, {pictures}/s");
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
    fn drawing_in_software_makes_the_intervals_longer() {
        let mut timer = PictureTimer::new(Instant::now());
        let intervals = [0, 10, 100].map(|millis| {
            timer.draw_time = Duration::from_millis(millis);
            timer.budget(None).interval.as_millis()
        });
        assert_eq!(intervals, [16, 40, 225]);
    }

    #[test]
    fn slow_pictures_come_four_times_a_second() {
        let [step, picture] = [30, 60].map(Duration::from_millis);
        let start = Instant::now();
        let mut timer = PictureTimer::new(start);
        let mut now = start;
        let mut steps = 0;
        let mut pictures = 0;
        while now - start < LENGTH {
            now += step;
            steps += 1;
            timer.add(Portion { work: step, has_moved: true, has_reached_goal: false });
            if timer.is_due(now) {
                timer.begin_interval(now, true);
                now += picture;
                pictures += 1;
            }
        }
        assert!(step * steps >= LENGTH.mul_f64(0.7), "{steps} steps");
        assert!(pictures >= 4 * LENGTH.as_secs(), "{pictures} pictures");
    }
}
