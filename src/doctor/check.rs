//! A named check, and the helpers that the checks share.

use anyhow::{Result, bail};

use crate::cells::Cells;
use crate::engine::{Engines, GpuEngine, Snapshot, Universe};
use crate::progress::Progress;
use crate::rule::Rule;

type CheckFn = dyn Fn(&GpuEngine) -> Result<()>;

pub(super) struct Check {
    pub group: &'static str,
    pub name: String,
    pub run: Box<CheckFn>,
}

impl Check {
    pub fn new(
        group: &'static str,
        name: impl Into<String>,
        run: impl Fn(&GpuEngine) -> Result<()> + 'static,
    ) -> Self {
        Self { group, name: name.into(), run: Box::new(run) }
    }
}

pub(super) fn universe_of(
    engines: impl Into<Engines>,
    rule: &Rule,
    cells: &Cells,
) -> Result<Universe> {
    let snapshot = Snapshot::of_cells(rule.clone(), 0, cells.clone());
    Ok(Universe::restore(engines, &snapshot, &Progress::default())?)
}

/// Fails with the first cell that differs.
pub(super) fn compare(found: &Cells, expected: &Cells) -> Result<()> {
    if let Some(cell) = expected.first_difference(found) {
        bail!("cell {cell} is {}, and should be {}", found.get(cell), expected.get(cell));
    }
    Ok(())
}
