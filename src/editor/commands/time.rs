//! Commands that move along the timeline. Going forward sets a goal, which the player steps to.

use anyhow::{Result, ensure};

use super::properties::table::*;
use crate::editor::document::Document;
use crate::editor::history::Operation;
use crate::engine::Snapshot;
use crate::progress::Progress;
use crate::rule::Background;

#[derive(Clone)]
pub(crate) enum TimeCommand {
    Step,
    StepBack,
    GoTo(u64),
    /// Goes to a generation while the timeline is dragged. A series of these is one step of undo.
    Scrub(u64),
    /// Goes back to the cells of the first generation, under the current rule.
    Reset,
    /// Makes the current cells the pattern's start.
    MakeGenerationZero,
}

impl TimeCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Step => row("Stepping", Generation, Pause, Brief, Skip),
            Self::StepBack => row("Stepping back", Generation, Pause, Brief, Skip),
            Self::GoTo(_) => row("Going there", Generation, Pause, OpenEnded, Skip),
            Self::Scrub(_) => row("Rewinding", Generation, Pause, OpenEnded, Skip),
            Self::Reset => row("Resetting", Cells, Pause, Long, Skip),
            Self::MakeGenerationZero => row("Resetting", Pattern, Pause, Long, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let now = document.universe.generation();
        let (operation, goal) = match self {
            Self::Step => (Operation::Other("step"), now.saturating_add(1)),
            Self::StepBack => (Operation::Other("step back"), now.saturating_sub(1)),
            Self::GoTo(goal) => (Operation::Other("jump"), goal),
            Self::Scrub(goal) => (Operation::Scrub, goal),
            Self::Reset => return reset(document, progress),
            Self::MakeGenerationZero => return make_generation_zero(document, progress),
        };
        Ok(document.universe.go_to(operation, goal, progress)?)
    }
}

fn reset(document: &mut Document, progress: &Progress) -> Result<()> {
    if document.universe.has_later_edits() {
        document.set_work_aside(progress)?;
    }
    document.universe.reset(progress)
}

fn make_generation_zero(document: &mut Document, progress: &Progress) -> Result<()> {
    let Document { universe, storage, events, .. } = document;
    let path = storage.sources.path(universe).map(Into::into);
    if universe.generation() == 0 {
        events.notice("This is generation 0 already");
        return Ok(());
    }
    ensure!(
        universe.rule().background() != Background::Alternating
            || universe.generation().is_multiple_of(2),
        "Under this rule empty space flashes, so only an even generation can become generation 0"
    );
    storage.set_earlier_drawing_aside(universe, progress)?;
    let snapshot = Snapshot { generation: 0, ..universe.snapshot(progress)? };
    let description = universe.state().description.clone();
    universe.load(Operation::Other("renumbering"), &snapshot, description, progress)?;
    storage.sources.note_unsaved(universe, path);
    Ok(())
}
