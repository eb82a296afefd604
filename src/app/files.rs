//! Asking for a file: with the desktop's dialog, or with our own where there is none.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use egui::{Context, Key, Ui};

use super::shell::Shell;
use super::theme::WARNING;
use crate::editor::Command;
use crate::pattern::FileKind;

/// A dialog that closes sooner than this with no answer was never seen by anyone.
/// That is the only sign that `rfd` gives of a desktop without a dialog service.
const UNSEEN: Duration = Duration::from_millis(600);
const READABLE: [&str; 8] = ["rle", "cells", "lif", "life", "mc", "mcl", "txt", "gz"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Open,
    Save,
}

/// The chosen file, and how long choosing took.
type Answer = (Option<PathBuf>, Duration);

#[derive(Default)]
pub(super) struct Files {
    /// The desktop's dialog, while it is open.
    system: Option<(Purpose, Receiver<Answer>)>,
    has_no_service: bool,
    browser: Option<Browser>,
}

impl Files {
    pub fn is_asking(&self) -> bool {
        self.browser.is_some()
    }
}

impl Shell {
    /// The folder to start in, and a name to save under.
    fn suggestion(&self) -> (PathBuf, String) {
        let status = self.editor.status();
        let near = status
            .path
            .as_ref()
            .or(self.settings.recent_files.first())
            .and_then(|path| std::path::absolute(path).ok());
        let folder = near
            .as_deref()
            .and_then(Path::parent)
            .filter(|folder| folder.is_dir())
            .map(PathBuf::from);
        let own_name = status
            .path
            .as_deref()
            .filter(|path| FileKind::of(path).is_ok())
            .and_then(Path::file_name);
        let name =
            own_name.map_or("pattern.rle".into(), |name| name.to_string_lossy().into_owned());
        (folder.or(std::env::current_dir().ok()).unwrap_or_default(), name)
    }

    pub(super) fn ask_for_file(&mut self, purpose: Purpose, context: &Context) {
        let (folder, name) = self.suggestion();
        // Asking again while the desktop has not answered is the way out of a service that hangs.
        if self.files.system.take().is_some()
            || self.files.has_no_service
            || !self.settings.system_dialogs
        {
            self.files.browser = Some(Browser::new(
                purpose,
                folder,
                if purpose == Purpose::Save { name } else { String::new() },
            ));
            return;
        }
        let dialog =
            rfd::AsyncFileDialog::new().set_directory(folder).add_filter("Patterns", &READABLE);
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
            Purpose::Open => Box::pin(dialog.add_filter("All files", &["*"]).pick_file()),
            Purpose::Save => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let ((sender, receiver), context, started) =
            (mpsc::channel(), context.clone(), Instant::now());
        self.files.system = Some((purpose, receiver));
        std::thread::spawn(move || {
            _ = sender.send((
                pollster::block_on(answer).map(|file| file.path().to_owned()),
                started.elapsed(),
            ));
            context.request_repaint();
        });
    }

    pub(super) fn file_dialog(&mut self, context: &Context) {
        let answered = self
            .files
            .system
            .as_ref()
            .and_then(|(purpose, answer)| Some((*purpose, answer.try_recv().ok()?)));
        if let Some((purpose, (path, took))) = answered {
            self.files.system = None;
            match path {
                Some(path) => self.use_file(purpose, path),
                None if took < UNSEEN => {
                    self.files.has_no_service = true;
                    self.ask_for_file(purpose, context);
                }
                None => {}
            }
        }
        if let Some(mut browser) = self.files.browser.take() {
            let modal =
                egui::Modal::new(egui::Id::unique("browser")).show(context, |ui| browser.show(ui));
            let should_close = modal.should_close();
            match modal.inner {
                Some(path) => self.use_file(browser.purpose, path),
                None => self.files.browser = (!should_close).then_some(browser),
            }
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        self.editor.handle(if purpose == Purpose::Open {
            Command::Open(path)
        } else {
            Command::Save(path)
        });
    }
}

struct Browser {
    purpose: Purpose,
    folder: PathBuf,
    /// Whether each is a file, and its name: folders first.
    listing: Vec<(bool, String)>,
    /// A name in the folder, or any path.
    typed: String,
    /// The file that the user has been asked about replacing.
    to_replace: Option<PathBuf>,
    wants_focus: bool,
}

impl Browser {
    fn new(purpose: Purpose, folder: PathBuf, typed: String) -> Self {
        let entries = std::fs::read_dir(&folder).into_iter().flatten().flatten();
        let named = entries.filter_map(|entry| {
            Some((!entry.path().is_dir(), entry.file_name().into_string().ok()?))
        });
        let is_readable = |name: &str| {
            READABLE.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}")))
        };
        let mut listing: Vec<_> = named
            .filter(|(is_file, name)| !name.starts_with('.') && (!is_file || is_readable(name)))
            .chain([(false, "..".into())])
            .collect();
        listing.sort_by_key(|(is_file, name)| (*is_file, name != "..", name.to_lowercase()));
        Self { purpose, folder, listing, typed, to_replace: None, wants_focus: true }
    }

