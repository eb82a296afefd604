//! Steps rules that are Boolean circuits, with one bit of a vector for each cell.
//!
//! Life's circuit is compiled in. Any other is run gate by gate, each gate on 16 rows of 256 cells.

use std::array;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u32x16};

use super::Strip;
use crate::engine::circuit::Wire;
use crate::engine::cpu::buffer::{Buffer, BufferPlane, HALO, MOST_ROWS, PADDED_ROWS};
use crate::engine::cpu::tile::WORDS;
use crate::engine::rule_circuit::RuleCircuit;
use crate::engine::synthesis::{FIELDS, ROWS, count_with_centre};
use crate::engine::vectors::{Register, Routine, add, life};
use crate::geometry::Point;
use crate::rule::{Background, Neighbourhood, Rule};

/// The rows in a register.
const LANES: usize = 16;

/// The registers begin with the [`FIELDS`] of each of the [`ROWS`]. The four bits of the number of
/// live cells among the nine come next, and then the circuit's state.
const COUNT: usize = ROWS.len() * FIELDS.len();
const STATE: usize = COUNT + 4;

#[derive(Clone)]
pub(in crate::engine::cpu) struct BitKernel {
    /// Life needs none.
    interpreter: Option<Interpreter>,
    background_alternates: bool,
}

impl BitKernel {
    /// None unless the rule is a circuit.
    pub fn new(rule: &Rule) -> Option<Self> {
        let interpreter =
            if rule.is_life() { None } else { Some(Interpreter::new(RuleCircuit::of(rule)?)) };
        Some(Self {
            interpreter,
            background_alternates: rule.background() == Background::Alternating,
        })
    }

    pub fn cost(&self) -> f64 {
        self.interpreter
            .as_ref()
            .map_or(1.0, |interpreter| 1.0 + interpreter.next.length() as f64 / 5.0)
    }

    pub fn run(&mut self, instruction_set: Level, strip: &Strip, buffer: &mut Buffer) {
        let reach = strip.step.reach;
        let loaded = strip.rows.start - reach..strip.rows.end + reach;
        let mut rows = (loaded.end - loaded.start) as usize;
        dispatch!(instruction_set, _ => buffer.load_tile(strip.tiles, strip.key, loaded, reach));
        let planes = &mut buffer.planes[..];
        // Where empty space flashes, the circuit works on true cells and tiles hold the difference.
        let mut is_inverted = self.background_alternates && strip.step.starts_inverted;
        if is_inverted {
            planes[0].invert(rows);
        }
        if let Some(interpreter) = &mut self.interpreter {
            interpreter.find_walls(instruction_set, planes, rows - 2);
        }
        let dead_edges = strip.dead_edges();
        let mut corner = strip.area().min() - Point::new(HALO, reach);
        for _ in 0..strip.step.generations {
            rows -= 2;
            corner.y += 1;
            is_inverted ^= self.background_alternates;
            match &mut self.interpreter {
                None => dispatch!(instruction_set, simd => step_life(simd, &mut planes[0], rows)),
                Some(interpreter) => interpreter.step(instruction_set, planes, rows),
            }
            if let Some(grid) = dead_edges {
                let empty = if is_inverted { u32::MAX } else { 0 };
                planes
                    .iter_mut()
                    .for_each(|plane| plane.fill_outside(grid.translated(-corner), rows, empty));
            }
        }
        if is_inverted {
            planes[0].invert(rows);
        }
    }
}

/// The two bits of the sum of each cell in the rows from `top` on and the two cells below it.
#[inline(always)]
fn column_sum<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    column: &[u32; PADDED_ROWS],
    top: usize,
) -> [V; 2] {
    add(rows_at(simd, column, top), rows_at(simd, column, top + 1), rows_at(simd, column, top + 2))
}

#[inline(always)]
fn rows_at<S: Simd, V: SimdInt<S, Element = u32>>(
    simd: S,
    column: &[u32; PADDED_ROWS],
    top: usize,
) -> V {
    V::from_slice(simd, &column[top..][..V::LEN])
}

/// Computes so many `rows` of the next generation of Life.
#[inline(always)]
fn step_life<S: Simd>(simd: S, BufferPlane(columns): &mut BufferPlane, rows: usize) {
    let mut top = 0;
    while top < rows.min(MOST_ROWS - 2) {
        let first: [S::u32s; 2] = column_sum(simd, &columns[0], top);
        let last: [S::u32s; 2] = column_sum(simd, &columns[WORDS - 1], top);
        let mut west = [last[0] << 1, last[1] << 1];
        let mut here = first;
        for word in 0..WORDS {
            let east = match WORDS - 1 - word {
                0 => [first[0] >> 1, first[1] >> 1],
                1 => last,
                _ => column_sum(simd, &columns[word + 1], top),
            };
            let next = life([west, here, east], rows_at(simd, &columns[word], top + 1));
            next.store_slice(&mut columns[word][top..][..S::u32s::LEN]);
            (west, here) = (here, east);
        }
        top += S::u32s::LEN;
    }
}

