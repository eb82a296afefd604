//! Cells as a tree in which equal squares are kept once. It never changes, so threads share it.

use std::sync::Arc;

use super::chunk::{CHUNK, CHUNK_ROWS, Chunk, Plane, chunk_bytes};
use super::chunks::Cells;
use super::copier::{Change, Copier};
use super::error::{CellsError, MemoryCheck};
use super::index::mix;
use super::leaf::{self, Bitmap, LEAF_LEVEL, Leaf};
use super::nodes::{Id, NodeArena, QUARTERS, square};
use super::store::Store;
use super::summary::{BLOCK_LEVEL, Patch, Summaries, Summary, patch_of, summary_of};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;

const CHUNKS_IN_A_BLOCK: usize = (CHUNK.x / CHUNK.y) as usize;

struct Shared {
    squares: Arc<NodeArena>,
    /// One for each node of a whole copy, and then for each that edits have added to it.
    patches: Arc<Vec<Patch>>,
    added_patches: Vec<Patch>,
    root: Id,
    summary: Summary,
}

#[derive(Clone)]
pub(crate) struct Quadtree {
    shared: Arc<Shared>,
    /// The root's top-left cell. Moving it moves every cell at no cost.
    corner: Point,
}

/// Copies squares into a list of their own, and returns that with the id that `copy` gives.
pub(super) fn copy_squares(
    from: &NodeArena,
    change: Change,
    copy: impl FnOnce(&mut Copier) -> Id,
) -> (NodeArena, Id) {
    let mut store =
        Store::new(if matches!(change, Change::LowestPlane) { 1 } else { from.planes() });
    let root = copy(&mut Copier::new(from, &mut store, change));
    let mut squares = store.into_squares();
    squares.shrink_to_fit();
    (squares, root)
}

impl Quadtree {
    /// A copy of one of a store's squares, with its top-left cell at `corner`.
    pub fn new(squares: &NodeArena, root: Id, corner: Point) -> Self {
        Self::copied(squares, corner, Change::Nothing, |copier| copier.copy(root))
    }

    /// The same, but only of the cells in `rect`.
    pub fn of_part(squares: &NodeArena, root: Id, level: u32, corner: Point, rect: Rect) -> Self {
        let part = square(level).translated(corner).intersection(rect);
        Self::copied(squares, corner, Change::Nothing, |copier| {
            part.map_or(Id::EMPTY, |part| copier.copy_part(root, level, part.translated(-corner)))
        })
    }

    fn copied(
        from: &NodeArena,
        corner: Point,
        change: Change,
        copy: impl FnOnce(&mut Copier) -> Id,
    ) -> Self {
        let (squares, root) = copy_squares(from, change, copy);
        let Summaries { patches, summaries } = Summaries::new(&squares);
        let summary = summary_of(&squares, &summaries, root);
        Self::assemble(squares.into(), patches.into(), Vec::new(), root, summary, corner)
    }

    pub(super) fn assemble(
        squares: Arc<NodeArena>,
        patches: Arc<Vec<Patch>>,
        added_patches: Vec<Patch>,
        mut root: Id,
        mut summary: Summary,
        mut corner: Point,
    ) -> Self {
        // With cells in two of its quarters, the root reaches at most 2⁶¹ beyond them. So its
        // corners can be worked out wherever the cells are moved.
        while let Some(bounds) = summary.bounds.filter(|_| summary.level > LEAF_LEVEL) {
            let level = summary.level - 1;
            let at = bounds.min() >> level;
            if at != (bounds.end() - 1) >> level {
                break;
            }
            root = squares.quarters(root)[(2 * at.y + at.x) as usize];
            corner += at << level;
            summary = Summary { level, bounds: Some(bounds.translated(-(at << level))), ..summary };
        }
        Self { shared: Arc::new(Shared { squares, patches, added_patches, root, summary }), corner }
    }

    /// Its squares, its root among them, and that root's level and corner.
    pub(super) fn parts(&self) -> (&NodeArena, Id, u32, Point) {
        (&self.shared.squares, self.shared.root, self.shared.summary.level, self.corner)
    }

    fn patch(&self, id: Id) -> Patch {
        let Shared { squares, patches, added_patches, .. } = &*self.shared;
        match id.index().checked_sub(patches.len()) {
            Some(added) if !id.is_leaf() => added_patches[added],
            _ => patch_of(squares, patches, id),
        }
    }

    pub fn population(&self) -> u128 {
        self.patch(self.shared.root).population
    }

    pub fn bounds(&self) -> Option<Rect> {
        Some(self.shared.summary.bounds?.translated(self.corner))
    }

    /// The area of those of its 128×128 squares that have cells.
    pub fn occupied_area(&self) -> u64 {
        self.shared.summary.blocks.saturating_mul(square(BLOCK_LEVEL).area())
    }

    pub fn bytes(&self) -> u64 {
        self.shared.squares.bytes() + size_of_val(&self.shared.patches[..]) as u64
    }

    /// The most memory that its cells would take as chunks.
    pub fn unfolded_bytes(&self) -> u64 {
        let block = CHUNKS_IN_A_BLOCK as u64 * chunk_bytes(self.shared.squares.planes);
        self.shared.summary.blocks.saturating_mul(block)
    }

    pub fn get(&self, cell: Point) -> u8 {
        let mut state = 0;
        self.for_each_patch(Rect::spanning(cell, cell), 0, |_, patch| state = patch.hash as u8);
        state
    }

