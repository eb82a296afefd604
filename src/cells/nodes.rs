//! The nodes of quadtrees, and the arena that holds them.
//!
//! A node of level n is 2ⁿ cells a side. It is either a leaf or a branch with four children.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use super::arena::Arena;
use super::leaf::Bitmap;
use crate::geometry::{Point, Rect};

/// The level of the node that is centred on the origin and holds the whole plane.
pub(crate) const PLANE_LEVEL: u32 = 62;
pub(crate) const PLANE_CORNER: Point = Point::splat(-(1 << (PLANE_LEVEL - 1)));

/// The positions of a branch's children: north-west, north-east, south-west, south-east.
pub(crate) const CHILD_OFFSETS: [Point; 4] = [Point::ZERO, Point::X, Point::Y, Point::ONE];

/// The rectangle that a node covers, relative to its own corner.
pub(super) fn node_rect(level: u32) -> Rect {
    Rect::new(Point::ZERO, Point::splat(1 << level))
}

/// The part of `rect` in one child of a branch of `level`, relative to that child's corner.
pub(super) fn part_in_child(child: usize, level: u32, rect: Rect) -> Option<Rect> {
    rect.translated(-(CHILD_OFFSETS[child] << (level - 1))).intersection(node_rect(level - 1))
}

/// Identifies a leaf or a branch in a [`NodeArena`]. The top bit is set for a leaf.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub(crate) struct NodeId(pub(super) u32);

impl NodeId {
    /// The node with no cells, at any level. It is both leaf 0 and branch 0.
    pub const EMPTY: Self = Self(0);
    pub(super) const LEAF: u32 = 1 << 31;

    pub(super) fn is_leaf(self) -> bool {
        self.0 >= Self::LEAF
    }

    /// The node's index among the arena's leaves, or else among its branches.
    pub(super) fn index(self) -> usize {
        (self.0 & !Self::LEAF) as usize
    }
}

/// HashLife's memoised result for a branch: what its centre becomes after a leap.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Memo {
    pub result: NodeId,
    /// A key for the length and parity of the leap that gave `result`, or 0 if there is no result.
    pub leap: u32,
}

/// A node with four children. It is aligned so that threads can access it as three atomic words.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(8))]
pub(super) struct Branch {
    pub children: [NodeId; 4],
    pub memo: Memo,
}

#[derive(Clone, Copy, Default)]
pub(crate) struct NodeCounts {
    pub leaves: usize,
    pub branches: usize,
}

/// Storage for leaves and branches. Unless threads have shared the arena, every branch comes after
/// its children, and only the first leaf and the first branch are empty.
pub(crate) struct NodeArena {
    /// The number of bitmaps in each leaf.
    pub(super) planes: usize,
    /// The leaves' bitmaps, each as four words that threads can access atomically.
    pub(super) bitmaps: Arena<[u64; 4]>,
    pub(super) branches: Arena<Branch>,
    /// The arena that this one extends. Its nodes have the lowest ids.
    pub(super) older: Option<Arc<NodeArena>>,
}

impl NodeArena {
    pub(super) fn new(planes: usize) -> Self {
        Self { planes, bitmaps: Arena::zeroed(planes), branches: Arena::zeroed(1), older: None }
    }

    /// An arena that extends `older` without changing it. `older` must not extend another arena.
    pub(super) fn added_to(older: Arc<Self>) -> Self {
        let planes = older.planes;
        Self { planes, bitmaps: Arena::zeroed(0), branches: Arena::zeroed(0), older: Some(older) }
    }

    pub fn counts(&self) -> NodeCounts {
        NodeCounts { leaves: self.bitmaps.len() / self.planes, branches: self.branches.len() }
    }

    pub(super) fn shrink_to_fit(&mut self) {
        self.bitmaps.shrink_to_fit();
        self.branches.shrink_to_fit();
    }

    #[inline]
    pub fn children(&self, branch: NodeId) -> [NodeId; 4] {
        let index = branch.index();
        match &self.older {
            None => self.branches[index].children,
            Some(older) if index < older.branches.len() => older.branches[index].children,
            Some(older) => self.branches[index - older.branches.len()].children,
        }
    }

    #[inline]
    pub fn memo(&self, branch: NodeId) -> Memo {
        self.branches[branch.0 as usize].memo
    }

    #[inline]
    pub fn bitmaps(&self, leaf: NodeId) -> &[Bitmap] {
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

    /// The four of a branch's sixteen grandchildren that make up its centre.
    #[inline]
    pub fn centre_nodes(&self, children: [NodeId; 4]) -> [NodeId; 4] {
        std::array::from_fn(|child| self.children(children[child])[3 - child])
    }

    pub(super) fn bytes(&self) -> u64 {
        let own = size_of_val(&self.bitmaps[..]) + size_of_val(&self.branches[..]);
        own as u64 + self.older.as_ref().map_or(0, |older| older.bytes())
    }
}
