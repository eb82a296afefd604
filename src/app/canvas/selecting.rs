//! Where a press lies on the selection, and how a drag from there changes its rectangle.

use egui::CursorIcon;
use glam::{BVec2, DVec2};

use super::projection::Projection;
use crate::geometry::{Point, Rect};
use crate::view::Position;

/// How near to an edge of the selection a press must be to drag that edge, in points.
const EDGE_REACH: f64 = 5.0;

/// A drag of one or two edges of a rectangle, while the others stay.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct EdgeDrag {
    /// The rectangle that stays selected. On an axis that moves, it is the opposite row or column.
    fixed: Rect,
    moves: BVec2,
    /// The rectangle before the drag, unless the drag makes a new one.
    before: Option<Rect>,
    /// The displacement from the cell under the pointer to the edge's own cell.
    offset: Point,
}

impl EdgeDrag {
    /// Drags out a new rectangle from `cell`.
    pub fn starting_at(cell: Point) -> Self {
        Self { fixed: Rect::of_cell(cell), moves: BVec2::TRUE, before: None, offset: Point::ZERO }
    }

    /// Drags the `sides` of `rect`. On each axis, -1 is the first edge, 1 the last and 0 neither.
    fn of_sides(rect: Rect, sides: Point) -> Self {
        let moves = sides.cmpne(Point::ZERO);
        let corner = Point::select(sides.cmplt(Point::ZERO), rect.end() - 1, rect.min());
        let fixed = Rect::new(corner, Point::select(moves, Point::ONE, rect.size()));
        Self { fixed, moves, before: Some(rect), offset: Point::ZERO }
    }

    /// Extends `rect` to a cell outside it, or brings its nearest corner in to a cell inside it.
    pub fn extending(rect: Rect, cell: Point) -> Self {
        let outside = (cell - cell.clamp(rect.min(), rect.end() - 1)).signum();
        let is_in_first_half = (cell - rect.min()).cmplt(rect.size() / 2);
        let nearest_corner = Point::select(is_in_first_half, Point::NEG_ONE, Point::ONE);
        Self::of_sides(rect, if rect.contains(cell) { nearest_corner } else { outside })
    }

    /// Takes hold of the edges of `rect` that are at `pixel`, if there are any.
    pub fn grabbing(rect: Rect, pixel: DVec2, projection: &Projection) -> Option<Self> {
        let sides = sides_at(rect, pixel, projection)?;
        let edge = Point::select(sides.cmplt(Point::ZERO), rect.min(), rect.end() - 1);
        Some(Self {
            offset: edge - projection.camera.cell_at(pixel),
            ..Self::of_sides(rect, sides)
        })
    }

    /// Whether the rectangle reached beyond the `grid` before the drag, as it may on a torus.
    pub fn started_beyond(self, grid: Rect) -> bool {
        self.before.is_some_and(|rect| !grid.encloses(rect))
    }

    /// The rectangle when the pointer is on `cell`.
    pub fn rect_to(self, cell: Point) -> Rect {
        self.fixed.union(Rect::of_cell(Point::select(
            self.moves,
            cell + self.offset,
            self.fixed.min(),
        )))
    }
}

/// The sides of `rect` that `pixel` is near, as for [`EdgeDrag::of_sides`].
fn sides_at(rect: Rect, pixel: DVec2, projection: &Projection) -> Option<Point> {
    let point = projection.camera.point_at(pixel);
    let reach = EDGE_REACH / f64::from(projection.cell_side());
    // The middle of a small selection stays free, so that it can be moved.
    let inner_reach = (rect.size().as_dvec2() / 4.0).min(DVec2::splat(reach));
    let from_first = point - Position::from(rect.min());
    let from_last = Position::from(rect.end()) - point;
    let side = |axis: usize| {
        i64::from(from_last[axis] < inner_reach[axis])
            - i64::from(from_first[axis] < inner_reach[axis])
    };
    let is_near = from_first.min(from_last).min_element() > -reach;
    Some(Point::new(side(0), side(1))).filter(|&sides| is_near && sides != Point::ZERO)
}

/// The cursor for a pointer that is on an edge of `rect`.
pub(super) fn edge_cursor(rect: Rect, pixel: DVec2, projection: &Projection) -> Option<CursorIcon> {
    Some(match sides_at(rect, pixel, projection)?.to_array() {
        [_, 0] => CursorIcon::ResizeHorizontal,
        [0, _] => CursorIcon::ResizeVertical,
        [x, y] if x == y => CursorIcon::ResizeNwSe,
        _ => CursorIcon::ResizeNeSw,
    })
}
