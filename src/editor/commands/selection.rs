//! Commands for selecting cells, and for changing the selected cells.

use anyhow::Result;

use super::properties::table::*;
use crate::editor::document::Document;
use crate::engine::{Fill, Soup};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum SelectionCommand {
    Select(Option<Rect>),
    SelectAll,
    /// Drops the ghost, or else the selection. Behind long work, it stops that work instead.
    Cancel,
    Delete,
    Invert,
    /// Fills the selection with a soup. With no selection, a soup replaces the whole pattern.
    Randomise(Soup),
    /// Moves the ghost, or else the selection. The cells that the selection lands on come back if
    /// it moves on before any other edit.
    Move(Point),
    /// Turns or mirrors the ghost, or else the selection.
    Turn(Orientation),
    /// Steps the ghost, or else the selected cells alone, by one generation.
    Advance,
}

impl SelectionCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Select(_) => row("Selecting", Nothing, Continue, Instant, Keep),
            Self::SelectAll => row("Selecting", Nothing, Pause, Brief, Skip),
            Self::Cancel => row("Counting", Nothing, Continue, Instant, Skip),
            Self::Delete | Self::Invert => row("Filling", Cells, PauseIfSelected, Long, Skip),
            Self::Randomise(_) => row("Filling", Pattern, PauseIfSelectedElseRestart, Long, Skip),
            Self::Move(_) | Self::Turn(_) => row("Moving", Cells, PauseIfSelected, Brief, Skip),
            Self::Advance => row("Stepping", Cells, PauseIfSelected, Brief, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let Document { universe, tools, .. } = document;
        match self {
            Self::Select(rect) => tools.selection = rect,
            Self::SelectAll => {
                tools.selection = universe.extent()?.bounds.or(universe.rule().topology().bounded())
            }
            Self::Cancel if tools.ghost.is_some() => tools.ghost = None,
            Self::Cancel => tools.selection = None,
            Self::Delete => tools.fill(universe, "delete", Fill::Clear, progress)?,
            Self::Invert => tools.fill(universe, "inversion", Fill::Invert, progress)?,
            Self::Randomise(soup) if tools.selection.is_none() => {
                document.restart(Some(soup), progress)?
            }
            Self::Randomise(soup) => {
                tools.fill(universe, "random fill", Fill::Soup(soup), progress)?
            }
            Self::Move(by) => tools.shift(universe, by, progress)?,
            Self::Turn(orientation) => tools.turn(universe, orientation, progress)?,
            Self::Advance => tools.step(universe, progress)?,
        }
        Ok(())
    }
}
