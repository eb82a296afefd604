//! A thread's working copy of some cells, 256 wide, with their bits arranged as in a tile.
//!
//! Only the code that loads a buffer deals with the borders between tiles, and with how a grid's
//! edges are joined. Stepping, painting and reading cells all work on a buffer.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::tile::{EMPTY_PLANE, ROWS, TILE, Tile, WORDS, column_masks};
use super::tiles::{TileKey, Tiles};
use crate::geometry::{Point, Rect};

pub(super) const WIDTH: i64 = 32 * WORDS as i64;
/// The number of cells on each side of a tile that fit in a buffer with it.
pub(super) const HALO: i64 = (WIDTH - TILE.x) / 2;
/// The number of rows in a tile and in its halo above and below.
pub(super) const MAX_ROWS: usize = ROWS + 2 * HALO as usize;
/// The number of rows allocated. A kernel may read one vector beyond the rows that are loaded.
pub(super) const PADDED_ROWS: usize = MAX_ROWS + 16;

/// One bit of each cell's state, indexed by the word and then by the row.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct BufferPlane(pub [[u32; PADDED_ROWS]; WORDS]);

impl BufferPlane {
    pub const EMPTY: Self = Self([[0; PADDED_ROWS]; WORDS]);

    #[inline(always)]
    pub fn invert(&mut self, rows: usize) {
        for column in &mut self.0 {
            column[..rows].iter_mut().for_each(|word| *word = !*word);
        }
    }

    /// In the first `rows` rows, sets the cells outside `kept` to the bits of `filling`.
    #[inline(always)]
    pub fn fill_outside(&mut self, kept: Rect, rows: usize, filling: u32) {
        let top = kept.y.clamp(0, rows as i64) as usize;
        let bottom = kept.end().y.clamp(0, rows as i64) as usize;
        for (column, mask) in self.0.iter_mut().zip(column_masks(kept.x, kept.end().x)) {
            column[..top].fill(filling);
            column[top..bottom].iter_mut().for_each(|word| *word = *word & mask | filling & !mask);
            column[bottom..rows].fill(filling);
        }
    }
}

pub(super) struct CellBuffer {
    pub planes: Vec<BufferPlane>,
}

impl CellBuffer {
    pub fn new(planes: usize) -> Self {
        Self { planes: vec![BufferPlane::EMPTY; planes] }
    }

    /// Loads `rows` of the tile at `key`, and `reach` cells to their left and right. The rows may
    /// extend above and below the tile. The tile's own cells start at column [`HALO`].
    #[inline(always)]
    pub fn load_tile<S: Simd>(
        &mut self,
        simd: S,
        tiles: &Tiles,
        key: TileKey,
        rows: Range<i64>,
        reach: i64,
    ) {
        let area = tiles.area_of(key);
        let corner = area.min() + Point::new(-HALO, rows.start);
        let whole = Rect::new(corner, Point::new(WIDTH, rows.end - rows.start));
        let grid = tiles.topology.extent();
        if !grid.encloses(whole) {
            let width = area.end().x.min(grid.end().x) - area.x + 2 * reach;
            let needed = Rect::new(corner.with_x(area.x - reach), whole.size().with_x(width));
            return self.load(tiles, corner, needed);
        }
        for down in -1..=1 {
            let top = down * TILE.y;
            let start = rows.start.max(top);
            let end = rows.end.min(top + TILE.y);
            if start >= end {
                continue;
            }
            let row_of_tiles = [-1, 0, 1].map(|right| tiles.get(key + TileKey::new(right, down)));
            let from = (start - top) as usize;
            let to = (start - rows.start) as usize;
            let count = (end - start) as usize;
            for (bit, BufferPlane(columns)) in self.planes.iter_mut().enumerate() {
                let planes =
                    row_of_tiles.map(|tile| tile.map_or(&EMPTY_PLANE, |tile| &tile.planes()[bit]));
                let in_vectors = count / 8 * 8;
                for y in (0..in_vectors).step_by(8) {
                    let from = (from + y).min(ROWS - 8);
                    let to = (to + y).min(MAX_ROWS - 8);
                    for (word, column) in columns.iter_mut().enumerate() {
                        let [west, own, east] = planes;
                        let joined = u32x8::from_slice(simd, &west[word][from..][..8]) >> 29
                            | u32x8::from_slice(simd, &own[word][from..][..8]) << 1
                            | u32x8::from_slice(simd, &east[word][from..][..8]) << 31;
                        joined.store_slice(&mut column[to..][..8]);
                    }
                }
                for y in in_vectors..count {
                    for (word, column) in columns.iter_mut().enumerate() {
                        let [west, own, east] = planes.map(|plane| plane[word][from + y]);
                        column[to + y] = west >> 29 | own << 1 | east << 31;
                    }
                }
            }
        }
    }

    /// Loads the cells of `rect`, following the grid's joined edges where it crosses them. The
    /// buffer starts at `corner`, and its other cells down to the bottom of `rect` are cleared.
    #[inline(always)]
    pub fn load(&mut self, tiles: &Tiles, corner: Point, rect: Rect) {
        let rows = (rect.end().y - corner.y) as usize;
        for BufferPlane(columns) in &mut self.planes {
            columns.iter_mut().for_each(|column| column[..rows].fill(0));
        }
        for piece in tiles.topology.pieces(rect) {
            if !piece.is_translation {
                self.load_cell_by_cell(tiles, corner, piece.seen_at);
                continue;
            }
            let keys = tiles.keys_over(piece.cells);
            for down in keys.y..keys.end().y {
                for right in keys.x..keys.end().x {
                    let key = TileKey::new(right, down);
                    let Some(tile) = tiles.get(key) else { continue };
                    let area = tiles.area_of(key);
                    let part = area.intersection(piece.cells).expect("the tile meets the piece");
                    let to = part.min() - piece.cells.min() + piece.seen_at.min() - corner;
                    self.copy(tile, part.translated(-area.min()), to);
                }
            }
        }
    }

    /// ORs a `part` of a tile into the buffer, with the part's top-left cell at `to`.
    #[inline(always)]
    fn copy(&mut self, tile: &Tile, part: Rect, to: Point) {
        let masks = column_masks(to.x, to.x + part.width);
        for (BufferPlane(columns), plane) in self.planes.iter_mut().zip(tile.planes()) {
            for (word, (column, mask)) in columns.iter_mut().zip(masks).enumerate() {
                // This is the column of the tile that lands on the word's lowest bit.
                let first = word as i64 + part.x - to.x;
                let shift = first.div_euclid(WORDS as i64) as u32;
                let from = &plane[first.rem_euclid(WORDS as i64) as usize][part.y as usize..];
                let target = &mut column[to.y as usize..][..part.height as usize];
                for (to, from) in target.iter_mut().zip(from) {
                    *to |= from.rotate_right(shift) & mask;
                }
            }
        }
    }

    /// The slow path of [`Self::load`], for cells that a twisted edge mirrors or turns.
    fn load_cell_by_cell(&mut self, tiles: &Tiles, corner: Point, rect: Rect) {
        for cell in rect.cells() {
            let state = tiles.topology.resolve(cell).map_or(0, |cell| tiles.state(cell));
            let at = (cell - corner).as_usizevec2();
            for (bit, BufferPlane(columns)) in self.planes.iter_mut().enumerate() {
                columns[at.x % WORDS][at.y] |= u32::from(state >> bit & 1) << (at.x / WORDS);
            }
        }
    }
}
