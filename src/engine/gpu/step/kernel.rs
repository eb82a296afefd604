//! Fills in `shaders/step/step.wgsl.jinja` for one rule and one shape.

use minijinja::context;

use super::shape::{KernelShape, RowExchange};
use crate::engine::circuits::RuleCircuit;
use crate::engine::template;
use crate::gpu::{Shader, wgsl};
use crate::rule::{Background, Rule, Surface, Topology};

const TEMPLATE: &str =
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/step/step.wgsl.jinja"));

/// A kernel in which each workgroup steps one tile.
pub(in crate::engine::gpu) struct StepKernel {
    pub tile_rows: u32,
    /// The most generations in one step.
    pub depth: u32,
    pub shader: Shader,
    /// The contents of the shader's `branches` buffer, if the rule is a decision tree.
    pub branches: Option<Vec<u32>>,
}

/// Writes the circuit as the WGSL functions that the template calls.
fn functions(circuit: &RuleCircuit) -> String {
    let gates = &circuit.gates;
    let mut text = String::new();
    for (part, near, word) in [("block", "NearBlock", "vec4u"), ("halo", "NearHalo", "u32")] {
        let rows = format!("above: {near}, here: {near}, below: {near}");
        let array = format!("array<{word}, HELD>");
        text += &gates.function(&format!("live_{part}(state: {array})"), word, circuit.live);
        let next = format!("next_{part}({rows}, state: {array})");
        text += &gates.array_function(&next, word, &array, &circuit.next);
        if let Some(walls) = circuit.walls {
            text += &gates.function(&format!("wall_{part}(state: {array})"), word, walls.is_wall);
            text += &gates.function(&format!("beside_{part}({rows})"), word, walls.is_beside);
        }
    }
    text
}

impl StepKernel {
    pub fn of_circuit(rule: &Rule, circuit: &RuleCircuit, shape: KernelShape) -> Self {
        let planes = rule.planes();
        let held = circuit.state.len() as u32;
        let shape = shape.fitted(held, circuit.cost);
        // No cell ever reaches the edge of an unbounded plane's grid.
        let topology = rule.topology();
        let has_dead_edges =
            topology.surface() == Surface::Plane && topology != Topology::UNBOUNDED;
        let step = render(
            TEMPLATE,
            context! {
                lanes => shape.lanes,
                rows => shape.rows,
                depth => shape.depth(),
                planes,
                held,
                // Only under a table can a dead cell turn to a state above 1.
                born_planes => if rule.table().is_some() { planes } else { 1 },
                has_walls => circuit.walls.is_some(),
                shares_sums => circuit.needs_only_sums && shape.exchange == RowExchange::Workgroup,
                has_dead_edges => has_dead_edges.to_string(),
                background_alternates => (rule.background() == Background::Alternating).to_string(),
                circuit => functions(circuit),
            },
        );
        let exchange = match shape.exchange {
            RowExchange::Subgroup => wgsl!("step/exchange_subgroup"),
            RowExchange::Workgroup => wgsl!("step/exchange_workgroup"),
        };
        let shader = Shader { name: "step", source: [&step, exchange].join("\n").into() };
        Self { tile_rows: shape.tile_rows(), depth: shape.depth(), shader, branches: None }
    }
}

/// Fills in a step kernel's template, and appends the WGSL that all step kernels share.
pub(super) fn render(template: &str, values: minijinja::Value) -> String {
    let own = template::render(template, values);
    own + "\n" + wgsl!("step/changes", "step/wake", "step/lists", "common/topology", "common/grid")
}
