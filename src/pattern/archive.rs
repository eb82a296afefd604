//! Zip archives, with the patterns and rule tables in them. Nothing is unpacked onto the disk.

use std::io::{self, Read, Seek};

use alphanumeric_sort::compare_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::draft::Draft;
use super::gzip::refuse_bomb;
use super::lines::Lines;
use super::summary::FileSummary;
use super::text::one_line;
use super::{PatternError, Result, detect};
use crate::progress::Progress;
use crate::rule::{MAX_RULE_TEXT, RuleFile, TableSources};

/// The extensions of pattern files. Any of them may be followed by `.gz`.
pub(crate) const PATTERN_EXTENSIONS: [&str; 6] = ["rle", "cells", "lif", "life", "mc", "mcl"];

/// Whether a file's first bytes are the signature of a zip archive, even an empty one.
pub(super) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

fn damaged(error: ZipError) -> PatternError {
    match error {
        ZipError::Io(error) => error.into(),
        error => PatternError::new(format!("the zip archive cannot be read ({error})")),
    }
}

struct ArchiveEntry {
    index: usize,
    path: String,
    /// The file's extension in lower case, ignoring a final `.gz`.
    extension: String,
}

pub(super) struct PatternArchive<R> {
    zip: ZipArchive<R>,
    bytes: u64,
    /// The files that are not hidden and have an extension, sorted by path.
    entries: Vec<ArchiveEntry>,
}

impl<R: Read + Seek> PatternArchive<R> {
    pub fn new(mut stream: R) -> Result<Self> {
        let bytes = stream.seek(io::SeekFrom::End(0))?;
        let zip = ZipArchive::new(stream).map_err(damaged)?;
        let entry = |index| {
            let path = zip.name_for_index(index)?.ok()?.replace('\\', "/");
            // The path will be joined to the archive's own path, and must not lead out of it.
            let parts = path.split('/').filter(|part| !["", ".", ".."].contains(part));
            let path = one_line(&parts.collect::<Vec<_>>().join("/")).replace(':', "_");
            let name = path.rsplit('/').next()?.to_lowercase();
            let (_, extension) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
            // macOS adds a hidden `._` file beside each real one.
            let is_hidden = name.starts_with('.');
            (!is_hidden).then(|| ArchiveEntry { index, extension: extension.into(), path })
        };
        let mut entries: Vec<ArchiveEntry> = (0..zip.len()).filter_map(entry).collect();
        entries.sort_by(|a, b| compare_str(a.path.to_lowercase(), b.path.to_lowercase()));
        Ok(Self { zip, bytes, entries })
    }

    /// The paths that can be opened: the patterns, or else the rule files, or else the text files.
    pub fn choices(&self) -> Vec<String> {
        let paths_with = |wanted: &[&str]| -> Vec<String> {
            let entries = self.entries.iter().filter(|entry| wanted.contains(&&*entry.extension));
            entries.map(|entry| entry.path.clone()).collect()
        };
        let kinds = [&PATTERN_EXTENSIONS[..], &["rule"], &["txt"]];
        kinds.into_iter().map(paths_with).find(|paths| !paths.is_empty()).unwrap_or_default()
    }

    /// The paths and summaries of the first `count` patterns. An unreadable one has an empty summary.
    pub fn summaries(&mut self, count: usize, progress: &Progress) -> Vec<(String, FileSummary)> {
        let is_pattern = |entry: &&ArchiveEntry| PATTERN_EXTENSIONS.contains(&&*entry.extension);
        let patterns = self.entries.iter().filter(is_pattern).take(count);
        let summary = |entry: &ArchiveEntry| {
            let summary =
                self.zip.by_index(entry.index).map_err(damaged).and_then(FileSummary::read);
            (entry.path.clone(), summary.unwrap_or_default())
        };
        patterns.take_while(|_| !progress.is_cancelled()).map(summary).collect()
    }

    /// Reads the entry at `path`. With no path, the archive must have exactly one choice.
    pub fn read(
        mut self,
        path: Option<&str>,
        tables: &TableSources,
        progress: &Progress,
    ) -> Result<Draft> {
        let choices = self.choices();
        let path = match (path, &choices[..]) {
            (Some(path), _) => path,
            (None, [only]) => only,
            (None, []) => {
                let message = "the archive has no pattern, and scripts are not run";
                return Err(PatternError::new(message));
            }
            (None, _) => return Err(PatternError::several(choices)),
        };
        let found = self.entries.iter().find(|entry| entry.path == path);
        let Some(&ArchiveEntry { index, .. }) = found else {
            return Err(PatternError::new(format!("the archive has no {path:?}")));
        };
        let tables = self.add_rules(tables.clone(), path, progress)?;
        let entry = self.zip.by_index(index).map_err(damaged)?;
        let packed = entry.compressed_size().min(self.bytes);
        let mut draft = detect::read(Lines::new(entry)?.packed_in(packed), &tables, progress)?;
        if self.entries.iter().any(|entry| ["lua", "py"].contains(&&*entry.extension)) {
            draft.warnings.push("the archive's scripts are not run".into());
        }
        Ok(draft)
    }

    /// Adds the archive's rule files to `tables`. Files in the same folder as `pattern` win.
    fn add_rules(
        &mut self,
        mut tables: TableSources,
        pattern: &str,
        progress: &Progress,
    ) -> Result<TableSources> {
        let split = |path| -> (&str, &str) { str::rsplit_once(path, '/').unwrap_or(("", path)) };
        let mut rules: Vec<&ArchiveEntry> =
            self.entries.iter().filter(|entry| entry.extension == "rule").collect();
        rules.sort_by_key(|entry| split(&entry.path).0 == split(pattern).0);
        let mut unpacked = 0;
        for ArchiveEntry { index, path, .. } in rules {
            progress.check()?;
            // The limit is never reached. It only counts the bytes that are read.
            let mut entry = self.zip.by_index(*index).map_err(damaged)?.take(u64::MAX);
            let name = split(path).1.rsplit_once('.').map_or("", |(name, _)| name);
            let file = RuleFile::read(name, path.clone(), &mut entry)
                .map_err(|error| PatternError::new(format!("{path:?}: {error}")))?;
            tables = tables.with_embedded(file);
            unpacked += u64::MAX - entry.limit();
            refuse_bomb(unpacked, self.bytes)?;
            if unpacked > 16 * MAX_RULE_TEXT as u64 {
                return Err(PatternError::new("the archive's rules are over 256 MiB together"));
            }
        }
        Ok(tables)
    }
}
