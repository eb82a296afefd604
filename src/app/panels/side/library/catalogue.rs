//! The pattern files under a folder, and what they say, found on a thread of their own.

use std::path::{Path, PathBuf};

use alphanumeric_sort::compare_str;
use walkdir::{DirEntry, WalkDir};

use crate::app::job::Job;
use crate::pattern::FileSummary;
use crate::progress::{Cancelled, Progress};
use crate::rule::{NAMED_RULES, Rule};

const ENDINGS: [&str; 7] = ["rle", "cells", "lif", "life", "mc", "mcl", "zip"];
/// The search ends after so many files and folders of any kind.
pub(super) const MOST_ENTRIES: usize = 200_000;
/// So many entries are looked at, or files read, between two reports.
const BATCH: usize = 200;
/// The most bytes of a file's words that are searched.
const MOST_TEXT: usize = 16 << 10;

/// A pattern file, or a folder that has some.
pub(super) struct Node {
    pub path: PathBuf,
    /// 0 for one in the catalogue's own folder.
    pub depth: usize,
    pub is_folder: bool,
    pub words: Words,
}

#[derive(Default)]
pub(super) struct Words {
    pub name: Option<String>,
    pub rule: Option<String>,
    /// All that a search looks through, in lower case.
    pub text: String,
}

enum Report {
    Found(Vec<Node>),
    /// For the nodes at these places.
    Read(Vec<(usize, Words)>),
    CutShort,
}

pub(super) struct Catalogue {
    /// Each folder comes before what it holds, and folders before files.
    pub nodes: Vec<Node>,
    pub is_cut_short: bool,
    job: Job<Report>,
}

impl Catalogue {
    pub fn start(folder: &Path, context: &egui::Context) -> Self {
        let folder = folder.to_owned();
        let job =
            Job::streaming(context, move |progress, send| Ok(compile(&folder, progress, send)?));
        Self { nodes: Vec::new(), is_cut_short: false, job: job.detached() }
    }

    pub fn is_complete(&self) -> bool {
        !self.job.is_running()
    }

    /// Takes in what has been found. True if there was anything.
    pub fn catch_up(&mut self) -> bool {
        let was_complete = self.is_complete();
        let mut has_changed = false;
        while let Some(Ok(report)) = self.job.take_result() {
            match report {
                Report::Found(nodes) => self.nodes.extend(nodes),
                Report::Read(read) => {
                    read.into_iter().for_each(|(place, words)| self.nodes[place].words = words)
                }
                Report::CutShort => self.is_cut_short = true,
            }
            has_changed = true;
        }
        has_changed || self.is_complete() != was_complete
    }
}

fn is_pattern(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy().to_lowercase();
    let ending =
        name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.').map(|(_, ending)| ending);
    entry.file_type().is_file() && ending.is_some_and(|ending| ENDINGS.contains(&ending))
}

/// The part of a path under the `folder`, in lower case.
fn searched_path(folder: &Path, path: &Path) -> String {
    path.strip_prefix(folder).unwrap_or(path).to_string_lossy().to_lowercase()
}

/// Reports the names first, so that the tree can be used while the files are read.
fn compile(folder: &Path, progress: &Progress, send: &dyn Fn(Report)) -> Result<(), Cancelled> {
    let send = |report| progress.check().map(|()| send(report));
    let order = |a: &DirEntry, b: &DirEntry| {
        let [first, second] =
            [a, b].map(|entry| entry.file_name().to_string_lossy().to_lowercase());
        b.file_type().is_dir().cmp(&a.file_type().is_dir()).then_with(|| compare_str(first, second))
    };
    let walk = WalkDir::new(folder).min_depth(1).follow_links(true).sort_by(order).into_iter();
    let mut entries = walk
        .filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        .flatten();

    // A folder waits until it proves to have a pattern.
    let mut waiting = Vec::<Node>::new();
    let mut found = Vec::new();
    let mut files = Vec::new();
    let mut reported = 0;
    for (seen, entry) in entries.by_ref().take(MOST_ENTRIES).enumerate() {
        let depth = entry.depth() - 1;
        let is_folder = entry.file_type().is_dir();
        let words = Words { text: searched_path(folder, entry.path()), ..Words::default() };
        let node = Node { path: entry.path().into(), depth, is_folder, words };
        waiting.retain(|outer| outer.depth < depth);
        if is_folder {
            waiting.push(node);
        } else if is_pattern(&entry) {
            found.append(&mut waiting);
            files.push((reported + found.len(), node.path.clone()));
            found.push(node);
        }
        if seen % BATCH == BATCH - 1 {
            reported += found.len();
            send(Report::Found(std::mem::take(&mut found)))?;
        }
    }
    send(Report::Found(found))?;
    entries.next().map_or(Ok(()), |_| send(Report::CutShort))?;

    let read = |(place, path): &(usize, PathBuf)| (*place, words_of(folder, path));
    files.chunks(BATCH).try_for_each(|batch| send(Report::Read(batch.iter().map(read).collect())))
}

/// The canonical form and the name of a rule, as a file spells it or leaves it out.
fn synonyms(spelling: Option<&str>) -> String {
    let bare = spelling.and_then(|rule| rule.split(':').next()).unwrap_or("Life");
    let named = NAMED_RULES.iter().find(|named| named.name.eq_ignore_ascii_case(bare));
    // What has no slash may be a table, which would take long to compile.
    let notation =
        Some(named.map_or(bare, |named| named.rule)).filter(|rule| rule.contains(['/', ',']));
    let rule = notation.and_then(|notation| notation.parse::<Rule>().ok());
    rule.map_or(String::new(), |rule| format!("{rule} {}", rule.name().unwrap_or_default()))
}

fn words_of(folder: &Path, path: &Path) -> Words {
    let is_archive = path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("zip"));
    let summary = (!is_archive).then(|| FileSummary::of(path).ok()).flatten();
    let synonyms = summary.as_ref().map(|summary| synonyms(summary.rule.as_deref()));
    let FileSummary { info, rule } = summary.unwrap_or_default();
    let fields = [info.name(), info.author(), rule.as_deref(), synonyms.as_deref()];
    let lines: Vec<&str> =
        fields.into_iter().flatten().chain(info.comments().iter().map(String::as_str)).collect();
    let mut text = format!("{}\n{}", searched_path(folder, path), lines.join("\n").to_lowercase());
    text.truncate(text.floor_char_boundary(MOST_TEXT));
    text.shrink_to_fit();
    Words { name: info.name().map(Into::into), rule, text }
}
