//! What is drawn over the cells: the selection, the ghost and the brush.

use std::sync::Arc;

use egui::{Color32, Painter, Pos2, Shape, Stroke, TextureHandle, pos2};

use super::pointer::{Gesture, Pointer};
use super::preview_picture::{fill, runs};
use super::projection::Projection;
use crate::app::action::Action;
use crate::app::state::UiState;
use crate::app::widgets::thumbnail;
use crate::cells::{Cells, Region};
use crate::editor::{PasteMode, Selection};
use crate::geometry::{Point, Rect};
use crate::view::Palette;
use crate::view::theme::{self, ACCENT, GHOST, PANEL, WARNING};

/// The most copies of a repeated torus on which the selection is drawn, along each axis.
const MAX_COPIES: i64 = 6;

#[derive(Default)]
pub(super) struct Overlay {
    /// The cells of the last ghost, with their texture.
    ghost: Option<(Arc<Region>, TextureHandle)>,
}

/// Clips `rect` to a little more than the view. Far corners would be beyond the precision of `f32`.
fn clip_to_view(projection: &Projection, rect: Rect) -> Option<Rect> {
    let visible = projection.camera.visible();
    rect.intersection(visible.expanded(visible.size() / 64 + 2))
}

/// A dark line, and a light one to draw over it. Together they show against any cells.
fn outline_strokes() -> [Stroke; 2] {
    let light = ACCENT.lerp_to_gamma(Color32::WHITE, 0.6);
    [Stroke::new(4.0, PANEL.gamma_multiply(0.85)), Stroke::new(1.5, light)]
}

/// Fills `rect`, and outlines it.
fn outline(painter: &Painter, projection: &Projection, rect: Rect, fill: Color32) {
    if let Some(corners) = clip_to_view(projection, rect).map(|rect| projection.corners(rect)) {
        let [dark, light] = outline_strokes();
        painter.add(Shape::convex_polygon(corners.into(), fill, dark));
        painter.add(Shape::closed_line(corners.into(), light));
    }
}

/// Fills a selection of any shape, and outlines it.
fn outline_shape(painter: &Painter, projection: &Projection, shape: &Selection, fill: Color32) {
    if let &[rect] = shape.parts() {
        return outline(painter, projection, rect, fill);
    }
    let Some(view) = clip_to_view(projection, shape.bounds()) else { return };
    for part in shape.parts().iter().filter_map(|part| part.intersection(view)) {
        painter.add(Shape::convex_polygon(projection.corners(part).into(), fill, Stroke::NONE));
    }
    let position =
        |corner: Point| projection.position_of(corner.clamp(view.min(), view.end()).into());
    let lines = shape.outline();
    for stroke in outline_strokes() {
        lines.iter().for_each(|line| _ = painter.line_segment(line.map(position), stroke));
    }
}

/// Draws the selection where its cells show. On a torus that may be on both sides of the seam, and
/// on every copy.
fn paint_selection(
    painter: &Painter,
    projection: &Projection,
    selection: &Selection,
    fill: Color32,
    state: &UiState,
) {
    let topology = state.status.rule.topology();
    let Some(torus) = topology.plain_torus() else {
        return outline_shape(painter, projection, selection, fill);
    };
    if state.is_on(Action::Repeat) {
        let visible = projection.camera.visible();
        let nearest = selection.copy_near(visible.min() + visible.size() / 2, topology);
        let laps = (visible.size() / torus.size() / 2 + 1).min(Point::splat(MAX_COPIES / 2));
        for lap in Rect::spanning(-laps, laps).cells() {
            outline_shape(painter, projection, &nearest.translated(lap * torus.size()), fill);
        }
    } else if torus.encloses(selection.bounds()) {
        outline_shape(painter, projection, selection, fill);
    } else {
        selection
            .rects_on(topology)
            .into_iter()
            .for_each(|rect| outline(painter, projection, rect, fill));
    }
}

/// Frames the object that has made a command fail.
fn paint_fault(painter: &Painter, projection: &Projection, object: Rect) {
    if let Some(rect) = clip_to_view(projection, object.expanded(Point::ONE)) {
        painter.add(Shape::closed_line(projection.corners(rect).into(), Stroke::new(3.0, WARNING)));
    }
}

/// Draws a few cells that may be added to the pattern, in the ghost's colour.
pub(super) fn paint_piece(painter: &Painter, projection: &Projection, piece: &Cells) {
    fill(painter, projection, &runs(&piece.to_vec()), GHOST);
    piece
        .bounds()
        .into_iter()
        .for_each(|rect| outline(painter, projection, rect, Color32::TRANSPARENT));
}

