//! Applies edits to the tiles. Every edit comes down to stamping cells with a [`StampMode`].

use std::array;
use std::sync::Arc;

use rayon::prelude::*;

use super::budget::TileBudget;
use super::read::read;
use super::tile::{ROWS, Tile, TilePlane, WORDS, column_masks, interleaved};
use super::tiles::{TileKey, Tiles};
use crate::cells::{CHUNK, CHUNK_ROWS, Cells, Chunk, Region};
use crate::engine::{Edit, EngineError, Fill, Soup, SoupSymmetry, StampMode};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;
use crate::rule::Rule;

/// The number of tiles that are written between two reports of progress.
const BATCH: usize = 256;

/// Applies a series of edits to a copy of the tiles, so that a failure changes nothing.
pub(super) struct TileEditor<'a> {
    pub tiles: Tiles,
    before: &'a Tiles,
    rule: &'a Rule,
    budget: &'a mut TileBudget,
    progress: &'a Progress,
}

impl<'a> TileEditor<'a> {
    pub fn new(
        before: &'a Tiles,
        rule: &'a Rule,
        budget: &'a mut TileBudget,
        progress: &'a Progress,
    ) -> Self {
        let mut tiles = before.clone();
        tiles.revision += 1;
        Self { tiles, before, rule, budget, progress }
    }

    pub fn apply(&mut self, edit: &Edit) -> Result<(), EngineError> {
        match *edit {
            Edit::Fill(rect, fill) => self.fill(rect, fill),
            Edit::Stamp(region, mode) => {
                let erases = mode == StampMode::Erase;
                let reach = if erases { self.tiles.loose_bounds() } else { self.grid() };
                self.stamp_cells(&*region.listed_within(reach, self.progress)?, mode)
            }
            Edit::Move { from, orientation, to } => {
                let mut lifted = Region::from(read(self.before, from, self.progress)?);
                if orientation == Orientation::IDENTITY {
                    lifted.translate(to - from.min());
                } else {
                    lifted = lifted.moved(from, orientation, to);
                }
                self.fill(from, Fill::Clear)?;
                self.fill(Rect::new(to, orientation.size(from.size())), Fill::Clear)?;
                self.apply(&Edit::Stamp(&lifted, StampMode::Draw))
            }
        }
    }

    fn grid(&self) -> Rect {
        self.tiles.topology.extent()
    }

    fn fill(&mut self, rect: Rect, fill: Fill) -> Result<(), EngineError> {
        let Some(rect) = rect.intersection(self.grid()) else { return Ok(()) };
        let solid = |_| vec![[u128::MAX; CHUNK_ROWS]];
        match fill {
            Fill::Clear => {
                let keys = self.tiles.within(rect).into_iter().map(|(key, _)| key);
                let (covered, cut): (Vec<TileKey>, Vec<TileKey>) =
                    keys.partition(|&key| rect.encloses(self.tiles.area_of(key)));
                covered.into_iter().for_each(|key| drop(self.tiles.replace(key, None)));
                self.stamp(&cut, rect, StampMode::Erase, solid)
            }
            Fill::Invert => {
                self.budget.check_filled(&self.tiles, rect)?;
                let keys: Vec<TileKey> = self.tiles.keys_over(rect).cells().collect();
                self.stamp(&keys, rect, StampMode::Toggle, solid)
            }
            Fill::Soup(soup) => {
                self.budget.check_filled(&self.tiles, rect)?;
                self.fill(rect, Fill::Clear)?;
                if soup.symmetry != SoupSymmetry::None {
                    let cells = soup.cells(self.rule, rect, self.progress)?;
                    return self.stamp_cells(&cells, StampMode::Draw);
                }
                let keys: Vec<TileKey> = self.tiles.keys_over(rect).cells().collect();
                let highest = Soup::highest_state(self.rule);
                self.stamp(&keys, rect, StampMode::Draw, |corner| {
                    soup.chunk_at(corner - rect.min(), highest)
                })
            }
        }
    }

