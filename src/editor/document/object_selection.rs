//! Selects the object that the user has clicked.

use anyhow::Result;

use super::floating;
use crate::analysis::object_at;
use crate::editor::selection::{Selection, subtract};
use crate::engine::{Snapshot, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// How far from the click an object is looked for, in cells. The second distance is for an object
/// that comes near the edge of the first.
const RADII: [i64; 2] = [64, 512];
/// The most cells within the second distance. More are soup, which takes long to sort into objects.
const MAX_CELLS: u128 = 20_000;
/// An object that is this near to the edge of what was read may go on beyond it.
const MARGIN: i64 = 8;

/// The rectangles that hold the object at `cell`, and no live cell of any other object.
pub(super) fn rects_of_object(
    universe: &Universe,
    cell: Point,
    progress: &Progress,
) -> Result<Vec<Rect>> {
    let rule = universe.rule();
    let mut rects = Vec::new();
    for radius in RADII {
        let square = Rect::of_cell(cell).expanded(Point::splat(radius));
        let window = match rule.topology().plain_torus() {
            Some(torus) => square.intersection(torus.translated(cell)),
            None => square.intersection(rule.topology().extent()),
        };
        let Some(window) = window else { break };
        let cells = floating::read(universe, &Selection::from(window), progress)?;
        if radius > RADII[0] && cells.population() > MAX_CELLS {
            break;
        }
        let near = Snapshot::of_cells(rule.clone(), universe.generation(), cells);
        let Some(object) = object_at(universe.engines(), &near, cell, progress)? else { break };
        let bounds = object.bounds().expect("an object has cells");
        let is_foreign = |&(cell, state): &(Point, u8)| {
            object.get(cell) == 0 && (rule.marks().is_none() || state % 2 == 1)
        };
        let foreign =
            near.cells.listed(progress)?.part(bounds).to_vec().into_iter().filter(is_foreign);
        rects = subtract(vec![bounds], foreign.map(|(cell, _)| Rect::of_cell(cell)));
        if square.encloses(bounds.expanded(Point::splat(MARGIN))) {
            break;
        }
    }
    Ok(rects)
}
