//! Fills in `shaders/step/look_up.wgsl.jinja` for one tree, and lays the tree out for it.

use std::ops::Range;

use minijinja::context;

use super::kernel::{StepKernel, render};
use super::shape::Target;
use crate::engine::synthesis::{FIELDS, ROWS};
use crate::gpu::Shader;
use crate::rule::Tree;

const TEMPLATE: &str =
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/step/look_up.wgsl.jinja"));
const TILE_ROWS: u32 = 64;
/// Levels are joined into one stage for as long as it has no more branches than this, which a
/// 16-bit key can tell apart and a cache can hold.
const STAGE_BRANCHES: usize = 1 << 16;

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
                (last.levels.end, last.width) = (level + 1, last.width + planes);
            }
            _ => {
                let nodes = branches.len() / usize::from(tree.states());
                stages.push(Stage { levels: level..level + 1, nodes, width: planes });
            }
        }
    }
    stages
}

/// The shader's `branches`. A key with a state that the rule lacks is never asked for.
fn branches(tree: &Tree, stages: &[Stage], planes: usize) -> Vec<u32> {
    let (states, mut all) = (usize::from(tree.states()), Vec::new());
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

pub(super) fn kernel(tree: &Tree, planes: u32, target: Target) -> StepKernel {
    // In software, loads are most of the cost, and a lane that goes on down keeps two rows of three.
    let lanes = if target == Target::Software { 8 } else { TILE_ROWS };
    let stages = stages(tree, planes as usize);
    let inputs = tree
        .inputs()
        .iter()
        .map(|at| context!(side => FIELDS[(at.x + 1) as usize], row => ROWS[(at.y + 1) as usize]));
    // With so many inputs, four words at once would spill a real GPU's registers.
    let parts =
        if tree.inputs().len() as u32 * planes > 54 { vec!["xy", "zw"] } else { vec!["xyzw"] };
    let source = render(
        TEMPLATE,
        context! {
            lanes,
            rows => TILE_ROWS / lanes,
            planes,
            parts,
            inputs => inputs.collect::<Vec<_>>(),
            stages => stages.iter().map(|stage| stage.levels.clone().collect()).collect::<Vec<Vec<_>>>(),
        },
    );
    StepKernel {
        tile_rows: TILE_ROWS,
        depth: 1,
        shader: Shader { name: "look up", source: source.into() },
        branches: Some(branches(tree, &stages, planes as usize)),
    }
}
