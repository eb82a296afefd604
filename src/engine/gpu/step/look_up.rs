//! Fills in `shaders/step/look_up.wgsl.jinja` for one rule's decision tree.

use minijinja::context;

use super::kernel::{StepKernel, render};
use crate::engine::circuits::{FIELDS, ROWS, Stages};
use crate::gpu::Shader;
use crate::rule::DecisionTree;

const TEMPLATE: &str =
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/step/look_up.wgsl.jinja"));
const TILE_ROWS: u32 = 64;

pub(super) fn kernel(tree: &DecisionTree, planes: u32) -> StepKernel {
    let stages = Stages::new(tree, planes as usize);
    let places = tree.inputs().iter().map(|&offset| (offset + 1).as_usizevec2());
    let inputs: Vec<_> =
        places.map(|at| context!(side => FIELDS[at.x], row => ROWS[at.y])).collect();
    // With more than 54 input bits, four words at once would spill a real GPU's registers.
    let parts = if inputs.len() as u32 * planes > 54 { vec!["xy", "zw"] } else { vec!["xyzw"] };
    let levels: Vec<Vec<_>> = stages.levels.iter().map(|levels| levels.clone().collect()).collect();
    let values = context!(lanes => TILE_ROWS, planes, parts, inputs, stages => levels);
    let source = render(TEMPLATE, values);
    let shader = Shader { name: "look up", source: source.into() };
    StepKernel { tile_rows: TILE_ROWS, depth: 1, shader, branches: Some(stages.branches) }
}
