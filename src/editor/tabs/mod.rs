//! The tabs behind the one in front: comparing with one of them, and the memory that they all share.

mod comparison;
mod list;
mod memory;

pub(crate) use comparison::Obstacle;
pub(super) use list::Tabs;
