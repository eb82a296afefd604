//! Fills the view's texels from the tiles.
//!
//! The cells are summed in squares of 256×256, which line up with the texels. The sums are kept
//! with the texels, so a square is read again only when a tile under it has changed.

use std::array;

use bytemuck::Zeroable;
use fearless_simd::dispatch;
use glam::Vec4;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::buffer::{Buffer, BufferPlane, WIDTH};
use super::read::{SQUARE, SQUARE_LEVEL, occupied_squares};
use super::tile::{WORDS, transposed};
use super::tiles::Tiles;
use crate::cells::mix;
use crate::engine::simd::instruction_set;
use crate::engine::texels::{SquareSums, Sum, Texel, TexelImage, texel_of, weighted_tints};
use crate::engine::{Detail, Texels};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError};

/// A block is 8×8 cells in one word: a byte to a row, from the lowest up.
const BLOCK_LEVEL: u32 = 3;
const BLOCKS_A_SIDE: usize = WIDTH as usize >> BLOCK_LEVEL;

/// What is to be known of each texel.
#[derive(Clone, Copy)]
struct Summing<'a> {
    /// A texel is 2^level cells a side, and no larger than a square.
    level: u32,
    hashes: bool,
    /// The weighted colour of each state, if the mean colour is wanted.
    tints: Option<&'a [Vec4]>,
}

/// Brings every texel up to date. If the view `wraps`, it is covered with copies of the torus.
pub(in crate::engine) fn paint(
    gpu: &Gpu,
    tiles: &Tiles,
    wraps: bool,
    texels: &mut Texels,
) -> Result<(), GpuError> {
    let Some(mut image) = TexelImage::start(texels) else { return Ok(()) };
    let level = texels.level;
    let origin = texels.origin;
    let cells = image.cells();
    let grid = tiles.topology.extent();
    let corners: Vec<Point> = if wraps {
        let squares = cells.translated(-origin).coarsened(SQUARE_LEVEL);
        squares.cells().map(|square| origin + square * SQUARE).collect()
    } else {
        occupied_squares(tiles, origin, cells)
    };
    // Copies of a square share their sums.
    let first_copy = |corner: Point| if wraps { grid.wrap(corner) } else { corner };
    let mut wanted: Vec<Point> = corners.iter().map(|&corner| first_copy(corner)).collect();
    wanted.sort_unstable_by_key(|corner| (corner.y, corner.x));
    wanted.dedup();

    let tints = weighted_tints(&texels.detail);
    let summing = Summing {
        level: level.min(SQUARE_LEVEL),
        hashes: texels.detail == Detail::Hash,
        tints: tints.as_deref(),
    };
    let wanted: Vec<_> =
        wanted.into_iter().map(|corner| (corner, texels.squares.remove(&corner))).collect();
    let update = |buffer: &mut Buffer, (corner, kept): (Point, Option<SquareSums>)| {
        let square = Rect::new(corner, SQUARE);
        let seen = if wraps { square } else { square.intersection(grid).expect("it has a tile") };
        let signature = signature(tiles, seen);
        let sums = kept.filter(|kept| kept.signature == signature).unwrap_or_else(|| {
            let (texels, total) =
                dispatch!(instruction_set(), _ => sum_square(tiles, buffer, corner, seen, summing));
            SquareSums { signature, texels, total }
        });
        (corner, sums)
    };
    let updated =
        wanted.into_par_iter().with_min_len(8).map_init(|| Buffer::new(tiles.planes), update);
    texels.squares = updated.collect();

    let mut larger: FxHashMap<Point, Sum> = FxHashMap::default();
    for corner in corners {
        let sums = &texels.squares[&first_copy(corner)];
        let first = (corner - origin) >> level;
        if level < SQUARE_LEVEL {
            image.set_square(Rect::new(first, SQUARE >> level), &sums.texels);
        } else if sums.total.population > 0 {
            let place = corner - origin - (first << level);
            let sum = larger.entry(first).or_default();
            sum.population += sums.total.population;
            sum.colour += sums.total.colour;
            let hash = mix([mix(place.as_u64vec2().to_array()), sums.total.hash.into()]);
            sum.hash = sum.hash.wrapping_add((hash >> 32) as u32);
        }
    }
    for (texel, sum) in larger {
        *image.at(texel) = texel_of(&sum, level);
    }
    image.upload(gpu, texels)
}

/// The number of the tiles that are seen in `rect` and their latest revision. One or the other
/// changes whenever any of those tiles does.
fn signature(tiles: &Tiles, rect: Rect) -> (u64, u64) {
    let keys = tiles.topology.pieces(rect).flat_map(|piece| tiles.keys_over(piece.cells).cells());
    keys.filter_map(|key| tiles.get(key))
        .fold((0, 0), |(count, latest), tile| (count + 1, tile.revision().max(latest)))
}

