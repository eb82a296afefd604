//! The state that all the grids on one device share.

use std::sync::{Arc, OnceLock};

use super::layout::Layout;
use super::padding::{Padding, area_for};
use super::step::{KernelShape, StepProgram};
use super::tune::stored_shape;
use crate::engine::{EngineError, Snapshot};
use crate::gpu::{Bytes, Gpu};

/// A GPU and the kernel shape to use on it. Clones share what tuning finds.
#[derive(Clone)]
pub(crate) struct GpuEngine {
    pub gpu: Gpu,
    /// The shape that is used until tuning has found a better one.
    first_shape: KernelShape,
    tuned_shape: Arc<OnceLock<KernelShape>>,
    /// Whether `first_shape` needs no tuning, because the caller or an earlier tuning chose it.
    was_tuned: bool,
}

impl GpuEngine {
    /// Starts with the shape that tuning found before, or else with the default shape.
    pub fn new(gpu: Gpu) -> Self {
        let stored = stored_shape(&gpu);
        let shape = stored.unwrap_or_else(|| KernelShape::candidates_for(&gpu)[0]);
        Self { was_tuned: stored.is_some(), ..Self::with_shape(gpu, shape) }
    }

    pub fn with_shape(gpu: Gpu, shape: KernelShape) -> Self {
        Self { gpu, first_shape: shape, tuned_shape: Arc::default(), was_tuned: true }
    }

    pub fn shape(&self) -> KernelShape {
        self.tuned_shape.get().copied().unwrap_or(self.first_shape)
    }

    pub fn is_tuned(&self) -> bool {
        self.was_tuned || self.tuned_shape.get().is_some()
    }

    pub(super) fn adopt(&self, shape: KernelShape) {
        _ = self.tuned_shape.set(shape);
    }

    /// Fails if there is clearly no room for the snapshot's grid. It allocates no cells.
    pub fn check_room(&self, snapshot: &Snapshot) -> Result<(), EngineError> {
        let area = area_for(&snapshot.rule, snapshot.bounds(), Padding::Tight);
        let spec = StepProgram::new(&snapshot.rule, self.shape()).spec();
        let memory = self.gpu.available_memory(Bytes(snapshot.cells.bytes_to_list()));
        Layout::new(area, spec, self.gpu.limits, memory).map(drop)
    }
}
