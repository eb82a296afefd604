//! The built-in file dialog, for a desktop that has none of its own.

use std::path::PathBuf;

use egui::{RichText, Ui};

use super::folder::{FilePurpose, FolderItem, listing};
use crate::app::widgets::{close_button, is_enter_pressed, select_all, truncated, wide_field};
use crate::view::theme::WARNING;

pub(super) struct FileBrowser {
    pub purpose: FilePurpose,
    folder: PathBuf,
    listing: Vec<FolderItem>,
    /// The text of the field: a name within the folder, or any path.
    typed: String,
    /// The file that the user has been asked about replacing.
    to_replace: Option<PathBuf>,
    /// The text that was last confirmed as a folder but named nothing.
    not_found: Option<String>,
    wants_focus: bool,
}

impl FileBrowser {
    pub fn new(purpose: FilePurpose, folder: PathBuf, typed: String) -> Self {
        Self {
            listing: listing(&folder, purpose),
            purpose,
            folder,
            typed,
            to_replace: None,
            not_found: None,
            wants_focus: true,
        }
    }

    pub fn asking_to_replace(purpose: FilePurpose, path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let browser = Self::new(purpose, path.parent().unwrap_or(&path).into(), name);
        Self { to_replace: Some(path), ..browser }
    }

    /// Shows the dialog, and returns the chosen path once there is one. A script gives its own title.
    pub fn show(&mut self, ui: &mut Ui, scripts_title: &str) -> Option<PathBuf> {
        let (title, verb) = match self.purpose {
            FilePurpose::Open => ("Open a pattern", "Open file"),
            FilePurpose::Save => ("Save a pattern", "Save file"),
            FilePurpose::LibraryFolder => ("Choose a folder of patterns", "Use this folder"),
            FilePurpose::Export(_) => ("Export to a file", "Save file"),
            FilePurpose::Script(_) => (scripts_title, "Choose"),
        };
        ui.set_width(440.0);
        ui.heading(title);
        truncated(ui, RichText::new(self.folder.display().to_string()).weak());
        let mut chosen = self.list(ui);

        let label = ui.weak("File name or path");
        let mut field = wide_field(&mut self.typed).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            select_all(ui, &mut field);
        }
        let response = egui::Response::clone(&field.response).labelled_by(label.id);
        let is_entered = response.lost_focus() && is_enter_pressed(ui);
        let is_replacing = self.to_replace == Some(self.path_of(&self.typed));
        let mut is_confirmed = false;
        ui.horizontal(|ui| {
            if ui.button(if is_replacing { "Replace" } else { verb }).clicked() || is_entered {
                chosen = Some(self.typed.clone());
                is_confirmed = true;
            }
            close_button(ui, "Close");
            if is_replacing {
                ui.colored_label(WARNING, "That file exists already.");
            } else if self.not_found.as_ref() == Some(&self.typed) {
                ui.colored_label(WARNING, "There is no such folder.");
            } else if self.purpose == FilePurpose::Save {
                ui.weak(".rle, .cells, .lif or .mc; add .gz to compress");
            }
        });
        let name = chosen?;
        if self.purpose.is_for_folder() {
            let path = self.path_of(&name);
            if !path.exists() {
                self.not_found = Some(name);
                self.wants_focus = true;
                return None;
            } else if path.is_file() {
                // A file stands for its folder.
                return path.parent().map(Into::into);
            } else if is_confirmed {
                return path.canonicalize().ok();
            }
        }
        self.choose(&name)
    }

    /// Shows the folder's items. Returns the name of a clicked folder or a double-clicked file.
    fn list(&mut self, ui: &mut Ui) -> Option<String> {
        let mut chosen = None;
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(60.0, 300.0);
        let rows = egui::ScrollArea::vertical().auto_shrink(false);
        let rows = rows.min_scrolled_height(height).max_height(height);
        rows.show_rows(ui, ui.spacing().interact_size.y, self.listing.len(), |ui, rows| {
            for FolderItem { name, is_file } in &self.listing[rows] {
                let text = if *is_file { name.clone() } else { format!("{name}/") };
                let row = ui.selectable_label(self.typed == *name, text);
                if row.clicked() && *is_file {
                    self.typed.clone_from(name);
                }
                if row.double_clicked() || (row.clicked() && !is_file) {
                    chosen = Some(name.clone());
                }
            }
        });
        chosen
    }

    fn path_of(&self, name: &str) -> PathBuf {
        let in_home =
            name.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
        self.purpose.add_extension(in_home.unwrap_or_else(|| self.folder.join(name)))
    }

    /// Enters a folder, or returns a file's path. A file to be replaced must be chosen twice.
    fn choose(&mut self, name: &str) -> Option<PathBuf> {
        let path = self.path_of(name);
        self.wants_focus = true;
        if path.is_dir() {
            let typed = if self.typed == name { String::new() } else { self.typed.clone() };
            *self = Self::new(self.purpose, path.canonicalize().unwrap_or(path), typed);
            return None;
        }
        if self.purpose.writes() && path.exists() && self.to_replace.as_ref() != Some(&path) {
            self.to_replace = Some(path);
            return None;
        }
        Some(path)
    }
}
