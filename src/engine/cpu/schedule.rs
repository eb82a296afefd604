//! Which rows of which tiles the next step must compute.
//!
//! If a step changed nothing within a cell's reach, another step of the same length will not change
//! that cell. Such cells sleep. Since steps are several generations long, oscillators whose period
//! divides the step sleep too.

use std::ops::Range;

use super::tile::{ROWS, TILE, Tile, WORDS};
use super::tiles::{Key, Tiles};
use crate::geometry::{Point, Rect};

/// Rows sleep and wake in groups of so many.
pub(super) const GROUP: usize = 8;
const GROUPS: usize = ROWS / GROUP;

/// Some of a tile's groups of rows. The lowest bit is the top group.
#[derive(Clone, Copy, Default)]
pub(super) struct RowSet(u32);

impl RowSet {
    /// The groups that hold any of these rows, which must meet the tile.
    pub fn covering(rows: Range<i64>) -> Self {
        let first = rows.start.max(0) as usize / GROUP;
        let last = (rows.end.min(TILE.y) - 1) as usize / GROUP;
        Self(u32::MAX << first & u32::MAX >> (GROUPS - 1 - last))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    pub fn rows(self) -> u64 {
        u64::from(self.0.count_ones()) * GROUP as u64
    }

    /// The stretches of rows in the set, from the top. Gaps of up to `bridged` rows are taken in.
    #[inline(always)]
    pub fn runs(self, bridged: i64) -> impl Iterator<Item = Range<i64>> {
        let mut left = u64::from(self.0);
        std::iter::from_fn(move || {
            let start = (left != 0).then(|| left.trailing_zeros())?;
            let mut end = start;
            while left != 0 && i64::from(left.trailing_zeros() - end) * GROUP as i64 <= bridged {
                end = left.trailing_zeros() + (left >> left.trailing_zeros()).trailing_ones();
                left &= u64::MAX << end;
            }
            Some(i64::from(start) * GROUP as i64..i64::from(end) * GROUP as i64)
        })
    }
}

/// Where one tile has changed. For each group of rows, bit n is set if any cell has changed in the
/// eight columns from 8n on.
#[derive(Default)]
pub(super) struct Changes(pub [u32; GROUPS]);

impl Changes {
    /// The changes that would make this tile out of an empty one.
    pub fn of_all_cells(tile: &Tile) -> Self {
        let mut rows = [0; ROWS];
        for column in tile.planes().as_flattened() {
            rows.iter_mut().zip(column).for_each(|(row, word)| *row |= word);
        }
        let groups = rows.as_chunks::<GROUP>().0;
        Self(std::array::from_fn(|group| groups[group].iter().fold(0, |any, row| any | row)))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, columns| any | columns) == 0
    }

    /// The groups in which any of the cells from `start` up to `end` may have changed.
    #[inline(always)]
    fn between(&self, start: i64, end: i64) -> RowSet {
        let first = start.max(0) as usize / WORDS;
        let last = (end.min(TILE.x) - 1) as usize / WORDS;
        let mask = u32::MAX << first & u32::MAX >> (31 - last);
        let mut groups = 0;
        for (group, columns) in self.0.iter().enumerate() {
            groups |= u32::from(columns & mask != 0) << group;
        }
        RowSet(groups)
    }

    /// Lists the rows of all tiles that lie within `reach` of these changes to the tile at `key`.
    #[inline(always)]
    pub fn wake(&self, tiles: &Tiles, key: Key, reach: i64, woken: &mut Woken) {
        let area = tiles.area_of(key).intersection(tiles.topology.extent());
        let area = area.expect("every tile meets the grid");
        let west = (self.between(0, reach), -reach, reach);
        let own = (self.between(0, area.width), 0, area.width);
        let east = (self.between(area.width - reach, area.width), area.width, reach);
        let top = tiles.area_of(key).y;
        for (changed, left, width) in [west, own, east] {
            for rows in changed.runs(2 * reach) {
                let corner = Point::new(area.x + left, top + rows.start - reach);
                let size = Point::new(width, rows.end - rows.start + 2 * reach);
                woken.add(tiles, Rect::new(corner, size));
            }
        }
    }
}

/// The rows that the next step must compute. A tile may be listed several times.
#[derive(Default)]
pub(super) struct Woken {
    pub rows: Vec<(Key, RowSet)>,
    /// Whether the cells come within a tile of the largest coordinates.
    pub is_too_far: bool,
    /// Where in the list a tile was last put, by its column and row modulo 4. Tiles that are stepped
    /// one after another wake the same neighbours, and this keeps most of those from being listed again.
    recent: [[u32; 4]; 4],
}

impl Woken {
    /// Adds the cells that are seen in `rect`, which may go beyond the grid's edges.
    pub fn add(&mut self, tiles: &Tiles, rect: Rect) {
        self.is_too_far |= !Rect::PLANE.encloses(rect.expanded(TILE));
        for piece in tiles.topology.pieces(rect) {
            let keys = tiles.keys_over(piece.cells);
            for down in keys.y..keys.end().y {
                let top = piece.cells.y - tiles.area_of(Key::new(keys.x, down)).y;
                let rows = RowSet::covering(top..top + piece.cells.height);
                (keys.x..keys.end().x).for_each(|right| self.add_rows(Key::new(right, down), rows));
            }
        }
    }

    #[inline]
    fn add_rows(&mut self, key: Key, rows: RowSet) {
        let recent = &mut self.recent[key.y as usize % 4][key.x as usize % 4];
        match self.rows.get_mut(*recent as usize) {
            Some((listed, earlier)) if *listed == key => earlier.add(rows),
            _ => {
                *recent = self.rows.len() as u32;
                self.rows.push((key, rows));
            }
        }
    }
}
