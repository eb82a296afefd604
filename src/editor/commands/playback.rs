//! Commands for running, pausing and setting the speed.

use anyhow::Result;

use super::properties::table::*;
use crate::editor::document::Document;
use crate::editor::history::Operation;
use crate::editor::playback::Speed;
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum PlaybackCommand {
    Run,
    Pause,
    SetSpeed(Speed),
    /// Sets whether the speed goes on doubling for as long as the run keeps up.
    SetDoubling(bool),
}

impl PlaybackCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Run => row("Starting", Generation, Continue, Unreported, Skip),
            Self::Pause => row("Counting", Nothing, Pause, Instant, Keep),
            Self::SetSpeed(_) => row("Counting", Nothing, Continue, Instant, Keep),
            Self::SetDoubling(_) => row("Counting", Nothing, Continue, Instant, Keep),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        if let Self::Run = self {
            document.tools.ghost = None;
            document.universe.record_generation(Operation::Other("run"), progress)?;
        }
        Ok(())
    }
}
