//! Which of a tab's work is unsaved, and where that is kept.
//!
//! The rule is that every drawing is in a file, or the user was asked. A drawing is the cells as an
//! edit left them. It ends only when it is edited at its own generation, undone or cleared.

use std::path::Path;

use anyhow::Result;

use super::autosave::Autosave;
use super::files::{Files, loss_in, save};
use super::recovery::Mention;
use crate::editor::history::World;
use crate::engine::EngineError;
use crate::pattern::Pattern;
use crate::progress::Progress;

pub(in crate::editor) struct Storage {
    pub files: Files,
    pub autosave: Autosave,
}

impl Storage {
    /// For a world that is still empty.
    pub fn new(world: &World, autosave: Autosave) -> Self {
        let mut files = Files::default();
        files.note_opened(world, None);
        Self { files, autosave }
    }

    /// For after every change.
    pub fn schedule(&mut self, world: &World) {
        self.autosave.schedule(world, self.files.is_unsaved(world));
    }

    /// Hands unsaved work to the recovery thread, unless that has it already.
    pub fn keep_work(&mut self, world: &mut World, progress: &Progress) -> Result<(), EngineError> {
        let is_unsaved = self.files.is_unsaved(world);
        self.autosave.keep(world, is_unsaved, progress)
    }

    /// The same, and says why if the work is then held nowhere.
    pub fn secure_work(&mut self, world: &mut World) -> Result<(), String> {
        let kept = self.keep_work(world, &Progress::default());
        self.autosave.verdict(self.files.is_unsaved(world), kept)
    }

    /// Leaves unsaved work in a recovery file that later work will not touch.
    pub fn set_work_aside(
        &mut self,
        world: &mut World,
        mention: Mention,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if self.files.is_unsaved(world) {
            self.keep_work(world, progress)?;
            self.autosave.set_aside(world.state().pattern, mention);
        }
        Ok(())
    }

    /// For when the present cells are to stand for the pattern. What was drawn does not follow from them.
    pub fn set_past_aside(
        &mut self,
        world: &mut World,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        if world.universe.generation() > world.state().timeline.first() {
            self.set_work_aside(world, Mention::Never, progress)?;
        }
        Ok(())
    }

    /// Saves the world's `pattern`, and returns what to tell the user. A file that lacks part of it
    /// does not count, so the work stays unsaved.
    pub fn save(
        &mut self,
        world: &mut World,
        pattern: &Pattern,
        path: &Path,
        progress: &Progress,
    ) -> Result<String> {
        let report = save(pattern, path, world.state().start, progress)?;
        if loss_in(path, world).is_some() {
            self.files.note_replaced(path);
            return Ok(report);
        }
        self.set_past_aside(world, &progress.uncancellable())?;
        if self.files.is_unsaved(world) {
            self.autosave.discard(world.state().pattern);
        }
        self.files.note_saved(world, path);
        Ok(report)
    }
}
