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

/// The number of words in a row.
pub(super) const WORDS: usize = 8;
pub(super) const ROWS: usize = 256;
/// The width and the height of a tile, in cells.
pub(super) const TILE: Point = Point::new(30 * WORDS as i64, ROWS as i64);

/// One bit of each cell's state, indexed by the word and then by the row.
pub(super) type TilePlane = [[u32; ROWS]; WORDS];

pub(super) static EMPTY_PLANE: TilePlane = [[0; ROWS]; WORDS];

#[derive(Clone)]
pub(super) struct Tile {
    /// The planes, from the lowest bit of the state up.
    planes: Box<[TilePlane]>,
    /// The value of `Tiles::revision` when these cells were written.
    revision: u64,
    /// The tile's extent under each [`CellFilter`], computed on first use.
    extents: OnceLock<[TileExtent; 2]>,
}

/// An [`Extent`] within one tile, packed into six bytes because every tile caches two.
#[derive(Clone, Copy)]
struct TileExtent {
    population: u16,
    /// The top-left and bottom-right cells of the bounding box, as x and y.
    corners: [[u8; 2]; 2],
}

/// Which cells count towards a population and a bounding box.
#[derive(Clone, Copy)]
pub(super) enum CellFilter {
    NotDead,
    /// The live cells of a History or Super rule.
    OddStates,
}

impl Tile {
    pub fn empty(planes: usize) -> Self {
        Self { planes: vec![EMPTY_PLANE; planes].into(), revision: 0, extents: OnceLock::new() }
    }

    /// The bytes that one tile takes, including its map entry and the allocator's overhead.
    pub fn bytes(planes: usize) -> u64 {
        (planes * size_of::<TilePlane>() + 160) as u64
    }

    pub fn planes(&self) -> &[TilePlane] {
        &self.planes
    }

    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Marks the tile as written in `revision`, and returns its planes for writing.
    pub fn rewrite(&mut self, revision: u64) -> &mut [TilePlane] {
        self.revision = revision;
        self.extents.take();
        &mut self.planes
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        let mut columns = self.planes.as_flattened().iter();
        columns.all(|column| column.iter().fold(0, |any, word| any | word) == 0)
    }

    /// The state of a cell, whose position is relative to the tile's top-left corner.
    pub fn state(&self, cell: Point) -> u8 {
        let (x, y) = (cell.x as usize, cell.y as usize);
        let bit = |plane: &TilePlane| (plane[x % WORDS][y] >> (x / WORDS) & 1) as u8;
        self.planes.iter().rev().fold(0, |state, plane| state << 1 | bit(plane))
    }

    /// The population and the bounding box, which is relative to the tile's top-left corner.
    pub fn extent(&self, filter: CellFilter) -> Extent {
        let count = || {
            let of_whole = |filter| self.measure(filter, Rect::new(Point::ZERO, TILE));
            let not_dead = of_whole(CellFilter::NotDead);
            let has_one_plane = self.planes.len() == 1;
            [not_dead, if has_one_plane { not_dead } else { of_whole(CellFilter::OddStates) }]
        };
        let TileExtent { population, corners } = self.extents.get_or_init(count)[filter as usize];
        let [first, last] = corners.map(|cell| Point::from(cell.map(i64::from)));
        let bounds = (population > 0).then(|| Rect::spanning(first, last));
        Extent { population: population.into(), bounds }
    }

    /// The population of a `part` of the tile, which is relative to the tile's top-left corner.
    pub fn population_within(&self, filter: CellFilter, part: Rect) -> u128 {
        if part.size() == TILE {
            self.extent(filter).population
        } else {
            self.measure(filter, part).population.into()
        }
    }

    fn measure(&self, filter: CellFilter, part: Rect) -> TileExtent {
        let planes = match filter {
            CellFilter::NotDead => &self.planes[..],
            CellFilter::OddStates => &self.planes[..1],
        };
        dispatch!(instruction_set(), _ => measure(planes, part))
    }
}

/// Counts and bounds the cells within `part` that have a bit set in any of the `planes`.
#[inline(always)]
fn measure(planes: &[TilePlane], part: Rect) -> TileExtent {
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
    let top = occupied_rows.iter().position(|&row| row != 0).unwrap_or(0);
    let bottom = occupied_rows.iter().rposition(|&row| row != 0).unwrap_or(0);
    let corners = [[left as u8, top as u8], [right.unwrap_or(0) as u8, bottom as u8]];
    TileExtent { population: population as u16, corners }
}

/// For each word of a row, a mask of the cells in the columns `start..end`.
#[inline(always)]
pub(super) fn column_masks(start: i64, end: i64) -> [u32; WORDS] {
    let left_of = |x: i64, word: usize| {
        let bits = (x.clamp(0, 256) as usize + WORDS - 1 - word) / WORDS;
        ((1_u64 << bits) - 1) as u32
    };
    array::from_fn(|word| left_of(end, word) & !left_of(start, word))
}

/// Regroups the cells of `N` rows so that each byte holds eight adjacent cells. Byte b of word w
/// then starts at cell 64b + 8w. The function is its own inverse.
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

/// The inverse of [`in_reading_order`].
#[inline(always)]
pub(super) fn interleaved(halves: [u128; 2]) -> [u32; WORDS] {
    let halves = halves.map(u128::to_le_bytes);
    let word = |word: usize| array::from_fn(|byte| halves[byte / 2][byte % 2 * WORDS + word]);
    transposed(array::from_fn(|n| [u32::from_le_bytes(word(n))])).map(|[word]| word)
}
