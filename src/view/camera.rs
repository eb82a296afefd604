//! The camera, which maps positions on the plane to pixels and back.

use glam::DVec2;

use super::Position;
use crate::geometry::{Point, Rect};
use crate::rule::Lattice;

/// The distance between rows, and how far left of the row above each row is set, in cell widths.
/// These make the hexagons and triangles regular.
fn row_pitch_and_shift(lattice: Lattice) -> (f64, f64) {
    match lattice {
        Lattice::Square => (1.0, 0.0),
        Lattice::Hexagonal => (3_f64.sqrt() / 2.0, 0.5),
        Lattice::Triangular { .. } => (3_f64.sqrt(), 0.0),
    }
}

/// The part of the plane in view. Pixels are physical, and count from the viewport's top left.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Camera {
    /// The position on the plane that is in the middle of the viewport.
    centre: Position,
    /// The width of a cell, in pixels.
    zoom: f64,
    /// The size of the view, in pixels.
    pub viewport: DVec2,
    pub lattice: Lattice,
}

impl Camera {
    pub const MAX_ZOOM: f64 = 64.0;

    pub fn new(viewport: DVec2) -> Self {
        Self { centre: Position::default(), zoom: 16.0, viewport, lattice: Lattice::Square }
    }

    pub fn zoom(&self) -> f64 {
        self.zoom
    }

    pub fn centre(&self) -> Position {
        self.centre
    }

    /// Converts a displacement in pixels to one in cells.
    pub fn to_cells(self, pixels: DVec2) -> DVec2 {
        let DVec2 { x, y } = pixels / self.zoom;
        let (pitch, shift) = row_pitch_and_shift(self.lattice);
        DVec2::new(x + shift * y / pitch, y / pitch)
    }

    fn to_pixels(self, cells: DVec2) -> DVec2 {
        let DVec2 { x, y } = cells * self.zoom;
        let (pitch, shift) = row_pitch_and_shift(self.lattice);
        DVec2::new(x - shift * y, y * pitch)
    }

    pub fn point_at(&self, pixel: DVec2) -> Position {
        self.centre + self.to_cells(pixel - self.viewport / 2.0)
    }

    /// The displacement, in cells, from the top-left corner of `cell` to the point under `pixel`.
    /// Unlike [`Self::point_at`], it is not clamped near the edge of the plane.
    pub(super) fn cells_from(&self, cell: Point, pixel: DVec2) -> DVec2 {
        (self.centre - cell.into()) + self.to_cells(pixel - self.viewport / 2.0)
    }

    pub fn pixel_of(&self, point: Position) -> DVec2 {
        self.viewport / 2.0 + self.to_pixels(point - self.centre)
    }

    /// The cell that is drawn in the pixel that contains the screen `position`.
    pub fn cell_at(&self, position: DVec2) -> Point {
        let point = self.point_at(position.floor() + 0.5);
        match self.lattice {
            Lattice::Square => point.cell,
            Lattice::Hexagonal => self.hexagon_at(point),
            Lattice::Triangular { .. } => {
                let DVec2 { x, y } = point - Position::middle_of_cell(point.cell);
                let half_width = 0.5 + if self.lattice.points_up(point.cell) { y } else { -y };
                point.cell + Point::X * i64::from(x.abs() > half_width) * x.signum() as i64
            }
        }
    }

    fn hexagon_at(&self, point: Position) -> Point {
        let distance =
            |cell: &Point| self.to_pixels(Position::middle_of_cell(*cell) - point).length();
        let around = Rect::new((point + DVec2::splat(-0.5)).cell, Point::splat(2));
        around.cells().min_by(|a, b| distance(a).total_cmp(&distance(b))).expect("there are four")
    }

    /// A rectangle that holds every cell in view.
    pub fn visible(&self) -> Rect {
        let [first, last] = [DVec2::ZERO, self.viewport].map(|pixel| self.point_at(pixel).cell);
        Rect::spanning(first, last).expanded(Point::ONE)
    }

    pub fn look_at(&mut self, point: Position) {
        self.centre = point;
    }

    /// Sets the width of a cell in pixels, and keeps the centre.
    pub fn set_zoom(&mut self, zoom: f64) {
        self.zoom = zoom.min(Self::MAX_ZOOM);
    }

    /// Drags the view, so that the cells move by `pixels` on the screen.
    pub fn pan(&mut self, pixels: DVec2) {
        self.look_at(self.centre + self.to_cells(-pixels));
    }

