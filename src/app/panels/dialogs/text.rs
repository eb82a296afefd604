//! Asking for one line of text.

use egui::{Key, Ui};

use crate::app::widgets::{select_all, small};

pub(in crate::app) struct TextForm {
    text: String,
    is_new: bool,
}

/// A button that Enter presses too, if it `is_enabled`, and one that closes the dialog.
pub(super) fn confirm(ui: &mut Ui, verb: &str, is_enabled: bool) -> bool {
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.add_enabled(is_enabled, egui::Button::new(verb)).clicked();
        if ui.button("Close").clicked() {
            ui.close();
            return false;
        }
        is_clicked || (is_enabled && ui.input(|input| input.key_pressed(Key::Enter)))
    });
    row.inner
}

impl TextForm {
    pub(super) fn new(text: &str) -> Self {
        Self { text: text.into(), is_new: true }
    }

    /// Returns the text once it has been confirmed.
    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        title: &str,
        hint: &str,
        verb: &str,
    ) -> Option<String> {
        ui.set_width(340.0);
        let title = ui.heading(title);
        let mut field =
            egui::TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY).show(ui);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            select_all(ui, &mut field);
        }
        egui::Response::clone(&field.response).labelled_by(title.id);
        ui.label(small(hint));
        confirm(ui, verb, true).then(|| self.text.clone())
    }
}
