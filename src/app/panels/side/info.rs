//! The page about the pattern, recent errors and files, and the machine.

use egui::Ui;

use super::caption::CaptionForm;
use super::doctor::DoctorForm;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{
    clickable_row, copyable, section, small, small_warning, text_button, truncated,
};
use crate::editor::FileCommand;
use crate::gpu::Bytes;

#[derive(Default)]
pub(super) struct InfoPage {
    caption: CaptionForm,
    pub doctor: DoctorForm,
}

impl InfoPage {
    /// Shows the page. `errors` is the log of errors, with the newest last.
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, errors: &[String]) -> Vec<Intent> {
        let status = state.status;
        let mut intents = Vec::new();
        section(ui, "Pattern");
        // These buttons come above all that differs between files, so they stay under the pointer.
        ui.horizontal_wrapped(|ui| {
            for action in [Action::PreviousFile, Action::NextFile, Action::OpenClipboard] {
                intents.extend(text_button(ui, state, action, action.description().label));
            }
        });
        let edits = self.caption.show(ui, status);
        intents.extend(edits.into_iter().map(|edit| FileCommand::EditDescription(edit).into()));
        if let Some(path) = &status.path {
            ui.label(small(path.display().to_string()));
        }
        copyable(ui, small(status.rule.to_string()));

        if !errors.is_empty() {
            section(ui, "Recent errors");
        }
        errors.iter().rev().for_each(|error| copyable(ui, small_warning(error)));

        if !state.settings.recent_files.is_empty() {
            section(ui, "Recent files");
        }
        for path in &state.settings.recent_files {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            let label = format!("Open {}", path.display());
            let response = clickable_row(ui, &label, false, |ui| truncated(ui, name));
            if response.on_hover_text(path.display().to_string()).clicked() {
                intents.push(Intent::Open(path.clone()));
            }
        }

        section(ui, "This machine");
        ui.label(state.gpu.name());
        if state.gpu.is_software() {
            let note =
                "This adapter is software. It only draws, and the CPU's cores step the cells.";
            ui.label(small(note));
        }
        let used = status.history_memory;
        let limit = Bytes::mib(state.settings.history_mib);
        ui.label(small(format!("In all tabs, undo and the timeline hold {used} of {limit}.")));
        if let Some(path) = &state.places.settings_file {
            copyable(ui, small(format!("Settings and key bindings: {}", path.display())));
        }
        intents.extend(self.doctor.show(ui, state.gpu));
        intents
    }
}
