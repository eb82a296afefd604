//! The cells of the 3×3 neighbourhood, as offsets from its centre.

use crate::geometry::Point;

pub(super) const C: Point = Point::ZERO;
pub(super) const N: Point = Point::new(0, -1);
pub(super) const NE: Point = Point::new(1, -1);
pub(super) const E: Point = Point::new(1, 0);
pub(super) const SE: Point = Point::new(1, 1);
pub(super) const S: Point = Point::new(0, 1);
pub(super) const SW: Point = Point::new(-1, 1);
pub(super) const W: Point = Point::new(-1, 0);
pub(super) const NW: Point = Point::new(-1, -1);
