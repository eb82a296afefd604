//! Reassembles an object that lies across the joined edges of a grid.

use std::convert::Infallible;

use super::cell_list::CellList;
use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::rule::{Surface, Topology};

/// The most cells that are reassembled across a twisted or shifted edge.
const MAX_CELLS: usize = 10_000;
/// The distances within which cells count as joined. Each is tried in turn.
const REACHES: [i64; 3] = [2, 8, 32];

/// Moves cells across the grid's joined edges so that they lie in one piece, if they form one.
pub(super) fn unwrapped(cells: &CellList, topology: Topology) -> CellList {
    let size = topology.size();
    match topology.surface() {
        Surface::Plane => cells.clone(),
        Surface::TORUS => {
            let start = Point::from([0, 1].map(|axis| after_widest_gap(cells, axis, size[axis])));
            let moved = |cell: Point| cell + Point::select(cell.cmplt(start), size, Point::ZERO);
            cells.iter().map(|&(cell, state)| (moved(cell), state)).collect()
        }
        _ if cells.is_empty() || cells.len() > MAX_CELLS => cells.clone(),
        _ => {
            let all = cells.to_cells();
            let (seed, _) = cells[0];
            let mut visit = || Ok::<(), Infallible>(());
            let group =
                |reach| take_group(&mut all.clone(), &all, seed, topology, reach, &mut visit);
            let mut groups = REACHES.into_iter().flat_map(group);
            groups.find(|group| group.len() == cells.len()).unwrap_or_else(|| cells.clone())
        }
    }
}

/// The first occupied coordinate after the longest empty stretch of an axis that wraps at `length`.
fn after_widest_gap(cells: &CellList, axis: usize, length: i64) -> i64 {
    let mut used: Vec<i64> = cells.iter().map(|(cell, _)| cell[axis]).collect();
    used.sort_unstable();
    let Some((&first, &last)) = used.first().zip(used.last()).filter(|_| length > 0) else {
        return i64::MIN;
    };
    let gaps = used.windows(2).map(|pair| (pair[1] - pair[0], pair[1]));
    let gaps = gaps.chain([(first + length - last, first)]);
    gaps.max_by_key(|&(width, _)| width).map_or(first, |(_, after)| after)
}

/// Flood-fills `envelope` from `seed` in steps of up to `reach`, removes what it fills, and returns
/// the `cells` that lie there. It calls `visit` for each filled cell, and stops at an error.
///
/// The group's coordinates go on past a joined edge, so an object that lies across it stays whole.
pub(super) fn take_group<E>(
    envelope: &mut Cells,
    cells: &Cells,
    seed: Point,
    topology: Topology,
    reach: i64,
    visit: &mut impl FnMut() -> Result<(), E>,
) -> Result<CellList, E> {
    let mut group = Vec::new();
    let mut take = |place: Point, frontier: &mut Vec<Point>| {
        if let Some(cell) = topology.resolve(place).filter(|&cell| envelope.get(cell) != 0) {
            envelope.set(cell, 0);
            frontier.push(place);
            group.extend(Some((place, cells.get(cell))).filter(|&(_, state)| state != 0));
        }
    };
    let mut frontier = Vec::new();
    take(seed, &mut frontier);
    while let Some(place) = frontier.pop() {
        visit()?;
        for near in Rect::spanning(place - reach, place + reach).cells() {
            take(near, &mut frontier);
        }
    }
    Ok(group.into())
}
