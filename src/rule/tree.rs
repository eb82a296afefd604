//! A rule of any kind on the 3×3 neighbourhood, as a decision tree whose equal nodes are shared.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::geometry::{Orientation, Point};

/// The most branches that a tree may have, counted before equal nodes are merged.
pub(super) const MAX_BRANCHES: usize = 1 << 24;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule is too intricate to make into a decision tree of up to {MAX_BRANCHES} branches")]
pub(super) struct TreeTooLarge;

/// A tree whose levels each ask for one cell's state. Each node has a branch for every state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct DecisionTree {
    states: usize,
    inputs: Vec<Point>,
    /// The branches of each level's nodes. The first level has only the root. A branch holds the
    /// index at which its node starts in the next level, or, in the last level, the next state.
    levels: Vec<Vec<u32>>,
}

/// A list of distinct values, which are known by their numbers in it.
pub(super) struct Interner<T> {
    pub values: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Interner<T> {
    pub fn new() -> Self {
        Self { values: Vec::new(), numbers: FxHashMap::default() }
    }

    /// The number of `value`, which is added to the list if it is new.
    pub fn number(&mut self, value: T) -> u32 {
        *self.numbers.entry(value).or_insert_with_key(|value| {
            self.values.push(value.clone());
            self.values.len() as u32 - 1
        })
    }

    pub fn get(&self, number: u32) -> &T {
        &self.values[number as usize]
    }
}

impl DecisionTree {
    /// Builds a tree from the root down. Each node is a summary, of type `S`, of all that still
    /// matters about the inputs so far, so paths with equal summaries meet in one node.
    ///
    /// `branches` takes a summary and an input's index, and gives the next summary for each state
    /// of that input. `outcome` turns a summary of all the inputs into the centre's next state.
    pub(super) fn build<S: Clone + Eq + Hash>(
        states: u16,
        inputs: &[Point],
        start: S,
        mut branches: impl FnMut(&S, usize) -> Result<Vec<S>, TreeTooLarge>,
        outcome: impl Fn(&S) -> u8,
    ) -> Result<Self, TreeTooLarge> {
        let states = usize::from(states);
        let mut total = 0;
        let mut summaries = vec![start];
        let mut levels = Vec::new();
        for input in 0..inputs.len() {
            total += summaries.len() * states;
            if total > MAX_BRANCHES {
                return Err(TreeTooLarge);
            }
            let mut next = Interner::new();
            let mut level = Vec::new();
            for summary in &summaries {
                level.extend(branches(summary, input)?.into_iter().map(|to| next.number(to)));
            }
            levels.push(level);
            summaries = next.values;
        }
        // Equal nodes are merged from the leaves up.
        let mut targets: Vec<u32> = summaries.iter().map(|last| outcome(last).into()).collect();
        for level in levels.iter_mut().rev() {
            level.iter_mut().for_each(|branch| *branch = targets[*branch as usize]);
            let mut nodes = Interner::new();
            targets = level.chunks(states).map(|node| nodes.number(node) * states as u32).collect();
            *level = nodes.values.concat();
        }
        Ok(Self { states, inputs: inputs.into(), levels })
    }

    /// Like [`Self::build`], for a rule that is known to fit. `next` adds one cell to a summary.
    pub(super) fn fold<S: Clone + Eq + Hash>(
        states: u16,
        inputs: &[Point],
        start: S,
        next: impl Fn(&S, Point, u8) -> S,
        outcome: impl Fn(&S) -> u8,
    ) -> Self {
        let branches = |summary: &S, input: usize| {
            Ok((0..states).map(|state| next(summary, inputs[input], state as u8)).collect())
        };
        Self::build(states, inputs, start, branches, outcome).expect("built-in rules are small")
    }

    pub fn states(&self) -> u16 {
        self.states as u16
    }

    /// The cell that each level asks about, as an offset from the centre.
    pub fn inputs(&self) -> &[Point] {
        &self.inputs
    }

    pub fn levels(&self) -> &[Vec<u32>] {
        &self.levels
    }

    /// The centre's next state, given the `state` of each of the inputs.
    pub fn next(&self, state: impl Fn(Point) -> u8) -> u8 {
        let follow = |node: u32, (level, &input): (&Vec<u32>, &Point)| {
            level[node as usize + usize::from(state(input))]
        };
        self.levels.iter().zip(&self.inputs).fold(0, follow) as u8
    }

    /// Whether states `a` and `b` have the same effect on the centre from every neighbour's place.
    pub fn are_alike_as_neighbours(&self, a: u8, b: u8) -> bool {
        let levels = self.levels.iter().zip(&self.inputs).filter(|&(_, &at)| at != Point::ZERO);
        let mut nodes = levels.flat_map(|(level, _)| level.chunks(self.states));
        nodes.all(|node| node[usize::from(a)] == node[usize::from(b)])
    }

    /// Whether rotating or mirroring a pattern by `orientation` commutes with stepping.
    ///
    /// Every neighbourhood is tried, so the answer is `false` if there are too many to try.
    pub(super) fn is_symmetric(&self, orientation: Orientation) -> bool {
        const MOST_TRIED: usize = 1 << 20;
        let oriented = |cell: Point| orientation.apply(cell + 1, Point::splat(3)) - 1;
        let place = |cell: Point| (3 * cell.y + cell.x + 4) as usize;
        let is_alike = |mut number: usize| {
            let mut cells = [0; 9];
            for &input in &self.inputs {
                cells[place(input)] = (number % self.states) as u8;
                number /= self.states;
            }
            self.next(|cell| cells[place(cell)]) == self.next(|cell| cells[place(oriented(cell))])
        };
        let cases = self.states.checked_pow(self.inputs.len() as u32);
        orientation == Orientation::IDENTITY
            || self.inputs.iter().all(|&input| self.inputs.contains(&oriented(input)))
                && cases.is_some_and(|cases| cases <= MOST_TRIED && (0..cases).all(is_alike))
    }
}
