//! HashLife's base case, which steps four leaves in the quickest way that the rule allows.

use fearless_simd::{Level, Simd, dispatch};

use super::lookup_stepper::LookupStepper;
use crate::cells::{Bitmap, Leaf, NodeId, StoreHandle};
use crate::engine::circuits::RuleCircuit;
use crate::engine::simd::{RowsInterpreter, SimdRows};
use crate::rule::Rule;

enum LeafMethod {
    /// Life, whose circuit is compiled in.
    Life,
    Circuit(Box<RowsInterpreter>),
    /// A rule with no circuit and up to 16 states.
    Lookup(LookupStepper<1>),
    /// A rule with no circuit and more than 16 states.
    WideLookup(LookupStepper<2>),
}

pub(super) struct LeafStepper {
    instruction_set: Level,
    method: LeafMethod,
}

impl LeafStepper {
    pub fn new(rule: &Rule, instruction_set: Level) -> Self {
        let method = match RuleCircuit::of(rule) {
            _ if rule.is_life() => LeafMethod::Life,
            Some(circuit) => LeafMethod::Circuit(RowsInterpreter::new(rule, circuit).into()),
            None if rule.planes() <= 4 => LeafMethod::Lookup(LookupStepper::new(rule)),
            None => LeafMethod::WideLookup(LookupStepper::new(rule)),
        };
        Self { instruction_set, method }
    }

    /// Returns the centre of four leaves after up to eight `generations`, or None if the store has
    /// no room for it. `is_odd` is the parity of the starting generation.
    pub fn step(
        &mut self,
        store: &mut StoreHandle,
        leaves: [NodeId; 4],
        generations: u32,
        is_odd: bool,
    ) -> Option<NodeId> {
        let set = self.instruction_set;
        match &mut self.method {
            LeafMethod::Life => {
                let centre = dispatch!(set, simd => {
                    life(SimdRows::of_plane(simd, store, leaves, 0), generations)
                });
                store.leaf(&[centre])
            }
            LeafMethod::Circuit(interpreter) => {
                let mut centre = Leaf::default();
                dispatch!(set, simd => {
                    interpret(simd, interpreter, store, leaves, generations, is_odd, &mut centre)
                });
                store.leaf(&centre.0[..interpreter.planes()])
            }
            LeafMethod::Lookup(stepper) => {
                store.leaf(dispatch!(set, _ => stepper.run(store, leaves, generations)))
            }
            LeafMethod::WideLookup(stepper) => {
                store.leaf(dispatch!(set, _ => stepper.run(store, leaves, generations)))
            }
        }
    }
}

#[inline(always)]
fn life<S: Simd>(mut cells: SimdRows<S>, generations: u32) -> Bitmap {
    for _ in 0..generations {
        cells = cells.life();
    }
    cells.centre()
}

#[inline(always)]
fn interpret<S: Simd>(
    simd: S,
    interpreter: &mut RowsInterpreter,
    store: &StoreHandle,
    leaves: [NodeId; 4],
    generations: u32,
    is_odd: bool,
    centre: &mut Leaf,
) {
    for bit in 0..interpreter.planes() {
        interpreter.set_plane(simd, bit, SimdRows::of_plane(simd, store, leaves, bit), is_odd);
    }
    for _ in 0..generations {
        interpreter.step(simd);
    }
    for bit in 0..interpreter.planes() {
        centre.0[bit] = interpreter.plane(simd, bit).centre();
    }
}
