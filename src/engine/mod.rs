//! The universe on the GPU: buffers, kernels, stepping, edits and counts.

mod api;
mod circuit;
mod count;
mod edit;
mod fill;
mod grid;
mod kernel;
mod layout;
mod margins;
mod ranged;
mod room;
mod shape;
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
pub(crate) use fill::{Density, Fill, Soup, Symmetry};
pub(crate) use grid::{Grid, Version};
pub(crate) use shape::{Shape, Target};
pub(crate) use textbook::Textbook;
pub(crate) use transfer::Ink;
pub(crate) use tuning::life_kernels;
pub(crate) use universe::Snapshot;
pub use universe::Universe;

use crate::geometry::Point;
use crate::gpu::{Gpu, GpuError};
use crate::pattern::MAX_COORDINATE;
use crate::progress::Cancelled;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Failure {
    #[error(transparent)]
    Gpu(#[from] GpuError),
    #[error(
        "a {}×{} grid is too large: {reason}. Up to {fitting_side}×{fitting_side} would fit",
        .size.x, .size.y
    )]
    TooLarge { size: Point, reason: String, fitting_side: i64 },
    #[error("cells cannot lie more than {MAX_COORDINATE} from the origin")]
    TooFar,
    #[error("generations are counted only up to {}", u64::MAX)]
    TooLate,
    #[error(
        "stopped at generation {generation} with the pattern whole, as it needs more room: {cause}"
    )]
    Outgrown { generation: u64, cause: Box<Failure> },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

impl Failure {
    /// Whether the device, and with it every cell on it, can no longer be trusted.
    pub fn is_device_fault(&self) -> bool {
        matches!(self, Self::Gpu(GpuError::Lost(_) | GpuError::Failed(_)))
    }
}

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
