//! Converts between window positions in egui's points, the picture's pixels, and cells.

use egui::Pos2;
use glam::DVec2;

use crate::geometry::{Point, Rect};
use crate::view::{Camera, Position};

/// A camera, and where in the window its picture lies.
#[derive(Clone, Copy)]
pub(in crate::app) struct Projection {
    pub camera: Camera,
    /// The picture's top left corner, in the window's pixels.
    pub corner: DVec2,
    pub pixels_per_point: f64,
}

impl Projection {
    /// The picture's pixel at a position in the window. The added 0.01 keeps a pointer that was on
    /// a whole pixel from falling just short of it, after its rounding to `f32` points.
    pub fn pixel_at(&self, position: Pos2) -> DVec2 {
        let points = DVec2::new(position.x.into(), position.y.into());
        points * self.pixels_per_point + 0.01 - self.corner
    }

    pub fn position_of_pixel(&self, pixel: DVec2) -> Pos2 {
        let points = ((pixel + self.corner) / self.pixels_per_point).as_vec2();
        Pos2::new(points.x, points.y)
    }

    /// The window position of a point on the plane.
    pub fn position_of(&self, point: Position) -> Pos2 {
        self.position_of_pixel(self.camera.pixel_of(point))
    }

    pub fn middle_of(&self, cell: Point) -> Pos2 {
        self.position_of(Position::middle_of_cell(cell))
    }

    /// The window positions of a rectangle's corners, clockwise from the top left. On a grid of
    /// hexagons they make a parallelogram.
    pub fn corners(&self, rect: Rect) -> [Pos2; 4] {
        let min = rect.min();
        let end = rect.end();
        [min, min.with_x(end.x), end, min.with_y(end.y)]
            .map(|corner| self.position_of(corner.into()))
    }

    /// A cell's corners, if the cells are triangles. Its base is twice as wide as its column.
    pub fn triangle(&self, cell: Point) -> Option<[Pos2; 3]> {
        let [top_left, top_right, _, bottom_left] = self.corners(Rect::of_cell(cell));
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
