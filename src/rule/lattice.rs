//! The shape of cells. All three are stored as squares are, in rows and columns.

use crate::geometry::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Lattice {
    #[default]
    Square,
    /// Each row is set half a cell left of the one above, so that six neighbours touch.
    Hexagonal,
    /// A cell whose coordinates add up to an even number points down, and any other up.
    Triangular,
}

impl Lattice {
    pub fn points_up(self, cell: Point) -> bool {
        self == Self::Triangular && (cell.x ^ cell.y) & 1 == 1
    }

    /// Whether cells that are moved so far keep their shapes.
    pub fn repeats_after(self, displacement: Point) -> bool {
        !self.points_up(displacement)
    }
}
