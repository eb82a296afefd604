//! The unbounded plane as small tiles, for watching a small pattern generation by generation.
//!
//! A tile is 28×28 cells. With a border of two from its neighbours it fills the vector registers,
//! and is stepped twice there. A tile sleeps while it and its surroundings have period two.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16, u64x8};
use rustc_hash::FxHashMap;

use crate::cells::{Cells, set_bits};
use crate::engine::circuits::RuleCircuit;
use crate::engine::simd::{Register, RowsInterpreter, SimdRows, SpilledRows, instruction_set};
use crate::geometry::{Point, Rect};
use crate::rule::{Rule, Topology};

const SIDE: i64 = 28;
/// The bits of a row that hold the tile's own cells. `LEFT` and `RIGHT` are the outer two of them.
const OWN: u32 = 0x3fff_fffc;
const LEFT: u32 = 0x0000_000c;
const RIGHT: u32 = 0x3000_0000;
/// The index of the first of a tile's own pairs of rows. `BOTTOM` is the index of the last.
const TOP: usize = 1;
const BOTTOM: usize = 14;
/// The index of a tile that is always empty, and stands for every tile that does not exist.
const NONE: u32 = 0;

/// The tiles are in groups of this many, in the order in which they were made. One word says which
/// tiles of a group are awake.
const GROUP: usize = 64;
/// The offsets of a tile's neighbours, in reading order. Opposite ones have indices that sum to 7.
const NEIGHBOURS: [[i64; 2]; 8] =
    [[-1, -1], [0, -1], [1, -1], [-1, 0], [1, 0], [-1, 1], [0, 1], [1, 1]];

#[derive(Clone, Default)]
#[repr(align(64))]
struct SparseTile {
    /// For each neighbour in this tile's own group, its bit in the group's word, and otherwise zero.
    /// Most neighbours are in the same group, and are woken all at once with no branch.
    bits: [u64; 8],
    /// Bit n is set if the nth neighbour is in this tile's own group.
    in_group: u32,
    /// The indices of the [`NEIGHBOURS`].
    neighbours: [u32; 8],
    /// The tile's column and row, counted in tiles.
    key: Point,
}

pub(crate) struct SparsePlane {
    instruction_set: Level,
    /// The interpreter of the rule's circuit, or `None` for Life, which is compiled in.
    interpreter: Option<RowsInterpreter>,
    planes: usize,
    tiles: Vec<SparseTile>,
    indices: FxHashMap<Point, u32>,
    /// The planes of each tile after the first generation of a step, and after the second.
    cells: [Vec<SpilledRows>; 2],
    /// The planes of each tile before the step. A sleeping tile has the same after it.
    before: Vec<SpilledRows>,
    /// For each group, a bit for each tile that the next step must compute.
    awake: Vec<u64>,
    /// The same for the step under way.
    stepping: Vec<u64>,
    /// The tiles whose changes reach neighbours outside their group, with a bit for each of those.
    spreading: Vec<(usize, u32)>,
    populations: [u64; 2],
    /// The index into `cells` and `populations` of the current generation.
    current: usize,
    starts_odd: bool,
    tiles_stepped: u64,
}

/// Clears the border around a tile's own cells.
#[inline(always)]
fn own_part<S: Simd>(simd: S, rows: SimdRows<S>) -> SpilledRows {
    const HALF: [u32; 16] =
        [0, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, 0];
    (rows & SimdRows::load(simd, &Register([HALF; 2]))).spill()
}

/// The number of cells that are not dead, in each pair of rows.
#[inline(always)]
fn population_of<S: Simd>(simd: S, planes: &[SpilledRows]) -> u32x16<S> {
    let mut any = SimdRows::load(simd, &planes[0]);
    for plane in &planes[1..] {
        any = any | SimdRows::load(simd, plane);
    }
    any.even.count_ones() + any.odd.count_ones()
}

impl SparsePlane {
    /// The largest population that suits a sparse plane. A larger pattern is faster in an engine.
    pub const MAX_POPULATION: u64 = 200_000;

    /// Returns `None` unless the rule is a circuit on the unbounded plane.
    pub fn new(rule: &Rule) -> Option<Self> {
        let circuit = RuleCircuit::of(rule).filter(|_| rule.topology() == Topology::UNBOUNDED)?;
        Some(Self {
            instruction_set: instruction_set(),
            interpreter: (!rule.is_life()).then(|| RowsInterpreter::new(rule, circuit)),
            planes: rule.planes() as usize,
            tiles: Vec::new(),
            indices: FxHashMap::default(),
            cells: Default::default(),
            before: Vec::new(),
            awake: Vec::new(),
            stepping: Vec::new(),
            spreading: Vec::new(),
            populations: [0; 2],
            current: 1,
            starts_odd: false,
            tiles_stepped: 0,
        })
    }

