//! A tile of 240×256 cells, and how its bits are arranged.
//!
//! A row is eight 32-bit words. Cell x is bit x / 8 of word x % 8, so a cell's side neighbours are
//! the same bit of other words and need no shift. The 256 rows of each word lie side by side in
//! memory, so a vector holds several rows, and the rows above and below are one load away.
//!
//! Thirty bits of each word are used. While the tile is stepped, the other two hold the eight
//! nearest cells of the tiles on either side.

use std::array;
use std::sync::OnceLock;

use fearless_simd::dispatch;

use crate::engine::Extent;
use crate::engine::simd::instruction_set;
use crate::geometry::{Point, Rect};

/// The words in a row.
pub(super) const WORDS: usize = 8;
pub(super) const ROWS: usize = 256;
/// The width and the height of a tile, in cells.
pub(super) const TILE: Point = Point::new(30 * WORDS as i64, ROWS as i64);

/// One bit of each cell's state, indexed by the word and then by the row.
pub(super) type Plane = [[u32; ROWS]; WORDS];

pub(super) static EMPTY_PLANE: Plane = [[0; ROWS]; WORDS];

#[derive(Clone)]
pub(super) struct Tile {
    /// The planes, from the lowest bit of the state up.
    planes: Box<[Plane]>,
    /// The revision of the set of tiles in which these cells were written.
    revision: u64,
    /// The count of all cells that are not dead, and of those in odd states.
    tallies: OnceLock<[Tally; 2]>,
}

/// An [`Extent`] within one tile, in the few bytes that every tile can spare.
#[derive(Clone, Copy)]
struct Tally {
    population: u16,
    first: [u8; 2],
    last: [u8; 2],
}

/// Which cells a count takes in.
#[derive(Clone, Copy)]
pub(super) enum Counted {
    NotDead,
    /// The live cells of a History or Super rule.
    OddStates,
}

impl Tile {
    pub fn empty(planes: usize) -> Self {
        Self { planes: vec![EMPTY_PLANE; planes].into(), revision: 0, tallies: OnceLock::new() }
    }

    /// The memory that a tile takes, with its share of the map and of the allocator's records.
    pub fn bytes(planes: usize) -> u64 {
        (planes * size_of::<Plane>() + 160) as u64
    }

