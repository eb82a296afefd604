//! Undo and redo.

use anyhow::Result;

use super::properties::table::*;
use crate::editor::document::Document;
use crate::editor::history::Direction;
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum UndoCommand {
    Undo,
    Redo,
    /// Undoes the stroke in progress, if it has drawn anything.
    TakeBackStroke,
}

impl UndoCommand {
    /// The way in which the command moves through the history, unless it concerns only a stroke.
    pub(in crate::editor) fn direction(&self) -> Option<Direction> {
        match self {
            Self::Undo => Some(Direction::Undo),
            Self::Redo => Some(Direction::Redo),
            Self::TakeBackStroke => None,
        }
    }

    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Undo => row("Undoing", Pattern, Pause, Brief, Skip),
            Self::Redo => row("Redoing", Pattern, Pause, Brief, Skip),
            Self::TakeBackStroke => row("Undoing", Cells, Pause, Brief, Keep),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let is_stroke_last = || document.tools.stroke.is_last_change(&document.universe);
        let direction = self.direction().or_else(|| is_stroke_last().then_some(Direction::Undo));
        let Some(direction) = direction else { return Ok(()) };
        let pattern = document.universe.state().pattern;
        let keeps_pattern = document.universe.pattern_after(direction) == pattern;
        if !keeps_pattern {
            document.set_work_aside(progress)?;
        }
        let was_unsaved = document.is_unsaved();
        let revision = document.universe.state().revision;
        let selection = document.universe.undo_or_redo(direction, progress)?;
        document.tools.selection = selection.or(document.tools.selection.take());
        // Once the cells match their file again, the recovery file is no longer needed.
        let has_changed = document.universe.state().revision != revision;
        if keeps_pattern && has_changed && was_unsaved && !document.is_unsaved() {
            document.storage.autosave.discard(pattern);
        }
        Ok(())
    }
}
