//! The step's shaders as text, and the throttle behind a display.

use std::cell::Cell;
use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::stepper::{Step, Work};
use super::throttle::{Effort, Throttle};
use super::*;
use crate::gpu::{GpuError, MOST_IN_FLIGHT, Queue, Shader, Stopwatch};
use crate::rule::{Family, Rule};

/// The fixed shaders of stepping, and those that are made for these rules.
pub fn step_shaders(rules: &[Rule]) -> Vec<Shader> {
    let mut shaders = vec![margins::MARGINS, tiled::PLAN, tiled::WAKE];
    for rule in rules {
        match rule.family() {
            Family::Ranged(ranged) => shaders.extend(ranged::shaders(rule, ranged)),
            Family::Local(local) => {
                let shapes = Shape::candidates(Target::Hardware, Some(32)).into_iter();
                shaders.extend(shapes.map(|shape| StepKernel::new(rule, local, shape).shader));
            }
        }
    }
    shaders
}

#[test]
fn the_checked_in_life_kernel_is_the_one_that_runs() {
    let (life, shape) = (Rule::default(), Shape::candidates(Target::Hardware, None)[0]);
    let kernel = StepKernel::new(&life, life.local().unwrap(), shape).shader.source;
    let checked_in = crate::gpu::wgsl!("step/step_life").lines().skip(3);
    assert!(
        checked_in.eq(kernel.lines()),
        "shaders/step/step_life.wgsl is out of date; scripts/expand-kernel writes it"
    );
}

const REFRESH: Duration = Duration::from_nanos(1_000_000_000 / 60);
/// A soup on 16,384² cells, on a card that steps it in 0.7 ms.
const TILES: u32 = 4480;
const TILE_TIME: Duration = Duration::from_nanos(160);
const STEP: Step = Step { generations: 16, background: false };

enum Job {
    Draw,
    Compute(Duration),
}

/// When a job began and ended on the GPU.
type Span = (Duration, Duration);

/// A GPU that does its jobs in order, where a draw first waits for a 60 Hz display. Time is simulated.
struct VsyncQueue {
    epoch: Instant,
    clock: Cell<Duration>,
    busy_until: Cell<Duration>,
    has_timestamps: bool,
}

impl Queue for VsyncQueue {
    type Commands = Job;
    type Index = Span;

    fn now(&self) -> Instant {
        self.epoch + self.clock.get()
    }

    fn has_timestamps(&self) -> bool {
        self.has_timestamps
    }

    fn submit(&self, job: Job) -> Span {
        self.clock.set(self.clock.get() + Duration::from_micros(50));
        let start = self.clock.get().max(self.busy_until.get());
        let end = match job {
            Job::Draw => {
                REFRESH * (start.div_duration_f64(REFRESH) as u32 + 1) + Duration::from_micros(200)
            }
            Job::Compute(work) => start + Duration::from_micros(10) + work,
        };
        self.busy_until.set(end);
        (start, end)
    }

    fn wait(&self, (_, end): Span) -> Result<(), GpuError> {
        self.clock.set(self.clock.get().max(end));
        Ok(())
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Timing {
    Timestamps,
    AfterTheDraw,
    /// From submission to the end of the wait.
    WallClock,
}

/// Steps for five seconds under a window that draws whenever its last frame has been shown.
/// Returns the share of the GPU's full speed, and the frames a second.
fn run_behind_a_display(timing: Timing) -> (f64, f64) {
    let stopwatch = Stopwatch::new(VsyncQueue {
        epoch: Instant::now(),
        clock: Cell::default(),
        busy_until: Cell::default(),
        has_timestamps: timing != Timing::AfterTheDraw,
    });
    let (queue, length) = (&stopwatch.queue, Duration::from_secs(5));
    let (mut throttle, mut in_flight) = (Throttle::default(), VecDeque::new());
    let (mut done, mut tiles, mut frames, mut shown_at) = (0, 0, 0, Duration::ZERO);
    // As the simulation asks: two portions fill most of a refresh.
    let portion = REFRESH.mul_f64(crate::engine::Pace::SHARE_OF_A_FRAME);
    while queue.clock.get() < length {
        if in_flight.len() == MOST_IN_FLIGHT {
            let ((start, end), started, effort) = in_flight.pop_front().unwrap();
            queue.wait((start, end)).unwrap();
            let took = match timing {
                Timing::Timestamps => stopwatch.stop(started, Some(end - start)),
                Timing::AfterTheDraw => stopwatch.stop(started, None),
                Timing::WallClock => queue.now() - started,
            };
            throttle.record(effort, took);
        }
        let work = throttle.plan(STEP, TILES, done, u64::MAX, portion);
        let count = match work {
            Work::Steps(steps) => steps * TILES,
            Work::Slice { count, .. } => count,
        };
        (done, tiles) = ((done + count) % TILES, tiles + count);
        let (span, started) = stopwatch.start(Job::Compute(TILE_TIME * count)).unwrap();
        in_flight.push_back((span, started, Effort::of(STEP, TILES, work)));
        if queue.clock.get() >= shown_at && in_flight.iter().all(|(span, ..)| span.0 >= shown_at) {
            stopwatch.submit_draw(Job::Draw);
            (shown_at, frames) = (queue.busy_until.get(), frames + 1);
        }
    }
    let seconds = queue.busy_until.get().as_secs_f64();
    (TILE_TIME.as_secs_f64() * f64::from(tiles) / seconds, f64::from(frames) / seconds)
}

#[test]
fn a_queue_that_waits_for_the_display_does_not_shrink_the_work() {
    for timing in [Timing::Timestamps, Timing::AfterTheDraw] {
        let (share, frames) = run_behind_a_display(timing);
        assert!(share >= 0.9 && frames >= 59.0, "{share} of full speed, {frames} frames a second");
    }
    let (share, _) = run_behind_a_display(Timing::WallClock);
    assert!(share < 0.5, "the model has the fault that the stopwatch is there for: {share}");
}
