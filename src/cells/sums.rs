//! Sums a value that each state has, such as a colour, over the nodes of a quadtree.

use glam::DVec4;
use rustc_hash::FxHashMap;

use super::leaf::{LEAF_LEVEL, LEAF_SIDE, cells_of};
use super::nodes::{NodeArena, NodeId};
use super::quadtree::Quadtree;
use crate::geometry::{Point, Rect};

struct NodeSums<'a> {
    arena: &'a NodeArena,
    values: &'a [DVec4],
    known: FxHashMap<NodeId, DVec4>,
}

impl NodeSums<'_> {
    fn sum(&mut self, id: NodeId) -> DVec4 {
        if id == NodeId::EMPTY {
            return DVec4::ZERO;
        } else if let Some(&sum) = self.known.get(&id) {
            return sum;
        }
        let sum = if id.is_leaf() {
            cells_of(self.arena.bitmaps(id)).map(|(_, state)| self.values[usize::from(state)]).sum()
        } else {
            self.arena.children(id).into_iter().map(|child| self.sum(child)).sum()
        };
        self.known.insert(id, sum);
        sum
    }
}

/// Visits each non-empty node of `level` that meets `rect`, with its corner and the sum of
/// `values[state]` over its cells. The level must be at least 1, but may be below a leaf's.
pub(crate) fn for_each_sum(
    tree: &Quadtree,
    rect: Rect,
    level: u32,
    values: &[DVec4],
    mut visit: impl FnMut(Point, DVec4),
) {
    let (arena, ..) = tree.parts();
    let mut node_sums = NodeSums { arena, values, known: FxHashMap::default() };
    tree.descend(rect, level.max(LEAF_LEVEL), |corner, id| {
        if level >= LEAF_LEVEL {
            return visit(corner, node_sums.sum(id));
        }
        let mut sums = [DVec4::ZERO; LEAF_SIDE * LEAF_SIDE / 4];
        let across = LEAF_SIDE as i64 >> level;
        for (cell, state) in cells_of(arena.bitmaps(id)) {
            sums[((cell.y >> level) * across + (cell.x >> level)) as usize] +=
                values[usize::from(state)];
        }
        for (at, sum) in Rect::new(Point::ZERO, Point::splat(across)).cells().zip(sums) {
            let area = Rect::new(corner + (at << level), Point::splat(1 << level));
            if sum != DVec4::ZERO && area.intersection(rect).is_some() {
                visit(area.min(), sum);
            }
        }
    });
}
