//! Moves, turns and steps the selected cells, without harming the cells that they pass over.
//!
//! A selection that has landed somewhere is floating: the cells that it covers are remembered, and
//! come back if it moves on before any other edit or step.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::cells::{Cells, Region};
use crate::editor::history::{FloatingSelection, UndoableUniverse};
use crate::engine::{Edit, EngineError, Fill, Snapshot, StampMode, Universe};
use crate::geometry::{Orientation, Rect};
use crate::progress::Progress;
use crate::rule::Background;

/// Covered cells are remembered only if they take at most the history's budget divided by this.
const COVERED_DIVISOR: u64 = 16;
/// Covered cells in a quadtree are remembered only if they take at most this many bytes as chunks.
const MAX_COVERED_BYTES: u64 = 64 << 20;

/// The cells under the selection `rect`, and its own cells if the grid has the two mixed.
fn layers(universe: &UndoableUniverse, rect: Rect) -> (Arc<Region>, Option<Arc<Region>>) {
    let state = universe.state();
    let has_stepped = universe.generation() != state.timeline.first();
    match &state.floating {
        Some(floating) if !has_stepped && floating.rect == rect => {
            (floating.covered.cells.clone(), floating.own.as_ref().map(|own| own.cells.clone()))
        }
        _ => Default::default(),
    }
}

/// The cells of `rect`, for a selection to land on. They are left out if too many to remember.
pub(super) fn cells_to_cover(
    universe: &mut UndoableUniverse,
    rect: Rect,
    progress: &Progress,
) -> Result<Cells, EngineError> {
    let covered = universe.read_within_budget(rect, COVERED_DIVISOR, progress)?;
    let covered = covered.filter(|cells| cells.bytes_to_list() <= MAX_COVERED_BYTES);
    Ok(covered.unwrap_or_default().into_listed(progress)?)
}

/// The cells that the selection would cover if it moved from `from` to `onto`.
fn covered_after_move(
    universe: &mut UndoableUniverse,
    from: Rect,
    onto: Rect,
    progress: &Progress,
) -> Result<Cells, EngineError> {
    let mut covered = cells_to_cover(universe, onto, progress)?;
    covered.clear(from);
    let (under, _) = layers(universe, from);
    covered.overlay(&*under.listed(progress)?);
    covered.crop(onto);
    Ok(covered)
}

/// Records that the latest edit moved the selection from `from` to `rect`. Its `own` cells are
/// given if the grid has them mixed with the `covered` ones.
pub(super) fn record_floating(
    universe: &mut UndoableUniverse,
    from: Rect,
    rect: Rect,
    covered: Cells,
    own: Option<Region>,
) {
    let own = own.filter(|_| covered.population() > 0).map(|own| universe.retain(own));
    let covered = universe.retain(covered.into());
    universe.set_floating_selection(from, FloatingSelection { rect, covered, own });
}

/// Steps `cells` by one generation of the universe's rule, alone on an unbounded plane.
pub(super) fn stepped_alone(
    universe: &Universe,
    cells: Arc<Region>,
    progress: &Progress,
) -> Result<Region> {
    ensure!(
        universe.rule().background() != Background::Alternating,
        "Under this rule empty space flashes, so a part cannot step alone"
    );
    let rule = universe.rule().unbounded();
    let start = Snapshot { rule, generation: universe.generation(), soup: None, cells };
    let mut alone = Universe::restore(universe.engines(), &start, progress)?;
    alone.run_to(alone.generation().saturating_add(1), progress)?;
    Ok(alone.pattern(progress)?.cells)
}

/// Turns the selected cells of `from`, and puts them in place of all the cells of `onto`.
pub(super) fn move_cells(
    universe: &mut UndoableUniverse,
    from: Rect,
    orientation: Orientation,
    onto: Rect,
    progress: &Progress,
) -> Result<(), EngineError> {
    let covered = covered_after_move(universe, from, onto, progress)?;
    let (under, own) = layers(universe, from);
    let mut uncovered = under.listed(progress)?.into_owned();
    uncovered.clear(onto);
    let uncovered = uncovered.into();
    let moved = own.map(|own| own.moved(from, orientation, onto.min()));

    let mut edits = match &moved {
        None => vec![Edit::Move { from, orientation, to: onto.min() }],
        Some(moved) => vec![
            Edit::Fill(from, Fill::Clear),
            Edit::Fill(onto, Fill::Clear),
            Edit::Stamp(moved, StampMode::Draw),
        ],
    };
    edits.push(Edit::Stamp(&uncovered, StampMode::Draw));
    let label = if orientation == Orientation::IDENTITY { "move" } else { "turn" };
    universe.edit(label, &[from, onto], &edits, progress)?;
    record_floating(universe, from, onto, covered, None);
    Ok(())
}

/// Steps the cells of `rect` once, as if they were alone. Returns `rect`, grown to hold the result.
pub(super) fn advance(
    universe: &mut UndoableUniverse,
    rect: Rect,
    progress: &Progress,
) -> Result<Rect> {
    let (under, own) = layers(universe, rect);
    let own = own.map_or_else(|| universe.read(rect, progress).map(Arc::new), Ok)?;
    let cells = stepped_alone(universe, own, progress)?;
    let grown = cells.bounds().map_or(rect, |bounds| bounds.union(rect));
    let grid = universe.rule().topology().extent();
    ensure!(grid.encloses(grown), "The selection would step out of the grid");

    let covered = covered_after_move(universe, rect, grown, progress)?;
    let edits = [
        Edit::Fill(rect, Fill::Clear),
        Edit::Stamp(&under, StampMode::Draw),
        Edit::Stamp(&cells, StampMode::Draw),
    ];
    universe.edit("step of the selection", &[grown], &edits, progress)?;
    record_floating(universe, rect, grown, covered, Some(cells));
    Ok(grown)
}
