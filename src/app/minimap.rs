//! The whole grid in a corner, when the picture shows only a small part of it.

use std::time::{Duration, Instant};

use egui::{Align2, Context, Sense, Stroke, StrokeKind};
use glam::DVec2;

use super::shell::Shell;
use super::theme::{ACCENT, PANEL};
use crate::editor::Editor;
use crate::gpu::{Gpu, GpuError};
use crate::view::{Camera, Mode, Palette, Renderer};

/// Its longer side, in points.
const SIDE: f64 = 132.0;
/// It appears once the grid has so many times the cells that are in view, and is this large.
const LEAST_RATIO: u64 = 4;
const LEAST_CELLS: u64 = 200 * 200;
/// While running, it takes one part in so many of the time.
const TIME_SHARE: u32 = 24;

pub(super) struct Minimap {
    renderer: Renderer,
    /// Its top-left pixel in the window and its camera, while it is shown.
    place: Option<(DVec2, Camera)>,
    rest: Duration,
}

impl Minimap {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        Self { renderer: Renderer::new(gpu, format), place: None, rest: Duration::ZERO }
    }

    /// Whether a pixel of the window is within `reach` of the map.
    pub fn covers(&self, pixel: DVec2, reach: f64) -> bool {
        self.place.is_some_and(|(corner, camera)| {
            pixel.cmpgt(corner - reach).all() && pixel.cmplt(corner + camera.viewport + reach).all()
        })
    }

    /// True if it has more to catch up with.
    pub fn refresh(&mut self, editor: &Editor, elapsed: Duration) -> Result<bool, GpuError> {
        self.rest = self.rest.saturating_sub(elapsed);
        let may_work = self.rest.is_zero() || !editor.is_running();
        let Some(((_, camera), universe)) = self.place.zip(editor.universe()).filter(|_| may_work)
        else {
            return Ok(false);
        };
        let started = Instant::now();
        let is_current = self.renderer.refresh(
            universe,
            &camera,
            Mode::Plain,
            Some(started + Duration::from_millis(3)),
        )?;
        self.rest = started.elapsed() * TIME_SHARE;
        Ok(!is_current)
    }

    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, palette: Palette) {
        if let Some((corner, camera)) = &self.place {
            self.renderer.draw(pass, *corner, camera, palette);
        }
    }
}

impl Shell {
    /// Lays the map out, outlines the view on it, and goes where it is clicked.
    pub(super) fn minimap(&mut self, context: &Context, area: egui::Rect) {
        let (status, main) = (self.editor.status(), self.viewer.camera);
        let has_room = f64::from(area.size().min_elem()) > 2.0 * SIDE;
        let whole = status.rule.topology().bounded().or(status.extent.bounds).filter(|_| {
            status.extent.bounds.is_some_and(|bounds| !main.visible().encloses(bounds))
        });
        let whole = whole.filter(|whole| {
            has_room && whole.area() >= LEAST_CELLS.max(LEAST_RATIO * main.visible().area())
        });
        let Some(whole) = whole else { return self.minimap.place = None };

        let size = (whole.size().as_dvec2() * SIDE / whole.size().max_element() as f64)
            .max(DVec2::splat(32.0));
        let scale = f64::from(self.canvas.pixels_per_point);
        let map = egui::Area::new(egui::Id::unique("minimap"))
            .pivot(Align2::RIGHT_BOTTOM)
            .fixed_pos(area.max - egui::vec2(10.0, 10.0));
        map.show(context, |ui| {
            let (rect, response) = ui.allocate_exact_size(
                egui::vec2(size.x as f32, size.y as f32),
                Sense::click_and_drag(),
            );
            response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Image, true, "Minimap"));
            let corner = (self.canvas.pixel_at(rect.min) + self.canvas.corner).round();
            let mut camera = Camera::new((size * scale).floor());
            camera.hexagonal = main.hexagonal;
            camera.fit(whole);
            // In its first frame an area has no size yet, and may lie anywhere.
            self.minimap.place = area.contains_rect(rect).then_some((corner, camera));

            let on_map = |pixel| {
                self.canvas.position_of(
                    camera.pixel_of(main.point_at(pixel)) + corner - self.canvas.corner,
                )
            };
            let view =
                egui::Rect::from_two_pos(on_map(DVec2::ZERO), on_map(main.viewport)).expand(1.0);
            ui.painter().rect_stroke(
                rect.expand(1.0),
                2.0,
                ui.visuals().window_stroke,
                StrokeKind::Middle,
            );
            // Dimmed and edged, so that the outline shows on a crowded grid too.
            ui.painter().rect_filled(rect, 0.0, egui::Color32::from_black_alpha(90));
            ui.painter_at(rect).rect_stroke(
                view,
                0.0,
                Stroke::new(3.5, PANEL),
                StrokeKind::Outside,
            );
            ui.painter_at(rect).rect_stroke(
                view,
                0.0,
                Stroke::new(1.5, ACCENT.lerp_to_gamma(egui::Color32::WHITE, 0.7)),
                StrokeKind::Outside,
            );
            if let Some(pointer) = response.interact_pointer_pos() {
                self.stop_gliding();
                self.viewer.camera.look_at(camera.point_at(
                    self.canvas.pixel_at(rect.clamp(pointer)) + self.canvas.corner - corner,
                ));
            }
        });
    }
}
