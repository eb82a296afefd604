//! Commands for selecting cells, and for moving the selection or the ghost in space or in time.

use anyhow::{Context, Result};

use super::properties::table::*;
use crate::analysis::{self, RewindError};
use crate::editor::document::{Document, TimeShift};
use crate::editor::event::Event;
use crate::editor::selection::Selection;
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum SelectionCommand {
    Select(Option<Rect>),
    /// Selects one of the objects of the census, which stays although it is not of that selection.
    SelectCounted(Rect),
    /// Selects the object on or beside a cell, in place of the selection unless it `adds` to that.
    SelectObject {
        cell: Point,
        adds: bool,
    },
    SelectAll,
    /// Takes the empty margins off the selection.
    Shrink,
    /// Drops the ghost, or else the selection. Behind long work, it stops that work instead.
    Cancel,
    /// Moves the ghost, or else the selection. The selection merges with the cells that it lands
    /// on, and leaves them behind if it moves on before any other edit.
    Move(Point),
    /// Turns or mirrors the ghost, or else the selection.
    Turn(Orientation),
    /// Steps the ghost, or else the selected cells alone, by one generation.
    Advance,
    /// Takes the ghost, or else the selection, or else the whole pattern back by some generations.
    Rewind(u64),
}

impl SelectionCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Select(_) | Self::SelectCounted(_) => {
                row("Selecting", Nothing, Continue, Instant, Keep)
            }
            Self::SelectObject { .. } | Self::SelectAll | Self::Shrink => {
                row("Selecting", Nothing, Pause, Brief, Skip)
            }
            Self::Cancel => row("Counting", Nothing, Continue, Instant, Skip),
            Self::Move(_) | Self::Turn(_) => row("Moving", Cells, PauseIfSelected, Brief, Skip),
            Self::Advance => row("Stepping", Cells, PauseIfSelected, Brief, Skip),
            Self::Rewind(_) => row("Rewinding", Pattern, Pause, Long, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let Document { universe, tools, .. } = document;
        match self {
            Self::Select(rect) => tools.selection = rect.map(Selection::from),
            Self::SelectCounted(rect) => tools.selection = Some(rect.into()),
            Self::SelectObject { cell, adds } => {
                tools.select_object(universe, cell, adds, progress)?
            }
            Self::SelectAll => {
                let all = universe.extent()?.bounds.or(universe.rule().topology().bounded());
                tools.selection = all.map(Selection::from);
            }
            Self::Shrink => tools.shrink(universe, progress)?,
            Self::Cancel if tools.ghost.is_some() => tools.ghost = None,
            Self::Cancel => tools.selection = None,
            Self::Move(by) => tools.shift(universe, by, progress)?,
            Self::Turn(orientation) => tools.turn(universe, orientation, progress)?,
            Self::Advance => tools.shift_in_time(universe, TimeShift::Step, progress)?,
            Self::Rewind(generations) => rewind(document, generations, progress)
                .inspect_err(|error| show_fault(document, error))?,
        }
        Ok(())
    }
}

fn rewind(document: &mut Document, generations: u64, progress: &Progress) -> Result<()> {
    let Document { universe, tools, .. } = document;
    if tools.ghost.is_some() || tools.selection.is_some() {
        return tools.shift_in_time(universe, TimeShift::Rewind(generations), progress);
    }
    // The snapshot of a checkpoint may hold a soup in place of its cells.
    let present = universe.pattern(progress)?.into();
    let past = analysis::rewind(universe.engines(), &present, generations, progress);
    Ok(document.start_from("rewind", &past.context("Cannot rewind")?, progress)?)
}

fn show_fault(document: &mut Document, error: &anyhow::Error) {
    let tools = &mut document.tools;
    tools.at_fault = error.downcast_ref().and_then(RewindError::place);
    if let Some(place) = tools.at_fault.filter(|_| tools.ghost.is_none()) {
        document.events.send(Event::BringIntoView(place));
    }
}
