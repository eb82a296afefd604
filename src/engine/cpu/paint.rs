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

use super::buffer::{BufferPlane, CellBuffer, WIDTH};
use super::read::{SQUARE, SQUARE_LEVEL, occupied_squares};
use super::tile::{WORDS, transposed};
use super::tiles::Tiles;
use crate::cells::mix;
use crate::engine::simd::instruction_set;
use crate::engine::texels::{SquareSums, Texel, TexelImage, TexelSum, texel_of, weighted_tints};
use crate::engine::{TexelDetail, Texels};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError};

/// Cells are summed in blocks of 8×8. A block is one `u64`, whose lowest byte is its top row.
const BLOCK_LEVEL: u32 = 3;
const BLOCKS_A_SIDE: usize = WIDTH as usize >> BLOCK_LEVEL;

/// How large a texel is, and what is summed for it besides its population.
#[derive(Clone, Copy)]
struct SumOptions<'a> {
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
    let options = SumOptions {
        level: level.min(SQUARE_LEVEL),
        hashes: texels.detail == TexelDetail::Hash,
        tints: tints.as_deref(),
    };
    let wanted: Vec<_> = wanted.into_iter().map(|at| (at, texels.squares.remove(&at))).collect();
    let update = |buffer: &mut CellBuffer, (corner, kept): (Point, Option<SquareSums>)| {
        let square = Rect::new(corner, SQUARE);
        let seen = if wraps { square } else { square.intersection(grid).expect("it has a tile") };
        let signature = signature(tiles, seen);
        let sums = kept.filter(|kept| kept.signature == signature).unwrap_or_else(|| {
            let (texels, total) =
                dispatch!(instruction_set(), _ => sum_square(tiles, buffer, corner, seen, options));
            SquareSums { signature, texels, total }
        });
        (corner, sums)
    };
    let updated =
        wanted.into_par_iter().with_min_len(8).map_init(|| CellBuffer::new(tiles.planes), update);
    texels.squares = updated.collect();

    // A texel at least as large as a square adds up the totals of its squares.
    let mut larger: FxHashMap<Point, TexelSum> = FxHashMap::default();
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

/// The number of tiles that show in `rect`, and their latest revision. Whenever any of those tiles
/// changes, so does one of the two numbers.
fn signature(tiles: &Tiles, rect: Rect) -> (u64, u64) {
    let keys = tiles.topology.pieces(rect).flat_map(|piece| tiles.keys_over(piece.cells).cells());
    keys.filter_map(|key| tiles.get(key))
        .fold((0, 0), |(count, latest), tile| (count + 1, tile.revision().max(latest)))
}

/// Sums the cells within `seen` of the square at `corner`. Returns the square's texels in reading
/// order, and a sum that covers the whole square if a texel is as large as the square.
#[inline(always)]
fn sum_square(
    tiles: &Tiles,
    buffer: &mut CellBuffer,
    corner: Point,
    seen: Rect,
    options: SumOptions,
) -> (Box<[Texel]>, TexelSum) {
    buffer.load(tiles, corner, seen);
    let rows = (seen.end().y - corner.y) as usize;
    for plane in &mut buffer.planes {
        plane.0.iter_mut().for_each(|column| column[rows..].fill(0));
    }
    let level = options.level;
    let side = WIDTH as usize >> level;
    let mut texels = vec![Texel::zeroed(); side * side];
    let mut blocks = [[0; BLOCKS_A_SIDE]; u8::BITS as usize];
    let blocks = &mut blocks[..tiles.planes];
    // These are the sums of one row of texels, where a texel is at least as large as a block.
    let mut sums = [TexelSum::default(); BLOCKS_A_SIDE];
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
                sums[..side].fill(TexelSum::default());
            }
            for right in 0..BLOCKS_A_SIDE {
                let place = (down & within) * BLOCKS_A_SIDE + (right & within);
                let sum = &mut sums[right >> blocks_level];
                add_cells(sum, blocks, right, occupied[right], place, options);
            }
            if down & within == within {
                let row = &mut texels[(down >> blocks_level) * side..][..side];
                row.iter_mut().zip(&sums).for_each(|(texel, sum)| *texel = texel_of(sum, level));
            }
            continue;
        }
        // A block holds several texels. `texel_mask` selects the cells of its top-left texel.
        let across = 8 >> level;
        let texel_mask =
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
                        let mut sum = TexelSum::default();
                        let cells = occupied[right] & texel_mask << first;
                        add_cells(&mut sum, blocks, right, cells, 0, options);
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

/// The state of the cell that is bit number `cell` of the block at index `right`.
#[inline(always)]
fn state_at(blocks: &[[u64; BLOCKS_A_SIDE]], right: usize, cell: u32) -> u8 {
    blocks.iter().rev().fold(0, |state, plane| state << 1 | (plane[right] >> cell & 1) as u8)
}

/// Adds to a texel's `sum` the masked `cells` of the block at index `right`, none of which may be
/// dead. The block's `place` within the texel seeds the hash.
#[inline(always)]
fn add_cells(
    sum: &mut TexelSum,
    blocks: &[[u64; BLOCKS_A_SIDE]],
    right: usize,
    mut cells: u64,
    place: usize,
    options: SumOptions,
) {
    sum.population += u64::from(cells.count_ones());
    if options.hashes {
        let hash =
            blocks.iter().fold(place as u64, |hash, plane| mix([hash, plane[right] & cells]));
        sum.hash = sum.hash.wrapping_add(if cells == 0 { 0 } else { (hash >> 32) as u32 });
    }
    let Some(tints) = options.tints else { return };
    while cells != 0 {
        let state = state_at(blocks, right, cells.trailing_zeros());
        let alike = blocks.iter().enumerate().fold(cells, |alike, (bit, plane)| {
            alike & if state >> bit & 1 == 1 { plane[right] } else { !plane[right] }
        });
        sum.colour += tints[usize::from(state)] * alike.count_ones() as f32;
        cells &= !alike;
    }
}
