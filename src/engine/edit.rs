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

/// What the cells of a stamp do to the grid. Its dead cells do nothing.
///
/// The numbers match the constants in `shaders/edit/upload.wgsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum StampMode {
    Draw = 0,
    Erase = 1,
    /// They are drawn on dead cells, and kill all others.
    Toggle = 2,
}

/// What falls beyond the edges of a bounded grid is left out.
#[derive(Clone, Copy)]
pub(crate) enum Edit<'a> {
    Fill(Rect, Fill),
    /// The cells' states must be the rule's.
    Stamp(&'a Region, StampMode),
    /// Lifts the cells of `from`, turns them, and puts them down over all that is at `to`.
    /// In a series of edits, it lifts them as they were before the first.
    Move {
        from: Rect,
        orientation: Orientation,
        to: Point,
    },
}

impl Edit<'_> {
    /// Where it may bring cells to life.
    pub(super) fn reach(&self) -> Option<Rect> {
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
