//! The loops that step a strip of one tile, one for each kind of rule.
//!
//! A kernel loads the strip and all the cells that can reach it, and runs several generations in
//! the thread's own cache. Each generation overwrites the one before, moved up by the rule's range,
//! so the cells that are still valid always start at the first row.

mod bits;
mod byte_cells;
mod bytes;
mod interpreter;
mod life;
mod ltl;
mod shuffles;
mod strip;
mod table;

use fearless_simd::Level;

use self::bits::BitKernel;
use self::bytes::ByteKernel;
pub(super) use self::strip::{CpuStep, Strip};
use super::buffer::{CellBuffer, HALO};
use crate::progress::{Cancelled, Progress};
use crate::rule::Rule;

/// A rule made ready to run, with one thread's working memory.
#[derive(Clone)]
pub(super) enum CpuKernel {
    Bits(Box<BitKernel>),
    Bytes(Box<ByteKernel>),
}

impl CpuKernel {
    pub fn new(rule: &Rule, instruction_set: Level) -> Self {
        match BitKernel::new(rule, instruction_set) {
            Some(kernel) => Self::Bits(kernel.into()),
            None => Self::Bytes(ByteKernel::new(rule).into()),
        }
    }

    pub fn longest_step(&self) -> u64 {
        match self {
            Self::Bits(_) => HALO as u64,
            Self::Bytes(kernel) => kernel.longest_step(),
        }
    }

    /// The approximate time of one cell update, as a multiple of the time for Life.
    pub fn cost(&self) -> f64 {
        match self {
            Self::Bits(kernel) => kernel.cost(),
            Self::Bytes(kernel) => kernel.cost(),
        }
    }

    /// Whether one tile may take a millisecond or more.
    pub fn is_slow(&self) -> bool {
        matches!(self, Self::Bytes(_))
    }

    /// Steps a strip. The result is left in the buffer, starting at row 0 and column [`HALO`].
    pub fn run(
        &mut self,
        instruction_set: Level,
        strip: &Strip,
        buffer: &mut CellBuffer,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        match self {
            Self::Bits(kernel) => kernel.run(instruction_set, strip, buffer),
            Self::Bytes(kernel) => kernel.run(instruction_set, strip, buffer, progress)?,
        }
        Ok(())
    }
}
