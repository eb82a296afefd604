//! A sparse, bit-packed set of cells in main memory.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::fmt;

use super::chunk::{
    CHUNK, CHUNK_ROWS, CellRun, Chunk, ChunkPlane, bit_span, chunk_bytes, occupied, runs_of,
    set_state_at, state_at,
};
use crate::geometry::{Orientation, Point, Rect};

#[derive(Clone, Default)]
pub(crate) struct Cells {
    /// The top-left cell of chunk (0, 0). Moving it moves every cell at no cost.
    origin: Point,
    /// The chunks, keyed by row and then column, which is the order of every file format.
    chunks: BTreeMap<(i64, i64), Chunk>,
}

impl Cells {
    /// An empty set whose chunks line up with `origin`.
    pub fn aligned_with(origin: Point) -> Self {
        Self { origin, chunks: BTreeMap::new() }
    }

    /// The key of the chunk that holds a cell, and the cell's offset in that chunk.
    fn locate(&self, cell: Point) -> ((i64, i64), Point) {
        let key = (cell - self.origin).div_euclid(CHUNK);
        ((key.y, key.x), (cell - self.origin).rem_euclid(CHUNK))
    }

    fn corner(&self, (row, column): (i64, i64)) -> Point {
        self.origin + Point::new(column, row) * CHUNK
    }

    pub fn get(&self, cell: Point) -> u8 {
        let (key, at) = self.locate(cell);
        self.chunks.get(&key).map_or(0, |chunk| state_at(chunk, at.y as usize, at.x as u32))
    }

    pub fn set(&mut self, cell: Point, state: u8) {
        self.set_run(CellRun { start: cell, length: 1, state });
    }

    pub fn set_run(&mut self, CellRun { mut start, length, state }: CellRun) {
        let end = start.x + length;
        while start.x < end {
            let (_, offset) = self.locate(start);
            self.set_word(start, bit_span(offset.x, offset.x + end - start.x), state);
            start.x += CHUNK.x - offset.x;
        }
    }

    /// Gives `state` to the cells under `mask`, in the word that holds `cell`.
    pub fn set_word(&mut self, cell: Point, mask: u128, state: u8) {
        let (key, at) = self.locate(cell);
        set_state_at(self.chunks.entry(key).or_default(), at.y as usize, mask, state);
    }

    /// Stores a chunk whose `corner` lines up with this set's chunks, in place of any that is there.
    pub fn insert_chunk(&mut self, corner: Point, mut chunk: Chunk) {
        while chunk.pop_if(|plane| *plane == ChunkPlane::default()).is_some() {}
        let (key, _) = self.locate(corner);
        if chunk.is_empty() {
            self.chunks.remove(&key);
        } else {
            chunk.shrink_to_fit();
            self.chunks.insert(key, chunk);
        }
    }

    /// Each chunk with its corner.
    pub fn chunks(&self) -> impl Iterator<Item = (Point, &[ChunkPlane])> {
        self.chunks.iter().map(|(&key, chunk)| (self.corner(key), &chunk[..]))
    }

    /// The same cells, in chunks that line up with `origin`.
    pub fn realigned(self, origin: Point) -> Self {
        if self.locate(origin).1 == Point::ZERO {
            return self;
        }
        let mut aligned = Self::aligned_with(origin);
        self.chunks_from(origin).1.for_each(|(corner, chunk)| aligned.insert_chunk(corner, chunk));
        aligned
    }

    /// Cuts the cells into chunks that line up with `origin`. Returns the number of chunks, and
    /// each chunk with its corner.
    pub fn chunks_from(&self, origin: Point) -> (usize, impl Iterator<Item = (Point, Chunk)>) {
        let aligned = Self::aligned_with(origin);
        let mut keys = BTreeSet::new();
        for &key in self.chunks.keys() {
            let first = self.corner(key);
            let last = first + CHUNK - 1;
            let corners = [first, first.with_x(last.x), first.with_y(last.y), last];
            keys.extend(corners.map(|corner| aligned.locate(corner).0));
        }
        let corners = keys.into_iter().map(move |key| aligned.corner(key));
        (corners.len(), corners.map(|corner| (corner, self.chunk_at(corner))))
    }

