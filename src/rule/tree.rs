//! A rule of any kind on the 3×3 neighbourhood, as a decision tree in which equal branches are shared.

use std::hash::Hash;

use rustc_hash::FxHashMap;

use crate::geometry::{Orientation, Point};

/// The most branches in a tree, counted before equal ones are merged.
pub(super) const MAX_BRANCHES: usize = 1 << 24;

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
#[error("the rule is too intricate to make into a decision tree of up to {MAX_BRANCHES} branches")]
pub(super) struct TooIntricate;

/// Each level asks for the state of one cell, and each of its nodes has a branch for every state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Tree {
    states: usize,
    inputs: Vec<Point>,
    /// The branches of each level's nodes; the first has only the root. A branch holds the place
    /// where its node starts in the next level, or at the last level the next state.
    levels: Vec<Vec<u32>>,
}

/// Numbers things in the order that they are first met.
struct Numbering<T>(FxHashMap<T, u32>);

impl<T: Hash + Eq> Numbering<T> {
    fn new() -> Self {
        Self(FxHashMap::default())
    }

    fn of(&mut self, thing: T) -> u32 {
        let next = self.0.len() as u32;
        *self.0.entry(thing).or_insert(next)
    }

    fn into_list(self) -> Vec<T> {
        let mut things: Vec<_> = self.0.into_iter().collect();
        things.sort_unstable_by_key(|&(_, number)| number);
        things.into_iter().map(|(thing, _)| thing).collect()
    }
}

impl Tree {
    /// Grows a tree from summaries, each of which holds what still matters of the inputs so far.
    ///
    /// `branches` gives a summary's successor for each state of the input with that number.
    pub(super) fn grow<S: Hash + Eq>(
        states: u16,
        inputs: &[Point],
        start: S,
        mut branches: impl FnMut(&S, usize) -> Result<Vec<S>, TooIntricate>,
        outcome: impl Fn(&S) -> u8,
    ) -> Result<Self, TooIntricate> {
        let states = usize::from(states);
        let mut total = 0;
        let mut summaries = vec![start];
        let mut levels = Vec::new();
        for input in 0..inputs.len() {
            total += summaries.len() * states;
            if total > MAX_BRANCHES {
                return Err(TooIntricate);
            }
            let mut next = Numbering::new();
            let mut level = Vec::new();
            for summary in &summaries {
                level.extend(branches(summary, input)?.into_iter().map(|branch| next.of(branch)));
            }
            levels.push(level);
            summaries = next.into_list();
        }
        // Equal nodes are merged from the leaves up.
        let mut targets: Vec<u32> = summaries.iter().map(|last| outcome(last).into()).collect();
        for level in levels.iter_mut().rev() {
            level.iter_mut().for_each(|branch| *branch = targets[*branch as usize]);
            let mut distinct = Numbering::new();
            targets = level.chunks(states).map(|node| distinct.of(node) * states as u32).collect();
            *level = distinct.into_list().concat();
        }
        Ok(Self { states, inputs: inputs.into(), levels })
    }

    /// The same for a rule that is known to be small, with `next` giving one successor at a time.
    pub(super) fn fold<S: Hash + Eq>(
        states: u16,
        inputs: &[Point],
        start: S,
        next: impl Fn(&S, Point, u8) -> S,
        outcome: impl Fn(&S) -> u8,
    ) -> Self {
        let branches = |summary: &S, input: usize| {
            Ok((0..states).map(|state| next(summary, inputs[input], state as u8)).collect())
        };
        Self::grow(states, inputs, start, branches, outcome).expect("built-in rules are small")
    }

    pub fn states(&self) -> u16 {
        self.states as u16
    }

    /// The cell that each level asks about, counted from the centre.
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

    /// Whether a neighbour has the same effect in either state, wherever it stands.
    pub fn are_alike_as_neighbours(&self, a: u8, b: u8) -> bool {
        let levels = self.levels.iter().zip(&self.inputs).filter(|level| *level.1 != Point::ZERO);
        let mut nodes = levels.flat_map(|(level, _)| level.chunks(self.states));
        nodes.all(|node| node[usize::from(a)] == node[usize::from(b)])
    }

    /// Whether a pattern that is turned this way evolves into the turned result.
    ///
    /// It tries every neighbourhood, and so says no where there are too many.
    pub(super) fn is_symmetric(&self, orientation: Orientation) -> bool {
        const MOST_TRIED: usize = 1 << 20;
        let turned = |cell: Point| orientation.apply(cell + 1, Point::splat(3)) - 1;
        let place = |cell: Point| (3 * cell.y + cell.x + 4) as usize;
        let is_alike = |mut number: usize| {
            let mut cells = [0; 9];
            for &input in &self.inputs {
                cells[place(input)] = (number % self.states) as u8;
                number /= self.states;
            }
            self.next(|cell| cells[place(cell)]) == self.next(|cell| cells[place(turned(cell))])
        };
        let all =
            self.states.checked_pow(self.inputs.len() as u32).filter(|&all| all <= MOST_TRIED);
        orientation == Orientation::IDENTITY
            || self.inputs.iter().all(|&input| self.inputs.contains(&turned(input)))
                && all.is_some_and(|all| (0..all).all(is_alike))
    }
}
