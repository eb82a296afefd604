//! Collects the runs of cells that a file lists into a [`Region`].
//!
//! One isolated cell costs a whole chunk, so a short file could fill the memory before it proves to
//! be invalid. Long and sparse runs therefore wait in a compact [`Backlog`] until the whole file
//! has been read. They then become chunks, or a quadtree if chunks would be far larger.

use super::Result;
use super::backlog::Backlog;
use super::limits::TOO_FAR;
use crate::cells::{
    Blend, CHUNK, CellRun, Cells, CellsError, MemoryCheck, Quadtree, Region, Store, TreeBuilder,
    UNCHECKED_BYTES, bit_span, chunk_bytes, planes_for,
};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// The backlog becomes a quadtree if chunks would take more than this many times its bytes.
const MAX_GROWTH: u64 = 16;
/// When a quadtree is built, runs longer than this are drawn as rectangles and not through chunks.
const MAX_RUN_IN_CHUNKS: i64 = 64 * CHUNK.x;

#[derive(Default)]
pub(super) struct RegionBuilder {
    cells: Cells,
    /// The runs that would take far more memory than their text, put off until [`Self::finish`].
    backlog: Backlog,
    bounds: Option<Rect>,
    highest_state: u8,
    /// The number of runs read so far. `cells` may take a byte for each, beyond
    /// [`UNCHECKED_BYTES`], before runs go to the backlog. A soup takes far less than that, so it
    /// is stored as it is read.
    runs: u64,
    memory: MemoryCheck,
    /// The leftmost cell of the open word, which is one row of a chunk. Runs of one state in that
    /// word gather in `mask`, so that they share one look-up of the chunk.
    word: Point,
    mask: u128,
    /// The state of the cells in `mask`, or 0 if no word is open.
    state: u8,
}

impl RegionBuilder {
    #[inline]
    pub fn push(&mut self, run: CellRun) -> Result<(), String> {
        self.runs += 1;
        let offset = run.start.x - self.word.x;
        let same_word = run.start.y == self.word.y && offset >= 0 && run.length <= CHUNK.x - offset;
        if same_word && run.state == self.state {
            self.mask |= bit_span(offset, offset + run.length);
            return Ok(());
        }
        self.start_word(run)
    }

    pub fn push_cell(&mut self, cell: Point) -> Result<(), String> {
        self.push(CellRun { start: cell, length: 1, state: 1 })
    }

    /// Closes the open word, and either stores `run` and opens its last word, or backlogs `run`.
    fn start_word(&mut self, run: CellRun) -> Result<(), String> {
        self.flush();
        let rect = Rect::new(run.start, Point::new(run.length, 1));
        let bounds = *self.bounds.insert(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
        if bounds.size().max_element() > Rect::PLANE.width {
            return Err(TOO_FAR.into());
        }
        self.highest_state = self.highest_state.max(run.state);
        let bytes = self.bytes_of(self.cells.chunk_count());
        self.memory.check(bytes + self.backlog.bytes()).map_err(|error| error.to_string())?;
        if run.length > CHUNK.x || bytes > UNCHECKED_BYTES + self.runs {
            self.backlog.push(run);
            return Ok(());
        }
        self.cells.set_run(run);
        let last = rect.end() - 1;
        self.word = last.with_x(last.x - last.x.rem_euclid(CHUNK.x));
        self.state = run.state;
        Ok(())
    }

    fn bytes_of(&self, chunks: u64) -> u64 {
        chunks.saturating_mul(chunk_bytes(planes_for(self.highest_state)))
    }

    fn flush(&mut self) {
        let mask = std::mem::take(&mut self.mask);
        let state = std::mem::take(&mut self.state);
        if mask != 0 {
            self.cells.set_word(self.word, mask, state);
        }
    }

    pub fn finish(mut self, progress: &Progress) -> Result<Region> {
        self.flush();
        let Some(bounds) = self.bounds else { return Ok(Region::default()) };
        let bytes = self.bytes_of(self.backlog.chunks.min(Cells::max_chunks(bounds)));
        if bytes > UNCHECKED_BYTES.max(MAX_GROWTH * self.backlog.bytes()) {
            return Ok(self.into_tree(bounds, progress)?.into());
        }
        MemoryCheck::default().check(bytes)?;
        for (done, run) in self.backlog.runs() {
            progress.report(done, self.backlog.bytes())?;
            self.cells.set_run(run);
        }
        Ok(self.cells.into())
    }

    /// Builds a quadtree, turning only one batch of the backlog into chunks at a time.
    fn into_tree(mut self, bounds: Rect, progress: &Progress) -> Result<Quadtree, CellsError> {
        // A file may give its position separately, so the cells may not be on the plane yet.
        let is_on_plane = Rect::PLANE.encloses(bounds);
        let shift = if is_on_plane { Point::ZERO } else { Rect::PLANE.min() - bounds.min() };
        let mut arena = Store::new(planes_for(self.highest_state));
        let silent_progress = progress.unreported();
        let mut tree_builder = TreeBuilder::new(&mut arena, u64::MAX, &silent_progress);
        let mut plane = tree_builder.cells(&std::mem::take(&mut self.cells), shift)?;
        for (done, run) in self.backlog.runs() {
            progress.report(done, self.backlog.bytes())?;
            if run.length > MAX_RUN_IN_CHUNKS {
                let rect = Rect::new(run.start + shift, Point::new(run.length, 1));
                let row = tree_builder.solid(rect, run.state);
                plane = tree_builder.blend(plane, row, Blend::Draw)?;
            } else {
                self.cells.set_run(run);
            }
            let is_last = done == self.backlog.bytes();
            if self.bytes_of(self.cells.chunk_count()) > UNCHECKED_BYTES || is_last {
                let batch = tree_builder.cells(&std::mem::take(&mut self.cells), shift)?;
                plane = tree_builder.blend(plane, batch, Blend::Draw)?;
            }
        }
        let mut tree = tree_builder.excerpt(plane, Rect::PLANE);
        tree.translate(-shift);
        Ok(tree)
    }
}
