//! A chunk: 128×32 bit-packed cells, the unit in which sets of cells are stored.

use crate::geometry::Point;

/// The size of a chunk. It is as wide as a block on the GPU, so that chunks are uploaded whole.
pub(crate) const CHUNK: Point = Point::new(128, CHUNK_ROWS as i64);
pub(crate) const CHUNK_ROWS: usize = 32;

/// One bit plane of a chunk, with a word for each row. The lowest bit is the leftmost cell.
pub(crate) type ChunkPlane = [u128; CHUNK_ROWS];

/// The bit planes of a chunk. Plane n holds bit n of each state, and missing planes are zero.
pub(crate) type Chunk = Vec<ChunkPlane>;

/// Consecutive cells of one row that are all in the same state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellRun {
    pub start: Point,
    pub length: i64,
    pub state: u8,
}

/// The mask of the bits from `start` up to `end`, both clamped to the word.
pub(crate) fn bit_span(start: i64, end: i64) -> u128 {
    let below = |n: i64| u128::MAX.unbounded_shr(128 - n.clamp(0, 128) as u32);
    below(end) & !below(start)
}

/// The mask of the cells in a chunk's row that are not dead.
pub(super) fn occupied(chunk: &Chunk, row: usize) -> u128 {
    chunk.iter().fold(0, |bits, plane| bits | plane[row])
}

pub(crate) fn planes_for(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// Adds the planes that `state` needs, and no spare ones.
#[inline]
pub(super) fn add_planes_for(chunk: &mut Chunk, state: u8) {
    if chunk.len() < planes_for(state) {
        chunk.reserve_exact(planes_for(state) - chunk.len());
        chunk.resize(planes_for(state), ChunkPlane::default());
    }
}

/// The memory that a chunk takes, including its share of the map that holds it.
pub(crate) fn chunk_bytes(planes: usize) -> u64 {
    (64 + planes * size_of::<ChunkPlane>()) as u64
}

/// Gives `state` to the cells under `mask` in one row.
#[inline]
pub(crate) fn set_state_at(chunk: &mut Chunk, row: usize, mask: u128, state: u8) {
    add_planes_for(chunk, state);
    for (bit, plane) in chunk.iter_mut().enumerate() {
        plane[row] = if state >> bit & 1 == 1 { plane[row] | mask } else { plane[row] & !mask };
    }
}

#[inline]
pub(crate) fn state_at(chunk: &Chunk, row: usize, bit: u32) -> u8 {
    chunk.iter().rev().fold(0, |state, plane| state << 1 | (plane[row] >> bit & 1) as u8)
}

pub(super) fn runs_of(chunk: &Chunk, row: usize, corner: Point) -> impl Iterator<Item = CellRun> {
    let mut remaining = occupied(chunk, row);
    std::iter::from_fn(move || {
        let first = (remaining != 0).then(|| remaining.trailing_zeros())?;
        let state = state_at(chunk, row, first);
        let alike = chunk.iter().enumerate().fold(remaining, |alike, (bit, plane)| {
            alike & if state >> bit & 1 == 1 { plane[row] } else { !plane[row] }
        });
        let length = (alike >> first).trailing_ones();
        remaining &= u128::MAX.unbounded_shl(first + length);
        let start = corner + Point::new(first.into(), row as i64);
        Some(CellRun { start, length: length.into(), state })
    })
}
