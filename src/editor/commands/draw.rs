//! Commands for a click or a drag on the grid: drawing, filling, and placing the ghost.

use std::sync::Arc;

use anyhow::Result;

use super::properties::table::*;
use crate::cells::Cells;
use crate::editor::document::{Document, Pen, Stroke, add_piece, flood_fill};
use crate::engine::Snapshot;
use crate::geometry::Point;
use crate::progress::Progress;

#[derive(Clone)]
pub(crate) enum DrawCommand {
    /// Draws the first line of a stroke, or places the ghost if there is one. A pen of size 1
    /// erases instead if the first cell already has the pen's state.
    Start { from: Point, to: Point, pen: Pen },
    /// Draws the next line of the stroke.
    Extend { from: Point, to: Point, pen: Pen },
    /// Gives a state to the area of one state around a cell, if that area is enclosed.
    Flood { cell: Point, state: u8 },
    /// Pastes the ghost as it lies with the pointer on this cell, and selects the result.
    Place(Point),
    /// Adds the `piece` of a collision, if the cells of its `target` are still where they were.
    AddPiece { piece: Arc<Cells>, target: Arc<Snapshot> },
}

impl DrawCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Start { .. } | Self::Extend { .. } => row("Drawing", Cells, Refuse, Brief, Keep),
            Self::Flood { .. } => row("Filling", Cells, Refuse, Long, Skip),
            Self::Place(_) | Self::AddPiece { .. } => row("Pasting", Cells, Pause, Long, Keep),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let Document { universe, tools, preferences, .. } = document;
        match self {
            Self::Start { from, to, pen } if tools.ghost.is_none() => {
                tools.stroke = Stroke::Nothing;
                tools.stroke.extend(universe, from, to, pen, progress)
            }
            Self::Extend { from, to, pen } => {
                tools.stroke.extend(universe, from, to, pen, progress)
            }
            Self::Flood { cell, state } if tools.ghost.is_none() => {
                flood_fill(universe, cell, universe.rule().state_or_alive(state), progress)
            }
            Self::AddPiece { piece, target } => add_piece(universe, &piece, &target, progress),
            Self::Start { from: cell, .. } | Self::Flood { cell, .. } | Self::Place(cell) => {
                tools.place(universe, cell, preferences.paste_mode, progress)
            }
        }
    }
}
