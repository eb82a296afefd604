//! Opening and saving the document.

use std::path::Path;

use anyhow::{Context, Result};

use super::document::Document;
use super::history::Deed;
use super::{Event, Start};
use crate::pattern::{Draft, FileKind, Footprint, PatternError, ReadContext};
use crate::progress::Progress;

impl Document {
    /// Reads a pattern, but refuses a vast one that this GPU could not hold before it is unfolded.
    pub(super) fn read(
        &self,
        progress: &Progress,
        read: impl FnOnce(&ReadContext) -> Result<Draft, PatternError>,
    ) -> Result<Draft, PatternError> {
        let check_room = &|footprint: Footprint| {
            self.universe.check_room(footprint).map_err(|failure| failure.to_string())
        };
        read(&ReadContext { progress: progress.clone(), check_room })
    }

    pub(super) fn open(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let draft = self.read(progress, |context| Draft::open(path, context));
        self.adopt(draft, Some(path), progress)
            .with_context(|| format!("Cannot open {}", path.display()))
    }

    pub(super) fn open_text(&mut self, text: &str, progress: &Progress) -> Result<()> {
        let draft = self.read(progress, |context| Draft::read(text.as_bytes(), context));
        self.adopt(draft, None, progress).context("Cannot open the clipboard")
    }

    fn adopt(
        &mut self,
        draft: Result<Draft, PatternError>,
        path: Option<&Path>,
        progress: &Progress,
    ) -> Result<()> {
        let mut pattern = draft?.into_pattern()?;
        let warnings = std::mem::take(&mut pattern.warnings);
        self.load(Deed::Load, &Start { path: path.map(Into::into), ..pattern.into() }, progress)?;
        warnings.into_iter().for_each(|warning| self.notify(warning));
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let pattern = self.excerpt(None, progress)?;
        pattern.save(path, progress).with_context(|| format!("Cannot save {}", path.display()))?;
        // What was drawn does not follow from what it has become.
        if pattern.generation > self.context.timeline.first() {
            self.set_work_aside(progress)?;
        }
        self.note_saving(path);
        let when = match pattern.generation {
            generation if generation == self.context.start => String::new(),
            generation => format!(" as it is at generation {generation}"),
        };
        let loss = FileKind::of(path)?.format.loss(&pattern);
        let loss = loss.map_or(String::new(), |loss| format!(", but {loss}"));
        self.notify(format!("Saved {}{when}{loss}", path.display()));
        self.events.push(Event::Saved(path.into()));
        Ok(())
    }

    /// The file now holds these cells, and no longer any that undo or the timeline can bring back.
    fn note_saving(&mut self, path: &Path) {
        if self.is_unsaved() || self.context.path.as_deref() == Some(path) {
            self.context.saved_at = self.universe.generation();
        }
        for other in self.history.contexts() {
            if other.is_akin(&self.context) || other.path.as_deref() == Some(path) {
                (other.path, other.is_edited) = (Some(path.into()), true);
            }
        }
        (self.context.path, self.context.is_edited) = (Some(path.into()), false);
    }
}
