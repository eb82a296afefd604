//! The loops that step a strip of one tile, one for each kind of rule.
//!
//! Each loads the strip with all the cells that can reach it, and runs several generations in the
//! thread's own cache. A generation is written over the one before, moved up by the rule's range, so
//! the cells that are still right always start at the first row.

mod bits;
mod bytes;
mod interpreter;
mod life;
mod ltl;
mod shuffles;
mod states;
mod strip;
mod table;

use fearless_simd::Level;

use self::bits::BitKernel;
use self::bytes::ByteKernel;
pub(super) use self::strip::{Step, Strip};
use super::buffer::{Buffer, HALO};
use crate::progress::{Cancelled, Progress};
use crate::rule::Rule;

/// A rule made ready to run, with one thread's working memory.
#[derive(Clone)]
pub(super) enum Kernel {
    Bits(Box<BitKernel>),
    Bytes(Box<ByteKernel>),
}

impl Kernel {
    pub fn new(rule: &Rule, instruction_set: Level) -> Self {
        match BitKernel::new(rule, instruction_set) {
            Some(kernel) => Self::Bits(kernel.into()),
            None => Self::Bytes(ByteKernel::new(rule).into()),
        }
    }

    /// The most generations in one step.
    pub fn longest_step(&self) -> u64 {
        match self {
            Self::Bits(_) => HALO as u64,
            Self::Bytes(kernel) => kernel.longest_step(),
        }
    }

    /// About how long an update of one cell takes, as a multiple of the time for Life.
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

    /// Steps a strip. Its cells end up in the buffer from the first row and from column [`HALO`] on.
    pub fn run(
        &mut self,
        instruction_set: Level,
        strip: &Strip,
        buffer: &mut Buffer,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        match self {
            Self::Bits(kernel) => kernel.run(instruction_set, strip, buffer),
            Self::Bytes(kernel) => kernel.run(instruction_set, strip, buffer, progress)?,
        }
        Ok(())
    }
}
