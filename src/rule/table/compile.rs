//! Turns a list of transitions into a decision tree.
//!
//! A node stands for the transitions that the cells so far have matched, in the table's order. Each
//! is cut down to its *tail*, the conditions on the cells still to come, so that many paths meet in
//! the same node. Under `permute`, a cell may meet any one of a tail's conditions, so permutations
//! never have to be listed.

use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::table_section::{StateSet, TableLine, TableSymmetry, TransitionTable};
use crate::geometry::Point;
use crate::rule::tree::{DecisionTree, Interner, TreeTooLarge};

// These limits bound the time and the memory. Each order of the cells is given up within a fifth
// of a second, and if both fail the table is matched on demand.
/// The most work, where a unit is one look at a tail.
const MAX_WORK: usize = 1 << 25;
const MAX_DISTINCT_TAILS: usize = 1 << 18;
const MAX_TAILS_IN_NODES: usize = 1 << 23;

/// The number of the condition that every state meets.
const ANY: u32 = 0;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct TableTail {
    /// The conditions' numbers, the next cell's first. Those beyond the last cell are [`ANY`].
    conditions: [u32; 9],
    output: u8,
}

struct Compiler {
    states: Vec<u8>,
    conditions: Interner<StateSet>,
    tails: Interner<TableTail>,
    nodes: Interner<Rc<[u32]>>,
    work: usize,
    tails_in_nodes: usize,
}

impl Compiler {
    /// Every arrangement of every transition, and then the defaults that leave a cell as it is.
    fn all_tails(&mut self, table: &TransitionTable) -> Result<Vec<TableTail>, TreeTooLarge> {
        let neighbours = table.cells.len() - 1;
        let mut tails = Vec::new();
        let all_states = StateSet::of(self.states.iter().copied());
        self.conditions.number(all_states);
        let transition_counts = table.lines.iter().map(TableLine::transition_count);
        if transition_counts.fold(0, usize::saturating_add) > MAX_DISTINCT_TAILS {
            return Err(TreeTooLarge);
        }
        for transition in table.lines.iter().flat_map(|line| line.transitions(all_states)) {
            let mut conditions = [ANY; 9];
            for (condition, states) in conditions[..=neighbours].iter_mut().zip(transition.inputs) {
                *condition = self.conditions.number(states);
            }
            if table.symmetry == TableSymmetry::Permute {
                conditions[1..=neighbours].sort_unstable();
            }
            let output = transition.output;
            let arranged = table.symmetry.arrangements(conditions, neighbours).into_iter();
            tails.extend(arranged.map(|conditions| TableTail { conditions, output }));
            if tails.len() > MAX_DISTINCT_TAILS {
                return Err(TreeTooLarge);
            }
        }
        for &output in &self.states {
            let mut conditions = [ANY; 9];
            conditions[0] = self.conditions.number(StateSet::of([output]));
            tails.push(TableTail { conditions, output });
        }
        Ok(tails)
    }

    /// The branches of `node`. The next cell may meet any of a tail's first `choices` conditions.
    fn branches(&mut self, node: u32, choices: usize) -> Result<Vec<u32>, TreeTooLarge> {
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
        let asked: FxHashSet<u32> = options.iter().map(|&(condition, _)| condition).collect();
        let mut branches = vec![0; self.states.len()];
        self.work += 4 * branches.len();
        for class in self.classes(asked) {
            let example = class.iter().next().expect("no class is empty");
            let met = options.iter().filter(|&&(asks, _)| self.conditions.get(asks).has(example));
            let branch = self.node_of(met.map(|&(_, rest)| rest).collect());
            class.iter().for_each(|state| branches[usize::from(state)] = branch);
            self.work += options.len();
            if self.work > MAX_WORK
                || self.tails_in_nodes > MAX_TAILS_IN_NODES
                || self.tails.values.len() > MAX_DISTINCT_TAILS
            {
                return Err(TreeTooLarge);
            }
        }
        Ok(branches)
    }

