//! Asking before a tab is closed whose work is held nowhere.

use egui::Ui;

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::widgets::theme::WARNING;
use crate::editor::{TabCommand, TabId};

pub(super) fn show(ui: &mut Ui, tab: TabId, reason: &str) -> Option<Intent> {
    ui.set_width(380.0);
    ui.heading("This tab is not saved");
    ui.colored_label(WARNING, reason);
    let row = ui.horizontal(|ui| {
        let saves = ui.button("Save it…").clicked().then_some(Action::Save.into());
        let abandons =
            ui.button("Close it anyway").clicked().then(|| TabCommand::Abandon(tab).into());
        if ui.button("Go back").clicked() {
            ui.close();
        }
        saves.or(abandons)
    });
    row.inner
}
