//! A circuit as a list of instructions, each of which works on a whole register of cells.
//!
//! An instruction's cost is in its loads and its store, and hardly in its logic. So gates that
//! often go together are fused into one instruction, and registers are reused to stay in the cache.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::u32x16;
use rustc_hash::FxHashMap;

use crate::engine::circuits::{Circuit, Gate, Wire};

/// One bit for each of 512 × `N` cells.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(in crate::engine) struct Register<const N: usize>(pub [[u32; 16]; N]);

impl<const N: usize> Register<N> {
    pub const EMPTY: Self = Self([[0; 16]; N]);
}

/// A function of the operands a, b and c.
#[derive(Clone, Copy)]
enum Operator {
    Copy,
    Not,
    And,
    Or,
    Xor,
    /// a and not b.
    AndNot,
    /// a or not b.
    OrNot,
    Xor3,
    /// (a and b) or c.
    AndOr,
    /// b where a is set, and c elsewhere.
    Select,
}

#[derive(Clone, Copy)]
struct Instruction {
    operator: Operator,
    /// Operands that the operator does not need repeat the first.
    operands: [usize; 3],
    target: usize,
}

#[derive(Clone)]
pub(in crate::engine) struct Routine {
    instructions: Vec<Instruction>,
    outputs: Vec<usize>,
    /// Bit n is set if the routine reads the input in register n.
    reads: u64,
    registers: usize,
}

impl Routine {
    /// Compiles the gates of `outputs`. The `inputs` get the first registers, which are only read.
    pub fn new(circuit: &Circuit, inputs: &[Wire], outputs: &[Wire]) -> Self {
        let mut listing = Listing::new(circuit, inputs, outputs);
        let own_value = |&wire: &Wire| match listing.value_of(wire) {
            input if input < inputs.len() => listing.push(Operator::Copy, [input; 3]),
            value => value,
        };
        let outputs: Vec<usize> = outputs.iter().map(own_value).collect();
        Self::with_registers(listing, &outputs)
    }

    /// Gives each numbered value a register, which is free again after the value's last use.
    fn with_registers(listing: Listing, outputs: &[usize]) -> Self {
        let inputs = listing.inputs.len();
        let mut instructions = listing.instructions;
        let mut last_uses = vec![None; inputs + instructions.len()];
        for (index, instruction) in instructions.iter().enumerate() {
            instruction.operands.iter().for_each(|&value| last_uses[value] = Some(index));
        }
        let reads = (0..inputs).map(|input| u64::from(last_uses[input].is_some()) << input).sum();
        outputs.iter().for_each(|&value| last_uses[value] = None);
        let mut register_of: Vec<usize> = (0..inputs).collect();
        let mut free = Vec::new();
        let mut registers = inputs;
        for (index, instruction) in instructions.iter_mut().enumerate() {
            for value in instruction.operands {
                if value >= inputs && last_uses[value].take_if(|last| *last == index).is_some() {
                    free.push(register_of[value]);
                }
            }
            instruction.operands = instruction.operands.map(|value| register_of[value]);
            instruction.target = free.pop().unwrap_or(registers);
            registers = registers.max(instruction.target + 1);
            register_of.push(instruction.target);
        }
        let outputs = outputs.iter().map(|&value| register_of[value]).collect();
        Self { instructions, outputs, reads, registers }
    }

    pub fn length(&self) -> usize {
        self.instructions.len()
    }

    /// The number of registers that the routine needs, including the inputs.
    pub fn registers(&self) -> usize {
        self.registers
    }

    /// The register that holds each output once the routine has run.
    #[inline(always)]
    pub fn outputs(&self) -> &[usize] {
        &self.outputs
    }

    #[inline(always)]
    pub fn reads(&self, input: usize) -> bool {
        self.reads_any(input..input + 1)
    }

    #[inline(always)]
    pub fn reads_any(&self, inputs: Range<usize>) -> bool {
        self.reads >> inputs.start & ((1 << inputs.len()) - 1) != 0
    }

    #[inline(always)]
    pub fn run<S: Simd, const N: usize>(&self, simd: S, registers: &mut [Register<N>]) {
        for &Instruction { operator, operands: [a, b, c], target } in &self.instructions {
            macro_rules! compute {
                (|$($operand:ident),+| $result:expr) => {
                    for part in 0..N {
                        $(let $operand = u32x16::load_array_ref(simd, &registers[$operand].0[part]);)+
                        registers[target].0[part] = $result.to_array();
                    }
                };
            }
            match operator {
                Operator::Copy => compute!(|a| a),
                Operator::Not => compute!(|a| !a),
                Operator::And => compute!(|a, b| a & b),
                Operator::Or => compute!(|a, b| a | b),
                Operator::Xor => compute!(|a, b| a ^ b),
                Operator::AndNot => compute!(|a, b| a & !b),
                Operator::OrNot => compute!(|a, b| a | !b),
                Operator::Xor3 => compute!(|a, b, c| a ^ b ^ c),
                Operator::AndOr => compute!(|a, b, c| a & b | c),
                Operator::Select => compute!(|a, b, c| (b ^ c) & a ^ c),
            }
        }
    }
}

