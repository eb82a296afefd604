//! The page of built-in patterns.

use egui::{Sense, TextureHandle, Ui, vec2};

use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{row, section, small, theme, thumbnail};
use crate::editor::Command;
use crate::library::{ENTRIES, Entry};

const PICTURE: f32 = 56.0;

#[derive(Default)]
pub(super) struct LibraryPage {
    search: String,
    /// In the order of the entries, once the page has been opened.
    thumbnails: Vec<TextureHandle>,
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
    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        if self.thumbnails.is_empty() {
            self.thumbnails = ENTRIES
                .iter()
                .map(|entry| thumbnail(ui.ctx(), &entry.pattern().cells, 256))
                .collect();
        }
        let title = section(ui, "Search");
        ui.add(
            egui::TextEdit::singleline(&mut self.search)
                .hint_text("gun, period 3, Gosper…")
                .desired_width(f32::INFINITY),
        )
        .labelled_by(title);
        ui.label(small("Click a pattern to place it on the grid; double-click to open it alone, under its own rule."));

        let found: Vec<_> = ENTRIES
            .iter()
            .zip(&self.thumbnails)
            .filter(|(entry, _)| matches(entry, &self.search))
            .collect();
        if found.is_empty() {
            ui.label("No pattern matches.");
        }
        let palette = state.look.palette;
        let mut command = None;
        for group in found.chunk_by(|a, b| a.0.group == b.0.group) {
            section(ui, group[0].0.group);
            for &(entry, texture) in group {
                let response = row(ui, &format!("Pick {}", entry.name), false, |ui| {
                    ui.horizontal_top(|ui| {
                        let (frame, _) =
                            ui.allocate_exact_size(vec2(PICTURE, PICTURE), Sense::hover());
                        let scale =
                            ((PICTURE - 8.0) / texture.resolution_vec2().max_elem()).min(8.0);
                        let picture = egui::Rect::from_center_size(
                            frame.center(),
                            texture.resolution_vec2()
                                * if scale > 1.0 { scale.floor() } else { scale },
                        );
                        let whole = egui::Rect::from_min_size(egui::Pos2::ZERO, vec2(1.0, 1.0));
                        ui.painter().rect_filled(frame, 4.0, theme::colour(palette.dead()));
                        ui.painter().image(
                            texture.id(),
                            picture,
                            whole,
                            theme::colour(palette.alive()),
                        );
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
                    command = Some(Command::open_entry(entry));
                } else if response.clicked() {
                    command = Some(Command::PickUp(entry));
                }
            }
        }
        command.into_iter().map(Intent::Command).collect()
    }
}
