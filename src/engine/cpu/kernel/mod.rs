//! The loops that step a strip of one tile, one for each kind of rule.
//!
//! Each loads the strip with all the cells that can reach it, and runs several generations in the
//! thread's own cache. A generation is written over the one before, moved up by the rule's range, so
//! the cells that are still right always start at the first row.

mod bits;
mod bytes;
mod ranged;
mod table;

use std::ops::Range;

use fearless_simd::Level;

use self::bits::BitKernel;
use self::bytes::ByteKernel;
use super::buffer::{Buffer, HALO};
use super::tiles::{Key, Tiles};
use crate::geometry::{Point, Rect};
use crate::progress::{Cancelled, Progress};
use crate::rule::{Rule, Surface};

/// A number of generations that are computed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Step {
    pub generations: usize,
    /// How far a cell's influence travels in that time.
    pub reach: i64,
    /// Whether empty space is alive at the start, under a rule with birth on no neighbours.
    pub starts_inverted: bool,
}

/// Some rows of one tile, and the step that they are to take.
pub(super) struct Strip<'a> {
    pub tiles: &'a Tiles,
    pub key: Key,
    pub rows: Range<i64>,
    pub step: Step,
}

impl Strip<'_> {
    /// The cells that the step computes.
    fn area(&self) -> Rect {
        let tile = self.tiles.area_of(self.key);
        Rect { y: tile.y + self.rows.start, height: self.rows.end - self.rows.start, ..tile }
    }

    /// The grid, if it has dead edges that are within reach. Cells beyond them must be kept dead.
    fn dead_edges(&self) -> Option<Rect> {
        let topology = self.tiles.topology;
        let reached = self.area().expanded(Point::splat(self.step.reach));
        Some(topology.extent())
            .filter(|grid| topology.surface() == Surface::Plane && !grid.encloses(reached))
    }
}

/// A rule made ready to run, with one thread's working memory.
#[derive(Clone)]
pub(super) enum Kernel {
    Bits(Box<BitKernel>),
    Bytes(Box<ByteKernel>),
}

impl Kernel {
    pub fn new(rule: &Rule) -> Self {
        match BitKernel::new(rule) {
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
