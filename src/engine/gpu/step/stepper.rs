//! What the two ways of stepping have in common.

use crate::engine::gpu::buffers::Grid;
use crate::gpu::{GpuError, Ticket};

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

    /// The first piece of each step, and the most to do. A step's end takes all that are left,
    /// so that the cells never depend on how many pieces were expected.
    pub fn pieces(self) -> (u32, u32) {
        match self {
            Self::Steps(_) => (0, u32::MAX),
            Self::Slice { first, is_last: true, .. } => (first, u32::MAX),
            Self::Slice { first, count, .. } => (first, count),
        }
    }
}

pub(super) trait Stepper: Send {
    /// The most generations in one step.
    fn longest_step(&self) -> u32;

    /// Whether such a step of these cells can be submitted without [`Self::prepare`].
    fn is_prepared(&self, grid: &Grid, step: Step) -> bool;

    /// Finds out what a step has to do, and waits for that. Returns its number of pieces.
    fn prepare(&mut self, grid: &Grid, step: Step) -> Result<u32, GpuError>;

    /// Queues the work, and moves the grid on to where it will leave it.
    fn submit(&mut self, grid: &mut Grid, step: Step, work: Work) -> Result<Ticket, GpuError>;

    /// Waits for a ticket and checks its work, which left this `front` buffer. Returns the number
    /// of pieces that the step from there has. With none, it would change nothing.
    fn pieces_after(&self, grid: &Grid, ticket: &Ticket, front: usize) -> Result<u32, GpuError>;
}
