//! An immutable quadtree in which equal nodes are kept once. Clones and threads share its nodes.

use std::sync::Arc;

use super::chunk::{CHUNK, CHUNK_ROWS, Chunk, ChunkPlane, chunk_bytes};
use super::chunks::Cells;
use super::copier::{CellTransform, Copier};
use super::error::{CellsError, MemoryCheck};
use super::index::mix;
use super::leaf::{self, Bitmap, LEAF_LEVEL, Leaf};
use super::nodes::{CHILD_OFFSETS, NodeArena, NodeId, node_rect};
use super::store::Store;
use super::summary::{CHUNK_WIDE_LEVEL, NodeDigest, NodeSummary, digest_of, summarise, summary_of};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

/// The number of chunks, one above another, in a node of [`CHUNK_WIDE_LEVEL`].
const CHUNKS_PER_NODE: usize = (CHUNK.x / CHUNK.y) as usize;

#[derive(Clone)]
pub(super) struct TreeData {
    pub arena: Arc<NodeArena>,
    /// The digest of each branch of a whole copy. `added_digests` has the branches from edits.
    pub digests: Arc<Vec<NodeDigest>>,
    pub added_digests: Vec<NodeDigest>,
    pub root: NodeId,
    pub summary: NodeSummary,
}

#[derive(Clone)]
pub(crate) struct Quadtree {
    data: Arc<TreeData>,
    /// The root's top-left cell. Moving it moves every cell at no cost.
    corner: Point,
}

/// Copies nodes into a tree of their own, whose root is the id that `copy` returns. Also returns
/// the summary of each branch.
pub(super) fn copy_nodes(
    from: &NodeArena,
    transform: CellTransform,
    copy: impl FnOnce(&mut Copier) -> NodeId,
) -> (TreeData, Vec<NodeSummary>) {
    let planes = if matches!(transform, CellTransform::LowestPlane) { 1 } else { from.planes };
    let mut store = Store::new(planes);
    let root = copy(&mut Copier::new(from, &mut store, transform));
    let mut arena = store.into_arena();
    arena.shrink_to_fit();
    let (digests, summaries) = summarise(&arena);
    let summary = summary_of(&arena, &summaries, root);
    let arena = Arc::new(arena);
    let digests = Arc::new(digests);
    (TreeData { arena, digests, added_digests: Vec::new(), root, summary }, summaries)
}

impl Quadtree {
    /// Copies the node `root` out of an arena, and puts its top-left cell at `corner`.
    pub fn new(arena: &NodeArena, root: NodeId, corner: Point) -> Self {
        let (data, _) = copy_nodes(arena, CellTransform::Identity, |copier| copier.copy(root));
        Self::from_data(data, corner)
    }

    /// Like [`Self::new`], but copies only the cells in `rect`.
    pub fn of_part(arena: &NodeArena, root: NodeId, level: u32, corner: Point, rect: Rect) -> Self {
        let part = node_rect(level).translated(corner).intersection(rect);
        let (data, _) = copy_nodes(arena, CellTransform::Identity, |copier| match part {
            Some(part) => copier.copy_part(root, level, part.translated(-corner)),
            None => NodeId::EMPTY,
        });
        Self::from_data(data, corner)
    }

    /// Makes a tree whose root is the smallest node that holds all the cells.
    pub(super) fn from_data(mut data: TreeData, mut corner: Point) -> Self {
        // A root with cells in two of its children reaches at most 2⁶¹ beyond the cells. So its
        // corners cannot overflow, wherever the cells are moved.
        let TreeData { arena, root, summary, .. } = &mut data;
        while let Some(bounds) = summary.bounds.filter(|_| summary.level > LEAF_LEVEL) {
            let level = summary.level - 1;
            let at = bounds.min() >> level;
            if at != (bounds.end() - 1) >> level {
                break;
            }
            *root = arena.children(*root)[(2 * at.y + at.x) as usize];
            corner += at << level;
            summary.level = level;
            summary.bounds = Some(bounds.translated(-(at << level)));
        }
        Self { data: Arc::new(data), corner }
    }

