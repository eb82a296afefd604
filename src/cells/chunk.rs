//! The bit-packed pieces that a set of cells is made of.

use crate::geometry::Point;

/// A chunk is as wide as a block on the GPU, so that chunks travel there whole.
pub(crate) const CHUNK: Point = Point::new(128, CHUNK_ROWS as i64);
pub(crate) const CHUNK_ROWS: usize = 32;

/// One bit of each cell's state, a word to a row. The lowest bit is the leftmost cell.
pub(crate) type Plane = [u128; CHUNK_ROWS];

/// A chunk's planes, from the lowest bit of the state up. Missing planes are zero.
pub(crate) type Chunk = Vec<Plane>;

/// Neighbouring cells of one row, all in the same state, which is not 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Run {
    pub start: Point,
    pub length: i64,
    pub state: u8,
}

/// The bits from `start` up to `end`, each clamped to the word.
pub(crate) fn bit_span(start: i64, end: i64) -> u128 {
    let below = |n: i64| u128::MAX.unbounded_shr(128 - n.clamp(0, 128) as u32);
    below(end) & !below(start)
}

/// The cells of a chunk's row that are not dead.
pub(super) fn occupied(chunk: &Chunk, row: usize) -> u128 {
    chunk.iter().fold(0, |bits, plane| bits | plane[row])
}

/// The planes that it takes to hold a state.
pub(crate) fn planes_for(state: u8) -> usize {
    (u8::BITS - state.leading_zeros()) as usize
}

/// Adds the planes that `state` needs, and no spare ones.
#[inline]
pub(super) fn make_room(chunk: &mut Chunk, state: u8) {
    if chunk.len() < planes_for(state) {
        chunk.reserve_exact(planes_for(state) - chunk.len());
        chunk.resize(planes_for(state), Plane::default());
    }
}

/// With the map's share.
pub(crate) fn chunk_bytes(planes: usize) -> u64 {
    (64 + planes * size_of::<Plane>()) as u64
}

pub(super) fn state_at(chunk: &Chunk, row: usize, bit: u32) -> u8 {
    chunk.iter().rev().fold(0, |state, plane| state << 1 | (plane[row] >> bit & 1) as u8)
}

/// The runs in one row of the chunk at `corner`.
pub(super) fn runs_of(chunk: &Chunk, row: usize, corner: Point) -> impl Iterator<Item = Run> {
    let mut left = occupied(chunk, row);
    std::iter::from_fn(move || {
        let first = (left != 0).then(|| left.trailing_zeros())?;
        let state = state_at(chunk, row, first);
        let alike = chunk.iter().enumerate().fold(left, |alike, (bit, plane)| {
            alike & if state >> bit & 1 == 1 { plane[row] } else { !plane[row] }
        });
        let length = (alike >> first).trailing_ones();
        left &= u128::MAX.unbounded_shl(first + length);
        let start = corner + Point::new(first.into(), row as i64);
        Some(Run { start, length: length.into(), state })
    })
}