    /// Zooms by `factor`, keeping the point under `pixel` in place. Zooming out stops at
    /// `min_zoom`, or at the present zoom if that is already lower.
    pub fn zoom_about(&mut self, pixel: DVec2, factor: f64, min_zoom: f64) {
        let from_middle = pixel - self.viewport / 2.0;
        let before = *self;
        self.zoom = (self.zoom * factor).max(min_zoom.min(self.zoom)).min(Self::MAX_ZOOM);
        self.look_at(self.centre + (before.to_cells(from_middle) - self.to_cells(from_middle)));
    }

    /// The width and height of `rect` on the screen, in pixels, at a zoom of 1.
    pub fn span_of(&self, rect: Rect) -> DVec2 {
        Self { zoom: 1.0, ..*self }.to_pixels(rect.size().as_dvec2() * DVec2::new(1.0, -1.0)).abs()
    }

    fn zoom_to_fill(&self, rect: Rect) -> f64 {
        (self.viewport / self.span_of(rect)).min_element()
    }

    /// The zoom at which `rect` just fits in the viewport, up to [`Self::MAX_ZOOM`].
    pub fn zoom_to_fit(&self, rect: Rect) -> f64 {
        self.zoom_to_fill(rect).min(Self::MAX_ZOOM)
    }

    /// Shows all of `rect`. A zoom of 2 or more is rounded down to whole pixels a cell.
    pub fn fit(&mut self, rect: Rect) {
        self.zoom = self.zoom_to_fit(rect);
        self.look_at(Position::middle_of(rect));
        if self.zoom >= 2.0 {
            self.zoom = self.zoom.floor();
            self.align();
        }
    }

    /// Pans by less than a pixel, so that at a whole zoom the cells' borders fall between pixels.
    pub fn align(&mut self) {
        let corner = self.pixel_of(self.centre.cell.into());
        self.pan(corner.floor() - corner);
    }

    /// Shows `rect` as large as the viewport allows, even beyond [`Self::MAX_ZOOM`].
    pub fn fill_with(&mut self, rect: Rect) {
        self.zoom = self.zoom_to_fill(rect);
        self.centre = Position::middle_of(rect);
    }

    /// A camera that shows the same cells in another viewport, and more if that has another shape.
    pub fn scaled_to(self, viewport: DVec2) -> Self {
        Self { zoom: self.zoom * (viewport / self.viewport).min_element(), viewport, ..self }
    }

    /// A camera whose viewport is just the rectangle `pixels` of this camera's viewport.
    pub fn cropped(self, pixels: Rect) -> Self {
        let viewport = pixels.size().as_dvec2();
        Self { centre: self.point_at(pixels.min().as_dvec2() + viewport / 2.0), viewport, ..self }
    }

    pub fn moved(self, by: Position) -> Self {
        Self { centre: self.centre + by, ..self }
    }

    /// The camera that is a `share` of the way to `other`. The zoom changes evenly, about the one
    /// point that both cameras show at the same place.
    pub fn towards(self, other: Self, share: f64) -> Self {
        let zoom = self.zoom * (other.zoom / self.zoom).powf(share);
        // The centre is counted from the closer camera's, where it has to be most exact.
        let (close, far, share) =
            if self.zoom > other.zoom { (self, other, share) } else { (other, self, 1.0 - share) };
        let widening = close.zoom / far.zoom - 1.0;
        let along = if widening > 1e-6 { (close.zoom / zoom - 1.0) / widening } else { share };
        Self { centre: close.centre + (far.centre - close.centre) * along, zoom, ..other }
    }

    /// Whether the two cameras show the same, to within half a pixel.
    pub fn is_near(self, other: Self) -> bool {
        let zoom_error = (self.zoom / other.zoom).ln().abs() * self.viewport.length() / 2.0;
        self.to_pixels(other.centre - self.centre).length() + zoom_error < 0.5
    }

    /// Moves a `share` of the way towards showing `rect`. Returns false once it has arrived.
    pub fn glide_towards(&mut self, rect: Rect, share: f64) -> bool {
        let offset = Position::middle_of(rect) - self.centre;
        let ratio = self.zoom_to_fit(rect) / self.zoom;
        self.zoom *= ratio.powf(share);
        self.look_at(self.centre + offset * share);
        self.to_pixels(offset).length() > 1.0 || ratio.ln().abs() > 0.005
    }
}