    /// Returns the arena, the root, the root's level and the root's corner.
    pub(super) fn parts(&self) -> (&NodeArena, NodeId, u32, Point) {
        (&self.data.arena, self.data.root, self.data.summary.level, self.corner)
    }

    fn digest(&self, id: NodeId) -> NodeDigest {
        let TreeData { arena, digests, added_digests, .. } = &*self.data;
        match id.index().checked_sub(digests.len()) {
            Some(added) if !id.is_leaf() => added_digests[added],
            _ => digest_of(arena, digests, id),
        }
    }

    pub fn population(&self) -> u128 {
        self.digest(self.data.root).population
    }

    pub fn bounds(&self) -> Option<Rect> {
        Some(self.data.summary.bounds?.translated(self.corner))
    }

    /// The total area of the non-empty 128×128 nodes, in cells.
    pub fn occupied_area(&self) -> u64 {
        self.data.summary.chunk_wide_nodes.saturating_mul(node_rect(CHUNK_WIDE_LEVEL).area())
    }

    pub fn bytes(&self) -> u64 {
        self.data.arena.bytes() + size_of_val(&self.data.digests[..]) as u64
    }

    /// The most memory that the cells would take as chunks.
    pub fn bytes_as_chunks(&self) -> u64 {
        let node_bytes = CHUNKS_PER_NODE as u64 * chunk_bytes(self.data.arena.planes);
        self.data.summary.chunk_wide_nodes.saturating_mul(node_bytes)
    }

    pub fn get(&self, cell: Point) -> u8 {
        let mut state = 0;
        self.for_each_node(Rect::of_cell(cell), 0, |_, digest| state = digest.hash as u8);
        state
    }

    /// Visits each state that some cell has, at least once.
    pub fn for_each_state(&self, mut visit: impl FnMut(u8)) {
        let (arena, root, _, corner) = self.parts();
        // An arena that extends another still holds the leaves that edits have replaced.
        let copy = arena.older.is_some().then(|| Self::new(arena, root, corner));
        let leaves = copy.as_ref().unwrap_or(self).data.arena.leaves();
        leaves.flat_map(leaf::cells_of).for_each(|(_, state)| visit(state));
    }

    pub fn has_one_plane(&self) -> bool {
        self.data.arena.planes == 1
    }

    pub fn translate(&mut self, by: Point) {
        self.corner += by;
    }

    pub fn cropped(&self, rect: Rect) -> Self {
        let (arena, root, level, corner) = self.parts();
        match self.bounds().is_none_or(|bounds| rect.encloses(bounds)) {
            true => self.clone(),
            false => Self::of_part(arena, root, level, corner, rect),
        }
    }

    /// A copy with the cells transformed, and the root in the same place.
    pub(super) fn transformed(&self, transform: CellTransform) -> Self {
        let (arena, root, _, corner) = self.parts();
        let (data, _) = copy_nodes(arena, transform, |copier| copier.copy(root));
        Self::from_data(data, corner)
    }

    /// The cells rotated or reflected, with the top-left corner of their bounding box at (0, 0).
    pub(super) fn turned(&self, orientation: Orientation) -> Self {
        let turned = self.transformed(CellTransform::Turn(orientation));
        Self { corner: -turned.data.summary.bounds.map_or(Point::ZERO, Rect::min), ..turned }
    }

    pub fn lowest_plane(&self) -> Self {
        self.transformed(CellTransform::LowestPlane)
    }

    /// Visits each non-empty node of level `finest` that meets `rect`, with its corner. A root
    /// below that level is visited as it is, and leaves are split for a level below theirs.
    pub fn for_each_node(&self, rect: Rect, finest: u32, mut visit: impl FnMut(Point, NodeDigest)) {
        self.descend(rect, finest.max(LEAF_LEVEL), |corner, id| match finest {
            LEAF_LEVEL.. => visit(corner, self.digest(id)),
            _ => split_leaf(self.data.arena.bitmaps(id), finest, |at, digest| {
                if node_rect(finest).translated(corner + at).intersection(rect).is_some() {
                    visit(corner + at, digest);
                }
            }),
        });
    }

