//! Decides which rows of which tiles the next step must compute.
//!
//! If a step changed nothing within a cell's reach, another step of the same length will not change
//! that cell. Such cells sleep. Since steps are several generations long, oscillators whose period
//! divides the step sleep too.

use std::ops::Range;

use super::tile::{ROWS, TILE, Tile, WORDS};
use super::tiles::{TileKey, Tiles};
use crate::geometry::{Point, Rect};

/// The number of rows that sleep and wake together.
pub(super) const GROUP_ROWS: usize = 8;
pub(super) const GROUPS: usize = ROWS / GROUP_ROWS;

/// A set of a tile's rows, with one bit for each group. The lowest bit is the top group.
#[derive(Clone, Copy, Default)]
pub(super) struct RowSet(u32);

impl RowSet {
    /// The groups that hold any of `rows`. At least one of the rows must lie in the tile.
    pub fn covering(rows: Range<i64>) -> Self {
        let first = rows.start.max(0) as usize / GROUP_ROWS;
        let last = (rows.end.min(TILE.y) - 1) as usize / GROUP_ROWS;
        Self(u32::MAX << first & u32::MAX >> (GROUPS - 1 - last))
    }

    pub fn add(&mut self, other: Self) {
        self.0 |= other.0;
    }

    /// The number of rows in the set.
    pub fn count(self) -> u64 {
        u64::from(self.0.count_ones()) * GROUP_ROWS as u64
    }

    /// The runs of rows in the set, from the top. Runs up to `max_gap` rows apart are merged.
    #[inline(always)]
    pub fn runs(self, max_gap: i64) -> impl Iterator<Item = Range<i64>> {
        let mut rest = u64::from(self.0);
        let rows = |groups: u32| i64::from(groups) * GROUP_ROWS as i64;
        std::iter::from_fn(move || {
            let start = (rest != 0).then(|| rest.trailing_zeros())?;
            let mut end = start;
            while rest != 0 && rows(rest.trailing_zeros() - end) <= max_gap {
                end = rest.trailing_zeros() + (rest >> rest.trailing_zeros()).trailing_ones();
                rest &= u64::MAX << end;
            }
            Some(rows(start)..rows(end))
        })
    }
}

/// Where one tile has changed. For each group of rows, bit n is set if any cell has changed in the
/// eight columns from 8n on.
#[derive(Default)]
pub(super) struct TileChanges(pub [u32; GROUPS]);

impl TileChanges {
    /// The changes that would turn an empty tile into `tile`.
    pub fn of_all_cells(tile: &Tile) -> Self {
        let mut rows = [0; ROWS];
        for column in tile.planes().as_flattened() {
            rows.iter_mut().zip(column).for_each(|(row, word)| *row |= word);
        }
        let (groups, _) = rows.as_chunks::<GROUP_ROWS>();
        Self(std::array::from_fn(|group| groups[group].iter().fold(0, |any, row| any | row)))
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.0.iter().fold(0, |any, columns| any | columns) == 0
    }

    /// The groups in which a cell in the columns `start..end` may have changed.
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

    /// Adds to `woken` the rows within `reach` cells of these changes to the tile at `key`.
    #[inline(always)]
    pub fn wake(&self, tiles: &Tiles, key: TileKey, reach: i64, woken: &mut WakeList) {
        let area = tiles.area_of(key).intersection(tiles.topology.extent());
        let area = area.expect("every tile meets the grid");
        // Each triple is the changed rows, and the left edge and width of the columns they wake.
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
pub(super) struct WakeList {
    pub rows: Vec<(TileKey, RowSet)>,
    /// Whether the cells come within a tile of the largest coordinates.
    pub is_too_far: bool,
    /// The index in `rows` of the latest entry for each key modulo 4. Tiles that are stepped in a
    /// row wake the same neighbours, and this cache keeps most of those from being listed again.
    recent: [[u32; 4]; 4],
}

impl WakeList {
    /// Wakes the cells of `rect`. Any part beyond the grid's edges wakes the cells joined there.
    pub fn add(&mut self, tiles: &Tiles, rect: Rect) {
        self.is_too_far |= !Rect::PLANE.encloses(rect.expanded(TILE));
        for piece in tiles.topology.pieces(rect) {
            let keys = tiles.keys_over(piece.cells);
            for y in keys.y..keys.end().y {
                let top = piece.cells.y - tiles.area_of(TileKey::new(keys.x, y)).y;
                let rows = RowSet::covering(top..top + piece.cells.height);
                (keys.x..keys.end().x).for_each(|x| self.add_rows(TileKey::new(x, y), rows));
            }
        }
    }

    #[inline]
    fn add_rows(&mut self, key: TileKey, rows: RowSet) {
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
