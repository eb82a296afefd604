//! The patterns and scripts under a folder, with their names and comments, read on a background thread.

use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;
use walkdir::{DirEntry, WalkDir};

use crate::app::job::BackgroundJob;
use crate::pattern::{FileSummary, PATTERN_EXTENSIONS, summaries_in_archive};
use crate::progress::{Cancelled, Progress};
use crate::rule::{NAMED_RULES, Rule};
use crate::script::Language;

/// The most files and folders, of any kind, that a scan visits.
pub(super) const MAX_ENTRIES: usize = 200_000;
/// The most patterns of one archive that are searched.
const MAX_ARCHIVED: usize = 20_000;
/// The number of entries that are visited, or of files that are read, between two updates.
const BATCH: usize = 200;
/// The most bytes of a file's description that are searched.
const MAX_TEXT_BYTES: usize = 16 << 10;

/// A pattern file, a script, or a folder that contains some.
pub(in crate::app::panels) struct CatalogueEntry {
    pub path: PathBuf,
    /// The number of folders between the entry and the catalogue's own folder.
    pub depth: usize,
    pub is_folder: bool,
    /// Whether it is one of the patterns of a zip archive. Only a search lists those.
    pub is_in_archive: bool,
    pub details: FileDetails,
}

impl CatalogueEntry {
    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }
}

#[derive(Default)]
pub(in crate::app::panels) struct FileDetails {
    pub name: Option<String>,
    pub rule: Option<String>,
    /// The path, name, author, rule and comments in lower case, for a search to look through.
    pub search_text: String,
}

enum ScanUpdate {
    Found(Vec<CatalogueEntry>),
    /// The details of the entries at these indices.
    Read(Vec<(usize, FileDetails)>),
    /// The scan has stopped at `MAX_ENTRIES`.
    CutShort,
}

pub(in crate::app::panels) struct Catalogue {
    /// The entries, depth first. Within a folder, subfolders come before files. The patterns in
    /// archives come last.
    pub entries: Vec<CatalogueEntry>,
    pub is_cut_short: bool,
    pub has_scripts: bool,
    job: BackgroundJob<ScanUpdate>,
}

impl Catalogue {
    pub fn start(folder: &Path, context: &egui::Context) -> Self {
        let folder = folder.to_owned();
        let job = BackgroundJob::streaming(context, move |progress, send| {
            Ok(scan(&folder, progress, send)?)
        });
        Self { entries: Vec::new(), is_cut_short: false, has_scripts: false, job: job.detached() }
    }

    pub fn is_complete(&self) -> bool {
        !self.job.is_running()
    }

    /// Takes in the scan's updates. Returns whether anything has changed.
    pub fn catch_up(&mut self) -> bool {
        let was_complete = self.is_complete();
        let mut has_changed = false;
        while let Some(Ok(update)) = self.job.take_result() {
            match update {
                ScanUpdate::Found(entries) => {
                    self.has_scripts |=
                        entries.iter().any(|each| Language::of(&each.path).is_some());
                    self.entries.extend(entries);
                }
                ScanUpdate::Read(read) => {
                    for (index, details) in read {
                        self.entries[index].details = details;
                    }
                }
                ScanUpdate::CutShort => self.is_cut_short = true,
            }
            has_changed = true;
        }
        has_changed || self.is_complete() != was_complete
    }
}

fn is_listed(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let parts = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.');
    entry.file_type().is_file()
        && (parts.is_some_and(|(_, end)| end == "zip" || PATTERN_EXTENSIONS.contains(&end))
            || Language::of(entry.path()).is_some())
}

/// The part of `path` below `folder`, in lower case.
fn searched_path(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().to_lowercase()
}

