//! Every path of the grid against the reference.

mod edits;
mod equality;
mod grammar;
mod observing;
mod portability;
mod sleeping;

pub use super::step::{Timing, VsyncModel};
pub use portability::{assert_translates, assert_valid_spirv};

use super::GridUniverse;
use super::step::Target;
use crate::cells::Cells;
use crate::engine::backend::Backend;
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::reference;
use crate::rule::Rule;

fn small_shape(gpu: &Gpu) -> Shape {
    Shape::candidates_for(gpu)[0].smallest()
}

fn grid_of(universe: &mut Universe) -> &mut GridUniverse {
    let Backend::Grid(grid) = &mut universe.backend else { panic!("it is not on the GPU") };
    grid
}

/// Leaves no room for a second grid.
pub fn use_up_memory(universe: &mut Universe) {
    let grid = grid_of(universe);
    grid.engine.gpu.limits.max_memory = Some(Bytes(0));
    universe.engines = Engines::from(&grid.engine);
}

pub fn engine() -> GridEngine {
    let gpu = Gpu::for_tests();
    GridEngine::with_shape(gpu.clone(), small_shape(&gpu))
}
