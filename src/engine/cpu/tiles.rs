//! The hash map that holds all the tiles of a pattern. Empty tiles are not stored.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::tile::{CellFilter, TILE, Tile};
use crate::engine::Extent;
use crate::geometry::{Point, Rect};
use crate::rule::{Rule, Topology};

/// A tile's column and row, counted in tiles.
pub(super) type TileKey = Point;

/// The fewest tiles that a thread is given to count. Fewer take less time than waking the thread.
const TILES_PER_THREAD: usize = 64;

/// The cells of a CPU universe. Clones share their tiles, which never change while shared.
#[derive(Clone)]
pub(in crate::engine) struct Tiles {
    pub(super) topology: Topology,
    /// The number of bits in a cell's state.
    pub(super) planes: usize,
    /// The top-left cell of the tile whose key is (0, 0).
    origin: Point,
    /// A counter that goes up with each step or edit that writes tiles.
    pub(super) revision: u64,
    map: FxHashMap<TileKey, Arc<Tile>>,
}

impl Tiles {
    pub(super) fn new(rule: &Rule) -> Self {
        let topology = rule.topology();
        // Tiles line up with a grid's edges. On the plane, a small pattern starts in mid-tile.
        let origin = Point::select(topology.bounded_axes(), topology.extent().min(), -TILE / 2);
        let planes = rule.planes() as usize;
        Self { topology, planes, origin, revision: 0, map: FxHashMap::default() }
    }

    pub(super) fn count(&self) -> u64 {
        self.map.len() as u64
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (TileKey, &Tile)> {
        self.map.iter().map(|(&key, tile)| (key, &**tile))
    }

    #[inline]
    pub(super) fn get(&self, key: TileKey) -> Option<&Tile> {
        self.map.get(&key).map(|tile| &**tile)
    }

    /// Sets or removes the tile at `key`, and returns the tile that was there.
    pub(super) fn replace(&mut self, key: TileKey, tile: Option<Arc<Tile>>) -> Option<Arc<Tile>> {
        match tile {
            Some(tile) => self.map.insert(key, tile),
            None => self.map.remove(&key),
        }
    }

    #[inline]
    pub(super) fn key_of(&self, cell: Point) -> TileKey {
        let offset = cell - self.origin;
        TileKey::new(offset.x.div_euclid(TILE.x), offset.y.div_euclid(TILE.y))
    }

    /// The cells that a tile covers, some of which may lie beyond the grid's edge.
    #[inline]
    pub(super) fn area_of(&self, key: TileKey) -> Rect {
        Rect::new(self.origin + key * TILE, TILE)
    }

    /// The rectangle of keys whose areas overlap `rect`, whether or not they have a tile.
    #[inline]
    pub(super) fn keys_over(&self, rect: Rect) -> Rect {
        Rect::spanning(self.key_of(rect.min()), self.key_of(rect.end() - 1))
    }

    /// The tiles that overlap `rect`, in no particular order.
    pub(super) fn within(&self, rect: Rect) -> Vec<(TileKey, &Tile)> {
        let keys = self.keys_over(rect);
        if keys.area() < self.count() {
            keys.cells().filter_map(|key| Some((key, self.get(key)?))).collect()
        } else {
            self.iter().filter(|&(key, _)| keys.contains(key)).collect()
        }
    }

    pub(super) fn state(&self, cell: Point) -> u8 {
        let key = self.key_of(cell);
        self.get(key).map_or(0, |tile| tile.state(cell - self.area_of(key).min()))
    }

    /// A rectangle that spans each bounded axis, and encloses every tile along an unbounded one.
    pub(super) fn loose_bounds(&self) -> Rect {
        let grid = self.topology.extent();
        if self.topology.bounded().is_some() {
            return grid;
        }
        let areas = self.map.keys().map(|&key| self.area_of(key));
        let covered = areas.reduce(Rect::union).unwrap_or(self.area_of(TileKey::ZERO));
        let is_bounded = self.topology.bounded_axes();
        let corner = Point::select(is_bounded, grid.min(), covered.min());
        let size = Point::select(is_bounded, grid.size(), covered.size());
        Rect::new(corner, size).intersection(grid).expect("every tile meets the grid")
    }

    pub(super) fn extent(&self, filter: CellFilter) -> Extent {
        let tiles: Vec<_> = self.iter().collect();
        let count = |&(key, tile): &(TileKey, &Tile)| {
            let Extent { population, bounds } = tile.extent(filter);
            let corner = self.area_of(key).min();
            Extent { population, bounds: bounds.map(|bounds| bounds.translated(corner)) }
        };
        let join = |a: Extent, b: Extent| Extent {
            population: a.population + b.population,
            bounds: a.bounds.into_iter().chain(b.bounds).reduce(Rect::union),
        };
        tiles.par_iter().with_min_len(TILES_PER_THREAD).map(count).reduce(Extent::default, join)
    }

    pub(super) fn population_within(&self, filter: CellFilter, rect: Rect) -> u128 {
        let count = |(key, tile): (TileKey, &Tile)| {
            let area = self.area_of(key);
            let part = area.intersection(rect).expect("the tile meets the rectangle");
            tile.population_within(filter, part.translated(-area.min()))
        };
        let tiles = rect.intersection(Rect::PLANE).map_or(Vec::new(), |rect| self.within(rect));
        tiles.into_par_iter().with_min_len(TILES_PER_THREAD).map(count).sum()
    }
}
