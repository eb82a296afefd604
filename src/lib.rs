//! Conway's Game of Life and its relatives on the GPU.

mod atomic_file;
mod geometry;
mod pattern;
mod progress;
mod reference;
mod rule;

pub use geometry::Rect;
pub use pattern::{Format, Pattern, PatternError};
pub use rule::{Rule, RuleError};
