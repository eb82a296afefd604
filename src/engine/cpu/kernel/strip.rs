//! The piece of work that a kernel is given.

use std::ops::Range;

use prefetch_index::prefetch_index;

use crate::engine::cpu::tile::{Tile, WORDS};
use crate::engine::cpu::tiles::{Key, Tiles};
use crate::geometry::{Point, Rect};
use crate::rule::Surface;

/// A number of generations that are computed together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::cpu) struct Step {
    pub generations: usize,
    /// How far a cell's influence travels in that time.
    pub reach: i64,
    /// Whether empty space is alive at the start, under a rule with birth on no neighbours.
    pub starts_inverted: bool,
}

/// Some rows of one tile, and the step that they are to take.
pub(in crate::engine::cpu) struct Strip<'a> {
    pub tiles: &'a Tiles,
    pub key: Key,
    pub rows: Range<i64>,
    pub step: Step,
    /// Tiles that the thread will need next, and that are likely to be in no cache of its own.
    pub upcoming: [Option<&'a Tile>; 2],
}

impl Strip<'_> {
    /// Asks for one part of the upcoming tiles, so that they arrive while this one is computed.
    #[inline(always)]
    pub(super) fn prefetch(&self, part: usize) {
        const WORDS_IN_A_LINE: usize = 16;
        for plane in self.upcoming.iter().flatten().flat_map(|tile| tile.planes()) {
            let column = &plane[part % WORDS];
            (0..column.len()).step_by(WORDS_IN_A_LINE).for_each(|row| prefetch_index(column, row));
        }
    }

    /// The cells that the step computes.
    pub(super) fn area(&self) -> Rect {
        let tile = self.tiles.area_of(self.key);
        Rect { y: tile.y + self.rows.start, height: self.rows.end - self.rows.start, ..tile }
    }

    /// The grid, if it has dead edges that are within reach. Cells beyond them must be kept dead.
    pub(super) fn dead_edges(&self) -> Option<Rect> {
        let topology = self.tiles.topology;
        let reached = self.area().expanded(Point::splat(self.step.reach));
        Some(topology.extent())
            .filter(|grid| topology.surface() == Surface::Plane && !grid.encloses(reached))
    }
}
