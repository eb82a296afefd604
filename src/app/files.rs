//! Asking for a file: with the desktop's dialog, or with our own where there is none.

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
pub(super) const READABLE: [&str; 8] = ["rle", "cells", "lif", "life", "mc", "mcl", "txt", "gz"];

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
