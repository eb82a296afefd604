//! A pattern that is watched one generation at a time.

use super::shape::Shape;
use crate::engine::{EngineChoice, EngineError, Engines, Snapshot, SparsePlane, Universe};
use crate::geometry::Point;
use crate::progress::Progress;

/// A pattern with more cells than this is better off in an engine.
const MOST_ON_A_PATCHWORK: u64 = 200_000;

enum Stepper {
    SparsePlane(Box<SparsePlane>),
    Universe(Box<Universe>),
}

pub(super) struct Run {
    stepper: Stepper,
    first: u64,
    /// Of each generation from the first to the present one.
    populations: Vec<u64>,
    /// Whether the marks of a History or Super rule are left out, but for those that affect the live cells.
    hides_marks: bool,
}

impl Run {
    /// One that counts only live cells, and shows no idle marks.
    pub fn new(
        engines: &Engines,
        start: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        Self::start(engines, start, start.rule.marks().is_some(), progress)
    }

    /// One that counts and shows every cell that is not in state 0.
    pub fn with_marks(
        engines: &Engines,
        start: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        Self::start(engines, start, false, progress)
    }

    fn start(
        engines: &Engines,
        start: &Snapshot,
        hides_marks: bool,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let mut universe = Universe::restore(engines, start, &progress.unreported())?;
        let population = count(&mut universe, hides_marks)?;
        let is_small = population <= MOST_ON_A_PATCHWORK
            && matches!(engines.choice, EngineChoice::Auto | EngineChoice::Cpu);
        let stepper =
            match (is_small && !hides_marks).then(|| SparsePlane::new(&start.rule)).flatten() {
                Some(mut sparse_plane) => {
                    sparse_plane
                        .load(&universe.cells(&progress.unreported())?.to_vec(), start.generation);
                    Stepper::SparsePlane(sparse_plane.into())
                }
                None => {
                    // HashLife would copy its tree for each generation's count.
                    if is_small {
                        universe
                            .choose_engine(EngineChoice::Cpu, &progress.unreported())
                            .or_else(EngineError::ignore_out_of_room)?;
                    }
                    Stepper::Universe(universe.into())
                }
            };
        Ok(Self { stepper, first: start.generation, populations: vec![population], hides_marks })
    }

    /// One with no cells yet, for [`Self::restart`].
    pub fn on(sparse_plane: SparsePlane) -> Self {
        Self {
            stepper: Stepper::SparsePlane(sparse_plane.into()),
            first: 0,
            populations: vec![0],
            hides_marks: false,
        }
    }

    /// Starts again with these cells, which belong to a `generation`. It must be on a patchwork.
    pub fn restart(&mut self, cells: &[(Point, u8)], generation: u64) {
        let Stepper::SparsePlane(sparse_plane) = &mut self.stepper else {
            panic!("it is in an engine")
        };
        sparse_plane.load(cells, generation);
        self.first = generation;
        self.populations.clear();
        self.populations.push(cells.len() as u64);
    }

    pub fn step(&mut self, progress: &Progress) -> Result<(), EngineError> {
        let next = self.generation().checked_add(1).ok_or(EngineError::GenerationOverflow)?;
        self.populations.push(match &mut self.stepper {
            Stepper::SparsePlane(sparse_plane) => {
                sparse_plane.step();
                sparse_plane.population()
            }
            Stepper::Universe(universe) => {
                universe.run_to(next, &progress.unreported())?;
                count(universe, self.hides_marks)?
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
        if let Stepper::SparsePlane(sparse_plane) = &self.stepper {
            Some(sparse_plane.tiles_stepped())
        } else {
            None
        }
    }

    pub fn cells(&self, progress: &Progress) -> Result<Shape, EngineError> {
        let cells = Shape::from(match &self.stepper {
            Stepper::SparsePlane(sparse_plane) => sparse_plane.cells(),
            Stepper::Universe(universe) => universe.cells(&progress.unreported())?.to_vec(),
        });
        Ok(if self.hides_marks { cells.without_idle_marks() } else { cells })
    }
}

fn count(universe: &mut Universe, hides_marks: bool) -> Result<u64, EngineError> {
    let extent = if hides_marks { universe.extents()?.live } else { universe.extent()? };
    Ok(extent.population.try_into().unwrap_or(u64::MAX))
}
