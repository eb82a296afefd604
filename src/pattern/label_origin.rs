//! The cell from which the labels of an RLE file are counted.
//!
//! LifeViewer counts from the corner of the file's own box, whatever `Pos` says, and on a bounded
//! grid from the middle of that box. The first releases of lifescope wrote the cells' coordinates.

use super::viewer::Label;
use crate::geometry::{Point, Rect};
use crate::rule::Topology;

/// The field of the `#CXRLE` line which says that lifescope has counted the labels from the box.
pub(super) const BOX_MARKER: &str = "Labels=box";

pub(super) fn label_origin(file_box: Rect, topology: Topology) -> Point {
    file_box.min() + if topology == Topology::UNBOUNDED { Point::ZERO } else { file_box.size() / 2 }
}

/// Whether `labels` have the cells' coordinates, in a file that an early release could have written.
/// They do if they have no style, unless counting from `origin` brings them nearer to the cells.
pub(super) fn has_cell_coordinates(labels: &[Label], cells: Rect, origin: Point) -> bool {
    let distance_from = |origin: Point| -> u128 {
        let places = labels.iter().map(|label| label.cell.saturating_add(origin));
        let distances =
            places.map(|place| place.chebyshev_distance(place.clamp(cells.min(), cells.end() - 1)));
        distances.map(u128::from).sum()
    };
    labels.iter().all(|label| label.style.is_none())
        && distance_from(Point::ZERO) <= distance_from(origin)
}
