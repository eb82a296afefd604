//! Commands for running, pausing and setting the speed and the step size.

use std::num::NonZeroU64;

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
    SetStepSize(NonZeroU64),
    /// Ends doubling, and goes back to the speed that lifescope starts with.
    NormalSpeed,
}

impl PlaybackCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Run => row("Starting", Generation, Continue, Unreported, Skip),
            Self::Pause => row("Pausing", Nothing, Pause, Instant, Keep),
            Self::SetSpeed(_) | Self::SetDoubling(_) | Self::NormalSpeed => {
                row("Counting", Nothing, Continue, Instant, Keep)
            }
            Self::SetStepSize(_) => row("Stepping", Nothing, Restart, Instant, Keep),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        match self {
            Self::Run => {
                document.tools.ghost = None;
                document.universe.record_generation(Operation::Other("run"), progress)?;
            }
            Self::SetStepSize(size) => document.step_size = size,
            _ => {}
        }
        Ok(())
    }
}
