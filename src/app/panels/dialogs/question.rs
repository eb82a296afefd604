//! The dialog that asks before something is lost.

use egui::Ui;

use crate::app::intent::Intent;
use crate::app::widgets::close_button;
use crate::view::theme::WARNING;

/// Shows a button for each of the `answers`, and one more that closes the dialog.
pub(super) fn show(
    ui: &mut Ui,
    title: &str,
    reason: &str,
    answers: Vec<(&str, Intent)>,
) -> Option<Intent> {
    ui.set_width(380.0);
    ui.heading(title);
    ui.colored_label(WARNING, reason);
    let mut chosen = None;
    ui.horizontal(|ui| {
        for (label, intent) in answers {
            if ui.button(label).clicked() {
                chosen = Some(intent);
            }
        }
        close_button(ui, "Go back");
    });
    chosen
}
