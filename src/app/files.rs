//! Choosing a file: with the desktop's dialog, with our own, or by paging through a folder.

use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use egui::Context;

use super::browser::Browser;
use super::shell::Shell;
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

impl Purpose {
    /// Gives a file that is saved with no ending the usual one.
    pub fn complete(self, path: PathBuf) -> PathBuf {
        let needs_ending = self == Self::Save && path.extension().is_none() && !path.is_dir();
        if needs_ending { path.with_extension("rle") } else { path }
    }
}

/// The chosen file, and how long choosing took.
type Answer = (Option<PathBuf>, Duration);

#[derive(Default)]
pub(super) struct Files {
    /// The desktop's dialog, while it is open.
    system: Option<(Purpose, Receiver<Answer>)>,
    has_no_service: bool,
    browser: Option<Browser>,
    /// The file that was last asked for, even if it was refused. Paging goes on from there.
    pub latest: Option<PathBuf>,
}

impl Files {
    pub fn awaits_desktop(&self) -> bool {
        self.system.is_some()
    }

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
        if purpose == Purpose::Save {
            self.editor.handle(Command::Pause);
        }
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
                Some(path) => self.use_desktops_answer(purpose, path),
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

    fn use_desktops_answer(&mut self, purpose: Purpose, chosen: PathBuf) {
        let path = purpose.complete(chosen.clone());
        // The desktop has not asked about replacing a file that got its ending here.
        match path != chosen && path.exists() {
            true => self.files.browser = Some(Browser::asking_to_replace(path)),
            false => self.use_file(purpose, path),
        }
    }

    fn use_file(&mut self, purpose: Purpose, path: PathBuf) {
        match purpose {
            Purpose::Open => self.open(path),
            Purpose::Save => self.editor.handle(Command::Save(path)),
        }
    }

    pub(super) fn open(&mut self, path: PathBuf) {
        self.files.latest = std::path::absolute(&path).ok();
        self.editor.handle(Command::Open(path));
    }

    /// Opens the pattern so many places on from the latest one in its folder.
    pub(super) fn open_neighbour(&mut self, places: isize) {
        let open =
            self.editor.status().path.as_ref().and_then(|path| std::path::absolute(path).ok());
        let latest =
            self.files.latest.as_ref().or(open.as_ref()).or(self.settings.recent_files.first());
        let Some((folder, name)) = latest.and_then(|path| path.parent().zip(path.file_name()))
        else {
            return self.messages.notice("Open a file first, to page through its folder");
        };
        let names: Vec<String> =
            listing(folder).into_iter().filter(|item| item.is_file).map(|item| item.name).collect();
        let here = names.iter().position(|other| name == other.as_str());
        match here
            .map_or(Some(0), |here| here.checked_add_signed(places))
            .and_then(|next| names.get(next))
        {
            Some(next) => self.open(folder.join(next)),
            None => self.messages.notice("There are no more patterns in this folder"),
        }
    }
}

pub(super) struct Item {
    pub name: String,
    pub is_file: bool,
}

/// A folder's parent, its folders and its pattern files, in that order and each by name.
pub(super) fn listing(folder: &Path) -> Vec<Item> {
    let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let items = entries.filter_map(|entry| {
        Some(Item { name: entry.file_name().into_string().ok()?, is_file: !entry.path().is_dir() })
    });
    let is_readable = |name: &str| {
        READABLE.iter().any(|ending| name.to_lowercase().ends_with(&format!(".{ending}")))
    };
    let mut items: Vec<Item> = items
        .filter(|Item { name, is_file }| !name.starts_with('.') && (!is_file || is_readable(name)))
        .collect();
    items.sort_by_cached_key(|item| (item.is_file, item.name.to_lowercase()));
    items.insert(0, Item { name: "..".into(), is_file: false });
    items
}
