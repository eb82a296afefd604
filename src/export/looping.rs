//! Clips of patterns that repeat.

use super::Clip;
use crate::analysis::{Cycle, recurrence};
use crate::cells::Cells;
use crate::engine::{EngineError, Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// A period is looked for up to so many generations, and so many cells times generations.
const LONGEST_PERIOD: u64 = 1024;
const MOST_WORK: u64 = 20_000_000;
/// A pattern with more cells is not looked at.
const MOST_CELLS: u64 = 1_000_000;
/// So many cells of a bounded grid cost as much as one live cell.
const GRID_CELLS_PER_CELL: u64 = 64;

/// A pattern that is itself again after a cycle, and so has a past as long as is wanted.
pub(super) struct Loop {
    start: Snapshot,
    pub cycle: Cycle,
}

impl Loop {
    /// Looks at what the universe will be at generation `first`, and leaves it as it is.
    pub fn find(
        universe: &mut Universe,
        first: u64,
        progress: &Progress,
    ) -> Result<Option<Self>, EngineError> {
        let grid = universe.rule().topology().bounded().map_or(0, Rect::area);
        let population = u64::try_from(universe.extent()?.population).unwrap_or(u64::MAX);
        let cost = population.max(grid / GRID_CELLS_PER_CELL).max(1);
        if cost > MOST_CELLS {
            return Ok(None);
        }
        let mut scout =
            Universe::restore(universe.engines(), &universe.snapshot(progress)?, progress)?;
        scout.run_to(first, progress)?;
        let start = scout.snapshot(progress)?;
        let generations = LONGEST_PERIOD.min(MOST_WORK / cost);
        let cycle = recurrence(universe.engines(), &start, generations, progress)?;
        Ok(cycle.map(|cycle| Self { start, cycle }))
    }

    /// The fewest frames that make whole periods, and are at least as many as the clip has.
    pub fn frames(&self, clip: Clip) -> u32 {
        let period = self.cycle.period;
        let every = clip.every % self.cycle.period;
        let lap = (1..period)
            .find(|frames| (frames * every).is_multiple_of(period))
            .unwrap_or(period) as u32;
        let frames = clip.frames.next_multiple_of(lap);
        if frames > Clip::MAX_FRAMES { frames - lap } else { frames }
    }

    /// The pattern whole periods earlier, at least so many `generations`, and how many that is. Where
    /// there is no such generation, it has the number of the start.
    pub fn past(
        &self,
        generations: u64,
        progress: &Progress,
    ) -> Result<(Snapshot, u64), EngineError> {
        let laps = generations.div_ceil(self.cycle.period);
        let back = self.cycle.displacement * laps as i64;
        let topology = self.start.rule.topology();
        let moved = |(cell, state): (Point, u8)| Some((topology.resolve(cell - back)?, state));
        let cells: Cells =
            self.start.cells.listed(progress)?.to_vec().into_iter().filter_map(moved).collect();
        let length = laps * self.cycle.period;
        let generation = self.start.generation.checked_sub(length).unwrap_or(self.start.generation);
        Ok((Snapshot::of_cells(self.start.rule.clone(), generation, cells), length))
    }
}
