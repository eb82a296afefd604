//! The list of drawings that were not saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use egui::Ui;

use super::previews::Previews;
use super::tree::modified_at;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{clickable_row, small, truncated};
use crate::editor::{Command, FileCommand, abandoned_drawings, discard_drawing};
use crate::numbers::readable;

const THUMBNAIL_SIDE: f32 = 64.0;

#[derive(Default)]
pub(super) struct RecoveredList {
    /// The drawings, newest first, each with the time of its last edit.
    drawings: Vec<(PathBuf, Option<SystemTime>)>,
    /// The folder's modification time when `drawings` was listed.
    changed: Option<SystemTime>,
    previews: Previews,
    /// Whether the user has asked to discard all the drawings, and has yet to confirm.
    is_confirming_all: bool,
    /// The drawing that the user has asked to discard, and has yet to confirm.
    confirming: Option<PathBuf>,
}

impl RecoveredList {
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, folder: &Path) -> Vec<Intent> {
        if std::mem::replace(&mut self.changed, modified_at(folder)) != self.changed {
            let with_time = |path: PathBuf| (path.clone(), modified_at(&path));
            self.drawings = abandoned_drawings(folder).into_iter().map(with_time).collect();
        }
        // Another thread or window may remove a drawing, which should show without any input.
        ui.ctx().request_repaint_after(Duration::from_secs(1));
        if self.drawings.is_empty() {
            ui.label(small("Drawings that were not saved are kept here. There are none."));
            return Vec::new();
        }
        ui.label(small(
            "No file has these drawings as they were made. Click one to open it in a new tab.",
        ));
        let mut intents = Vec::new();
        let mut discarded = Vec::new();
        ui.horizontal(|ui| {
            let text = if self.is_confirming_all { "Keep them" } else { "Discard all…" };
            self.is_confirming_all ^= ui.button(text).clicked();
            if self.is_confirming_all && ui.button("Discard them for good").clicked() {
                discarded.extend(self.drawings.iter().map(|(path, _)| path.clone()));
                self.is_confirming_all = false;
            }
        });
        egui::ScrollArea::vertical().id_salt("recovered").auto_shrink(false).show(ui, |ui| {
            for (number, (path, edited)) in (1..).zip(&self.drawings) {
                let label = format!("Recover drawing {number}");
                let response = clickable_row(ui, &label, false, |ui| {
                    let is_confirming = self.confirming.as_ref() == Some(path);
                    if drawing_row(ui, path, *edited, is_confirming, &mut self.previews, state) {
                        self.confirming = (!is_confirming).then(|| path.clone());
                        discarded.extend(is_confirming.then(|| path.clone()));
                    }
                });
                if response.clicked() && !response.double_clicked() {
                    intents.push(Command::InNewTab(FileCommand::Recover(path.clone())).into());
                }
            }
        });
        self.previews.update(ui.ctx(), &state.status.tables);
        discarded.iter().for_each(|path| discard_drawing(path));
        self.drawings.retain(|(path, _)| !discarded.contains(path));
        intents
    }
}

/// Shows one drawing. Returns whether its discard button was clicked.
fn drawing_row(
    ui: &mut Ui,
    path: &Path,
    edited: Option<SystemTime>,
    is_confirming: bool,
    previews: &mut Previews,
    state: &UiState,
) -> bool {
    let row = ui.horizontal_top(|ui| {
        let preview = previews.show(ui, path, THUMBNAIL_SIDE, state.look.palette);
        let name = preview.and_then(|preview| preview.name.as_deref());
        let age = edited.and_then(|edited| edited.elapsed().ok());
        let age = age.map(|age| format!("{} ago", indicatif::HumanDuration(age)));
        let population =
            preview.map(|preview| format!("population {}", readable(preview.population)));
        ui.vertical(|ui| {
            truncated(ui, name.unwrap_or("Untitled"));
            truncated(ui, small(Vec::from_iter(age.into_iter().chain(population)).join(", ")));
            ui.add_space(4.0);
            let text = if is_confirming { "Discard it for good" } else { "Discard…" };
            let button = ui.small_button(text);
            // The second half of a double click does not count as confirming.
            button.clicked() && !button.double_clicked()
        })
    });
    row.inner.inner
}
