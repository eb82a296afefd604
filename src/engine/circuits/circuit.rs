//! Boolean circuits that work on many cells at once. They become WGSL, or routines for the CPU.

use std::fmt::Write;

use rustc_hash::FxHashMap;

/// The output of a gate, which carries one bit for each of many cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Wire(usize);

pub(crate) const ZERO: Wire = Wire(0);
pub(crate) const ONE: Wire = Wire(1);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Gate {
    /// An input, named by its WGSL expression.
    Input(String),
    Zero,
    Not(Wire),
    Binary(Wire, char, Wire),
}

/// Gates in an order in which they can be computed. Equal gates are shared, and constants folded.
#[derive(Clone)]
pub(crate) struct Circuit {
    gates: Vec<Gate>,
    known: FxHashMap<Gate, Wire>,
}

impl Circuit {
    pub fn new() -> Self {
        let mut circuit = Self { gates: Vec::new(), known: FxHashMap::default() };
        circuit.gate(Gate::Zero);
        circuit.gate(Gate::Not(ZERO));
        circuit
    }

    fn gate(&mut self, gate: Gate) -> Wire {
        *self.known.entry(gate).or_insert_with_key(|gate| {
            self.gates.push(gate.clone());
            Wire(self.gates.len() - 1)
        })
    }

    pub fn input(&mut self, expression: impl Into<String>) -> Wire {
        self.gate(Gate::Input(expression.into()))
    }

    /// The elements of a WGSL array as inputs, which form a number with its lowest bit first.
    pub fn number(&mut self, array: &str, bits: u32) -> Vec<Wire> {
        (0..bits).map(|bit| self.input(format!("{array}[{bit}]"))).collect()
    }

    pub fn not(&mut self, a: Wire) -> Wire {
        match self.gates[a.0] {
            Gate::Not(inner) => inner,
            _ => self.gate(Gate::Not(a)),
        }
    }

    pub fn and(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (ZERO, _) => ZERO,
            (a, b) if a == ONE || a == b => b,
            (a, b) => self.gate(Gate::Binary(a, '&', b)),
        }
    }

    pub fn or(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (a, b) if a == ONE || b == ONE => ONE,
            (a, b) if a == ZERO || a == b => b,
            (a, b) => self.gate(Gate::Binary(a, '|', b)),
        }
    }

    pub fn xor(&mut self, a: Wire, b: Wire) -> Wire {
        match (a.min(b), a.max(b)) {
            (a, b) if a == b => ZERO,
            (ZERO, b) => b,
            (ONE, b) => self.not(b),
            (a, b) => self.gate(Gate::Binary(a, '^', b)),
        }
    }

    pub fn and_not(&mut self, a: Wire, b: Wire) -> Wire {
        let not_b = self.not(b);
        self.and(a, not_b)
    }

    pub fn any(&mut self, wires: &[Wire]) -> Wire {
        wires.iter().fold(ZERO, |any, &wire| self.or(any, wire))
    }

    /// `when_set` where `choice` is set, and `when_clear` elsewhere.
    pub fn select(&mut self, choice: Wire, when_clear: Wire, when_set: Wire) -> Wire {
        match (when_clear, when_set) {
            _ if when_clear == when_set => when_set,
            (_, ONE) => self.or(choice, when_clear),
            (ONE, _) => {
                let not_chosen = self.not(choice);
                self.or(not_chosen, when_set)
            }
            _ if self.gates[when_set.0] == Gate::Not(when_clear) => self.xor(choice, when_clear),
            _ => {
                let set = self.and(choice, when_set);
                let clear = self.and_not(when_clear, choice);
                self.or(set, clear)
            }
        }
    }

    /// A full adder, which returns the low and the high bit of `a + b + c`.
    pub fn add_bits(&mut self, a: Wire, b: Wire, c: Wire) -> (Wire, Wire) {
        let odd = self.xor(a, b);
        let both = self.and(a, b);
        let carried = self.and(odd, c);
        (self.xor(odd, c), self.or(both, carried))
    }

    /// The sum of two equally long numbers, without the last carry.
    pub fn add(&mut self, a: &[Wire], b: &[Wire]) -> Vec<Wire> {
        let mut carry = ZERO;
        let bit = |(&a, &b)| {
            let sum;
            (sum, carry) = self.add_bits(a, b, carry);
            sum
        };
        a.iter().zip(b).map(bit).collect()
    }

    pub fn at_least(&mut self, number: &[Wire], limit: u32) -> Wire {
        if limit >> number.len() != 0 {
            return ZERO;
        }
        number.iter().enumerate().fold(ONE, |lower_bits, (bit, &wire)| match limit >> bit & 1 {
            1 => self.and(wire, lower_bits),
            _ => self.or(wire, lower_bits),
        })
    }

    /// The gates that `outputs` depend on, in order.
    pub fn needed(&self, outputs: &[Wire]) -> Vec<Wire> {
        let mut needed = vec![false; self.gates.len()];
        outputs.iter().for_each(|wire| needed[wire.0] = true);
        for index in (0..needed.len()).rev() {
            match self.gates[index] {
                Gate::Not(a) if needed[index] => needed[a.0] = true,
                Gate::Binary(a, _, b) if needed[index] => (needed[a.0], needed[b.0]) = (true, true),
                _ => {}
            }
        }
        (0..needed.len()).filter(|&index| needed[index]).map(Wire).collect()
    }

    /// The number of two-input gates that `outputs` need. A `not` is free in most instruction sets.
    pub fn cost(&self, outputs: &[Wire]) -> usize {
        let needed = self.needed(outputs);
        needed.iter().filter(|wire| matches!(self.gates[wire.0], Gate::Binary(..))).count()
    }

    pub fn gate_of(&self, wire: Wire) -> &Gate {
        &self.gates[wire.0]
    }

    /// The source of a WGSL function that computes on the type `word` and returns one wire.
    pub fn function(&self, signature: &str, word: &str, output: Wire) -> String {
        let body = self.body(word, &[output]);
        format!("fn {signature} -> {word} {{\n{body}    return g{};\n}}\n", output.0)
    }

    /// Like [`Self::function`], but returns several wires. `array` is the whole return type.
    pub fn array_function(
        &self,
        signature: &str,
        word: &str,
        array: &str,
        outputs: &[Wire],
    ) -> String {
        let body = self.body(word, outputs);
        let names: Vec<String> = outputs.iter().map(|wire| format!("g{}", wire.0)).collect();
        let names = names.join(", ");
        format!("fn {signature} -> {array} {{\n{body}    return {array}({names});\n}}\n")
    }

    fn body(&self, word: &str, outputs: &[Wire]) -> String {
        let mut text = String::new();
        for Wire(index) in self.needed(outputs) {
            let value = match &self.gates[index] {
                Gate::Input(expression) => expression.clone(),
                Gate::Zero => format!("{word}()"),
                Gate::Not(a) => format!("~g{}", a.0),
                Gate::Binary(a, operator, b) => format!("g{} {operator} g{}", a.0, b.0),
            };
            _ = writeln!(text, "    let g{index} = {value};");
        }
        text
    }
}
