//! The unit of work that a kernel is given: a run of rows in one tile.

use std::ops::Range;

use prefetch_index::prefetch_index;

use crate::engine::cpu::tile::{Tile, WORDS};
use crate::engine::cpu::tiles::{TileKey, Tiles};
use crate::geometry::{Point, Rect};
use crate::rule::Surface;

/// The generations that a kernel computes in one pass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::engine::cpu) struct CpuStep {
    pub generations: usize,
    /// The distance in cells that a change can travel during the step.
    pub reach: i64,
    /// Whether empty space is alive at the start, under a rule with birth on no neighbours.
    pub starts_inverted: bool,
}

/// Some rows of one tile, and the step that they are to take.
pub(in crate::engine::cpu) struct Strip<'a> {
    pub tiles: &'a Tiles,
    pub key: TileKey,
    pub rows: Range<i64>,
    pub step: CpuStep,
    /// Tiles to prefetch: the thread will need them next, and they are unlikely to be in its cache.
    pub upcoming: [Option<&'a Tile>; 2],
}

impl Strip<'_> {
    /// Prefetches one column of words of the upcoming tiles. Calls with successive values of `part`
    /// bring in the whole tiles while this strip is computed.
    #[inline(always)]
    pub(super) fn prefetch(&self, part: usize) {
        const WORDS_PER_LINE: usize = 16;
        for plane in self.upcoming.iter().flatten().flat_map(|tile| tile.planes()) {
            let column = &plane[part % WORDS];
            (0..column.len()).step_by(WORDS_PER_LINE).for_each(|row| prefetch_index(column, row));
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
