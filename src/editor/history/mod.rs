//! A universe with its past: undo, the timeline, and the memory that they share.

mod archive;
mod budget;
mod state;
mod timeline;
mod undo;
mod world;

pub(super) use budget::Retained;
pub(crate) use state::Revision;
pub(super) use state::{FloatingSelection, PatternId};
pub(super) use undo::{Direction, Operation};
pub(super) use world::World;
