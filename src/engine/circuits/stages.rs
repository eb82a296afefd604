//! A rule's decision tree with its levels joined, so that a cell takes few look-ups.

use std::ops::Range;

use crate::rule::Tree;

/// Levels are joined into one stage for as long as it has no more branches than this, which a
/// 16-bit key can tell apart and a cache can hold.
const STAGE_BRANCHES: usize = 1 << 16;

pub(crate) struct Stages {
    /// The levels of the tree that each stage passes. Its key holds the states that they ask for,
    /// the first in the lowest bits.
    pub levels: Vec<Range<usize>>,
    /// Indexed by a node and a key added together, starting from node 0. An entry is the next
    /// stage's node, or after the last stage the next state.
    pub branches: Vec<u32>,
}

impl Stages {
    /// For a tree whose states take so many `planes`.
    pub fn new(tree: &Tree, planes: usize) -> Self {
        let stages = stages(tree, planes);
        let branches = branches(tree, &stages, planes);
        Self { levels: stages.into_iter().map(|stage| stage.levels).collect(), branches }
    }
}

/// Levels of a tree that are passed in one look-up.
struct Stage {
    levels: Range<usize>,
    nodes: usize,
    /// The bits of its key.
    width: usize,
}

fn stages(tree: &Tree, planes: usize) -> Vec<Stage> {
    let mut stages: Vec<Stage> = Vec::new();
    for (level, branches) in tree.levels().iter().enumerate() {
        match stages.last_mut() {
            Some(last) if last.nodes << (last.width + planes) <= STAGE_BRANCHES => {
                last.levels.end = level + 1;
                last.width += planes;
            }
            _ => {
                let nodes = branches.len() / usize::from(tree.states());
                stages.push(Stage { levels: level..level + 1, nodes, width: planes });
            }
        }
    }
    stages
}

/// The [`Stages::branches`]. A key with a state that the rule lacks is never asked for.
fn branches(tree: &Tree, stages: &[Stage], planes: usize) -> Vec<u32> {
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
