//! Opening and saving the document.

use std::path::Path;

use anyhow::{Context, Result};

use super::document::Document;
use super::history::Deed;
use super::{Event, Start};
use crate::pattern::{Draft, FileKind, Intake, Need, PatternError};
use crate::progress::Progress;

impl Document {
    /// Reads a pattern, but refuses a vast one that this GPU could not hold before it is unfolded.
    pub(super) fn read(
        &self,
        progress: &Progress,
        read: impl FnOnce(&Intake) -> Result<Draft, PatternError>,
    ) -> Result<Draft, PatternError> {
        let check_room =
            &|need: Need| self.universe.check_room(need).map_err(|failure| failure.to_string());
        read(&Intake { progress: progress.clone(), check_room })
    }

    pub(super) fn open(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let pattern =
            self.read(progress, |intake| Draft::open(path, intake)).and_then(Draft::into_pattern);
        let mut pattern = pattern.with_context(|| format!("Cannot open {}", path.display()))?;
        let warnings = std::mem::take(&mut pattern.warnings);
        self.load(Deed::Load, &Start { path: Some(path.into()), ..pattern.into() }, progress)?;
        warnings.into_iter().for_each(|warning| self.notify(warning));
        Ok(())
    }

    pub(super) fn save(&mut self, path: &Path, progress: &Progress) -> Result<()> {
        let pattern = self.excerpt(None, progress)?;
        pattern.save(path, progress).with_context(|| format!("Cannot save {}", path.display()))?;
        (self.context.path, self.context.is_unsaved) = (Some(path.into()), false);
        let loss = FileKind::of(path)?
            .format
            .loss(&pattern)
            .map_or(String::new(), |loss| format!(", but {loss}"));
        self.notify(format!("Saved {}{loss}", path.display()));
        self.events.push(Event::Saved(path.into()));
        Ok(())
    }
}
