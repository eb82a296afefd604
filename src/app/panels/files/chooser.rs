//! Asks for a file, and remembers where paging through a folder has got to.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use alphanumeric_sort::compare_str;
use egui::Context;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use super::browser::Browser;
use super::folder::{Purpose, READABLE, listing};
use crate::app::intent::Intent;
use crate::app::job::Job;
use crate::app::settings::Settings;
use crate::editor::{FileCommand, Status, TabId};
use crate::folders;
use crate::pattern::{FileKind, paths_in_archive};

/// A dialog that closes sooner than this with no answer was never seen by anyone.
/// That is the only sign that `rfd` gives of a desktop without a dialog service.
const UNSEEN: Duration = Duration::from_millis(600);

/// The chosen file, and how long choosing took.
type Answer = (Option<PathBuf>, Duration);

/// A window that the desktop's dialogs stay in front of.
pub(in crate::app) trait DialogParent: HasWindowHandle + HasDisplayHandle {}

impl<W: HasWindowHandle + HasDisplayHandle> DialogParent for W {}

#[derive(Default)]
pub(in crate::app) struct FileChooser {
    pub parent: Option<Arc<dyn DialogParent>>,
    /// The desktop's dialog, while it is open.
    system: Option<(Purpose, Job<Answer>)>,
    has_no_service: bool,
    browser: Option<Browser>,
    /// The one that was in front when the question was put.
    tab: TabId,
    /// The file that was last asked for, even if it was refused. Paging in that tab goes on from there.
    pub latest: Option<(TabId, PathBuf)>,
}

impl FileChooser {
    pub fn awaits_desktop(&self) -> bool {
        self.system.is_some()
    }

    pub fn is_asking(&self) -> bool {
        self.browser.is_some()
    }

