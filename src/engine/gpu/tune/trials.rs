//! Finds the kernel shape that is fastest on this adapter, and remembers it.

use std::iter::zip;
use std::time::{Duration, Instant};

use super::store::store_shape;
use crate::engine::gpu::step::{KernelShape, StepProgram};
use crate::engine::{EngineError, GpuEngine, Snapshot, Universe};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;

const ROUNDS: u64 = 7;
/// The least time that a sample should take. A shorter one is mostly the GPU's clock rising and the
/// latency of the first submission.
const MIN_SAMPLE_TIME: Duration = Duration::from_millis(25);
/// The longest sample, in generations. It is too short for any tile of a soup to fall asleep.
const MAX_SAMPLE_GENERATIONS: u64 = 1024;
/// The pause between samples, in which the window can draw a frame.
const PAUSE: Duration = Duration::from_millis(20);
/// The factor by which a shape must beat the earlier ones. A smaller lead may be noise, and the
/// earlier shapes have tiles that suit sparse patterns too.
const CLEAR_LEAD: f64 = 1.1;

/// The result of timing one shape.
pub(crate) struct Trial {
    pub shape: KernelShape,
    /// Cell updates a second, or why the shape cannot be used.
    pub rate: Result<f64, String>,
}

/// Checks and times every candidate, then adopts the fastest and stores that choice.
///
/// The trials run on a device of their own, so that compiling holds up no frame. The engine's
/// device is kept idle during each sample, so that the window does not compete for the GPU.
pub(crate) fn tune(engine: &GpuEngine, progress: &Progress) -> Result<Vec<Trial>, EngineError> {
    let shapes = KernelShape::candidates_for(&engine.gpu);
    let steps = shapes.len() as u64 + ROUNDS;
    let mut gpu = engine.gpu.second_device()?;
    let mut timers = Vec::new();
    for &shape in &shapes {
        progress.report(timers.len() as u64, steps)?;
        let timer = ShapeTimer::checked(&GpuEngine::with_shape(gpu.clone(), shape));
        timers.push(timer.map_err(|error| error.to_string()));
        if gpu.check().is_err() {
            gpu = engine.gpu.second_device()?;
        }
    }
    // The shapes take turns, so that a spell of other load on the machine slows them all alike.
    for round in 0..ROUNDS {
        progress.report(shapes.len() as u64 + round, steps)?;
        for slot in &mut timers {
            std::thread::sleep(PAUSE);
            if let Ok(timer) = slot
                && let Err(error) = timer.time(&engine.gpu, &progress.unreported())
            {
                *slot = Err(error.to_string());
            }
            progress.check()?;
        }
    }
    let trials: Vec<Trial> = zip(shapes, timers)
        .map(|(shape, timer)| Trial { shape, rate: timer.map(|timer| timer.best_rate) })
        .collect();

    let rates = trials.iter().filter_map(|trial| Some((trial.shape, *trial.rate.as_ref().ok()?)));
    let keep_unless_beaten = |(best, best_rate): (KernelShape, f64), (shape, rate)| {
        if rate > best_rate * CLEAR_LEAD { (shape, rate) } else { (best, best_rate) }
    };
    if let Some((best, _)) = rates.reduce(keep_unless_beaten) {
        engine.adopt(best);
        if let Err(error) = store_shape(&engine.gpu, best) {
            log::warn!("the tuning result was not stored: {error}");
        }
    }
    Ok(trials)
}

/// Times one shape on a dense soup, and keeps the best rate so far.
struct ShapeTimer {
    engine: GpuEngine,
    soup: Snapshot,
    generations: u64,
    best_rate: f64,
}

impl ShapeTimer {
    /// Makes a timer, after checking that the engine's shape agrees with the reference stepper.
    fn checked(engine: &GpuEngine) -> Result<Self, Box<dyn std::error::Error>> {
        let life = Rule::default();
        let progress = Progress::default();
        // In any shape, this has several tiles each way, a ragged edge and a short last step.
        let mut small = Universe::restore(engine, &Snapshot::dense_torus(&life, 500), &progress)?;
        let start = small.cells(&progress)?;
        small.run_to(19, &progress)?;
        if small.cells(&progress)? != reference::run(&start, small.rule(), 0, 19) {
            return Err("it differs from the reference".into());
        }

        let side = match &engine.gpu {
            gpu if gpu.is_software() => 4096,
            gpu if gpu.is_discrete() => 16_384,
            _ => 8192,
        };
        let soup = Snapshot::dense_torus(&life, side);
        Ok(Self { engine: engine.clone(), soup, generations: 32, best_rate: 0.0 })
    }

    /// Takes one sample, on a fresh soup, while the `other` device is idle.
    fn time(&mut self, other: &Gpu, progress: &Progress) -> Result<(), EngineError> {
        loop {
            let mut universe = Universe::restore(&self.engine, &self.soup, progress)?;
            // A fresh universe starts with short submissions, to learn the GPU's speed.
            universe.run_to(16, progress)?;
            let took = other.while_idle(|| {
                let started = Instant::now();
                universe.run_to(16 + self.generations, progress).map(|()| started.elapsed())
            })?;
            if took >= MIN_SAMPLE_TIME || self.generations >= MAX_SAMPLE_GENERATIONS {
                let updates = self.generations * universe.loose_bounds().area();
                self.best_rate = self.best_rate.max(updates as f64 / took.as_secs_f64());
                return Ok(());
            }
            self.generations *= 2;
        }
    }
}

/// The WGSL source of the B3/S23 kernel in every shape, for a typical adapter.
pub(crate) fn life_kernels() -> Vec<(KernelShape, String)> {
    let life = Rule::default();
    let source = |shape| Some(StepProgram::new(&life, shape).shader()?.source.to_string());
    let shapes = KernelShape::candidates(Some(32)).into_iter();
    shapes.filter_map(|shape| Some((shape, source(shape)?))).collect()
}
