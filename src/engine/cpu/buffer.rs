//! A thread's working copy of some cells, 256 wide, with their bits arranged as in a tile.
//!
//! Loading it is the only place that deals with the borders between tiles and with the way that a
//! grid's edges are joined. The kernels, the view and copying all work on a buffer.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x8;

use super::tile::{EMPTY_PLANE, ROWS, TILE, Tile, WORDS, column_masks};
use super::tiles::{Key, Tiles};
use crate::geometry::{Point, Rect};

pub(super) const WIDTH: i64 = 32 * WORDS as i64;
/// The cells on either side of a tile that fit in a buffer with it.
pub(super) const HALO: i64 = (WIDTH - TILE.x) / 2;
/// The rows of a tile with those on either side that can reach it.
pub(super) const MOST_ROWS: usize = ROWS + 2 * HALO as usize;
/// The rows that there is memory for. A kernel may read one vector beyond those that are loaded.
pub(super) const PADDED_ROWS: usize = MOST_ROWS + 16;

/// One bit of each cell's state, indexed by the word and then by the row.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct BufferPlane(pub [[u32; PADDED_ROWS]; WORDS]);

impl BufferPlane {
    pub const EMPTY: Self = Self([[0; PADDED_ROWS]; WORDS]);

    #[inline(always)]
    pub fn invert(&mut self, rows: usize) {
        self.0
            .iter_mut()
            .for_each(|column| column[..rows].iter_mut().for_each(|word| *word = !*word));
    }

    /// Sets all the cells of the first `rows` that lie outside `kept` to the bits of `filling`.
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

pub(super) struct Buffer {
    pub planes: Vec<BufferPlane>,
}

impl Buffer {
    pub fn new(planes: usize) -> Self {
        Self { planes: vec![BufferPlane::EMPTY; planes] }
    }

    /// Loads some `rows` of a tile, which may go beyond it, with `reach` cells on either side. The
    /// tile's own cells start at column [`HALO`].
    #[inline(always)]
    pub fn load_tile<S: Simd>(
        &mut self,
        simd: S,
        tiles: &Tiles,
        key: Key,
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
            let (start, end) = (rows.start.max(top), rows.end.min(top + TILE.y));
            if start >= end {
                continue;
            }
            let three = [-1, 0, 1].map(|right| tiles.get(key + Key::new(right, down)));
            let from = (start - top) as usize;
            let to = (start - rows.start) as usize;
            let count = (end - start) as usize;
            for (bit, BufferPlane(columns)) in self.planes.iter_mut().enumerate() {
                let planes =
                    three.map(|tile| tile.map_or(&EMPTY_PLANE, |tile| &tile.planes()[bit]));
                let in_vectors = count / 8 * 8;
                for y in (0..in_vectors).step_by(8) {
                    let (from, to) = ((from + y).min(ROWS - 8), (to + y).min(MOST_ROWS - 8));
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

    /// Loads the cells that are seen in `rect`, which may go beyond the grid's edges. The buffer's
    /// top-left cell is `corner`, and its other cells down to the end of `rect` are dead.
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
                    let key = Key::new(right, down);
                    let Some(tile) = tiles.get(key) else { continue };
                    let area = tiles.area_of(key);
                    let part = area.intersection(piece.cells).expect("the tile meets the piece");
                    let to = part.min() - piece.cells.min() + piece.seen_at.min() - corner;
                    self.copy(tile, part.translated(-area.min()), to);
                }
            }
        }
    }

    /// Adds a `part` of a tile to the buffer, with its top-left cell at `to`.
    #[inline(always)]
    fn copy(&mut self, tile: &Tile, part: Rect, to: Point) {
        let masks = column_masks(to.x, to.x + part.width);
        for (BufferPlane(columns), plane) in self.planes.iter_mut().zip(tile.planes()) {
            for (word, (column, mask)) in columns.iter_mut().zip(masks).enumerate() {
                // This is the tile's cell that lands on the word's lowest bit.
                let first = word as i64 + part.x - to.x;
                let shift = first.div_euclid(WORDS as i64) as u32;
                let from = &plane[first.rem_euclid(WORDS as i64) as usize][part.y as usize..];
                for (to, from) in
                    column[to.y as usize..][..part.height as usize].iter_mut().zip(from)
                {
                    *to |= from.rotate_right(shift) & mask;
                }
            }
        }
    }

    /// Adds the cells that are seen in `rect`, where a twisted edge mirrors or turns them.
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