    /// The chosen file, once there is one.
    fn show(&mut self, ui: &mut Ui) -> Option<PathBuf> {
        let verb = if self.purpose == Purpose::Open { "Open" } else { "Save" };
        ui.set_width(440.0);
        ui.heading(format!("{verb} a pattern"));
        ui.add(
            egui::Label::new(egui::RichText::new(self.folder.display().to_string()).weak())
                .truncate(),
        );
        let mut chosen = self.list(ui);

        let label = ui.weak("File name or path");
        let mut field =
            egui::TextEdit::singleline(&mut self.typed).desired_width(f32::INFINITY).show(ui);
        if std::mem::take(&mut self.wants_focus) {
            let all = [0, self.typed.chars().count()].map(egui::text::CCursor::new);
            field.state.cursor.set_char_range(Some(egui::text::CCursorRange::two(all[0], all[1])));
            field.state.store(ui.ctx(), field.response.id);
            field.response.request_focus();
        }
        let is_entered = egui::Response::clone(&field.response).labelled_by(label.id).lost_focus()
            && ui.input(|input| input.key_pressed(Key::Enter));
        let is_replacing = self.to_replace == Some(self.path_of(&self.typed));
        ui.horizontal(|ui| {
            if ui
                .button(if is_replacing { "Replace".into() } else { format!("{verb} file") })
                .clicked()
                || is_entered
            {
                chosen = Some(self.typed.clone());
            }
            if ui.button("Close").clicked() {
                ui.close();
            }
            if is_replacing {
                ui.colored_label(WARNING, "That file exists already.");
            } else if self.purpose == Purpose::Save {
                ui.weak(".rle, .cells, .lif or .mc; add .gz to compress");
            }
        });
        self.choose(&chosen?)
    }

    fn list(&mut self, ui: &mut Ui) -> Option<String> {
        let (mut chosen, height) =
            (None, (ui.ctx().content_rect().height() - 260.0).clamp(60.0, 300.0));
        let rows = egui::ScrollArea::vertical()
            .min_scrolled_height(height)
            .max_height(height)
            .auto_shrink(false);
        rows.show_rows(ui, ui.spacing().interact_size.y, self.listing.len(), |ui, rows| {
            for (is_file, name) in &self.listing[rows] {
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
        let path = in_home.unwrap_or_else(|| self.folder.join(name));
        let needs_ending =
            self.purpose == Purpose::Save && path.extension().is_none() && !path.is_dir();
        if needs_ending { path.with_extension("rle") } else { path }
    }

    fn choose(&mut self, name: &str) -> Option<PathBuf> {
        let path = self.path_of(name);
        self.wants_focus = true;
        if path.is_dir() {
            let typed = if self.typed == name { String::new() } else { self.typed.clone() };
            *self = Self::new(self.purpose, path.canonicalize().unwrap_or(path), typed);
            return None;
        }
        let must_ask = self.purpose == Purpose::Save
            && path.exists()
            && self.to_replace.replace(path.clone()) != Some(path.clone());
        (!must_ask).then_some(path)
    }
}
