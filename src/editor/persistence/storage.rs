//! Which of a tab's work is unsaved, and where that is kept.
//!
//! The rule is that every drawing is in a file, or the user was asked. A drawing is the cells as an
//! edit left them. It ends only when it is edited at its own generation, undone or cleared.

use std::path::Path;

use anyhow::Result;

use super::autosave::Autosave;
use super::files::{Files, loss_in, save};
use super::recovery::Mention;
use crate::editor::history::UndoableUniverse;
use crate::engine::EngineError;
use crate::pattern::Pattern;
use crate::progress::Progress;

pub(in crate::editor) struct Storage {
    pub files: Files,
    pub autosave: Autosave,
}

impl Storage {
    /// For a world that is still empty.
    pub fn new(universe: &UndoableUniverse, autosave: Autosave) -> Self {
        let mut files = Files::default();
        files.note_opened(universe, None);
        Self { files, autosave }
    }

    /// For after every change.
    pub fn schedule(&mut self, universe: &UndoableUniverse) {
        self.autosave.schedule(universe, self.files.is_unsaved(universe));
    }

    /// Hands unsaved work to the recovery thread, unless that has it already.
    pub fn keep_work(
        &mut self,
        universe: &mut UndoableUniverse,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let is_unsaved = self.files.is_unsaved(universe);
        self.autosave.keep(universe, is_unsaved, progress)
    }

    /// The same, and says why if the work is then held nowhere.
    pub fn secure_work(&mut self, universe: &mut UndoableUniverse) -> Result<(), String> {
        let kept = self.keep_work(universe, &Progress::default());
        self.autosave.verdict(self.files.is_unsaved(universe), kept)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    pub fn set_work_aside(
        &mut self,
        universe: &mut UndoableUniverse,
        mention: Mention,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if self.files.is_unsaved(universe) {
            self.keep_work(universe, progress)?;
            self.autosave.set_aside(universe.state().pattern, mention);
        }
        Ok(())
    }

    /// For when the present cells are to stand for the pattern. What was drawn does not follow from them.
    pub fn set_past_aside(
        &mut self,
        universe: &mut UndoableUniverse,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if universe.generation() > universe.state().timeline.first() {
            self.set_work_aside(universe, Mention::Never, progress)?;
        }
        Ok(())
    }

    /// Saves the world's `pattern`, and returns what to tell the user. A file that lacks part of it
    /// does not count, so the work stays unsaved.
    pub fn save(
        &mut self,
        universe: &mut UndoableUniverse,
        pattern: &Pattern,
        path: &Path,
        progress: &Progress,
    ) -> Result<String> {
        let report = save(pattern, path, universe.state().start, progress)?;
        if loss_in(path, universe).is_some() {
            self.files.note_replaced(path);
            return Ok(report);
        }
        self.set_past_aside(universe, &progress.uncancellable())?;
        if self.files.is_unsaved(universe) {
            self.autosave.discard(universe.state().pattern);
        }
        self.files.note_saved(universe, path);
        Ok(report)
    }
}