    /// Visits each state that some cell has, at least once.
    pub fn for_each_state(&self, mut visit: impl FnMut(u8)) {
        let (squares, root, _, corner) = self.parts();
        // Among the older squares are leaves that edits have replaced.
        let copy = squares.older.is_some().then(|| Self::new(squares, root, corner));
        let leaves = copy.as_ref().unwrap_or(self).shared.squares.leaves();
        leaves.flat_map(leaf::cells_of).for_each(|(_, state)| visit(state));
    }

    pub fn has_one_plane(&self) -> bool {
        self.shared.squares.planes == 1
    }

    pub fn translate(&mut self, by: Point) {
        self.corner += by;
    }

    pub fn cropped(&self, rect: Rect) -> Self {
        let (squares, root, level, corner) = self.parts();
        match self.bounds().is_none_or(|bounds| rect.encloses(bounds)) {
            true => self.clone(),
            false => Self::of_part(squares, root, level, corner, rect),
        }
    }

    /// Turned about the middle of its root.
    pub(super) fn turned(&self, orientation: Orientation) -> Self {
        let (squares, root, ..) = self.parts();
        Self::copied(squares, Point::ZERO, Change::Turn(orientation), |copier| copier.copy(root))
    }

    /// With each state but 0 replaced by `new(state)`, which is no higher.
    pub(super) fn with_states(&self, new: &dyn Fn(u8) -> u8) -> Self {
        let (squares, root, _, corner) = self.parts();
        Self::copied(squares, corner, Change::States(new), |copier| copier.copy(root))
    }

    pub fn lowest_plane(&self) -> Self {
        let (squares, root, _, corner) = self.parts();
        Self::copied(squares, corner, Change::LowestPlane, |copier| copier.copy(root))
    }

    /// Visits each square that has cells and meets `rect`, at the first level that is no higher
    /// than `finest`, with its corner.
    pub fn for_each_patch(&self, rect: Rect, finest: u32, mut visit: impl FnMut(Point, Patch)) {
        self.descend(rect, finest.max(LEAF_LEVEL), |corner, id| match finest {
            LEAF_LEVEL.. => visit(corner, self.patch(id)),
            _ => split_leaf(self.shared.squares.bitmaps(id), finest, |at, patch| {
                if square(finest).translated(corner + at).intersection(rect).is_some() {
                    visit(corner + at, patch);
                }
            }),
        });
    }

    pub(super) fn descend(&self, rect: Rect, finest: u32, mut visit: impl FnMut(Point, Id)) {
        let (squares, root, level, corner) = self.parts();
        let mut stack = vec![(root, level, corner)];
        while let Some((id, level, corner)) = stack.pop() {
            if id == Id::EMPTY || square(level).translated(corner).intersection(rect).is_none() {
                continue;
            } else if level <= finest {
                visit(corner, id);
            } else {
                let placed = |(id, at): (Id, Point)| (id, level - 1, corner + (at << (level - 1)));
                stack.extend(squares.quarters(id).into_iter().zip(QUARTERS).map(placed));
            }
        }
    }

    /// Lists the cells. That is refused at once if they would not fit the memory.
    pub fn unfold(&self, progress: &Progress) -> Result<Cells, CellsError> {
        let is_vast = MemoryCheck::default().check(self.unfolded_bytes()).is_err();
        if is_vast {
            return Err(CellsError::Vast { population: self.population() });
        }
        let mut cells = Cells::aligned_with(self.corner);
        let mut blocks = Vec::new();
        let Some(bounds) = self.bounds() else { return Ok(cells) };
        self.descend(bounds, BLOCK_LEVEL, |corner, _| blocks.push(corner));
        for (done, &corner) in (0..).zip(&blocks) {
            progress.report(done, blocks.len() as u64)?;
            for (down, chunk) in (0..).zip(self.chunks_of_block(corner)) {
                cells.insert_chunk(corner + Point::Y * CHUNK.y * down, chunk);
            }
        }
        Ok(cells)
    }

    fn chunks_of_block(&self, corner: Point) -> [Chunk; CHUNKS_IN_A_BLOCK] {
        let squares = &self.shared.squares;
        let mut chunks = <[Chunk; CHUNKS_IN_A_BLOCK]>::default();
        self.descend(square(BLOCK_LEVEL).translated(corner), LEAF_LEVEL, |at, leaf| {
            let (x, y) = (at.x - corner.x, (at.y - corner.y) as usize);
            let chunk = &mut chunks[y / CHUNK_ROWS];
            chunk.resize(squares.planes, Plane::default());
            for (plane, bitmap) in chunk.iter_mut().zip(squares.bitmaps(leaf)) {
                let rows = plane[y % CHUNK_ROWS..].iter_mut().zip(bitmap);
                rows.for_each(|(word, &row)| *word |= u128::from(row) << x);
            }
        });
        chunks
    }
}

/// Visits the squares of a `level` below the leaf's that have cells, with their places in it.
fn split_leaf(bitmaps: &[Bitmap], level: u32, mut visit: impl FnMut(Point, Patch)) {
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
                bitmap[y..y + side]
                    .iter()
                    .fold(0, |bits, row| bits << side | u64::from((row & mask) >> x))
            };
            let hash = match level {
                0 => Leaf::state_at(bitmaps, at).into(),
                _ => bitmaps.iter().fold(0, |hash, bitmap| mix([hash, packed(bitmap)])) as u32,
            };
            visit(at, Patch { population: packed(&occupied).count_ones().into(), hash });
        }
    }
}
