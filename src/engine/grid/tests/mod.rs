//! Every path of the grid against the reference.

mod edits;
mod equality;
mod observing;
mod portability;
mod sleeping;

pub use super::step::{Timing, VsyncModel};
pub use edits::soup_cell;
pub use portability::assert_translates;

use super::step::{Shape, Target};
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::pattern::Cells;
use crate::reference;
use crate::rule::Rule;

/// A shape with short tiles, so that small grids have many, and that compiles quickly.
fn small_shape(gpu: &Gpu) -> Shape {
    let first = Shape::candidates_for(gpu)[0];
    Shape { rows: (32 / first.lanes).max(1), ..first }
}

/// Leaves no room for a second grid.
pub fn use_up_memory(universe: &mut Universe) {
    universe.grid.engine.gpu.limits.max_memory = Some(Bytes(0));
}

pub fn engine() -> Engine {
    let gpu = Gpu::for_tests();
    Engine::with_shape(gpu.clone(), small_shape(&gpu))
}
