//! HashLife's base case: four leaves, stepped in the quickest way that the rule allows.

use fearless_simd::{Level, Simd, dispatch};

use super::interpreter::Interpreter;
use super::rows::Rows;
use super::walker::Walker;
use crate::cells::{Bitmap, Id, StoreHandle};
use crate::engine::rule_circuit::RuleCircuit;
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
        let life = Rule::default();
        let is_life = rule.states() == 2
            && rule.local().zip(life.local()).is_some_and(|(a, b)| a.is_same_as(b));
        let method = match RuleCircuit::of(rule) {
            _ if is_life => Method::Life,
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
                dispatch!(self.instruction_set, simd => interpreter.run(simd, store, leaves, generations, is_odd));
                store.leaf(&interpreter.centre)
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
        let (low, high) = cells.west().add(cells, cells.east());
        let (ones, carry) = low.above().add(low, low.below());
        let (twos, fours) = high.above().add(high, high.below());
        // With the centre, the sum is 3, or it is 4 and the centre is alive.
        let has_one_two = carry ^ twos;
        cells = (ones & has_one_two & !fours) | (!ones & cells & !has_one_two & (carry ^ fours));
    }
    cells.centre()
}
