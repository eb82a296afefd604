//! Steps a pattern one generation at a time, and records the population of every generation.

use super::cell_list::CellList;
use crate::cells::Cells;
use crate::engine::{EngineChoice, EngineError, Engines, Snapshot, SparsePlane, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::Rule;

enum RunBackend {
    SparsePlane(Box<SparsePlane>),
    Universe(Box<Universe>),
}

pub(super) struct WatchedRun {
    backend: RunBackend,
    first_generation: u64,
    /// The population of each generation, from the first to the current one.
    populations: Vec<u64>,
    /// Whether the marks of a History or Super rule are left out, unless they affect live cells.
    hides_marks: bool,
}

impl WatchedRun {
    /// Starts a run that counts only live cells, and leaves inert marks out of [`Self::cells`].
    pub fn new(
        engines: &Engines,
        start: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        Self::start(engines, start, start.rule.marks().is_some(), progress)
    }

    /// Starts a run that counts and returns every cell that is not in state 0.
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
        let progress = &progress.unreported();
        let mut universe = Universe::restore(engines, start, progress)?;
        let population = count(&mut universe, hides_marks)?;
        let suits_cpu = population <= SparsePlane::MAX_POPULATION
            && matches!(engines.choice, EngineChoice::Auto | EngineChoice::Cpu);
        let plane = if suits_cpu && !hides_marks { SparsePlane::new(&start.rule) } else { None };
        let backend = if let Some(mut plane) = plane {
            plane.load(&universe.cells(progress)?.to_vec(), start.generation);
            RunBackend::SparsePlane(plane.into())
        } else {
            // HashLife would copy its tree for each generation's count.
            if suits_cpu {
                let moved = universe.choose_engine(EngineChoice::Cpu, progress);
                moved.or_else(EngineError::ignore_out_of_room)?;
            }
            RunBackend::Universe(universe.into())
        };
        let populations = vec![population];
        Ok(Self { backend, first_generation: start.generation, populations, hides_marks })
    }

    /// Makes a run with no cells yet, for [`Self::restart`]. A sparse plane must support `rule`.
    pub fn on_sparse_plane(rule: &Rule) -> Self {
        let plane = SparsePlane::new(rule).expect("the rule is a circuit on the plane");
        let backend = RunBackend::SparsePlane(plane.into());
        Self { backend, first_generation: 0, populations: vec![0], hides_marks: false }
    }

    /// Starts again from `cells` at `generation`. The run must be on a sparse plane.
    pub fn restart(&mut self, cells: &[(Point, u8)], generation: u64) {
        let RunBackend::SparsePlane(plane) = &mut self.backend else {
            panic!("not a sparse plane")
        };
        plane.load(cells, generation);
        self.first_generation = generation;
        self.populations.clear();
        self.populations.push(cells.len() as u64);
    }

    pub fn step(&mut self, progress: &Progress) -> Result<(), EngineError> {
        let next = self.generation_after(1)?;
        self.populations.push(match &mut self.backend {
            RunBackend::SparsePlane(plane) => {
                plane.step();
                plane.population()
            }
            RunBackend::Universe(universe) => {
                universe.run_to(next, &progress.unreported())?;
                count(universe, self.hides_marks)?
            }
        });
        Ok(progress.check()?)
    }

    /// The generation after so many more `generations`, or an error if its number would overflow.
    fn generation_after(&self, generations: usize) -> Result<u64, EngineError> {
        self.generation().checked_add(generations as u64).ok_or(EngineError::GenerationOverflow)
    }

    /// Steps a few times, with less work between the steps than [`Self::step`] has.
    pub fn advance(&mut self, generations: usize, progress: &Progress) -> Result<(), EngineError> {
        self.generation_after(generations)?;
        let RunBackend::SparsePlane(plane) = &mut self.backend else {
            return (0..generations).try_for_each(|_| self.step(progress));
        };
        self.populations.extend((0..generations).map(|_| {
            plane.step();
            plane.population()
        }));
        Ok(progress.check()?)
    }

    /// Runs on for some `generations`, and returns the cells that were occupied before the last.
    pub fn envelope(
        &mut self,
        generations: usize,
        progress: &Progress,
    ) -> Result<CellList, EngineError> {
        self.generation_after(generations)?;
        if let RunBackend::SparsePlane(plane) = &mut self.backend {
            progress.check()?;
            return Ok(plane.envelope(generations, |count| self.populations.push(count)).into());
        }
        let mut envelope = Cells::default();
        for _ in 0..generations {
            envelope.merge(&self.cells(progress)?.to_cells());
            self.step(progress)?;
        }
        Ok(envelope.to_vec().into())
    }

    /// The number of generations since the first.
    pub fn elapsed(&self) -> usize {
        self.populations.len() - 1
    }

    pub fn generation(&self) -> u64 {
        self.first_generation + self.elapsed() as u64
    }

    pub fn population(&self) -> u64 {
        self.populations[self.elapsed()]
    }

    pub fn populations(&self) -> &[u64] {
        &self.populations
    }

    /// The number of tiles that the sparse plane has stepped, or `None` if the run is in an engine.
    pub fn tiles_stepped(&self) -> Option<u64> {
        let RunBackend::SparsePlane(plane) = &self.backend else { return None };
        Some(plane.tiles_stepped())
    }

    pub fn cells(&self, progress: &Progress) -> Result<CellList, EngineError> {
        Ok(self.listed(match &self.backend {
            RunBackend::SparsePlane(plane) => plane.cells(),
            RunBackend::Universe(universe) => universe.cells(&progress.unreported())?.to_vec(),
        }))
    }

    /// The part of [`Self::cells`] that lies in `area`.
    pub fn cells_in(&self, area: Rect, progress: &Progress) -> Result<CellList, EngineError> {
        let progress = &progress.unreported();
        let mut cells = match &self.backend {
            RunBackend::SparsePlane(plane) => plane.cells_around(area),
            RunBackend::Universe(universe) => {
                universe.read(area, progress)?.into_listed(progress)?.to_vec()
            }
        };
        cells.retain(|&(cell, _)| area.contains(cell));
        Ok(self.listed(cells))
    }

    fn listed(&self, cells: Vec<(Point, u8)>) -> CellList {
        let cells = CellList::from(cells);
        if self.hides_marks { cells.without_inert_marks() } else { cells }
    }
}

fn count(universe: &mut Universe, hides_marks: bool) -> Result<u64, EngineError> {
    let extent = if hides_marks { universe.extents()?.live } else { universe.extent()? };
    Ok(extent.population.try_into().unwrap_or(u64::MAX))
}
