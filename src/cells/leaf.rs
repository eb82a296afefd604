//! Leaves, the smallest nodes of a quadtree, which hold their cells as bitmaps.

use std::array;

use crate::geometry::{Point, Rect};

/// A leaf is 16 cells a side. Leaves of 8 make HashLife up to four times slower.
pub(crate) const LEAF_LEVEL: u32 = 4;
pub(super) const LEAF_SIDE: usize = 1 << LEAF_LEVEL;
const MAX_PLANES: usize = 8;

/// One bit plane of a leaf, with a word for each row. The lowest bit is the leftmost cell.
pub(crate) type Bitmap = [u16; LEAF_SIDE];

/// A leaf under construction. Bitmap n holds bit n of each cell's state.
#[derive(Clone, Copy, Default)]
pub(crate) struct Leaf(pub [Bitmap; MAX_PLANES]);

impl Leaf {
    /// Builds a leaf whose first `planes` bitmaps have the rows that `row(plane, y)` returns.
    pub fn from_rows(planes: usize, row: impl Fn(usize, usize) -> u16) -> Self {
        let mut leaf = Self::default();
        for (plane, bitmap) in leaf.0[..planes].iter_mut().enumerate() {
            *bitmap = array::from_fn(|y| row(plane, y));
        }
        leaf
    }

    /// Gives `state` to the dead cells under `mask` in row `y`.
    pub fn draw(&mut self, y: i64, mask: u16, state: u8) {
        for (bit, bitmap) in self.0.iter_mut().enumerate() {
            bitmap[y as usize] |= mask * u16::from(state >> bit & 1);
        }
    }

    pub fn state_at(bitmaps: &[Bitmap], cell: Point) -> u8 {
        let bit = |bitmap: &Bitmap| (bitmap[cell.y as usize] >> cell.x & 1) as u8;
        bitmaps.iter().rev().fold(0, |state, bitmap| state << 1 | bit(bitmap))
    }
}

/// The mask of the cells that are not dead.
pub(super) fn occupied(bitmaps: &[Bitmap]) -> Bitmap {
    bitmaps.iter().fold(Bitmap::default(), |any, bitmap| array::from_fn(|y| any[y] | bitmap[y]))
}

/// The mask of the cells of a rectangle, which must lie within the leaf.
pub(super) fn mask_of(rect: Rect) -> Bitmap {
    let row = (((1_u32 << rect.width) - 1) << rect.x) as u16;
    array::from_fn(|y| if (rect.y..rect.end().y).contains(&(y as i64)) { row } else { 0 })
}

/// The positions of the bits that are set in `word`, from the lowest up.
#[inline(always)]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        lowest
    })
}

/// The cells that are not dead, with their states.
pub(super) fn cells_of(bitmaps: &[Bitmap]) -> impl Iterator<Item = (Point, u8)> {
    (0..).zip(occupied(bitmaps)).flat_map(move |(y, row)| {
        let cells = set_bits(row.into()).map(move |x| Point::new(x as i64, y));
        cells.map(|cell| (cell, Leaf::state_at(bitmaps, cell)))
    })
}

pub(super) fn population_of(bitmaps: &[Bitmap]) -> u32 {
    bytemuck::cast::<_, [u64; 4]>(occupied(bitmaps)).iter().map(|rows| rows.count_ones()).sum()
}

pub(super) fn bounds_of(bitmaps: &[Bitmap]) -> Option<Rect> {
    let rows = occupied(bitmaps);
    let columns = rows.iter().fold(0, |any, row| any | row);
    let top = rows.iter().position(|&row| row != 0)?;
    let bottom = rows.iter().rposition(|&row| row != 0)?;
    let first = Point::new(columns.trailing_zeros().into(), top as i64);
    let last = Point::new(columns.ilog2().into(), bottom as i64);
    Some(Rect::spanning(first, last))
}
