//! Zip archives, with the patterns and rule tables in them. Nothing is unpacked onto the disk.

use std::io::{self, Read, Seek};

use alphanumeric_sort::compare_str;
use zip::ZipArchive;
use zip::result::ZipError;

use super::draft::Draft;
use super::gzip::refuse_bomb;
use super::lines::Lines;
use super::text::one_line;
use super::{PatternError, detect};
use crate::progress::Progress;
use crate::rule::{MAX_RULE_TEXT, RuleFile, Tables};

/// The endings of pattern files. Any of them may be followed by `.gz`.
const PATTERN_ENDINGS: [&str; 6] = ["rle", "cells", "lif", "life", "mc", "mcl"];

/// How an archive starts, with files in it or with none.
pub(super) fn is_zip(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"PK\x05\x06")
}

fn damaged(error: ZipError) -> PatternError {
    match error {
        ZipError::Io(error) => error.into(),
        error => PatternError::new(format!("the zip archive cannot be read ({error})")),
    }
}

struct Entry {
    index: usize,
    path: String,
    /// In lower case, and without `.gz`.
    ending: String,
}

pub(super) struct Archive<R> {
    zip: ZipArchive<R>,
    bytes: u64,
    /// By path.
    entries: Vec<Entry>,
}

impl<R: Read + Seek> Archive<R> {
    pub fn new(mut stream: R) -> Result<Self, PatternError> {
        let bytes = stream.seek(io::SeekFrom::End(0))?;
        let zip = ZipArchive::new(stream).map_err(damaged)?;
        let entry = |index| {
            let path = zip.name_for_index(index)?.ok()?.replace('\\', "/");
            // The path is only ever joined to the archive's own, and must stay below that.
            let parts = path.split('/').filter(|part| !["", ".", ".."].contains(part));
            let path = one_line(&parts.collect::<Vec<_>>().join("/")).replace(':', "_");
            let name = path.rsplit('/').next()?.to_lowercase();
            let (_, ending) = name.strip_suffix(".gz").unwrap_or(&name).rsplit_once('.')?;
            // macOS adds a hidden twin of each file.
            (!name.starts_with('.')).then(|| Entry { index, ending: ending.into(), path })
        };
        let mut entries: Vec<Entry> = (0..zip.len()).filter_map(entry).collect();
        entries.sort_by(|a, b| compare_str(a.path.to_lowercase(), b.path.to_lowercase()));
        Ok(Self { zip, bytes, entries })
    }

    /// The paths of its patterns; or with none, of its rules, and then of its texts.
    pub fn choices(&self) -> Vec<String> {
        let with = |endings: &[&str]| -> Vec<String> {
            let entries = self.entries.iter().filter(|entry| endings.contains(&&*entry.ending));
            entries.map(|entry| entry.path.clone()).collect()
        };
        let kinds = [&PATTERN_ENDINGS[..], &["rule"], &["txt"]];
        kinds.into_iter().map(with).find(|paths| !paths.is_empty()).unwrap_or_default()
    }

    /// Reads the entry at a `path`, or else the only choice.
    pub fn read(
        mut self,
        path: Option<&str>,
        tables: &Tables,
        progress: &Progress,
    ) -> Result<Draft, PatternError> {
        let choices = self.choices();
        let path = match (path, &choices[..]) {
            (Some(path), _) => path,
            (None, [only]) => only,
            (None, []) => {
                return Err(PatternError::new(
                    "the archive has no pattern, and scripts are not run",
                ));
            }
            (None, _) => return Err(PatternError::several(choices)),
        };
        let index = self.entries.iter().find(|entry| entry.path == path).map(|entry| entry.index);
        let index =
            index.ok_or_else(|| PatternError::new(format!("the archive has no {path:?}")))?;
        let tables = self.add_rules(tables.clone(), path, progress)?;
        let entry = self.zip.by_index(index).map_err(damaged)?;
        let packed = entry.compressed_size().min(self.bytes);
        let mut draft = detect::read(Lines::new(entry)?.packed_in(packed), &tables, progress)?;
        if self.entries.iter().any(|entry| ["lua", "py"].contains(&&*entry.ending)) {
            draft.warnings.push("the archive's scripts are not run".into());
        }
        Ok(draft)
    }

    /// Those in the same folder as the `pattern` will be found first.
    fn add_rules(
        &mut self,
        mut tables: Tables,
        pattern: &str,
        progress: &Progress,
    ) -> Result<Tables, PatternError> {
        let split = |path| -> (&str, &str) { str::rsplit_once(path, '/').unwrap_or(("", path)) };
        let mut rules: Vec<&Entry> =
            self.entries.iter().filter(|entry| entry.ending == "rule").collect();
        rules.sort_by_key(|entry| split(&entry.path).0 == split(pattern).0);
        let mut unpacked = 0;
        for Entry { index, path, .. } in rules {
            progress.check()?;
            let mut entry = self.zip.by_index(*index).map_err(damaged)?.take(u64::MAX);
            let name = split(path).1.rsplit_once('.').map_or("", |(name, _)| name);
            let file = RuleFile::read(name, path.clone(), &mut entry);
            tables = tables
                .with_own(file.map_err(|error| PatternError::new(format!("{path:?}: {error}")))?);
            unpacked += u64::MAX - entry.limit();
            refuse_bomb(unpacked, self.bytes)?;
            if unpacked > 16 * MAX_RULE_TEXT as u64 {
                return Err(PatternError::new("the archive's rules are over 256 MiB together"));
            }
        }
        Ok(tables)
    }
}
