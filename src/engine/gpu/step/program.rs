//! A rule compiled for one shape of kernel.

use super::kernel::StepKernel;
use super::look_up;
use super::ltl::LtlStepper;
use super::shape::KernelShape;
use super::stepper::GpuStepper;
use super::tiled::TiledStepper;
use crate::engine::circuits::RuleCircuit;
use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::layout::TileSpec;
use crate::gpu::{GpuError, Shader};
use crate::rule::Rule;

/// A rule and its kernel. It is made before the grid, since it decides the grid's layout.
pub(in crate::engine::gpu) struct StepProgram {
    pub rule: Rule,
    /// The kernel, or `None` for Larger than Life, whose kernels have only one shape.
    kernel: Option<StepKernel>,
}

impl StepProgram {
    pub fn new(rule: &Rule, shape: KernelShape) -> Self {
        let kernel = match RuleCircuit::of(rule) {
            Some(circuit) => Some(StepKernel::of_circuit(rule, &circuit, shape)),
            None => rule.tree().map(|tree| look_up::kernel(tree, rule.planes())),
        };
        Self { rule: rule.clone(), kernel }
    }

    pub fn shader(&self) -> Option<&Shader> {
        self.kernel.as_ref().map(|kernel| &kernel.shader)
    }

    pub fn spec(&self) -> TileSpec {
        let (tile_rows, margin) = match &self.kernel {
            Some(kernel) => (kernel.tile_rows, kernel.depth),
            None => (LtlStepper::TILE_ROWS, self.rule.range()),
        };
        TileSpec { planes: self.rule.planes(), tile_rows, margin }
    }

    pub(super) fn stepper(&self, grid: &Grid) -> Result<Box<dyn GpuStepper>, GpuError> {
        if let Some(ltl) = self.rule.ltl() {
            return Ok(Box::new(LtlStepper::new(grid, &self.rule, ltl)?));
        }
        let kernel = self.kernel.as_ref().expect("every rule of range 1 has a kernel");
        Ok(Box::new(TiledStepper::new(grid, &self.rule, kernel)?))
    }
}
