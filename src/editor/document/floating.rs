//! Moves, turns and steps the selected cells, without harming the cells that they pass over.
//!
//! A selection merges with the cells that it lands on, and is then floating: the cells that it
//! covers are remembered apart from its own. They stay behind if it moves on before any other edit
//! or step.

use std::sync::Arc;

use anyhow::{Result, ensure};

use crate::analysis::island_bounds;
use crate::cells::{Cells, Region};
use crate::editor::history::{FloatingSelection, UndoableUniverse};
use crate::editor::selection::{Selection, subtract};
use crate::engine::{Edit, EngineError, Fill, StampMode, Universe};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;
use crate::rule::Topology;

/// Covered cells are remembered only if they take at most the history's budget divided by this.
const COVERED_DIVISOR: u64 = 16;
/// Covered cells in a quadtree are remembered only if they take at most this many bytes as chunks.
const MAX_COVERED_BYTES: u64 = 64 << 20;
/// The most cells of selected objects around which the selection is drawn again after a step.
const MAX_FOLLOWED_CELLS: u128 = 1 << 20;

/// The selected cells of the grid, in the selection's coordinates.
pub(super) fn read(
    universe: &Universe,
    selection: &Selection,
    progress: &Progress,
) -> Result<Region, EngineError> {
    let mut whole: Option<Region> = None;
    for piece in selection.pieces(universe.rule().topology()) {
        let mut cells = universe.read(piece.cells, progress)?;
        cells.translate(piece.seen_at.min() - piece.cells.min());
        match &mut whole {
            Some(whole) => whole.overlay(&cells, progress)?,
            None => whole = Some(cells),
        }
    }
    Ok(whole.unwrap_or_default())
}

/// Cuts `cells` to the `selection`, and returns the pieces in the grid's coordinates.
pub(super) fn onto_grid(cells: &Region, selection: &Selection, topology: Topology) -> Vec<Region> {
    let bounds = cells.bounds();
    let pieces = selection.pieces(topology).map(|piece| {
        let mut part = cells.clone();
        if bounds.is_some_and(|bounds| !piece.seen_at.encloses(bounds)) {
            part.crop(piece.seen_at);
        }
        part.translate(piece.cells.min() - piece.seen_at.min());
        part
    });
    pieces.collect()
}

fn floating<'a>(
    universe: &'a UndoableUniverse,
    selection: &Selection,
) -> Option<&'a FloatingSelection> {
    let state = universe.state();
    let has_stepped = universe.generation() != state.timeline.first();
    state.floating.as_ref().filter(|floating| !has_stepped && floating.selection == *selection)
}

/// The cells of a floating selection, and those under it.
#[derive(Clone)]
pub(crate) struct FloatingCells {
    pub(super) covered: Arc<Region>,
    /// The selection's own cells, counted from the corner of its bounds.
    pub(super) own: Arc<Region>,
}

impl FloatingCells {
    /// Returns `None` unless the `selection` is floating.
    pub(in crate::editor) fn of(
        universe: &UndoableUniverse,
        selection: &Selection,
    ) -> Option<Self> {
        let FloatingSelection { covered, own, .. } = floating(universe, selection)?;
        Some(Self { covered: covered.cells.clone(), own: own.cells.clone() })
    }
}

/// Each landing makes new cells, so comparing their addresses is enough.
impl PartialEq for FloatingCells {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.own, &other.own)
    }
}

/// The selected cells without any that they cover, in the selection's coordinates.
pub(super) fn own_cells(
    universe: &UndoableUniverse,
    selection: &Selection,
    progress: &Progress,
) -> Result<Region, EngineError> {
    let Some(floating) = floating(universe, selection) else {
        return read(universe, selection, progress);
    };
    let mut own = Region::clone(&floating.own.cells);
    own.translate(selection.bounds().min());
    Ok(own)
}

/// The cells of `rects`, for a selection to land on, or `None` if they are too many to remember.
pub(super) fn cells_to_cover(
    universe: &mut UndoableUniverse,
    rects: &[Rect],
    progress: &Progress,
) -> Result<Option<Cells>, EngineError> {
    let mut covered = Cells::default();
    for &rect in rects {
        let cells = universe.read_within_budget(rect, COVERED_DIVISOR, progress)?;
        let Some(cells) = cells.filter(|cells| cells.bytes_to_list() <= MAX_COVERED_BYTES) else {
            return Ok(None);
        };
        match covered.chunk_count() {
            0 => covered = cells.into_listed(progress)?,
            _ => covered.overlay(&*cells.listed(progress)?),
        }
    }
    Ok(Some(covered))
}

