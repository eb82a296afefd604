//! Copies nodes from an arena into a store, visiting each distinct node once.

use rustc_hash::FxHashMap;

use super::leaf::{Leaf, cells_of, mask_of};
use super::nodes::{CHILD_OFFSETS, NodeArena, NodeId, node_rect, part_in_child};
use super::store::Store;
use crate::geometry::{Orientation, Point, Rect};

/// How a copy changes the cells.
#[derive(Clone, Copy)]
pub(super) enum CellTransform<'a> {
    Identity,
    /// Only the lowest bit of each state is kept.
    LowestPlane,
    /// Each node is rotated or reflected about its own centre.
    Turn(Orientation),
    /// Each state but 0 is replaced by the function's value.
    States(&'a dyn Fn(u8) -> u8),
}

pub(super) struct Copier<'a> {
    from: &'a NodeArena,
    to: &'a mut Store,
    transform: CellTransform<'a>,
    copied: FxHashMap<NodeId, NodeId>,
    copied_parts: FxHashMap<(NodeId, Rect), NodeId>,
}

impl<'a> Copier<'a> {
    pub fn new(from: &'a NodeArena, to: &'a mut Store, transform: CellTransform<'a>) -> Self {
        Self { from, to, transform, copied: Default::default(), copied_parts: Default::default() }
    }

    pub fn copy(&mut self, id: NodeId) -> NodeId {
        if id == NodeId::EMPTY {
            return id;
        } else if let Some(&copy) = self.copied.get(&id) {
            return copy;
        }
        let copy = if id.is_leaf() {
            self.to.leaf(&self.transformed_leaf(id).0)
        } else {
            let mut children = [NodeId::EMPTY; 4];
            for (child, place) in self.from.children(id).into_iter().zip(CHILD_OFFSETS) {
                let place = match self.transform {
                    CellTransform::Turn(orientation) => orientation.apply(place, Point::splat(2)),
                    _ => place,
                };
                children[(2 * place.y + place.x) as usize] = self.copy(child);
            }
            self.to.join(children)
        };
        self.copied.insert(id, copy);
        copy
    }

    fn transformed_leaf(&self, id: NodeId) -> Leaf {
        let bitmaps = self.from.bitmaps(id);
        let mut leaf = Leaf::default();
        let mut draw = |cell: Point, state| leaf.draw(cell.y, 1 << cell.x, state);
        match self.transform {
            CellTransform::Identity => leaf.0[..bitmaps.len()].copy_from_slice(bitmaps),
            CellTransform::LowestPlane => leaf.0[0] = bitmaps[0],
            CellTransform::Turn(orientation) => cells_of(bitmaps)
                .for_each(|(cell, state)| draw(orientation.apply(cell, Point::splat(16)), state)),
            CellTransform::States(new) => {
                cells_of(bitmaps).for_each(|(cell, state)| draw(cell, new(state)))
            }
        }
        leaf
    }

    /// Copies only the cells in `rect`, which lies within the node. The transform must be
    /// [`CellTransform::Identity`].
    pub fn copy_part(&mut self, id: NodeId, level: u32, rect: Rect) -> NodeId {
        if id == NodeId::EMPTY || rect == node_rect(level) {
            return self.copy(id);
        } else if let Some(&copy) = self.copied_parts.get(&(id, rect)) {
            return copy;
        }
        let copy = if id.is_leaf() {
            let bitmaps = self.from.bitmaps(id);
            let mask = mask_of(rect);
            self.to.leaf(&Leaf::from_rows(bitmaps.len(), |plane, y| bitmaps[plane][y] & mask[y]).0)
        } else {
            let children = self.from.children(id);
            let children = std::array::from_fn(|n| {
                let part = part_in_child(n, level, rect);
                part.map_or(NodeId::EMPTY, |part| self.copy_part(children[n], level - 1, part))
            });
            self.to.join(children)
        };
        self.copied_parts.insert((id, rect), copy);
        copy
    }
}
