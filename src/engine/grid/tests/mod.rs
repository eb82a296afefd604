//! Every path of the grid against the reference.

mod edits;
mod equality;
mod grammar;
mod observing;
mod portability;
mod sleeping;

pub use super::step::{Timing, VsyncModel};
pub use portability::{assert_translates, assert_valid_spirv};

use super::step::Target;
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::pattern::Cells;
use crate::reference;
use crate::rule::Rule;

fn small_shape(gpu: &Gpu) -> Shape {
    Shape::candidates_for(gpu)[0].smallest()
}

/// Leaves no room for a second grid.
pub fn use_up_memory(universe: &mut Universe) {
    universe.grid.engine.gpu.limits.max_memory = Some(Bytes(0));
}

pub fn engine() -> Engine {
    let gpu = Gpu::for_tests();
    Engine::with_shape(gpu.clone(), small_shape(&gpu))
}
