//! The recursion: a node's centre, a power of two generations on.
//!
//! A leap can stop at any moment by unwinding. All that it has worked out is remembered in the
//! nodes, so starting it again gets back to the same place in a few hundred lookups. That is how
//! it is cut into portions, cancelled, and held still while the store grows or is collected.
//!
//! Threads need no queue of tasks. Each makes the whole leap, marks the node that it is working on,
//! and leaves marked nodes until last. By then they are done, or it helps with their parts.

use std::array;
use std::ops::Range;
use std::time::Instant;

use super::stepper::LeafStepper;
use crate::cells::{Id, LEAF_LEVEL, Memo, StoreHandle};

/// So many nodes are worked out between looks at the clock. It is more than the levels that a leap
/// can have, so every attempt gets further than the one before.
const NODES_PER_CHECK: u32 = 128;
/// A mark that is left behind by a stop only changes the order of the work.
const UNDER_WAY: Memo = Memo { result: Id::EMPTY, leap: u32::MAX };

#[derive(Clone, Copy)]
pub(super) struct Leap {
    /// The square whose centre is wanted. Its level is at least the exponent and two.
    pub node: Id,
    pub level: u32,
    /// It is 2^exponent generations long.
    pub exponent: u32,
    /// Whether it starts at an odd generation, under a rule where that matters.
    pub is_odd: bool,
    pub deadline: Instant,
}

/// Where a leap stood when the time or the room ran out.
#[derive(Default)]
pub(super) struct Interruption {
    /// The nodes that were in use. With them and their results, no finished part is done again.
    pub in_use: Vec<Id>,
    /// The share of the work that is done, if all parts were equally hard.
    pub fraction: f64,
}

impl Leap {
    /// One thread's attempt. Threads that go `backwards` meet the others later.
    pub fn run(
        self,
        store: StoreHandle,
        stepper: &mut LeafStepper,
        backwards: bool,
    ) -> Result<Id, Interruption> {
        let fuel = NODES_PER_CHECK;
        let stop = Interruption::default();
        let mut descent = Descent { leap: self, store, stepper, backwards, fuel, stop };
        descent
            .results([self.node], self.level, 0.0..1.0)
            .map(|[result]| result)
            .ok_or(descent.stop)
    }
}

struct Descent<'a> {
    leap: Leap,
    store: StoreHandle<'a>,
    stepper: &'a mut LeafStepper,
    backwards: bool,
    fuel: u32,
    stop: Interruption,
}

impl Descent<'_> {
    /// A node can see as far ahead as a quarter of its side.
    fn exponent_at(&self, level: u32) -> u32 {
        self.leap.exponent.min(level - 2)
    }

    /// What the memos of this leap say at that level.
    fn name_at(&self, level: u32) -> u32 {
        1 + 2 * self.exponent_at(level) + u32::from(self.leap.is_odd)
    }

    /// Those of some nodes, which are a certain `share` of their parent's work.
    #[inline(always)]
    fn results<const N: usize>(
        &mut self,
        nodes: [Id; N],
        level: u32,
        share: Range<f64>,
    ) -> Option<[Id; N]> {
        // Reading all the memos first lets their waits for memory overlap.
        let name = self.name_at(level);
        let mut results = [Id::EMPTY; N];
        let mut unknown = 0_u32;
        for (n, &node) in nodes.iter().enumerate() {
            let memo = self.store.memo(node);
            results[n] = memo.result;
            unknown |= u32::from((memo.leap != name) & (node != Id::EMPTY)) << n;
        }
        let mut untried = unknown;
        while unknown != 0 {
            let among = if untried != 0 { untried } else { unknown };
            let n = if self.backwards { among.ilog2() } else { among.trailing_zeros() } as usize;
            let memo = self.store.memo(nodes[n]);
            let can_wait = untried != 0;
            untried &= !(1 << n);
            results[n] = if memo.leap == name {
                memo.result
            } else if memo.leap == UNDER_WAY.leap && can_wait {
                continue;
            } else if let Some(result) = self.work_out(nodes[n], level) {
                result
            } else {
                let done =
                    ((N as u32 - unknown.count_ones()) as f64 + self.stop.fraction) / N as f64;
                self.stop.fraction = share.start + done * (share.end - share.start);
                self.stop.in_use.extend(nodes);
                return None;
            };
            unknown &= !(1 << n);
        }
        Some(results)
    }

    fn work_out(&mut self, node: Id, level: u32) -> Option<Id> {
        let quarters = self.store.quarters(node);
        let exponent = self.exponent_at(level);
        let result = if level == LEAF_LEVEL + 1 {
            self.stepper.step(&mut self.store, quarters, 1 << exponent, self.leap.is_odd)
        } else {
            self.fuel = self.fuel.checked_sub(1).or_else(|| self.refuel())?;
            self.store.remember(node, UNDER_WAY);
            self.subdivide(quarters, level - 1, exponent == level - 2)
        }?;
        self.store.remember(node, Memo { result, leap: self.name_at(level) });
        Some(result)
    }

    #[cold]
    fn refuel(&self) -> Option<u32> {
        (Instant::now() < self.leap.deadline).then_some(NODES_PER_CHECK)
    }

    /// Advances nine overlapping squares of a `level`. If the leap `is_twice_theirs`, it then
    /// advances the four that their results make; otherwise it takes the centres of those.
    #[inline(always)]
    fn subdivide(
        &mut self,
        [nw, ne, sw, se]: [Id; 4],
        level: u32,
        is_twice_theirs: bool,
    ) -> Option<Id> {
        let store = &mut self.store;
        let a = store.quarters(nw);
        let b = store.quarters(ne);
        let c = store.quarters(sw);
        let d = store.quarters(se);
        let [north, west, middle, east, south] = store.join([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ])?;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        let share = if is_twice_theirs { 0.5 } else { 1.0 };
        let r = self.results(nine, level, 0.0..share)?;

        let four_at = |n: usize| [r[n], r[n + 1], r[n + 3], r[n + 4]];
        let fours = [four_at(0), four_at(1), four_at(3), four_at(4)];
        let result =
            if is_twice_theirs { self.advance(fours, level) } else { self.crop(fours, level) };
        self.keeping(nine, result)
    }

    /// The node made of the results of four squares, each given by its quarters.
    #[inline(always)]
    fn advance(&mut self, fours: [[Id; 4]; 4], level: u32) -> Option<Id> {
        let four = self.store.join(fours)?;
        let quarters = self.results(four, level, 0.5..1.0)?;
        let node = self.store.join([quarters]);
        self.keeping(four, node.map(|[node]| node))
    }

    /// The node made of their centres.
    fn crop(&mut self, fours: [[Id; 4]; 4], level: u32) -> Option<Id> {
        let store = &mut self.store;
        let quarters = if level == LEAF_LEVEL + 1 {
            let mut centre = |n: usize| self.stepper.step(store, fours[n], 0, false);
            [centre(0)?, centre(1)?, centre(2)?, centre(3)?]
        } else {
            let inner = |four: [Id; 4]| array::from_fn(|n| store.quarters(four[n])[3 - n]);
            store.join(fours.map(inner))?
        };
        store.join([quarters]).map(|[node]| node)
    }

    /// Notes the nodes that are in use, if there is no `result`.
    #[inline(always)]
    fn keeping<const N: usize>(&mut self, nodes: [Id; N], result: Option<Id>) -> Option<Id> {
        if result.is_none() {
            self.stop.in_use.extend(nodes);
        }
        result
    }
}
