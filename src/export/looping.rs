//! Finds out whether a pattern repeats. If it does, its clip can loop seamlessly, and the pattern
//! can be rewound by whole periods to give the first frame its trails or ages.

use crate::analysis::{Cycle, recurrence};
use crate::cells::Cells;
use crate::engine::{EngineError, Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// The longest period that is looked for, in generations.
const MAX_PERIOD: u64 = 1024;
/// The most work that the search for a period does, in live cells times generations.
const MAX_WORK: u64 = 20_000_000;
/// The largest population that is searched for a period.
const MAX_CELLS: u64 = 1_000_000;
/// The number of cells of a bounded grid that cost as much to step as one live cell.
const GRID_CELLS_PER_CELL: u64 = 64;

/// A pattern that recurs exactly, though perhaps displaced, after each cycle.
pub(super) struct PeriodicPattern {
    start: Snapshot,
    pub cycle: Cycle,
}

impl PeriodicPattern {
    /// Tests whether the pattern repeats from generation `first` on, using a copy of `universe`.
    pub fn find(
        universe: &mut Universe,
        first: u64,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let grid = universe.rule().topology().bounded().map_or(0, Rect::area);
        let population = u64::try_from(universe.extent()?.population).unwrap_or(u64::MAX);
        let cost = population.max(grid / GRID_CELLS_PER_CELL).max(1);
        if cost > MAX_CELLS {
            return Ok(None);
        }
        let mut copy =
            Universe::restore(universe.engines(), &universe.snapshot(progress)?, progress)?;
        copy.run_to(first, progress)?;
        let start = copy.snapshot(progress)?;
        let generations = MAX_PERIOD.min(MAX_WORK / cost);
        let cycle = recurrence(universe.engines(), &start, generations, progress)?;
        Ok(cycle.map(|cycle| Self { start, cycle }))
    }

    /// Rewinds the pattern by whole periods, and by at least `generations`. Returns the snapshot
    /// and the generations rewound. A generation number that would be negative is left unchanged.
    pub fn rewound(
        &self,
        generations: u64,
        progress: &Progress,
    ) -> Result<(Snapshot, u64), EngineError> {
        let Self { start, cycle } = self;
        let periods = generations.div_ceil(cycle.period);
        let displacement = cycle.displacement * periods as i64;
        let topology = start.rule.topology();
        let moved =
            |(cell, state): (Point, u8)| Some((topology.resolve(cell - displacement)?, state));
        let cells = start.cells.listed(progress)?.to_vec().into_iter().filter_map(moved);
        let rewound = periods * cycle.period;
        let generation = start.generation.checked_sub(rewound).unwrap_or(start.generation);
        Ok((Snapshot::of_cells(start.rule.clone(), generation, Cells::from_iter(cells)), rewound))
    }
}
