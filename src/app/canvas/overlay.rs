//! What is drawn over the cells: the selection, the ghost and the brush.

use std::sync::Arc;

use egui::{Color32, Painter, Shape, Stroke, TextureHandle};

use super::pointer::{Gesture, Pointer};
use super::projection::Projection;
use crate::app::action::Action;
use crate::app::state::UiState;
use crate::app::widgets::theme::{self, ACCENT};
use crate::app::widgets::thumbnail;
use crate::cells::Region;
use crate::editor::Ghost;
use crate::geometry::{Point, Rect};

#[derive(Default)]
pub(super) struct Overlay {
    /// The picture of the last ghost.
    ghost: Option<(Arc<Region>, TextureHandle)>,
}

pub(super) fn outline(painter: &Painter, projection: &Projection, rect: Rect, fill: Color32) {
    // Far corners would be beyond the precision of `f32`.
    if let Some(near) = rect.intersection(projection.camera.visible().expanded(Point::splat(2))) {
        painter.add(Shape::convex_polygon(
            projection.corners(near).into(),
            fill,
            Stroke::new(1.5, ACCENT),
        ));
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
        if let Some(selection) = state.status.selection {
            outline(painter, projection, selection, ACCENT.gamma_multiply(0.16));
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
                let middle = hovered.unwrap_or(projection.camera.centre().cell);
                let colour = theme::colour(state.look.palette_for(&state.status.rule).alive())
                    .gamma_multiply(0.65);
                self.ghost(painter, projection, ghost, middle, colour);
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

    fn ghost(
        &mut self,
        painter: &Painter,
        projection: &Projection,
        ghost: &Ghost,
        middle: Point,
        colour: Color32,
    ) {
        let (cells, place) = (&ghost.cells, ghost.around(middle));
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
            mesh.vertices.push(egui::epaint::Vertex { pos, uv: uv.into(), color: colour });
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3]);
        outline(painter, projection, place, ACCENT.gamma_multiply(0.1));
        painter.add(mesh);
    }
}
