//! The recursion: a node's centre, a power of two generations on.
//!
//! A leap can stop at any moment by unwinding. All that it has worked out is remembered in the
//! nodes, so starting it again gets back to the same place in a few hundred lookups. That is how
//! it is cut into portions, cancelled, and held still for garbage collection.

use std::time::Instant;

use super::stepper::LeafStepper;
use crate::cells::{Id, LEAF_LEVEL, Memo, Store};

/// So many nodes are worked out between looks at the clock and the memory. It is more than the
/// levels that a leap can have, so every attempt gets further than the one before.
const NODES_PER_CHECK: u32 = 128;

/// Where a leap stood when it stopped.
#[derive(Default)]
pub(super) struct Interruption {
    /// The nodes that were in use. With them and their results, no finished part is done again.
    pub in_use: Vec<Id>,
    /// The share of the work that is done, if all parts were equally hard.
    pub fraction: f64,
}

pub(super) struct Leap<'a> {
    pub store: &'a mut Store,
    pub stepper: &'a mut LeafStepper,
    /// It is 2^exponent generations long.
    pub exponent: u32,
    /// Whether it starts at an odd generation, under a rule where that matters.
    pub is_odd: bool,
    pub deadline: Instant,
    /// It stops once the store takes more.
    pub most_bytes: u64,
}

impl Leap<'_> {
    /// The centre of a `node` whose level is at least the exponent and two.
    pub fn run(self, node: Id, level: u32) -> Result<Id, Interruption> {
        let mut descent =
            Descent { leap: self, fuel: NODES_PER_CHECK, stop: Interruption::default() };
        descent.results([node], level).map(|[result]| result).map_err(|_| descent.stop)
    }
}

struct Descent<'a> {
    leap: Leap<'a>,
    fuel: u32,
    stop: Interruption,
}

impl Descent<'_> {
    /// On an interruption, how many of the nodes are done.
    #[inline(always)]
    fn results<const N: usize>(&mut self, nodes: [Id; N], level: u32) -> Result<[Id; N], usize> {
        // A node can see as far ahead as a quarter of its side.
        let exponent = self.leap.exponent.min(level - 2);
        let leap = 1 + 2 * exponent as u8 + u8::from(self.leap.is_odd);
        // Reading them all first lets their waits for memory overlap.
        let memos = nodes.map(|node| self.leap.store.memo(node));
        let mut results = memos.map(|memo| memo.result);
        for (done, node) in nodes.into_iter().enumerate() {
            if memos[done].leap == leap || node == Id::EMPTY {
                continue;
            }
            let Some(result) = self.work_out(node, level, exponent, leap) else {
                self.stop.in_use.extend(nodes);
                return Err(done);
            };
            results[done] = result;
        }
        Ok(results)
    }

    fn work_out(&mut self, node: Id, level: u32, exponent: u32, leap: u8) -> Option<Id> {
        let (memo, quarters) = (self.leap.store.memo(node), self.leap.store.quarters(node));
        // An equal node may have come up since the caller looked.
        if memo.leap == leap {
            return Some(memo.result);
        }
        let result = if level == LEAF_LEVEL + 1 {
            self.leap.stepper.step(self.leap.store, quarters, 1 << exponent, self.leap.is_odd)
        } else {
            self.fuel = self.fuel.checked_sub(1).or_else(|| self.refuel())?;
            self.subdivide(quarters, level - 1, exponent == level - 2)?
        };
        self.leap.store.remember(node, Memo { result, leap });
        Some(result)
    }

    #[cold]
    fn refuel(&self) -> Option<u32> {
        let Leap { store, deadline, most_bytes, .. } = &self.leap;
        (store.bytes() <= *most_bytes && Instant::now() < *deadline).then_some(NODES_PER_CHECK)
    }

    /// Advances nine overlapping squares of a `level`. If the leap `is_twice_theirs`, it then
    /// advances the four that their results make; otherwise it takes the centres of those.
    #[inline(always)]
    fn subdivide(&mut self, quarters: [Id; 4], level: u32, is_twice_theirs: bool) -> Option<Id> {
        let store = &mut *self.leap.store;
        let [a, b, c, d] = quarters.map(|quarter| store.quarters(quarter));
        let [north, west, middle, east, south] = store.join_all([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ]);
        let [nw, ne, sw, se] = quarters;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        let parts = if is_twice_theirs { 13 } else { 9 };
        let r = self.results(nine, level).map_err(|done| self.note_share(done, parts)).ok()?;

        let fours = [0, 1, 3, 4].map(|n| [r[n], r[n + 1], r[n + 3], r[n + 4]]);
        let Leap { store, stepper, .. } = &mut self.leap;
        let quarters = if is_twice_theirs {
            let four = store.join_all(fours);
            let interrupted = |this: &mut Self, done| {
                this.stop.in_use.extend(nine);
                this.note_share(nine.len() + done, parts);
            };
            self.results(four, level).map_err(|done| interrupted(self, done)).ok()?
        } else if level == LEAF_LEVEL + 1 {
            fours.map(|leaves| stepper.step(store, leaves, 0, false))
        } else {
            let centres = fours.map(|four| store.inner(four));
            store.join_all(centres)
        };
        Some(self.leap.store.join(quarters))
    }

    fn note_share(&mut self, done: usize, parts: usize) {
        self.stop.fraction = (done as f64 + self.stop.fraction) / parts as f64;
    }
}
