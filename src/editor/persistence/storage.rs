//! Decides when a tab's unsaved work goes to a recovery file, and when that file is let go.
//!
//! A drawing is the cells as an edit left them. Every drawing must be in a file, unless the user
//! was asked. A drawing may go only when it is edited at its own generation, undone or cleared.

use std::path::Path;

use anyhow::Result;

use super::autosave::Autosave;
use super::files::{PatternSources, format_loss, save};
use super::recovery::Mention;
use crate::editor::history::UndoableUniverse;
use crate::engine::EngineError;
use crate::pattern::Pattern;
use crate::progress::Progress;

pub(in crate::editor) struct Storage {
    pub sources: PatternSources,
    pub autosave: Autosave,
}

impl Storage {
    pub fn new(universe: &UndoableUniverse, autosave: Autosave) -> Self {
        let mut sources = PatternSources::default();
        sources.note_opened(universe, None);
        Self { sources, autosave }
    }

    /// Schedules an autosave if one is needed. Call this after every change.
    pub fn schedule(&mut self, universe: &UndoableUniverse) {
        self.autosave.schedule(universe, self.sources.is_unsaved(universe));
    }

    /// Sends unsaved work to the recovery thread, unless the thread already has it.
    pub fn autosave_now(
        &mut self,
        universe: &mut UndoableUniverse,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.autosave.send_cells(universe, self.sources.is_unsaved(universe), progress)
    }

    /// Autosaves now, and returns the reason if some unsaved work still has no recovery file.
    pub fn autosave_and_check(&mut self, universe: &mut UndoableUniverse) -> Result<(), String> {
        let sent = self.autosave_now(universe, &Progress::default());
        self.autosave.check_recoverable(self.sources.is_unsaved(universe), sent)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    pub fn set_work_aside(
        &mut self,
        universe: &mut UndoableUniverse,
        mention: Mention,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if self.sources.is_unsaved(universe) {
            self.autosave_now(universe, progress)?;
            self.autosave.set_aside(universe.state().pattern, mention);
        }
        Ok(())
    }

    /// Sets the drawing aside if the pattern has run on from it. Call this before the current cells
    /// are saved or renumbered, since the drawing cannot be computed from them.
    pub fn set_earlier_drawing_aside(
        &mut self,
        universe: &mut UndoableUniverse,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if universe.generation() > universe.state().timeline.first() {
            self.set_work_aside(universe, Mention::Never, progress)?;
        }
        Ok(())
    }

    /// Saves `pattern`, a copy of the universe, and returns a notice for the user. If the format
    /// loses part of the pattern, the work still counts as unsaved.
    pub fn save(
        &mut self,
        universe: &mut UndoableUniverse,
        pattern: &Pattern,
        path: &Path,
        progress: &Progress,
    ) -> Result<String> {
        let report = save(pattern, path, universe.state().start, progress)?;
        if format_loss(path, universe).is_some() {
            self.sources.note_replaced(path);
            return Ok(report);
        }
        self.set_earlier_drawing_aside(universe, &progress.uncancellable())?;
        if self.sources.is_unsaved(universe) {
            self.autosave.discard(universe.state().pattern);
        }
        self.sources.note_saved(universe, path);
        Ok(report)
    }
}
