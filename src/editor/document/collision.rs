//! Puts the piece of a collision into the pattern.

use anyhow::{Context, Result, ensure};

use super::floating;
use crate::analysis::search::searched_rule;
use crate::cells::Cells;
use crate::editor::history::UndoableUniverse;
use crate::editor::selection::Selection;
use crate::engine::{Edit, Snapshot, StampMode};
use crate::progress::Progress;

const TARGET_MOVED: &str = "The target has changed since the sweep, so undo or sweep again";

/// Adds `piece` as one step of undo. It fails if the pattern no longer has the `target` and its rule,
/// since the piece would then miss them or come at the wrong time.
pub(in crate::editor) fn add_piece(
    universe: &mut UndoableUniverse,
    piece: &Cells,
    target: &Snapshot,
    progress: &Progress,
) -> Result<()> {
    let topology = universe.rule().topology();
    let is_same_rule = searched_rule(universe.rule()).as_ref() == Some(&target.rule);
    ensure!(is_same_rule, "That collision is for the rule {}", target.rule);
    let background = target.rule.background();
    ensure!(
        background.is_alive(universe.generation()) == background.is_alive(target.generation),
        TARGET_MOVED
    );
    let target = &*target.cells.listed(progress)?;
    let area_of =
        |cells: &Cells| cells.bounds().map(Selection::from).filter(|area| area.fits(topology));
    let mut present = floating::read(universe, &area_of(target).context(TARGET_MOVED)?, progress)?;
    if universe.rule().marks().is_some() {
        present = present.odd_cells();
    }
    ensure!(
        target.to_vec().into_iter().all(|(cell, state)| present.get(cell) == state),
        TARGET_MOVED
    );
    let area = area_of(piece).context("The piece would lie outside the grid")?;
    let parts = floating::onto_grid(&piece.clone().into(), &area, topology);
    let stamps = Vec::from_iter(parts.iter().map(|part| Edit::Stamp(part, StampMode::Draw)));
    Ok(universe.edit("placement", &area.rects_on(topology), &stamps, progress)?)
}
