//! Puts together what lies across the joined edges of a grid.

use std::convert::Infallible;

use super::shape::Shape;
use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::rule::{Surface, Topology};

/// Across a twisted or shifted edge, so many cells are put together, with gaps of these sizes.
const MOST_CELLS: usize = 10_000;
const REACHES: [i64; 3] = [2, 8, 32];

/// The cells as they are seen from among them, in one piece if they are in one.
pub(super) fn unwrapped(cells: &Shape, topology: Topology) -> Shape {
    let size = topology.size();
    match topology.surface() {
        Surface::Plane => cells.clone(),
        Surface::TORUS => {
            let [x, y] = [0, 1].map(|axis| after_widest_gap(cells, axis, size[axis]));
            let moved =
                |cell: Point| cell + Point::select(cell.cmplt(Point::new(x, y)), size, Point::ZERO);
            cells.iter().map(|&(cell, state)| (moved(cell), state)).collect()
        }
        _ if cells.is_empty() || cells.len() > MOST_CELLS => cells.clone(),
        _ => {
            let (all, mut go_on) = (cells.to_cells(), || Ok::<(), Infallible>(()));
            let group =
                |reach| take_group(&mut all.clone(), &all, cells[0].0, topology, reach, &mut go_on);
            let whole =
                REACHES.into_iter().flat_map(group).find(|group| group.len() == cells.len());
            whole.unwrap_or_else(|| cells.clone())
        }
    }
}

/// The first coordinate that has cells after the longest stretch of an axis that has none.
fn after_widest_gap(cells: &Shape, axis: usize, length: i64) -> i64 {
    let mut used: Vec<i64> = cells.iter().map(|cell| cell.0[axis]).collect();
    used.sort_unstable();
    let Some((&first, &last)) = used.first().zip(used.last()).filter(|_| length > 0) else {
        return i64::MIN;
    };
    let gaps = used.windows(2).map(|pair| (pair[1] - pair[0], pair[1]));
    gaps.chain([(first + length - last, first)]).max_by_key(|gap| gap.0).map_or(first, |gap| gap.1)
}

/// Removes from `ground` all that hangs together with `seed`, and returns the `cells` on it.
///
/// The group's coordinates go on past a joined edge, so an object that lies across it stays whole.
pub(super) fn take_group<E>(
    ground: &mut Cells,
    cells: &Cells,
    seed: Point,
    topology: Topology,
    reach: i64,
    visit: &mut impl FnMut() -> Result<(), E>,
) -> Result<Shape, E> {
    let mut group = Vec::new();
    let mut take = |place: Point, frontier: &mut Vec<Point>| {
        if let Some(cell) = topology.resolve(place).filter(|&cell| ground.get(cell) != 0) {
            ground.set(cell, 0);
            frontier.push(place);
            group.extend(Some((place, cells.get(cell))).filter(|cell| cell.1 != 0));
        }
    };
    let mut frontier = Vec::new();
    take(seed, &mut frontier);
    while let Some(place) = frontier.pop() {
        visit()?;
        Rect::spanning(place - reach, place + reach)
            .cells()
            .for_each(|near| take(near, &mut frontier));
    }
    Ok(group.into())
}
