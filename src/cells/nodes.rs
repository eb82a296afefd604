//! The squares that quadtrees are made of. One of level n is 2ⁿ cells a side.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::arena::Arena;
use super::leaf::Bitmap;
use crate::geometry::{Point, Rect};

/// The square of this level that is centred on the origin holds every cell that there can be.
pub(crate) const PLANE_LEVEL: u32 = 62;
pub(crate) const PLANE_CORNER: Point = Point::splat(-(1 << (PLANE_LEVEL - 1)));

/// North-west, north-east, south-west, south-east.
pub(crate) const QUARTERS: [Point; 4] = [Point::ZERO, Point::X, Point::Y, Point::ONE];

/// The cells of a square, counted from its own corner.
pub(super) fn square(level: u32) -> Rect {
    Rect::new(Point::ZERO, Point::splat(1 << level))
}

/// The part of `rect` in one quarter of a square, counted from that quarter's corner.
pub(super) fn part_in(quarter: usize, level: u32, rect: Rect) -> Option<Rect> {
    rect.translated(-(QUARTERS[quarter] << (level - 1))).intersection(square(level - 1))
}

/// Names a leaf or a node among some [`NodeArena`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct Id(pub(super) u32);

impl Id {
    /// The square with no cells, of any level. It is both leaf 0 and node 0.
    pub const EMPTY: Self = Self(0);
    pub(super) const LEAF: u32 = 1 << 31;

    pub(super) fn is_leaf(self) -> bool {
        self.0 >= Self::LEAF
    }

    /// Its place among the leaves, or else among the nodes.
    pub(super) fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// What HashLife has found a node's centre to become.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Memo {
    pub result: Id,
    /// Tells after which leap. 0 if nothing is known.
    pub leap: u32,
}

/// Aligned so that threads can take it as three atomic words.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub(super) struct Node {
    pub quarters: [Id; 4],
    pub memo: Memo,
}

/// A number of squares of each kind.
#[derive(Clone, Copy, Default)]
pub(crate) struct Amount {
    pub leaves: usize,
    pub nodes: usize,
}

/// Leaves and nodes. Unless threads have shared them, a node comes after its quarters, and only the
/// first of each kind is empty.
pub(crate) struct NodeArena {
    /// The bitmaps in each leaf.
    pub(super) planes: usize,
    /// Four words to a bitmap, which threads can take as atomic ones.
    pub(super) bitmaps: Arena<[u64; 4]>,
    pub(super) nodes: Arena<Node>,
    /// Older squares that these were added to. They have the first ids, and the lists above the rest.
    pub(super) older: Option<Arc<NodeArena>>,
}

impl NodeArena {
    pub(super) fn new(planes: usize) -> Self {
        Self { planes, bitmaps: Arena::zeroed(planes), nodes: Arena::zeroed(1), older: None }
    }

    /// For adding to some `older` squares, which stay as they are. Those must have none older.
    pub(super) fn added_to(older: Arc<Self>) -> Self {
        let planes = older.planes;
        Self { planes, bitmaps: Arena::zeroed(0), nodes: Arena::zeroed(0), older: Some(older) }
    }

    pub fn amount(&self) -> Amount {
        Amount { leaves: self.bitmaps.len() / self.planes, nodes: self.nodes.len() }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.bitmaps.shrink_to_fit();
        self.nodes.shrink_to_fit();
    }

    pub fn planes(&self) -> usize {
        self.planes
    }

    #[inline]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        let index = node.index();
        match &self.older {
            None => self.nodes[index].quarters,
            Some(older) if index < older.nodes.len() => older.nodes[index].quarters,
            Some(older) => self.nodes[index - older.nodes.len()].quarters,
        }
    }

    #[inline]
    pub fn memo(&self, node: Id) -> Memo {
        self.nodes[node.0 as usize].memo
    }

    #[inline]
    pub fn bitmaps(&self, leaf: Id) -> &[Bitmap] {
        let first = leaf.index() * self.planes;
        let bitmaps = match &self.older {
            None => &self.bitmaps[first..],
            Some(older) if first < older.bitmaps.len() => &older.bitmaps[first..],
            Some(older) => &self.bitmaps[first - older.bitmaps.len()..],
        };
        bytemuck::cast_slice(&bitmaps[..self.planes])
    }

    pub(super) fn leaves(&self) -> impl ExactSizeIterator<Item = &[Bitmap]> + Clone {
        self.bitmaps.chunks_exact(self.planes).map(bytemuck::cast_slice)
    }

    /// The four of a node's sixteen grandchildren that make its centre.
    #[inline]
    pub fn inner(&self, quarters: [Id; 4]) -> [Id; 4] {
        std::array::from_fn(|quarter| self.quarters(quarters[quarter])[3 - quarter])
    }

    pub(super) fn bytes(&self) -> u64 {
        let own = size_of_val(&self.bitmaps[..]) + size_of_val(&self.nodes[..]);
        own as u64 + self.older.as_ref().map_or(0, |older| older.bytes())
    }
}
