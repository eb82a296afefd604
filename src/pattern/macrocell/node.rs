//! The nodes of a macrocell file, and where its root lies.

use crate::geometry::Point;

/// The level of a leaf in a two-state file, which is 8×8 cells. Other files have leaves of 2×2.
pub(super) const BITMAP_LEVEL: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Content {
    /// An 8×8 leaf: its rows from the top, with the lowest bit leftmost.
    Bitmap([u8; 8]),
    /// A 2×2 leaf: the states of its cells in reading order.
    States([u8; 4]),
    /// A branch: the numbers of its children, which count from 1. An empty child is 0.
    Quarters([u32; 4]),
}

/// The top-left cell of a root node. Golly starts the root's south-east quarter at (0, 1).
pub(super) fn root_corner(level: u32) -> Point {
    Point::Y - Point::splat(1 << (level - 1))
}
