//! A folder of patterns, shown as a tree, or as a flat list of the files that a search finds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Label, Ui, UiBuilder, vec2};

use super::catalogue::{Catalogue, CatalogueEntry, MAX_ENTRIES};
use super::previews::Previews;
use super::query::LibraryQuery;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{clickable_row, small, truncated};
use crate::editor::ClipboardCommand;
use crate::numbers::with_commas;
use crate::script::Language;

// These sizes are in points.
const THUMBNAIL_SIDE: f32 = 56.0;
const FILE_ROW: f32 = THUMBNAIL_SIDE + 10.0;
const FOLDER_ROW: f32 = 28.0;
const INDENT: f32 = 12.0;

/// What a click on a file does. A double click always opens it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ClickEffect {
    Opens,
    Pastes,
}

struct RowLayout {
    query: LibraryQuery,
    /// For each row, the index of its entry in the catalogue and its top edge in points.
    tops: Vec<(usize, f32)>,
    height: f32,
}

pub(super) struct FolderTree {
    pub folder: PathBuf,
    /// The folder's modification time when the scan started.
    changed: Option<SystemTime>,
    catalogue: Catalogue,
    unfolded: HashSet<PathBuf>,
    rows: Option<RowLayout>,
    previews: Previews,
}

pub(super) fn modified_at(folder: &Path) -> Option<SystemTime> {
    std::fs::metadata(folder).ok()?.modified().ok()
}

impl FolderTree {
    pub fn new(folder: &Path, context: &egui::Context) -> Self {
        Self {
            folder: folder.into(),
            changed: modified_at(folder),
            catalogue: Catalogue::start(folder, context),
            unfolded: HashSet::new(),
            rows: None,
            previews: Previews::default(),
        }
    }

    /// Whether a file has been added to the folder or removed from it. Subfolders do not count.
    pub fn is_stale(&self) -> bool {
        modified_at(&self.folder) != self.changed
    }

    fn lay_out(&self, query: &LibraryQuery) -> RowLayout {
        let mut rows = RowLayout { query: query.clone(), tops: Vec::new(), height: 0.0 };
        let mut max_depth = 0;
        for (index, entry) in self.catalogue.entries.iter().enumerate() {
            let is_shown = match query.is_empty() {
                true => entry.depth <= max_depth && !entry.is_in_archive,
                false => !entry.is_folder && query.matches(&entry.details.search_text),
            };
            if is_shown {
                let is_unfolded = entry.is_folder && self.unfolded.contains(&entry.path);
                max_depth = entry.depth + usize::from(is_unfolded);
                rows.tops.push((index, rows.height));
                rows.height += if entry.is_folder { FOLDER_ROW } else { FILE_ROW };
            }
        }
        rows
    }

    /// Describes the list as in "3 of 503 patterns, still reading".
    fn count_text(&self, rows: &RowLayout) -> String {
        let is_counted = |entry: &&CatalogueEntry| {
            !(entry.is_folder || entry.is_in_archive && rows.query.is_empty())
        };
        let files = self.catalogue.entries.iter().filter(is_counted).count() as u64;
        let shown = with_commas(rows.tops.len() as u64);
        let found = if rows.query.is_empty() { String::new() } else { format!("{shown} of ") };
        let state = match (self.catalogue.is_complete(), self.catalogue.is_cut_short) {
            (false, _) => ", still reading".into(),
            (true, true) => format!(" among the first {} files", with_commas(MAX_ENTRIES as u64)),
            (true, false) => String::new(),
        };
        let noun = if self.catalogue.has_scripts { "file" } else { "pattern" };
        format!("{found}{} {noun}{}{state}", with_commas(files), if files == 1 { "" } else { "s" })
    }

