//! Moving one tab's camera: by hand, to fit the pattern, after it and along with it.

use std::time::Duration;

use egui::Pos2;
use glam::DVec2;

use super::projection::Projection;
use crate::editor::{PatternId, Status};
use crate::engine::{MAX_UNSCALED_LEVEL, Observer};
use crate::geometry::{Point, Rect};
use crate::rule::Topology;
use crate::view::{Camera, Position, Ride};

/// Points to a cell at which it is easy to draw.
const DRAWING_ZOOM: f64 = 24.0;
/// Following closes most of the gap in so long.
const GLIDE_TIME: f64 = 0.2;
/// Zooming out ends when the whole grid or pattern fills so much of the view; less if it repeats.
const LEAST_FILL: [f64; 2] = [0.8, 0.2];

#[derive(Clone, Copy)]
struct Riding {
    ride: Ride,
    pattern: PatternId,
    /// The generation that it began at, and the one that the camera has got to.
    since: u64,
    now: u64,
}

/// A torus that is shown with its copies.
#[derive(Clone, Copy)]
struct Tiling {
    torus: Rect,
    /// The camera is kept over the torus itself, where clicks count, by moving it whole copies at a
    /// time. The picture lies so much further on, and notices nothing.
    offset: Point,
}

#[derive(Clone)]
pub(in crate::app) struct Navigator {
    pub projection: Projection,
    pub follows: bool,
    /// What the camera is gliding to.
    pub flight: Option<Rect>,
    /// The [`Status::opened`] and the grid that the camera was last set for.
    pub framed: (u64, Option<Topology>),
    riding: Option<Riding>,
    tiling: Option<Tiling>,
    /// The pattern with a border.
    subject: Rect,
    /// Zooming out ends a little beyond this.
    whole: Rect,
    /// The window's size in pixels, when it was last laid out.
    window: Option<DVec2>,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::new(DVec2::splat(512.0));
        let patch = Rect::centred(Point::splat(32));
        Self {
            projection: Projection { camera, corner: DVec2::ZERO, pixels_per_point: 1.0 },
            follows: false,
            flight: None,
            framed: (0, None),
            riding: None,
            tiling: None,
            subject: patch,
            whole: patch,
            window: None,
        }
    }
}

fn with_border(grid: Rect) -> Rect {
    grid.expanded(grid.size() / 64)
}

/// The pattern with a border; with no cells, the grid or a patch to draw on.
fn subject(status: &Status) -> Rect {
    let grid = status.rule.topology().bounded();
    let Some(bounds) = status.extents.with_marks.bounds else {
        return grid.unwrap_or(Rect::centred(Point::splat(32)));
    };
    let framed = bounds.expanded((bounds.size() / 24 + 1).max((24 - bounds.size()) / 2));
    // A grid that is not much larger than its pattern is shown whole.
    grid.filter(|grid| grid.area() <= framed.area().saturating_mul(4)).map_or(framed, with_border)
}

impl Navigator {
    pub fn camera(&self) -> &Camera {
        &self.projection.camera
    }

    /// The one that the picture is made and drawn for.
    pub fn picture_camera(&self) -> Camera {
        self.camera().moved(self.tiling.map_or(Point::ZERO, |tiling| tiling.offset).into())
    }

    /// Takes in where the canvas lies. Unless the window itself has changed, the cells stay where they are in it.
    pub fn lay_out(&mut self, context: &egui::Context, area: egui::Rect) {
        let scale = f64::from(context.pixels_per_point());
        let pixel = |at: Pos2| (DVec2::new(at.x.into(), at.y.into()) * scale).round();
        let Projection { camera, corner, pixels_per_point } = &mut self.projection;
        let before = (*corner + camera.viewport / 2.0, *pixels_per_point);
        *corner = pixel(area.min);
        *pixels_per_point = scale;
        camera.viewport = (pixel(area.max) - *corner).max(DVec2::ONE);
        // The bars take a frame to find their heights.
        let window = (context.cumulative_frame_nr() > 0).then(|| pixel(context.content_rect().max));
        if std::mem::replace(&mut self.window, window) == window
            && window.is_some()
            && before.1 == scale
        {
            camera.pan(before.0 - (*corner + camera.viewport / 2.0));
        }
    }

