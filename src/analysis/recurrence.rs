//! Finds out whether a pattern comes back to the cells that it has now.

use super::cell_list::CellList;
use super::cycle::Cycle;
use super::watched_run::WatchedRun;
use crate::engine::{EngineError, Engines, Snapshot};
use crate::progress::Progress;
use crate::rule::Rule;

/// The longest period that is looked for, unless the user asks for more.
pub(super) const LONGEST_PERIOD: u64 = 4096;

/// A generation that later ones are compared with.
pub(super) struct SavedGeneration {
    pub generation: u64,
    population: u64,
    pub cells: CellList,
}

impl SavedGeneration {
    pub fn new(run: &WatchedRun, progress: &Progress) -> Result<Self, EngineError> {
        let cells = run.cells(progress)?;
        Ok(Self { generation: run.generation(), population: run.population(), cells })
    }

    /// The cycle, if `run` now has these cells again. Equal populations only say when to compare.
    pub fn cycle_to(
        &self,
        run: &WatchedRun,
        rule: &Rule,
        progress: &Progress,
    ) -> Result<Option<Cycle>, EngineError> {
        let period = run.generation() - self.generation;
        if run.population() != self.population {
            return Ok(None);
        }
        Ok(Cycle::between(&self.cells, &run.cells(progress)?, period, rule))
    }
}

/// Finds the cycle, of at most `generations`, after which `start` is exactly itself, marks and all.
pub(crate) fn recurrence(
    engines: &Engines,
    start: &Snapshot,
    generations: u64,
    progress: &Progress,
) -> Result<Option<Cycle>, EngineError> {
    let mut run = WatchedRun::with_marks(engines, start, progress)?;
    let first = SavedGeneration::new(&run, progress)?;
    for _ in 0..generations.min(u64::MAX - start.generation) {
        run.step(progress)?;
        if let Some(cycle) = first.cycle_to(&run, &start.rule, progress)? {
            return Ok(Some(cycle));
        } else if run.population() == 0 {
            break;
        } else if run.population() > first.population.saturating_mul(16).max(4096) {
            // The pattern is exploding, and each generation would take longer than the last.
            break;
        }
    }
    Ok(None)
}