    /// Like [`Self::for_each_node`], but gives ids. `finest` must not be below a leaf's level.
    pub(super) fn descend(&self, rect: Rect, finest: u32, mut visit: impl FnMut(Point, NodeId)) {
        let (arena, root, level, corner) = self.parts();
        let mut stack = vec![(root, level, corner)];
        while let Some((id, level, corner)) = stack.pop() {
            let misses_rect = || node_rect(level).translated(corner).intersection(rect).is_none();
            if id == NodeId::EMPTY || misses_rect() {
                continue;
            } else if level <= finest {
                visit(corner, id);
            } else {
                let placed =
                    |(id, at): (NodeId, Point)| (id, level - 1, corner + (at << (level - 1)));
                stack.extend(arena.children(id).into_iter().zip(CHILD_OFFSETS).map(placed));
            }
        }
    }

    /// Lists the cells as chunks. Fails at once if the chunks would not fit in memory.
    pub fn to_chunks(&self, progress: &Progress) -> Result<Cells, CellsError> {
        if MemoryCheck::default().check(self.bytes_as_chunks()).is_err() {
            return Err(CellsError::TooManyToList { population: self.population() });
        }
        let mut cells = Cells::aligned_with(self.corner);
        let mut corners = Vec::new();
        let Some(bounds) = self.bounds() else { return Ok(cells) };
        self.descend(bounds, CHUNK_WIDE_LEVEL, |corner, _| corners.push(corner));
        for (done, &corner) in (0..).zip(&corners) {
            progress.report(done, corners.len() as u64)?;
            for (down, chunk) in (0..).zip(self.chunks_of_node(corner)) {
                cells.insert_chunk(corner + Point::Y * CHUNK.y * down, chunk);
            }
        }
        Ok(cells)
    }

    fn chunks_of_node(&self, corner: Point) -> [Chunk; CHUNKS_PER_NODE] {
        let arena = &self.data.arena;
        let mut chunks = <[Chunk; CHUNKS_PER_NODE]>::default();
        self.descend(node_rect(CHUNK_WIDE_LEVEL).translated(corner), LEAF_LEVEL, |at, leaf| {
            let (x, y) = (at.x - corner.x, (at.y - corner.y) as usize);
            let chunk = &mut chunks[y / CHUNK_ROWS];
            chunk.resize(arena.planes, ChunkPlane::default());
            for (plane, bitmap) in chunk.iter_mut().zip(arena.bitmaps(leaf)) {
                let rows = plane[y % CHUNK_ROWS..].iter_mut().zip(bitmap);
                rows.for_each(|(word, &row)| *word |= u128::from(row) << x);
            }
        });
        chunks
    }
}

/// Cuts a leaf into nodes of a lower `level`, and visits each non-empty one with its offset.
fn split_leaf(bitmaps: &[Bitmap], level: u32, mut visit: impl FnMut(Point, NodeDigest)) {
    let side = 1 << level;
    let occupied = leaf::occupied(bitmaps);
    for y in (0..leaf::LEAF_SIDE).step_by(side) {
        let mut columns = occupied[y..y + side].iter().fold(0, |any, row| any | row);
        while columns != 0 {
            let x = columns.trailing_zeros() >> level << level;
            let at = Point::new(x.into(), y as i64);
            let mask = ((1 << side) - 1) << x;
            columns &= !mask;
            let packed = |bitmap: &Bitmap| {
                let rows = bitmap[y..y + side].iter();
                rows.fold(0, |bits, row| bits << side | u64::from((row & mask) >> x))
            };
            let hash = match level {
                0 => Leaf::state_at(bitmaps, at).into(),
                _ => bitmaps.iter().fold(0, |hash, bitmap| mix([hash, packed(bitmap)])) as u32,
            };
            visit(at, NodeDigest { population: packed(&occupied).count_ones().into(), hash });
        }
    }
}
