//! A row of labelled fields for numbers, which several dialogs are made of.

use egui::Ui;

use crate::app::widgets::select_all;

pub(super) struct NumberFields<const N: usize> {
    /// The text of each field, as it is typed.
    pub texts: [String; N],
    /// Whether the first field has yet to be given the focus.
    is_new: bool,
}

impl<const N: usize> NumberFields<N> {
    pub fn new(texts: [String; N]) -> Self {
        Self { texts, is_new: true }
    }

    /// Shows a field of this `width` for each of the `names`. Returns whether any text has changed.
    pub fn show(&mut self, ui: &mut Ui, names: &[&str], width: f32) -> bool {
        let mut has_changed = false;
        ui.horizontal(|ui| {
            for (name, text) in names.iter().zip(&mut self.texts) {
                let label = ui.weak(*name);
                let mut field = egui::TextEdit::singleline(text).desired_width(width).show(ui);
                let response = egui::Response::clone(&field.response).labelled_by(label.id);
                let mut is_first = || !ui.is_sizing_pass() && std::mem::take(&mut self.is_new);
                if response.gained_focus() || is_first() {
                    select_all(ui, &mut field);
                }
                has_changed |= response.changed();
            }
        });
        has_changed
    }
}
