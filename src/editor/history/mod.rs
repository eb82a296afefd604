//! Undo, the timeline, and the memory budget that they share.

mod budget;
mod description;
mod device_loss;
mod state;
mod store;
mod timeline;
mod undo;
mod universe;

pub(crate) use description::{Description, DescriptionEdit};
pub(super) use state::FloatingSelection;
pub(crate) use state::{PatternId, Revision};
pub(super) use undo::{Direction, Operation};
pub(super) use universe::UndoableUniverse;
