//! Sums over a quadtree's squares of a value that each state has, such as a colour.

use glam::DVec4;
use rustc_hash::FxHashMap;

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, cells_of};
use super::nodes::{Id, NodeArena};
use super::quadtree::Quadtree;
use crate::geometry::{Point, Rect};

struct Tally<'a> {
    squares: &'a NodeArena,
    values: &'a [DVec4],
    known: FxHashMap<Id, DVec4>,
}

impl Tally<'_> {
    fn sum(&mut self, id: Id) -> DVec4 {
        if id == Id::EMPTY {
            return DVec4::ZERO;
        } else if let Some(&sum) = self.known.get(&id) {
            return sum;
        }
        let sum = match id.is_leaf() {
            true => cells_of(self.squares.bitmaps(id))
                .map(|cell| self.values[usize::from(cell.1)])
                .sum(),
            false => self.squares.quarters(id).into_iter().map(|quarter| self.sum(quarter)).sum(),
        };
        self.known.insert(id, sum);
        sum
    }
}

/// Visits the squares of a `level` that have cells and meet `rect`, each with its corner and the sum
/// of the `values` of its cells' states. The level is at least 1.
pub(crate) fn for_each_sum(
    tree: &Quadtree,
    rect: Rect,
    level: u32,
    values: &[DVec4],
    mut visit: impl FnMut(Point, DVec4),
) {
    let squares = tree.parts().0;
    let mut tally = Tally { squares, values, known: FxHashMap::default() };
    tree.descend(rect, level.max(LEAF_LEVEL), |corner, id| {
        if level >= LEAF_LEVEL {
            return visit(corner, tally.sum(id));
        }
        let mut sums = [DVec4::ZERO; LEAF_SIDE * LEAF_SIDE / 4];
        let across = LEAF_SIDE as i64 >> level;
        for (cell, state) in cells_of(squares.bitmaps(id)) {
            sums[((cell.y >> level) * across + (cell.x >> level)) as usize] +=
                values[usize::from(state)];
        }
        for (at, sum) in Rect::new(Point::ZERO, Point::splat(across)).cells().zip(sums) {
            let square = Rect::new(corner + (at << level), Point::splat(1 << level));
            if sum != DVec4::ZERO && square.intersection(rect).is_some() {
                visit(square.min(), sum);
            }
        }
    });
}
