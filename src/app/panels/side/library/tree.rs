//! A folder of patterns as a tree, or as a list of those that a search finds.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use egui::{Label, Ui, UiBuilder, vec2};

use super::catalogue::{Catalogue, MOST_ENTRIES, Node};
use super::previews::Previews;
use super::query::Query;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{row, small};
use crate::editor::{ClipboardCommand, TabCommand};
use crate::numbers::with_commas;

/// In points.
const PICTURE: f32 = 56.0;
const FILE_ROW: f32 = PICTURE + 10.0;
const FOLDER_ROW: f32 = 28.0;
const INDENT: f32 = 12.0;

/// What a click on a file does. A double click always opens it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Click {
    Opens,
    Pastes,
}

/// The nodes that are shown for a query, each with the top of its row.
struct Rows {
    query: Query,
    tops: Vec<(usize, f32)>,
    height: f32,
}

pub(super) struct Tree {
    pub folder: PathBuf,
    /// When the folder had last changed, at the start of the catalogue.
    changed: Option<SystemTime>,
    catalogue: Catalogue,
    unfolded: HashSet<PathBuf>,
    rows: Option<Rows>,
    previews: Previews,
}

pub(super) fn changed_at(folder: &Path) -> Option<SystemTime> {
    std::fs::metadata(folder).ok()?.modified().ok()
}

impl Tree {
    pub fn new(folder: &Path, context: &egui::Context) -> Self {
        let context = context.clone();
        Self {
            folder: folder.into(),
            changed: changed_at(folder),
            catalogue: Catalogue::start(folder, &context),
            unfolded: HashSet::new(),
            rows: None,
            previews: Previews::default(),
        }
    }

    /// Whether a file has come or gone in the folder itself.
    pub fn is_stale(&self) -> bool {
        changed_at(&self.folder) != self.changed
    }

    fn lay_out(&self, query: &Query) -> Rows {
        let mut rows = Rows { query: query.clone(), tops: Vec::new(), height: 0.0 };
        let mut deepest = 0;
        for (place, node) in self.catalogue.nodes.iter().enumerate() {
            let is_shown = if query.is_empty() {
                node.depth <= deepest
            } else {
                !node.is_folder && query.matches(&node.words.text)
            };
            if is_shown {
                deepest =
                    node.depth + usize::from(node.is_folder && self.unfolded.contains(&node.path));
                rows.tops.push((place, rows.height));
                rows.height += if node.is_folder { FOLDER_ROW } else { FILE_ROW };
            }
        }
        rows
    }

    fn tally(&self, rows: &Rows) -> String {
        let files = self.catalogue.nodes.iter().filter(|node| !node.is_folder).count() as u64;
        let found = if rows.query.is_empty() {
            String::new()
        } else {
            format!("{} of ", with_commas(rows.tops.len() as u64))
        };
        let state = match (self.catalogue.is_complete(), self.catalogue.is_cut_short) {
            (false, _) => ", still reading".into(),
            (true, true) => format!(" among the first {} files", with_commas(MOST_ENTRIES as u64)),
            (true, false) => String::new(),
        };
        format!("{found}{} pattern{}{state}", with_commas(files), if files == 1 { "" } else { "s" })
    }

    /// Only the rows in view are laid out, so the cost of a frame does not follow the number of files.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &UiState,
        query: &Query,
        click: Click,
    ) -> Vec<Intent> {
        let has_changed = self.catalogue.catch_up();
        let rows = self
            .rows
            .take()
            .filter(|rows| !has_changed && rows.query == *query)
            .unwrap_or_else(|| self.lay_out(query));
        ui.label(small(self.tally(&rows)));
        let mut intents = Vec::new();
        let mut toggled = None;
        let list = egui::ScrollArea::vertical()
            .id_salt((&self.folder, query.is_empty()))
            .auto_shrink(false);
        list.show_viewport(ui, |ui, viewport| {
            ui.set_height(rows.height);
            let all = ui.max_rect();
            let first = rows.tops.partition_point(|&(_, top)| top + FILE_ROW < viewport.top());
            for &(place, top) in
                rows.tops[first..].iter().take_while(|&&(_, top)| top < viewport.bottom())
            {
                let node = &self.catalogue.nodes[place];
                let indent = if query.is_empty() { INDENT * node.depth.min(6) as f32 } else { 0.0 };
                let rect = egui::Rect::from_min_size(
                    all.min + vec2(indent, top),
                    vec2(all.width() - indent, FILE_ROW),
                );
                let ui = &mut ui.new_child(UiBuilder::new().max_rect(rect).id_salt(place));
                if !node.is_folder {
                    intents.extend(file_row(ui, node, &mut self.previews, state, click));
                } else if folder_row(ui, node, self.unfolded.contains(&node.path)) {
                    toggled = Some(node.path.clone());
                }
            }
        });
        self.previews.keep_up(ui.ctx(), &state.status.tables);
        match toggled {
            Some(folder) => {
                _ = self.unfolded.remove(&folder) || self.unfolded.insert(folder);
                ui.ctx().request_repaint();
            }
            None => self.rows = Some(rows),
        }
        intents
    }
}

fn file_name(node: &Node) -> String {
    node.path.file_name().unwrap_or_default().to_string_lossy().into()
}

/// True if it is clicked.
fn folder_row(ui: &mut Ui, node: &Node, is_unfolded: bool) -> bool {
    let name = file_name(node);
    let (verb, arrow) = if is_unfolded { ("Fold", '⏷') } else { ("Unfold", '⏵') };
    row(ui, &format!("{verb} {name}"), false, |ui| {
        _ = ui.add(Label::new(format!("{arrow} {name}")).truncate())
    })
    .clicked()
}

fn file_row(
    ui: &mut Ui,
    node: &Node,
    previews: &mut Previews,
    state: &UiState,
    click: Click,
) -> Vec<Intent> {
    let file = file_name(node);
    let is_open = state.status.path.as_ref() == Some(&node.path);
    let response = row(ui, &format!("Pick {file}"), is_open, |ui| {
        ui.horizontal_top(|ui| {
            previews.show(ui, &node.path, PICTURE, state.look.palette);
            ui.vertical(|ui| {
                let name = node.words.name.as_deref().filter(|name| *name != file);
                let details: Vec<&str> = name
                    .map(|_| file.as_str())
                    .into_iter()
                    .chain(node.words.rule.as_deref())
                    .collect();
                ui.add(
                    Label::new(name.unwrap_or(&file)).truncate().show_tooltip_when_elided(false),
                );
                ui.add(
                    Label::new(small(details.join(" · ")))
                        .truncate()
                        .show_tooltip_when_elided(false),
                );
            });
        });
    });
    let open = || Intent::Open(node.path.clone());
    let paste = || ClipboardCommand::PasteFile(node.path.clone()).into();
    let mut intents = match click {
        _ if response.middle_clicked() => vec![TabCommand::New.into(), open()],
        Click::Pastes if response.double_clicked() => vec![open()],
        Click::Pastes if response.clicked() => vec![paste()],
        Click::Opens if response.clicked() && !response.double_clicked() => vec![open()],
        _ => Vec::new(),
    };
    response.on_hover_text(node.path.display().to_string()).context_menu(|ui| {
        intents.extend(ui.button("Open").clicked().then(open));
        if ui.button("Open in a new tab").clicked() {
            intents.extend([TabCommand::New.into(), open()]);
        }
        intents.extend(ui.button("Place on the grid").clicked().then(paste));
    });
    intents
}
