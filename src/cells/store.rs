//! Squares of which no two are equal, so that comparing ids compares cells.

use std::ops::Deref;

use super::error::CellsError;
use super::index::{BYTES_PER_ENTRY, Index, hash_of_leaf, hash_of_node};
use super::leaf::{Bitmap, LEAF_LEVEL};
use super::nodes::{Amount, Id, Memo, Node, NodeArena};
use super::shared::SharedStore;

/// Whatever adds squares one at a time watches the free memory, and stops long before it runs out.
const CHECKED: &str = "the caller has checked the free memory";

pub(crate) struct Store {
    squares: NodeArena,
    leaves: Index,
    nodes: Index,
}

fn is_empty(bitmaps: &[Bitmap]) -> bool {
    bitmaps.iter().all(|bitmap| *bitmap == Bitmap::default())
}

impl Store {
    /// Ids have room for the squares of so much memory.
    pub const MOST_BYTES: u64 = 1 << 36;

    /// For cells whose states have so many bits.
    pub fn new(planes: usize) -> Self {
        Self::of(NodeArena::new(planes.max(1)))
    }

    pub(super) fn of(squares: NodeArena) -> Self {
        Self { squares, leaves: Index::default(), nodes: Index::default() }
    }

    pub(super) fn into_squares(self) -> NodeArena {
        self.squares
    }

    /// The most memory that it has taken or will take before its next square.
    pub fn bytes(&self) -> u64 {
        self.bytes_of(self.amount())
    }

    /// The most that so many squares add to that.
    pub fn bytes_of(&self, Amount { leaves, nodes }: Amount) -> u64 {
        let leaf = self.planes() * size_of::<Bitmap>();
        let node = size_of::<Node>();
        (leaves * (leaf + BYTES_PER_ENTRY) + nodes * (node + BYTES_PER_ENTRY)) as u64
    }

    /// Makes room in the index for so many `more`.
    fn reserve_leaves(&mut self, more: usize) -> Result<(), CellsError> {
        let squares = &self.squares;
        let is_used = |leaf: &&[Bitmap]| !is_empty(leaf);
        let hash_of = |number| Some(squares.bitmaps(Id(number))).filter(is_used).map(hash_of_leaf);
        self.leaves.reserve(squares.amount().leaves, more, hash_of)
    }

    fn reserve_nodes(&mut self, more: usize) -> Result<(), CellsError> {
        let squares = &self.squares;
        let is_used = |quarters: &[Id; 4]| *quarters != [Id::EMPTY; 4];
        let hash_of = |number| Some(squares.quarters(Id(number))).filter(is_used).map(hash_of_node);
        self.nodes.reserve(squares.nodes.len(), more, hash_of)
    }

    /// Any bitmaps beyond the store's planes are ignored.
    pub fn leaf(&mut self, bitmaps: &[Bitmap]) -> Id {
        let bitmaps = &bitmaps[..self.planes()];
        if is_empty(bitmaps) {
            return Id::EMPTY;
        }
        self.reserve_leaves(1).expect(CHECKED);
        let new = self.amount().leaves as u32;
        let is_it = |number| self.bitmaps(Id(number)) == bitmaps;
        let number = self.leaves.find_or_insert(hash_of_leaf(bitmaps), new, is_it);
        if number == new {
            bitmaps.iter().for_each(|&bitmap| self.squares.bitmaps.push(bytemuck::cast(bitmap)));
        }
        Id(Id::LEAF | number)
    }

    pub fn join(&mut self, quarters: [Id; 4]) -> Id {
        if quarters == [Id::EMPTY; 4] {
            return Id::EMPTY;
        }
        self.reserve_nodes(1).expect(CHECKED);
        let new = self.squares.nodes.len() as u32;
        let is_it = |number| self.quarters(Id(number)) == quarters;
        let number = self.nodes.find_or_insert(hash_of_node(quarters), new, is_it);
        if number == new {
            self.squares.nodes.push(Node { quarters, memo: Memo::default() });
        }
        Id(number)
    }

    /// Lends the store to `work`, whose threads may add so many squares between them.
    pub fn share<T>(
        &mut self,
        room: Amount,
        work: impl FnOnce(&SharedStore) -> T,
    ) -> Result<T, CellsError> {
        self.reserve_leaves(room.leaves)?;
        self.reserve_nodes(room.nodes)?;
        let before = self.amount();
        let squares = &mut self.squares;
        squares.bitmaps.reserve(room.leaves * squares.planes)?;
        squares.nodes.reserve(room.nodes)?;
        squares.bitmaps.lengthen(room.leaves * squares.planes);
        squares.nodes.lengthen(room.nodes);
        let shared = SharedStore::new(squares, before, &self.leaves, &self.nodes);
        let result = work(&shared);
        let after = shared.amount();
        squares.bitmaps.shorten_to(after.leaves * squares.planes);
        squares.nodes.shorten_to(after.nodes);
        Ok(result)
    }

    /// The square of a higher level, with nothing but this node in its centre.
    pub fn padded(&mut self, mut node: Id, level: u32, to_level: u32) -> Id {
        for _ in level..to_level {
            let [nw, ne, sw, se] = self.quarters(node);
            let o = Id::EMPTY;
            let around = [[o, o, o, nw], [o, o, ne, o], [o, sw, o, o], [se, o, o, o]]
                .map(|quarters| self.join(quarters));
            node = self.join(around);
        }
        node
    }

    /// The smallest node with the same centre that has all of this one's cells, and its level.
    pub fn trimmed(&mut self, node: Id, mut level: u32) -> (Id, u32) {
        let mut quarters = self.quarters(node);
        let is_all_inside = |quarters: [Id; 4]| {
            let is_inner = |quarter: usize, part| part == 3 - quarter;
            (0..4).all(|quarter| {
                let parts = self.quarters(quarters[quarter]);
                (0..4).all(|part| is_inner(quarter, part) || parts[part] == Id::EMPTY)
            })
        };
        while level > LEAF_LEVEL + 1 && is_all_inside(quarters) {
            quarters = self.inner(quarters);
            level -= 1;
        }
        (self.join(quarters), level)
    }
}

impl Deref for Store {
    type Target = NodeArena;

    fn deref(&self) -> &NodeArena {
        &self.squares
    }
}