/// Instructions before registers are allocated. Operands are numbered values: first the inputs,
/// and then the result of each instruction.
struct Listing<'a> {
    circuit: &'a Circuit,
    inputs: &'a [Wire],
    /// How many gates and outputs read each wire.
    readers: FxHashMap<Wire, u32>,
    values: FxHashMap<Wire, usize>,
    instructions: Vec<Instruction>,
}

impl<'a> Listing<'a> {
    fn new(circuit: &'a Circuit, inputs: &'a [Wire], outputs: &[Wire]) -> Self {
        let operands =
            circuit.needed(outputs).into_iter().flat_map(|wire| match *circuit.gate_of(wire) {
                Gate::Binary(a, _, b) => vec![a, b],
                Gate::Not(a) => vec![a],
                Gate::Input(_) | Gate::Zero => Vec::new(),
            });
        let mut readers = FxHashMap::default();
        for wire in operands.chain(outputs.iter().copied()) {
            *readers.entry(wire).or_default() += 1;
        }
        let values = inputs.iter().copied().zip(0..).collect();
        Self { circuit, inputs, readers, values, instructions: Vec::new() }
    }

    fn push(&mut self, operator: Operator, operands: [usize; 3]) -> usize {
        let target = self.inputs.len() + self.instructions.len();
        self.instructions.push(Instruction { operator, operands, target });
        target
    }

    /// Lists the instructions that a wire still needs, and returns the number of its value.
    fn value_of(&mut self, wire: Wire) -> usize {
        if let Some(&value) = self.values.get(&wire) {
            return value;
        }
        let (operator, operands) = match *self.circuit.gate_of(wire) {
            Gate::Input(ref name) => panic!("{name} is not among the routine's inputs"),
            Gate::Zero => (Operator::Xor, [self.inputs[0]; 3]),
            Gate::Not(a) => (Operator::Not, [a; 3]),
            Gate::Binary(a, gate, b) => self.instruction_for(a, gate, b),
        };
        let operands = operands.map(|operand| self.value_of(operand));
        let value = self.push(operator, operands);
        self.values.insert(wire, value);
        value
    }

    /// Chooses the instruction for a gate, fused with the gates that feed it where possible.
    fn instruction_for(&self, a: Wire, gate: char, b: Wire) -> (Operator, [Wire; 3]) {
        let either_way = |join: &dyn Fn(Wire, Wire) -> Option<(Operator, [Wire; 3])>| {
            join(a, b).or_else(|| join(b, a))
        };
        let with_not = |operator| either_way(&|a, b| Some((operator, [a, self.negated(b)?, a])));
        let with_inner = |operator, inner| {
            either_way(&|a, c| {
                let [x, y] = self.operands(a, inner).filter(|_| self.readers[&a] == 1)?;
                Some((operator, [x, y, c]))
            })
        };
        let has_no_negation =
            |&(_, [a, b, _]): &(_, [Wire; 3])| self.negated(a).or(self.negated(b)).is_none();
        match gate {
            '&' => with_not(Operator::AndNot).unwrap_or((Operator::And, [a, b, a])),
            '|' => either_way(&|a, b| Some((Operator::Select, self.selection(a, b)?)))
                .or_else(|| with_not(Operator::OrNot))
                .or_else(|| with_inner(Operator::AndOr, '&').filter(has_no_negation))
                .unwrap_or((Operator::Or, [a, b, a])),
            _ => with_inner(Operator::Xor3, '^').unwrap_or((Operator::Xor, [a, b, a])),
        }
    }

    /// The operands of an [`Operator::Select`] that equals `when_set | when_clear`, if one does.
    fn selection(&self, when_set: Wire, when_clear: Wire) -> Option<[Wire; 3]> {
        let [a, b] = self.operands(when_set, '&')?;
        let [c, d] = self.operands(when_clear, '&')?;
        [[a, b], [b, a]].into_iter().find_map(|[choice, set]| {
            // An adder's carry is its third input where the first two differ, and else the first.
            let is_carry = self.operands(choice, '^') == Some([c, d]);
            let (_, clear) = [(d, c), (c, d)]
                .into_iter()
                .find(|&(other, _)| is_carry || self.negated(other) == Some(choice))?;
            Some([choice, set, clear])
        })
    }

    /// The operands of the gate that drives `wire`, if it is of this `kind` and `wire` is no input.
    fn operands(&self, wire: Wire, kind: char) -> Option<[Wire; 2]> {
        let Gate::Binary(a, gate, b) = *self.circuit.gate_of(wire) else { return None };
        (gate == kind && !self.inputs.contains(&wire)).then_some([a, b])
    }

    /// The operand of the `not` gate that drives `wire`, if there is one.
    fn negated(&self, wire: Wire) -> Option<Wire> {
        if let Gate::Not(inner) = *self.circuit.gate_of(wire) { Some(inner) } else { None }
    }
}
