//! Finds the kernel shape that is fastest on this adapter, and remembers it.

use std::time::Instant;

use super::store::remember;
use crate::engine::grid::step::{Shape, StepKernel, Target};
use crate::engine::{Engine, Failure, Snapshot, Universe};
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;

/// Together too few generations for any tile of a soup to fall asleep.
const ROUNDS: u64 = 12;
const ROUND_GENERATIONS: u64 = 64;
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
/// The trials run on a device of their own, so that they hold up no frame.
pub(crate) fn tune(engine: &Engine, progress: &Progress) -> Result<Vec<Trial>, Failure> {
    let shapes = Shape::candidates_for(&engine.gpu);
    let steps = shapes.len() as u64 + ROUNDS;
    let mut gpu = engine.gpu.sibling()?;
    let mut runners = Vec::new();
    for &shape in &shapes {
        progress.report(runners.len() as u64, steps)?;
        runners.push(
            Runner::checked(&Engine::with_shape(gpu.clone(), shape))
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
            if let Ok(Err(error)) = runner.as_mut().map(Runner::time) {
                *runner = Err(error.to_string());
            }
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
    universe: Universe,
    best_rate: f64,
}

impl Runner {
    /// Fails unless the engine's shape agrees with the reference.
    fn checked(engine: &Engine) -> Result<Self, Box<dyn std::error::Error>> {
        let (life, progress) = (Rule::default(), Progress::default());
        // More than one tile of any shape each way, with a ragged edge, and a step that is not whole.
        let mut small = Universe::restore(engine, &Snapshot::dense_torus(&life, 500), &progress)?;
        let start = small.snapshot(&progress)?;
        small.run_to(19, &progress)?;
        if *small.snapshot(&progress)?.cells != reference::run(&start.cells, &start.rule, 0, 19) {
            return Err("it differs from the reference".into());
        }

        let side = match &engine.gpu {
            gpu if gpu.is_software() => 4096,
            gpu if gpu.is_discrete() => 16_384,
            _ => 8192,
        };
        let universe = Universe::restore(engine, &Snapshot::dense_torus(&life, side), &progress)?;
        Ok(Self { universe, best_rate: 0.0 })
    }

    fn time(&mut self) -> Result<(), Failure> {
        let started = Instant::now();
        self.universe
            .run_to(self.universe.generation() + ROUND_GENERATIONS, &Progress::default())?;
        let updates = ROUND_GENERATIONS * self.universe.hull().area();
        self.best_rate = self.best_rate.max(updates as f64 / started.elapsed().as_secs_f64());
        Ok(())
    }
}

/// The WGSL of B3/S23 in every shape, for a typical adapter of each kind.
pub(crate) fn life_kernels() -> Vec<(Shape, String)> {
    let life = Rule::default();
    let local = life.local().expect("Life is a local rule");
    let shapes = [(Target::Hardware, 32), (Target::Software, 8)].into_iter();
    let shapes = shapes.flat_map(|(target, lanes)| Shape::candidates(target, Some(lanes)));
    shapes.map(|shape| (shape, StepKernel::new(&life, local, shape).shader.source.into())).collect()
}
