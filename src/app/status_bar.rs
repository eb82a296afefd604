//! The timeline and the figures under the grid.

use egui::{Align, Layout, RichText, Ui};

use super::shell::Shell;
use super::theme::{WARNING, grouped};
use crate::editor::Command;
use crate::geometry::Point;

impl Shell {
    pub(super) fn status_bar(&mut self, ui: &mut Ui) {
        ui.spacing_mut().interact_size.y = 16.0;
        ui.spacing_mut().item_spacing.y = 2.0;
        self.timeline(ui);
        let (status, zoom) = (self.editor.status(), self.viewer.camera.zoom());
        let reached = self.editor.speed_reached().map_or(String::new(), |rate| match rate {
            ..10.0 => format!(", at {rate:.1}/s"),
            _ => format!(", at {}/s", grouped(rate.round() as u64)),
        });
        let side = |side: i64| if side == 0 { "∞".into() } else { grouped(side as u64) };
        let Point { x: width, y: height } = status.rule.topology().size();
        let mut rule = status.rule.name().map_or_else(|| status.rule.without_grid(), String::from);
        if rule.len() > 24 {
            rule = format!("{}…", &rule[..22]);
        }
        let fields = [
            ("Generation", grouped(status.generation)),
            ("Population", grouped(status.extent.population)),
            ("Speed", format!("{}{reached}", self.editor.speed())),
            (
                "Grid",
                if width + height == 0 {
                    "unbounded".into()
                } else {
                    format!("{}×{}", side(width), side(height))
                },
            ),
            ("Rule", rule),
            (
                "Zoom",
                if zoom >= 1.0 {
                    format!("{}:1", (zoom * 10.0).round() / 10.0)
                } else {
                    format!("1:{}", (10.0 / zoom).round() / 10.0)
                },
            ),
            (
                "Cell",
                self.canvas
                    .pointer
                    .map(|at| self.viewer.camera.cell_at(at))
                    .map_or("–".into(), |cell| format!("{}, {}", cell.x, cell.y)),
            ),
        ];
        // Whole fields go to a second line in a narrow window, always the same ones.
        let per_line = if ui.available_width() < 1180.0 { 4 } else { fields.len() };
        let lines: Vec<_> = fields.chunks(per_line).collect();
        for (index, line) in lines.iter().enumerate() {
            ui.horizontal(|ui| {
                line.iter().for_each(|(name, value)| field(ui, name, value));
                if index + 1 == lines.len() {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| self.adapter(ui));
                }
            });
        }
    }

    fn adapter(&self, ui: &mut Ui) {
        let text = match self.gpu.is_software() {
            true => RichText::new("Software adapter").color(WARNING),
            false => RichText::new(self.gpu.adapter.get_info().name).weak(),
        };
        ui.add(egui::Label::new(text.small()).truncate()).on_hover_text(self.gpu.name());
    }

    fn timeline(&mut self, ui: &mut Ui) {
        let status = self.editor.status();
        let (span, mut generation) = (status.timeline.clone(), status.generation);
        // A slider with no length would put its handle in the middle.
        let end = span.start().saturating_add(1).max(*span.end());
        ui.scope(|ui| {
            ui.spacing_mut().slider_width = ui.available_width();
            ui.spacing_mut().slider_rail_height = 4.0;
            ui.spacing_mut().interact_size.y = 12.0;
            let slider = egui::Slider::new(&mut generation, *span.start()..=end)
                .show_value(false)
                .smart_aim(false);
            let response = ui.add_enabled(span.start() < span.end(), slider);
            response.widget_info(|| {
                egui::WidgetInfo::slider(response.enabled(), generation as f64, "Timeline")
            });
            // The slider misses a press and a release that fall in one frame.
            let is_tap = ui
                .input(|input| input.pointer.primary_pressed() && input.pointer.primary_released());
            if let Some(tap) = response.hover_pos().filter(|_| is_tap && response.enabled()) {
                let share =
                    f64::from(egui::emath::remap_clamp(tap.x, response.rect.x_range(), 0.0..=1.0));
                self.editor.handle(Command::Scrub(
                    span.start() + (share * (end - span.start()) as f64).round() as u64,
                ));
            } else if response.changed()
                && (response.is_pointer_button_down_on() || response.has_focus())
            {
                self.editor.handle(Command::Scrub(generation));
            }
            response.on_hover_text(format!(
                "Drag between generations {} and {}",
                grouped(*span.start()),
                grouped(*span.end())
            ));
        });
    }
}

/// A name and its value, in a width that changes rarely so that its neighbours keep still.
fn field(ui: &mut Ui, name: &str, value: &str) {
    ui.label(RichText::new(name).small().weak());
    let width = ui.label(RichText::new(value).size(13.0)).rect.width();
    ui.add_space(((width + 6.0) / 24.0).ceil() * 24.0 - width);
}
