//! Facts about a quadtree's nodes that are computed once, so that queries need not descend.

use super::chunk::CHUNK;
use super::index::{hash_of_leaf, mix};
use super::leaf::{self, Bitmap, LEAF_LEVEL};
use super::nodes::{CHILD_OFFSETS, NodeArena, NodeId};
use crate::geometry::{Point, Rect};

/// The level of the nodes that are as wide as a chunk, 128 cells.
pub(super) const CHUNK_WIDE_LEVEL: u32 = CHUNK.x.ilog2();

/// The population and hash of a node of any size, which is all that a picture needs of it.
#[derive(Clone, Copy, Default)]
pub(crate) struct NodeDigest {
    /// The number of cells that are not dead.
    pub population: u128,
    /// A hash of the cells. For a single cell it is the state.
    pub hash: u32,
}

impl NodeDigest {
    pub(super) fn of_leaf(bitmaps: &[Bitmap]) -> Self {
        Self { population: leaf::population_of(bitmaps).into(), hash: hash_of_leaf(bitmaps) }
    }

    pub(super) fn of_children(parts: [Self; 4]) -> Self {
        let hash = mix(bytemuck::cast(parts.map(|part| part.hash))) as u32;
        Self { population: parts.iter().map(|part| part.population).sum(), hash }
    }
}

/// The size of a node, and where in it the cells are.
#[derive(Clone, Copy, Default)]
pub(super) struct NodeSummary {
    pub level: u32,
    /// The bounding box of the cells, relative to the node's corner.
    pub bounds: Option<Rect>,
    /// The number of non-empty nodes of [`CHUNK_WIDE_LEVEL`] in this node. A smaller node counts 1.
    pub chunk_wide_nodes: u64,
}

impl NodeSummary {
    pub fn of_leaf(bitmaps: &[Bitmap]) -> Self {
        Self { level: LEAF_LEVEL, bounds: leaf::bounds_of(bitmaps), chunk_wide_nodes: 1 }
    }

    pub fn of_children(parts: [Self; 4]) -> Self {
        let level = parts.iter().fold(0, |level, part| level.max(part.level + 1));
        let placed = |(part, at): (&Self, Point)| Some(part.bounds?.translated(at << part.level));
        let total = parts.iter().fold(0, |sum, part| part.chunk_wide_nodes.saturating_add(sum));
        Self {
            level,
            bounds: parts.iter().zip(CHILD_OFFSETS).filter_map(placed).reduce(Rect::union),
            chunk_wide_nodes: if level <= CHUNK_WIDE_LEVEL { 1 } else { total },
        }
    }
}

/// Computes the digest and summary of every branch. Each branch must come after its children.
pub(super) fn summarise(arena: &NodeArena) -> (Vec<NodeDigest>, Vec<NodeSummary>) {
    let mut digests = vec![NodeDigest::default()];
    let mut summaries = vec![NodeSummary::default()];
    for branch in &arena.branches[1..] {
        let child_digests = branch.children.map(|id| digest_of(arena, &digests, id));
        let child_summaries = branch.children.map(|id| summary_of(arena, &summaries, id));
        digests.push(NodeDigest::of_children(child_digests));
        summaries.push(NodeSummary::of_children(child_summaries));
    }
    (digests, summaries)
}

pub(super) fn summary_of(arena: &NodeArena, summaries: &[NodeSummary], id: NodeId) -> NodeSummary {
    if id.is_leaf() { NodeSummary::of_leaf(arena.bitmaps(id)) } else { summaries[id.index()] }
}

pub(super) fn digest_of(arena: &NodeArena, digests: &[NodeDigest], id: NodeId) -> NodeDigest {
    if id.is_leaf() { NodeDigest::of_leaf(arena.bitmaps(id)) } else { digests[id.index()] }
}