    /// Replaces the whole pattern with `cells`, which are at `generation`.
    pub fn load(&mut self, cells: &[(Point, u8)], generation: u64) {
        self.indices.clear();
        self.awake.clear();
        self.stepping.clear();
        self.tiles.clear();
        self.cells.iter_mut().chain([&mut self.before]).for_each(Vec::clear);
        self.push_tile(SparseTile::default());
        self.populations = [0, cells.len() as u64];
        self.current = 1;
        self.starts_odd = generation % 2 == 1;
        self.tiles_stepped = 0;
        let mut latest = None;
        for &(cell, state) in cells {
            // A soup at the origin starts in the middle of a tile.
            let key = (cell + 6).div_euclid(Point::splat(SIDE));
            let at = (cell + 6).rem_euclid(Point::splat(SIDE)) + 2;
            latest = latest.filter(|&(other, _)| other == key);
            let (_, tile) = *latest.get_or_insert_with(|| (key, self.tile_at(key) as usize));
            let planes = &mut self.cells[1][tile * self.planes..][..self.planes];
            for (bit, Register(rows)) in planes.iter_mut().enumerate() {
                rows[at.y as usize % 2][at.y as usize / 2] |= u32::from(state >> bit & 1) << at.x;
            }
        }
        for tile in 1..self.tiles.len() {
            self.wake(tile as u32);
            self.wake_neighbours(tile, 0xff);
        }
    }

    fn push_tile(&mut self, tile: SparseTile) {
        self.tiles.push(tile);
        for cells in self.cells.iter_mut().chain([&mut self.before]) {
            cells.resize(cells.len() + self.planes, SpilledRows::EMPTY);
        }
        self.awake.resize(self.tiles.len().div_ceil(GROUP), 0);
        self.stepping.resize(self.awake.len(), 0);
    }

    /// The index of the tile at `key`. A missing tile is created and linked to its neighbours.
    fn tile_at(&mut self, key: Point) -> u32 {
        let new = self.tiles.len() as u32;
        let tile = *self.indices.entry(key).or_insert(new);
        if tile == new {
            self.push_tile(SparseTile { key, ..SparseTile::default() });
            for (n, offset) in NEIGHBOURS.into_iter().enumerate() {
                if let Some(&other) = self.indices.get(&(key + Point::from(offset))) {
                    self.link(new, n, other);
                    self.link(other, 7 - n, new);
                }
            }
        }
        tile
    }

    /// Makes `other` the nth neighbour of `tile`.
    fn link(&mut self, tile: u32, n: usize, other: u32) {
        let is_in_group = tile as usize / GROUP == other as usize / GROUP;
        let tile = &mut self.tiles[tile as usize];
        tile.neighbours[n] = other;
        tile.bits[n] = u64::from(is_in_group) << (other as usize % GROUP);
        tile.in_group |= u32::from(is_in_group) << n;
    }

    #[inline(always)]
    fn wake(&mut self, tile: u32) {
        self.awake[tile as usize / GROUP] |= 1 << (tile as usize % GROUP);
    }

    /// Wakes the nth of a tile's neighbours for each bit n of `which`, and creates it if need be.
    #[inline(always)]
    fn wake_neighbours(&mut self, tile: usize, which: u32) {
        for n in set_bits(which.into()) {
            let other = match self.tiles[tile].neighbours[n] {
                NONE => self.tile_at(self.tiles[tile].key + Point::from(NEIGHBOURS[n])),
                other => other,
            };
            self.wake(other);
        }
    }

    /// Advances by one generation. Every other call computes two, and the next shows the second.
    #[inline]
    pub fn step(&mut self) {
        self.current ^= 1;
        if self.current == 0 && self.interpreter.is_none() {
            dispatch!(self.instruction_set, simd => self.step_twice::<_, true>(simd));
        } else if self.current == 0 {
            dispatch!(self.instruction_set, simd => self.step_twice::<_, false>(simd));
        }
    }