/// Records that the latest edit has put the `own` cells of a selection down on the `covered` ones.
/// Returns the selection as it lies on the grid.
pub(super) fn record_landing(
    universe: &mut UndoableUniverse,
    onto: &Selection,
    mut own: Region,
    covered: Option<Cells>,
) -> Selection {
    let selection = onto.fitted_to(universe.rule().topology()).expect("it has landed on the grid");
    if let Some(covered) = covered.filter(|covered| covered.population() > 0) {
        own.translate(-onto.bounds().min());
        let own = universe.retain(own);
        let covered = universe.retain(covered.into());
        let selection = selection.clone();
        universe.set_floating_selection(FloatingSelection { selection, covered, own });
    }
    selection
}

/// Takes the selection's own cells off the grid, and merges `cells` into the area `onto`. Returns
/// the new selection. `label` names the step of undo.
fn replace(
    universe: &mut UndoableUniverse,
    label: &'static str,
    from: &Selection,
    onto: &Selection,
    cells: Region,
    progress: &Progress,
) -> Result<Selection, EngineError> {
    let topology = universe.rule().topology();
    let old_rects = from.rects_on(topology);
    let new_rects = onto.rects_on(topology);
    let under: Arc<Region> =
        floating(universe, from).map(|floating| floating.covered.cells.clone()).unwrap_or_default();
    let entered = subtract(new_rects.clone(), old_rects.clone());
    let mut covered = cells_to_cover(universe, &entered, progress)?;
    if let Some(covered) = &mut covered {
        let under = under.listed(progress)?;
        new_rects.iter().for_each(|&rect| covered.overlay(&under.part(rect)));
    }
    let pieces = onto_grid(&cells, &onto.bounds().into(), topology);
    let clears = old_rects.iter().map(|&rect| Edit::Fill(rect, Fill::Clear));
    let stamps =
        [&*under].into_iter().chain(&pieces).map(|cells| Edit::Stamp(cells, StampMode::Draw));
    let edits: Vec<Edit> = clears.chain(stamps).collect();
    universe.edit(label, &[old_rects, entered].concat(), &edits, progress)?;
    let landed = record_landing(universe, onto, cells, covered);
    universe.note_selection(from.clone(), landed.clone());
    Ok(landed)
}

/// Turns the selected cells about their centre, and moves them by `by`. Returns the new selection,
/// or `None` if it would not fit in the grid.
pub(super) fn move_cells(
    universe: &mut UndoableUniverse,
    from: &Selection,
    orientation: Orientation,
    by: Point,
    progress: &Progress,
) -> Result<Option<Selection>, EngineError> {
    let topology = universe.rule().topology();
    let onto = from.turned(orientation).translated(by);
    if !onto.fits(topology) {
        return Ok(None);
    }
    let label = if orientation == Orientation::IDENTITY { "move" } else { "turn" };
    // A rectangle that lands on nothing is moved by the engine, and never copied to main memory.
    if let Some((old, new)) = from.as_rect().zip(onto.as_rect())
        && topology.extent().encloses(old.union(new))
        && floating(universe, from).is_none()
        && cells_to_cover(universe, &Vec::from_iter(new.without(old)), progress)?
            .is_some_and(|covered| covered.population() == 0)
    {
        let edit = Edit::Move { from: old, orientation, to: new.min() };
        universe.edit(label, &[old, new], &[edit], progress)?;
        universe.note_selection(from.clone(), onto.clone());
        return Ok(Some(onto));
    }
    let own = own_cells(universe, from, progress)?;
    let moved = own.moved(from.bounds(), orientation, onto.bounds().min());
    replace(universe, label, from, &onto, moved, progress).map(Some)
}

/// Puts `cells` in place of the selection's own, which they were computed from. Returns the new
/// selection: the objects among them if objects were selected, or else a rectangle that holds them.
pub(super) fn evolve(
    universe: &mut UndoableUniverse,
    label: &'static str,
    from: &Selection,
    cells: Region,
    progress: &Progress,
) -> Result<Selection> {
    let topology = universe.rule().topology();
    let bounds = cells.bounds().unwrap_or(from.bounds());
    let onto = match from.as_rect() {
        // The rectangle keeps its margins, unless the cells have left it altogether.
        Some(rect) => rect.intersection(bounds).map(|_| rect.union(bounds).into()),
        None if cells.population() > MAX_FOLLOWED_CELLS => None,
        None => Selection::of_objects(island_bounds(&*cells.listed(progress)?, universe.rule())),
    };
    let onto = onto.filter(|onto| onto.fits(topology)).unwrap_or(bounds.into());
    ensure!(onto.fits(topology), "The selection would step out of the grid");
    Ok(replace(universe, label, from, &onto, cells, progress)?)
}
