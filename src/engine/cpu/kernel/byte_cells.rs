//! Cells with one byte each, for the table and Larger than Life kernels, and their conversion from
//! and to bit planes.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use crate::engine::cpu::buffer::{BufferPlane, CellBuffer, HALO};
use crate::engine::cpu::tile::WORDS;
use crate::geometry::Rect;

/// The number of rows that are converted between bits and bytes at a time.
const PIECE: usize = 32;
/// The number of cells that loops take at a time. They overrun, so that none ends in scalar code.
pub(super) const BLOCK: usize = 64;

/// The states of a rectangle of cells, column by column.
#[derive(Clone)]
pub(super) struct ByteCells {
    pub area: Rect,
    /// The bytes from one column to the next. The pitch stays the same while the area shrinks.
    pub pitch: usize,
    /// The states, and after the last column some padding that loops may read and write.
    pub bytes: Vec<u8>,
}

impl ByteCells {
    pub fn empty() -> Self {
        Self { area: Rect::EMPTY, pitch: 0, bytes: Vec::new() }
    }

    /// Makes room for `area`, with a pitch that is enough for `rows` rows.
    pub fn reshape(&mut self, area: Rect, rows: usize) {
        self.area = area;
        self.pitch = rows.next_multiple_of(PIECE);
        let length = area.width as usize * self.pitch + 2 * BLOCK;
        self.bytes.resize(length.max(self.bytes.len()), 0);
    }

    /// The number of bytes from the first cell to the last.
    pub fn length(&self) -> usize {
        (self.area.width as usize - 1) * self.pitch + self.area.height as usize
    }

    /// Copies the cells of `part` from a buffer that starts at the part's top-left cell.
    #[inline(always)]
    pub fn unpack<S: Simd>(&mut self, simd: S, buffer: &CellBuffer, part: Rect) {
        let first = (part.min() - self.area.min()).as_usizevec2();
        let width = part.width as usize;
        let pitch = self.pitch;
        let zero = u8x32::splat(simd, 0);
        let bytes = &mut self.bytes[first.x * pitch + first.y..];
        for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
            let weight = u8x32::splat(simd, 1 << bit);
            for (word, column) in columns.iter().enumerate().take(width) {
                let pieces = column.as_chunks().0.iter().enumerate();
                for (piece, rows) in pieces.take((part.height as usize).div_ceil(PIECE)) {
                    for (byte, eight) in split_bytes(simd, rows).into_iter().enumerate() {
                        for (shift, x) in (0..8).zip((64 * byte + word..width).step_by(WORDS)) {
                            let states = &mut bytes[x * pitch + piece * PIECE..][..PIECE];
                            let mask = u8x32::splat(simd, 1 << shift);
                            let cells = (eight & mask).simd_eq(mask).select(weight, zero);
                            let lower =
                                if bit == 0 { zero } else { u8x32::from_slice(simd, states) };
                            (cells | lower).store_slice(states);
                        }
                    }
                }
            }
        }
    }

    /// Copies all the cells to the buffer, starting at its column [`HALO`].
    #[inline(always)]
    pub fn pack<S: Simd>(&self, simd: S, buffer: &mut CellBuffer) {
        let width = self.area.width as usize;
        let zero = u8x32::splat(simd, 0);
        for (bit, BufferPlane(columns)) in buffer.planes.iter_mut().enumerate() {
            let weight = u8x32::splat(simd, 1 << bit);
            for (word, column) in columns.iter_mut().enumerate() {
                let pieces = column.as_chunks_mut().0.iter_mut().enumerate();
                for (piece, rows) in pieces.take((self.area.height as usize).div_ceil(PIECE)) {
                    let mut four = [zero; 4];
                    for (byte, eight) in four.iter_mut().enumerate() {
                        for shift in 0..8 {
                            let x = (64 * byte + WORDS * shift + word).wrapping_sub(HALO as usize);
                            if x < width {
                                let states = &self.bytes[x * self.pitch + piece * PIECE..][..PIECE];
                                let states = u8x32::from_slice(simd, states);
                                let mask = u8x32::splat(simd, 1 << shift);
                                *eight |= (states & weight).simd_eq(weight).select(mask, zero);
                            }
                        }
                    }
                    join_bytes(four, rows);
                }
            }
        }
    }

    /// Swaps dead and live cells. The rule must have two states.
    #[inline(always)]
    pub fn invert(&mut self) {
        let length = self.length();
        self.bytes[..length].iter_mut().for_each(|state| *state ^= 1);
    }

    pub fn clear_outside(&mut self, grid: Rect) {
        let kept = grid.translated(-self.area.min());
        let [top, bottom] = [kept.y, kept.end().y].map(|y| y.clamp(0, self.area.height) as usize);
        for (x, column) in (0..self.area.width).zip(self.bytes.chunks_mut(self.pitch)) {
            let top = if (kept.x..kept.end().x).contains(&x) { top } else { bottom };
            column[..top].fill(0);
            column[bottom..].fill(0);
        }
    }
}

/// The lowest byte of each of the words, then the second byte of each, and so on.
#[inline(always)]
fn split_bytes<S: Simd>(simd: S, words: &[u32; PIECE]) -> [u8x32<S>; 4] {
    let mut quarters = [u8x32::splat(simd, 0); 4];
    for (quarter, words) in quarters.iter_mut().zip(words.as_chunks().0) {
        *quarter = u32x8::load_array_ref(simd, words).bitcast();
    }
    let (even_before, odd_before) = quarters[0].deinterleave(quarters[1]);
    let (even_after, odd_after) = quarters[2].deinterleave(quarters[3]);
    let (first, third) = even_before.deinterleave(even_after);
    let (second, fourth) = odd_before.deinterleave(odd_after);
    [first, second, third, fourth]
}

/// The inverse of [`split_bytes`].
#[inline(always)]
fn join_bytes<S: Simd>([first, second, third, fourth]: [u8x32<S>; 4], words: &mut [u32; PIECE]) {
    let (even_before, even_after) = first.interleave(third);
    let (odd_before, odd_after) = second.interleave(fourth);
    let (q0, q1) = even_before.interleave(odd_before);
    let (q2, q3) = even_after.interleave(odd_after);
    for (words, quarter) in words.as_chunks_mut().0.iter_mut().zip([q0, q1, q2, q3]) {
        *words = quarter.bitcast::<u32x8<S>>().to_array();
    }
}