    pub fn ask(
        &mut self,
        purpose: Purpose,
        context: &Context,
        status: &Status,
        settings: &Settings,
    ) {
        let (folder, name) = suggestion(purpose, status, settings);
        self.tab = status.tab;
        // Asking again while the desktop has not answered is the way out of a service that hangs.
        if self.system.take().is_some() || self.has_no_service || !settings.system_dialogs {
            self.browser = Some(Browser::new(
                purpose,
                folder,
                if purpose.writes() { name } else { String::new() },
            ));
            return;
        }
        let mut dialog = rfd::AsyncFileDialog::new().set_directory(folder);
        if let Some(parent) = &self.parent {
            dialog = dialog.set_parent(parent);
        }
        // macOS merges all filters into one, where `*` is an ending like any other.
        if !cfg!(target_os = "macos") {
            dialog = match purpose {
                Purpose::Open => {
                    dialog.add_filter("Patterns", &READABLE).add_filter("All files", &["*"])
                }
                Purpose::Save => dialog.add_filter("Patterns", &READABLE),
                Purpose::Export(format) => dialog.add_filter(format.ending(), &[format.ending()]),
                Purpose::Browse => dialog,
            };
        }
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
            Purpose::Open => Box::pin(dialog.pick_file()),
            Purpose::Browse => Box::pin(dialog.pick_folder()),
            Purpose::Save | Purpose::Export(_) => Box::pin(dialog.set_file_name(name).save_file()),
        };
        let started = Instant::now();
        let job = Job::streaming(context, move |_, send| {
            let path = pollster::block_on(answer).map(|file| file.path().to_owned());
            send((path, started.elapsed()));
            Ok(())
        });
        self.system = Some((purpose, job.detached()));
    }

    /// Returns what to do with the file, once one has been chosen.
    pub fn show(
        &mut self,
        context: &Context,
        status: &Status,
        settings: &Settings,
    ) -> Option<Intent> {
        let (purpose, path) = self.answer(context, status, settings)?;
        let tab = self.tab;
        Some(match purpose {
            Purpose::Open | Purpose::Browse => Intent::Open(path),
            Purpose::Save => FileCommand::Save { tab, path, accepts_loss: false }.into(),
            Purpose::Export(_) => Intent::ExportTo(tab, path),
        })
    }

    fn answer(
        &mut self,
        context: &Context,
        status: &Status,
        settings: &Settings,
    ) -> Option<(Purpose, PathBuf)> {
        let answered = self
            .system
            .as_mut()
            .and_then(|(purpose, job)| Some((*purpose, job.take_result()?.ok()?)));
        if let Some((purpose, (chosen, took))) = answered {
            self.system = None;
            match chosen.map(|chosen| (purpose.complete(chosen.clone()), chosen)) {
                // The desktop has not asked about replacing a file that got its ending here.
                Some((path, chosen)) if path != chosen && path.exists() => {
                    self.browser = Some(Browser::asking_to_replace(purpose, path));
                }
                Some((path, _)) => return Some((purpose, path)),
                None if took < UNSEEN => {
                    self.has_no_service = true;
                    self.ask(purpose, context, status, settings);
                }
                None => {}
            }
        }
        let browser = self.browser.as_mut()?;
        let modal =
            egui::Modal::new(egui::Id::unique("browser")).show(context, |ui| browser.show(ui));
        let purpose = browser.purpose;
        if modal.should_close() || modal.inner.is_some() {
            self.browser = None;
        }
        modal.inner.map(|path| (purpose, path))
    }

    /// Opens the pattern so many places on from the latest one in its folder.
    pub fn neighbour(&self, places: isize, status: &Status, settings: &Settings) -> Intent {
        let open = status.path.as_ref().and_then(|path| std::path::absolute(path).ok());
        let asked =
            self.latest.as_ref().filter(|(tab, _)| *tab == status.tab).map(|(_, path)| path);
        let latest = asked.or(open.as_ref()).or(settings.recent_files.first());
        let place = latest.and_then(|path| {
            let folder = path.ancestors().skip(1).find(|outer| outer.exists())?;
            Some((folder, path.strip_prefix(folder).ok()?))
        });
        let Some((folder, name)) = place else {
            return Intent::Notice("Open a file first, to page through its folder".into());
        };
        // An archive is paged through like a folder. A rule alone is no pattern.
        let files = listing(folder, Purpose::Open)
            .into_iter()
            .filter(|item| item.is_file)
            .map(|item| item.name);
        let names: Vec<String> =
            files.filter(|name| !name.ends_with(".rule")).chain(paths_in_archive(folder)).collect();
        let here = names.iter().position(|other| name == Path::new(other));
        // A file that has gone leaves its place between two others.
        let is_earlier = |other: &String| {
            compare_str(other.to_lowercase(), name.to_string_lossy().to_lowercase()).is_lt()
        };
        let here = here.map_or_else(
            || names.partition_point(is_earlier) as isize - isize::from(places > 0),
            |here| here as isize,
        );
        match usize::try_from(here + places).ok().and_then(|next| names.get(next)) {
            Some(next) => Intent::Open(folder.join(next)),
            None => Intent::Notice("There are no more patterns in this folder".into()),
        }
    }
}

/// The folder to start in, and a name to save under.
fn suggestion(purpose: Purpose, status: &Status, settings: &Settings) -> (PathBuf, String) {
    let name = status.name().map(sanitize_filename::sanitize).unwrap_or_default();
    let stem = name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or("pattern");
    if let Purpose::Export(format) = purpose {
        let folder = folders::pictures()
            .canonicalize()
            .or_else(|_| std::env::current_dir())
            .unwrap_or_default();
        return (folder, format!("{stem}.{}", format.ending()));
    }
    let near = status
        .path
        .as_ref()
        .or(settings.recent_files.first())
        .and_then(|path| std::path::absolute(path).ok());
    let folder = near
        .as_deref()
        .and_then(|path| path.ancestors().find(|folder| folder.is_dir()))
        .map(PathBuf::from);
    let own_name =
        status.path.as_deref().filter(|path| FileKind::of(path).is_ok()).and_then(Path::file_name);
    let name = own_name.map_or(format!("{stem}.rle"), |name| name.to_string_lossy().into_owned());
    (folder.or(std::env::current_dir().ok()).unwrap_or_default(), name)
}
