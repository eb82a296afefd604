//! Runs a rule's circuit gate by gate, each gate on 16 rows of 256 cells.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::life::{column_sum, rows_at};
use super::shuffles::ShuffleTables;
use crate::engine::circuits::{FIELDS, ROWS, RuleCircuit, Wire, count_with_centre};
use crate::engine::cpu::buffer::{BufferPlane, MAX_ROWS, PADDED_ROWS};
use crate::engine::cpu::tile::WORDS;
use crate::engine::simd::{Register, Routine, add, has_byte_shuffles};
use crate::rule::{Neighbourhood, Rule};

/// The number of rows in a register.
const LANES: usize = 16;

/// The first of four registers that hold the number of live cells in each 3×3 square. Before them
/// come the [`FIELDS`] of each of the [`ROWS`].
const COUNT_BITS: usize = ROWS.len() * FIELDS.len();
/// The register in which [`ShuffleTables`] marks the cells that live next.
const LIVES: usize = COUNT_BITS + 4;
/// The first of the registers that hold the bits of the cells' states.
const STATE: usize = LIVES + 1;

#[derive(Clone)]
pub(super) struct StripInterpreter {
    /// Tells from a cell's state whether it is live. It is `None` if that is the state itself.
    live: Option<Routine>,
    shuffles: Option<ShuffleTables>,
    next: Routine,
    /// The routines for the two wires of [`RuleCircuit::walls`].
    walls: Option<[Routine; 2]>,
    registers: Vec<Register<WORDS>>,
    live_cells: BufferPlane,
    beside_walls: BufferPlane,
}

impl StripInterpreter {
    /// Returns `None` unless the rule is a circuit.
    pub fn new(rule: &Rule, instruction_set: Level) -> Option<Self> {
        let shuffled = rule
            .local()
            .filter(|local| local.counts().is_none() && has_byte_shuffles(instruction_set));
        let mut circuit = match shuffled {
            Some(_) => RuleCircuit::with(rule, |gates, _| gates.input("lives")),
            None => RuleCircuit::of(rule),
        }?;
        let mut inputs = circuit.neighbour_inputs();
        inputs.extend(count_with_centre(&mut circuit.gates, Neighbourhood::Moore));
        inputs.push(circuit.gates.input("lives"));
        inputs.extend(&circuit.state);
        let routine = |outputs: &[Wire]| Routine::new(&circuit.gates, &inputs, outputs);
        let live = (circuit.state != [circuit.live]).then(|| routine(&[circuit.live]));
        let next = routine(&circuit.next);
        let walls =
            circuit.walls.map(|walls| [routine(&[walls.is_wall]), routine(&[walls.is_beside])]);
        let routines = live.iter().chain([&next]).chain(walls.iter().flatten());
        let registers = vec![Register::EMPTY; routines.map(Routine::registers).max().unwrap_or(0)];
        Some(Self {
            live,
            shuffles: shuffled.map(ShuffleTables::new),
            next,
            walls,
            registers,
            live_cells: BufferPlane::EMPTY,
            beside_walls: BufferPlane::EMPTY,
        })
    }

    /// The approximate time of one cell update, as a multiple of the time for Life.
    pub fn cost(&self) -> f64 {
        let shuffling = if self.shuffles.is_some() { 4.0 } else { 0.0 };
        1.0 + shuffling + self.next.length() as f64 / 5.0
    }

    /// Finds the cells beside the walls of a History rule, in `rows` rows from the second on.
    pub fn find_walls(&mut self, instruction_set: Level, planes: &[BufferPlane], rows: usize) {
        let Some([is_wall, is_beside]) = &self.walls else { return };
        let registers = &mut self.registers[..];
        dispatch!(instruction_set, simd => {
            select_cells(simd, is_wall, registers, planes, &mut self.live_cells, rows + 2);
            for top in (0..rows).step_by(LANES) {
                load_neighbours(simd, is_beside, registers, &self.live_cells, top);
                is_beside.run(simd, registers);
                store(&registers[is_beside.outputs()[0]], &mut self.beside_walls, top + 1);
            }
        });
    }

    /// Overwrites the first `rows` rows with the next generation, moved up by one row.
    pub fn step(&mut self, instruction_set: Level, planes: &mut [BufferPlane], rows: usize) {
        let Self { live, shuffles, next, walls, registers, live_cells, beside_walls } = self;
        let registers = &mut registers[..];
        dispatch!(instruction_set, simd => {
            if let Some(live) = live {
                select_cells(simd, live, registers, planes, live_cells, rows + 2);
            }
            for top in (0..rows).step_by(LANES) {
                let live_cells = if live.is_some() { &*live_cells } else { &planes[0] };
                match shuffles {
                    Some(shuffles) => {
                        let top = top.min(MAX_ROWS - LANES);
                        shuffles.run(simd, live_cells, top, &mut registers[LIVES])
                    }
                    None => load_neighbours(simd, next, registers, live_cells, top),
                }
                let state = planes.iter().chain(walls.as_ref().map(|_| &*beside_walls));
                for (bit, plane) in state.enumerate() {
                    if next.reads(STATE + bit) {
                        load(&mut registers[STATE + bit], plane, top + 1);
                    }
                }
                next.run(simd, registers);
                let state = planes.iter_mut().chain(walls.as_ref().map(|_| &mut *beside_walls));
                for (plane, &output) in state.zip(next.outputs()) {
                    store(&registers[output], plane, top);
                }
            }
        });
    }
}

