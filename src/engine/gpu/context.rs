//! What all the grids on one device share.

use std::sync::{Arc, OnceLock};

use super::layout::Layout;
use super::room::{Padding, area_for};
use super::step::{Program, Shape};
use super::tune::remembered;
use crate::engine::{EngineError, Snapshot};
use crate::gpu::{Bytes, Gpu};

/// A GPU and the kernel shape to use on it. Clones share what tuning finds.
#[derive(Clone)]
pub(crate) struct GpuEngine {
    pub gpu: Gpu,
    /// Used until tuning has found a better one.
    first_shape: Shape,
    tuned_shape: Arc<OnceLock<Shape>>,
    was_tuned: bool,
}

impl GpuEngine {
    /// Starts with the shape that tuning found before, or else the safest bet.
    pub fn new(gpu: Gpu) -> Self {
        let remembered = remembered(&gpu);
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

    pub(super) fn adopt(&self, shape: Shape) {
        _ = self.tuned_shape.set(shape);
    }

    /// Says at once if there is clearly no room for a pattern.
    pub fn check_room(&self, snapshot: &Snapshot) -> Result<(), EngineError> {
        let area = area_for(&snapshot.rule, snapshot.bounds(), Padding::Tight);
        let spec = Program::new(&snapshot.rule, self.shape()).spec();
        let memory = self.gpu.available_memory(Bytes(snapshot.cells.bytes_to_list()));
        Layout::new(area, spec, self.gpu.limits, memory).map(drop)
    }
}