/// Sums the cells that are `seen` of the square at `corner`. Returns its texels in reading order,
/// and the sum of the last, which at the largest level is the whole square.
#[inline(always)]
fn sum_square(
    tiles: &Tiles,
    buffer: &mut Buffer,
    corner: Point,
    seen: Rect,
    summing: Summing,
) -> (Box<[Texel]>, Sum) {
    buffer.load(tiles, corner, seen);
    let rows = (seen.end().y - corner.y) as usize;
    for plane in &mut buffer.planes {
        plane.0.iter_mut().for_each(|column| column[rows..].fill(0));
    }
    let level = summing.level;
    let side = WIDTH as usize >> level;
    let mut texels = vec![Texel::zeroed(); side * side];
    let mut blocks = [[0; BLOCKS_A_SIDE]; u8::BITS as usize];
    let blocks = &mut blocks[..tiles.planes];
    // The sums of one row of texels, if they are no smaller than a block.
    let mut sums = [Sum::default(); BLOCKS_A_SIDE];
    for down in 0..BLOCKS_A_SIDE {
        for (blocks, plane) in blocks.iter_mut().zip(&buffer.planes) {
            *blocks = row_of_blocks(plane, down);
        }
        let mut occupied = blocks[0];
        for plane in &blocks[1..] {
            occupied = array::from_fn(|right| occupied[right] | plane[right]);
        }
        if let Some(blocks_level) = level.checked_sub(BLOCK_LEVEL) {
            let within = (1 << blocks_level) - 1;
            if down & within == 0 {
                sums[..side].fill(Sum::default());
            }
            for right in 0..BLOCKS_A_SIDE {
                let place = (down & within) * BLOCKS_A_SIDE + (right & within);
                add_cells(
                    &mut sums[right >> blocks_level],
                    blocks,
                    right,
                    occupied[right],
                    place,
                    summing,
                );
            }
            if down & within == within {
                let row = &mut texels[(down >> blocks_level) * side..][..side];
                row.iter_mut().zip(&sums).for_each(|(texel, sum)| *texel = texel_of(sum, level));
            }
            continue;
        }
        let across = 8 >> level;
        let first_texel =
            (0..1 << level).fold(0, |mask, y| mask | ((1_u64 << (1 << level)) - 1) << (8 * y));
        for right in (0..BLOCKS_A_SIDE).filter(|&right| occupied[right] != 0) {
            for y in 0..across {
                let row = &mut texels[(down * across + y) * side + right * across..][..across];
                for (x, texel) in row.iter_mut().enumerate() {
                    let first = (8 * y + x) << level;
                    if level == 0 {
                        let state = state_at(blocks, right, first as u32).into();
                        *texel = Texel { value: state, detail: state };
                    } else {
                        let mut sum = Sum::default();
                        add_cells(
                            &mut sum,
                            blocks,
                            right,
                            occupied[right] & first_texel << first,
                            0,
                            summing,
                        );
                        *texel = texel_of(&sum, level);
                    }
                }
            }
        }
    }
    (texels.into(), sums[0])
}

/// The blocks of the eight rows from 8 × `down` on, from left to right.
#[inline(always)]
fn row_of_blocks(BufferPlane(columns): &BufferPlane, down: usize) -> [u64; BLOCKS_A_SIDE] {
    let words: [[u32; 8]; WORDS] =
        transposed(array::from_fn(|word| columns[word].as_chunks().0[down]));
    let mut blocks = [0; BLOCKS_A_SIDE];
    for (word, rows) in words.iter().enumerate() {
        for byte in 0..4 {
            blocks[byte * WORDS + word] =
                u64::from_le_bytes(array::from_fn(|y| (rows[y] >> (8 * byte)) as u8));
        }
    }
    blocks
}

#[inline(always)]
fn state_at(blocks: &[[u64; BLOCKS_A_SIDE]], right: usize, cell: u32) -> u8 {
    blocks.iter().rev().fold(0, |state, plane| state << 1 | (plane[right] >> cell & 1) as u8)
}

/// Adds some `cells` of a block, none of them dead, to a texel in which the block has a `place`.
#[inline(always)]
fn add_cells(
    sum: &mut Sum,
    blocks: &[[u64; BLOCKS_A_SIDE]],
    right: usize,
    mut cells: u64,
    place: usize,
    summing: Summing,
) {
    sum.population += u64::from(cells.count_ones());
    if summing.hashes {
        let hash =
            blocks.iter().fold(place as u64, |hash, plane| mix([hash, plane[right] & cells]));
        sum.hash = sum.hash.wrapping_add(if cells == 0 { 0 } else { (hash >> 32) as u32 });
    }
    let Some(tints) = summing.tints else { return };
    while cells != 0 {
        let state = state_at(blocks, right, cells.trailing_zeros());
        let alike = blocks.iter().enumerate().fold(cells, |alike, (bit, plane)| {
            alike & if state >> bit & 1 == 1 { plane[right] } else { !plane[right] }
        });
        sum.colour += tints[usize::from(state)] * alike.count_ones() as f32;
        cells &= !alike;
    }
}