    /// The chunk whose top-left cell is `corner`, which need not line up with this set's chunks.
    pub fn chunk_at(&self, corner: Point) -> Chunk {
        let ((row, column), at) = self.locate(corner);
        let mut piece = Chunk::new();
        for (down, right) in [(0, 0), (0, 1), (1, 0), (1, 1)] {
            let Some(chunk) = self.chunks.get(&(row + down, column + right)) else { continue };
            piece.resize(piece.len().max(chunk.len()), ChunkPlane::default());
            let top = down * CHUNK.y - at.y;
            for (to, from) in piece.iter_mut().zip(chunk) {
                for y in top.max(0)..(top + CHUNK.y).min(CHUNK.y) {
                    let word = from[(y - top) as usize];
                    to[y as usize] |= match right {
                        0 => word >> at.x,
                        _ => word.unbounded_shl((CHUNK.x - at.x) as u32),
                    };
                }
            }
        }
        piece
    }

    pub fn translate(&mut self, by: Point) {
        self.origin += by;
    }

    /// The cells rotated or reflected, with the top-left corner of their bounding box at (0, 0).
    pub fn turned(&self, orientation: Orientation) -> Self {
        let Some(bounds) = self.bounds() else { return Self::default() };
        let mut turned = Self::default();
        self.for_each_run(|run| {
            for cell in Rect::new(run.start - bounds.min(), Point::new(run.length, 1)).cells() {
                turned.set(orientation.apply(cell, bounds.size()), run.state);
            }
        });
        turned
    }

    /// Copies the cells of `other` that are not dead.
    pub fn overlay(&mut self, other: &Self) {
        other.for_each_run(|run| self.set_run(run));
    }

    /// Fills `area` with copies of `tile`, a rectangle that holds all of these cells.
    pub fn tiled(&self, tile: Rect, area: Rect) -> Self {
        // A chunk that starts in the first copy of the tile ends within these copies.
        let mut copies = Self::default();
        for copy in Rect::new(Point::ZERO, CHUNK / tile.size() + 2).cells() {
            let by = copy * tile.size();
            self.for_each_run(|run| copies.set_run(CellRun { start: run.start + by, ..run }));
        }
        let mut tiled = Self::aligned_with(area.min());
        for chunk in Rect::new(Point::ZERO, (area.size() + CHUNK - 1) / CHUNK).cells() {
            let corner = area.min() + chunk * CHUNK;
            tiled.insert_chunk(corner, copies.chunk_at(tile.wrap(corner)));
        }
        tiled.crop(area);
        tiled
    }

    /// Sets the lowest bit of every cell that is not dead in `other`, whatever its state there.
    pub fn merge(&mut self, other: &Self) {
        let (_, chunks) = other.chunks_from(self.origin);
        for (corner, theirs) in chunks.filter(|(_, chunk)| !chunk.is_empty()) {
            let mine = self.chunks.entry(self.locate(corner).0).or_default();
            mine.resize(mine.len().max(1), ChunkPlane::default());
            (0..CHUNK_ROWS).for_each(|row| mine[0][row] |= occupied(&theirs, row));
        }
    }

    /// The rectangle that each chunk covers.
    pub fn chunk_areas(&self) -> impl Iterator<Item = Rect> {
        self.chunks.keys().map(|&key| Rect::new(self.corner(key), CHUNK))
    }

    pub fn chunk_count(&self) -> u64 {
        self.chunks.len() as u64
    }

    pub fn bytes(&self) -> u64 {
        self.chunks.values().map(|chunk| chunk_bytes(chunk.len())).sum()
    }

