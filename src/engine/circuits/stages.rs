//! A rule's decision tree with its levels joined, so that a cell takes few look-ups.

use std::ops::Range;

use crate::rule::DecisionTree;

/// The most branches in a stage of joined levels. A 16-bit key can index this many, and a cache can
/// hold them.
const MAX_STAGE_BRANCHES: usize = 1 << 16;

pub(crate) struct Stages {
    /// The levels of the tree that each stage covers. A stage's key holds the states that its
    /// levels ask for, the first in the lowest bits.
    pub levels: Vec<Range<usize>>,
    /// The look-up table, indexed by node + key and starting from node 0. An entry is the next
    /// stage's node, or in the last stage the next state.
    pub branches: Vec<u32>,
}

impl Stages {
    /// Joins the levels of a tree whose states take `planes` bits.
    pub fn new(tree: &DecisionTree, planes: usize) -> Self {
        let stages = stages(tree, planes);
        let branches = branches(tree, &stages, planes);
        Self { levels: stages.into_iter().map(|stage| stage.levels).collect(), branches }
    }
}

/// Consecutive levels of a tree that take one look-up together.
struct StageLayout {
    levels: Range<usize>,
    nodes: usize,
    /// The number of bits in the stage's key.
    width: usize,
}

fn stages(tree: &DecisionTree, planes: usize) -> Vec<StageLayout> {
    let mut stages: Vec<StageLayout> = Vec::new();
    for (level, branches) in tree.levels().iter().enumerate() {
        match stages.last_mut() {
            Some(last) if last.nodes << (last.width + planes) <= MAX_STAGE_BRANCHES => {
                last.levels.end = level + 1;
                last.width += planes;
            }
            _ => {
                let nodes = branches.len() / usize::from(tree.states());
                stages.push(StageLayout { levels: level..level + 1, nodes, width: planes });
            }
        }
    }
    stages
}

/// Builds [`Stages::branches`]. A key with a state that the rule lacks is never looked up.
fn branches(tree: &DecisionTree, stages: &[StageLayout], planes: usize) -> Vec<u32> {
    let states = usize::from(tree.states());
    let mut all = Vec::new();
    for (number, stage) in stages.iter().enumerate() {
        let end = all.len() + (stage.nodes << stage.width);
        all.extend((0..stage.nodes << stage.width).map(|index: usize| {
            let levels = tree.levels()[stage.levels.clone()].iter().enumerate();
            let reached = levels.fold((index >> stage.width) * states, |node, (n, level)| {
                level[node + (index >> (n * planes) & ((1 << planes) - 1)).min(states - 1)] as usize
            });
            stages.get(number + 1).map_or(reached, |next| end + ((reached / states) << next.width))
                as u32
        }));
    }
    all
}
