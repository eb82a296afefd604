//! Runs a rule's circuit gate by gate, each on 32×32 cells.

use fearless_simd::Simd;

use super::life::add;
use super::routine::Routine;
use super::rows::{Rows, Spilled};
use crate::engine::circuits::{FIELDS, ROWS, RuleCircuit, Wire};
use crate::rule::{Background, Rule};

/// The registers begin with the [`FIELDS`] of each of the [`ROWS`], and then the circuit's state.
const STATE: usize = ROWS.len() * FIELDS.len();

/// Sets the fields of the three rows, taking the result of a routine for their live cells.
#[inline(always)]
fn spread<S: Simd>(simd: S, routine: &Routine, registers: &mut [Spilled]) {
    routine.run(simd, registers);
    let live = Rows::load(simd, &registers[routine.outputs()[0]]);
    let [low, high] = add(live.west(), live, live.east());
    for (field, here) in [live.west(), live, live.east(), low, high].into_iter().enumerate() {
        registers[field] = here.above().spill();
        registers[FIELDS.len() + field] = here.spill();
        registers[2 * FIELDS.len() + field] = here.below().spill();
    }
}

pub(in crate::engine) struct Interpreter {
    live: Routine,
    next: Routine,
    /// The two wires of [`RuleCircuit::walls`].
    walls: Option<[Routine; 2]>,
    registers: Vec<Spilled>,
    background_alternates: bool,
    /// Under a rule whose empty space flashes, registers hold true cells and callers the difference.
    is_inverted: bool,
}

impl Interpreter {
    pub fn new(rule: &Rule, mut circuit: RuleCircuit) -> Self {
        let mut inputs = circuit.neighbour_inputs();
        inputs.extend(&circuit.state);
        let planes = rule.planes() as usize;
        let mut registers = 0;
        let mut routine = |outputs: &[Wire]| {
            let routine = Routine::new(&circuit.gates, &inputs, outputs);
            registers = routine.registers().max(registers);
            routine
        };
        Self {
            live: routine(&[circuit.live]),
            next: routine(&circuit.next[..planes]),
            walls: circuit
                .walls
                .map(|walls| [routine(&[walls.is_wall]), routine(&[walls.is_beside])]),
            registers: vec![Spilled::EMPTY; registers],
            background_alternates: rule.background() == Background::Alternating,
            is_inverted: false,
        }
    }

    pub fn planes(&self) -> usize {
        self.next.outputs().len()
    }

    /// Takes one plane of some cells, whose generation perhaps `is_odd`. The lowest must come first.
    #[inline(always)]
    pub fn set_plane<S: Simd>(&mut self, simd: S, bit: usize, rows: Rows<S>, is_odd: bool) {
        let planes = self.planes();
        let registers = &mut self.registers[..];
        self.is_inverted = self.background_alternates && is_odd;
        registers[STATE + bit] = if self.is_inverted { !rows } else { rows }.spill();
        if let Some([is_wall, is_beside]) = self.walls.as_ref().filter(|_| bit + 1 == planes) {
            spread(simd, is_wall, registers);
            is_beside.run(simd, registers);
            registers[STATE + planes] = registers[is_beside.outputs()[0]];
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S) {
        let registers = &mut self.registers[..];
        spread(simd, &self.live, registers);
        self.next.run(simd, registers);
        for (bit, &output) in self.next.outputs().iter().enumerate() {
            registers[STATE + bit] = registers[output];
        }
        self.is_inverted ^= self.background_alternates;
    }

    #[inline(always)]
    pub fn plane<S: Simd>(&self, simd: S, bit: usize) -> Rows<S> {
        let rows = Rows::load(simd, &self.registers[STATE + bit]);
        if self.is_inverted { !rows } else { rows }
    }
}
