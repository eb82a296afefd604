//! HashLife's base case for a rule that has no circuit.
//!
//! Looking up cells one by one is slow, and the patterns of such rules repeat on a small scale. So
//! cells are stepped two generations at a time in groups of 8×8, whose results each thread caches.

use std::array;

use prefetch_index::prefetch_index;

use super::lookup::{BORDER, ONE_PLANE, Quad, StateLookup, step_8x8};
use crate::cells::{Bitmap, NodeId, StoreHandle, mix};
use crate::main_memory::prefer_huge_pages;
use crate::rule::Rule;

const MIN_CACHE_ENTRIES: usize = 1 << 10;
const MAX_CACHE_ENTRIES: usize = 1 << 19;
/// The side of 32×32 cells, in quads.
const SIDE: usize = 8;

/// A direct-mapped cache. An entry holds the four quarters of 8×8 cells, and then their result. A
/// zeroed entry is already valid, since empty space stays empty.
struct ResultCache<const QUADS: usize> {
    entries: Vec<[[Quad; QUADS]; 5]>,
    misses: usize,
}

impl<const QUADS: usize> ResultCache<QUADS> {
    fn new(entries: usize) -> Self {
        let entries = vec![[[0; QUADS]; 5]; entries];
        prefer_huge_pages(&entries);
        Self { entries, misses: 0 }
    }

    /// Replaces each of `side`×`side` quads with the result of the 8×8 cells that start at it.
    #[inline(always)]
    fn advance(
        &mut self,
        lookup: &mut StateLookup,
        quads: &mut [[Quad; QUADS]; SIDE * SIDE],
        side: usize,
        generations: usize,
    ) {
        if self.misses > self.entries.len() && self.entries.len() < MAX_CACHE_ENTRIES {
            *self = Self::new(8 * self.entries.len());
        }
        let quarters_at = |quads: &[_; SIDE * SIDE], at: usize| {
            [quads[at], quads[at + 1], quads[at + SIDE], quads[at + SIDE + 1]]
        };
        // Prefetch all the entries first, so that their waits for memory overlap.
        let mut places = [0; SIDE * SIDE];
        for y in 0..side {
            for (at, place) in (y * SIDE..).zip(&mut places[y * SIDE..][..side]) {
                let [nw, ne, sw, se]: [[Quad; QUADS]; 4] = quarters_at(quads, at);
                let hash = (0..QUADS).fold(0, |hash, n| {
                    mix([nw[n] ^ hash, ne[n]]) ^ mix([se[n], sw[n]]).rotate_left(5)
                });
                *place = (hash >> 32) as usize & (self.entries.len() - 1);
                let words = self.entries[*place].as_flattened();
                (0..words.len()).step_by(4).for_each(|word| prefetch_index(words, word));
            }
        }
        for y in 0..side {
            for at in y * SIDE..y * SIDE + side {
                let quarters = quarters_at(quads, at);
                let entry = &mut self.entries[places[at]];
                let pairs = quarters.as_flattened().iter().zip(entry.as_flattened());
                if pairs.fold(0, |difference, (a, b)| difference | a ^ b) != 0 {
                    entry[..4].copy_from_slice(&quarters);
                    entry[4] = step_8x8(lookup, &quarters, generations);
                    self.misses += 1;
                }
                quads[at] = entry[4];
            }
        }
    }
}

/// Steps leaves by a rule whose bit planes fit in `QUADS` quads, four planes to each.
pub(super) struct LookupStepper<const QUADS: usize> {
    lookup: StateLookup,
    /// The caches for steps of one generation and of two.
    caches: [ResultCache<QUADS>; BORDER],
    centre: Vec<Bitmap>,
}

impl<const QUADS: usize> LookupStepper<QUADS> {
    pub fn new(rule: &Rule) -> Self {
        Self {
            lookup: StateLookup::of(rule),
            caches: array::from_fn(|_| ResultCache::new(MIN_CACHE_ENTRIES)),
            centre: vec![Bitmap::default(); rule.planes() as usize],
        }
    }

    /// Returns the centre of four leaves after `generations`, as a bitmap for each bit plane.
    #[inline(always)]
    pub fn run(&mut self, store: &StoreHandle, leaves: [NodeId; 4], generations: u32) -> &[Bitmap] {
        // Each round loses a border, so start with the centre and a border for every round.
        let rounds = (generations as usize).div_ceil(BORDER);
        let margin = 8 - BORDER * rounds;
        let mut quads = [[0; QUADS]; SIDE * SIDE];
        for plane in 0..self.centre.len() {
            let mut rows = [0; 32 + 8];
            for half in 0..2 {
                let west = store.bitmap(leaves[2 * half], plane);
                let east = store.bitmap(leaves[2 * half + 1], plane);
                (0..16).for_each(|y| {
                    rows[16 * half + y] = (u32::from(east[y]) << 16 | u32::from(west[y])) >> margin
                });
            }
            let (quad_rows, _) = quads.as_chunks_mut::<SIDE>();
            for (line, four) in quad_rows.iter_mut().zip(rows[margin..].as_chunks::<4>().0) {
                let stacked = |shift| {
                    four.iter()
                        .rev()
                        .fold(0, |word, &row| word << 16 | u64::from((row >> shift) as u16))
                };
                let halves = [stacked(0), stacked(16)];
                for (x, quad) in line.iter_mut().enumerate() {
                    quad[plane / 4] |=
                        (halves[x / 4] >> (x % 4 * 4) & ONE_PLANE) << (plane % 4 * 4);
                }
            }
        }
        for to_come in (0..rounds).rev() {
            let length = (generations as usize - BORDER * to_come).min(BORDER);
            self.caches[length - 1].advance(&mut self.lookup, &mut quads, 4 + to_come, length);
        }
        for (plane, bitmap) in self.centre.iter_mut().enumerate() {
            for (y, four) in bitmap.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let part = |x: usize| {
                    (quads[y * SIDE + x][plane / 4] >> (plane % 4 * 4) & ONE_PLANE) << (4 * x)
                };
                let word = part(0) | part(1) | part(2) | part(3);
                *four = [0, 16, 32, 48].map(|shift| (word >> shift) as u16);
            }
        }
        &self.centre
    }
}
