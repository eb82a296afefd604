//! The dialog for choosing one of the patterns in a zip archive.

use std::path::Path;

use egui::Ui;

use crate::app::intent::Intent;
use crate::app::widgets::{close_button, small};

pub(super) fn show(ui: &mut Ui, archive: &Path, choices: &[String]) -> Option<Intent> {
    ui.set_width(440.0);
    ui.heading(archive.file_name().unwrap_or_default().to_string_lossy());
    ui.label(small(format!("Choose one of its {} patterns.", choices.len())));
    let mut chosen = None;
    let height = (ui.ctx().content_rect().height() - 200.0).clamp(60.0, 400.0);
    let list = egui::ScrollArea::vertical().max_height(height).auto_shrink([false, true]);
    list.show_rows(ui, ui.spacing().interact_size.y, choices.len(), |ui, rows| {
        for choice in &choices[rows] {
            if ui.add(egui::Button::selectable(false, choice).truncate()).clicked() {
                chosen = Some(Intent::Open(archive.join(choice)));
            }
        }
    });
    close_button(ui, "Close");
    chosen
}
