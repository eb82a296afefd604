//! All the tiles of a pattern. A tile that has no cells does not exist.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::tile::{Counted, TILE, Tile};
use crate::engine::Extent;
use crate::geometry::{Point, Rect};
use crate::rule::{Rule, Topology};

/// The column and the row of a tile among the tiles.
pub(super) type Key = Point;

/// Fewer tiles than this are counted faster than a thread can be woken.
const TILES_PER_THREAD: usize = 64;

/// A clone shares the tiles, which never change while they are shared.
#[derive(Clone)]
pub(in crate::engine) struct Tiles {
    pub(super) topology: Topology,
    /// The bits in a cell's state.
    pub(super) planes: usize,
    /// The top-left cell of the tile whose key is (0, 0).
    origin: Point,
    /// Goes up with each step or edit that writes tiles.
    pub(super) revision: u64,
    map: FxHashMap<Key, Arc<Tile>>,
}

impl Tiles {
    pub(super) fn new(rule: &Rule) -> Self {
        let topology = rule.topology();
        // Tiles line up with a grid's edges. On the plane, a small pattern starts in the middle of one.
        let origin = Point::select(topology.bounded_axes(), topology.extent().min(), -TILE / 2);
        Self {
            topology,
            planes: rule.planes() as usize,
            origin,
            revision: 0,
            map: FxHashMap::default(),
        }
    }

    pub(super) fn count(&self) -> u64 {
        self.map.len() as u64
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (Key, &Tile)> {
        self.map.iter().map(|(&key, tile)| (key, &**tile))
    }

    #[inline]
    pub(super) fn get(&self, key: Key) -> Option<&Tile> {
        self.map.get(&key).map(|tile| &**tile)
    }

    /// Puts a tile in a place or leaves that empty, and returns the tile that was there.
    pub(super) fn replace(&mut self, key: Key, tile: Option<Arc<Tile>>) -> Option<Arc<Tile>> {
        match tile {
            Some(tile) => self.map.insert(key, tile),
            None => self.map.remove(&key),
        }
    }

    #[inline]
    pub(super) fn key_of(&self, cell: Point) -> Key {
        let offset = cell - self.origin;
        Key::new(offset.x.div_euclid(TILE.x), offset.y.div_euclid(TILE.y))
    }

    /// The cells that a tile covers, some of which may lie beyond the grid's edge.
    #[inline]
    pub(super) fn area_of(&self, key: Key) -> Rect {
        Rect::new(self.origin + key * TILE, TILE)
    }

    /// The keys of all the places that `rect` meets, whether they have a tile or not.
    #[inline]
    pub(super) fn keys_over(&self, rect: Rect) -> Rect {
        Rect::spanning(self.key_of(rect.min()), self.key_of(rect.end() - 1))
    }

    /// The tiles that `rect` meets, in no particular order.
    pub(super) fn within(&self, rect: Rect) -> Vec<(Key, &Tile)> {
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

    /// All of each bounded axis, and along the others as much as holds every tile.
    pub(super) fn loose_bounds(&self) -> Rect {
        let grid = self.topology.extent();
        if self.topology.bounded().is_some() {
            return grid;
        }
        let areas = self.map.keys().map(|&key| self.area_of(key));
        let covered = areas.reduce(Rect::union).unwrap_or(self.area_of(Key::ZERO));
        let is_bounded = self.topology.bounded_axes();
        let loose_bounds = Rect::new(
            Point::select(is_bounded, grid.min(), covered.min()),
            Point::select(is_bounded, grid.size(), covered.size()),
        );
        loose_bounds.intersection(grid).expect("every tile meets the grid")
    }

    pub(super) fn extent(&self, counted: Counted) -> Extent {
        let tiles: Vec<_> = self.iter().collect();
        let count = |&(key, tile): &(Key, &Tile)| {
            let Extent { population, bounds } = tile.extent(counted);
            let corner = self.area_of(key).min();
            Extent { population, bounds: bounds.map(|bounds| bounds.translated(corner)) }
        };
        let join = |a: Extent, b: Extent| Extent {
            population: a.population + b.population,
            bounds: a.bounds.into_iter().chain(b.bounds).reduce(Rect::union),
        };
        tiles.par_iter().with_min_len(TILES_PER_THREAD).map(count).reduce(Extent::default, join)
    }

    pub(super) fn population_within(&self, counted: Counted, rect: Rect) -> u128 {
        let count = |(key, tile): (Key, &Tile)| {
            let area = self.area_of(key);
            let part = area.intersection(rect).expect("the tile meets the rectangle");
            tile.population_within(counted, part.translated(-area.min()))
        };
        let tiles = rect.intersection(Rect::PLANE).map_or(Vec::new(), |rect| self.within(rect));
        tiles.into_par_iter().with_min_len(TILES_PER_THREAD).map(count).sum()
    }
}
