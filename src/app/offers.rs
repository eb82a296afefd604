//! Offering the work that earlier runs did not save.

use std::path::PathBuf;

use egui::Ui;

use super::shell::Shell;
use super::theme::grouped;
use crate::editor::{Command, Recovery};
use crate::pattern::Pattern;

/// A larger file is offered without a look inside, which would hold up the start.
const QUICK_TO_READ: u64 = 1 << 20;

pub(super) struct Offer {
    path: PathBuf,
    /// Enough to tell it from the others.
    about: String,
}

impl Offer {
    pub fn new(path: PathBuf) -> Self {
        let file = std::fs::metadata(&path).ok();
        let age = file.as_ref().and_then(|file| file.modified().ok()?.elapsed().ok());
        let is_small = file.is_some_and(|file| file.len() <= QUICK_TO_READ);
        let pattern =
            is_small.then(|| Pattern::read(std::fs::File::open(&path).ok()?).ok()).flatten();
        let parts = [
            pattern
                .as_ref()
                .and_then(|pattern| Some(pattern.info.name()?.chars().take(24).collect())),
            pattern.map(|pattern| format!("population {}", grouped(pattern.population()))),
            age.map(|age| format!("{} ago", indicatif::HumanDuration(age))),
        ];
        Self { path, about: parts.into_iter().flatten().collect::<Vec<_>>().join(", ") }
    }
}

impl Shell {
    /// The newest offer, with its buttons.
    pub(super) fn offer(&mut self, ui: &mut Ui) {
        let Some(Offer { about, .. }) = self.offers.first() else { return };
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.label(match self.offers.len() {
                1 => "A drawing was not saved.".into(),
                count => format!("{count} drawings were not saved. The newest:"),
            });
            ui.label(egui::RichText::new(about).small().weak());
        });
        if ui.button("Recover").clicked() {
            self.editor.handle(Command::Recover(self.offers.remove(0).path));
        } else if ui.button("Discard").clicked() {
            Recovery::discard(&self.offers.remove(0).path);
        } else if ui.button("Later").clicked() {
            self.offers.clear();
        }
    }
}
