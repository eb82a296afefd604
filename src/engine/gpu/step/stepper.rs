//! The interface between the scheduler and the two steppers, tiled and Larger than Life.
//!
//! A step consists of pieces, which are awake tiles or groups of strips. A submission holds either
//! whole steps or a slice: some of the pieces of one step.

use crate::engine::gpu::buffers::Grid;
use crate::gpu::{GpuError, Ticket};

/// One pass from the front buffers to the back ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct StepSpec {
    pub generations: u32,
    /// Whether empty space is alive at the start, under a rule whose background alternates.
    pub background: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) enum Work {
    Steps(u32),
    /// Some of the pieces of one step. The front buffers stay as they are until the last slice.
    Slice {
        first: u32,
        count: u32,
        is_last: bool,
    },
}

impl Work {
    pub fn starts_steps(self) -> bool {
        matches!(self, Self::Steps(_) | Self::Slice { first: 0, .. })
    }

    /// The number of steps that the work covers, wholly or in part.
    pub fn repeats(self) -> u32 {
        match self {
            Self::Steps(steps) => steps,
            Self::Slice { .. } => 1,
        }
    }

    pub fn ends_steps(self) -> bool {
        matches!(self, Self::Steps(_) | Self::Slice { is_last: true, .. })
    }

    /// The first piece to do in each step, and the most pieces. Work that ends a step takes all
    /// that are left, so that the cells never depend on how many pieces were expected.
    pub fn pieces(self) -> (u32, u32) {
        match self {
            Self::Steps(_) => (0, u32::MAX),
            Self::Slice { first, is_last: true, .. } => (first, u32::MAX),
            Self::Slice { first, count, .. } => (first, count),
        }
    }
}

pub(super) trait GpuStepper: Send {
    fn longest_step(&self) -> u32;

    /// Whether `step` can be submitted for the grid's current cells without [`Self::prepare`].
    fn is_prepared(&self, grid: &Grid, step: StepSpec) -> bool;

    /// Finds out what a step has to do, waiting for the GPU if need be, and counts its pieces.
    fn prepare(&mut self, grid: &Grid, step: StepSpec) -> Result<u32, GpuError>;

    /// Submits the work, and at once gives `grid` the front buffer and version that will result.
    fn submit(&mut self, grid: &mut Grid, step: StepSpec, work: Work) -> Result<Ticket, GpuError>;

    /// Waits for a ticket, checks its work, and returns the number of pieces in the next step.
    /// `front` is the front buffer after that work. A step of no pieces would change nothing.
    fn pieces_after(&self, grid: &Grid, ticket: &Ticket, front: usize) -> Result<u32, GpuError>;
}
