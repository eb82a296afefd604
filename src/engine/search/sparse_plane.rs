//! The unbounded plane as small tiles, for watching a small pattern generation by generation.
//!
//! A tile is 28×28 cells. With a border of two from its neighbours it fills the vector registers,
//! and is stepped twice there. A tile sleeps while it and its surroundings have period two.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use rustc_hash::FxHashMap;

use crate::cells::Cells;
use crate::engine::circuits::RuleCircuit;
use crate::engine::simd::{Register, RowsInterpreter, SimdRows, SpilledRows, instruction_set};
use crate::geometry::Point;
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

#[derive(Clone, Default)]
struct SparseTile {
    /// The tile's column and row, counted in tiles.
    key: Point,
    /// The indices of the 3×3 tiles around this one in reading order, itself among them.
    neighbours: [u32; 9],
    is_awake: bool,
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
    awake: Vec<u32>,
    /// The tiles of the step under way. `inputs` holds their planes, with their borders.
    stepping: Vec<u32>,
    inputs: Vec<SpilledRows>,
    populations: [u64; 2],
    /// The index into `cells` and `populations` of the current generation.
    current: usize,
    starts_odd: bool,
    tiles_stepped: u64,
}

fn offset_of(neighbour: usize) -> Point {
    Point::new(neighbour as i64 % 3 - 1, neighbour as i64 / 3 - 1)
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
            awake: Vec::new(),
            stepping: Vec::new(),
            inputs: Vec::new(),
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
        self.tiles.clear();
        self.tiles.push(SparseTile::default());
        self.cells.iter_mut().for_each(|all| *all = vec![SpilledRows::EMPTY; self.planes]);
        self.populations = [0, cells.len() as u64];
        self.current = 1;
        self.starts_odd = generation % 2 == 1;
        self.tiles_stepped = 0;
        for &(cell, state) in cells {
            // A soup at the origin starts in the middle of a tile.
            let key = (cell + 6).div_euclid(Point::splat(SIDE));
            let at = (cell + 6).rem_euclid(Point::splat(SIDE)) + 2;
            let tile = self.tile_at(key) as usize;
            let planes = &mut self.cells[1][tile * self.planes..][..self.planes];
            for (bit, Register(rows)) in planes.iter_mut().enumerate() {
                rows[at.y as usize % 2][at.y as usize / 2] |= u32::from(state >> bit & 1) << at.x;
            }
        }
        (1..self.tiles.len()).for_each(|tile| self.wake_around(tile, 0x1ff));
    }

    /// The index of the tile at `key`. A missing tile is created and linked to its neighbours.
    fn tile_at(&mut self, key: Point) -> u32 {
        let new = self.tiles.len() as u32;
        let tile = *self.indices.entry(key).or_insert(new);
        if tile == new {
            let neighbours = std::array::from_fn(|n| {
                self.indices.get(&(key + offset_of(n))).copied().unwrap_or(NONE)
            });
            self.tiles.push(SparseTile { key, neighbours, is_awake: false });
            for (n, &other) in neighbours.iter().enumerate().filter(|&(_, &other)| other != NONE) {
                self.tiles[other as usize].neighbours[8 - n] = new;
            }
            for cells in &mut self.cells {
                cells.resize(cells.len() + self.planes, SpilledRows::EMPTY);
            }
        }
        tile
    }

    /// Wakes the nth of a tile's `neighbours` for each bit n that is set in `which`.
    #[inline(always)]
    fn wake_around(&mut self, tile: usize, mut which: u32) {
        while which != 0 {
            let n = which.trailing_zeros() as usize;
            which &= which - 1;
            let other = match self.tiles[tile].neighbours[n] {
                NONE => self.tile_at(self.tiles[tile].key + offset_of(n)),
                other => other,
            };
            if !std::mem::replace(&mut self.tiles[other as usize].is_awake, true) {
                self.awake.push(other);
            }
        }
    }

    /// Advances by one generation. Every other call computes two, and the next shows the second.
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
        std::mem::swap(&mut self.stepping, &mut self.awake);
        self.awake.clear();
        self.inputs.clear();
        for &number in &self.stepping {
            let tile = &mut self.tiles[number as usize];
            tile.is_awake = false;
            for bit in 0..planes {
                let input = with_border(simd, &self.cells[1][bit..], &tile.neighbours, planes);
                self.inputs.push(input);
            }
        }
        self.tiles_stepped += self.stepping.len() as u64;
        // These are the changes in the two generations' populations, in wrapping arithmetic.
        let mut gains = [u32x16::splat(simd, 0); 2];
        for index in 0..self.stepping.len() {
            let tile = self.stepping[index] as usize;
            let inputs = &self.inputs[index * planes..][..planes];
            let [first, second] = &mut self.cells;
            let results =
                [&mut first[tile * planes..][..planes], &mut second[tile * planes..][..planes]];
            for (gain, before) in gains.iter_mut().zip(&results) {
                *gain -= population_of(simd, before);
            }
            match &mut self.interpreter {
                Some(interpreter) if !IS_LIFE => {
                    for (bit, input) in inputs.iter().enumerate() {
                        let rows = SimdRows::load(simd, input);
                        interpreter.set_plane(simd, bit, rows, self.starts_odd);
                    }
                    for result in results {
                        interpreter.step(simd);
                        for (bit, plane) in result.iter_mut().enumerate() {
                            *plane = own_part(simd, interpreter.plane(simd, bit));
                        }
                    }
                }
                _ => {
                    let once = SimdRows::load(simd, &inputs[0]).life();
                    results[0][0] = own_part(simd, once);
                    results[1][0] = own_part(simd, once.life());
                }
            }
            let mut changes = 0;
            for (before, after) in inputs.iter().zip(&self.cells[1][tile * planes..]) {
                changes |=
                    tiles_to_wake(simd, SimdRows::load(simd, before) ^ SimdRows::load(simd, after));
            }
            for (gain, after) in gains.iter_mut().zip(&self.cells) {
                *gain += population_of(simd, &after[tile * planes..][..planes]);
            }
            self.wake_around(tile, changes);
        }
        for (population, gain) in self.populations.iter_mut().zip(gains) {
            *population = population.wrapping_add_signed((gain.reduce_sum() as i32).into());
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
        let mut cells = Vec::with_capacity(self.population() as usize);
        for (tile, planes) in self.tiles.iter().zip(self.cells[self.current].chunks(self.planes)) {
            let is_occupied = planes.iter().any(|plane| plane.0 != [[0; 16]; 2]);
            for y in (2..30).take_while(|_| is_occupied) {
                let row = |Register(rows): &SpilledRows| rows[y % 2][y / 2];
                let mut rest = planes.iter().fold(0, |any, plane| any | row(plane));
                while rest != 0 {
                    let x = rest.trailing_zeros();
                    let bits = planes.iter().rev().map(|plane| (row(plane) >> x & 1) as u8);
                    let state = bits.fold(0, |state, bit| state << 1 | bit);
                    cells.push((tile.key * SIDE + Point::new(x.into(), y as i64) - 8, state));
                    rest &= rest - 1;
                }
            }
        }
        cells
    }
}

