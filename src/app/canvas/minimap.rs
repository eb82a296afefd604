//! A small map of the whole grid, shown in a corner when the view holds only a small part of it.

use egui::{Align2, Color32, Context, Sense, Stroke, StrokeKind};
use glam::DVec2;

use super::navigator::Navigator;
use super::projection::Projection;
use crate::editor::Status;
use crate::geometry::Rect;
use crate::view::Camera;
use crate::view::theme::{ACCENT, PANEL};

/// The map's longer side, in points.
const SIDE: f64 = 132.0;
/// The map appears only for a grid with at least this many times the cells that are in view.
const MIN_RATIO: f64 = 4.0;
/// The map appears only for a grid of at least this many cells.
const MIN_CELLS: f64 = 200.0 * 200.0;

/// Where the map lies, while it is shown.
#[derive(Clone, Copy)]
pub(super) struct Minimap {
    pub projection: Projection,
    pub rect: egui::Rect,
}

impl Minimap {
    /// Lays the map out if it is needed, outlines the view on it, and moves the camera to a click.
    pub fn show(
        context: &Context,
        area: egui::Rect,
        navigator: &mut Navigator,
        status: &Status,
    ) -> Option<Self> {
        let main = *navigator.camera();
        let scale = navigator.projection.pixels_per_point;
        let has_room = f64::from(area.size().min_elem()) > 2.0 * SIDE;
        let bounds = status.extents.with_marks.bounds?;
        let whole = status.rule.topology().bounded().unwrap_or(bounds);
        let cells_in = |rect: Rect| rect.size().as_dvec2().element_product();
        let is_large = cells_in(whole) >= MIN_CELLS.max(MIN_RATIO * cells_in(main.visible()));
        if !has_room || !is_large || main.visible().encloses(bounds) {
            return None;
        }

        let size = whole.size().as_dvec2() * SIDE / whole.size().max_element() as f64;
        let size = size.max(DVec2::splat(32.0));
        let map = egui::Area::new(egui::Id::unique("minimap"))
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(area.max - egui::vec2(10.0, 10.0));
        let shown = map.show(context, |ui| {
            let points = egui::vec2(size.x as f32, size.y as f32);
            let (rect, response) = ui.allocate_exact_size(points, Sense::click_and_drag());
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
            let border = ui.visuals().window_stroke;
            ui.painter().rect_stroke(rect.expand(1.0), 2.0, border, StrokeKind::Middle);
            // The map is dimmed and the outline has a dark edge, to show on a crowded grid too.
            ui.painter().rect_filled(rect, 0.0, Color32::from_black_alpha(90));
            let dark = Stroke::new(3.5, PANEL);
            let light = Stroke::new(1.5, ACCENT.lerp_to_gamma(Color32::WHITE, 0.7));
            for stroke in [dark, light] {
                ui.painter_at(rect).rect_stroke(view, 0.0, stroke, StrokeKind::Outside);
            }
            if let Some(pointer) = response.interact_pointer_pos() {
                navigator.look_at(camera.point_at(projection.pixel_at(rect.clamp(pointer))));
            }
            Self { projection, rect }
        });
        // In its first frame an egui area has no size yet, and may lie anywhere.
        Some(shown.inner).filter(|map| area.contains_rect(map.rect))
    }
}
