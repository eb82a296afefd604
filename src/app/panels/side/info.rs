//! The page about the pattern, recent files and the machine.

use std::path::PathBuf;

use egui::{Label, Ui};

use super::checkup::Checkup;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{row, section, small, worded_button};
use crate::gpu::Bytes;

/// More lines than this are kept and saved, but not laid out.
const MOST_COMMENTS: usize = 2000;

#[derive(Default)]
pub(super) struct InfoPage {
    settings_path: Option<PathBuf>,
    pub checkup: Checkup,
}

impl InfoPage {
    pub fn new(settings_path: Option<PathBuf>) -> Self {
        Self { settings_path, checkup: Checkup::default() }
    }

    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let (status, mut intents) = (state.status, Vec::new());
        section(ui, "Pattern");
        // Above all that differs from file to file, so that they stay under the pointer.
        ui.horizontal_wrapped(|ui| {
            for action in [Action::PreviousFile, Action::NextFile, Action::OpenClipboard] {
                intents.extend(worded_button(ui, state, action, action.description().label));
            }
        });
        ui.heading(status.name().as_deref().unwrap_or("Unnamed"));
        if let Some(author) = status.info.author() {
            ui.label(author);
        }
        if let Some(path) = &status.path {
            ui.label(small(path.display().to_string()));
        }
        ui.add(Label::new(small(status.rule.to_string())).selectable(true));
        let comments = status.info.comments();
        if !comments.is_empty() {
            let text =
                egui::RichText::new(comments[..comments.len().min(MOST_COMMENTS)].join("\n"))
                    .size(12.0);
            let lines = egui::ScrollArea::vertical().id_salt((&status.path, &comments[0]));
            lines.max_height(420.0).show(ui, |ui| ui.add(Label::new(text).selectable(true).wrap()));
        }

        if !state.settings.recent_files.is_empty() {
            section(ui, "Recent files");
        }
        for path in &state.settings.recent_files {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let response = row(ui, &format!("Open {}", path.display()), false, |ui| {
                _ = ui.add(Label::new(name).truncate())
            });
            if response.on_hover_text(path.display().to_string()).clicked() {
                intents.push(Intent::Open(path.clone()));
            }
        }

        section(ui, "This machine");
        ui.label(state.gpu.name());
        if state.gpu.is_software() {
            ui.label(small(
                "This adapter is software: the CPU stands in for a GPU, and is far slower.",
            ));
        }
        ui.label(small(format!(
            "Undo and the timeline hold {} of {}.",
            status.history_memory,
            Bytes::mib(state.settings.history_mib)
        )));
        if let Some(path) = &self.settings_path {
            ui.add(
                Label::new(small(format!("Settings and key bindings: {}", path.display())))
                    .selectable(true),
            );
        }
        intents.extend(self.checkup.show(ui, state.gpu));
        intents
    }
}
