//! Runs a leap on several threads, and reserves room in the store for the nodes that they add.

use std::thread;

use fearless_simd::Level;

use super::leap::{Interruption, Leap};
use super::stepper::LeafStepper;
use crate::cells::{CellsError, MAX_THREADS, NodeCounts, NodeId, Store};
use crate::engine::simd::instruction_set;
use crate::rule::Rule;

/// An attempt gets room for twice the nodes that the last one made, within these bounds. More would
/// make the index grow long before it must.
const MIN_ROOM: usize = 128;
const MAX_ROOM: usize = 1 << 18;

type Attempt = Result<NodeId, Interruption>;

#[derive(Clone, Copy)]
pub(super) struct WorkerConfig {
    pub instruction_set: Level,
    pub threads: usize,
    /// The number of new branches that is worth starting a thread for.
    pub nodes_per_thread: usize,
}

impl Default for WorkerConfig {
    fn default() -> Self {
        Self { instruction_set: instruction_set(), threads: *MAX_THREADS, nodes_per_thread: 2048 }
    }
}

pub(super) struct Workers {
    config: WorkerConfig,
    rule: Rule,
    /// A stepper for each thread that has been used so far.
    steppers: Vec<LeafStepper>,
    /// The nodes that the last attempt made.
    made: NodeCounts,
}

impl Workers {
    pub fn new(rule: &Rule, config: WorkerConfig) -> Self {
        Self { config, rule: rule.clone(), steppers: Vec::new(), made: NodeCounts::default() }
    }

    /// Works on a leap until it is done or interrupted. The store grows by about `max_bytes` at
    /// most. Fails if the system refuses that memory.
    pub fn attempt(
        &mut self,
        leap: Leap,
        store: &mut Store,
        max_bytes: u64,
    ) -> Result<Attempt, CellsError> {
        let growth = (max_bytes as f64 / store.bytes_of(self.made).max(1) as f64).min(2.0);
        let room_after = |made: usize| ((made as f64 * growth) as usize).clamp(MIN_ROOM, MAX_ROOM);
        let leaves = room_after(self.made.leaves);
        let branches = room_after(self.made.branches);
        let threads = (branches / self.config.nodes_per_thread).clamp(1, self.config.threads);
        let new = || LeafStepper::new(&self.rule, self.config.instruction_set);
        self.steppers.resize_with(threads.max(self.steppers.len()), new);
        let (own, others) = self.steppers.split_first_mut().expect("there is a thread");

        let before = store.counts();
        let result = store.share(NodeCounts { leaves, branches }, |store| {
            thread::scope(|scope| {
                let start = |(number, stepper): (usize, _)| {
                    let help = move || leap.run(store.handle(), stepper, number % 2 == 1);
                    thread::Builder::new().name("hashlife".into()).spawn_scoped(scope, help).ok()
                };
                let helpers: Vec<_> = (1..threads).zip(others).filter_map(start).collect();
                let own = leap.run(store.handle(), own, false);
                let joined =
                    helpers.into_iter().map(|helper| helper.join().expect("a leap does not panic"));
                joined.fold(own, merge_attempts)
            })
        })?;
        let after = store.counts();
        self.made.leaves = after.leaves - before.leaves;
        self.made.branches = after.branches - before.branches;
        Ok(result)
    }
}

/// The result if either thread finished, and otherwise their interruptions combined.
fn merge_attempts(a: Attempt, b: Attempt) -> Attempt {
    match (a, b) {
        (Ok(result), _) | (_, Ok(result)) => Ok(result),
        (Err(a), Err(b)) => Err(Interruption {
            in_use: [a.in_use, b.in_use].concat(),
            fraction: a.fraction.max(b.fraction),
        }),
    }
}
