//! HashLife's base case: four leaves, stepped by the rule's circuit in the CPU's widest vectors.

use fearless_simd::{Level, Simd, dispatch};

use super::rows::{Rows, Spilled};
use crate::cells::{Bitmap, Id, StoreHandle};
use crate::engine::circuit::{Circuit, Instruction, Operator};
use crate::engine::synthesis::{self, FIELDS, ROWS};
use crate::rule::{Background, Local, Rule};

/// The registers begin with the [`FIELDS`] of each of the [`ROWS`], and then the state's bits.
const STATE: usize = ROWS.len() * FIELDS.len();

/// A circuit that is run gate by gate, each on 1024 cells.
#[derive(Clone)]
struct Interpreter {
    instructions: Vec<Instruction>,
    /// The registers of the next state's bits.
    outputs: Vec<usize>,
    registers: Vec<Spilled>,
    background_alternates: bool,
    /// The last result, a bitmap to a plane.
    centre: Vec<Bitmap>,
}

#[derive(Clone)]
pub(super) struct LeafStepper {
    instruction_set: Level,
    /// None for Life, whose circuit is compiled in.
    interpreter: Option<Interpreter>,
}

impl LeafStepper {
    pub fn new(rule: &Rule, instruction_set: Level) -> Self {
        let local = rule.local().expect("HashLife is given no other rule");
        let is_life = rule.states() == 2
            && Rule::default().local().is_some_and(|life| life.is_same_as(local));
        Self { instruction_set, interpreter: (!is_life).then(|| Interpreter::new(rule, local)) }
    }

    /// The centre of four leaves after up to eight `generations`, from one that perhaps `is_odd`.
    /// None if the store has no room for it.
    pub fn step(
        &mut self,
        store: &mut StoreHandle,
        leaves: [Id; 4],
        generations: u32,
        is_odd: bool,
    ) -> Option<Id> {
        let Some(interpreter) = &mut self.interpreter else {
            let centre = dispatch!(self.instruction_set, simd => life(plane(simd, store, leaves, 0), generations));
            return store.leaf(&[centre]);
        };
        dispatch!(self.instruction_set, simd => interpreter.run(simd, store, leaves, generations, is_odd));
        store.leaf(&interpreter.centre)
    }
}

#[inline(always)]
fn plane<S: Simd>(simd: S, store: &StoreHandle, leaves: [Id; 4], bit: usize) -> Rows<S> {
    let bitmap = |n: usize| store.bitmap(leaves[n], bit);
    Rows::of_leaves(simd, [&bitmap(0), &bitmap(1), &bitmap(2), &bitmap(3)])
}

#[inline(always)]
fn life<S: Simd>(mut cells: Rows<S>, generations: u32) -> Bitmap {
    for _ in 0..generations {
        let (low, high) = cells.west().add(cells, cells.east());
        let (ones, carry) = low.above().add(low, low.below());
        let (twos, fours) = high.above().add(high, high.below());
        // With the centre, the sum is 3, or it is 4 and the centre is alive.
        let has_one_two = carry ^ twos;
        cells = (ones & has_one_two & !fours) | (!ones & cells & !has_one_two & (carry ^ fours));
    }
    cells.centre()
}

impl Interpreter {
    fn new(rule: &Rule, local: &Local) -> Self {
        let mut circuit = Circuit::new();
        let names = ROWS.iter().flat_map(|row| FIELDS.map(|field| format!("{row}.{field}")));
        let mut inputs: Vec<_> = names.map(|name| circuit.input(name)).collect();
        inputs.extend(circuit.number("state", rule.planes()));
        let lives = synthesis::lives(&mut circuit, local);
        let next = synthesis::next_state(&mut circuit, &inputs[STATE..], lives, rule.states());
        let (instructions, outputs) = circuit.instructions(&inputs, &next);
        Self {
            registers: vec![Spilled::default(); inputs.len() + instructions.len()],
            centre: vec![Bitmap::default(); outputs.len()],
            instructions,
            outputs,
            background_alternates: local.background() == Background::Alternating,
        }
    }

    #[inline(always)]
    fn run<S: Simd>(
        &mut self,
        simd: S,
        store: &StoreHandle,
        leaves: [Id; 4],
        generations: u32,
        is_odd: bool,
    ) {
        // Under a rule whose empty space flashes, registers hold true cells and leaves the difference.
        let is_inverted = self.background_alternates && is_odd;
        for bit in 0..self.centre.len() {
            let rows = plane(simd, store, leaves, bit);
            self.registers[STATE + bit] = if is_inverted { !rows } else { rows }.spill();
        }
        for _ in 0..generations {
            self.set_neighbours(simd);
            self.run_gates(simd);
        }
        let is_inverted = self.background_alternates && is_odd != (generations % 2 == 1);
        for (bit, bitmap) in self.centre.iter_mut().enumerate() {
            let rows = Rows::load(simd, &self.registers[STATE + bit]);
            *bitmap = if is_inverted { !rows } else { rows }.centre();
        }
    }

    #[inline(always)]
    fn set_neighbours<S: Simd>(&mut self, simd: S) {
        let mut live = Rows::load(simd, &self.registers[STATE]);
        for dying in &self.registers[STATE + 1..STATE + self.outputs.len()] {
            live = live & !Rows::load(simd, dying);
        }
        let (low, high) = live.west().add(live, live.east());
        for (field, here) in [live.west(), live, live.east(), low, high].into_iter().enumerate() {
            self.registers[field] = here.above().spill();
            self.registers[FIELDS.len() + field] = here.spill();
            self.registers[2 * FIELDS.len() + field] = here.below().spill();
        }
    }

    #[inline(always)]
    fn run_gates<S: Simd>(&mut self, simd: S) {
        let (registers, first) = (&mut self.registers[..], STATE + self.outputs.len());
        for (target, &Instruction { operator, a, b }) in (first..).zip(&self.instructions) {
            let (a, b) = (Rows::load(simd, &registers[a]), Rows::load(simd, &registers[b]));
            registers[target] = match operator {
                Operator::And => a & b,
                Operator::Or => a | b,
                Operator::Xor => a ^ b,
                Operator::Not => !a,
            }
            .spill();
        }
        for (bit, &output) in self.outputs.iter().enumerate() {
            registers[STATE + bit] = registers[output];
        }
    }
}