/// Sends all the paths before it reads any file, so that the tree can be used in the meantime.
fn scan(folder: &Path, progress: &Progress, send: &dyn Fn(ScanUpdate)) -> Result<(), Cancelled> {
    let send = |update| progress.check().map(|()| send(update));
    let order = |a: &DirEntry, b: &DirEntry| {
        let name = |entry: &DirEntry| entry.file_name().to_string_lossy().to_lowercase();
        let folders_first = b.file_type().is_dir().cmp(&a.file_type().is_dir());
        folders_first.then_with(|| compare_str(name(a), name(b)))
    };
    let is_visible = |entry: &DirEntry| !entry.file_name().as_encoded_bytes().starts_with(b".");
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by(order);
    let mut walk = walk.into_iter().filter_entry(is_visible).flatten();

    // A folder is listed only once a pattern has been found in it.
    let mut unlisted_folders = Vec::<CatalogueEntry>::new();
    let mut found = Vec::new();
    let mut files = Vec::new();
    let mut sent = 0;
    for (seen, visited) in walk.by_ref().take(MAX_ENTRIES).enumerate() {
        let depth = visited.depth() - 1;
        let is_folder = visited.file_type().is_dir();
        let search_text = searched_path(folder, visited.path());
        let details = FileDetails { search_text, ..FileDetails::default() };
        let entry = CatalogueEntry {
            path: visited.path().into(),
            depth,
            is_folder,
            is_in_archive: false,
            details,
        };
        unlisted_folders.retain(|outer| outer.depth < depth);
        if is_folder {
            unlisted_folders.push(entry);
        } else if is_listed(&visited) {
            found.append(&mut unlisted_folders);
            files.push((sent + found.len(), entry.path.clone()));
            found.push(entry);
        }
        if seen % BATCH == BATCH - 1 {
            sent += found.len();
            send(ScanUpdate::Found(std::mem::take(&mut found)))?;
        }
    }
    send(ScanUpdate::Found(found))?;
    if walk.next().is_some() {
        send(ScanUpdate::CutShort)?;
    }

    let (archives, files): (Vec<_>, Vec<_>) =
        files.into_iter().partition(|(_, path)| is_archive(path));
    let read = |(index, path): &(usize, PathBuf)| {
        let summary = Language::of(path).is_none().then(|| FileSummary::of(path).ok()).flatten();
        (*index, details_of(folder, path, summary))
    };
    for batch in files.chunks(BATCH) {
        send(ScanUpdate::Read(batch.iter().map(read).collect()))?;
    }
    archives
        .into_iter()
        .try_for_each(|(index, path)| send(read_archive(folder, index, &path, progress)))
}

fn is_archive(path: &Path) -> bool {
    path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"))
}

/// Reads the archive that is the entry at `index`. If it has one pattern, that describes the archive.
fn read_archive(folder: &Path, index: usize, archive: &Path, progress: &Progress) -> ScanUpdate {
    let mut summaries = summaries_in_archive(archive, MAX_ARCHIVED, progress);
    if summaries.len() == 1 {
        let (name, summary) = summaries.remove(0);
        return ScanUpdate::Read(vec![(
            index,
            details_of(folder, &archive.join(name), Some(summary)),
        )]);
    }
    let entry = |(name, summary)| {
        let path = archive.join::<String>(name);
        let details = details_of(folder, &path, Some(summary));
        CatalogueEntry { path, depth: 0, is_folder: false, is_in_archive: true, details }
    };
    ScanUpdate::Found(summaries.into_iter().map(entry).collect())
}

/// The canonical form and the name of a file's rule. A file that names no rule is in Life.
fn synonyms(spelling: Option<&str>) -> String {
    let bare = spelling.and_then(|rule| rule.split(':').next()).unwrap_or("Life");
    let named = NAMED_RULES.iter().find(|named| named.name.eq_ignore_ascii_case(bare));
    // Text with no slash or comma may name a table, which would take too long to compile.
    let notation =
        Some(named.map_or(bare, |named| named.rule)).filter(|rule| rule.contains(['/', ',']));
    let rule = notation.and_then(|notation| notation.parse::<Rule>().ok());
    rule.map_or(String::new(), |rule| format!("{rule} {}", rule.name().unwrap_or_default()))
}

fn details_of(folder: &Path, path: &Path, summary: Option<FileSummary>) -> FileDetails {
    let synonyms = summary.as_ref().map(|summary| synonyms(summary.rule.as_deref()));
    let FileSummary { info, rule } = summary.unwrap_or_default();
    let fields = [info.name(), info.author(), rule.as_deref(), synonyms.as_deref()];
    let lines: Vec<&str> =
        fields.into_iter().flatten().chain(info.comments().iter().map(String::as_str)).collect();
    let mut text = format!("{}\n{}", searched_path(folder, path), lines.join("\n").to_lowercase());
    text.truncate(text.floor_char_boundary(MAX_TEXT_BYTES));
    text.shrink_to_fit();
    FileDetails { name: info.name().map(Into::into), rule, search_text: text }
}
