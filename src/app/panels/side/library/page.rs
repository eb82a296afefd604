//! The Library's page: a choice of source, a search, and the source's list.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::classics;
use super::query::Query;
use super::recovered::Recovered;
use super::tree::{Click, Tree};
use crate::app::intent::Intent;
use crate::app::places::Places;
use crate::app::state::UiState;
use crate::app::widgets::{Thumbnails, small};

#[derive(Clone, Default, PartialEq, Eq)]
pub(in crate::app) enum Source {
    #[default]
    Classics,
    Yours,
    Recovered,
    Folder(PathBuf),
}

#[derive(Default)]
pub(in crate::app::panels::side) struct LibraryPage {
    pub source: Source,
    search: String,
    thumbnails: Thumbnails,
    /// That of the last folder that was shown.
    tree: Option<Tree>,
    recovered: Recovered,
}

impl LibraryPage {
    pub fn show(&mut self, ui: &mut Ui, state: &UiState, places: &Places) -> Vec<Intent> {
        ui.add_space(6.0);
        let mut intents = ui.horizontal_wrapped(|ui| self.sources(ui, state, places)).inner;
        if let (Source::Recovered, Some(folder)) = (&self.source, &places.recovery_folder) {
            intents.extend(self.recovered.show(ui, state, folder));
            return intents;
        }
        let hint = if self.source == Source::Classics {
            "Search: gun, period 3, Gosper…"
        } else {
            "Search names, comments and rules"
        };
        let field = ui.add(
            egui::TextEdit::singleline(&mut self.search)
                .hint_text(hint)
                .desired_width(f32::INFINITY),
        );
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Search the library"));
        let query = &Query::new(&self.search);

        let (folder, click) = match &self.source {
            Source::Folder(folder) => (Some(folder), Click::Opens),
            Source::Yours => (places.library_folder.as_ref(), Click::Pastes),
            Source::Classics | Source::Recovered => (None, Click::Pastes),
        };
        ui.label(small(match (&self.source, click) {
            (Source::Yours, _) => "Keep, on a selection's bar, saves it here. Click one to place it; double-click to open it.",
            (_, Click::Pastes) => "Click a pattern to place it on the grid; double-click to open it alone, under its own rule.",
            (_, Click::Opens) => "Click a pattern to open it; right-click for more.",
        }));
        let Some(folder) = folder else {
            let list = egui::ScrollArea::vertical().id_salt("classics").auto_shrink(false);
            intents.extend(
                list.show(ui, |ui| {
                    classics::show(ui, query, &mut self.thumbnails, state.look.palette)
                })
                .inner,
            );
            return intents;
        };
        self.tree.take_if(|tree| {
            tree.folder != *folder || (self.source == Source::Yours && tree.is_stale())
        });
        intents.extend(
            self.tree
                .get_or_insert_with(|| Tree::new(folder, ui.ctx()))
                .show(ui, state, query, click),
        );
        intents
    }

    fn sources(&mut self, ui: &mut Ui, state: &UiState, places: &Places) -> Vec<Intent> {
        let own = [
            Some(("Classics", Source::Classics)),
            places.library_folder.as_ref().map(|_| ("Yours", Source::Yours)),
            places.recovery_folder.as_ref().map(|_| ("Recovered", Source::Recovered)),
            places.gollys_patterns.clone().map(|folder| ("Golly", Source::Folder(folder))),
        ];
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        own.into_iter().flatten().for_each(|(name, source)| _ = self.choice(ui, name, source));
        let mut intents = Vec::new();
        for folder in &state.settings.pattern_folders {
            let choice = self.choice(ui, &short_name(folder), Source::Folder(folder.clone()));
            choice.on_hover_text(folder.display().to_string()).context_menu(|ui| {
                if ui.button("Take off this list").clicked() {
                    self.source = Source::Classics;
                    intents.push(Intent::ForgetFolder(folder.clone()));
                }
            });
        }
        intents.extend(ui.button("Add a folder…").clicked().then_some(Intent::AskForFolder));
        intents
    }

    /// A click on a folder reads it afresh.
    fn choice(&mut self, ui: &mut Ui, name: &str, source: Source) -> egui::Response {
        let response = ui.selectable_label(self.source == source, name);
        if response.clicked() {
            self.tree.take_if(|_| self.source == source);
            self.source = source;
        }
        response
    }
}

fn short_name(folder: &Path) -> String {
    folder.file_name().unwrap_or(folder.as_os_str()).to_string_lossy().chars().take(20).collect()
}
