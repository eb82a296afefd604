//! The unbounded plane as small tiles, for watching a small pattern generation by generation.
//!
//! A tile is 28×28 cells. With a border of two from its neighbours it fills the vector registers,
//! and is stepped twice there. One whose surroundings have period two sleeps.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};
use rustc_hash::FxHashMap;

use crate::engine::circuits::RuleCircuit;
use crate::engine::simd::{Interpreter, Register, Rows, Spilled, instruction_set};
use crate::geometry::Point;
use crate::rule::{Rule, Topology};

const SIDE: i64 = 28;
/// The tile's own cells in a row, and those of them that its neighbours see.
const OWN: u32 = 0x3fff_fffc;
const LEFT: u32 = 0x0000_000c;
const RIGHT: u32 = 0x3000_0000;
/// The first and the last of a tile's own pairs of rows.
const TOP: usize = 1;
const BOTTOM: usize = 14;
/// Tile 0 is always empty, and stands for those that do not exist.
const NONE: u32 = 0;

#[derive(Clone, Default)]
struct Tile {
    place: Point,
    /// The nine tiles around it in reading order, itself among them.
    around: [u32; 9],
    is_listed: bool,
}

pub(crate) struct SparsePlane {
    instruction_set: Level,
    /// None for Life.
    interpreter: Option<Interpreter>,
    planes: usize,
    tiles: Vec<Tile>,
    numbers: FxHashMap<Point, u32>,
    /// The planes of each tile after the first generation of a step, and after the second.
    cells: [Vec<Spilled>; 2],
    awake: Vec<u32>,
    /// The tiles of the step under way, and their planes with their borders.
    stepping: Vec<u32>,
    inputs: Vec<Spilled>,
    populations: [u64; 2],
    /// Which of the two is the present generation.
    shown: usize,
    starts_odd: bool,
    work: u64,
}

fn offset_of(neighbour: usize) -> Point {
    Point::new(neighbour as i64 % 3 - 1, neighbour as i64 / 3 - 1)
}

#[inline(always)]
fn own_part<S: Simd>(simd: S, rows: Rows<S>) -> Spilled {
    const HALF: [u32; 16] =
        [0, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, OWN, 0];
    (rows & Rows::load(simd, &Register([HALF; 2]))).spill()
}

/// The cells that are not dead, for each pair of rows.
#[inline(always)]
fn population_of<S: Simd>(simd: S, planes: &[Spilled]) -> u32x16<S> {
    let mut any = Rows::load(simd, &planes[0]);
    for plane in &planes[1..] {
        any = any | Rows::load(simd, plane);
    }
    any.even.count_ones() + any.odd.count_ones()
}

impl SparsePlane {
    /// None unless the rule is a circuit on the unbounded plane.
    pub fn new(rule: &Rule) -> Option<Self> {
        let circuit = RuleCircuit::of(rule).filter(|_| rule.topology() == Topology::UNBOUNDED)?;
        Some(Self {
            instruction_set: instruction_set(),
            interpreter: (!rule.is_life()).then(|| Interpreter::new(rule, circuit)),
            planes: rule.planes() as usize,
            tiles: Vec::new(),
            numbers: FxHashMap::default(),
            cells: Default::default(),
            awake: Vec::new(),
            stepping: Vec::new(),
            inputs: Vec::new(),
            populations: [0; 2],
            shown: 1,
            starts_odd: false,
            work: 0,
        })
    }

    /// Starts afresh with these cells, which belong to a `generation`.
    pub fn load(&mut self, cells: &[(Point, u8)], generation: u64) {
        self.numbers.clear();
        self.awake.clear();
        self.tiles.clear();
        self.tiles.push(Tile::default());
        self.cells.iter_mut().for_each(|all| *all = vec![Spilled::EMPTY; self.planes]);
        self.populations = [0, cells.len() as u64];
        self.shown = 1;
        self.starts_odd = generation % 2 == 1;
        self.work = 0;
        for &(cell, state) in cells {
            // A soup at the origin starts in the middle of a tile.
            let place = (cell + 6).div_euclid(Point::splat(SIDE));
            let at = (cell + 6).rem_euclid(Point::splat(SIDE)) + 2;
            let tile = self.tile_at(place) as usize;
            for (bit, Register(rows)) in
                self.cells[1][tile * self.planes..][..self.planes].iter_mut().enumerate()
            {
                rows[at.y as usize % 2][at.y as usize / 2] |= u32::from(state >> bit & 1) << at.x;
            }
        }
        (1..self.tiles.len()).for_each(|tile| self.wake_around(tile, 0x1ff));
    }

