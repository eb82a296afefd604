//! What the two ways of stepping have in common.

use super::grid::Grid;
use super::kernel::StepKernel;
use super::layout::Cut;
use super::ranged::RangedStepper;
use super::shape::Shape;
use super::tiled::TiledStepper;
use crate::gpu::GpuError;
use crate::rule::{Family, Rule};

/// One pass from the front buffers to the back ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub generations: u32,
    /// Whether empty space is alive at the start, under a rule where it flashes.
    pub background: bool,
}

/// The work of one submission.
#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    /// So many whole steps.
    Steps(u32),
    /// Some of the pieces of one step. The front buffers stay as they are until the last.
    Slice { first: u32, count: u32, is_last: bool },
}

impl Work {
    pub fn starts_steps(self) -> bool {
        matches!(self, Self::Steps(_) | Self::Slice { first: 0, .. })
    }

    /// How many steps it goes through, wholly or in part.
    pub fn repeats(self) -> u32 {
        match self {
            Self::Steps(steps) => steps,
            Self::Slice { .. } => 1,
        }
    }

    pub fn ends_steps(self) -> bool {
        matches!(self, Self::Steps(_) | Self::Slice { is_last: true, .. })
    }

    /// The first piece of each step, and how many.
    pub fn pieces(self) -> (u32, u32) {
        match self {
            Self::Steps(_) => (0, u32::MAX),
            Self::Slice { first, count, .. } => (first, count),
        }
    }
}

pub(super) trait Stepper: Send {
    /// The most generations in one step.
    fn longest_step(&self) -> u32;

    /// Gets ready for a step, and says how many pieces it has. With none, it would change nothing.
    fn pieces(&mut self, grid: &Grid, step: Step) -> Result<u32, GpuError>;

    /// Does the work and waits for it.
    fn run(&mut self, grid: &mut Grid, step: Step, work: Work) -> Result<(), GpuError>;
}

/// A rule made ready to run, on a grid that does not exist yet.
pub(super) struct Program {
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

    pub fn cut(&self) -> Cut {
        let (tile_rows, margin) = match &self.kernel {
            Some(kernel) => (kernel.shape.tile_rows(), kernel.shape.depth()),
            None => (RangedStepper::TILE_ROWS, self.rule.range()),
        };
        Cut { planes: self.rule.planes(), tile_rows, margin }
    }

    pub fn stepper(&self, grid: &Grid) -> Result<Box<dyn Stepper>, GpuError> {
        Ok(match (self.rule.family(), &self.kernel) {
            (Family::Ranged(ranged), _) => Box::new(RangedStepper::new(grid, &self.rule, ranged)?),
            (Family::Local(_), kernel) => {
                let kernel = kernel.as_ref().expect("a local rule has a kernel");
                Box::new(TiledStepper::new(grid, &self.rule, kernel)?)
            }
        })
    }
}
