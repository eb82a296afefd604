//! Moving the camera: by hand, to fit the pattern, and after it.

use std::time::Duration;

use egui::Pos2;
use glam::DVec2;

use super::projection::Projection;
use crate::editor::Status;
use crate::geometry::{Point, Rect};
use crate::view::{Camera, Position};

/// Points to a cell at which it is easy to draw.
const DRAWING_ZOOM: f64 = 24.0;
/// Following closes most of the gap in so long.
const GLIDE_TIME: f64 = 0.2;

pub(in crate::app) struct Navigator {
    pub projection: Projection,
    pub follows: bool,
    /// What the camera is gliding to.
    pub flight: Option<Rect>,
    /// The pattern with a border.
    subject: Rect,
    /// Zooming out ends a little beyond this.
    whole: Rect,
}

impl Default for Navigator {
    fn default() -> Self {
        let (camera, patch) = (Camera::new(DVec2::splat(512.0)), Rect::centred(Point::splat(32)));
        let projection = Projection { camera, corner: DVec2::ZERO, pixels_per_point: 1.0 };
        Self { projection, follows: false, flight: None, subject: patch, whole: patch }
    }
}

/// The pattern with a border; with no cells, the grid or a patch to draw on.
fn subject(status: &Status) -> Rect {
    let grid = status.rule.topology().bounded();
    let Some(bounds) = status.extents.with_marks.bounds else {
        return grid.unwrap_or(Rect::centred(Point::splat(32)));
    };
    let framed = bounds.expanded((bounds.size() / 24 + 1).max((24 - bounds.size()) / 2));
    // A grid that is not much larger than its pattern is shown whole.
    grid.filter(|grid| grid.area() <= framed.area().saturating_mul(4))
        .map_or(framed, |grid| grid.expanded(grid.size() / 64))
}

impl Navigator {
    pub fn camera(&self) -> &Camera {
        &self.projection.camera
    }

    /// Takes in where the canvas lies, and what there is to look at.
    pub fn lay_out(&mut self, area: egui::Rect, pixels_per_point: f32, status: &Status) {
        let scale = f64::from(pixels_per_point);
        let pixel = |at: Pos2| (DVec2::new(at.x.into(), at.y.into()) * scale).round();
        let Projection { camera, corner, pixels_per_point } = &mut self.projection;
        (*corner, *pixels_per_point) = (pixel(area.min), scale);
        camera.viewport = (pixel(area.max) - *corner).max(DVec2::ONE);
        camera.lattice = status.rule.lattice();
        self.subject = subject(status);
        self.whole = status
            .rule
            .topology()
            .bounded()
            .unwrap_or(status.hull.expanded(status.hull.size() / 4));
    }

    pub fn fit(&mut self) {
        self.projection.camera.fit(self.subject);
    }

    /// Moves the camera on its flight, or after the pattern. True while it has some way to go.
    pub fn glide(&mut self, elapsed: Duration) -> bool {
        let share = 1.0 - (-elapsed.as_secs_f64().min(0.1) / GLIDE_TIME).exp();
        let subject = self.subject;
        self.follows &= self.flight.is_none();
        let goal = self.flight.or(self.follows.then(|| subject.expanded(subject.size() / 16)));
        let is_on_its_way =
            goal.is_some_and(|goal| self.projection.camera.glide_towards(goal, share));
        self.flight = self.flight.filter(|_| is_on_its_way);
        is_on_its_way
    }

    /// For when the user takes the camera over.
    pub fn stop_gliding(&mut self) {
        (self.follows, self.flight) = (false, None);
    }

    pub fn pan(&mut self, pixels: DVec2) {
        self.stop_gliding();
        self.projection.camera.pan(pixels);
    }

    pub fn look_at(&mut self, point: Position) {
        self.stop_gliding();
        self.projection.camera.look_at(point);
    }

    pub fn zoom_about(&mut self, pixel: DVec2, factor: f64) {
        self.stop_gliding();
        let camera = &mut self.projection.camera;
        camera.zoom_about(pixel, factor, 0.8 * camera.zoom_to_fit(self.whole));
    }

    pub fn zoom_to(&mut self, zoom: f64) {
        self.zoom_about(self.camera().viewport / 2.0, zoom / self.camera().zoom());
    }

    /// Zooms in, if need be, until single cells are easy to see.
    pub fn come_close(&mut self) {
        let zoom = (DRAWING_ZOOM * self.projection.pixels_per_point).round();
        self.zoom_to(zoom.max(self.camera().zoom()));
    }
}