    #[inline(always)]
    fn step_twice<S: Simd, const IS_LIFE: bool>(&mut self, simd: S) {
        let planes = if IS_LIFE { 1 } else { self.planes };
        std::mem::swap(&mut self.before, &mut self.cells[1]);
        std::mem::swap(&mut self.stepping, &mut self.awake);
        let length = self.tiles.len();
        let tiles = &self.tiles[..];
        let before = &self.before[..length * planes];
        let [first, second] = &mut self.cells;
        let first = &mut first[..length * planes];
        let second = &mut second[..length * planes];
        // These are the changes in the two generations' populations, in wrapping arithmetic.
        let mut gains = [u32x16::splat(simd, 0); 2];
        for (group, (&stepping, awake)) in self.stepping.iter().zip(&mut self.awake).enumerate() {
            *awake = 0;
            if stepping == 0 {
                continue;
            }
            self.tiles_stepped += u64::from(stepping.count_ones());
            let mut woken = u64x8::splat(simd, 0);
            let mut changed_tiles = 0;
            for position in set_bits(stepping) {
                let index = group * GROUP + position;
                let tile = &tiles[index];
                let old = &before[index * planes..][..planes];
                let once = &mut first[index * planes..][..planes];
                let twice = &mut second[index * planes..][..planes];
                gains[0] -= population_of(simd, once);
                gains[1] -= population_of(simd, old);
                match &mut self.interpreter {
                    Some(interpreter) if !IS_LIFE => {
                        for bit in 0..planes {
                            let rows =
                                with_border(simd, &before[bit..], index, &tile.neighbours, planes);
                            interpreter.set_plane(simd, bit, rows, self.starts_odd);
                        }
                        for result in [&mut *once, &mut *twice] {
                            interpreter.step(simd);
                            for (bit, plane) in result.iter_mut().enumerate() {
                                *plane = own_part(simd, interpreter.plane(simd, bit));
                            }
                        }
                    }
                    _ => {
                        let rows = with_border(simd, before, index, &tile.neighbours, 1).life();
                        once[0] = own_part(simd, rows);
                        twice[0] = own_part(simd, rows.life());
                    }
                }
                gains[0] += population_of(simd, once);
                gains[1] += population_of(simd, twice);
                let mut changed = u32x16::splat(simd, 0);
                for (old, new) in old.iter().zip(&*twice) {
                    let rows = SimdRows::load(simd, old) ^ SimdRows::load(simd, new);
                    changed |= rows.even | rows.odd;
                }
                let changed = changed_pairs(simd, changed);
                changed_tiles |= u64::from(changed != 0) << position;
                let none = u64x8::splat(simd, 0);
                let is_reached = (u64x8::load_array_ref(simd, &REACHES) & changed).simd_ne(none);
                woken |= is_reached.select(u64x8::load_array_ref(simd, &tile.bits), none);
                let elsewhere = is_reached.to_bitmask() as u32 & !tile.in_group;
                if elsewhere != 0 {
                    self.spreading.push((index, elsewhere));
                }
            }
            *awake = woken.to_array().into_iter().fold(changed_tiles, |all, bits| all | bits);
        }
        for (population, gain) in self.populations.iter_mut().zip(gains) {
            *population = population.wrapping_add_signed((gain.reduce_sum() as i32).into());
        }
        while let Some((tile, which)) = self.spreading.pop() {
            self.wake_neighbours(tile, which);
        }
    }

    pub fn population(&self) -> u64 {
        self.populations[self.current]
    }

    /// Whether the pattern still suits the plane, and has not left many empty tiles behind it.
    pub fn is_compact(&self) -> bool {
        let population = self.population();
        population <= Self::MAX_POPULATION && self.tiles.len() as u64 <= 64 + 16 * population
    }

    /// The cells as chunks that line up with the origin.
    pub fn to_cells(&self) -> Cells {
        self.cells().into_iter().collect()
    }

    /// The number of tiles that have been stepped since the last `load`, as a measure of work.
    pub fn tiles_stepped(&self) -> u64 {
        self.tiles_stepped
    }

    /// The cells that are not dead, in no particular order.
    pub fn cells(&self) -> Vec<(Point, u8)> {
        self.list(&self.cells[self.current], self.planes, Rect::PLANE)
    }

    /// The cells that are not dead in the tiles that `area` touches, in no particular order.
    pub fn cells_around(&self, area: Rect) -> Vec<(Point, u8)> {
        self.list(&self.cells[self.current], self.planes, area)
    }

