//! Turns a list of transitions into a decision tree.
//!
//! A node stands for the transitions that the cells so far have matched, in their order. Each is cut
//! down to its tail, the conditions that are still open, so that many paths meet in the same node.
//! Under `permute`, a cell may meet any one of a tail's conditions, and no permutation is listed.

use std::hash::Hash;
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::transitions::{Line, States, Symmetry, Transitions};
use crate::geometry::Point;
use crate::rule::tree::{TooIntricate, Tree};

/// These bound the time and the memory: the tails that are looked at, distinct, and kept in nodes.
/// Each order of the cells is given up within a fifth of a second, and the table is then matched on demand.
const MAX_WORK: usize = 1 << 25;
const MAX_TAILS: usize = 1 << 18;
const MAX_KEPT: usize = 1 << 23;

/// The number of the condition that every state meets.
const ANY: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Tail {
    /// The next cell's first. Those beyond the last cell are [`ANY`].
    conditions: [u32; 9],
    output: u8,
}

/// Things by their numbers, with equal ones kept once.
struct Pool<T> {
    things: Vec<T>,
    numbers: FxHashMap<T, u32>,
}

impl<T: Clone + Eq + Hash> Pool<T> {
    fn new() -> Self {
        Self { things: Vec::new(), numbers: FxHashMap::default() }
    }

    fn number(&mut self, thing: T) -> u32 {
        *self.numbers.entry(thing).or_insert_with_key(|thing| {
            self.things.push(thing.clone());
            self.things.len() as u32 - 1
        })
    }

    fn get(&self, number: u32) -> &T {
        &self.things[number as usize]
    }
}

struct Compiler {
    states: Vec<u8>,
    conditions: Pool<States>,
    tails: Pool<Tail>,
    nodes: Pool<Rc<[u32]>>,
    work: usize,
    kept: usize,
}

impl Compiler {
    /// Each transition in each of its arrangements, and then those that leave a cell as it is.
    fn arrange(&mut self, table: &Transitions) -> Result<Vec<Tail>, TooIntricate> {
        let neighbours = table.cells.len() - 1;
        let mut tails = Vec::new();
        let all_states = States::of(self.states.iter().copied());
        self.conditions.number(all_states);
        if table.lines.iter().map(Line::bindings).fold(0, usize::saturating_add) > MAX_TAILS {
            return Err(TooIntricate);
        }
        for transition in table.lines.iter().flat_map(|line| line.transitions(all_states)) {
            let mut conditions = [ANY; 9];
            for (condition, &states) in conditions[..=neighbours].iter_mut().zip(&transition.inputs)
            {
                *condition = self.conditions.number(states);
            }
            if table.symmetry == Symmetry::Permute {
                conditions[1..=neighbours].sort_unstable();
            }
            let arranged = table.symmetry.arrangements(conditions, neighbours).into_iter();
            tails.extend(arranged.map(|conditions| Tail { conditions, output: transition.output }));
            if tails.len() > MAX_TAILS {
                return Err(TooIntricate);
            }
        }
        for &output in &self.states {
            let mut conditions = [ANY; 9];
            conditions[0] = self.conditions.number(States::of([output]));
            tails.push(Tail { conditions, output });
        }
        Ok(tails)
    }

    /// A node's branches, where the next cell may meet any of a tail's first so many `choices`.
    fn branches(&mut self, node: u32, choices: usize) -> Result<Vec<u32>, TooIntricate> {
        // Each condition that the cell might meet, and the tail that would then be left.
        let mut options: Vec<(u32, u32)> = Vec::new();
        for &number in self.nodes.get(node).iter() {
            let tail = *self.tails.get(number);
            let is_new = |&n: &usize| n == 0 || tail.conditions[n] != tail.conditions[n - 1];
            for choice in (0..choices).filter(is_new) {
                let mut rest = tail;
                rest.conditions[choice] = ANY;
                rest.conditions[choice..].rotate_left(1);
                options.push((tail.conditions[choice], self.tails.number(rest)));
            }
        }
        let asked: FxHashSet<u32> = options.iter().map(|option| option.0).collect();
        let mut branches = vec![0; self.states.len()];
        self.work += 4 * branches.len();
        for class in self.classes(asked) {
            let example = class.iter().next().expect("no class is empty");
            let met = options.iter().filter(|option| self.conditions.get(option.0).has(example));
            let branch = self.node_of(met.map(|option| option.1).collect());
            class.iter().for_each(|state| branches[usize::from(state)] = branch);
            self.work += options.len();
            if self.work > MAX_WORK || self.kept > MAX_KEPT || self.tails.things.len() > MAX_TAILS {
                return Err(TooIntricate);
            }
        }
        Ok(branches)
    }