/// One plane of a tile, with its border filled in from its `neighbours`.
#[inline(always)]
fn with_border<S: Simd>(
    simd: S,
    cells: &[SpilledRows],
    neighbours: &[u32; 9],
    planes: usize,
) -> SpilledRows {
    let mut halves = [[0; 16]; 2];
    let none = u32x16::splat(simd, 0);
    for (half, result) in halves.iter_mut().enumerate() {
        let mut tile_rows = [none; 3];
        for (tile_row, tiles) in tile_rows.iter_mut().zip(neighbours.as_chunks::<3>().0) {
            let rows = |n: usize| &cells[tiles[n] as usize * planes].0[half];
            *tile_row = u32x16::load_array_ref(simd, rows(0)) >> SIDE as u32
                | u32x16::load_array_ref(simd, rows(1))
                | u32x16::load_array_ref(simd, rows(2)) << SIDE as u32;
        }
        let [above, own, below] = tile_rows;
        *result = (above.slide::<BOTTOM>(none) | own | none.slide::<{ TOP + 1 }>(below)).to_array();
    }
    Register(halves)
}

/// The neighbours that a tile's `changed` cells can reach, as a mask for
/// [`SparsePlane::wake_around`].
#[inline(always)]
fn tiles_to_wake<S: Simd>(simd: S, changed: SimdRows<S>) -> u32 {
    const OWN_PAIRS: u32 = (2 << BOTTOM) - (1 << TOP);
    let changed = changed.even | changed.odd;
    let mut reached = 0;
    for (column, cells) in [LEFT, OWN, RIGHT].into_iter().enumerate() {
        let pairs =
            !(changed & cells).simd_eq(u32x16::splat(simd, 0)).to_bitmask() as u32 & OWN_PAIRS;
        reached |=
            (pairs >> TOP & 1 | u32::from(pairs != 0) << 3 | (pairs >> BOTTOM) << 6) << column;
    }
    reached
}
