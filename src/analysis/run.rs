//! A pattern that is watched one generation at a time.

use super::shape::Shape;
use crate::engine::{EngineChoice, Engines, Failure, Patchwork, Snapshot, Universe};
use crate::geometry::Point;
use crate::progress::Progress;

/// A pattern with more cells than this is better off in an engine.
const MOST_ON_A_PATCHWORK: u64 = 200_000;

enum Stepper {
    Patchwork(Box<Patchwork>),
    Universe(Box<Universe>),
}

pub(super) struct Run {
    stepper: Stepper,
    first: u64,
    /// Of each generation from the first to the present one. Marks count too.
    populations: Vec<u64>,
}

impl Run {
    pub fn new(engines: &Engines, start: &Snapshot, progress: &Progress) -> Result<Self, Failure> {
        let mut universe = Universe::restore(engines, start, &progress.unseen())?;
        let population = universe.extent()?.population.try_into().unwrap_or(u64::MAX);
        let is_small = population <= MOST_ON_A_PATCHWORK
            && matches!(engines.choice, EngineChoice::Auto | EngineChoice::Cpu);
        let stepper = match is_small.then(|| Patchwork::new(&start.rule)).flatten() {
            Some(mut patchwork) => {
                patchwork.load(&universe.cells(&progress.unseen())?.to_vec(), start.generation);
                Stepper::Patchwork(patchwork.into())
            }
            None => {
                // HashLife would copy its tree for each generation's count.
                if is_small {
                    universe
                        .choose(EngineChoice::Cpu, &progress.unseen())
                        .or_else(Failure::unless_for_want_of_room)?;
                }
                Stepper::Universe(universe.into())
            }
        };
        Ok(Self { stepper, first: start.generation, populations: vec![population] })
    }

    /// One with no cells yet, for [`Self::restart`].
    pub fn on(patchwork: Patchwork) -> Self {
        Self { stepper: Stepper::Patchwork(patchwork.into()), first: 0, populations: vec![0] }
    }

    /// Starts again with these cells, which belong to a `generation`. It must be on a patchwork.
    pub fn restart(&mut self, cells: &[(Point, u8)], generation: u64) {
        let Stepper::Patchwork(patchwork) = &mut self.stepper else { panic!("it is in an engine") };
        patchwork.load(cells, generation);
        self.first = generation;
        self.populations.clear();
        self.populations.push(cells.len() as u64);
    }

    pub fn step(&mut self, progress: &Progress) -> Result<(), Failure> {
        let next = self.generation().checked_add(1).ok_or(Failure::TooLate)?;
        self.populations.push(match &mut self.stepper {
            Stepper::Patchwork(patchwork) => {
                patchwork.step();
                patchwork.population()
            }
            Stepper::Universe(universe) => {
                universe.run_to(next, &progress.unseen())?;
                universe.extent()?.population.try_into().unwrap_or(u64::MAX)
            }
        });
        Ok(progress.check()?)
    }

    /// The generations since the first.
    pub fn elapsed(&self) -> usize {
        self.populations.len() - 1
    }

    pub fn generation(&self) -> u64 {
        self.first + self.elapsed() as u64
    }

    pub fn population(&self) -> u64 {
        self.populations[self.elapsed()]
    }

    pub fn populations(&self) -> &[u64] {
        &self.populations
    }

    /// The tiles that a patchwork has stepped. None if it is in an engine.
    pub fn work(&self) -> Option<u64> {
        if let Stepper::Patchwork(patchwork) = &self.stepper {
            Some(patchwork.work())
        } else {
            None
        }
    }

    pub fn cells(&self, progress: &Progress) -> Result<Shape, Failure> {
        Ok(match &self.stepper {
            Stepper::Patchwork(patchwork) => patchwork.cells(),
            Stepper::Universe(universe) => universe.cells(&progress.unseen())?.to_vec(),
        }
        .into())
    }
}