    /// The groups of states that none of these `conditions` tells apart.
    fn classes(&self, conditions: FxHashSet<u32>) -> Vec<StateSet> {
        let mut classes = vec![*self.conditions.get(ANY)];
        for condition in conditions {
            let states = *self.conditions.get(condition);
            classes = classes.into_iter().flat_map(|class| class.split_by(states)).collect();
        }
        classes
    }

    /// The number of the node with these `tails`. Tails that can make no difference are dropped
    /// and the rest are put in a standard order, so that equivalent lists give the same node.
    fn node_of(&mut self, mut tails: Vec<u32>) -> u32 {
        let tail = |number: &u32| self.tails.get(*number);
        if let Some(certain) = tails.iter().position(|number| tail(number).conditions == [ANY; 9]) {
            let last = tails[certain];
            let output = tail(&last).output;
            let differing = tails[..certain].iter().rposition(|other| tail(other).output != output);
            tails.truncate(differing.map_or(0, |index| index + 1));
            tails.push(last);
        }
        // Hashing and sorting a tail cost more than looking at it.
        self.work += 4 * tails.len();
        let mut seen = FxHashSet::default();
        tails.retain(|&number| seen.insert(number));
        tails.chunk_by_mut(|a, b| tail(a).output == tail(b).output).for_each(<[_]>::sort_unstable);
        let length = tails.len();
        let before = self.nodes.values.len();
        let node = self.nodes.number(tails.into());
        self.tails_in_nodes += length * (self.nodes.values.len() - before);
        node
    }
}

/// Whether the tree asks for the centre's state before or after its neighbours' states.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum CentreOrder {
    /// The better order where each transition is for one state of the centre, as most are.
    First,
    /// The better order where transitions are for any centre. It saves a subtree for each state.
    Last,
}

pub(super) fn compile(table: &TransitionTable) -> Result<DecisionTree, TreeTooLarge> {
    compile_with(table, CentreOrder::First)
        .or_else(|TreeTooLarge| compile_with(table, CentreOrder::Last))
}

pub(super) fn compile_with(
    table: &TransitionTable,
    centre: CentreOrder,
) -> Result<DecisionTree, TreeTooLarge> {
    let mut compiler = Compiler {
        states: (0..table.states).map(|state| state as u8).collect(),
        conditions: Interner::new(),
        tails: Interner::new(),
        nodes: Interner::new(),
        work: 0,
        tails_in_nodes: 0,
    };
    // Nodes with no conditions left are numbered first, so that each one's number is its output.
    for output in compiler.states.clone() {
        let certain = compiler.tails.number(TableTail { conditions: [ANY; 9], output });
        compiler.node_of(vec![certain]);
    }
    let tails = compiler.all_tails(table)?;
    let is_permuted = table.symmetry == TableSymmetry::Permute;
    // A cell that no transition looks at is asked about last, where the tree is narrow.
    let is_ignored = |place: usize| tails.iter().all(|tail| tail.conditions[place] == ANY);
    let mut order: [usize; 9] = std::array::from_fn(|place| place);
    order.sort_by_key(|&place| !is_permuted && is_ignored(place));
    let cells = table.cells.len();
    let neighbours = if centre == CentreOrder::First { 1..cells } else { 0..cells - 1 };
    if centre == CentreOrder::Last {
        order[..cells].rotate_left(1);
    }
    let inputs: Vec<Point> = order[..cells].iter().map(|&place| table.cells[place]).collect();
    let reordered = |tail: TableTail| TableTail {
        conditions: order.map(|place| tail.conditions[place]),
        ..tail
    };
    let root = tails.into_iter().map(|tail| compiler.tails.number(reordered(tail))).collect();
    let root = compiler.node_of(root);
    let branches = |&node: &u32, input: usize| {
        let is_any_neighbour = is_permuted && neighbours.contains(&input);
        compiler.branches(node, if is_any_neighbour { neighbours.end - input } else { 1 })
    };
    DecisionTree::build(table.states, &inputs, root, branches, |&node| node as u8)
}
