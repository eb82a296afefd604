//! Opening and saving, and which file holds what.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::recovery_file::MOST_UNFOLDED;
use crate::editor::history::{PatternId, Revision, UndoableUniverse};
use crate::pattern::{FileKind, Pattern};
use crate::progress::Progress;

/// Where a pattern could be had again from: its file, or else the library or a soup's seed.
#[derive(Default)]
struct Source {
    path: Option<PathBuf>,
    /// The revision that it holds, if it holds any.
    revision: Option<Revision>,
    /// The generations before this one do not follow from it.
    generation: u64,
}

/// The source of each pattern that is open, or that undo may bring back.
#[derive(Default)]
pub(in crate::editor) struct Files(HashMap<PatternId, Source>);

impl Files {
    fn source(&self, universe: &UndoableUniverse) -> &Source {
        &self.0[&universe.state().pattern]
    }

    pub fn path(&self, universe: &UndoableUniverse) -> Option<&Path> {
        self.source(universe).path.as_deref()
    }

    /// Whether the cells as they stand could not be had again.
    pub fn is_unsaved(&self, universe: &UndoableUniverse) -> bool {
        let source = self.source(universe);
        source.revision != Some(universe.state().revision)
            || universe.generation() < source.generation
    }

    /// Must follow every load.
    pub fn note_opened(&mut self, universe: &UndoableUniverse, path: Option<PathBuf>) {
        let state = universe.state();
        self.0
            .insert(state.pattern, Source { path, revision: Some(state.revision), generation: 0 });
    }

    /// Takes the place of [`Self::note_opened`] for cells that no file holds, whatever their `path`.
    pub fn note_unsaved(&mut self, universe: &UndoableUniverse, path: Option<PathBuf>) {
        self.0.insert(universe.state().pattern, Source { path, ..Source::default() });
    }

    /// The file has been written over, and holds none of these patterns any more.
    pub fn note_replaced(&mut self, path: &Path) {
        let place = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let replaced = Some(place(path));
        for source in
            self.0.values_mut().filter(|source| source.path.as_deref().map(place) == replaced)
        {
            source.revision = None;
        }
    }

    /// The file now holds these cells, and no longer any that undo or the timeline can bring back.
    pub fn note_saved(&mut self, universe: &mut UndoableUniverse, path: &Path) {
        let source = self.source(universe);
        // Otherwise the old source is still there, and leads to the earlier generations.
        let is_only_source = self.is_unsaved(universe) || source.path.as_deref() == Some(path);
        let generation = if is_only_source { universe.generation() } else { source.generation };
        self.note_replaced(path);
        let saved =
            Source { path: Some(path.into()), revision: Some(universe.new_revision()), generation };
        self.0.insert(universe.state().pattern, saved);
    }
}

/// Saves a pattern whose first generation is `start`, and returns what to tell the user.
pub(super) fn save(
    pattern: &Pattern,
    path: &Path,
    start: u64,
    progress: &Progress,
) -> Result<String> {
    pattern.save(path, progress).with_context(|| format!("Cannot save {}", path.display()))?;
    let when = match pattern.generation {
        generation if generation == start => String::new(),
        generation => format!(" as it is at generation {generation}"),
    };
    let warnings = FileKind::of(path)?.warnings(pattern).join(", and ");
    let but = if warnings.is_empty() { "" } else { ", but " };
    Ok(format!("Saved {}{when}{but}{warnings}", path.display()))
}

/// What a file of this name would lack of the world's pattern. None also if it could not be written at all.
pub(in crate::editor) fn loss_in(path: &Path, universe: &UndoableUniverse) -> Option<&'static str> {
    let format = FileKind::of(path).ok()?.format;
    format.check_states(universe.rule()).ok()?;
    format.loss(universe.rule(), universe.generation())
}

/// Saves a pattern in a folder under its `name`, or that with a number. No file is replaced.
pub(in crate::editor) fn save_as_new(
    pattern: &Pattern,
    folder: &Path,
    name: &str,
    progress: &Progress,
) -> Result<PathBuf> {
    let options = sanitize_filename::Options { windows: true, truncate: true, replacement: "-" };
    let stem: String =
        sanitize_filename::sanitize_with_options(name, options).chars().take(60).collect();
    let stem =
        Some(stem.trim_start_matches('.')).filter(|stem| !stem.is_empty()).unwrap_or("pattern");
    let is_vast = pattern.cells.bytes_to_list() > MOST_UNFOLDED;
    let ending = if is_vast { "mc" } else { "rle" };
    let numbered = (2..).map(|number| format!("{stem} {number}.{ending}"));
    let names = std::iter::once(format!("{stem}.{ending}")).chain(numbered);
    let path = names
        .map(|name| folder.join(name))
        .find(|path| !path.exists())
        .expect("some number is free");
    std::fs::create_dir_all(folder)?;
    pattern.save(&path, progress)?;
    Ok(path)
}
