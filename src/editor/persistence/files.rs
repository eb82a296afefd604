//! Saving patterns, and tracking which file holds which revision of each.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::editor::history::{PatternId, Revision, UndoableUniverse};
use crate::pattern::{FileKind, Pattern};
use crate::progress::Progress;

/// Where a pattern can be loaded from again: its file, or else the library or a soup's seed.
#[derive(Default)]
struct PatternSource {
    path: Option<PathBuf>,
    /// The revision of the pattern that the source holds, if it holds any.
    revision: Option<Revision>,
    /// The earliest generation that can be computed from the source.
    generation: u64,
}

/// The source of each pattern that is open, or that undo may bring back.
#[derive(Default)]
pub(in crate::editor) struct PatternSources(HashMap<PatternId, PatternSource>);

impl PatternSources {
    fn source(&self, universe: &UndoableUniverse) -> &PatternSource {
        &self.0[&universe.state().pattern]
    }

    pub fn path(&self, universe: &UndoableUniverse) -> Option<&Path> {
        self.source(universe).path.as_deref()
    }

    /// Whether the current cells cannot be computed from the pattern's source.
    pub fn is_unsaved(&self, universe: &UndoableUniverse) -> bool {
        let source = self.source(universe);
        source.revision != Some(universe.state().revision)
            || universe.generation() < source.generation
    }

    /// Records that the pattern was just loaded from `path`. This must follow every load.
    pub fn note_opened(&mut self, universe: &UndoableUniverse, path: Option<PathBuf>) {
        let source =
            PatternSource { path, revision: Some(universe.state().revision), generation: 0 };
        self.0.insert(universe.state().pattern, source);
    }

    /// Like [`Self::note_opened`], but for cells that no file holds, even if they have a `path`.
    pub fn note_unsaved(&mut self, universe: &UndoableUniverse, path: Option<PathBuf>) {
        self.0.insert(universe.state().pattern, PatternSource { path, ..PatternSource::default() });
    }

    /// Records that the file at `path` was overwritten, and holds none of these patterns any more.
    pub fn note_replaced(&mut self, path: &Path) {
        let canonical = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.into());
        let replaced = Some(canonical(path));
        for source in self.0.values_mut() {
            if source.path.as_deref().map(canonical) == replaced {
                source.revision = None;
            }
        }
    }

    /// Records that the file now holds the current cells, and none that undo can bring back.
    pub fn note_saved(&mut self, universe: &mut UndoableUniverse, path: &Path) {
        let source = self.source(universe);
        // If the old source is still valid, the earlier generations can be computed from it.
        let is_only_source = self.is_unsaved(universe) || source.path.as_deref() == Some(path);
        let generation = if is_only_source { universe.generation() } else { source.generation };
        self.note_replaced(path);
        let revision = Some(universe.new_revision());
        let saved = PatternSource { path: Some(path.into()), revision, generation };
        self.0.insert(universe.state().pattern, saved);
    }
}

/// Saves a pattern whose first generation is `start`, and returns a notice for the user.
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

/// Says what the format of `path` would lose of the universe's pattern. Returns `None` if it would
/// lose nothing, and also if the pattern cannot be written in that format at all.
pub(in crate::editor) fn format_loss(
    path: &Path,
    universe: &UndoableUniverse,
) -> Option<&'static str> {
    let format = FileKind::of(path).ok()?.format;
    format.check_states(universe.rule()).ok()?;
    format.loss(universe.rule(), universe.generation())
}
