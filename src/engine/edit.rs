//! The changes that can be made to a universe's cells.

use super::Soup;
use crate::cells::Region;
use crate::geometry::{Orientation, Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Fill {
    Clear,
    /// Dead cells come alive, and all others die.
    Invert,
    Soup(Soup),
}

/// What a stamp's cells do to the cells under them. The stamp's dead cells do nothing.
///
/// The numbers match the constants in `shaders/edit/upload.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StampMode {
    Draw = 0,
    Erase = 1,
    /// The stamp's cells are drawn over dead cells, and kill any other cells that they cover.
    Toggle = 2,
}

/// One change to the cells. Whatever falls beyond the edges of a bounded grid is left out.
#[derive(Clone, Copy)]
pub(crate) enum Edit<'a> {
    Fill(Rect, Fill),
    /// Applies a region's cells, whose states must all exist in the universe's rule.
    Stamp(&'a Region, StampMode),
    /// Cuts out the cells of `from`, turns them, and pastes them at `to`, replacing all that is
    /// there. In a series of edits, the cells are taken as they were before the first edit.
    Move {
        from: Rect,
        orientation: Orientation,
        to: Point,
    },
}

impl Edit<'_> {
    /// The rectangle in which the edit may bring cells to life.
    pub(super) fn birth_bounds(&self) -> Option<Rect> {
        match *self {
            Self::Fill(_, Fill::Clear) | Self::Stamp(_, StampMode::Erase) => None,
            Self::Fill(rect, _) => Some(rect),
            Self::Stamp(cells, StampMode::Draw | StampMode::Toggle) => cells.bounds(),
            Self::Move { from, orientation, to } => {
                Some(Rect::new(to, orientation.size(from.size())))
            }
        }
    }
}
