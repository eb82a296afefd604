//! Tests of the GPU engine, most of which compare it with the reference stepper.

mod edits;
mod equality;
mod grammar;
mod observing;
mod portability;
mod sleeping;

pub use super::step::{Timing, VsyncModel};
pub use portability::{assert_translates, assert_valid_spirv};

use proptest::prelude::*;

use super::GpuUniverse;
use super::step::RowExchange;
use crate::cells::Cells;
use crate::engine::backend::Backend;
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::reference;
use crate::rule::Rule;
use crate::rule::strategies::{self, seeded};

/// A shape that compiles quickly, with subgroups if the adapter has them.
fn small_shape(gpu: &Gpu) -> KernelShape {
    let shuffled = |lanes| KernelShape { exchange: RowExchange::Subgroup, lanes, rows: 1 };
    gpu.narrowest_subgroup().map_or(KernelShape::candidates_for(gpu)[0], shuffled).smallest()
}

fn grid_of(universe: &mut Universe) -> &mut GpuUniverse {
    let Backend::Gpu(grid) = &mut universe.backend else { panic!("it is not on the GPU") };
    grid
}

/// Lowers the memory limit so that there is no room for a second grid.
pub fn use_up_memory(universe: &mut Universe) {
    let grid = grid_of(universe);
    grid.engine.gpu.limits.max_memory = Some(Bytes(0));
    universe.engines = Engines::from(&grid.engine);
}

/// An engine with the small shape, on the device that tests share.
pub fn engine() -> GpuEngine {
    engine_on(&Gpu::for_tests())
}

/// The same engine, with bands only one tile high.
fn banded_engine() -> GpuEngine {
    with_tiny_bands(engine(), true)
}

/// An engine with the small shape, on a device that the test may destroy.
pub fn engine_on(gpu: &Gpu) -> GpuEngine {
    GpuEngine::with_shape(gpu.clone(), small_shape(gpu))
}

fn engine_with_default_shape() -> GpuEngine {
    GpuEngine::with_shape(Gpu::for_tests(), KernelShape::candidates_for(&Gpu::for_tests())[0])
}
