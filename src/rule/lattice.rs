//! The shapes of cells. Hexagons and triangles are stored in rows and columns, as squares are.

use crate::geometry::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Lattice {
    #[default]
    Square,
    /// Each row is set half a cell left of the one above, so that six neighbours touch.
    Hexagonal,
    /// Cells point up and down in turn, along rows and along columns.
    Triangular { origin_points_up: bool },
}

impl Lattice {
    /// The triangular lattice of the unbounded plane, where the cell at the origin points down.
    pub const TRIANGULAR: Self = Self::Triangular { origin_points_up: false };

    pub fn is_triangular(self) -> bool {
        matches!(self, Self::Triangular { .. })
    }

    pub fn points_up(self, cell: Point) -> bool {
        self == Self::Triangular { origin_points_up: (cell.x ^ cell.y) & 1 == 0 }
    }

    /// Whether cells keep their shapes when they are moved by `displacement`.
    pub fn is_invariant_under(self, displacement: Point) -> bool {
        self.points_up(displacement) == self.points_up(Point::ZERO)
    }
}
