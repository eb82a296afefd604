//! What is known of a quadtree's squares without looking into them.

use super::chunk::CHUNK;
use super::index::{hash_of_leaf, mix};
use super::leaf::{self, Bitmap, LEAF_LEVEL};
use super::nodes::{Id, NodeArena, QUARTERS};
use crate::geometry::{Point, Rect};

/// A block is a square as wide as a chunk.
pub(super) const BLOCK_LEVEL: u32 = CHUNK.x.ilog2();

/// A square of any size with at least one cell, as a picture needs it.
#[derive(Clone, Copy, Default)]
pub(crate) struct Patch {
    /// The cells that are not dead.
    pub population: u128,
    /// Differs where the cells do, all but surely. For a single cell, its state.
    pub hash: u32,
}

impl Patch {
    pub(super) fn of_leaf(bitmaps: &[Bitmap]) -> Self {
        Self { population: leaf::population_of(bitmaps).into(), hash: hash_of_leaf(bitmaps) }
    }

    pub(super) fn of_quarters(parts: [Self; 4]) -> Self {
        let hash = mix(bytemuck::cast(parts.map(|part| part.hash))) as u32;
        Self { population: parts.iter().map(|part| part.population).sum(), hash }
    }
}

/// The size of a square, and where its cells are.
#[derive(Clone, Copy, Default)]
pub(super) struct Summary {
    pub level: u32,
    /// Counted from the square's corner.
    pub bounds: Option<Rect>,
    /// The blocks that have cells.
    pub blocks: u64,
}

impl Summary {
    pub fn of_leaf(bitmaps: &[Bitmap]) -> Self {
        Self { level: LEAF_LEVEL, bounds: leaf::bounds_of(bitmaps), blocks: 1 }
    }

    pub fn of_quarters(parts: [Self; 4]) -> Self {
        let level = parts.iter().fold(0, |level, part| level.max(part.level + 1));
        let placed = |(part, at): (&Self, Point)| Some(part.bounds?.translated(at << part.level));
        let blocks = parts.iter().fold(0, |sum, part| part.blocks.saturating_add(sum));
        Self {
            level,
            bounds: parts.iter().zip(QUARTERS).filter_map(placed).reduce(Rect::union),
            blocks: if level <= BLOCK_LEVEL { 1 } else { blocks },
        }
    }
}

/// The patch and the summary of each node of some squares, in which a node comes after its quarters.
pub(super) struct Summaries {
    pub patches: Vec<Patch>,
    pub summaries: Vec<Summary>,
}

impl Summaries {
    pub fn new(squares: &NodeArena) -> Self {
        let mut all = Self { patches: vec![Patch::default()], summaries: vec![Summary::default()] };
        for node in &squares.nodes[1..] {
            let patches = node.quarters.map(|id| patch_of(squares, &all.patches, id));
            let summaries = node.quarters.map(|id| summary_of(squares, &all.summaries, id));
            all.patches.push(Patch::of_quarters(patches));
            all.summaries.push(Summary::of_quarters(summaries));
        }
        all
    }
}

pub(super) fn summary_of(squares: &NodeArena, summaries: &[Summary], id: Id) -> Summary {
    if id.is_leaf() { Summary::of_leaf(squares.bitmaps(id)) } else { summaries[id.index()] }
}

pub(super) fn patch_of(squares: &NodeArena, patches: &[Patch], id: Id) -> Patch {
    if id.is_leaf() { Patch::of_leaf(squares.bitmaps(id)) } else { patches[id.index()] }
}
