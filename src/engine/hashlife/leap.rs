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
use crate::cells::{LEAF_LEVEL, Memo, NodeId, StoreHandle};

/// The number of nodes that are computed between looks at the clock. It exceeds the levels that a
/// leap can have, so every attempt gets further than the one before.
const NODES_PER_CHECK: u32 = 128;
/// Marks a node that a thread is working on. A mark left by an interruption only reorders work.
const IN_PROGRESS: Memo = Memo { result: NodeId::EMPTY, leap: u32::MAX };

#[derive(Clone, Copy)]
pub(super) struct Leap {
    /// The node whose centre is wanted. Its level is at least `exponent + 2`.
    pub node: NodeId,
    pub level: u32,
    /// The leap is 2^exponent generations long.
    pub exponent: u32,
    /// Whether the leap starts at an odd generation, under a rule where that matters.
    pub is_odd: bool,
    pub deadline: Instant,
}

/// Where a leap stood when the time or the room ran out.
#[derive(Default)]
pub(super) struct Interruption {
    /// The nodes that were in use. If they and their results are kept, no finished work is redone.
    pub in_use: Vec<NodeId>,
    /// The share of the work that is done, if all parts were equally hard.
    pub fraction: f64,
}

impl Leap {
    /// Runs one thread's attempt. A thread that visits nodes `backwards` meets the others later.
    pub fn run(
        self,
        store: StoreHandle,
        stepper: &mut LeafStepper,
        backwards: bool,
    ) -> Result<NodeId, Interruption> {
        let countdown = NODES_PER_CHECK;
        let interruption = Interruption::default();
        let mut recursion =
            Recursion { leap: self, store, stepper, backwards, countdown, interruption };
        let results = recursion.results([self.node], self.level, 0.0..1.0);
        results.map(|[result]| result).ok_or(recursion.interruption)
    }
}

struct Recursion<'a> {
    leap: Leap,
    store: StoreHandle<'a>,
    stepper: &'a mut LeafStepper,
    backwards: bool,
    /// The nodes left to compute before the next look at the clock.
    countdown: u32,
    interruption: Interruption,
}

impl Recursion<'_> {
    /// The exponent of the leap at a level. A node can advance by at most a quarter of its side.
    fn exponent_at(&self, level: u32) -> u32 {
        self.leap.exponent.min(level - 2)
    }

    /// The [`Memo::leap`] that marks the results of this leap at a level.
    fn leap_key_at(&self, level: u32) -> u32 {
        1 + 2 * self.exponent_at(level) + u32::from(self.leap.is_odd)
    }

    /// Finds or computes the results of `nodes`, which are a `share` of their parent's work.
    #[inline(always)]
    fn results<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        level: u32,
        share: Range<f64>,
    ) -> Option<[NodeId; N]> {
        // Reading all the memos first lets their waits for memory overlap.
        let leap_key = self.leap_key_at(level);
        let mut results = [NodeId::EMPTY; N];
        let mut unknown = 0_u32;
        for (n, &node) in nodes.iter().enumerate() {
            let memo = self.store.memo(node);
            results[n] = memo.result;
            unknown |= u32::from((memo.leap != leap_key) & (node != NodeId::EMPTY)) << n;
        }
        let mut untried = unknown;
        while unknown != 0 {
            let among = if untried != 0 { untried } else { unknown };
            let n = if self.backwards { among.ilog2() } else { among.trailing_zeros() } as usize;
            let memo = self.store.memo(nodes[n]);
            let can_wait = untried != 0;
            untried &= !(1 << n);
            results[n] = if memo.leap == leap_key {
                memo.result
            } else if memo.leap == IN_PROGRESS.leap && can_wait {
                continue;
            } else if let Some(result) = self.compute(nodes[n], level) {
                result
            } else {
                let finished = (N as u32 - unknown.count_ones()) as f64;
                let done = (finished + self.interruption.fraction) / N as f64;
                self.interruption.fraction = share.start + done * (share.end - share.start);
                self.interruption.in_use.extend(nodes);
                return None;
            };
            unknown &= !(1 << n);
        }
        Some(results)
    }

    fn compute(&mut self, node: NodeId, level: u32) -> Option<NodeId> {
        let children = self.store.children(node);
        let exponent = self.exponent_at(level);
        let result = if level == LEAF_LEVEL + 1 {
            self.stepper.step(&mut self.store, children, 1 << exponent, self.leap.is_odd)
        } else {
            self.countdown = self.countdown.checked_sub(1).or_else(|| self.check_clock())?;
            self.store.remember(node, IN_PROGRESS);
            self.subdivide(children, level - 1, exponent == level - 2)
        }?;
        self.store.remember(node, Memo { result, leap: self.leap_key_at(level) });
        Some(result)
    }

    #[cold]
    fn check_clock(&self) -> Option<u32> {
        (Instant::now() < self.leap.deadline).then_some(NODES_PER_CHECK)
    }

    /// Advances nine overlapping nodes of `level`, whose results form four nodes. If the leap
    /// `has_second_half`, those four are advanced too; otherwise their centres are taken.
    #[inline(always)]
    fn subdivide(
        &mut self,
        children: [NodeId; 4],
        level: u32,
        has_second_half: bool,
    ) -> Option<NodeId> {
        let [nw, ne, sw, se] = children;
        let store = &mut self.store;
        let a = store.children(nw);
        let b = store.children(ne);
        let c = store.children(sw);
        let d = store.children(se);
        let [north, west, middle, east, south] = store.join([
            [a[1], b[0], a[3], b[2]],
            [a[2], a[3], c[0], c[1]],
            [a[3], b[2], c[1], d[0]],
            [b[2], b[3], d[0], d[1]],
            [c[1], d[0], c[3], d[2]],
        ])?;
        let nine = [nw, north, ne, west, middle, east, sw, south, se];
        let share = if has_second_half { 0.5 } else { 1.0 };
        let r = self.results(nine, level, 0.0..share)?;

        let four_at = |n: usize| [r[n], r[n + 1], r[n + 3], r[n + 4]];
        let fours = [four_at(0), four_at(1), four_at(3), four_at(4)];
        let result =
            if has_second_half { self.advance(fours, level) } else { self.crop(fours, level) };
        self.note_in_use(nine, result)
    }

    /// Joins the results of four nodes, each of which is given by its children.
    #[inline(always)]
    fn advance(&mut self, fours: [[NodeId; 4]; 4], level: u32) -> Option<NodeId> {
        let four = self.store.join(fours)?;
        let children = self.results(four, level, 0.5..1.0)?;
        let node = self.store.join([children]);
        self.note_in_use(four, node.map(|[node]| node))
    }

    /// Joins the centres of four nodes, each of which is given by its children.
    fn crop(&mut self, fours: [[NodeId; 4]; 4], level: u32) -> Option<NodeId> {
        let store = &mut self.store;
        let children = if level == LEAF_LEVEL + 1 {
            let mut centre = |n: usize| self.stepper.step(store, fours[n], 0, false);
            [centre(0)?, centre(1)?, centre(2)?, centre(3)?]
        } else {
            let inner = |four: [NodeId; 4]| array::from_fn(|n| store.children(four[n])[3 - n]);
            store.join(fours.map(inner))?
        };
        store.join([children]).map(|[node]| node)
    }

    /// Passes `result` on. If it is None, records that `nodes` were in use.
    #[inline(always)]
    fn note_in_use<const N: usize>(
        &mut self,
        nodes: [NodeId; N],
        result: Option<NodeId>,
    ) -> Option<NodeId> {
        if result.is_none() {
            self.interruption.in_use.extend(nodes);
        }
        result
    }
}
