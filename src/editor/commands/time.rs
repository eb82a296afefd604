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
    /// Goes forward by the document's step size.
    Step,
    StepBack,
    NextGeneration,
    PreviousGeneration,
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
            Self::Step | Self::NextGeneration => row("Stepping", Generation, Pause, Brief, Skip),
            Self::StepBack | Self::PreviousGeneration => {
                row("Stepping back", Generation, Pause, Brief, Skip)
            }
            Self::GoTo(_) => row("Going there", Generation, Pause, OpenEnded, Skip),
            Self::Scrub(_) => row("Rewinding", Generation, Pause, OpenEnded, Skip),
            Self::Reset => row("Resetting", Cells, Pause, Long, Skip),
            Self::MakeGenerationZero => row("Resetting", Pattern, Pause, Long, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let now = document.universe.generation();
        let size = document.step_size.get();
        let (operation, goal) = match self {
            Self::Step => (Operation::Other("step"), now.saturating_add(size)),
            Self::StepBack => (Operation::Other("step back"), step_back_goal(document)),
            Self::NextGeneration => (Operation::Other("step"), now.saturating_add(1)),
            Self::PreviousGeneration => (Operation::Other("step back"), now.saturating_sub(1)),
            Self::GoTo(goal) => (Operation::Other("jump"), goal),
            Self::Scrub(goal) => (Operation::Scrub, goal),
            Self::Reset => return reset(document, progress),
            Self::MakeGenerationZero => return make_generation_zero(document, progress),
        };
        Ok(document.universe.go_to(operation, goal, progress)?)
    }
}

/// The generation one step back. If the timeline is shorter than a step, it is the timeline's start.
fn step_back_goal(document: &Document) -> u64 {
    let now = document.universe.generation();
    let first = document.universe.state().timeline.first();
    let size = document.step_size.get();
    if !(1..size).contains(&(now - first)) {
        return now.saturating_sub(size);
    }
    document
        .events
        .notice(format!("That was less than a step: the timeline starts at generation {first}"));
    first
}

fn reset(document: &mut Document, progress: &Progress) -> Result<()> {
    if document.universe.has_later_edits() {
        document.set_work_aside(progress)?;
    }
    document.universe.reset(progress)
}

fn make_generation_zero(document: &mut Document, progress: &Progress) -> Result<()> {
    let Document { universe, events, .. } = document;
    if universe.generation() == 0 {
        events.notice("This is generation 0 already");
        return Ok(());
    }
    ensure!(
        universe.rule().background() != Background::Alternating
            || universe.generation().is_multiple_of(2),
        "Under this rule empty space flashes, so only an even generation can become generation 0"
    );
    let start = Snapshot { generation: 0, ..universe.snapshot(progress)? };
    Ok(document.start_from("renumbering", &start, progress)?)
}