    /// Takes in what there is to look at, and whether a torus `repeats`. It always does for a ride.
    pub fn review(&mut self, status: &Status, repeats: bool) {
        let camera = &mut self.projection.camera;
        let topology = status.rule.topology();
        camera.lattice = status.rule.lattice();
        self.subject = subject(status);
        self.whole = topology
            .bounded()
            .unwrap_or(status.loose_bounds.expanded(status.loose_bounds.size() / 4));

        self.riding.take_if(|riding| riding.pattern != status.pattern);
        if let Some(Riding { ride, now, .. }) = &mut self.riding {
            *camera = camera
                .moved(ride.drift(std::mem::replace(now, status.generation), status.generation));
        }
        let can_repeat = camera.zoom() * f64::from(1 << MAX_UNSCALED_LEVEL) >= 1.0;
        let torus =
            topology.plain_torus().filter(|_| can_repeat && (repeats || self.riding.is_some()));
        let kept = self.tiling.filter(|tiling| Some(tiling.torus) == torus);
        self.tiling = kept.or(torus.map(|torus| Tiling { torus, offset: Point::ZERO }));
    }

    /// Keeps its view for the pattern of another tab.
    pub fn adopt(&mut self, status: &Status) {
        self.framed = (status.opened, Some(status.rule.topology()));
        let pattern = status.pattern;
        let generation = status.generation;
        self.riding = self.riding.map(|riding| Riding {
            pattern,
            since: generation,
            now: generation,
            ..riding
        });
    }

    pub fn repeats(&self) -> bool {
        self.tiling.is_some()
    }

    /// Makes the copy of a torus under this pixel the torus itself. Returns how far its cells move.
    pub fn come_home(&mut self, pixel: DVec2) -> Point {
        let camera = &mut self.projection.camera;
        let Some(Tiling { torus, offset }) =
            self.tiling.as_mut().filter(|_| !self.follows && self.flight.is_none())
        else {
            return Point::ZERO;
        };
        let cell = camera.cell_at(pixel);
        let shift = torus.wrap(cell) - cell;
        *camera = camera.moved(shift.into());
        *offset = Some(*offset - shift)
            .filter(|offset| offset.abs().max_element() < Observer::REPEAT_REACH / 2)
            .unwrap_or_default();
        shift
    }

    pub fn fit(&mut self) {
        self.projection.camera.fit(self.subject);
    }

    /// Shows all of a bounded grid.
    pub fn fit_grid(&mut self) {
        self.projection.camera.fit(with_border(self.whole));
    }

    pub fn start_riding(&mut self, ride: Ride, status: &Status) {
        self.stop_gliding();
        let subject = status.selection.or(status.extents.live.bounds);
        subject
            .into_iter()
            .for_each(|rect| self.projection.camera.look_at(Position::middle_of(rect)));
        self.riding = Some(Riding {
            ride,
            pattern: status.pattern,
            since: status.generation,
            now: status.generation,
        });
    }

    /// False if it was not riding.
    pub fn stop_riding(&mut self) -> bool {
        self.riding.take().is_some()
    }

    pub fn ride(&self) -> Option<Ride> {
        self.riding.map(|riding| riding.ride)
    }

    /// The picture's camera as it would be at the start of a ride, with that ride and generation. It
    /// stays the same from one generation to the next.
    pub fn resting_camera(&self) -> (Camera, Option<(Ride, u64)>) {
        let back = self
            .riding
            .map_or(Position::default(), |Riding { ride, since, now, .. }| ride.drift(now, since));
        (self.picture_camera().moved(back), self.riding.map(|riding| (riding.ride, riding.since)))
    }

    /// Moves the camera on its flight, or after the pattern. True while it has some way to go.
    pub fn glide(&mut self, elapsed: Duration) -> bool {
        let share = 1.0 - (-elapsed.as_secs_f64().min(0.1) / GLIDE_TIME).exp();
        let subject = self.subject;
        self.follows &= self.flight.is_none();
        let goal = self.flight.or(self.follows.then(|| subject.expanded(subject.size() / 16)));
        self.riding.take_if(|_| goal.is_some());
        let is_on_its_way =
            goal.is_some_and(|goal| self.projection.camera.glide_towards(goal, share));
        self.flight = self.flight.filter(|_| is_on_its_way);
        is_on_its_way
    }

    /// For when the user takes the camera over.
    pub fn stop_gliding(&mut self) {
        self.follows = false;
        self.flight = None;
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
        let least_fill = LEAST_FILL[usize::from(self.repeats())];
        let camera = &mut self.projection.camera;
        camera.zoom_about(pixel, factor, least_fill * camera.zoom_to_fit(self.whole));
    }

    pub fn zoom_to(&mut self, zoom: f64) {
        self.zoom_about(self.camera().viewport / 2.0, zoom / self.camera().zoom());
        self.projection.camera.align();
    }

    /// Zooms in, if need be, until single cells are easy to see.
    pub fn come_close(&mut self) {
        let zoom = (DRAWING_ZOOM * self.projection.pixels_per_point).round();
        self.zoom_to(zoom.max(self.camera().zoom()));
    }
}
