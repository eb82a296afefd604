//! HashLife's base case: four leaves, stepped in the quickest way that the rule allows.

use fearless_simd::{Level, Simd, dispatch};

use super::walker::Walker;
use crate::cells::{Bitmap, Id, Leaf, StoreHandle};
use crate::engine::circuits::RuleCircuit;
use crate::engine::simd::{Interpreter, Rows};
use crate::rule::Rule;

enum Method {
    /// Its circuit is compiled in.
    Life,
    Circuit(Box<Interpreter>),
    /// For up to 16 states, and for more.
    Tree(Walker<1>),
    WideTree(Walker<2>),
}

pub(super) struct LeafStepper {
    instruction_set: Level,
    method: Method,
}

impl LeafStepper {
    pub fn new(rule: &Rule, instruction_set: Level) -> Self {
        let method = match RuleCircuit::of(rule) {
            _ if rule.is_life() => Method::Life,
            Some(circuit) => Method::Circuit(Interpreter::new(rule, circuit).into()),
            None if rule.planes() <= 4 => Method::Tree(Walker::new(rule)),
            None => Method::WideTree(Walker::new(rule)),
        };
        Self { instruction_set, method }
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
        match &mut self.method {
            Method::Life => {
                let centre = dispatch!(self.instruction_set, simd => life(Rows::of_plane(simd, store, leaves, 0), generations));
                store.leaf(&[centre])
            }
            Method::Circuit(interpreter) => {
                let mut centre = Leaf::default();
                dispatch!(self.instruction_set, simd => interpret(simd, interpreter, (store, leaves), generations, is_odd, &mut centre));
                store.leaf(&centre.0[..interpreter.planes()])
            }
            Method::Tree(walker) => store
                .leaf(dispatch!(self.instruction_set, _ => walker.run(store, leaves, generations))),
            Method::WideTree(walker) => store
                .leaf(dispatch!(self.instruction_set, _ => walker.run(store, leaves, generations))),
        }
    }
}

#[inline(always)]
fn life<S: Simd>(mut cells: Rows<S>, generations: u32) -> Bitmap {
    for _ in 0..generations {
        cells = cells.life();
    }
    cells.centre()
}

#[inline(always)]
fn interpret<S: Simd>(
    simd: S,
    interpreter: &mut Interpreter,
    (store, leaves): (&StoreHandle, [Id; 4]),
    generations: u32,
    is_odd: bool,
    centre: &mut Leaf,
) {
    for bit in 0..interpreter.planes() {
        interpreter.set_plane(simd, bit, Rows::of_plane(simd, store, leaves, bit), is_odd);
    }
    for _ in 0..generations {
        interpreter.step(simd);
    }
    for bit in 0..interpreter.planes() {
        centre.0[bit] = interpreter.plane(simd, bit).centre();
    }
}
