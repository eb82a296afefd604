//! Draws a preview over the cells: its envelope, what is gained and lost, and arrows for spaceships.

use egui::{Color32, Mesh, Painter, Pos2, Shape, Stroke, Vec2};

use super::projection::Projection;
use crate::analysis::preview::{Escape, Preview};
use crate::geometry::{Point, Rect};
use crate::view::theme::PANEL;

/// The colour of what a change brings about, and of what it does away with.
const GAINED: Color32 = Color32::from_rgb(0xc9, 0x8b, 0xff);
const LOST: Color32 = Color32::from_rgb(0xff, 0x45, 0x5c);
/// The most runs of cells that are drawn in each colour, which bounds the time of a frame.
const MAX_RUNS: usize = 20_000;
/// The smallest side of a cell that has room for a dot, in points.
const MIN_DOTTED_SIDE: f32 = 6.0;
/// The length of an arrow, and its distance from its spaceship, in points.
const ARROW_LENGTH: f32 = 30.0;
const ARROW_GAP: f32 = 8.0;
/// How far an arrow stays from the canvas's edges, in points. Cards cover the top and the bottom.
const ARROW_MARGIN: Vec2 = Vec2::new(8.0, 64.0);

/// A preview in the form that is quick to draw.
pub(super) struct PreviewPicture {
    pub summary: String,
    envelope: Vec<Rect>,
    gained: Vec<Rect>,
    lost: Vec<Rect>,
    escapes: Vec<Escape>,
}

/// Joins cells that are in reading order into runs along their rows.
pub(super) fn runs(cells: &[(Point, u8)]) -> Vec<Rect> {
    let runs = cells.chunk_by(|(a, _), (b, _)| *a + Point::X == *b);
    runs.map(|run| Rect::spanning(run[0].0, run[run.len() - 1].0)).collect()
}

impl From<Preview> for PreviewPicture {
    fn from(Preview { summary, envelope, gained, lost, escapes, .. }: Preview) -> Self {
        Self {
            summary,
            envelope: runs(&envelope),
            gained: runs(&gained),
            lost: runs(&lost),
            escapes,
        }
    }
}

fn add_quad(mesh: &mut Mesh, corners: [Pos2; 4], colour: Color32) {
    let first = mesh.vertices.len() as u32;
    corners.into_iter().for_each(|corner| mesh.colored_vertex(corner, colour));
    mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
}

fn in_view(projection: &Projection, runs: &[Rect]) -> impl Iterator<Item = Rect> {
    let visible = projection.camera.visible();
    runs.iter().filter_map(move |run| run.intersection(visible)).take(MAX_RUNS)
}

/// Fills the parts of `runs` that are in view.
pub(super) fn fill(painter: &Painter, projection: &Projection, runs: &[Rect], colour: Color32) {
    let mut mesh = Mesh::default();
    in_view(projection, runs).for_each(|run| add_quad(&mut mesh, projection.corners(run), colour));
    painter.add(mesh);
}

/// Puts a dot on each cell of `runs`, so that the present cells show around them. A dot fills a
/// small cell, and otherwise a `share` of its side.
fn dot(painter: &Painter, projection: &Projection, runs: &[Rect], share: f32, colour: Color32) {
    if projection.cell_side() < MIN_DOTTED_SIDE {
        return fill(painter, projection, runs, colour.gamma_multiply(0.8));
    }
    let mut mesh = Mesh::default();
    for cell in in_view(projection, runs).flat_map(Rect::cells) {
        let middle = projection.middle_of(cell);
        let corners = projection.corners(Rect::of_cell(cell));
        add_quad(&mut mesh, corners.map(|corner| middle.lerp(corner, share)), colour);
    }
    painter.add(mesh);
}

/// Draws an arrow ahead of a spaceship, and the lane that it goes on along. If the arrow would be
/// out of view, it is drawn where the lane leaves the canvas.
fn paint_escape(painter: &Painter, projection: &Projection, escape: Escape) {
    let Escape { bounds, displacement } = escape;
    let ship = egui::Rect::from_points(&projection.corners(bounds));
    let ahead =
        projection.middle_of(bounds.min() + displacement) - projection.middle_of(bounds.min());
    let heading = ahead.normalized();
    // Each axis limits the distances along the lane at which the arrow's tip is in view.
    let view = painter.clip_rect().shrink2(ARROW_MARGIN);
    let mut enters = f32::NEG_INFINITY;
    let mut leaves = f32::INFINITY;
    for axis in 0..2 {
        let [a, b] = [view.min, view.max].map(|edge| (edge - ship.center())[axis] / heading[axis]);
        enters = enters.max(a.min(b));
        leaves = leaves.min(a.max(b));
    }
    if enters >= leaves || !leaves.is_finite() {
        return;
    }
    let along = |distance: f32| ship.center() + heading * distance;
    let nose = ship.size().length() / 2.0 + ARROW_GAP;
    if nose < leaves {
        let lane = [along(nose.max(enters)), along(leaves)];
        painter.extend(Shape::dashed_line(
            &lane,
            Stroke::new(1.0, GAINED.gamma_multiply(0.45)),
            5.0,
            7.0,
        ));
    }
    let tip = along((nose + ARROW_LENGTH).min(leaves));
    let barb = |side: Vec2| tip + (side * 0.6 - heading) * ARROW_LENGTH / 3.0;
    for stroke in [Stroke::new(4.5, PANEL.gamma_multiply(0.8)), Stroke::new(2.0, GAINED)] {
        painter.line_segment([tip - heading * ARROW_LENGTH, tip], stroke);
        painter.line(vec![barb(heading.rot90()), tip, barb(-heading.rot90())], stroke);
    }
}

impl PreviewPicture {
    pub fn paint(&self, painter: &Painter, projection: &Projection) {
        fill(painter, projection, &self.envelope, GAINED.gamma_multiply(0.13));
        dot(painter, projection, &self.gained, 0.66, GAINED);
        dot(painter, projection, &self.lost, 0.5, LOST);
        self.escapes.iter().for_each(|&escape| paint_escape(painter, projection, escape));
    }
}
