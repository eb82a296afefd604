//! Finds the kernel shape that is fastest on this adapter, and remembers it.

use std::time::{Duration, Instant};

use super::store::remember;
use crate::engine::gpu::step::{Program, Shape};
use crate::engine::{EngineError, GpuEngine, Snapshot, Universe};
use crate::gpu::Gpu;
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;

const ROUNDS: u64 = 7;
/// A shorter sample is mostly the GPU's clock rising and the latency of the first submission.
const LEAST_SAMPLE: Duration = Duration::from_millis(25);
/// Too few generations for any tile of a soup to fall asleep.
const MOST_GENERATIONS: u64 = 1024;
/// Between samples, the window gets so long for a frame.
const PAUSE: Duration = Duration::from_millis(20);
/// A shape must beat those before it by this factor. Less may be noise, and the first shapes have
/// the tiles that suit sparse patterns too.
const CLEAR_LEAD: f64 = 1.1;

/// How one shape did.
pub(crate) struct Trial {
    pub shape: Shape,
    /// Cell updates a second, or why the shape cannot be used.
    pub rate: Result<f64, String>,
}

/// Checks and times every candidate, then adopts the fastest and stores that choice.
///
/// The trials run on a device of their own, so that compiling holds up no frame. The engine's device
/// is kept idle during each sample, so that the window does not compete with it.
pub(crate) fn tune(engine: &GpuEngine, progress: &Progress) -> Result<Vec<Trial>, EngineError> {
    let shapes = Shape::candidates_for(&engine.gpu);
    let steps = shapes.len() as u64 + ROUNDS;
    let mut gpu = engine.gpu.sibling()?;
    let mut runners = Vec::new();
    for &shape in &shapes {
        progress.report(runners.len() as u64, steps)?;
        runners.push(
            Runner::checked(&GpuEngine::with_shape(gpu.clone(), shape))
                .map_err(|error| error.to_string()),
        );
        if gpu.check().is_err() {
            gpu = engine.gpu.sibling()?;
        }
    }
    // They take turns, so that a spell of other load on the machine slows them all alike.
    for round in 0..ROUNDS {
        progress.report(shapes.len() as u64 + round, steps)?;
        for runner in &mut runners {
            std::thread::sleep(PAUSE);
            if let Ok(Err(error)) =
                runner.as_mut().map(|runner| runner.time(&engine.gpu, &progress.unseen()))
            {
                *runner = Err(error.to_string());
            }
            progress.check()?;
        }
    }
    let trial = |(shape, runner): (Shape, Result<Runner, String>)| Trial {
        shape,
        rate: runner.map(|runner| runner.best_rate),
    };
    let trials: Vec<Trial> = shapes.into_iter().zip(runners).map(trial).collect();

    let rates = trials.iter().filter_map(|trial| Some((trial.shape, *trial.rate.as_ref().ok()?)));
    if let Some((best, _)) =
        rates.reduce(|best, next| if next.1 > best.1 * CLEAR_LEAD { next } else { best })
    {
        engine.adopt(best);
        if let Err(error) = remember(&engine.gpu, best) {
            log::warn!("the tuning result was not stored: {error}");
        }
    }
    Ok(trials)
}

/// A dense soup in one shape, and the best rate that it has shown.
struct Runner {
    engine: GpuEngine,
    soup: Snapshot,
    /// Those of one sample.
    generations: u64,
    best_rate: f64,
}

impl Runner {
    /// Fails unless the engine's shape agrees with the reference.
    fn checked(engine: &GpuEngine) -> Result<Self, Box<dyn std::error::Error>> {
        let life = Rule::default();
        let progress = Progress::default();
        // More than one tile of any shape each way, with a ragged edge, and a step that is not whole.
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
            if took >= LEAST_SAMPLE || self.generations >= MOST_GENERATIONS {
                let updates = self.generations * universe.loose_bounds().area();
                self.best_rate = self.best_rate.max(updates as f64 / took.as_secs_f64());
                return Ok(());
            }
            self.generations *= 2;
        }
    }
}

/// The WGSL of B3/S23 in every shape, for a typical adapter.
pub(crate) fn life_kernels() -> Vec<(Shape, String)> {
    let shapes = Shape::candidates(Some(32)).into_iter();
    let source = |shape| Some(Program::new(&Rule::default(), shape).shader()?.source.to_string());
    shapes.filter_map(|shape| Some((shape, source(shape)?))).collect()
}
