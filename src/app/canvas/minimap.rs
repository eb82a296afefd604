//! The whole grid in a corner, when the picture shows only a small part of it.

use egui::{Align2, Color32, Context, Sense, Stroke, StrokeKind};
use glam::DVec2;

use super::navigator::Navigator;
use super::projection::Projection;
use crate::editor::Status;
use crate::geometry::Rect;
use crate::view::Camera;
use crate::view::theme::{ACCENT, PANEL};

/// Its longer side, in points.
const SIDE: f64 = 132.0;
/// It appears once the grid has so many times the cells that are in view, and is this large.
const LEAST_RATIO: f64 = 4.0;
const LEAST_CELLS: f64 = 200.0 * 200.0;

/// Where the map lies, while it is shown.
#[derive(Clone, Copy)]
pub(super) struct Minimap {
    pub projection: Projection,
    pub rect: egui::Rect,
}

impl Minimap {
    /// Lays the map out, outlines the view on it, and goes where it is clicked.
    pub fn show(
        context: &Context,
        area: egui::Rect,
        navigator: &mut Navigator,
        status: &Status,
    ) -> Option<Self> {
        let main = *navigator.camera();
        let scale = navigator.projection.pixels_per_point;
        let has_room = f64::from(area.size().min_elem()) > 2.0 * SIDE;
        let whole =
            status.rule.topology().bounded().or(status.extents.with_marks.bounds).filter(|_| {
                status
                    .extents
                    .with_marks
                    .bounds
                    .is_some_and(|bounds| !main.visible().encloses(bounds))
            });
        let cells_in = |rect: Rect| rect.size().as_dvec2().element_product();
        let whole = whole.filter(|&whole| {
            has_room && cells_in(whole) >= LEAST_CELLS.max(LEAST_RATIO * cells_in(main.visible()))
        })?;

        let size = (whole.size().as_dvec2() * SIDE / whole.size().max_element() as f64)
            .max(DVec2::splat(32.0));
        let map = egui::Area::new(egui::Id::unique("minimap"))
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(area.max - egui::vec2(10.0, 10.0));
        let shown = map.show(context, |ui| {
            let (rect, response) = ui.allocate_exact_size(
                egui::vec2(size.x as f32, size.y as f32),
                Sense::click_and_drag(),
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Minimap"));
            let corner =
                (navigator.projection.pixel_at(rect.min) + navigator.projection.corner).round();
            let mut camera = Camera::new((size * scale).floor());
            camera.lattice = main.lattice;
            camera.fit(whole);
            let projection = Projection { camera, corner, pixels_per_point: scale };

            let on_map = |pixel| projection.position_of(main.point_at(pixel));
            let view =
                egui::Rect::from_two_pos(on_map(DVec2::ZERO), on_map(main.viewport)).expand(1.0);
            ui.painter().rect_stroke(
                rect.expand(1.0),
                2.0,
                ui.visuals().window_stroke,
                StrokeKind::Middle,
            );
            // Dimmed and edged, so that the outline shows on a crowded grid too.
            ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(90));
            ui.painter_at(rect).rect_stroke(
                view,
                0.0,
                Stroke::new(3.5, PANEL),
                StrokeKind::Outside,
            );
            ui.painter_at(rect).rect_stroke(
                view,
                0.0,
                Stroke::new(1.5, ACCENT.lerp_to_gamma(Color32::WHITE, 0.7)),
                StrokeKind::Outside,
            );
            if let Some(pointer) = response.interact_pointer_pos() {
                navigator.look_at(camera.point_at(projection.pixel_at(rect.clamp(pointer))));
            }
            Self { projection, rect }
        });
        // In its first frame an area has no size yet, and may lie anywhere.
        Some(shown.inner).filter(|map| area.contains_rect(map.rect))
    }
}
