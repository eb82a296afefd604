//! Asks the user for a file, and pages through the files of a folder.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use alphanumeric_sort::compare_str;
use egui::Context;
use wgpu::rwh::{HasDisplayHandle, HasWindowHandle};

use super::browser::FileBrowser;
use super::folder::{FilePurpose, FolderItem, listing, openable_extensions};
use crate::app::intent::Intent;
use crate::app::job::BackgroundJob;
use crate::app::settings::Settings;
use crate::app::state::UiState;
use crate::editor::{FileCommand, Status, TabId};
use crate::folders;
use crate::pattern::{FileKind, paths_in_archive};
use crate::script::{FileQuestion, Language};

/// A dialog that closes sooner than this with no answer was never seen by anyone.
/// That is the only sign that `rfd` gives of a desktop without a dialog service.
const MIN_TIME_SEEN: Duration = Duration::from_millis(600);

/// The file that was chosen in the desktop's dialog, and how long the dialog was open.
type DialogAnswer = (Option<PathBuf>, Duration);

/// A window that the desktop's dialogs stay in front of.
pub(in crate::app) trait DialogParent: HasWindowHandle + HasDisplayHandle {}

impl<W: HasWindowHandle + HasDisplayHandle> DialogParent for W {}

#[derive(Default)]
pub(in crate::app) struct FileChooser {
    pub parent: Option<Arc<dyn DialogParent>>,
    desktop_dialog: Option<(FilePurpose, BackgroundJob<DialogAnswer>)>,
    has_no_service: bool,
    browser: Option<FileBrowser>,
    /// The last question that a script has asked for a file.
    pub scripts_question: Option<FileQuestion>,
    /// The tab that was in front when the dialog opened.
    tab: TabId,
    /// The last file that a tab tried to open, even in vain. Paging in that tab goes on from there.
    pub last_opened: Option<(TabId, PathBuf)>,
}

impl FileChooser {
    pub fn is_desktop_dialog_open(&self) -> bool {
        self.desktop_dialog.is_some()
    }

    pub fn is_open(&self) -> bool {
        self.is_desktop_dialog_open() || self.is_browser_open()
    }

    pub fn is_browser_open(&self) -> bool {
        self.browser.is_some()
    }

    /// Opens the desktop's dialog if it can be used, and otherwise the built-in one.
    pub fn ask(
        &mut self,
        purpose: FilePurpose,
        context: &Context,
        status: &Status,
        settings: &Settings,
    ) {
        let question = self.scripts_question.as_ref();
        let question = question.filter(|question| purpose == FilePurpose::Script(question.wanted));
        let suggested = question.map(|question| (question.folder.clone(), question.name.clone()));
        let (folder, name) = suggested.unwrap_or_else(|| suggestion(purpose, status, settings));
        self.tab = status.tab;
        // If the desktop's service hangs, the user escapes it by asking again.
        let was_waiting = self.desktop_dialog.take().is_some();
        if was_waiting || self.has_no_service || !settings.system_dialogs {
            let typed = if purpose.writes() { name } else { String::new() };
            self.browser = Some(FileBrowser::new(purpose, folder, typed));
            return;
        }
        let mut dialog = rfd::AsyncFileDialog::new().set_directory(folder);
        if let Some(parent) = &self.parent {
            dialog = dialog.set_parent(parent);
        }
        if let Some(FileQuestion { title, extensions, .. }) = question {
            dialog = dialog.set_title(title);
            if !extensions.is_empty() {
                dialog = dialog.add_filter(extensions.join(", "), extensions);
            }
        }
        // macOS merges all filters into one, in which `*` is an extension like any other.
        if !cfg!(target_os = "macos") {
            dialog = match purpose {
                FilePurpose::Open => dialog
                    .add_filter("Patterns and scripts", &openable_extensions())
                    .add_filter("All files", &["*"]),
                FilePurpose::Save => dialog.add_filter("Patterns", &openable_extensions()),
                FilePurpose::Export(format) => {
                    dialog.add_filter(format.extension(), &[format.extension()])
                }
                FilePurpose::LibraryFolder | FilePurpose::Script(_) => dialog,
            };
        }
        let answer: std::pin::Pin<Box<dyn Future<Output = _> + Send>> = match purpose {
            _ if purpose.is_for_folder() => Box::pin(dialog.pick_folder()),
            _ if purpose.writes() => Box::pin(dialog.set_file_name(name).save_file()),
            _ => Box::pin(dialog.pick_file()),
        };
        let started = Instant::now();
        let job = BackgroundJob::streaming(context, move |_, send| {
            let path = pollster::block_on(answer).map(|file| file.path().to_owned());
            send((path, started.elapsed()));
            Ok(())
        });
        self.desktop_dialog = Some((purpose, job.detached()));
    }

