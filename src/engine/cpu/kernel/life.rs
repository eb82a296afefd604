//! The kernel for B3/S23, whose circuit is compiled in so that it runs entirely in registers.

use fearless_simd::prelude::*;

use crate::engine::cpu::buffer::{BufferPlane, MAX_ROWS, PADDED_ROWS};
use crate::engine::cpu::tile::WORDS;
use crate::engine::simd::{add, life};

/// For a vector of rows from `top` on, the two-bit sum of each cell and the two cells below it.
#[inline(always)]
pub(super) fn column_sum<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    column: &[u32; PADDED_ROWS],
    top: usize,
) -> [V; 2] {
    add(rows_at(simd, column, top), rows_at(simd, column, top + 1), rows_at(simd, column, top + 2))
}

/// Loads a vector of rows, from `top` on.
#[inline(always)]
pub(super) fn rows_at<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    column: &[u32; PADDED_ROWS],
    top: usize,
) -> V {
    V::from_slice(simd, &column[top..][..V::LEN])
}

/// Overwrites the first `rows` rows with the next generation of Life, moved up by one row.
#[inline(always)]
pub(super) fn step_life<S: Simd>(simd: S, BufferPlane(columns): &mut BufferPlane, rows: usize) {
    let mut top = 0;
    while top < rows.min(MAX_ROWS - 2) {
        let first: [S::u32s; 2] = column_sum(simd, &columns[0], top);
        let last: [S::u32s; 2] = column_sum(simd, &columns[WORDS - 1], top);
        let mut west = [last[0] << 1, last[1] << 1];
        let mut here = first;
        for word in 0..WORDS {
            let east = match WORDS - 1 - word {
                0 => [first[0] >> 1, first[1] >> 1],
                1 => last,
                _ => column_sum(simd, &columns[word + 1], top),
            };
            let next = life([west, here, east], rows_at(simd, &columns[word], top + 1));
            next.store_slice(&mut columns[word][top..][..S::u32s::LEN]);
            west = here;
            here = east;
        }
        top += S::u32s::LEN;
    }
}
