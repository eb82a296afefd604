//! Collects the cells that a file lists, in little more memory than its text until all of it passes.

use super::PatternError;
use super::backlog::Backlog;
use super::limits::TOO_FAR;
use crate::cells::{
    Blend, CHUNK, Cells, CellsError, MemoryCheck, Quadtree, Region, Run, Store, TreeBuilder,
    UNCHECKED_BYTES, bit_span, chunk_bytes, planes_for,
};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// A backlog that would grow more than so many times as chunks becomes a tree.
const MOST_GROWTH: u64 = 16;
/// On the way to a tree, a longer run is drawn as a rectangle and not through chunks.
const LONGEST_IN_CHUNKS: i64 = 64 * CHUNK.x;

#[derive(Default)]
pub(super) struct Builder {
    cells: Cells,
    /// Runs that would allocate far more memory than their text takes, put off until [`Self::finish`].
    backlog: Backlog,
    bounds: Option<Rect>,
    highest_state: u8,
    /// The runs read so far. `cells` may take a byte for each, beyond [`UNCHECKED_BYTES`], before
    /// runs go to the backlog. A soup takes far less than that, so it is stored as it is read.
    runs: u64,
    memory: MemoryCheck,
    /// Runs of one state gather in one word before they cost a look-up. State 0 gathers none.
    word: Point,
    mask: u128,
    state: u8,
}

impl Builder {
    #[inline]
    pub fn push(&mut self, run: Run) -> Result<(), String> {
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
        self.push(Run { start: cell, length: 1, state: 1 })
    }

    fn start_word(&mut self, run: Run) -> Result<(), String> {
        self.flush();
        let rect = Rect::new(run.start, Point::new(run.length, 1));
        let bounds = *self.bounds.insert(self.bounds.map_or(rect, |bounds| bounds.union(rect)));
        if bounds.size().max_element() > Rect::PLANE.width {
            return Err(TOO_FAR.into());
        }
        self.highest_state = self.highest_state.max(run.state);
        let bytes = self.bytes_of(self.cells.chunk_count());
        self.memory.check(bytes + self.backlog.bytes()).map_err(|refusal| refusal.to_string())?;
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

    pub fn finish(mut self, progress: &Progress) -> Result<Region, PatternError> {
        self.flush();
        let Some(bounds) = self.bounds else { return Ok(Region::default()) };
        let bytes = self.bytes_of(self.backlog.chunks.min(Cells::most_chunks(bounds)));
        if bytes > UNCHECKED_BYTES.max(MOST_GROWTH * self.backlog.bytes()) {
            return Ok(self.into_tree(bounds, progress)?.into());
        }
        MemoryCheck::default().check(bytes)?;
        for (done, run) in self.backlog.runs() {
            progress.report(done, self.backlog.bytes())?;
            self.cells.set_run(run);
        }
        Ok(self.cells.into())
    }

    /// Takes the backlog a batch of chunks at a time.
    fn into_tree(mut self, bounds: Rect, progress: &Progress) -> Result<Quadtree, CellsError> {
        // A file may count its cells from anywhere, and say later where they go.
        let way = if Rect::PLANE.encloses(bounds) {
            Point::ZERO
        } else {
            Rect::PLANE.min() - bounds.min()
        };
        let mut store = Store::new(planes_for(self.highest_state));
        let quietly = progress.unseen();
        let mut tree_builder = TreeBuilder::new(&mut store, u64::MAX, &quietly);
        let mut plane = tree_builder.cells(&std::mem::take(&mut self.cells), way)?;
        for (done, run) in self.backlog.runs() {
            progress.report(done, self.backlog.bytes())?;
            if run.length > LONGEST_IN_CHUNKS {
                let row = tree_builder
                    .solid(Rect::new(run.start + way, Point::new(run.length, 1)), run.state);
                plane = tree_builder.blend(plane, row, Blend::Draw)?;
            } else {
                self.cells.set_run(run);
            }
            if self.bytes_of(self.cells.chunk_count()) > UNCHECKED_BYTES
                || done == self.backlog.bytes()
            {
                let batch = tree_builder.cells(&std::mem::take(&mut self.cells), way)?;
                plane = tree_builder.blend(plane, batch, Blend::Draw)?;
            }
        }
        let mut tree = tree_builder.excerpt(plane, Rect::PLANE);
        tree.translate(-way);
        Ok(tree)
    }
}
