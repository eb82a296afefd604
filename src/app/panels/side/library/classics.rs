//! The list of built-in patterns.

use egui::Ui;

use super::query::Query;
use crate::app::intent::Intent;
use crate::app::widgets::{Thumbnails, row, section, small};
use crate::editor::{ClipboardCommand, FileCommand};
use crate::library::{ENTRIES, LibraryEntry};
use crate::view::Palette;

const PICTURE: f32 = 56.0;

fn text_of(LibraryEntry { name, group, behaviour, credit, about, .. }: &LibraryEntry) -> String {
    format!("{name} {group} {behaviour} {credit} {about}").to_lowercase()
}

pub(super) fn show(
    ui: &mut Ui,
    query: &Query,
    thumbnails: &mut Thumbnails,
    palette: Palette,
) -> Vec<Intent> {
    let found = Vec::from_iter(ENTRIES.iter().filter(|entry| query.matches(&text_of(entry))));
    let mut intents = Vec::new();
    if found.is_empty() {
        ui.label("No pattern matches.");
    }
    for group in found.chunk_by(|a, b| a.group == b.group) {
        section(ui, group[0].group);
        for &entry in group {
            let response = row(ui, &format!("Pick {}", entry.name), false, |ui| {
                ui.horizontal_top(|ui| {
                    thumbnails.show(ui, entry.name, PICTURE, palette, || entry.pattern().cells);
                    ui.vertical(|ui| {
                        ui.label(entry.name);
                        ui.label(egui::RichText::new(entry.about).small());
                        let credit = if entry.credit.is_empty() {
                            String::new()
                        } else {
                            format!(" · {}", entry.credit)
                        };
                        ui.label(small(format!("{}{credit}", entry.behaviour)));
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
