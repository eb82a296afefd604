//! A universe with its past: undo, the timeline, and the memory that they share.

mod archive;
mod budget;
mod description;
mod state;
mod timeline;
mod undo;
mod universe;

pub(super) use budget::Retained;
pub(crate) use description::{Description, Rewording};
pub(super) use state::FloatingSelection;
pub(crate) use state::{PatternId, Revision};
pub(super) use undo::{Direction, Operation};
pub(super) use universe::{Released, UndoableUniverse};