    /// Shows the built-in dialog if it is open. Returns what to do with a chosen file.
    pub fn show(&mut self, context: &Context, state: &UiState) -> Option<Intent> {
        let (purpose, path) = self.answer(context, state)?;
        let tab = self.tab;
        Some(match purpose {
            FilePurpose::Open | FilePurpose::LibraryFolder => Intent::Open(path),
            FilePurpose::Save => FileCommand::Save { tab, path, accepts_loss: false }.into(),
            FilePurpose::Export(_) => Intent::ExportTo(tab, path),
            FilePurpose::Script(_) => Intent::FileForScript(path),
        })
    }

    fn answer(&mut self, context: &Context, state: &UiState) -> Option<(FilePurpose, PathBuf)> {
        if let Some((purpose, job)) = &mut self.desktop_dialog
            && let Some(Ok((chosen, time_open))) = job.take_result()
        {
            let purpose = *purpose;
            self.desktop_dialog = None;
            match chosen.map(|chosen| (purpose.add_extension(chosen.clone()), chosen)) {
                // The desktop has not asked about replacing a file whose extension is added here.
                Some((path, chosen)) if path != chosen && path.exists() => {
                    self.browser = Some(FileBrowser::asking_to_replace(purpose, path));
                }
                Some((path, _)) => return Some((purpose, path)),
                None if time_open < MIN_TIME_SEEN => {
                    self.has_no_service = true;
                    self.ask(purpose, context, state.status, state.settings);
                }
                None => {}
            }
        }
        let browser = self.browser.as_mut()?;
        let title = self.scripts_question.as_ref().map_or("", |question| &question.title);
        let modal = egui::Modal::new(egui::Id::unique("browser"));
        let modal = modal.show(context, |ui| browser.show(ui, title));
        let purpose = browser.purpose;
        if modal.should_close() || modal.inner.is_some() {
            self.browser = None;
        }
        modal.inner.map(|path| (purpose, path))
    }

    /// Returns an intent to open the pattern that is `places` after the latest one in its folder.
    pub fn open_neighbour(&self, places: isize, status: &Status, settings: &Settings) -> Intent {
        let open = status.path.as_ref().and_then(|path| std::path::absolute(path).ok());
        let asked =
            self.last_opened.as_ref().filter(|(tab, _)| *tab == status.tab).map(|(_, path)| path);
        let latest = asked.or(open.as_ref()).or(settings.recent_files.first());
        let place = latest.and_then(|path| {
            let folder = path.ancestors().skip(1).find(|outer| outer.exists())?;
            Some((folder, path.strip_prefix(folder).ok()?))
        });
        let Some((folder, name)) = place else {
            return Intent::Notice("Open a file first, to page through its folder".into());
        };
        // An archive is paged through like a folder. Rules and scripts are skipped.
        let is_pattern = |FolderItem { name, is_file }: &FolderItem| {
            *is_file && !name.ends_with(".rule") && Language::of(Path::new(name)).is_none()
        };
        let files = listing(folder, FilePurpose::Open).into_iter().filter(is_pattern);
        let names = Vec::from_iter(files.map(|item| item.name).chain(paths_in_archive(folder)));
        let is_earlier = |other: &String| {
            compare_str(other.to_lowercase(), name.to_string_lossy().to_lowercase()).is_lt()
        };
        let here = match names.iter().position(|other| name == Path::new(other)) {
            Some(index) => index as isize,
            // If the file has gone, paging starts from the gap that it has left.
            None => names.partition_point(is_earlier) as isize - isize::from(places > 0),
        };
        match usize::try_from(here + places).ok().and_then(|next| names.get(next)) {
            Some(next) => Intent::Open(folder.join(next)),
            None => Intent::Notice("There are no more patterns in this folder".into()),
        }
    }
}

/// Suggests a folder to start in, and a name to save under.
fn suggestion(purpose: FilePurpose, status: &Status, settings: &Settings) -> (PathBuf, String) {
    let name = status.name().map(sanitize_filename::sanitize).unwrap_or_default();
    let stem = name.split('.').next().filter(|stem| !stem.is_empty()).unwrap_or("pattern");
    if let FilePurpose::Export(format) = purpose {
        let folder = folders::pictures().canonicalize().or_else(|_| std::env::current_dir());
        return (folder.unwrap_or_default(), format!("{stem}.{}", format.extension()));
    }
    let latest = status.path.as_ref().or(settings.recent_files.first());
    let latest = latest.and_then(|path| std::path::absolute(path).ok());
    let folder = latest.and_then(|path| Some(path.ancestors().find(|at| at.is_dir())?.to_owned()));
    let own_name =
        status.path.as_deref().filter(|path| FileKind::of(path).is_ok()).and_then(Path::file_name);
    let name = own_name.map_or(format!("{stem}.rle"), |name| name.to_string_lossy().into_owned());
    (folder.or(std::env::current_dir().ok()).unwrap_or_default(), name)
}
