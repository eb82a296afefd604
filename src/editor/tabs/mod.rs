//! The background tabs: switching to them, comparing with one, and the memory that all tabs share.

mod comparison;
mod list;
mod memory;

pub(crate) use comparison::Obstacle;
pub(super) use list::Tabs;
