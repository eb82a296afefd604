//! Moving the camera: by hand, to fit the pattern, and after it.

use std::time::Duration;

use glam::DVec2;

use super::shell::Shell;
use crate::geometry::{Point, Rect};

/// Points to a cell at which it is easy to draw.
const DRAWING_ZOOM: f64 = 24.0;
/// Following closes most of the gap in so long.
const GLIDE_TIME: f64 = 0.2;

impl Shell {
    /// The pattern with a border; with no cells, the grid or a patch to draw on.
    fn subject(&self) -> Rect {
        let status = self.editor.status();
        let grid = status.rule.topology().bounded();
        let Some(bounds) = status.extent.bounds else {
            return grid.unwrap_or(Rect::centred(Point::splat(32)));
        };
        let framed = bounds.expanded((bounds.size() / 24 + 1).max((24 - bounds.size()) / 2));
        // A grid that is not much larger than its pattern is shown whole.
        grid.filter(|grid| grid.area() <= 4 * framed.area())
            .map_or(framed, |grid| grid.expanded(grid.size() / 64))
    }

    pub(super) fn fit(&mut self) {
        self.viewer.camera.fit(self.subject());
    }

    /// Moves the camera on its flight, or after the pattern. True while it has some way to go.
    pub(super) fn glide(&mut self, elapsed: Duration) -> bool {
        let share = 1.0 - (-elapsed.as_secs_f64().min(0.1) / GLIDE_TIME).exp();
        let subject = self.subject();
        self.follows &= self.flight.is_none();
        let goal = self.flight.or(self.follows.then(|| subject.expanded(subject.size() / 16)));
        let is_on_its_way = goal.is_some_and(|goal| self.viewer.camera.glide_towards(goal, share));
        self.flight = self.flight.filter(|_| is_on_its_way);
        is_on_its_way
    }

    /// For when the user takes the camera over.
    pub(super) fn stop_gliding(&mut self) {
        (self.follows, self.flight) = (false, None);
    }

    pub(super) fn pan(&mut self, pixels: DVec2) {
        self.stop_gliding();
        self.viewer.camera.pan(pixels);
    }

    pub(super) fn zoom_about(&mut self, pixel: DVec2, factor: f64) {
        self.stop_gliding();
        let status = self.editor.status();
        let whole = status
            .rule
            .topology()
            .bounded()
            .unwrap_or(status.area.expanded(status.area.size() / 2));
        let camera = &mut self.viewer.camera;
        camera.zoom_about(pixel, factor, 0.8 * camera.zoom_to_fit(whole));
    }

    pub(super) fn zoom_to(&mut self, zoom: f64) {
        self.zoom_about(self.viewer.camera.viewport / 2.0, zoom / self.viewer.camera.zoom());
    }

    /// Zooms in, if need be, until single cells are easy to see.
    pub(super) fn come_close(&mut self) {
        let zoom = (DRAWING_ZOOM * f64::from(self.canvas.pixels_per_point)).round();
        self.zoom_to(zoom.max(self.viewer.camera.zoom()));
    }
}
