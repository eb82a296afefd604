//! Moves one tab's camera. Besides panning and zooming, the camera can glide to a goal, follow the
//! pattern's bounding box, or ride along with a spaceship so that it seems to stand still.

use std::time::Duration;

use egui::Pos2;
use glam::DVec2;

use super::projection::Projection;
use crate::analysis::Cycle;
use crate::editor::{PatternId, Revision, Selection, Status};
use crate::engine::{MAX_UNSCALED_LEVEL, Observer};
use crate::geometry::{Point, Rect};
use crate::rule::Topology;
use crate::script::LayerView;
use crate::view::{Camera, Position, Ride};

/// The zoom at which it is easy to draw, in points per cell.
const DRAWING_ZOOM: f64 = 24.0;
/// The time in which a glide closes all but 1/e of the gap to its goal.
const GLIDE_SECONDS: f64 = 0.05;
/// A glide starts with this much of its time done, so that the next frame already shows it.
const GLIDE_HEAD_START: Duration = Duration::from_millis(16);
/// The same as [`GLIDE_SECONDS`], for following the pattern.
const FOLLOW_SECONDS: f64 = 0.2;
/// The period of a ride at a script's speed. Every period up to 16 divides it.
const TRACK_PERIOD: u64 = 720_720;
/// Zooming out stops when the whole grid or pattern fills this fraction of the view.
const MIN_FILL: f64 = 0.8;
const MIN_FILL_WHEN_REPEATING: f64 = 0.2;

#[derive(Clone, Copy)]
struct Riding {
    ride: Ride,
    pattern: PatternId,
    /// The generation at which the ride began.
    since: u64,
    /// The generation that the camera has been moved to.
    now: u64,
    /// Whether the pattern's script began the ride, which then ends once the user moves the camera.
    is_scripted: bool,
}

impl Riding {
    fn start(ride: Ride, status: &Status) -> Self {
        Self {
            ride,
            pattern: status.pattern,
            since: status.generation,
            now: status.generation,
            is_scripted: false,
        }
    }
}

/// A torus that is shown with its copies.
#[derive(Clone, Copy)]
struct Tiling {
    torus: Rect,
    /// The displacement from the camera to the picture's camera, in cells. Clicks count only on the
    /// torus itself, so the camera jumps by whole copies to stay over it. This offset cancels the
    /// jumps, so that the picture is unaffected.
    offset: Point,
}

#[derive(Clone)]
pub(in crate::app) struct Navigator {
    pub projection: Projection,
    pub follows: bool,
    /// Whether the camera takes a moment to get to a goal.
    pub glides: bool,
    /// The camera that is being glided to.
    goal: Option<Camera>,
    /// Whether the camera is as fitting left it. The pattern then stays in view when a panel opens.
    is_fitted: bool,
    /// The bounding box of the pattern's cells.
    bounds: Option<Rect>,
    /// The [`Status::patterns_opened`] that the camera was last set for.
    pub opened: u64,
    /// The grid that the camera was last set for.
    pub grid: Option<Topology>,
    /// The revision of the last view that a script has moved the camera to.
    scripted: Option<Revision>,
    riding: Option<Riding>,
    tiling: Option<Tiling>,
    /// The rectangle that fitting and following show. See [`subject`].
    subject: Rect,
    /// The grid, or on the plane the pattern's surroundings. Zooming out stops a little beyond it.
    whole: Rect,
    /// The window's size in pixels, when the canvas was last laid out.
    window: Option<DVec2>,
}

impl Default for Navigator {
    fn default() -> Self {
        let camera = Camera::new(DVec2::splat(512.0));
        let square = Rect::centred(Point::splat(32));
        Self {
            projection: Projection { camera, corner: DVec2::ZERO, pixels_per_point: 1.0 },
            follows: false,
            glides: false,
            goal: None,
            is_fitted: false,
            bounds: None,
            opened: 0,
            grid: None,
            scripted: None,
            riding: None,
            tiling: None,
            subject: square,
            whole: square,
            window: None,
        }
    }
}

