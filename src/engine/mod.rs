//! The universe on the GPU: buffers, kernels, stepping, edits and counts.

mod api;
mod circuit;
mod count;
mod edit;
mod failure;
mod fill;
mod grid;
mod kernel;
mod layout;
mod margins;
mod ranged;
mod room;
mod shape;
mod snapshot;
mod stepper;
mod stepping;
mod synthesis;
#[cfg(test)]
pub(crate) mod tests;
mod textbook;
mod throttle;
mod tiled;
mod transfer;
mod tuning;
mod universe;

use std::sync::{Arc, OnceLock};

pub use api::UniverseError;
pub(crate) use count::Extent;
pub(crate) use failure::Failure;
pub(crate) use fill::{Density, Fill, Soup, Symmetry};
pub(crate) use grid::{Grid, Version};
pub(crate) use shape::{Shape, Target};
pub(crate) use snapshot::Snapshot;
pub(crate) use textbook::Textbook;
pub(crate) use transfer::Ink;
pub(crate) use tuning::life_kernels;
pub use universe::Universe;

use crate::gpu::Gpu;

/// A GPU and the kernel shape to use on it. Clones share what tuning finds.
#[derive(Clone)]
pub(crate) struct Engine {
    pub gpu: Gpu,
    /// Used until tuning has found a better one.
    first_shape: Shape,
    tuned_shape: Arc<OnceLock<Shape>>,
    was_tuned: bool,
}

impl Engine {
    /// Starts with the shape that tuning found before, or else the safest bet.
    pub fn new(gpu: Gpu) -> Self {
        let remembered = tuning::remembered(&gpu);
        let shape = remembered.unwrap_or_else(|| Shape::candidates_for(&gpu)[0]);
        Self { was_tuned: remembered.is_some(), ..Self::with_shape(gpu, shape) }
    }

    pub fn with_shape(gpu: Gpu, shape: Shape) -> Self {
        Self { gpu, first_shape: shape, tuned_shape: Arc::default(), was_tuned: true }
    }

    pub fn shape(&self) -> Shape {
        self.tuned_shape.get().copied().unwrap_or(self.first_shape)
    }

    pub fn is_tuned(&self) -> bool {
        self.was_tuned || self.tuned_shape.get().is_some()
    }

    fn adopt(&self, shape: Shape) {
        _ = self.tuned_shape.set(shape);
    }
}
