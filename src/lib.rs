//! Conway's Game of Life and its relatives on the GPU.

mod atomic_file;
mod engine;
mod folders;
mod geometry;
mod gpu;
mod pattern;
mod progress;
mod reference;
mod rule;
mod view;

pub use engine::{Universe, UniverseError};
pub use geometry::Rect;
pub use pattern::{Format, Pattern, PatternError};
pub use rule::{Rule, RuleError};
