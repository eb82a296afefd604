//! The list of drawings that were not saved.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use egui::{Label, Ui};

use super::previews::Previews;
use super::tree::changed_at;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{row, small};
use crate::editor::{FileCommand, TabCommand, abandoned_drawings, discard_drawing};
use crate::numbers::readable;

const PICTURE: f32 = 64.0;

#[derive(Default)]
pub(super) struct Recovered {
    /// The newest first, each with the time of its last edit.
    drawings: Vec<(PathBuf, Option<SystemTime>)>,
    /// When the folder had last changed, as of then.
    changed: Option<SystemTime>,
    previews: Previews,
    /// Discarding all has been asked for once.
    is_asking: bool,
    /// And so has discarding this one.
    doomed: Option<PathBuf>,
}

impl Recovered {
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, folder: &Path) -> Vec<Intent> {
        if std::mem::replace(&mut self.changed, changed_at(folder)) != self.changed {
            self.drawings = abandoned_drawings(folder)
                .into_iter()
                .map(|path| (path.clone(), changed_at(&path)))
                .collect();
        }
        // Another thread or window may take a drawing off the list, which should not wait for the pointer.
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
            self.is_asking ^=
                ui.button(if self.is_asking { "Keep them" } else { "Discard all…" }).clicked();
            if self.is_asking && ui.button("Discard them for good").clicked() {
                discarded.extend(self.drawings.iter().map(|(path, _)| path.clone()));
                self.is_asking = false;
            }
        });
        egui::ScrollArea::vertical().id_salt("recovered").auto_shrink(false).show(ui, |ui| {
            for (number, (path, edited)) in (1..).zip(&self.drawings) {
                let response = row(ui, &format!("Recover drawing {number}"), false, |ui| {
                    let is_doomed = self.doomed.as_ref() == Some(path);
                    if drawing(ui, path, *edited, is_doomed, &mut self.previews, state) {
                        self.doomed = Some(path.clone());
                        discarded.extend(self.doomed.take_if(|_| is_doomed));
                    }
                });
                if response.clicked() && !response.double_clicked() {
                    intents.extend([
                        TabCommand::New.into(),
                        FileCommand::Recover(path.clone()).into(),
                    ]);
                }
            }
        });
        self.previews.keep_up(ui.ctx(), &state.status.tables);
        discarded.iter().for_each(|path| discard_drawing(path));
        self.drawings.retain(|(path, _)| !discarded.contains(path));
        intents
    }
}

/// True if its button for discarding is clicked.
fn drawing(
    ui: &mut Ui,
    path: &Path,
    edited: Option<SystemTime>,
    is_doomed: bool,
    previews: &mut Previews,
    state: &UiState,
) -> bool {
    let row = ui.horizontal_top(|ui| {
        let preview = previews.show(ui, path, PICTURE, state.look.palette);
        let age = edited
            .and_then(|edited| edited.elapsed().ok())
            .map(|age| format!("{} ago", indicatif::HumanDuration(age)));
        let population =
            preview.map(|preview| format!("population {}", readable(preview.population)));
        ui.vertical(|ui| {
            ui.add(
                Label::new(
                    preview.and_then(|preview| preview.name.as_deref()).unwrap_or("Untitled"),
                )
                .truncate(),
            );
            ui.add(
                Label::new(small(Vec::from_iter(age.into_iter().chain(population)).join(", ")))
                    .truncate(),
            );
            ui.add_space(4.0);
            // A double click is no second thought.
            let button =
                ui.small_button(if is_doomed { "Discard it for good" } else { "Discard…" });
            button.clicked() && !button.double_clicked()
        })
    });
    row.inner.inner
}