    fn stamp_cells(&mut self, cells: &Cells, mode: StampMode) -> Result<(), EngineError> {
        let parts = cells.chunk_areas().filter_map(|area| area.intersection(self.grid()));
        let mut keys: Vec<_> = parts.flat_map(|part| self.tiles.keys_over(part).cells()).collect();
        keys.sort_unstable_by_key(|key| (key.y, key.x));
        keys.dedup();
        self.stamp(&keys, self.grid(), mode, |corner| cells.chunk_at(corner))
    }

    /// Stamps the tiles at `keys` with the cells within `rect`. `chunk_at` supplies those cells, as
    /// the chunk that starts at a given corner.
    fn stamp(
        &mut self,
        keys: &[TileKey],
        rect: Rect,
        mode: StampMode,
        chunk_at: impl Fn(Point) -> Chunk + Sync,
    ) -> Result<(), EngineError> {
        for (number, batch) in keys.chunks(BATCH).enumerate() {
            self.progress.report((number * BATCH) as u64, keys.len() as u64)?;
            let tiles = &self.tiles;
            let stamped = |&key: &TileKey| {
                let mut tile = Tile::empty(tiles.planes);
                let planes = tile.rewrite(tiles.revision);
                copy_chunks(planes, tiles.area_of(key), rect, &chunk_at);
                blend(planes, tiles.get(key), mode);
                (!tile.is_empty()).then(|| Arc::new(tile))
            };
            let stamped: Vec<_> = batch.par_iter().with_min_len(4).map(stamped).collect();
            for (&key, tile) in batch.iter().zip(stamped) {
                self.tiles.replace(key, tile);
            }
            self.budget.check(&self.tiles, 0, 0)?;
        }
        Ok(())
    }
}

/// Copies the cells within `rect` into the empty `planes` of a tile that covers `area`.
fn copy_chunks(
    planes: &mut [TilePlane],
    area: Rect,
    rect: Rect,
    chunk_at: impl Fn(Point) -> Chunk,
) {
    let Some(part) = area.intersection(rect) else { return };
    let part = part.translated(-area.min());
    let masks = column_masks(part.x, part.end().x);
    for top in (part.y..part.end().y).step_by(CHUNK_ROWS) {
        let pair = [0, CHUNK.x].map(|x| chunk_at(area.min() + Point::new(x, top)));
        let rows = CHUNK_ROWS.min((part.end().y - top) as usize);
        let depth = pair[0].len().max(pair[1].len());
        for (bit, plane) in planes.iter_mut().enumerate().take(depth) {
            for y in 0..rows {
                let row = interleaved(array::from_fn(|half| {
                    pair[half].get(bit).map_or(0, |rows| rows[y])
                }));
                (0..WORDS).for_each(|word| plane[word][top as usize + y] = row[word] & masks[word]);
            }
        }
    }
}

/// Stamps the cells in `planes` onto the `old` tile, and leaves the result in `planes`.
fn blend(planes: &mut [TilePlane], old: Option<&Tile>, mode: StampMode) {
    let old = old.map_or(&[][..], Tile::planes);
    for word in 0..WORDS {
        let occupied = |planes: &[TilePlane]| {
            planes.iter().fold([0; ROWS], |any, plane| array::from_fn(|y| any[y] | plane[word][y]))
        };
        let stamped = occupied(planes);
        let drawn = match mode {
            StampMode::Draw => [u32::MAX; ROWS],
            StampMode::Erase => [0; ROWS],
            StampMode::Toggle => occupied(old).map(|cells| !cells),
        };
        for (bit, plane) in planes.iter_mut().enumerate() {
            let before = old.get(bit).map_or(&[0; ROWS], |plane| &plane[word]);
            plane[word] = array::from_fn(|y| plane[word][y] & drawn[y] | before[y] & !stamped[y]);
        }
    }
}
