//! Steps or rewinds a part of the pattern, as if it were alone on an unbounded plane.

use anyhow::{Context, Result, ensure};

use crate::analysis;
use crate::cells::Region;
use crate::engine::{Snapshot, Universe};
use crate::progress::Progress;
use crate::rule::Background;

/// A move in time for the selection or the ghost, while the rest of the pattern waits.
#[derive(Clone, Copy)]
pub(in crate::editor) enum TimeShift {
    Step,
    Rewind(u64),
}

impl TimeShift {
    /// The noun in "Undo the rewind".
    pub fn name(self) -> &'static str {
        match self {
            Self::Step => "step of the selection",
            Self::Rewind(_) => "rewind",
        }
    }

    pub fn generations(self) -> i128 {
        match self {
            Self::Step => 1,
            Self::Rewind(generations) => -i128::from(generations),
        }
    }

    /// What `cells` become under the universe's rule.
    pub fn apply(self, universe: &Universe, cells: Region, progress: &Progress) -> Result<Region> {
        check_steady_background(universe)?;
        let start = Snapshot::of_cells(universe.rule().unbounded(), universe.generation(), cells);
        let end = match self {
            Self::Step => {
                next_generation(Universe::restore(universe.engines(), &start, progress)?, progress)?
            }
            Self::Rewind(generations) => {
                analysis::rewind(universe.engines(), &start, generations, progress)
                    .context("Cannot rewind")?
            }
        };
        Ok(std::sync::Arc::unwrap_or_clone(end.cells))
    }
}

/// Fails under a rule in which stepping a part would put it out of phase with the background.
pub(super) fn check_steady_background(universe: &Universe) -> Result<()> {
    ensure!(
        universe.rule().background() != Background::Alternating,
        "Under this rule empty space flashes, so a part cannot step alone"
    );
    Ok(())
}

pub(super) fn next_generation(mut universe: Universe, progress: &Progress) -> Result<Snapshot> {
    universe.run_to(universe.generation().saturating_add(1), progress)?;
    Ok(universe.snapshot(progress)?)
}
