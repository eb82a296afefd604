//! Collects the cells that a file lists, and refuses too many before they take memory.

use super::Cells;
use super::chunk::{CHUNK, Run, bit_span, chunk_bytes};
use crate::geometry::{Point, Rect};
use crate::main_memory;

/// How far from the origin a cell may lie. The camera's `f64` still resolves a pixel there.
pub(crate) const MAX_COORDINATE: i64 = 1_000_000_000_000;
/// The longest side of a pattern's bounding box, or of a grid.
pub(crate) const MAX_SIDE: i64 = 1 << 21;
/// The most cells in a bounding box or a grid: 16 GiB at one bit each.
pub(crate) const MAX_AREA: u64 = 1 << 37;

const CHUNKS_PER_CHECK: u64 = 1 << 14;

/// Says why no grid could hold `bounds`.
pub(super) fn check_size(bounds: Rect) -> Result<(), String> {
    let Rect { width, height, .. } = bounds;
    if bounds.min().abs().max(bounds.end().abs()).max_element() > MAX_COORDINATE {
        Err(format!("a cell lies more than {MAX_COORDINATE} cells from the origin"))
    } else if width.max(height) > MAX_SIDE || bounds.area() > MAX_AREA {
        Err(format!(
            "the pattern spans at least {width}×{height} cells; the limits are {MAX_SIDE} a side \
             and {MAX_AREA} in all"
        ))
    } else {
        Ok(())
    }
}

/// Says why so many `chunks` would not fit in main memory.
pub(super) fn check_memory(chunks: u64) -> Result<(), String> {
    // Asking the system takes longer than reading a small pattern.
    let bytes = chunks.saturating_mul(chunk_bytes(1));
    if chunks >= CHUNKS_PER_CHECK && bytes > main_memory::free_bytes() {
        return Err(format!(
            "the pattern needs over {} MiB, which is more than is free",
            bytes >> 20
        ));
    }
    Ok(())
}

#[derive(Default)]
pub(super) struct Builder {
    cells: Cells,
    bounds: Option<Rect>,
    /// A few bytes can ask for megabytes of these, so they wait until the whole file has passed.
    long_runs: Vec<Run>,
    /// How many chunks there were when the memory was last checked.
    checked: u64,
    /// Runs of one state gather in one word before they cost a look-up.
    word: Point,
    mask: u128,
    state: u8,
}

impl Builder {
    #[inline]
    pub fn push(&mut self, run: Run) -> Result<(), String> {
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
        if run.length > CHUNK.x {
            self.long_runs.push(run);
            return Ok(());
        }
        let chunks = self.cells.chunk_count();
        if chunks >= self.checked + CHUNKS_PER_CHECK {
            // There must be room for as much again, or the pattern could not be put to any use.
            check_memory(chunks)?;
            self.checked = chunks;
        }
        self.cells.set_run(run);
        let last = rect.end() - 1;
        self.word = last.with_x(last.x - last.x.rem_euclid(CHUNK.x));
        self.state = run.state;
        Ok(())
    }

    fn flush(&mut self) {
        if self.mask != 0 {
            self.cells.set_word(self.word, std::mem::take(&mut self.mask), self.state);
        }
    }

    pub fn finish(mut self) -> Result<Cells, String> {
        self.flush();
        let one_by_one: i64 = self.long_runs.iter().map(|run| run.length / CHUNK.x + 2).sum();
        let in_bounds =
            self.bounds.map_or(0, |bounds| (bounds.size() / CHUNK + 2).element_product());
        check_memory(one_by_one.min(in_bounds) as u64)?;
        self.long_runs.into_iter().for_each(|run| self.cells.set_run(run));
        Ok(self.cells)
    }
}
