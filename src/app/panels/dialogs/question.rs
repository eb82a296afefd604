//! Asking before something is lost.

use egui::Ui;

use crate::app::intent::Intent;
use crate::view::theme::WARNING;

/// Each of the `answers` is a button, and one more closes the dialog.
pub(super) fn show(
    ui: &mut Ui,
    title: &str,
    reason: &str,
    answers: Vec<(&str, Intent)>,
) -> Option<Intent> {
    ui.set_width(380.0);
    ui.heading(title);
    ui.colored_label(WARNING, reason);
    let row = ui.horizontal(|ui| {
        let mut clicked =
            Vec::from_iter(answers.into_iter().filter(|(label, _)| ui.button(*label).clicked()));
        if ui.button("Go back").clicked() {
            ui.close();
        }
        clicked.pop()
    });
    row.inner.map(|(_, intent)| intent)
}
