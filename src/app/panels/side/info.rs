//! The page about the pattern, recent errors and files, and the machine.

use std::path::PathBuf;

use egui::{Label, Ui};

use super::caption::CaptionForm;
use super::checkup::Checkup;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{row, section, small, worded_button};
use crate::editor::FileCommand;
use crate::gpu::Bytes;
use crate::view::theme::WARNING;

#[derive(Default)]
pub(super) struct InfoPage {
    settings_path: Option<PathBuf>,
    caption: CaptionForm,
    pub checkup: Checkup,
}

impl InfoPage {
    pub fn new(settings_path: Option<PathBuf>) -> Self {
        Self { settings_path, ..Self::default() }
    }

    /// The newest of the `errors` comes last.
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, errors: &[String]) -> Vec<Intent> {
        let status = state.status;
        let mut intents = Vec::new();
        section(ui, "Pattern");
        // Above all that differs from file to file, so that they stay under the pointer.
        ui.horizontal_wrapped(|ui| {
            for action in [Action::PreviousFile, Action::NextFile, Action::OpenClipboard] {
                intents.extend(worded_button(ui, state, action, action.description().label));
            }
        });
        intents.extend(
            self.caption
                .show(ui, status)
                .into_iter()
                .map(|change| FileCommand::Reword(change).into()),
        );
        if let Some(path) = &status.path {
            ui.label(small(path.display().to_string()));
        }
        ui.add(Label::new(small(status.rule.to_string())).selectable(true));

        if !errors.is_empty() {
            section(ui, "Recent errors");
        }
        errors
            .iter()
            .rev()
            .for_each(|error| _ = ui.add(Label::new(small(error).color(WARNING)).selectable(true)));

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
                "This adapter is software. It only draws, and the CPU's cores step the cells.",
            ));
        }
        ui.label(small(format!(
            "In all tabs, undo and the timeline hold {} of {}.",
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
