//! A rule compiled for one shape of kernel.

use super::kernel::StepKernel;
use super::ranged::RangedStepper;
use super::shape::Shape;
use super::stepper::Stepper;
use super::tiled::TiledStepper;
use crate::engine::grid::buffers::Grid;
use crate::engine::grid::layout::TileSpec;
use crate::gpu::GpuError;
use crate::rule::{Family, Rule};

/// A rule made ready to run, on a grid that does not exist yet.
pub(in crate::engine::grid) struct Program {
    pub rule: Rule,
    /// None for Larger than Life, whose kernels have only one shape.
    kernel: Option<StepKernel>,
}

impl Program {
    pub fn new(rule: &Rule, shape: Shape) -> Self {
        Self {
            rule: rule.clone(),
            kernel: rule.local().map(|local| StepKernel::new(rule, local, shape)),
        }
    }

    pub fn spec(&self) -> TileSpec {
        let (tile_rows, margin) = match &self.kernel {
            Some(kernel) => (kernel.shape.tile_rows(), kernel.shape.depth()),
            None => (RangedStepper::TILE_ROWS, self.rule.range()),
        };
        TileSpec { planes: self.rule.planes(), tile_rows, margin }
    }

    pub(super) fn stepper(&self, grid: &Grid) -> Result<Box<dyn Stepper>, GpuError> {
        Ok(match (self.rule.family(), &self.kernel) {
            (Family::Ranged(ranged), _) => Box::new(RangedStepper::new(grid, &self.rule, ranged)?),
            (Family::Local(_), kernel) => {
                let kernel = kernel.as_ref().expect("a local rule has a kernel");
                Box::new(TiledStepper::new(grid, &self.rule, kernel)?)
            }
        })
    }
}