    /// The groups of states that none of these `conditions` tells apart.
    fn classes(&self, conditions: FxHashSet<u32>) -> Vec<States> {
        conditions.into_iter().fold(vec![*self.conditions.get(ANY)], |classes, condition| {
            classes
                .into_iter()
                .flat_map(|class| class.split_by(*self.conditions.get(condition)))
                .collect()
        })
    }

    /// Drops the tails that can make no difference, and puts the rest in a standard order.
    fn node_of(&mut self, mut tails: Vec<u32>) -> u32 {
        let tail = |number: &u32| self.tails.get(*number);
        if let Some(certain) = tails.iter().position(|number| tail(number).conditions == [ANY; 9]) {
            let last = tails[certain];
            let output = tail(&tails[certain]).output;
            let rival = tails[..certain].iter().rposition(|number| tail(number).output != output);
            tails.truncate(rival.map_or(0, |rival| rival + 1));
            tails.push(last);
        }
        // Hashing and sorting a tail cost more than looking at it.
        self.work += 4 * tails.len();
        let mut seen = FxHashSet::default();
        tails.retain(|&number| seen.insert(number));
        tails.chunk_by_mut(|a, b| tail(a).output == tail(b).output).for_each(<[_]>::sort_unstable);
        let length = tails.len();
        let before = self.nodes.things.len();
        let node = self.nodes.number(tails.into());
        self.kept += length * (self.nodes.things.len() - before);
        node
    }
}

/// When the tree asks for the state of the cell itself.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Centre {
    /// Best where each transition is for one state, as most are.
    First,
    /// Where they are for any state, this spares a copy of the whole tree for each.
    Last,
}

pub(super) fn compile(table: &Transitions) -> Result<Tree, TooIntricate> {
    compile_with(table, Centre::First).or_else(|TooIntricate| compile_with(table, Centre::Last))
}

pub(super) fn compile_with(table: &Transitions, centre: Centre) -> Result<Tree, TooIntricate> {
    let mut compiler = Compiler {
        states: (0..table.states).map(|state| state as u8).collect(),
        conditions: Pool::new(),
        tails: Pool::new(),
        nodes: Pool::new(),
        work: 0,
        kept: 0,
    };
    // These come first, so a node's number is its outcome once every cell has been asked about.
    for output in compiler.states.clone() {
        let certain = compiler.tails.number(Tail { conditions: [ANY; 9], output });
        compiler.node_of(vec![certain]);
    }
    let tails = compiler.arrange(table)?;
    let is_permuted = table.symmetry == Symmetry::Permute;
    // A cell that no transition looks at is asked about last, where the tree is narrow.
    let mut order: [usize; 9] = std::array::from_fn(|place| place);
    order.sort_by_key(|&place| {
        !is_permuted && tails.iter().all(|tail| tail.conditions[place] == ANY)
    });
    let cells = table.cells.len();
    let neighbours = if centre == Centre::First { 1..cells } else { 0..cells - 1 };
    if centre == Centre::Last {
        order[..cells].rotate_left(1);
    }
    let inputs: Vec<Point> = order[..cells].iter().map(|&place| table.cells[place]).collect();
    let reordered =
        |tail: Tail| Tail { conditions: order.map(|place| tail.conditions[place]), ..tail };
    let root = tails.into_iter().map(|tail| compiler.tails.number(reordered(tail))).collect();
    let root = compiler.node_of(root);
    let branches = |&node: &u32, input: usize| {
        let is_any_neighbour = is_permuted && neighbours.contains(&input);
        compiler.branches(node, if is_any_neighbour { neighbours.end - input } else { 1 })
    };
    Tree::grow(table.states, &inputs, root, branches, |&node| node as u8)
}
