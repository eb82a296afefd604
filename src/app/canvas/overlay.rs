//! What is drawn over the cells: the selection, the ghost and the brush.

use std::sync::Arc;

use egui::{Color32, Painter, Shape, Stroke, TextureHandle};

use super::pointer::{Gesture, Pointer};
use super::projection::Projection;
use crate::app::action::Action;
use crate::app::state::UiState;
use crate::app::widgets::thumbnail;
use crate::cells::Region;
use crate::editor::{Ghost, PasteMode};
use crate::geometry::Rect;
use crate::view::Palette;
use crate::view::theme::{self, ACCENT, PANEL};

/// Unlike any palette's live cells, and faint enough to show what lies under it.
const GHOST: Color32 = Color32::from_rgba_unmultiplied_const(0xff, 0x8a, 0x1f, 200);

#[derive(Default)]
pub(super) struct Overlay {
    /// The picture of the last ghost.
    ghost: Option<(Arc<Region>, TextureHandle)>,
}

/// The part of `rect` that is about in view. Far corners would be beyond the precision of `f32`.
fn near(projection: &Projection, rect: Rect) -> Option<Rect> {
    let visible = projection.camera.visible();
    rect.intersection(visible.expanded(visible.size() / 64 + 2))
}

/// A light line on a dark one, which shows on any cells.
fn outline(painter: &Painter, projection: &Projection, rect: Rect, fill: Color32) {
    if let Some(corners) = near(projection, rect).map(|near| projection.corners(near)) {
        painter.add(Shape::convex_polygon(
            corners.into(),
            fill,
            Stroke::new(4.0, PANEL.gamma_multiply(0.85)),
        ));
        painter.add(Shape::closed_line(
            corners.into(),
            Stroke::new(1.5, ACCENT.lerp_to_gamma(Color32::WHITE, 0.6)),
        ));
    }
}

/// Fades all that lies outside `rect`.
fn veil_around(painter: &Painter, projection: &Projection, rect: Rect, colour: Color32) {
    let Some((inner, outer)) = near(projection, rect).zip(near(projection, Rect::PLANE)) else {
        return;
    };
    let mut mesh = egui::Mesh::default();
    [outer, inner]
        .into_iter()
        .flat_map(|rect| projection.corners(rect))
        .for_each(|corner| mesh.colored_vertex(corner, colour));
    for (corner, next) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
        mesh.indices.extend([corner, next, 4 + corner, next, 4 + next, 4 + corner]);
    }
    painter.add(mesh);
}

/// Rings the differences between two tabs while they are too small to be found.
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
        let palette = state.look.palette_for(&state.status.rule);
        // A selection ends at the edges of a torus, which its copies would hide.
        let torus = state.status.rule.topology().plain_torus();
        if let Some(torus) =
            torus.filter(|_| state.is_on(Action::Repeat) && state.is_on(Action::Select))
        {
            let edges = near(projection, torus).map(|near| projection.corners(near));
            painter.extend(edges.map(|corners| {
                Shape::closed_line(corners.into(), Stroke::new(1.0, Color32::GRAY))
            }));
        }
        if let Some(selection) = state.status.selection {
            if state.is_on(Action::Select) && state.status.ghost.is_none() {
                veil_around(
                    painter,
                    projection,
                    selection,
                    theme::colour(palette.dead()).gamma_multiply(0.45),
                );
            }
            outline(painter, projection, selection, ACCENT.gamma_multiply(0.06));
            if let Some(Gesture::Move { from, to }) = pointer.gesture() {
                outline(
                    painter,
                    projection,
                    selection.translated(to - from),
                    ACCENT.gamma_multiply(0.3),
                );
            }
        }
        if let Some(Gesture::Line { from, to }) = pointer.gesture() {
            let width = (pointer.brush as f32 * projection.cell_side()).max(1.5);
            let ends = [from, to].map(|cell| projection.middle_of(cell));
            painter.line_segment(ends, Stroke::new(width, ACCENT.gamma_multiply(0.6)));
        }
        let hovered = pointer.pixel.map(|pixel| projection.camera.cell_at(pixel));
        match (&state.status.ghost, hovered) {
            (Some(ghost), _) => {
                let place = ghost.around(pointer.aim(&projection.camera));
                // What a copy will replace is all but hidden. Other cells fade, so that the ghost shows among them.
                let cover = if state.status.paste_mode == PasteMode::Copy { 0.9 } else { 0.4 };
                outline(
                    painter,
                    projection,
                    place,
                    theme::colour(palette.dead()).gamma_multiply(cover),
                );
                self.ghost(painter, projection, ghost, place);
            }
            (None, Some(cell))
                if [Action::Pencil, Action::Eraser, Action::Pick]
                    .into_iter()
                    .any(|tool| state.is_on(tool)) =>
            {
                let footprint = pointer.pen().footprint(cell);
                match projection.triangle(cell).filter(|_| footprint.area() == 1) {
                    Some(corners) => {
                        _ = painter
                            .add(Shape::closed_line(corners.into(), Stroke::new(1.5, ACCENT)))
                    }
                    None => outline(painter, projection, footprint, Color32::TRANSPARENT),
                }
            }
            (None, _) => {}
        }
    }

    fn ghost(&mut self, painter: &Painter, projection: &Projection, ghost: &Ghost, place: Rect) {
        let cells = &ghost.cells;
        self.ghost.take_if(|(kept, _)| !Arc::ptr_eq(kept, cells));
        let (_, texture) = self
            .ghost
            .get_or_insert_with(|| (cells.clone(), thumbnail(painter.ctx(), cells, 2048)));
        let mut mesh = egui::Mesh::with_texture(texture.id());
        for (pos, uv) in projection.corners(place).into_iter().zip([
            (0.0, 0.0),
            (1.0, 0.0),
            (1.0, 1.0),
            (0.0, 1.0),
        ]) {
            mesh.vertices.push(egui::epaint::Vertex { pos, uv: uv.into(), color: GHOST });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        painter.add(mesh);
    }
}
