//! Fills in `shaders/step/step.wgsl.jinja` for one rule and one shape.

use minijinja::syntax::SyntaxConfig;
use minijinja::{Environment, UndefinedBehavior, context};

use super::shape::{RowExchange, Shape, Target};
use crate::engine::circuit::Circuit;
use crate::engine::synthesis;
use crate::gpu::{Shader, wgsl};
use crate::rule::{Background, Local, Neighbourhood, Rule, Surface, Topology};

const TEMPLATE: &str =
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/step/step.wgsl.jinja"));

pub(in crate::engine::grid) struct StepKernel {
    /// The shape that was asked for, fitted to the rule.
    pub shape: Shape,
    pub shader: Shader,
}

impl StepKernel {
    pub fn new(rule: &Rule, local: &Local, shape: Shape) -> Self {
        let planes = rule.planes();
        let mut circuit = Circuit::new();
        let state = circuit.number("state", planes);
        let live = synthesis::is_live(&mut circuit, &state);
        let lives = synthesis::lives(&mut circuit, local);
        let next = synthesis::next_state(&mut circuit, &state, lives, rule.states());
        let shape = shape.fitted(planes, circuit.cost(&[lives]));

        let mut functions = String::new();
        for (part, near, word) in [("block", "NearBlock", "vec4u"), ("halo", "NearHalo", "u32")] {
            let state = format!("state: array<{word}, PLANES>");
            functions += &circuit.function(&format!("live_{part}({state})"), word, live);
            let signature =
                format!("next_{part}(above: {near}, here: {near}, below: {near}, {state})");
            functions += &circuit.array_function(
                &signature,
                word,
                &format!("array<{word}, {planes}>"),
                &next,
            );
        }
        // No cell ever reaches the edge of an unbounded plane's grid.
        let topology = rule.topology();
        let has_dead_edges =
            topology.surface() == Surface::Plane && topology != Topology::UNBOUNDED;
        let needs_only_sums =
            local.neighbourhood() == Neighbourhood::Moore && local.counts().is_some();
        let step = render(context! {
            lanes => shape.lanes,
            rows => shape.rows,
            depth => shape.depth(),
            planes,
            shares_sums => needs_only_sums && shape.exchange == RowExchange::Workgroup,
            keeps_loaded => shape.target == Target::Software,
            has_dead_edges => has_dead_edges.to_string(),
            background_alternates => (rule.background() == Background::Alternating).to_string(),
            circuit => functions,
        });
        let exchange = match shape.exchange {
            RowExchange::Subgroup => wgsl!("step/exchange_subgroup"),
            RowExchange::Workgroup => wgsl!("step/exchange_workgroup"),
        };
        let shared = wgsl!("step/wake", "step/lists", "common/topology", "common/grid");
        let source = [&step, exchange, shared].join("\n");
        Self { shape, shader: Shader { name: "step", source: source.into() } }
    }
}

fn render(values: minijinja::Value) -> String {
    let mut jinja = Environment::new();
    jinja.set_undefined_behavior(UndefinedBehavior::Strict);
    let syntax = SyntaxConfig::builder().trim_blocks(true).lstrip_blocks(true).build();
    jinja.set_syntax(syntax.expect("the delimiters are the usual ones"));
    jinja.render_str(TEMPLATE, values).expect("the template is valid")
}
