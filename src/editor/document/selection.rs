//! Moving the selected cells, in space or in time, without harm to those that they pass over.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::cells::{Cells, Region};
use crate::editor::history::{FloatingSelection, Retained, UndoableUniverse};
use crate::engine::{Edit, EngineError, Fill, Snapshot, StampMode, Universe};
use crate::geometry::{Orientation, Rect};
use crate::progress::Progress;
use crate::rule::Background;

/// The cells under a selection may take this part of the budget. More are simply replaced.
const COVERED_PART: u64 = 16;
/// And so are those of a tree that would take more than this as chunks.
const MOST_COVERED: u64 = 64 << 20;

/// What lies under the selection `rect`, and its own cells if the grid does not show just those.
fn layers(universe: &UndoableUniverse, rect: Rect) -> (Arc<Region>, Option<Arc<Region>>) {
    let state = universe.state();
    let cells = |kept: &Arc<Retained>| kept.cells.clone();
    let is_as_left = universe.generation() == state.timeline.first();
    let floating = state.floating.as_ref().filter(|floating| is_as_left && floating.rect == rect);
    floating.map_or_else(Default::default, |floating| {
        (cells(&floating.covered), floating.own.as_ref().map(cells))
    })
}

/// The cells of `rect`, unless they are too many to bring back when a selection moves off them.
pub(super) fn cells_to_cover(
    universe: &mut UndoableUniverse,
    rect: Rect,
    progress: &Progress,
) -> Result<Cells, EngineError> {
    let covered = universe.read_within_budget(rect, COVERED_PART, progress)?;
    let covered = covered.filter(|cells| cells.bytes_to_list() <= MOST_COVERED).unwrap_or_default();
    Ok(covered.into_listed(progress)?)
}

/// What the selection would cover if it went `from` one place `onto` another.
fn cells_under(
    universe: &mut UndoableUniverse,
    from: Rect,
    onto: Rect,
    progress: &Progress,
) -> Result<Cells, EngineError> {
    let mut covered = cells_to_cover(universe, onto, progress)?;
    covered.clear(from);
    covered.overlay(&*layers(universe, from).0.listed(progress)?);
    covered.crop(onto);
    Ok(covered)
}

/// Notes that the edit just made took the selection `from` one place to `rect`, where its `own` cells
/// lie among those that it has `covered`.
pub(super) fn float(
    universe: &mut UndoableUniverse,
    from: Rect,
    rect: Rect,
    covered: Cells,
    own: Region,
) {
    let own = (covered.population() > 0).then(|| universe.retain(own));
    universe.float(from, FloatingSelection { rect, covered: universe.retain(covered.into()), own });
}

/// What some `cells` become in one generation of a universe's rule, alone on a plane.
pub(super) fn stepped_alone(
    universe: &Universe,
    cells: Arc<Region>,
    progress: &Progress,
) -> Result<Region> {
    ensure!(
        universe.rule().background() != Background::Alternating,
        "Under this rule empty space flashes, so a part cannot step alone"
    );
    let start = Snapshot {
        rule: universe.rule().unbounded(),
        generation: universe.generation(),
        soup: None,
        cells,
    };
    let mut alone = Universe::restore(universe.engines(), &start, progress)?;
    alone.run_to(alone.generation().saturating_add(1), progress)?;
    Ok(alone.pattern(progress)?.cells)
}

/// The cells of `rect` alone on a plane.
pub(super) fn excerpt(
    universe: &Universe,
    rect: Rect,
    progress: &Progress,
) -> Result<Snapshot, EngineError> {
    let cells = universe.read(rect, progress)?;
    Ok(Snapshot::of_cells(universe.rule().unbounded(), universe.generation(), cells))
}

/// Turns the cells of `from`, and puts them down over all that is at `onto`.
pub(super) fn transplant(
    universe: &mut UndoableUniverse,
    from: Rect,
    orientation: Orientation,
    onto: Rect,
    progress: &Progress,
) -> Result<(), EngineError> {
    let covered = cells_under(universe, from, onto, progress)?;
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
    universe.float(
        from,
        FloatingSelection { rect: onto, covered: universe.retain(covered.into()), own: None },
    );
    Ok(())
}

/// Steps the cells of `rect` once, as if they were alone. Returns it grown to all that they become.
pub(super) fn advance(
    universe: &mut UndoableUniverse,
    rect: Rect,
    progress: &Progress,
) -> Result<Rect> {
    let (under, own) = layers(universe, rect);
    let own = own.map_or_else(|| universe.read(rect, progress).map(Arc::new), Ok)?;
    let cells = stepped_alone(universe, own, progress)?;
    let reach = cells.bounds().map_or(rect, |bounds| bounds.union(rect));
    ensure!(
        universe.rule().topology().extent().encloses(reach),
        "The selection would step out of the grid"
    );

    let covered = cells_under(universe, rect, reach, progress)?;
    let edits = [
        Edit::Fill(rect, Fill::Clear),
        Edit::Stamp(&under, StampMode::Draw),
        Edit::Stamp(&cells, StampMode::Draw),
    ];
    universe.edit("step of the selection", &[reach], &edits, progress)?;
    float(universe, rect, reach, covered, cells);
    Ok(reach)
}