/// Covers everything outside `rect` with a translucent `colour`.
fn fade_outside(painter: &Painter, projection: &Projection, rect: Rect, colour: Color32) {
    let Some(inner) = clip_to_view(projection, rect) else { return };
    let Some(outer) = clip_to_view(projection, Rect::PLANE) else { return };
    let mut mesh = egui::Mesh::default();
    for corner in [outer, inner].into_iter().flat_map(|rect| projection.corners(rect)) {
        mesh.colored_vertex(corner, colour);
    }
    for (corner, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        mesh.indices.extend([corner, next, 4 + corner, next, 4 + next, 4 + corner]);
    }
    painter.add(mesh);
}

/// Draws a ring round the differences between two tabs, if they are too small to spot.
pub(super) fn ring_if_small(
    painter: &Painter,
    projection: &Projection,
    differences: Rect,
    palette: Palette,
) {
    const RADIUS: f32 = 18.0;
    let extent = egui::Rect::from_points(&projection.corners(differences));
    if extent.size().length() < RADIUS && projection.cell_side() < 6.0 {
        let [_, colour, _] = palette.comparison_colours();
        painter.circle_stroke(extent.center(), RADIUS, Stroke::new(2.0, theme::colour(colour)));
    }
}

impl Overlay {
    pub fn paint(
        &mut self,
        painter: &Painter,
        projection: &Projection,
        pointer: &Pointer,
        state: &UiState,
    ) {
        let status = state.status;
        let background = theme::colour(state.look.palette_for(&status.rule).dead());
        if let Some(selection) = &status.selection {
            let is_one_rect = |rect: &Rect| {
                status.rule.topology().extent().encloses(*rect) && !state.is_on(Action::Repeat)
            };
            if let Some(rect) = selection.as_rect().filter(is_one_rect)
                && state.is_on(Action::Select)
                && status.ghost.is_none()
            {
                fade_outside(painter, projection, rect, background.gamma_multiply(0.45));
            }
            paint_selection(painter, projection, selection, ACCENT.gamma_multiply(0.06), state);
            if let Some(Gesture::Move { from, to }) = pointer.gesture() {
                let moved = selection.translated(to - from);
                paint_selection(painter, projection, &moved, ACCENT.gamma_multiply(0.3), state);
            }
        }
        if let Some(Gesture::Line { from, to }) = pointer.gesture() {
            let width = (pointer.brush_size as f32 * projection.cell_side()).max(1.5);
            let ends = [from, to].map(|cell| projection.middle_of(cell));
            painter.line_segment(ends, Stroke::new(width, ACCENT.gamma_multiply(0.6)));
        }
        if let Some(ghost) = &status.ghost {
            let place = ghost.rect_at(pointer.ghost_anchor(&projection.camera));
            // Cells that the paste will replace are almost hidden. In the other paste modes they
            // only fade, so that the ghost shows among them.
            let opacity = if status.paste_mode == PasteMode::Copy { 0.9 } else { 0.4 };
            outline(painter, projection, place, background.gamma_multiply(opacity));
            self.paint_ghost(painter, &ghost.cells, projection.corners(place));
            status.at_fault.into_iter().for_each(|object| {
                paint_fault(painter, projection, object.translated(place.min()))
            });
            return;
        }
        status.at_fault.into_iter().for_each(|object| paint_fault(painter, projection, object));
        if let Some(pixel) = pointer.pixel.filter(|_| state.has_brush()) {
            let cell = projection.camera.cell_at(pixel);
            let footprint = pointer.pen().footprint(cell);
            if let Some(corners) = projection.triangle(cell).filter(|_| footprint.area() == 1) {
                painter.add(Shape::closed_line(corners.into(), Stroke::new(1.5, ACCENT)));
            } else {
                outline(painter, projection, footprint, Color32::TRANSPARENT);
            }
        }
    }

    fn paint_ghost(&mut self, painter: &Painter, cells: &Arc<Region>, corners: [Pos2; 4]) {
        self.ghost.take_if(|(kept, _)| !Arc::ptr_eq(kept, cells));
        let upload = || (cells.clone(), thumbnail(painter.ctx(), cells, 2048));
        let (_, texture) = self.ghost.get_or_insert_with(upload);
        let mut mesh = egui::Mesh::with_texture(texture.id());
        let uvs = [pos2(0.0, 0.0), pos2(1.0, 0.0), pos2(1.0, 1.0), pos2(0.0, 1.0)];
        for (pos, uv) in corners.into_iter().zip(uvs) {
            mesh.vertices.push(egui::epaint::Vertex { pos, uv, color: GHOST });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}