    /// Shows the list. Only the rows in view are built, so a frame costs the same for any folder.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &UiState,
        query: &LibraryQuery,
        click: ClickEffect,
    ) -> Vec<Intent> {
        let has_changed = self.catalogue.catch_up();
        let rows = self.rows.take().filter(|rows| !has_changed && rows.query == *query);
        let rows = rows.unwrap_or_else(|| self.lay_out(query));
        ui.label(small(self.count_text(&rows)));
        let mut intents = Vec::new();
        let mut toggled = None;
        let list = egui::ScrollArea::vertical().id_salt((&self.folder, query.is_empty()));
        list.auto_shrink(false).show_viewport(ui, |ui, viewport| {
            ui.set_height(rows.height);
            let all = ui.max_rect();
            let first = rows.tops.partition_point(|&(_, top)| top + FILE_ROW < viewport.top());
            let in_view = rows.tops[first..].iter().take_while(|(_, top)| *top < viewport.bottom());
            for &(index, top) in in_view {
                let entry = &self.catalogue.entries[index];
                let depth = if query.is_empty() { entry.depth.min(6) } else { 0 };
                let indent = INDENT * depth as f32;
                let size = vec2(all.width() - indent, FILE_ROW);
                let rect = egui::Rect::from_min_size(all.min + vec2(indent, top), size);
                let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).id_salt(index));
                if !entry.is_folder {
                    intents.extend(file_row(ui, entry, &mut self.previews, state, click));
                } else if folder_row(ui, entry, self.unfolded.contains(&entry.path)) {
                    toggled = Some(entry.path.clone());
                }
            }
        });
        self.previews.update(ui.ctx(), &state.status.tables);
        match toggled {
            Some(folder) => {
                if !self.unfolded.remove(&folder) {
                    self.unfolded.insert(folder);
                }
                ui.ctx().request_repaint();
            }
            None => self.rows = Some(rows),
        }
        intents
    }
}

/// Shows a folder's row. Returns whether it was clicked.
fn folder_row(ui: &mut Ui, entry: &CatalogueEntry, is_unfolded: bool) -> bool {
    let name = entry.file_name();
    let (verb, arrow) = if is_unfolded { ("Fold", '⏷') } else { ("Unfold", '⏵') };
    let contents = |ui: &mut Ui| truncated(ui, format!("{arrow} {name}"));
    clickable_row(ui, &format!("{verb} {name}"), false, contents).clicked()
}

fn file_row(
    ui: &mut Ui,
    entry: &CatalogueEntry,
    previews: &mut Previews,
    state: &UiState,
    click: ClickEffect,
) -> Vec<Intent> {
    let file = entry.file_name();
    let is_open = state.status.path.as_ref() == Some(&entry.path);
    let name = entry.details.name.as_deref().filter(|name| *name != file);
    // The file's name goes in the second line if the pattern has a name of its own.
    let subtitle = [name.map(|_| file.as_str()), entry.details.rule.as_deref()];
    let subtitle = Vec::from_iter(subtitle.into_iter().flatten()).join(" · ");
    let response = clickable_row(ui, &format!("Pick {file}"), is_open, |ui| {
        ui.horizontal_top(|ui| {
            previews.show(ui, &entry.path, THUMBNAIL_SIDE, state.look.palette);
            ui.vertical(|ui| {
                for text in [name.unwrap_or(&file).into(), small(subtitle)] {
                    ui.add(Label::new(text).truncate().show_tooltip_when_elided(false));
                }
            });
        });
    });
    let open = || Intent::Open(entry.path.clone());
    if Language::of(&entry.path).is_some() {
        let mut intents =
            Vec::from_iter(response.clicked().then(|| Intent::OpenWithCare(entry.path.clone())));
        let response = response.on_hover_text(entry.path.display().to_string());
        response.context_menu(|ui| intents.extend(ui.button("Run").clicked().then(open)));
        return intents;
    }
    let paste = || ClipboardCommand::PasteFile(entry.path.clone()).into();
    let open_in_new_tab = || Intent::OpenInNewTab(entry.path.clone());
    let library = state.places.library_folder.as_ref();
    let is_yours =
        !entry.is_in_archive && library.is_some_and(|folder| entry.path.starts_with(folder));
    let mut intents = match click {
        _ if response.middle_clicked() => vec![open_in_new_tab()],
        ClickEffect::Pastes if response.double_clicked() => vec![open()],
        ClickEffect::Pastes if response.clicked() => vec![paste()],
        ClickEffect::Opens if response.clicked() && !response.double_clicked() => vec![open()],
        _ => Vec::new(),
    };
    response.on_hover_text(entry.path.display().to_string()).context_menu(|ui| {
        intents.extend(ui.button("Open").clicked().then(open));
        intents.extend(ui.button("Open in a new tab").clicked().then(open_in_new_tab));
        intents.extend(ui.button("Place on the grid").clicked().then(paste));
        if is_yours {
            ui.separator();
            let name = name.or(file.split('.').next()).unwrap_or_default();
            let rename = || Intent::AskToRename(entry.path.clone(), name.into());
            intents.extend(ui.button("Rename…").clicked().then(rename));
            intents.extend(
                ui.button("Delete…").clicked().then(|| Intent::AskToDelete(entry.path.clone())),
            );
        }
    });
    intents
}
