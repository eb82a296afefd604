//! The Library's page: a choice of source, a search, and the source's list.

use std::path::{Path, PathBuf};

use egui::Ui;

use super::classics;
use super::query::LibraryQuery;
use super::recovered::RecoveredList;
use super::tree::{ClickEffect, FolderTree};
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{Thumbnails, small, wide_field};

#[derive(Clone, Default, PartialEq, Eq)]
pub(in crate::app) enum LibrarySource {
    #[default]
    Classics,
    Yours,
    Recovered,
    Folder(PathBuf),
}

#[derive(Default)]
pub(in crate::app::panels::side) struct LibraryPage {
    pub source: LibrarySource,
    search: String,
    thumbnails: Thumbnails,
    /// The tree of the folder that was last shown.
    tree: Option<FolderTree>,
    recovered: RecoveredList,
}

impl LibraryPage {
    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let places = state.places;
        ui.add_space(6.0);
        let mut intents = ui.horizontal_wrapped(|ui| self.sources(ui, state)).inner;
        if let (LibrarySource::Recovered, Some(folder)) = (&self.source, &places.recovery_folder) {
            intents.extend(self.recovered.show(ui, state, folder));
            return intents;
        }
        let hint = if self.source == LibrarySource::Classics {
            "Search: gun, period 3, Gosper…"
        } else {
            "Search names, comments and rules"
        };
        let field = ui.add(wide_field(&mut self.search).hint_text(hint));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Search the library"));
        let query = &LibraryQuery::new(&self.search);

        let (folder, click) = match &self.source {
            LibrarySource::Folder(folder) => (Some(folder), ClickEffect::Opens),
            LibrarySource::Yours => (places.library_folder.as_ref(), ClickEffect::Pastes),
            LibrarySource::Classics | LibrarySource::Recovered => (None, ClickEffect::Pastes),
        };
        ui.label(small(match (&self.source, click) {
            (LibrarySource::Yours, _) => "Keep, on a selection's bar, saves it here. Click one to place it; double-click to open it; right-click to rename or delete it.",
            (_, ClickEffect::Pastes) => "Click a pattern to place it on the grid; double-click to open it alone, under its own rule.",
            (_, ClickEffect::Opens) => "Click a pattern to open it, or a script to run it; right-click for more.",
        }));
        let Some(folder) = folder else {
            let list = egui::ScrollArea::vertical().id_salt("classics").auto_shrink(false);
            let palette = state.look.palette;
            let list = list.show(ui, |ui| classics::show(ui, query, &mut self.thumbnails, palette));
            intents.extend(list.inner);
            return intents;
        };
        self.tree.take_if(|tree| {
            tree.folder != *folder || (self.source == LibrarySource::Yours && tree.is_stale())
        });
        let tree = self.tree.get_or_insert_with(|| FolderTree::new(folder, ui.ctx()));
        intents.extend(tree.show(ui, state, query, click));
        intents
    }

    /// Has the folder that is showing read again.
    pub fn read_again(&mut self) {
        self.tree = None;
    }

    fn sources(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let places = state.places;
        let built_in = [
            Some(("Classics", LibrarySource::Classics)),
            places.library_folder.as_ref().map(|_| ("Yours", LibrarySource::Yours)),
            places.recovery_folder.as_ref().map(|_| ("Recovered", LibrarySource::Recovered)),
            places.gollys_patterns.clone().map(|folder| ("Golly", LibrarySource::Folder(folder))),
            places.gollys_scripts.clone().map(|folder| ("Scripts", LibrarySource::Folder(folder))),
        ];
        ui.spacing_mut().item_spacing = egui::vec2(2.0, 2.0);
        for (name, source) in built_in.into_iter().flatten() {
            self.source_button(ui, name, source);
        }
        let mut intents = Vec::new();
        for folder in &state.settings.pattern_folders {
            let button =
                self.source_button(ui, &short_name(folder), LibrarySource::Folder(folder.clone()));
            button.on_hover_text(folder.display().to_string()).context_menu(|ui| {
                if ui.button("Take off this list").clicked() {
                    self.source = LibrarySource::Classics;
                    intents.push(Intent::ForgetFolder(folder.clone()));
                }
            });
        }
        intents.extend(ui.button("Add a folder…").clicked().then_some(Intent::AskForFolder));
        intents
    }

    /// Shows the button of a source. A click on the folder that is showing reads it again.
    fn source_button(&mut self, ui: &mut Ui, name: &str, source: LibrarySource) -> egui::Response {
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
