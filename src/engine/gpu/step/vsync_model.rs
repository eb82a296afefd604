//! Runs the real throttle and stopwatch on a simulated GPU whose draws wait for a 60 Hz display.

use std::cell::Cell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::stepper::{StepSpec, Work};
use super::throttle::{Effort, Throttle};
use crate::gpu::{GpuError, Lap, MAX_IN_FLIGHT, Stopwatch, TimedQueue};

const REFRESH: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// The awake tiles of a soup on 16,384² cells.
const TILES: u32 = 4480;
const STEP: StepSpec = StepSpec { generations: 16, background: false };
const SUBMITTING: Duration = Duration::from_micros(50);
const DRAWING: Duration = Duration::from_micros(300);

enum SimulatedJob {
    Draw,
    Compute(Duration),
}

/// The times at which a job began and ended on the GPU.
type JobTimes = (Duration, Duration);

/// A queue that runs its jobs in order. A draw blocks it until the previous frame has been shown.
struct VsyncQueue {
    epoch: Instant,
    clock: Cell<Duration>,
    busy_until: Cell<Duration>,
    shown_at: Cell<Duration>,
    has_timestamps: bool,
}

impl TimedQueue for VsyncQueue {
    type Commands = SimulatedJob;
    type Index = JobTimes;

    fn now(&self) -> Instant {
        self.epoch + self.clock.get()
    }

    fn has_timestamps(&self) -> bool {
        self.has_timestamps
    }

    fn submit(&self, job: SimulatedJob) -> JobTimes {
        self.clock.set(self.clock.get() + SUBMITTING);
        let start = self.clock.get().max(self.busy_until.get());
        let end = match job {
            SimulatedJob::Compute(work) => start + work,
            SimulatedJob::Draw => {
                let end = start.max(self.shown_at.get()) + DRAWING;
                self.shown_at.set(REFRESH * (end.div_duration_f64(REFRESH) as u32 + 1));
                end
            }
        };
        self.busy_until.set(end);
        (start, end)
    }

    fn wait(&self, (_, end): JobTimes) -> Result<(), GpuError> {
        self.clock.set(self.clock.get().max(end));
        Ok(())
    }
}

/// The way in which the time of a submission is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Timing {
    Timestamps,
    /// By the clock, which starts once the last draw has drained, as where there are no timestamps.
    AfterTheDraw,
    /// By the clock from submission to the end of the wait, which wrongly includes the draws.
    WallClock,
}

pub struct VsyncModel {
    timing: Timing,
    tile_time: Duration,
    stopwatch: Stopwatch<VsyncQueue>,
    throttle: Throttle,
    in_flight: VecDeque<(JobTimes, Lap, Instant, Effort)>,
    tiles_done: u32,
    drawn_at: Duration,
    /// Whether the window draws again as soon as it has drawn, as when the view is dragged.
    pub is_panning: bool,
    /// The total GPU time of the steps that have been submitted.
    pub stepped: Duration,
}

impl VsyncModel {
    pub fn new(timing: Timing, step_time: Duration) -> Self {
        let zero = Cell::<Duration>::default;
        let has_timestamps = timing != Timing::AfterTheDraw;
        let queue = VsyncQueue {
            epoch: Instant::now(),
            clock: zero(),
            busy_until: zero(),
            shown_at: zero(),
            has_timestamps,
        };
        Self {
            timing,
            tile_time: step_time / TILES,
            stopwatch: Stopwatch::new(queue),
            throttle: Throttle::default(),
            in_flight: VecDeque::new(),
            tiles_done: 0,
            drawn_at: Duration::ZERO,
            is_panning: false,
            stepped: Duration::ZERO,
        }
    }

    pub fn now(&self) -> Instant {
        self.stopwatch.queue.now()
    }

    pub fn draw(&mut self) {
        (_, self.drawn_at) = self.stopwatch.submit_draw(SimulatedJob::Draw);
    }

    /// Submits one portion as the scheduler does. Returns its estimated time, and whether it ends
    /// a step.
    pub fn advance(&mut self, portion: Duration) -> (Duration, bool) {
        let stopwatch = &self.stopwatch;
        let queue = &self.stopwatch.queue;
        if self.in_flight.len() == MAX_IN_FLIGHT {
            let ((start, end), lap, submitted, effort) = self.in_flight.pop_front().unwrap();
            queue.wait((start, end)).unwrap();
            let took = match self.timing {
                Timing::Timestamps => stopwatch.stop(&lap, Some(end - start)),
                Timing::AfterTheDraw => stopwatch.stop(&lap, None),
                Timing::WallClock => queue.now() - submitted,
            };
            self.throttle.record(effort, took);
        }
        if self.is_panning && queue.clock.get() >= self.drawn_at {
            (_, self.drawn_at) = stopwatch.submit_draw(SimulatedJob::Draw);
        }
        let work = self.throttle.plan(STEP, TILES, self.tiles_done, u64::MAX, portion);
        let tiles = match work {
            Work::Steps(steps) => steps * TILES,
            Work::Slice { count, .. } => count,
        };
        let time = self.tile_time * tiles;
        let effort = Effort::of(STEP, TILES, work);
        self.tiles_done = (self.tiles_done + tiles) % TILES;
        self.stepped += time;
        let (times, lap) = stopwatch.start(SimulatedJob::Compute(time)).unwrap();
        self.in_flight.push_back((times, lap, queue.now(), effort));
        (self.throttle.estimate(effort), work.ends_steps())
    }
}
