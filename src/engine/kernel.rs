//! Completes `shaders/step.wgsl` for one rule and one shape.

use super::circuit::Circuit;
use super::shape::{Shape, Trade};
use super::synthesis;
use crate::gpu::{Shader, wgsl};
use crate::rule::{Background, Local, Rule, Surface, Topology};

pub(super) struct StepKernel {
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

        // No cell ever reaches the edge of an unbounded plane's grid.
        let topology = rule.topology();
        let has_dead_edges =
            topology.surface() == Surface::Plane && topology != Topology::UNBOUNDED;
        let mut source = format!(
            "const LANES: i32 = {};\nconst ROWS: i32 = {};\nconst DEPTH: i32 = {};\n\
             const PLANES: i32 = {planes};\nconst HAS_DEAD_EDGES: bool = {has_dead_edges};\n\
             const BACKGROUND_ALTERNATES: bool = {};\n",
            shape.lanes,
            shape.rows,
            shape.depth(),
            rule.background() == Background::Alternating,
        );
        source += wgsl!("grid", "lists");
        source += match shape.trade {
            Trade::Subgroup => wgsl!("trade_subgroup"),
            Trade::Workgroup => wgsl!("trade_workgroup"),
        };
        source += &unroll(wgsl!("step"), shape.rows, planes);
        for (part, near, word) in [("block", "NearBlock", "vec4u"), ("halo", "NearHalo", "u32")] {
            let state = format!("state: array<{word}, PLANES>");
            source += &circuit.function(&format!("live_{part}({state})"), word, live);
            let signature =
                format!("next_{part}(above: {near}, here: {near}, below: {near}, {state})");
            source += &circuit.array_function(&signature, word, &next);
        }
        Self { shape, shader: Shader { name: "step", source: source.into() } }
    }
}

/// Writes out each run of `//@` lines for every row `$r`.
///
/// `//@once` stands only in the first row, `//@row` in each, and `//@plane` once for each plane `$p`.
fn unroll(frame: &str, rows: u32, planes: u32) -> String {
    let lines: Vec<&str> = frame.lines().collect();
    let is_repeated = |line: &str| line.trim_start().starts_with("//@");
    let mut text = String::new();
    for run in lines.chunk_by(|a, b| is_repeated(a) && is_repeated(b)) {
        if !is_repeated(run[0]) {
            text += &format!("{}\n", run[0]);
            continue;
        }
        for (row, line) in (0..rows).flat_map(|row| run.iter().map(move |line| (row, line))) {
            let (indent, rest) = line.split_once("//@").expect("the line is marked");
            let (marker, code) = rest.split_once(' ').expect("code follows the marker");
            let copies = match marker {
                "once" => u32::from(row == 0),
                "row" => 1,
                _ => planes,
            };
            let below = if row + 1 < rows { "live(row$r1)" } else { "traded.below" };
            for plane in 0..copies {
                let values = [
                    ("$r2", row + 2),
                    ("$r1", row + 1),
                    ("$r", row),
                    ("$p", plane),
                    ("$last", rows - 1),
                ];
                let code =
                    values.iter().fold(code.replace("$below", below), |code, (name, value)| {
                        code.replace(name, &value.to_string())
                    });
                text += &format!("{indent}{}\n", code.trim_start());
            }
        }
    }
    text
}
