//! Cells with one byte each, for the kernels that count them or look them up.

use fearless_simd::prelude::*;
use fearless_simd::{u8x32, u32x8};

use crate::engine::cpu::buffer::{Buffer, BufferPlane, HALO};
use crate::engine::cpu::tile::WORDS;
use crate::geometry::{Point, Rect};

/// Columns are converted from bits and back in pieces of so many rows.
const PIECE: usize = 32;
/// Loops go over whole blocks of so many cells, so that none ends in scalar code.
pub(super) const BLOCK: usize = 64;

/// The states of a rectangle of cells, column by column.
#[derive(Clone)]
pub(super) struct States {
    pub area: Rect,
    /// The distance from one column to the next. It stays the same while the area shrinks.
    pub pitch: usize,
    /// After the last column come more bytes, which loops may read and write.
    pub bytes: Vec<u8>,
}

impl States {
    pub fn empty() -> Self {
        Self { area: Rect::centred(Point::ZERO), pitch: 0, bytes: Vec::new() }
    }

    /// Makes room for an `area`, with the pitch that so many `rows` need.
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

    /// Takes the cells of `part` from a buffer whose top-left cell is that of `part`.
    #[inline(always)]
    pub fn unpack<S: Simd>(&mut self, simd: S, buffer: &Buffer, part: Rect) {
        let first = (part.min() - self.area.min()).as_usizevec2();
        let width = part.width as usize;
        let pitch = self.pitch;
        let bytes = &mut self.bytes[first.x * pitch + first.y..];
        for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
            let weight = u8x32::splat(simd, 1 << bit);
            for (word, column) in columns.iter().enumerate().take(width) {
                for (piece, rows) in column
                    .as_chunks()
                    .0
                    .iter()
                    .enumerate()
                    .take((part.height as usize).div_ceil(PIECE))
                {
                    for (byte, eight) in split_bytes(simd, rows).into_iter().enumerate() {
                        for (shift, x) in (0..8).zip((64 * byte + word..width).step_by(WORDS)) {
                            let states = &mut bytes[x * pitch + piece * PIECE..][..PIECE];
                            let mask = u8x32::splat(simd, 1 << shift);
                            let cells =
                                (eight & mask).simd_eq(mask).select(weight, u8x32::splat(simd, 0));
                            let lower = if bit == 0 {
                                u8x32::splat(simd, 0)
                            } else {
                                u8x32::from_slice(simd, states)
                            };
                            (cells | lower).store_slice(states);
                        }
                    }
                }
            }
        }
    }

    /// Puts all the cells in the buffer, from its column [`HALO`] on.
    #[inline(always)]
    pub fn pack<S: Simd>(&self, simd: S, buffer: &mut Buffer) {
        let width = self.area.width as usize;
        for (bit, BufferPlane(columns)) in buffer.planes.iter_mut().enumerate() {
            let weight = u8x32::splat(simd, 1 << bit);
            for (word, column) in columns.iter_mut().enumerate() {
                let pieces = column.as_chunks_mut().0.iter_mut().enumerate();
                for (piece, rows) in pieces.take((self.area.height as usize).div_ceil(PIECE)) {
                    let mut four = [u8x32::splat(simd, 0); 4];
                    for (byte, eight) in four.iter_mut().enumerate() {
                        for shift in 0..8 {
                            let x = (64 * byte + WORDS * shift + word).wrapping_sub(HALO as usize);
                            if x < width {
                                let states = u8x32::from_slice(
                                    simd,
                                    &self.bytes[x * self.pitch + piece * PIECE..][..PIECE],
                                );
                                *eight |= (states & weight)
                                    .simd_eq(weight)
                                    .select(u8x32::splat(simd, 1 << shift), u8x32::splat(simd, 0));
                            }
                        }
                    }
                    join_bytes(four, rows);
                }
            }
        }
    }

    /// Swaps the states of a rule that has two.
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

/// The reverse of [`split_bytes`].
#[inline(always)]
fn join_bytes<S: Simd>([first, second, third, fourth]: [u8x32<S>; 4], words: &mut [u32; PIECE]) {
    let (even_before, even_after) = first.interleave(third);
    let (odd_before, odd_after) = second.interleave(fourth);
    let before = even_before.interleave(odd_before);
    let after = even_after.interleave(odd_after);
    for (words, quarter) in
        words.as_chunks_mut().0.iter_mut().zip([before.0, before.1, after.0, after.1])
    {
        *words = quarter.bitcast::<u32x8<S>>().to_array();
    }
}
