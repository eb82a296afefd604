//! Every path of the grid against the reference.

mod edits;
mod equality;
mod grammar;
mod observing;
mod portability;
mod sleeping;

pub use super::step::{Timing, VsyncModel};
pub use portability::{assert_translates, assert_valid_spirv};

use super::GpuUniverse;
use super::step::RowExchange;
use crate::cells::Cells;
use crate::engine::backend::Backend;
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::reference;
use crate::rule::Rule;

/// A shape that compiles quickly, with subgroups if the adapter has them.
fn small_shape(gpu: &Gpu) -> Shape {
    let shuffled = |lanes| Shape { exchange: RowExchange::Subgroup, lanes, rows: 1 };
    gpu.narrowest_subgroup().map_or(Shape::candidates_for(gpu)[0], shuffled).smallest()
}

fn grid_of(universe: &mut Universe) -> &mut GpuUniverse {
    let Backend::Grid(grid) = &mut universe.backend else { panic!("it is not on the GPU") };
    grid
}

/// Leaves no room for a second grid.
pub fn use_up_memory(universe: &mut Universe) {
    let grid = grid_of(universe);
    grid.engine.gpu.limits.max_memory = Some(Bytes(0));
    universe.engines = Engines::from(&grid.engine);
}

pub fn engine() -> GpuEngine {
    let gpu = Gpu::for_tests();
    GpuEngine::with_shape(gpu.clone(), small_shape(&gpu))
}