#[derive(Clone)]
struct Interpreter {
    /// Tells from a cell's state whether it is live. With two states, that is the state itself.
    live: Option<Routine>,
    next: Routine,
    /// The two wires of [`RuleCircuit::walls`].
    walls: Option<[Routine; 2]>,
    registers: Vec<Register<WORDS>>,
    live_cells: BufferPlane,
    beside_walls: BufferPlane,
}

impl Interpreter {
    fn new(mut circuit: RuleCircuit) -> Self {
        let mut inputs = circuit.neighbour_inputs();
        inputs.extend(count_with_centre(&mut circuit.gates, Neighbourhood::Moore));
        inputs.extend(&circuit.state);
        let routine = |outputs: &[Wire]| Routine::new(&circuit.gates, &inputs, outputs);
        let live = (circuit.state != [circuit.live]).then(|| routine(&[circuit.live]));
        let next = routine(&circuit.next);
        let walls =
            circuit.walls.map(|walls| [routine(&[walls.is_wall]), routine(&[walls.is_beside])]);
        let routines = live.iter().chain([&next]).chain(walls.iter().flatten());
        let registers = vec![Register::EMPTY; routines.map(Routine::registers).max().unwrap_or(0)];
        Self {
            live,
            next,
            walls,
            registers,
            live_cells: BufferPlane::EMPTY,
            beside_walls: BufferPlane::EMPTY,
        }
    }

    /// Finds the cells beside History's walls, in so many `rows` from the second on.
    fn find_walls(&mut self, instruction_set: Level, planes: &[BufferPlane], rows: usize) {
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

    /// Computes so many `rows` of the next generation.
    fn step(&mut self, instruction_set: Level, planes: &mut [BufferPlane], rows: usize) {
        let Self { live, next, walls, registers, live_cells, beside_walls } = self;
        let registers = &mut registers[..];
        dispatch!(instruction_set, simd => {
            if let Some(live) = live {
                select_cells(simd, live, registers, planes, live_cells, rows + 2);
            }
            for top in (0..rows).step_by(LANES) {
                load_neighbours(simd, next, registers, if live.is_some() { live_cells } else { &planes[0] }, top);
                for (bit, plane) in planes.iter().chain(walls.as_ref().map(|_| &*beside_walls)).enumerate() {
                    load(&mut registers[STATE + bit], plane, top + 1);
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
        for (bit, plane) in planes.iter().enumerate().filter(|&(bit, _)| routine.reads(STATE + bit))
        {
            load(&mut registers[STATE + bit], plane, top);
        }
        routine.run(simd, registers);
        store(&registers[routine.outputs()[0]], selected, top);
    }
}

/// Sets the registers that a routine reads of the `live` cells around the rows after `top`.
#[inline(always)]
fn load_neighbours<S: Simd>(
    simd: S,
    routine: &Routine,
    registers: &mut [Register<WORDS>],
    BufferPlane(live): &BufferPlane,
    top: usize,
) {
    let top = top.min(MOST_ROWS - 2);
    let (rows, rest) = registers.split_at_mut(COUNT);
    for (row, [west, centre, east, low, high]) in
        rows.as_chunks_mut().0.iter_mut().enumerate().take(3)
    {
        let reads = |field: usize| routine.reads(row * FIELDS.len() + field);
        // The words of the row, with the last one before them and the first one after.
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
                (low.0[word], high.0[word]) = (ones.to_array(), twos.to_array());
            }
        }
    }
    if (COUNT..STATE).any(|bit| routine.reads(bit)) {
        count_neighbours(simd, &mut rest[..4], live, top);
    }
}

/// Sets four registers to the bits of the number of live cells among each nine.
#[inline(always)]
fn count_neighbours<S: Simd>(
    simd: S,
    count: &mut [Register<WORDS>],
    live: &[[u32; PADDED_ROWS]; WORDS],
    top: usize,
) {
    for lane in (0..LANES).step_by(S::u32s::LEN) {
        let first: [S::u32s; 2] = column_sum(simd, &live[0], top + lane);
        let last: [S::u32s; 2] = column_sum(simd, &live[WORDS - 1], top + lane);
        let mut west = [last[0] << 1, last[1] << 1];
        let mut here = first;
        for word in 0..WORDS {
            let east = match WORDS - 1 - word {
                0 => [first[0] >> 1, first[1] >> 1],
                1 => last,
                _ => column_sum(simd, &live[word + 1], top + lane),
            };
            let [ones, carry] = add(west[0], here[0], east[0]);
            let [odd_twos, four] = add(west[1], here[1], east[1]);
            let other_four = odd_twos & carry;
            let bits = [ones, odd_twos ^ carry, four ^ other_four, four & other_four];
            for (Register(words), bit) in count.iter_mut().zip(bits) {
                bit.store_slice(&mut words[word][lane..][..S::u32s::LEN]);
            }
            (west, here) = (here, east);
        }
    }
}