    fn tile_at(&mut self, place: Point) -> u32 {
        let new = self.tiles.len() as u32;
        let tile = *self.numbers.entry(place).or_insert(new);
        if tile == new {
            let around = std::array::from_fn(|n| {
                self.numbers.get(&(place + offset_of(n))).copied().unwrap_or(NONE)
            });
            self.tiles.push(Tile { place, around, ..Tile::default() });
            for (n, other) in around.into_iter().enumerate().filter(|&(_, other)| other != NONE) {
                self.tiles[other as usize].around[8 - n] = new;
            }
            self.cells
                .iter_mut()
                .for_each(|all| all.resize(all.len() + self.planes, Spilled::EMPTY));
        }
        tile
    }

    /// Bit n of `which` is for the nth of the nine tiles.
    #[inline(always)]
    fn wake_around(&mut self, tile: usize, mut which: u32) {
        while which != 0 {
            let n = which.trailing_zeros() as usize;
            which &= which - 1;
            let other = match self.tiles[tile].around[n] {
                NONE => self.tile_at(self.tiles[tile].place + offset_of(n)),
                other => other,
            };
            if !std::mem::replace(&mut self.tiles[other as usize].is_listed, true) {
                self.awake.push(other);
            }
        }
    }

    /// Goes on by one generation.
    pub fn step(&mut self) {
        self.shown ^= 1;
        if self.shown == 0 && self.interpreter.is_none() {
            dispatch!(self.instruction_set, simd => self.step_twice::<_, true>(simd));
        } else if self.shown == 0 {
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
            tile.is_listed = false;
            for bit in 0..planes {
                self.inputs.push(with_border(simd, &self.cells[1][bit..], &tile.around, planes));
            }
        }
        self.work += self.stepping.len() as u64;
        // For each generation, in wrapping arithmetic.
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
                        interpreter.set_plane(simd, bit, Rows::load(simd, input), self.starts_odd);
                    }
                    for result in results {
                        interpreter.step(simd);
                        for (bit, plane) in result.iter_mut().enumerate() {
                            *plane = own_part(simd, interpreter.plane(simd, bit));
                        }
                    }
                }
                _ => {
                    let once = Rows::load(simd, &inputs[0]).life();
                    results[0][0] = own_part(simd, once);
                    results[1][0] = own_part(simd, once.life());
                }
            }
            let mut changes = 0;
            for (before, after) in inputs.iter().zip(&self.cells[1][tile * planes..]) {
                changes |= changes_of(simd, Rows::load(simd, before) ^ Rows::load(simd, after));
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
        self.populations[self.shown]
    }

    /// How many tiles it has stepped.
    pub fn work(&self) -> u64 {
        self.work
    }

    /// The cells that are not dead, in no particular order.
    pub fn cells(&self) -> Vec<(Point, u8)> {
        let mut cells = Vec::with_capacity(self.population() as usize);
        for (tile, planes) in self.tiles.iter().zip(self.cells[self.shown].chunks(self.planes)) {
            let is_occupied = planes.iter().any(|plane| plane.0 != [[0; 16]; 2]);
            for y in (2..30).take_while(|_| is_occupied) {
                let row = |Register(rows): &Spilled| rows[y % 2][y / 2];
                let mut left = planes.iter().fold(0, |any, plane| any | row(plane));
                while left != 0 {
                    let x = left.trailing_zeros();
                    let state = planes
                        .iter()
                        .rev()
                        .fold(0, |state, plane| state << 1 | (row(plane) >> x & 1) as u8);
                    cells.push((tile.place * SIDE + Point::new(x.into(), y as i64) - 8, state));
                    left &= left - 1;
                }
            }
        }
        cells
    }
}

/// One plane of a tile, with the cells of the tiles `around` it.
#[inline(always)]
fn with_border<S: Simd>(simd: S, cells: &[Spilled], around: &[u32; 9], planes: usize) -> Spilled {
    let mut halves = [[0; 16]; 2];
    let none = u32x16::splat(simd, 0);
    for (half, result) in halves.iter_mut().enumerate() {
        let mut tiers = [none; 3];
        for (tier, tiles) in tiers.iter_mut().zip(around.as_chunks::<3>().0) {
            let rows = |n: usize| &cells[tiles[n] as usize * planes].0[half];
            *tier = u32x16::load_array_ref(simd, rows(0)) >> SIDE as u32
                | u32x16::load_array_ref(simd, rows(1))
                | u32x16::load_array_ref(simd, rows(2)) << SIDE as u32;
        }
        *result = (tiers[0].slide::<BOTTOM>(none) | tiers[1] | none.slide::<{ TOP + 1 }>(tiers[2]))
            .to_array();
    }
    Register(halves)
}

/// The tiles that a tile's own `changed` cells can reach, as for [`SparsePlane::wake_around`].
#[inline(always)]
fn changes_of<S: Simd>(simd: S, changed: Rows<S>) -> u32 {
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