    pub fn planes(&self) -> &[Plane] {
        &self.planes
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Gives out the planes for writing the cells of a new `revision`.
    pub fn rewrite(&mut self, revision: u64) -> &mut [Plane] {
        self.revision = revision;
        self.tallies.take();
        &mut self.planes
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut columns = self.planes.as_flattened().iter();
        columns.all(|column| column.iter().fold(0, |any, word| any | word) == 0)
    }

    /// The state of a cell, counted from the tile's top left.
    pub fn state(&self, cell: Point) -> u8 {
        let (x, y) = (cell.x as usize, cell.y as usize);
        let bit = |plane: &Plane| (plane[x % WORDS][y] >> (x / WORDS) & 1) as u8;
        self.planes.iter().rev().fold(0, |state, plane| state << 1 | bit(plane))
    }

    /// The population and the bounds, counted from the tile's top left.
    pub fn extent(&self, counted: Counted) -> Extent {
        let count = || {
            let whole = Rect::new(Point::ZERO, TILE);
            let not_dead = self.tally(Counted::NotDead, whole);
            let has_one_plane = self.planes.len() == 1;
            [not_dead, if has_one_plane { not_dead } else { self.tally(Counted::OddStates, whole) }]
        };
        let Tally { population, first, last } = self.tallies.get_or_init(count)[counted as usize];
        let [first, last] = [first, last].map(|cell| Point::from(cell.map(i64::from)));
        let bounds = (population > 0).then(|| Rect::spanning(first, last));
        Extent { population: population.into(), bounds }
    }

    /// The population of a `part` of the tile, which is counted from its top left.
    pub fn population_within(&self, counted: Counted, part: Rect) -> u128 {
        if part.size() == TILE {
            self.extent(counted).population
        } else {
            self.tally(counted, part).population.into()
        }
    }

    fn tally(&self, counted: Counted, part: Rect) -> Tally {
        let planes = match counted {
            Counted::NotDead => &self.planes[..],
            Counted::OddStates => &self.planes[..1],
        };
        dispatch!(instruction_set(), _ => tally(planes, part))
    }
}

#[inline(always)]
fn tally(planes: &[Plane], part: Rect) -> Tally {
    let rows = part.y as usize..part.end().y as usize;
    let mut population = 0;
    let mut occupied_rows = [0; ROWS];
    let mut occupied_columns = [0; WORDS];
    for (word, mask) in column_masks(part.x, part.end().x).into_iter().enumerate() {
        for y in rows.clone() {
            occupied_rows[y] |= planes[0][word][y] & mask;
        }
        let mut occupied = planes[0][word];
        for plane in &planes[1..] {
            for y in rows.clone() {
                occupied[y] |= plane[word][y];
                occupied_rows[y] |= plane[word][y] & mask;
            }
        }
        for cells in &occupied[rows.clone()] {
            population += (cells & mask).count_ones();
            occupied_columns[word] |= cells & mask;
        }
    }
    let [left_half, right_half] = in_reading_order(occupied_columns);
    let left =
        if left_half != 0 { left_half.trailing_zeros() } else { 128 + right_half.trailing_zeros() };
    let right = right_half.checked_ilog2().map_or(left_half.checked_ilog2(), |x| Some(128 + x));
    let top = occupied_rows.iter().position(|&row| row != 0);
    let bottom = occupied_rows.iter().rposition(|&row| row != 0);
    Tally {
        population: population as u16,
        first: [left as u8, top.unwrap_or(0) as u8],
        last: [right.unwrap_or(0) as u8, bottom.unwrap_or(0) as u8],
    }
}

/// For each word of a row, the bits of the cells from `start` up to `end`.
#[inline(always)]
pub(super) fn column_masks(start: i64, end: i64) -> [u32; WORDS] {
    let left_of = |x: i64, word: usize| {
        let bits = (x.clamp(0, 256) as usize + WORDS - 1 - word) / WORDS;
        ((1_u64 << bits) - 1) as u32
    };
    array::from_fn(|word| left_of(end, word) & !left_of(start, word))
}

/// Regroups the cells of `N` rows so that each byte holds eight that lie side by side. Byte b of
/// word w then starts at cell 64b + 8w. Doing it twice changes nothing.
#[inline(always)]
pub(super) fn transposed<const N: usize>(mut words: [[u32; N]; WORDS]) -> [[u32; N]; WORDS] {
    for (distance, mask) in [(1, 0x5555_5555), (2, 0x3333_3333), (4, 0x0f0f_0f0f)] {
        for pair in 0..WORDS / 2 {
            let low = pair / distance * 2 * distance + pair % distance;
            let mut first = words[low];
            let mut second = words[low + distance];
            for (first, second) in first.iter_mut().zip(&mut second) {
                let swapped = (*first >> distance ^ *second) & mask;
                *first ^= swapped << distance;
                *second ^= swapped;
            }
            words[low] = first;
            words[low + distance] = second;
        }
    }
    words
}

/// The cells of a row from left to right, starting at the lowest bit of the first half.
#[inline(always)]
pub(super) fn in_reading_order(row: [u32; WORDS]) -> [u128; 2] {
    let words = transposed(row.map(|word| [word])).map(|[word]| word.to_le_bytes());
    let half = |half: usize| array::from_fn(|byte| words[byte % WORDS][2 * half + byte / WORDS]);
    [u128::from_le_bytes(half(0)), u128::from_le_bytes(half(1))]
}

/// The reverse of [`in_reading_order`].
#[inline(always)]
pub(super) fn interleaved(halves: [u128; 2]) -> [u32; WORDS] {
    let halves = halves.map(u128::to_le_bytes);
    let word = |word: usize| array::from_fn(|byte| halves[byte / 2][byte % 2 * WORDS + word]);
    transposed(array::from_fn(|n| [u32::from_le_bytes(word(n))])).map(|[word]| word)
}
