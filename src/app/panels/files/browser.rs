//! The file dialog for a desktop that has none of its own.

use std::path::PathBuf;

use egui::{Key, Ui};

use super::folder::{Item, Purpose, listing};
use crate::app::widgets::select_all;
use crate::view::theme::WARNING;

pub(super) struct Browser {
    pub purpose: Purpose,
    folder: PathBuf,
    listing: Vec<Item>,
    /// A name in the folder, or any path.
    typed: String,
    /// The file that the user has been asked about replacing.
    to_replace: Option<PathBuf>,
    /// What was typed for a folder, and named none.
    not_found: Option<String>,
    wants_focus: bool,
}

impl Browser {
    pub fn new(purpose: Purpose, folder: PathBuf, typed: String) -> Self {
        let listing = listing(&folder, purpose);
        Self {
            purpose,
            folder,
            listing,
            typed,
            to_replace: None,
            not_found: None,
            wants_focus: true,
        }
    }

    pub fn asking_to_replace(purpose: Purpose, path: PathBuf) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().into();
        let browser = Self::new(purpose, path.parent().unwrap_or(&path).into(), name);
        Self { to_replace: Some(path), ..browser }
    }

    /// The chosen file, once there is one.
    pub fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let (title, verb) = match self.purpose {
            Purpose::Open => ("Open a pattern", "Open file"),
            Purpose::Save => ("Save a pattern", "Save file"),
            Purpose::Browse => ("Choose a folder of patterns", "Use this folder"),
            Purpose::Export(_) => ("Export to a file", "Save file"),
        };
        ui.set_width(440.0);
        ui.heading(title);
        ui.add(
            egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak())
                .truncate(),
        );
        let mut chosen = self.list(ui);

        let label = ui.weak("File name or path");
        let mut field =
            egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            select_all(ui, &mut field);
        }
        let is_entered = egui::Response::clone(&field.response).labelled_by(label.id).lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter));
        let is_replacing = self.to_replace == Some(self.path_of(&self.typed));
        let mut is_confirmed = false;
        ui.horizontal(|ui| {
            if ui.button(if is_replacing { "Replace" } else { verb }).clicked() || is_entered {
                chosen = Some(self.typed.clone());
                is_confirmed = true;
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
            if is_replacing {
                ui.colored_label(WARNING, "That file exists already.");
            } else if self.not_found.as_ref() == Some(&self.typed) {
                ui.colored_label(WARNING, "There is no such folder.");
            } else if self.purpose == Purpose::Save {
                ui.weak(".rle, .cells, .lif or .mc; add .gz to compress");
            }
        });
        let name = chosen?;
        if self.purpose == Purpose::Browse {
            // A file stands for its folder.
            let path = self.path_of(&name);
            if !path.exists() {
                self.not_found = Some(name);
                self.wants_focus = true;
                return None;
            } else if is_confirmed || path.is_file() {
                return if path.is_file() {
                    path.parent().map(Into::into)
                } else {
                    path.canonicalize().ok()
                };
            }
        }
        self.choose(&name)
    }

    fn list(&mut self, ui: &mut Ui) -> Option<String> {
        let mut chosen = None;
        let height = (ui.ctx().content_rect().height() - 260.0).clamp(60.0, 300.0);
        let rows = egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false);
        rows.show_rows(ui, ui.spacing().interact_size.y, self.listing.len(), |ui, rows| {
            for Item { name, is_file } in &self.listing[rows] {
                let row = ui.selectable_label(
                    self.typed == *name,
                    if *is_file { name.clone() } else { format!("{name}/") },
                );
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
        self.purpose.complete(in_home.unwrap_or_else(|| self.folder.join(name)))
    }

    fn choose(&mut self, name: &str) -> Option<PathBuf> {
        let path = self.path_of(name);
        self.wants_focus = true;
        if path.is_dir() {
            let typed = if self.typed == name { String::new() } else { self.typed.clone() };
            *self = Self::new(self.purpose, path.canonicalize().unwrap_or(path), typed);
            return None;
        }
        let must_ask = self.purpose.writes()
            && path.exists()
            && self.to_replace.replace(path.clone()) != Some(path.clone());
        (!must_ask).then_some(path)
    }
}
