//! Copies of the chunks in which a script reads and writes single cells.
//!
//! Asking an engine for one cell takes microseconds, and on a GPU far longer. So the cell's whole
//! chunk is copied here, and any changes go back together when the cells are next needed.

use rustc_hash::FxHashMap;

use crate::cells::{CHUNK, Cells, Chunk, set_state_at, state_at};
use crate::geometry::Point;

/// The most chunks that are kept open, which for Life take 32 MiB.
const MAX_OPEN_CHUNKS: usize = 1 << 16;

pub(super) struct OpenChunk {
    planes: Chunk,
    is_changed: bool,
}

impl OpenChunk {
    /// The top-left cell of the chunk that holds `cell`.
    #[inline]
    pub fn corner_of(cell: Point) -> Point {
        cell & !(CHUNK - 1)
    }

    #[inline]
    pub fn get(&self, cell: Point) -> u8 {
        let at = cell & (CHUNK - 1);
        state_at(&self.planes, at.y as usize, at.x as u32)
    }
}

#[derive(Default)]
pub(super) struct OpenChunks {
    chunks: Vec<OpenChunk>,
    /// The index of each chunk, by its corner.
    indices: FxHashMap<Point, usize>,
    /// The corner and the index of the chunk that was used last. The next cell is usually in it.
    latest: Option<(Point, usize)>,
    /// The corners of the chunks that have changed.
    changed: Vec<Point>,
}

impl OpenChunks {
    #[inline]
    fn index_of(&mut self, corner: Point) -> Option<usize> {
        if self.latest.is_none_or(|(latest, _)| latest != corner) {
            self.latest = Some((corner, *self.indices.get(&corner)?));
        }
        self.latest.map(|(_, index)| index)
    }

    /// The state of a cell, if its chunk is open.
    #[inline]
    pub fn get(&mut self, cell: Point) -> Option<u8> {
        let index = self.index_of(OpenChunk::corner_of(cell))?;
        Some(self.chunks[index].get(cell))
    }

    /// Replaces a cell's state with `new(state)`, if its chunk is open. Returns whether it changed.
    #[inline]
    pub fn update(&mut self, cell: Point, new: impl Fn(u8) -> u8) -> Option<bool> {
        let corner = OpenChunk::corner_of(cell);
        let index = self.index_of(corner)?;
        let chunk = &mut self.chunks[index];
        let old = chunk.get(cell);
        let state = new(old);
        if state != old {
            let at = cell - corner;
            set_state_at(&mut chunk.planes, at.y as usize, 1 << at.x, state);
            if !std::mem::replace(&mut chunk.is_changed, true) {
                self.changed.push(corner);
            }
        }
        Some(state != old)
    }

    pub fn open(&mut self, corner: Point, planes: Chunk) {
        self.indices.insert(corner, self.chunks.len());
        self.chunks.push(OpenChunk { planes, is_changed: false });
    }

    pub fn is_full(&self) -> bool {
        self.chunks.len() >= MAX_OPEN_CHUNKS
    }

    /// The corners of the chunks that have changed.
    pub fn changed(&self) -> &[Point] {
        &self.changed
    }

    /// Copies the changed chunks into `cells`, whose chunks must line up with the origin.
    pub fn write_changes(&self, cells: &mut Cells) {
        for &corner in &self.changed {
            cells.insert_chunk(corner, self.chunks[self.indices[&corner]].planes.clone());
        }
    }

    /// Records that the changes have been written back.
    pub fn forget_changes(&mut self) {
        for corner in self.changed.drain(..) {
            self.chunks[self.indices[&corner]].is_changed = false;
        }
    }

    /// Drops the copies, with any changes in them.
    #[inline]
    pub fn close_all(&mut self) {
        // Clearing a large map would take long each time, even once it holds few chunks.
        if !self.chunks.is_empty() {
            *self = Self::default();
        }
    }
}
