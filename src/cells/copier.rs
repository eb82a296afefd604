//! Copying squares from one store to another, each distinct one once.

use rustc_hash::FxHashMap;

use super::leaf::{Leaf, cells_of, mask_of};
use super::nodes::{Id, NodeArena, QUARTERS, part_in, square};
use super::store::Store;
use crate::geometry::{Orientation, Point, Rect};

/// What happens to cells on the way.
#[derive(Clone, Copy)]
pub(super) enum Change<'a> {
    Nothing,
    /// Only the lowest bit of each state is kept.
    LowestPlane,
    /// Each square is turned about its own middle.
    Turn(Orientation),
    /// Each state but 0 is replaced.
    States(&'a dyn Fn(u8) -> u8),
}

pub(super) struct Copier<'a> {
    from: &'a NodeArena,
    to: &'a mut Store,
    change: Change<'a>,
    whole: FxHashMap<Id, Id>,
    parts: FxHashMap<(Id, Rect), Id>,
}

impl<'a> Copier<'a> {
    pub fn new(from: &'a NodeArena, to: &'a mut Store, change: Change<'a>) -> Self {
        Self { from, to, change, whole: FxHashMap::default(), parts: FxHashMap::default() }
    }

    pub fn copy(&mut self, id: Id) -> Id {
        if id == Id::EMPTY {
            return id;
        } else if let Some(&copy) = self.whole.get(&id) {
            return copy;
        }
        let copy = if id.is_leaf() {
            self.to.leaf(&self.changed_leaf(id).0)
        } else {
            let mut quarters = [Id::EMPTY; 4];
            for (quarter, place) in self.from.quarters(id).into_iter().zip(QUARTERS) {
                let place = match self.change {
                    Change::Turn(orientation) => orientation.apply(place, Point::splat(2)),
                    _ => place,
                };
                quarters[(2 * place.y + place.x) as usize] = self.copy(quarter);
            }
            self.to.join(quarters)
        };
        self.whole.insert(id, copy);
        copy
    }

    fn changed_leaf(&self, id: Id) -> Leaf {
        let bitmaps = self.from.bitmaps(id);
        let mut leaf = Leaf::default();
        let mut draw = |cell: Point, state| leaf.draw(cell.y, 1 << cell.x, state);
        match self.change {
            Change::Nothing => leaf.0[..bitmaps.len()].copy_from_slice(bitmaps),
            Change::LowestPlane => leaf.0[0] = bitmaps[0],
            Change::Turn(orientation) => cells_of(bitmaps)
                .for_each(|(cell, state)| draw(orientation.apply(cell, Point::splat(16)), state)),
            Change::States(new) => {
                cells_of(bitmaps).for_each(|(cell, state)| draw(cell, new(state)))
            }
        }
        leaf
    }

    /// Copies only the cells of `rect`, which lies within the square. They must not be changed.
    pub fn copy_part(&mut self, id: Id, level: u32, rect: Rect) -> Id {
        if id == Id::EMPTY || rect == square(level) {
            return self.copy(id);
        } else if let Some(&copy) = self.parts.get(&(id, rect)) {
            return copy;
        }
        let copy = if id.is_leaf() {
            let bitmaps = self.from.bitmaps(id);
            let mask = mask_of(rect);
            self.to.leaf(&Leaf::from_rows(bitmaps.len(), |plane, y| bitmaps[plane][y] & mask[y]).0)
        } else {
            let quarters = self.from.quarters(id);
            let quarters = std::array::from_fn(|n| {
                let part = part_in(n, level, rect);
                part.map_or(Id::EMPTY, |part| self.copy_part(quarters[n], level - 1, part))
            });
            self.to.join(quarters)
        };
        self.parts.insert((id, rect), copy);
        copy
    }
}