    /// The most memory that `population` cells within `rect` can take as chunks.
    pub fn max_bytes(rect: Rect, population: u64, planes: u32) -> u64 {
        Self::max_chunks(rect).min(population).saturating_mul(chunk_bytes(planes as usize))
    }

    /// The most chunks that `rect` can touch.
    pub fn max_chunks(rect: Rect) -> u64 {
        Rect::new(Point::ZERO, rect.size() / CHUNK + 2).area()
    }

    /// Drops every cell outside `rect`.
    pub fn crop(&mut self, rect: Rect) {
        let rect = rect.translated(-self.origin);
        self.chunks.retain(|&(row, column), chunk| {
            let whole = Rect::new(Point::new(column, row) * CHUNK, CHUNK);
            let Some(kept) = rect.intersection(whole) else { return false };
            let kept = kept.translated(-whole.min());
            let columns = bit_span(kept.x, kept.end().x);
            for (y, word) in chunk.iter_mut().flat_map(|plane| (0..).zip(plane)) {
                *word &= if (kept.y..kept.end().y).contains(&y) { columns } else { 0 };
            }
            true
        });
    }

    /// A copy of the cells in `rect`, at a cost in proportion to its area or to the whole set.
    pub fn part(&self, rect: Rect) -> Self {
        let ((top, left), _) = self.locate(rect.min());
        let ((bottom, right), _) = self.locate(rect.end() - 1);
        let copy = |(&key, chunk): (_, &Chunk)| (key, chunk.clone());
        let chunks = if bottom - top < self.chunks.len() as i64 {
            let in_row = |row| self.chunks.range((row, left)..=(row, right));
            (top..=bottom).flat_map(in_row).map(copy).collect()
        } else {
            let in_rows = self.chunks.range((top, left)..=(bottom, right));
            in_rows.filter(|((_, column), _)| (left..=right).contains(column)).map(copy).collect()
        };
        let mut part = Self { origin: self.origin, chunks };
        part.crop(rect);
        part
    }

    /// Drops every cell inside `rect`.
    pub fn clear(&mut self, rect: Rect) {
        for (corner, inside) in self.part(rect).chunks() {
            let mut chunk = self.chunks[&self.locate(corner).0].clone();
            let words = chunk.iter_mut().flatten().zip(inside.iter().flatten());
            words.for_each(|(word, inside)| *word ^= inside);
            self.insert_chunk(corner, chunk);
        }
    }

    /// Replaces each state but 0 with `new(state)`.
    pub fn map_states(&mut self, new: impl Fn(u8) -> u8) {
        let mut mapped = Self::aligned_with(self.origin);
        self.for_each_run(|run| mapped.set_run(CellRun { state: new(run.state), ..run }));
        *self = mapped;
    }

    pub(super) fn lowest_plane(&self) -> Self {
        let lowest = |(&key, chunk): (_, &Chunk)| Some((key, vec![*chunk.first()?]));
        Self { origin: self.origin, chunks: self.chunks.iter().filter_map(lowest).collect() }
    }

    /// Whether no chunk has a second bit plane, in which case no state is higher than 1.
    pub(super) fn has_one_plane(&self) -> bool {
        self.chunks.values().all(|chunk| chunk.len() <= 1)
    }

    /// The number of cells that are not dead.
    pub fn population(&self) -> u64 {
        let words = self.chunks.values().flat_map(|c| (0..CHUNK_ROWS).map(|row| occupied(c, row)));
        words.map(|word| u64::from(word.count_ones())).sum()
    }

    pub fn bounds(&self) -> Option<Rect> {
        let bounds = self.chunks.iter().filter_map(|(&key, chunk)| {
            let words: ChunkPlane = std::array::from_fn(|row| occupied(chunk, row));
            let top = words.iter().position(|&word| word != 0)?;
            let bottom = words.iter().rposition(|&word| word != 0)?;
            let columns = words.iter().fold(0, |all, word| all | word);
            let first = Point::new(columns.trailing_zeros().into(), top as i64);
            let last = Point::new(columns.ilog2().into(), bottom as i64);
            Some(Rect::spanning(first, last).translated(self.corner(key)))
        });
        bounds.reduce(Rect::union)
    }

