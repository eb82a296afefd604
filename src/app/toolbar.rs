//! The toolbar, the rail of tools and the status bar.

use egui::{Align, Button, Layout, Response, RichText, Ui, vec2};

use super::action::Action;
use super::icons;
use super::panels::Tab;
use super::shell::Shell;
use super::theme::{ACCENT, PANEL, WARNING, grouped};
use crate::editor::Command;
use crate::geometry::Point;

const BUTTON: egui::Vec2 = vec2(30.0, 28.0);
const ICON: f32 = 16.0;
/// Below so many points the toolbar's panel buttons fold into a menu.
const NARROW: f32 = 765.0;

impl Shell {
    /// An action's button: its icon, or else its label.
    pub(super) fn button(&mut self, ui: &mut Ui, action: Action) {
        let status = self.editor.status();
        let is_enabled = match action {
            Action::Undo => status.undo.is_some(),
            Action::Redo => status.redo.is_some(),
            _ => true,
        };
        let (label, is_on) = (action.description().label, self.is_on(action));
        let button = Button::selectable(is_on, if icons::exists(action) { "" } else { label })
            .min_size(BUTTON);
        let response = ui.add_enabled(is_enabled, button);
        let colour = if is_on {
            ACCENT
        } else {
            ui.visuals().text_color().gamma_multiply(if is_enabled { 0.9 } else { 0.3 })
        };
        icons::paint(
            ui.painter(),
            action,
            is_on,
            egui::Rect::from_center_size(response.rect.center(), vec2(ICON, ICON)),
            colour,
        );
        self.attach(response, action, label);
    }

    pub(super) fn buttons(&mut self, ui: &mut Ui, actions: &[Action]) {
        actions.iter().for_each(|&action| self.button(ui, action));
    }

    /// Gives a widget an action's name, tooltip and effect.
    pub(super) fn attach(&mut self, response: Response, action: Action, label: &str) {
        response.widget_info(|| {
            egui::WidgetInfo::labeled(egui::Role::Button, response.enabled(), label)
        });
        let status = self.editor.status();
        let about = match (action, status.undo, status.redo) {
            (Action::Undo, Some(what), _) | (Action::Redo, _, Some(what)) => {
                format!("{label} the {what}")
            }
            _ => action.description().about.to_owned(),
        };
        let tooltip = |ui: &mut Ui| {
            ui.label(about);
            ui.weak(self.keymap.keys_of(action).join("  or  "));
        };
        if response.on_hover_ui(tooltip).clicked() {
            self.actions.push(action);
        }
    }

    pub(super) fn toolbar(&mut self, ui: &mut Ui) {
        let is_narrow = ui.available_width() < NARROW;
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            self.buttons(ui, &[Action::Open, Action::Save, Action::Undo, Action::Redo]);
            ui.separator();
            self.buttons(ui, &[Action::Reset, Action::StepBack]);
            self.run_button(ui);
            self.button(ui, Action::Step);
            ui.separator();
            self.button(ui, Action::Slower);
            ui.add_sized(vec2(56.0, BUTTON.y), egui::Label::new(self.editor.speed().to_string()))
                .on_hover_text("Generations a second");
            self.button(ui, Action::Faster);
            ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                let mut actions: Vec<Action> =
                    Tab::ALL.map(|(_, action)| action).into_iter().chain([Action::Help]).collect();
                if is_narrow {
                    ui.menu_button("More", |ui| self.buttons(ui, &actions));
                } else {
                    actions.reverse();
                    self.buttons(ui, &actions);
                }
            });
        });
    }

    fn run_button(&mut self, ui: &mut Ui) {
        let is_running = self.editor.is_running();
        let label = if is_running { "Pause" } else { "Run" };
        let response = ui.add(Button::new("").fill(ACCENT).min_size(vec2(80.0, BUTTON.y)));
        let icon = egui::Rect::from_center_size(
            response.rect.left_center() + vec2(18.0, 0.0),
            vec2(13.0, 13.0),
        );
        icons::paint(ui.painter(), Action::RunOrPause, is_running, icon, PANEL);
        let font = egui::TextStyle::Button.resolve(ui.style());
        // Twice, since the font has no bold.
        for nudge in [0.0, 0.4] {
            ui.painter().text(
                icon.right_center() + vec2(7.0 + nudge, 0.0),
                egui::Align2::LEFT_CENTER,
                label,
                font.clone(),
                PANEL,
            );
        }
        self.attach(response, Action::RunOrPause, label);
    }

    pub(super) fn tool_rail(&mut self, ui: &mut Ui) {
        use Action::*;
        ui.spacing_mut().item_spacing.y = 2.0;
        for (index, group) in [
            &[Pencil, Eraser, Select, Pan][..],
            &[Clear, Randomise],
            &[Fit, Follow, GoTo, Palette, Mode, Lens],
        ]
        .into_iter()
        .enumerate()
        {
            if index > 0 {
                ui.separator();
            }
            self.buttons(ui, group);
        }
    }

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
            ("Population", grouped(status.count.1.population)),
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
