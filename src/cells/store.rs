//! Squares of which no two are equal, so that comparing ids compares cells.

use std::ops::Deref;

use super::index::{BYTES_PER_ENTRY, Index, mix};
use super::leaf::{Bitmap, LEAF_LEVEL};
use super::squares::{Id, Memo, Node, Squares};
use crate::main_memory::prefer_huge_pages;

pub(crate) struct Store {
    squares: Squares,
    leaves: Index,
    nodes: Index,
}

#[inline]
fn hash_of_node(quarters: [Id; 4]) -> u64 {
    mix(bytemuck::cast(quarters))
}

#[inline]
pub(super) fn hash_of_leaf(bitmaps: &[Bitmap]) -> u64 {
    bitmaps.iter().fold(0, |hash, &bitmap| {
        let [top, bottom]: [[u64; 2]; 2] = bytemuck::cast(bitmap);
        mix([mix(top) ^ hash, mix(bottom)])
    })
}

#[inline]
fn push<T>(items: &mut Vec<T>, item: T) {
    if items.len() == items.capacity() {
        items.reserve(items.len());
        prefer_huge_pages(items);
    }
    items.push(item);
}

impl Store {
    /// Ids have room for the squares of so much memory.
    pub const MOST_BYTES: u64 = 1 << 36;

    /// For cells whose states have so many bits.
    pub fn new(planes: usize) -> Self {
        Self::of(Squares::new(planes.max(1)))
    }

    pub(super) fn of(squares: Squares) -> Self {
        let mut leaves = Index::with_room(squares.leaves().len());
        for (number, leaf) in (0..).zip(squares.leaves()).skip(1) {
            leaves.insert(hash_of_leaf(leaf), Id(Id::LEAF | number));
        }
        let mut nodes = Index::with_room(squares.nodes.len());
        for (number, node) in (0..).zip(&squares.nodes).skip(1) {
            nodes.insert(hash_of_node(node.quarters), Id(number));
        }
        Self { squares, leaves, nodes }
    }

    pub(super) fn into_squares(self) -> Squares {
        self.squares
    }

    /// The most memory that it has taken or will take before its next square.
    pub fn bytes(&self) -> u64 {
        let entries = self.squares.nodes.len() + self.squares.leaves().len();
        self.squares.bytes() + entries as u64 * BYTES_PER_ENTRY
    }

    pub fn distinct_leaves(&self) -> u64 {
        self.squares.leaves().len() as u64 - 1
    }

    /// Any bitmaps beyond the store's planes are ignored.
    #[inline]
    pub fn leaf(&mut self, bitmaps: &[Bitmap]) -> Id {
        let squares = &mut self.squares;
        let bitmaps = &bitmaps[..squares.planes];
        if bitmaps.iter().all(|bitmap| *bitmap == Bitmap::default()) {
            return Id::EMPTY;
        }
        let new = Id(Id::LEAF | (squares.bitmaps.len() as u32 / squares.planes as u32));
        let is_it = |id| squares.bitmaps(id).iter().eq(bitmaps);
        let id = self.leaves.find_or_insert(hash_of_leaf(bitmaps), new, is_it);
        if id == new {
            bitmaps.iter().for_each(|&bitmap| push(&mut squares.bitmaps, bitmap));
        }
        id
    }

    #[inline]
    pub fn join(&mut self, quarters: [Id; 4]) -> Id {
        if quarters == [Id::EMPTY; 4] {
            return Id::EMPTY;
        }
        let squares = &mut self.squares;
        let (new, is_it) = (Id(squares.nodes.len() as u32), |id| squares.quarters(id) == quarters);
        let id = self.nodes.find_or_insert(hash_of_node(quarters), new, is_it);
        if id == new {
            push(&mut squares.nodes, Node { quarters, memo: Memo::default() });
        }
        id
    }

    /// Like so many calls of [`Self::join`], whose waits for memory overlap.
    #[inline]
    pub fn join_all<const N: usize>(&mut self, nodes: [[Id; 4]; N]) -> [Id; N] {
        nodes.iter().for_each(|&quarters| self.nodes.prefetch(hash_of_node(quarters)));
        let mut ids = [Id::EMPTY; N];
        for (id, quarters) in ids.iter_mut().zip(nodes) {
            *id = self.join(quarters);
        }
        ids
    }

    #[inline]
    pub fn remember(&mut self, node: Id, memo: Memo) {
        self.squares.nodes[node.0 as usize].memo = memo;
    }

    /// The square of a higher level, with nothing but this node in its centre.
    pub fn padded(&mut self, mut node: Id, level: u32, to_level: u32) -> Id {
        for _ in level..to_level {
            let ([nw, ne, sw, se], o) = (self.quarters(node), Id::EMPTY);
            let around =
                self.join_all([[o, o, o, nw], [o, o, ne, o], [o, sw, o, o], [se, o, o, o]]);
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
            (quarters, level) = (self.inner(quarters), level - 1);
        }
        (self.join(quarters), level)
    }
}

impl Deref for Store {
    type Target = Squares;

    fn deref(&self) -> &Squares {
        &self.squares
    }
}
