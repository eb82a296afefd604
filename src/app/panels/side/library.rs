//! The page of built-in patterns, and of those that the user has kept.

use egui::Ui;

use super::shelf::Shelf;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{Thumbnails, row, section, small};
use crate::editor::Command;
use crate::library::{ENTRIES, Entry};

const PICTURE: f32 = 56.0;

#[derive(Default)]
pub(super) struct LibraryPage {
    search: String,
    thumbnails: Thumbnails,
}

fn matches(entry: &Entry, search: &str) -> bool {
    let text = format!(
        "{} {} {} {} {}",
        entry.name, entry.group, entry.behaviour, entry.credit, entry.about
    )
    .to_lowercase();
    // A number must stand whole, or period 3 would find period 30.
    let has = |word: &str| match word.parse::<u64>() {
        Ok(_) => text.split(|c: char| !c.is_ascii_digit()).any(|number| number == word),
        Err(_) => text.contains(word),
    };
    search.to_lowercase().split_whitespace().all(has)
}

impl LibraryPage {
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, shelf: &mut Shelf) -> Vec<Intent> {
        let title = section(ui, "Search");
        ui.add(
            egui::TextEdit::singleline(&mut self.search)
                .hint_text("gun, period 3, Gosper…")
                .desired_width(f32::INFINITY),
        )
        .labelled_by(title);
        ui.label(small("Click a pattern to place it on the grid; double-click to open it alone, under its own rule."));

        let (palette, mut intents) = (state.look.palette, Vec::new());
        let words = self.search.to_lowercase();
        let kept: Vec<_> = shelf
            .patterns()
            .iter()
            .filter(|kept| {
                words.split_whitespace().all(|word| kept.name.to_lowercase().contains(word))
            })
            .collect();
        if !kept.is_empty() {
            section(ui, "Yours");
        }
        for kept in &kept {
            let file = kept.path.to_string_lossy();
            let response = ui.push_id(&file, |ui| {
                row(ui, &format!("Pick {}", kept.name), false, |ui| {
                    ui.horizontal_top(|ui| {
                        self.thumbnails
                            .show(ui, &file, PICTURE, palette, || kept.pattern.cells.clone());
                        ui.vertical(|ui| {
                            ui.add(egui::Label::new(&kept.name).truncate());
                            ui.add(
                                egui::Label::new(small(kept.pattern.rule.to_string())).truncate(),
                            );
                        });
                    });
                })
            });
            if response.inner.double_clicked() {
                intents.push(Intent::Open(kept.path.clone()));
            } else if response.inner.clicked() {
                intents.push(Command::Paste(kept.text.clone()).into());
            }
        }
        let found: Vec<_> = ENTRIES.iter().filter(|entry| matches(entry, &self.search)).collect();
        if found.is_empty() && kept.is_empty() {
            ui.label("No pattern matches.");
        }
        for group in found.chunk_by(|a, b| a.group == b.group) {
            section(ui, group[0].group);
            for &entry in group {
                let response = row(ui, &format!("Pick {}", entry.name), false, |ui| {
                    ui.horizontal_top(|ui| {
                        self.thumbnails
                            .show(ui, entry.name, PICTURE, palette, || entry.pattern().cells);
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
                    intents.push(Command::open_entry(entry).into());
                } else if response.clicked() {
                    intents.push(Command::PickUp(entry).into());
                }
            }
        }
        intents
    }
}
