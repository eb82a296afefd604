//! The list of built-in patterns.

use egui::Ui;

use super::query::LibraryQuery;
use crate::app::intent::Intent;
use crate::app::widgets::{Thumbnails, clickable_row, section, small};
use crate::editor::{ClipboardCommand, FileCommand};
use crate::library::{ENTRIES, LibraryEntry};
use crate::view::Palette;

const THUMBNAIL_SIDE: f32 = 56.0;

fn search_text(entry: &LibraryEntry) -> String {
    let LibraryEntry { name, group, behaviour, credit, about, .. } = entry;
    format!("{name} {group} {behaviour} {credit} {about}").to_lowercase()
}

pub(super) fn show(
    ui: &mut Ui,
    query: &LibraryQuery,
    thumbnails: &mut Thumbnails,
    palette: Palette,
) -> Vec<Intent> {
    let found = Vec::from_iter(ENTRIES.iter().filter(|entry| query.matches(&search_text(entry))));
    let mut intents = Vec::new();
    if found.is_empty() {
        ui.label("No pattern matches.");
    }
    for group in found.chunk_by(|a, b| a.group == b.group) {
        section(ui, group[0].group);
        for &entry in group {
            let response = clickable_row(ui, &format!("Pick {}", entry.name), false, |ui| {
                ui.horizontal_top(|ui| {
                    let cells = || entry.pattern().cells;
                    thumbnails.show(ui, entry.name, THUMBNAIL_SIDE, palette, cells);
                    ui.vertical(|ui| {
                        ui.label(entry.name);
                        ui.label(egui::RichText::new(entry.about).small());
                        let dot = if entry.credit.is_empty() { "" } else { " · " };
                        ui.label(small(format!("{}{dot}{}", entry.behaviour, entry.credit)));
                    });
                });
            });
            if response.double_clicked() {
                intents.push(FileCommand::load(entry.pattern()).into());
            } else if response.clicked() {
                intents.push(ClipboardCommand::PickUp(entry).into());
            }
        }
    }
    intents
}
