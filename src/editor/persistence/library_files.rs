//! Names the files of the user's library after their patterns.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::recovery_file::extension_for;
use crate::pattern::{Draft, FileKind, Pattern};
use crate::progress::Progress;
use crate::rule::TableSources;

/// The part of a file's name that stands for a pattern's `name`, which may be any text.
fn stem_for(name: &str) -> String {
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "-" };
    let name = sanitize_filename::sanitize_with_options(name, options);
    let name: String = name.chars().take(60).collect();
    let stem = name.trim_start_matches('.');
    if stem.is_empty() { "pattern" } else { stem }.into()
}

/// The first path in `folder` for this name, with a number added if needed, that `is_free`.
fn free_path(
    folder: &Path,
    name: &str,
    extension: &str,
    is_free: impl Fn(&PathBuf) -> bool,
) -> PathBuf {
    let stem = stem_for(name);
    let numbered = (2..).map(|number| folder.join(format!("{stem} {number}.{extension}")));
    let mut paths = std::iter::once(folder.join(format!("{stem}.{extension}"))).chain(numbered);
    paths.find(is_free).expect("some number is free")
}

/// Saves a pattern in `folder` under `name`, and replaces no file.
pub(in crate::editor) fn save_as_new(
    pattern: &Pattern,
    folder: &Path,
    name: &str,
    progress: &Progress,
) -> Result<PathBuf> {
    let path = free_path(folder, name, extension_for(pattern), |path| !path.exists());
    std::fs::create_dir_all(folder)?;
    pattern.save(&path, progress)?;
    Ok(path)
}

/// Renames a file, and replaces no other. Returns its new path. If the pattern has a name of its
/// own, that changes too, unless writing the file again would lose some of it.
pub(in crate::editor) fn rename_pattern(
    path: &Path,
    name: &str,
    tables: &TableSources,
    progress: &Progress,
) -> Result<PathBuf> {
    ensure!(!name.trim().is_empty(), "the name is empty");
    let file_name = path.file_name().unwrap_or_default().to_string_lossy();
    let suffixes = if file_name.to_lowercase().ends_with(".gz") { 2 } else { 1 };
    let last_dot = file_name.rmatch_indices('.').take(suffixes).last();
    let extension = last_dot.map_or("", |(dot, _)| &file_name[dot + 1..]);
    let folder = path.parent().unwrap_or(path);
    let renamed = free_path(folder, name.trim(), extension, |new| new == path || !new.exists());
    std::fs::rename(path, &renamed)?;
    if let Ok(mut pattern) = Draft::open(&renamed, tables, progress).and_then(Draft::into_pattern)
        && pattern.info.name().is_some()
        && pattern.warnings.is_empty()
        && FileKind::of(&renamed)
            .is_ok_and(|kind| kind.format.loss(&pattern.rule, pattern.generation).is_none())
    {
        pattern.info.set_name(name.trim());
        pattern.save(&renamed, progress)?;
    }
    Ok(renamed)
}
