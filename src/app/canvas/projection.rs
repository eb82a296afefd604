//! Between egui's points, the picture's pixels and the cells.

use egui::Pos2;
use glam::DVec2;

use crate::geometry::{Point, Rect};
use crate::view::{Camera, Position};

/// A camera, and where in the window its picture lies.
#[derive(Clone, Copy)]
pub(in crate::app) struct Projection {
    pub camera: Camera,
    /// The window's pixel at the picture's top left.
    pub corner: DVec2,
    pub pixels_per_point: f64,
}

impl Projection {
    /// A pointer that was on a whole pixel comes back to it, despite the detour through `f32`.
    pub fn pixel_at(&self, position: Pos2) -> DVec2 {
        DVec2::new(position.x.into(), position.y.into()) * self.pixels_per_point + 0.01
            - self.corner
    }

    pub fn position_of_pixel(&self, pixel: DVec2) -> Pos2 {
        let points = ((pixel + self.corner) / self.pixels_per_point).as_vec2();
        Pos2::new(points.x, points.y)
    }

    /// That of a point of the plane.
    pub fn position_of(&self, point: Position) -> Pos2 {
        self.position_of_pixel(self.camera.pixel_of(point))
    }

    pub fn middle_of(&self, cell: Point) -> Pos2 {
        self.position_of(Position::middle_of_cell(cell))
    }

    /// Clockwise from the top left. On a grid of hexagons they make a parallelogram.
    pub fn corners(&self, rect: Rect) -> [Pos2; 4] {
        let min = rect.min();
        let end = rect.end();
        [min, min.with_x(end.x), end, min.with_y(end.y)]
            .map(|corner| self.position_of(corner.into()))
    }

    /// The corners of a cell that is a triangle, whose base is twice as wide as its column.
    pub fn triangle(&self, cell: Point) -> Option<[Pos2; 3]> {
        let [top_left, top_right, _, bottom_left] = self.corners(Rect::spanning(cell, cell));
        let (across, down) = (top_right - top_left, bottom_left - top_left);
        let to_tip = if self.camera.lattice.points_up(cell) { -down } else { down };
        let base = self.middle_of(cell) - to_tip / 2.0;
        self.camera.lattice.is_triangular().then_some([base - across, base + across, base + to_tip])
    }

    /// The side of a cell, in points.
    pub fn cell_side(&self) -> f32 {
        (self.camera.zoom() / self.pixels_per_point) as f32
    }
}
