//! Runs a rule's circuit gate by gate, each on 32×32 cells.

use fearless_simd::Simd;

use super::life::add;
use super::routine::Routine;
use super::rows::{SimdRows, SpilledRows};
use crate::engine::circuits::{FIELDS, ROWS, RuleCircuit, Wire};
use crate::rule::{Background, Rule};

/// The first register of the cells' state. Before it come the [`FIELDS`] of each of the [`ROWS`].
const STATE: usize = ROWS.len() * FIELDS.len();

/// Runs a routine that tells which cells are live, and fills the three rows' fields from it.
#[inline(always)]
fn fill_neighbour_registers<S: Simd>(simd: S, routine: &Routine, registers: &mut [SpilledRows]) {
    routine.run(simd, registers);
    let live = SimdRows::load(simd, &registers[routine.outputs()[0]]);
    let [low, high] = add(live.west(), live, live.east());
    for (field, here) in [live.west(), live, live.east(), low, high].into_iter().enumerate() {
        registers[field] = here.above().spill();
        registers[FIELDS.len() + field] = here.spill();
        registers[2 * FIELDS.len() + field] = here.below().spill();
    }
}

pub(in crate::engine) struct RowsInterpreter {
    live: Routine,
    next: Routine,
    /// The routines for `is_wall` and `is_beside` of [`RuleCircuit::walls`].
    walls: Option<[Routine; 2]>,
    registers: Vec<SpilledRows>,
    background_alternates: bool,
    /// Whether an alternating background is alive now. Registers then hold the true cells, while
    /// callers give and get the difference from the background.
    is_inverted: bool,
}

impl RowsInterpreter {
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
        let walls = circuit.walls.map(|walls| [walls.is_wall, walls.is_beside]);
        Self {
            live: routine(&[circuit.live]),
            next: routine(&circuit.next[..planes]),
            walls: walls.map(|wires| wires.map(|wire| routine(&[wire]))),
            registers: vec![SpilledRows::EMPTY; registers],
            background_alternates: rule.background() == Background::Alternating,
            is_inverted: false,
        }
    }

    pub fn planes(&self) -> usize {
        self.next.outputs().len()
    }

    /// Sets one bit plane of the cells, lowest first. `is_odd` is the parity of their generation.
    #[inline(always)]
    pub fn set_plane<S: Simd>(&mut self, simd: S, bit: usize, rows: SimdRows<S>, is_odd: bool) {
        let planes = self.planes();
        let registers = &mut self.registers[..];
        self.is_inverted = self.background_alternates && is_odd;
        registers[STATE + bit] = if self.is_inverted { !rows } else { rows }.spill();
        if let Some([is_wall, is_beside]) = self.walls.as_ref().filter(|_| bit + 1 == planes) {
            fill_neighbour_registers(simd, is_wall, registers);
            is_beside.run(simd, registers);
            registers[STATE + planes] = registers[is_beside.outputs()[0]];
        }
    }

    #[inline(always)]
    pub fn step<S: Simd>(&mut self, simd: S) {
        let registers = &mut self.registers[..];
        fill_neighbour_registers(simd, &self.live, registers);
        self.next.run(simd, registers);
        for (bit, &output) in self.next.outputs().iter().enumerate() {
            registers[STATE + bit] = registers[output];
        }
        self.is_inverted ^= self.background_alternates;
    }

    #[inline(always)]
    pub fn plane<S: Simd>(&self, simd: S, bit: usize) -> SimdRows<S> {
        let rows = SimdRows::load(simd, &self.registers[STATE + bit]);
        if self.is_inverted { !rows } else { rows }
    }
}
