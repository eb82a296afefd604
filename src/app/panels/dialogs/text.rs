//! The dialog that asks for one line of text.

use egui::Ui;

use crate::app::widgets::{close_button, is_enter_pressed, select_all, small, wide_field};

pub(in crate::app) struct TextForm {
    text: String,
    /// Whether the field has yet to be given the focus.
    is_new: bool,
}

/// Shows a button with this `verb`, and a Close button. Returns whether the user has confirmed,
/// with the first button or with Enter.
pub(super) fn confirm(ui: &mut Ui, verb: &str, is_enabled: bool) -> bool {
    let row = ui.horizontal(|ui| {
        let is_clicked = ui.add_enabled(is_enabled, egui::Button::new(verb)).clicked();
        let is_closed = close_button(ui, "Close");
        !is_closed && (is_clicked || (is_enabled && is_enter_pressed(ui)))
    });
    row.inner
}

impl TextForm {
    pub(super) fn new(text: &str) -> Self {
        Self { text: text.into(), is_new: true }
    }

    /// Shows the form, and returns the text once the user has confirmed it.
    pub fn show(&mut self, ui: &mut Ui, title: &str, hint: &str, verb: &str) -> Option<String> {
        ui.set_width(340.0);
        let title = ui.heading(title);
        let mut field = wide_field(&mut self.text).show(ui);
        if !ui.is_sizing_pass() && std::mem::take(&mut self.is_new) {
            select_all(ui, &mut field);
        }
        egui::Response::clone(&field.response).labelled_by(title.id);
        ui.label(small(hint));
        confirm(ui, verb, true).then(|| self.text.clone())
    }
}
