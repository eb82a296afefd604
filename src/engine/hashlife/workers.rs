//! The threads of a leap, and the room that the store must have ready for them.

use std::thread;

use fearless_simd::Level;

use super::leap::{Interruption, Leap};
use super::stepper::LeafStepper;
use crate::cells::{Amount, CellsError, Id, Store, THREADS};
use crate::engine::simd::instruction_set;
use crate::rule::Rule;

/// An attempt gets room for twice the squares that the last one made, within these bounds. More
/// would make the index grow long before it must.
const LEAST_ROOM: usize = 128;
const MOST_ROOM: usize = 1 << 18;

#[derive(Clone, Copy)]
pub(super) struct Cpu {
    pub instruction_set: Level,
    pub threads: usize,
    /// A thread is started only if there is work on so many nodes for it.
    pub nodes_per_thread: usize,
}

impl Default for Cpu {
    fn default() -> Self {
        Self { instruction_set: instruction_set(), threads: *THREADS, nodes_per_thread: 2048 }
    }
}

pub(super) struct Workers {
    cpu: Cpu,
    rule: Rule,
    /// One for each thread that there has been.
    steppers: Vec<LeafStepper>,
    /// The squares that the last attempt made.
    made: Amount,
}

impl Workers {
    pub fn new(rule: &Rule, cpu: Cpu) -> Self {
        Self { cpu, rule: rule.clone(), steppers: Vec::new(), made: Amount::default() }
    }

    /// Works on a leap until it is done, or stops. The store grows by about `most_bytes` at most,
    /// unless the system refuses that.
    pub fn attempt(
        &mut self,
        leap: Leap,
        store: &mut Store,
        most_bytes: u64,
    ) -> Result<Result<Id, Interruption>, CellsError> {
        let growth = (most_bytes as f64 / store.bytes_of(self.made).max(1) as f64).min(2.0);
        let room_after =
            |made: usize| ((made as f64 * growth) as usize).clamp(LEAST_ROOM, MOST_ROOM);
        let room =
            Amount { leaves: room_after(self.made.leaves), nodes: room_after(self.made.nodes) };
        let threads = (room.nodes / self.cpu.nodes_per_thread).clamp(1, self.cpu.threads);
        let new = || LeafStepper::new(&self.rule, self.cpu.instruction_set);
        self.steppers.resize_with(threads.max(self.steppers.len()), new);
        let (own, others) = self.steppers.split_first_mut().expect("there is a thread");

        let before = store.amount();
        let result = store.share(room, |store| {
            thread::scope(|scope| {
                let start = |(number, stepper): (usize, _)| {
                    let help = move || leap.run(store.handle(), stepper, number % 2 == 1);
                    thread::Builder::new().name("hashlife".into()).spawn_scoped(scope, help).ok()
                };
                let helpers: Vec<_> = (1..threads).zip(others).filter_map(start).collect();
                let own = leap.run(store.handle(), own, false);
                let theirs =
                    helpers.into_iter().map(|helper| helper.join().expect("a leap does not panic"));
                theirs.fold(own, better)
            })
        })?;
        let after = store.amount();
        self.made =
            Amount { leaves: after.leaves - before.leaves, nodes: after.nodes - before.nodes };
        Ok(result)
    }
}

fn better(a: Result<Id, Interruption>, b: Result<Id, Interruption>) -> Result<Id, Interruption> {
    a.or_else(|a| {
        b.map_err(|b| Interruption {
            in_use: [a.in_use, b.in_use].concat(),
            fraction: a.fraction.max(b.fraction),
        })
    })
}
