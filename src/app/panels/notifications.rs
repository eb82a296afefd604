//! Progress, the offer of recovered work and the messages, stacked from the bottom of the grid up.

use std::path::Path;

use egui::{Align, Align2, Context, Layout, ProgressBar, RichText, Ui, vec2};

use super::messages::{Kind, Messages};
use super::offers::Offers;
use crate::app::intent::Intent;
use crate::app::widgets::theme::{self, WARNING};
use crate::app::widgets::{card, wrapped};
use crate::editor::{Command, Simulation};

pub(in crate::app) struct Notifications {
    pub messages: Messages,
    offers: Offers,
}

impl Notifications {
    pub fn new(recovery_folder: Option<&Path>) -> Self {
        Self {
            messages: Messages::default(),
            offers: recovery_folder.map(Offers::from_folder).unwrap_or_default(),
        }
    }

    pub fn show(
        &mut self,
        context: &Context,
        area: egui::Rect,
        simulation: &Simulation,
    ) -> Vec<Intent> {
        let mut intents = Vec::new();
        let width = (area.width() - 140.0).clamp(160.0, 620.0);
        let mut at = area.center_bottom() - vec2(0.0, 14.0);
        let mut stack = |name: (&str, &str), row: &mut dyn FnMut(&mut Ui)| {
            at.y -= card(context, name, Align2::CENTER_BOTTOM, at, row) + 6.0
        };
        if let Some(busy) = simulation.busy() {
            stack(("busy", ""), &mut |ui| {
                ui.label(busy.label);
                ui.add(
                    ProgressBar::new(busy.fraction)
                        .desired_width(180.0)
                        .desired_height(8.0)
                        .fill(theme::ACCENT),
                );
                if ui.button("Stop").clicked() {
                    intents.push(Command::Cancel.into());
                }
            });
        } else if simulation.is_late() {
            stack(("busy", ""), &mut |ui| _ = ui.label("Drawing the picture…"));
        }
        if !self.offers.is_empty() {
            stack(("offer", ""), &mut |ui| intents.extend(self.offers.show(ui)));
        }
        let is_running = simulation.status().is_running;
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
                        Kind::PauseHint => intents.extend(
                            ui.button("Pause and zoom in")
                                .clicked()
                                .then_some(Intent::PauseAndZoomIn),
                        ),
                        Kind::Notice => {}
                    }
                });
            });
            stays
        });
        intents
    }
}
