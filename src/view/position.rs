//! Fractional positions on the plane, which are as exact at its edge as in its middle.

use std::ops::{Add, Sub};

use glam::DVec2;

use crate::geometry::{MAX_COORDINATE, Point, Rect};

/// The largest coordinate of a position. The difference of any two easily fits an `i64`.
const LIMIT: Point = Point::splat(MAX_COORDINATE + (1 << 56));

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Position {
    pub cell: Point,
    /// The offset from the cell's top-left corner, from 0 to 1 on each axis.
    within: DVec2,
}

impl Position {
    pub fn middle_of(rect: Rect) -> Self {
        Self::from(rect.min() + rect.size() / 2) + (rect.size() % 2).as_dvec2() / 2.0
    }

    pub fn middle_of_cell(cell: Point) -> Self {
        Self::from(cell) + DVec2::splat(0.5)
    }
}

/// The cell's top-left corner.
impl From<Point> for Position {
    fn from(cell: Point) -> Self {
        Self { cell, within: DVec2::ZERO }
    }
}

impl Add<DVec2> for Position {
    type Output = Self;

    fn add(self, cells: DVec2) -> Self {
        let sum = self.within + cells;
        let cell = self.cell.saturating_add(sum.floor().as_i64vec2()).clamp(-LIMIT, LIMIT);
        Self { cell, within: sum - sum.floor() }
    }
}

/// Adds `other` as a displacement from the origin.
impl Add for Position {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { cell: self.cell.saturating_add(other.cell), ..self } + other.within
    }
}

impl Sub for Position {
    type Output = DVec2;

    fn sub(self, other: Self) -> DVec2 {
        self.cell.saturating_sub(other.cell).as_dvec2() + (self.within - other.within)
    }
}
