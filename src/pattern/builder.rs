//! Collects the cells that a file lists, in little more memory than its text until all of it passes.

use super::backlog::Backlog;
use super::chunk::{CHUNK, Run, bit_span, chunk_bytes, planes_for};
use super::limits::{MemoryCheck, ReadContext, UNCHECKED_BYTES, check_size};
use super::{Cells, PatternError};
use crate::geometry::{Point, Rect};
use crate::rule::Rule;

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
        let same_word = run.start.y == self.word.y && offset >= 0 && offset + run.length <= CHUNK.x;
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
        check_size(*self.bounds.insert(self.bounds.map_or(rect, |bounds| bounds.union(rect))))?;
        self.highest_state = self.highest_state.max(run.state);
        let bytes = self.bytes_of(self.cells.chunk_count());
        self.memory.check(bytes + self.backlog.bytes())?;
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
        let (mask, state) = (std::mem::take(&mut self.mask), std::mem::take(&mut self.state));
        if mask != 0 {
            self.cells.set_word(self.word, mask, state);
        }
    }

    pub fn finish(mut self, rule: &Rule, context: &ReadContext) -> Result<Cells, PatternError> {
        self.flush();
        if let Some(bounds) = self.bounds {
            let chunks = self.backlog.chunks.min(Cells::most_chunks(bounds));
            context.admit(rule, bounds, self.bytes_of(chunks))?;
        }
        for (done, run) in self.backlog.runs() {
            context.progress.report(done, self.backlog.bytes())?;
            self.cells.set_run(run);
        }
        Ok(self.cells)
    }
}
