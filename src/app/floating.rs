//! The controls that float over the grid and come and go with what one is doing.

use egui::{Align, Align2, Context, Layout, ProgressBar, RichText, Ui, vec2};

use super::action::Action;
use super::canvas::Tool;
use super::messages::Kind;
use super::shell::Shell;
use super::theme::{self, WARNING};
use crate::editor::{Command, Pen};
use crate::view::{ACTIVITY_COLOURS, Mode};

const TURNS: [Action; 4] = [Action::RotateLeft, Action::RotateRight, Action::FlipX, Action::FlipY];

/// One row of controls in a card, held by its `pivot` at `at`. Returns its height.
fn card(
    context: &Context,
    name: impl std::hash::Hash + std::fmt::Debug,
    pivot: Align2,
    at: egui::Pos2,
    row: impl FnOnce(&mut Ui),
) -> f32 {
    let area = egui::Area::new(egui::Id::unique(name)).pivot(pivot).fixed_pos(at);
    area.show(context, |ui| theme::card().show(ui, |ui| ui.horizontal(row))).response.rect.height()
}

/// Text that wraps only when it is wider than `width`.
fn wrapped(ui: &mut Ui, text: RichText, width: f32) {
    let galley = egui::WidgetText::from(text).into_galley(
        ui,
        Some(egui::TextWrapMode::Wrap),
        width,
        egui::TextStyle::Body,
    );
    ui.label(galley);
}

impl Shell {
    pub(super) fn floating_controls(&mut self, context: &Context, area: egui::Rect) {
        // In a narrow window the bar reaches over the side panel, and never over the tools.
        let top = egui::pos2(area.center().x.max(area.left() + 215.0), area.top() + 10.0);
        if self.editor.ghost().is_some() {
            card(context, "ghost", Align2::CENTER_TOP, top, |ui| {
                ui.label("Click to place");
                self.buttons(ui, &TURNS);
                self.buttons(ui, &[Action::Cancel]);
            });
        } else if self.editor.selection().is_some() && self.canvas.gesture.is_none() {
            card(context, "selection", Align2::CENTER_TOP, top, |ui| self.selection_controls(ui));
        } else if !self.editor.is_running()
            && matches!(self.canvas.tool, Tool::Pencil | Tool::Eraser)
        {
            card(context, "brush", Align2::LEFT_TOP, area.min + vec2(10.0, 10.0), |ui| {
                let label = ui.weak("Brush");
                ui.add(
                    egui::DragValue::new(&mut self.canvas.brush)
                        .range(1..=Pen::MAX_SIZE)
                        .speed(0.1),
                )
                .labelled_by(label.id);
                if self.editor.status().extent.population == 0 && self.editor.busy().is_none() {
                    ui.label("Click some cells, then press Run");
                    let rule = &self.editor.status().rule;
                    if rule.name() != Some("Life") {
                        ui.weak(format!("The rule is {}", rule.name().unwrap_or("not Life")));
                    }
                }
            });
        }
        let mut above_legend = area;
        if self.viewer.look.mode == Mode::Activity {
            above_legend.max.y -= card(
                context,
                "legend",
                Align2::LEFT_BOTTOM,
                area.left_bottom() + vec2(10.0, -10.0),
                |ui| {
                    for (kind, colour) in
                        ["still", "oscillating", "chaotic"].into_iter().zip(ACTIVITY_COLOURS)
                    {
                        let (swatch, _) =
                            ui.allocate_exact_size(vec2(10.0, 10.0), egui::Sense::hover());
                        ui.painter().rect_filled(swatch, 2.0, theme::colour(colour));
                        ui.label(kind);
                    }
                    if !self.editor.is_running() {
                        ui.weak("(found while running)");
                    }
                },
            );
        }
        self.message_stack(context, above_legend);
    }

    fn selection_controls(&mut self, ui: &mut Ui) {
        ui.spacing_mut().item_spacing.x = 2.0;
        self.buttons(
            ui,
            &[Action::Cut, Action::Copy, Action::Invert, Action::Delete, Action::Randomise],
        );
        ui.separator();
        self.buttons(ui, &TURNS);
        ui.separator();
        self.buttons(ui, &[Action::Cancel]);
    }

    /// Progress, the offer of recovered work and the messages, from the bottom up.
    fn message_stack(&mut self, context: &Context, area: egui::Rect) {
        let width = (area.width() - 140.0).clamp(160.0, 620.0);
        let mut at = area.center_bottom() - vec2(0.0, 14.0);
        let mut stack = |name: (&str, &str), row: &mut dyn FnMut(&mut Ui)| {
            at.y -= card(context, name, Align2::CENTER_BOTTOM, at, row) + 6.0
        };
        if let Some(busy) = self.editor.busy() {
            stack(("busy", ""), &mut |ui| {
                ui.label(busy.label);
                ui.add(
                    ProgressBar::new(busy.fraction)
                        .desired_width(180.0)
                        .desired_height(8.0)
                        .fill(theme::ACCENT),
                );
                if ui.button("Stop").clicked() {
                    self.editor.handle(Command::Cancel);
                }
            });
        } else if self.viewer.is_late() {
            stack(("busy", ""), &mut |ui| _ = ui.label("Drawing the picture…"));
        }
        if !self.offers.is_empty() {
            stack(("offer", ""), &mut |ui| self.offer(ui));
        }
        let is_running = self.editor.is_running();
        let mut wants_to_draw = false;
        self.messages.0.retain(|message| {
            let mut stays = is_running || message.kind != Kind::PauseHint;
            stack(("message", &message.text), &mut |ui| {
                ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                    let text = RichText::new(&message.text);
                    wrapped(
                        ui,
                        if message.kind == Kind::Error { text.color(WARNING) } else { text },
                        width,
                    );
                    match message.kind {
                        Kind::Error => stays = !ui.button("OK").clicked(),
                        Kind::PauseHint => wants_to_draw = ui.button("Pause and zoom in").clicked(),
                        Kind::Notice => {}
                    }
                });
            });
            stays
        });
        if wants_to_draw {
            self.actions.push(Action::Pencil);
            self.come_close();
        }
    }
}
