//! Steps a non-totalistic rule by looking each cell up in the rule's table with byte shuffles.
//!
//! The circuit of such a rule can have hundreds of gates. Here every rule costs the same. Four of
//! the nine cells choose one of 16 bytes, two choose among four such tables, and the middle column
//! of three chooses a bit of the byte.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::u8x16;

use super::life::rows_at;
use crate::engine::circuits::lives_in_registers;
use crate::engine::cpu::buffer::{BufferPlane, PADDED_ROWS};
use crate::engine::cpu::tile::WORDS;
use crate::engine::simd::Register;
use crate::geometry::Point;
use crate::rule::{LocalRule, bit_of};

#[derive(Clone)]
pub(super) struct ShuffleTables {
    /// One table for each value of the east column's lower two cells. Each is indexed by the west
    /// column and the east column's top cell. The top cell of a column is its lowest bit.
    tables: [[u8; 16]; 4],
}

impl ShuffleTables {
    pub fn new(rule: &LocalRule) -> Self {
        let arrangement = |columns: [usize; 3]| {
            let cells = (0..3).flat_map(|x| (0..3).map(move |y| (x, y)));
            let live = cells.filter(|&(x, y)| columns[x] >> y & 1 == 1);
            live.map(|(x, y)| bit_of(Point::new(x as i64, y) - 1)).sum()
        };
        let byte = |sides: usize| {
            let lives =
                |middle| lives_in_registers(rule, arrangement([sides % 8, middle, sides / 8]));
            (0..8).fold(0, |byte, middle| byte | u8::from(lives(middle)) << middle)
        };
        Self { tables: array::from_fn(|table| array::from_fn(|entry| byte(16 * table + entry))) }
    }

    /// Sets the `lives` register to the cells that live next, in the rows from `top + 1` on.
    #[inline(always)]
    pub fn run<S: Simd>(
        &self,
        simd: S,
        BufferPlane(live): &BufferPlane,
        top: usize,
        Register(lives): &mut Register<WORDS>,
    ) {
        let zero = S::u8s::splat(simd, 0);
        let mut tables = [zero; 5];
        let single_bits = array::from_fn(|entry| 1 << (entry % 8));
        for (table, bytes) in tables.iter_mut().zip(self.tables.iter().chain([&single_bits])) {
            *table = S::u8s::block_splat(u8x16::load_array_ref(simd, bytes));
        }
        // Hiding the count keeps the loop over bits from being unrolled into 50% more code.
        let bits = std::hint::black_box(8);
        for lane in (0..lives[0].len()).step_by(S::u32s::LEN) {
            let top = top + lane;
            let mut numbers = [[zero; 8]; 2];
            let [mut west, mut middle] = numbers.each_mut();
            *west = nibbles::<S>(column(simd, live, -1, top), column(simd, live, 1, top)[0]);
            for (word, lives) in (0..).zip(&mut *lives) {
                let middle_cells = column(simd, live, word, top);
                *middle = nibbles::<S>(middle_cells, column(simd, live, word + 2, top)[0]);
                // `select` reads the highest bit of each byte, so cells are taken from there down.
                let [_, second, third] = column(simd, live, word + 1, top);
                let mut second: S::i8s = second.bitcast();
                let mut third: S::i8s = third.bitcast();
                let mut result = S::i8s::splat(simd, 0);
                for (&west, &middle) in west.iter().zip(&*middle).take(bits) {
                    let has_second = second.simd_lt(S::i8s::splat(simd, 0));
                    let has_third = third.simd_lt(S::i8s::splat(simd, 0));
                    let byte = has_third.select(
                        has_second.select(
                            tables[3].swizzle_dyn_within_blocks(west),
                            tables[2].swizzle_dyn_within_blocks(west),
                        ),
                        has_second.select(
                            tables[1].swizzle_dyn_within_blocks(west),
                            tables[0].swizzle_dyn_within_blocks(west),
                        ),
                    );
                    let bit = tables[4].swizzle_dyn_within_blocks(middle);
                    // Doubling before the comparison compiles to a loop a tenth faster on AVX2.
                    result = result + result;
                    let is_set = (byte & bit).simd_eq(bit);
                    result -= is_set.select(S::i8s::splat(simd, -1), S::i8s::splat(simd, 0));
                    (second, third) = (second + second, third + third);
                }
                result.bitcast::<S::u32s>().store_slice(&mut lives[lane..][..S::u32s::LEN]);
                std::mem::swap(&mut west, &mut middle);
            }
        }
    }
}

/// Loads `word` at the rows `top`, `top + 1` and `top + 2`. A word beyond either end of the row is
/// the word from the other end, shifted by a bit.
#[inline(always)]
fn column<S: Simd>(
    simd: S,
    live: &[[u32; PADDED_ROWS]; WORDS],
    word: isize,
    top: usize,
) -> [S::u32s; 3] {
    let words = &live[word.rem_euclid(WORDS as isize) as usize];
    let [above, here, below]: [S::u32s; 3] =
        [rows_at(simd, words, top), rows_at(simd, words, top + 1), rows_at(simd, words, top + 2)];
    match word.div_euclid(WORDS as isize) {
        ..0 => [above << 1, here << 1, below << 1],
        0 => [above, here, below],
        _ => [above >> 1, here >> 1, below >> 1],
    }
}

/// Makes four-bit table indices from a `column` of three cells and a `fourth` cell. There is one
/// vector for each of the eight bits of a byte, from the highest down.
#[inline(always)]
fn nibbles<S: Simd>(column: [S::u32s; 3], fourth: S::u32s) -> [S::u8s; 8] {
    let mut words = [column[0], column[1], column[2], fourth];
    for (low, distance, mask) in
        [(0, 1, 0x5555_5555), (2, 1, 0x5555_5555), (0, 2, 0x3333_3333), (1, 2, 0x3333_3333)]
    {
        let swapped = (words[low] >> distance as u32 ^ words[low + distance]) & mask;
        words[low] ^= swapped << distance as u32;
        words[low + distance] ^= swapped;
    }
    let mut nibbles = [fourth.bitcast(); 8];
    for (bit, nibble) in nibbles.iter_mut().rev().enumerate() {
        *nibble = (words[bit % 4] >> (bit / 4 * 4) as u32 & 0x0f0f_0f0f).bitcast();
    }
    nibbles
}