#[inline(always)]
fn load(Register(words): &mut Register<WORDS>, BufferPlane(columns): &BufferPlane, top: usize) {
    for (lanes, column) in words.iter_mut().zip(columns) {
        lanes.copy_from_slice(&column[top..][..LANES]);
    }
}

#[inline(always)]
fn store(Register(words): &Register<WORDS>, BufferPlane(columns): &mut BufferPlane, top: usize) {
    for (lanes, column) in words.iter().zip(columns) {
        column[top..][..LANES].copy_from_slice(lanes);
    }
}

/// Sets the first `rows` of `selected` to the result of a routine that reads only a cell's state.
#[inline(always)]
fn select_cells<S: Simd>(
    simd: S,
    routine: &Routine,
    registers: &mut [Register<WORDS>],
    planes: &[BufferPlane],
    selected: &mut BufferPlane,
    rows: usize,
) {
    for top in (0..rows).step_by(LANES) {
        for (bit, plane) in planes.iter().enumerate() {
            if routine.reads(STATE + bit) {
                load(&mut registers[STATE + bit], plane, top);
            }
        }
        routine.run(simd, registers);
        store(&registers[routine.outputs()[0]], selected, top);
    }
}

/// Fills those neighbour registers that `routine` reads, for the rows from `top + 1` on.
#[inline(always)]
fn load_neighbours<S: Simd>(
    simd: S,
    routine: &Routine,
    registers: &mut [Register<WORDS>],
    BufferPlane(live): &BufferPlane,
    top: usize,
) {
    let top = top.min(MAX_ROWS - LANES);
    let (rows, rest) = registers.split_at_mut(COUNT_BITS);
    let (rows, _) = rows.as_chunks_mut();
    for (row, [west, centre, east, low, high]) in rows.iter_mut().enumerate().take(3) {
        let reads = |field: usize| routine.reads(row * FIELDS.len() + field);
        if !routine.reads_any(row * FIELDS.len()..(row + 1) * FIELDS.len()) {
            continue;
        }
        // The row's words are padded at each end with the word from the other end, shifted a bit.
        let mut words = [u32x16::splat(simd, 0); WORDS + 2];
        for (word, column) in words[1..].iter_mut().zip(live) {
            *word = rows_at(simd, column, top + row);
        }
        words[0] = words[WORDS] << 1;
        words[WORDS + 1] = words[1] >> 1;
        for (field, Register(lanes)) in [west, centre, east].into_iter().enumerate() {
            if reads(field) {
                *lanes = array::from_fn(|word| words[word + field].to_array());
            }
        }
        if reads(3) || reads(4) {
            for word in 0..WORDS {
                let [ones, twos] = add(words[word], words[word + 1], words[word + 2]);
                low.0[word] = ones.to_array();
                high.0[word] = twos.to_array();
            }
        }
    }
    if routine.reads_any(COUNT_BITS..LIVES) {
        count_neighbours(simd, &mut rest[..4], live, top);
    }
}

/// Sets four registers to the bits of the number of live cells in each 3×3 square.
#[inline(always)]
fn count_neighbours<S: Simd>(
    simd: S,
    count: &mut [Register<WORDS>],
    live: &[[u32; PADDED_ROWS]; WORDS],
    top: usize,
) {
    for lane in (0..LANES).step_by(S::u32s::LEN) {
        // The column sums are padded at each end with those from the other end, shifted a bit.
        let mut sums = [[S::u32s::splat(simd, 0); 2]; WORDS + 2];
        for (sum, column) in sums[1..].iter_mut().zip(live) {
            *sum = column_sum(simd, column, top + lane);
        }
        sums[0] = [sums[WORDS][0] << 1, sums[WORDS][1] << 1];
        sums[WORDS + 1] = [sums[1][0] >> 1, sums[1][1] >> 1];
        for word in 0..WORDS {
            let [west, here, east] = [sums[word], sums[word + 1], sums[word + 2]];
            let [ones, carry] = add(west[0], here[0], east[0]);
            let [odd_twos, four] = add(west[1], here[1], east[1]);
            let other_four = odd_twos & carry;
            let bits = [ones, odd_twos ^ carry, four ^ other_four, four & other_four];
            for (Register(words), bit) in count.iter_mut().zip(bits) {
                bit.store_slice(&mut words[word][lane..][..S::u32s::LEN]);
            }
        }
    }
}
