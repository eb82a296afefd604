//! Limits on the size of a pattern.

use crate::geometry::Rect;

/// The longest side, in cells, of a grid or of a pattern in a format that spells out dead cells.
pub(crate) const MAX_SIDE: i64 = 1 << 21;
/// The most cells in a grid, or in a pattern that spells out dead cells: 16 GiB at one bit each.
pub(crate) const MAX_AREA: u64 = 1 << 37;

pub(super) const TOO_FAR: &str = "a cell lies 2^61 cells or more from the origin";

pub(crate) fn is_too_large(rect: Rect) -> bool {
    rect.size().max_element() > MAX_SIDE || rect.area() > MAX_AREA
}
