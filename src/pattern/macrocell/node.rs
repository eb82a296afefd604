//! The nodes of a macrocell file, and where its root lies.

use crate::geometry::Point;

/// A two-state leaf is 8×8 cells, and any other 2×2.
pub(super) const BITMAP_LEVEL: u32 = 3;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Content {
    /// Rows from the top, the lowest bit leftmost.
    Bitmap([u8; 8]),
    States([u8; 4]),
    /// Node numbers, which count from 1. 0 is an empty square.
    Quarters([u32; 4]),
}

/// The top-left cell of a root: that of its south-east quarter is (0, 1).
pub(super) fn root_corner(level: u32) -> Point {
    Point::Y - Point::splat(1 << (level - 1))
}
