//! Opening and saving, and which file holds what.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::editor::history::{PatternId, Revision, World};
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
    fn source(&self, world: &World) -> &Source {
        &self.0[&world.state().pattern]
    }

    pub fn path(&self, world: &World) -> Option<&Path> {
        self.source(world).path.as_deref()
    }

    /// Whether the cells as they stand could not be had again.
    pub fn is_unsaved(&self, world: &World) -> bool {
        let source = self.source(world);
        source.revision != Some(world.state().revision)
            || world.universe.generation() < source.generation
    }

    /// Must follow every load.
    pub fn note_opened(&mut self, world: &World, path: Option<PathBuf>) {
        let state = world.state();
        self.0
            .insert(state.pattern, Source { path, revision: Some(state.revision), generation: 0 });
    }

    /// The open pattern came from a recovery file, and so is still unsaved work.
    pub fn note_recovered(&mut self, world: &World) {
        self.0.insert(world.state().pattern, Source::default());
    }

    /// The file now holds these cells, and no longer any that undo or the timeline can bring back.
    pub fn note_saved(&mut self, world: &mut World, path: &Path) {
        let source = self.source(world);
        // Otherwise the old source is still there, and leads to the earlier generations.
        let is_only_source = self.is_unsaved(world) || source.path.as_deref() == Some(path);
        let generation =
            if is_only_source { world.universe.generation() } else { source.generation };
        for other in self.0.values_mut().filter(|other| other.path.as_deref() == Some(path)) {
            other.revision = None;
        }
        let saved =
            Source { path: Some(path.into()), revision: Some(world.new_revision()), generation };
        self.0.insert(world.state().pattern, saved);
    }
}

/// Saves a pattern whose first generation is `start`, and returns what to tell the user.
pub(in crate::editor) fn save(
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
    let loss = FileKind::of(path)?.format.loss(pattern);
    let loss = loss.map_or(String::new(), |loss| format!(", but {loss}"));
    Ok(format!("Saved {}{when}{loss}", path.display()))
}