    /// Advances by a number of `generations`, and calls `stepped` with the population of each.
    /// Returns the cells that were ever occupied before the last, in state 1.
    pub fn envelope(
        &mut self,
        generations: usize,
        mut stepped: impl FnMut(u64),
    ) -> Vec<(Point, u8)> {
        let mut envelope = Vec::new();
        for elapsed in 0..generations {
            envelope.resize(self.tiles.len(), SpilledRows::EMPTY);
            for (group, &stepped) in self.stepping.iter().enumerate() {
                // A sleeping tile has no cells that it did not have two generations ago.
                let tiles = set_bits(if elapsed < 2 { u64::MAX } else { stepped });
                for tile in tiles.map(|n| group * GROUP + n).take_while(|&it| it < self.tiles.len())
                {
                    let Register(any) = &mut envelope[tile];
                    for Register(plane) in
                        &self.cells[self.current][tile * self.planes..][..self.planes]
                    {
                        let rows = any.as_flattened_mut().iter_mut().zip(plane.as_flattened());
                        rows.for_each(|(any, row)| *any |= row);
                    }
                }
            }
            self.step();
            stepped(self.population());
        }
        self.list(&envelope, 1, Rect::PLANE)
    }

    /// Lists the cells of the tiles that `area` touches, from a number of `planes` for each tile.
    fn list(&self, rows: &[SpilledRows], planes: usize, area: Rect) -> Vec<(Point, u8)> {
        let mut cells = Vec::with_capacity(256);
        for (tile, planes) in self.tiles.iter().zip(rows.chunks(planes)) {
            let corner = tile.key * SIDE - 8;
            let rows = planes.iter().flat_map(|Register(halves)| halves.as_flattened());
            let is_empty = rows.fold(0, |any, row| any | row) == 0;
            if is_empty || Rect::new(corner + 2, Point::splat(SIDE)).intersection(area).is_none() {
                continue;
            }
            let mut occupied_rows = 0_u64;
            for Register(halves) in planes {
                for (index, &row) in halves.as_flattened().iter().enumerate() {
                    occupied_rows |= u64::from(row != 0) << (index % 16 * 2 + index / 16);
                }
            }
            for y in set_bits(occupied_rows) {
                let row = |Register(rows): &SpilledRows| rows[y % 2][y / 2];
                for x in set_bits(planes.iter().fold(0, |any, plane| any | u64::from(row(plane)))) {
                    let bits = planes.iter().rev().map(|plane| (row(plane) >> x & 1) as u8);
                    let state = bits.fold(0, |state, bit| state << 1 | bit);
                    cells.push((corner + Point::new(x as i64, y as i64), state));
                }
            }
        }
        cells
    }
}

/// One plane of a `tile`, with its border filled in from its `neighbours`.
#[inline(always)]
fn with_border<S: Simd>(
    simd: S,
    cells: &[SpilledRows],
    tile: usize,
    neighbours: &[u32; 8],
    planes: usize,
) -> SimdRows<S> {
    let [nw, n, ne, w, e, sw, s, se] = neighbours.map(|index| index as usize);
    let none = u32x16::splat(simd, 0);
    let mut halves = [none; 2];
    for (half, result) in halves.iter_mut().enumerate() {
        let mut tile_rows = [none; 3];
        for (tile_row, tiles) in tile_rows.iter_mut().zip([[nw, n, ne], [w, tile, e], [sw, s, se]])
        {
            let rows = |n: usize| &cells[tiles[n] * planes].0[half];
            *tile_row = u32x16::load_array_ref(simd, rows(0)) >> SIDE as u32
                | u32x16::load_array_ref(simd, rows(1))
                | u32x16::load_array_ref(simd, rows(2)) << SIDE as u32;
        }
        let [above, own, below] = tile_rows;
        *result = above.slide::<BOTTOM>(none) | own | none.slide::<{ TOP + 1 }>(below);
    }
    SimdRows { even: halves[0], odd: halves[1] }
}

/// Which pairs of rows have `changed` cells: 16 bits each for the left columns, all columns, and
/// the right columns.
#[inline(always)]
fn changed_pairs<S: Simd>(simd: S, changed: u32x16<S>) -> u64 {
    let mut pairs = 0;
    for (index, columns) in [LEFT, OWN, RIGHT].into_iter().enumerate() {
        pairs |= (changed & columns).simd_ne(u32x16::splat(simd, 0)).to_bitmask() << (16 * index);
    }
    pairs
}

/// For each of the [`NEIGHBOURS`], the bits of [`changed_pairs`] whose changes can reach it.
const REACHES: [u64; 8] = {
    let [top, all, bottom] = [1 << TOP, 0xffff, 1 << BOTTOM];
    [top, top << 16, top << 32, all, all << 32, bottom, bottom << 16, bottom << 32]
};