fn with_border(grid: Rect) -> Rect {
    grid.expanded(grid.size() / 64)
}

/// The pattern with a border. If there are no cells, the grid or a small square to draw on.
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

    /// The camera that the picture is made and drawn for. It differs only on a repeated torus.
    pub fn picture_camera(&self) -> Camera {
        self.camera().moved(self.tiling.map_or(Point::ZERO, |tiling| tiling.offset).into())
    }

    /// Sets the canvas's place in the window. When a panel opens or closes, the cells stay where
    /// they are on the screen. When the window's size or scale changes, the centre stays instead.
    pub fn lay_out(&mut self, context: &egui::Context, area: egui::Rect) {
        let was_in_view = self.shows_whole_pattern();
        let scale = f64::from(context.pixels_per_point());
        let pixel = |at: Pos2| (DVec2::new(at.x.into(), at.y.into()) * scale).round();
        let Projection { camera, corner, pixels_per_point } = &mut self.projection;
        let old_centre = *corner + camera.viewport / 2.0;
        let old_scale = *pixels_per_point;
        *corner = pixel(area.min);
        *pixels_per_point = scale;
        camera.viewport = (pixel(area.max) - *corner).max(DVec2::ONE);
        // The bars take a frame to find their heights.
        let window = (context.cumulative_frame_nr() > 0).then(|| pixel(context.content_rect().max));
        let old_window = std::mem::replace(&mut self.window, window);
        let viewport = camera.viewport;
        let stays_on_screen = window.is_some() && old_window == window && old_scale == scale;
        let shift =
            if stays_on_screen { old_centre - (*corner + viewport / 2.0) } else { DVec2::ZERO };
        for camera in self.cameras() {
            camera.viewport = viewport;
            camera.pan(shift);
        }
        if self.is_fitted && was_in_view && !self.shows_whole_pattern() {
            self.glide_to_fit();
        }
    }

    /// Whether all the cells are in view, once any glide has ended.
    fn shows_whole_pattern(&self) -> bool {
        let visible = self.goal.unwrap_or(*self.camera()).visible();
        self.bounds.is_some_and(|bounds| visible.encloses(bounds))
    }

    /// The camera and any goal, for a change that must not affect the glide from one to the other.
    fn cameras(&mut self) -> impl Iterator<Item = &mut Camera> {
        [&mut self.projection.camera].into_iter().chain(&mut self.goal)
    }

    /// Catches up with the pattern's bounds and generation. A torus is shown with its copies if
    /// `repeats` is set, and always during a ride.
    pub fn update_from(&mut self, status: &Status, repeats: bool) {
        let topology = status.rule.topology();
        self.cameras().for_each(|camera| camera.lattice = status.rule.lattice());
        self.subject = subject(status);
        self.bounds = status.extents.with_marks.bounds;
        let bounds = status.loose_bounds;
        self.whole = topology.bounded().unwrap_or(bounds.expanded(bounds.size() / 4));

        self.riding.take_if(|riding| riding.pattern != status.pattern);
        if let Some(Riding { ride, now, .. }) = &mut self.riding {
            let by =
                ride.displacement(std::mem::replace(now, status.generation), status.generation);
            self.cameras().for_each(|camera| *camera = camera.moved(by));
        }
        let can_repeat = self.camera().zoom() * f64::from(1 << MAX_UNSCALED_LEVEL) >= 1.0;
        let torus =
            topology.plain_torus().filter(|_| can_repeat && (repeats || self.riding.is_some()));
        let kept = self.tiling.filter(|tiling| Some(tiling.torus) == torus);
        self.tiling = kept.or(torus.map(|torus| Tiling { torus, offset: Point::ZERO }));
    }

    /// Hands this view over to another tab's pattern, which then is not fitted afresh.
    pub fn hand_over_to(&mut self, status: &Status) {
        self.opened = status.patterns_opened;
        self.grid = Some(status.rule.topology());
        self.riding = self.ride().map(|ride| Riding::start(ride, status));
    }

    /// The view as a script knows it, at the nearest of its magnifications.
    pub fn layer_view(&self) -> LayerView {
        let camera = self.camera();
        let magnification = (camera.zoom().log2().round() as i32).min(LayerView::MAX_MAGNIFICATION);
        LayerView { centre: (camera.centre() + DVec2::splat(0.5)).cell, magnification }
    }

    /// Moves to the view that a script has set, if that is new.
    pub fn follow_script(&mut self, status: &Status) {
        if let Some((revision, view)) = status.scripted_look.view
            && self.scripted.replace(revision) != Some(revision)
        {
            self.goal = None;
            self.is_fitted = false;
            let camera = &mut self.projection.camera;
            camera.look_at(view.centre.into());
            camera.set_zoom(f64::from(view.magnification).exp2());
            camera.align();
        }
    }

    pub fn repeats(&self) -> bool {
        self.tiling.is_some()
    }

    /// Moves the camera by whole copies of a repeated torus, so that the torus itself lies under
    /// `pixel`. Returns the displacement in cells. Does nothing while following.
    pub fn wrap_onto_torus(&mut self, pixel: DVec2) -> Point {
        let cell = self.camera().cell_at(pixel);
        let Some(Tiling { torus, offset }) = self.tiling.as_mut().filter(|_| !self.follows) else {
            return Point::ZERO;
        };
        let shift = torus.wrap(cell) - cell;
        *offset = Some(*offset - shift)
            .filter(|offset| offset.abs().max_element() < Observer::REPEAT_REACH / 2)
            .unwrap_or_default();
        self.cameras().for_each(|camera| *camera = camera.moved(shift.into()));
        shift
    }

    pub fn fit(&mut self) {
        self.goal = None;
        self.is_fitted = true;
        self.projection.camera.fit(self.subject);
    }

    pub fn glide_to_fit(&mut self) {
        let subject = self.subject;
        self.riding.take_if(|riding| riding.is_scripted);
        self.is_fitted = true;
        self.glide_by(|camera| camera.fit(subject));
    }

    /// Glides to show `rect`, and stops following and riding.
    pub fn glide_to(&mut self, rect: Rect) {
        self.take_over();
        self.riding = None;
        self.glide_by(|camera| camera.fit(rect));
    }

    /// Moves a camera that has been fitted to a new pattern as the pattern's LifeViewer script asks.
    pub fn set_up(&mut self, status: &Status) {
        let setup = &status.description.setup;
        let camera = &mut self.projection.camera;
        if let Some(bounds) = status.extents.with_marks.bounds
            && (setup.zoom.is_some() || setup.centre != [None; 2])
        {
            self.is_fitted = false;
            let min_zoom = MIN_FILL * camera.zoom_to_fit(self.whole) / 64.0;
            camera.set_zoom(
                setup
                    .zoom
                    .map_or(camera.zoom(), |zoom| zoom * self.projection.pixels_per_point)
                    .max(min_zoom),
            );
            let offset = DVec2::from(setup.centre.map(Option::unwrap_or_default));
            camera.look_at(Position::from(bounds.min() + bounds.size() / 2) + offset);
            camera.align();
        }
        if let Some(velocity) = setup.track {
            let displacement =
                (velocity.clamp_length_max(1000.0) * TRACK_PERIOD as f64).round().as_i64vec2();
            let ride = Ride(Cycle { period: TRACK_PERIOD, displacement });
            let start = *status.timeline.start();
            self.is_fitted = false;
            self.riding = Some(Riding {
                since: start,
                now: start,
                is_scripted: true,
                ..Riding::start(ride, status)
            });
        }
    }

    /// Glides to `rect`, unless it is in view and its cells are large enough to make out.
    pub fn bring_into_view(&mut self, rect: Rect) {
        if !self.camera().visible().encloses(rect) || self.projection.cell_side() < 2.0 {
            self.glide_to(rect.expanded(Point::splat(24)));
        }
    }

    pub fn fit_grid(&mut self) {
        self.goal = None;
        self.projection.camera.fit(with_border(self.whole));
    }

    pub fn start_riding(&mut self, ride: Ride, status: &Status) {
        self.stop_gliding();
        if let Some(subject) =
            status.selection.as_ref().map(Selection::bounds).or(status.extents.live.bounds)
        {
            self.projection.camera.look_at(Position::middle_of(subject));
        }
        self.riding = Some(Riding::start(ride, status));
    }

    pub fn stop_riding(&mut self) {
        self.riding = None;
    }

    pub fn ride(&self) -> Option<Ride> {
        self.riding.map(|riding| riding.ride)
    }

    /// The picture's camera, moved back to where the ride began, with the ride and its first
    /// generation. Unlike the camera itself, this stays the same from one generation to the next.
    pub fn camera_at_ride_start(&self) -> (Camera, Option<(Ride, u64)>) {
        let back = self.riding.map(|Riding { ride, since, now, .. }| ride.displacement(now, since));
        let camera = self.picture_camera().moved(back.unwrap_or_default());
        (camera, self.riding.map(|riding| (riding.ride, riding.since)))
    }

    /// Moves the camera towards its goal, or after the pattern. Returns whether it still moves.
    pub fn glide(&mut self, elapsed: Duration) -> bool {
        let share_for = |seconds: f64| 1.0 - (-elapsed.as_secs_f64().min(0.1) / seconds).exp();
        let camera = &mut self.projection.camera;
        if let Some(goal) = self.goal {
            *camera = camera.towards(goal, share_for(GLIDE_SECONDS));
            if !self.glides || camera.is_near(goal) {
                *camera = goal;
                self.goal = None;
            }
            return true;
        }
        self.riding.take_if(|_| self.follows);
        let framed = self.subject.expanded(self.subject.size() / 16);
        self.follows && camera.glide_towards(framed, share_for(FOLLOW_SECONDS))
    }

    /// Glides to the camera that `change` makes of the last goal, so that quick moves add up.
    fn glide_by(&mut self, change: impl FnOnce(&mut Camera)) {
        let was_gliding = self.goal.is_some();
        change(self.goal.get_or_insert(self.projection.camera));
        self.glide(if was_gliding { Duration::ZERO } else { GLIDE_HEAD_START });
    }

    /// Ends whatever moves the camera without being asked, since the user is moving it.
    fn take_over(&mut self) {
        self.follows = false;
        self.is_fitted = false;
        self.riding.take_if(|riding| riding.is_scripted);
    }

    /// Holds the camera where it is now.
    pub fn stop_gliding(&mut self) {
        self.take_over();
        self.goal = None;
    }

    pub fn glide_pan(&mut self, pixels: DVec2) {
        self.take_over();
        self.glide_by(|camera| camera.pan(pixels));
    }

    pub fn glide_zoom(&mut self, pixel: DVec2, factor: f64) {
        self.take_over();
        let min_zoom = self.min_zoom();
        self.glide_by(|camera| camera.zoom_about(pixel, factor, min_zoom));
    }

    fn min_zoom(&self) -> f64 {
        let min_fill = if self.repeats() { MIN_FILL_WHEN_REPEATING } else { MIN_FILL };
        min_fill * self.camera().zoom_to_fit(self.whole)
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
        let min_zoom = self.min_zoom();
        self.projection.camera.zoom_about(pixel, factor, min_zoom);
    }

    pub fn zoom_to(&mut self, zoom: f64) {
        self.zoom_about(self.camera().viewport / 2.0, zoom / self.camera().zoom());
        self.projection.camera.align();
    }

    /// Zooms in, if need be, until single cells are easy to see.
    pub fn zoom_in_to_draw(&mut self) {
        let zoom = (DRAWING_ZOOM * self.projection.pixels_per_point).round();
        self.zoom_to(zoom.max(self.camera().zoom()));
    }
}