    /// Visits the runs of cells that are not dead, in reading order, joined across chunks.
    pub fn try_for_each_run<E>(
        &self,
        mut visit: impl FnMut(CellRun) -> Result<(), E>,
    ) -> Result<(), E> {
        let chunks: Vec<_> = self.chunks.iter().collect();
        let continues = |last: &CellRun, run: CellRun| {
            last.start + Point::X * last.length == run.start && last.state == run.state
        };
        let mut open: Option<CellRun> = None;
        for strip in chunks.chunk_by(|((row, _), _), ((next_row, _), _)| row == next_row) {
            for row in 0..CHUNK_ROWS {
                for &(&key, chunk) in strip {
                    for run in runs_of(chunk, row, self.corner(key)) {
                        match &mut open {
                            Some(last) if continues(last, run) => last.length += run.length,
                            _ => open.replace(run).map_or(Ok(()), &mut visit)?,
                        }
                    }
                }
            }
        }
        open.map_or(Ok(()), visit)
    }

    pub fn for_each_run(&self, mut visit: impl FnMut(CellRun)) {
        let Ok(()) = self.try_for_each_run::<Infallible>(|run| {
            visit(run);
            Ok(())
        });
    }

    /// Every cell that is not dead with its state, in reading order. Meant for small patterns.
    pub fn to_vec(&self) -> Vec<(Point, u8)> {
        let mut cells = Vec::new();
        self.for_each_run(|run| {
            cells.extend((0..run.length).map(|x| (run.start + Point::X * x, run.state)));
        });
        cells
    }

    /// Finds a cell whose state differs between the two sets.
    pub fn first_difference(&self, other: &Self) -> Option<Point> {
        let either = || self.to_vec().into_iter().chain(other.to_vec()).map(|(cell, _)| cell);
        (self != other).then(|| either().find(|&cell| self.get(cell) != other.get(cell)))?
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        let same = |(&key, mine): (&(i64, i64), &Chunk)| {
            let theirs = other.chunk_at(self.corner(key));
            let plane = |chunk: &Chunk, bit| chunk.get(bit).copied().unwrap_or_default();
            (0..mine.len().max(theirs.len())).all(|bit| plane(mine, bit) == plane(&theirs, bit))
        };
        self.population() == other.population() && self.chunks.iter().all(same)
    }
}

impl Eq for Cells {}

impl FromIterator<(Point, u8)> for Cells {
    fn from_iter<I: IntoIterator<Item = (Point, u8)>>(cells: I) -> Self {
        let mut set = Self::default();
        for (cell, state) in cells.into_iter().filter(|&(_, state)| state != 0) {
            set.set(cell, state);
        }
        set
    }
}

/// Writes the population, the bounding box, and the top-left 80×24 cells as text.
pub(super) fn write_preview(
    f: &mut fmt::Formatter,
    population: u128,
    bounds: Option<Rect>,
    state: impl Fn(Point) -> u8,
) -> fmt::Result {
    let Some(bounds) = bounds else { return f.write_str("no cells") };
    write!(f, "{population} cells in {bounds:?}")?;
    for cell in Rect::new(bounds.min(), bounds.size().min(Point::new(80, 24))).cells() {
        let symbol = b".o23456789+"[usize::from(state(cell)).min(10)];
        write!(f, "{}{}", if cell.x == bounds.x { "\n" } else { "" }, char::from(symbol))?;
    }
    Ok(())
}

impl fmt::Debug for Cells {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write_preview(f, self.population().into(), self.bounds(), |cell| self.get(cell))
    }
}
