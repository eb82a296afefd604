//! Copies cells out of the tiles.

use std::array;

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::buffer::{BufferPlane, CellBuffer, WIDTH};
use super::tile::in_reading_order;
use super::tiles::Tiles;
use crate::cells::{CHUNK, CHUNK_ROWS, Cells, Chunk, MemoryCheck};
use crate::engine::EngineError;
use crate::engine::simd::instruction_set;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// Cells are read in squares that fill a buffer, of 2^`SQUARE_LEVEL` cells a side.
pub(super) const SQUARE_LEVEL: u32 = WIDTH.ilog2();
pub(super) const SQUARE: Point = Point::splat(WIDTH);
/// The number of squares that are copied between two reports of progress.
const BATCH: usize = 512;

/// The top-left corners of the squares in which a tile overlaps `rect`. The squares are aligned
/// with `origin`.
pub(super) fn occupied_squares(tiles: &Tiles, origin: Point, rect: Rect) -> Vec<Point> {
    let Some(rect) = rect.intersection(tiles.topology.extent()) else { return Vec::new() };
    let parts =
        tiles.within(rect).into_iter().filter_map(|(key, _)| tiles.area_of(key).intersection(rect));
    let squares = parts.flat_map(|part| part.translated(-origin).coarsened(SQUARE_LEVEL).cells());
    let mut corners: Vec<Point> = squares.map(|square| origin + square * SQUARE).collect();
    corners.sort_unstable_by_key(|corner| (corner.y, corner.x));
    corners.dedup();
    corners
}

pub(in crate::engine) fn read(
    tiles: &Tiles,
    rect: Rect,
    progress: &Progress,
) -> Result<Cells, EngineError> {
    let Some(rect) = rect.intersection(tiles.topology.extent()) else {
        return Ok(Cells::default());
    };
    let squares = occupied_squares(tiles, rect.min(), rect);
    let mut cells = Cells::aligned_with(rect.min());
    let mut memory = MemoryCheck::default();
    let mut bytes = 0;
    for (number, batch) in squares.chunks(BATCH).enumerate() {
        progress.report((number * BATCH) as u64, squares.len() as u64)?;
        let copy = |buffer: &mut CellBuffer, &corner: &Point| {
            let part = Rect::new(corner, SQUARE).intersection(rect).expect("the square meets it");
            dispatch!(instruction_set(), _ => chunks_of(tiles, buffer, part))
        };
        let new_buffer = || CellBuffer::new(tiles.planes);
        let chunks: Vec<_> = batch.par_iter().with_min_len(4).map_init(new_buffer, copy).collect();
        for (corner, chunk) in chunks.into_iter().flatten() {
            bytes += crate::cells::chunk_bytes(chunk.len());
            cells.insert_chunk(corner, chunk);
        }
        memory.check(bytes)?;
    }
    Ok(cells)
}

/// The chunks of a rectangle that fits a buffer, with their corners. Empty rows of chunks are
/// left out.
#[inline(always)]
fn chunks_of(tiles: &Tiles, buffer: &mut CellBuffer, rect: Rect) -> Vec<(Point, Chunk)> {
    buffer.load(tiles, rect.min(), rect);
    let mut chunks = Vec::new();
    for top in (0..rect.height as usize).step_by(CHUNK_ROWS) {
        let rows = top..(top + CHUNK_ROWS).min(rect.height as usize);
        let mut columns = buffer.planes.iter().flat_map(|plane| &plane.0);
        if columns.all(|column| column[rows.clone()].iter().all(|&word| word == 0)) {
            continue;
        }
        let mut pair: [Chunk; 2] = array::from_fn(|_| vec![[0; CHUNK_ROWS]; tiles.planes]);
        for (bit, BufferPlane(columns)) in buffer.planes.iter().enumerate() {
            for y in rows.clone() {
                let [left, right] = in_reading_order(array::from_fn(|word| columns[word][y]));
                pair[0][bit][y - top] = left;
                pair[1][bit][y - top] = right;
            }
        }
        let corners = [0, CHUNK.x].map(|x| rect.min() + Point::new(x, top as i64));
        chunks.extend(corners.into_iter().zip(pair));
    }
    chunks
}
