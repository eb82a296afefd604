//! Fills in `shaders/search/box.wgsl.jinja` for one rule and one box.

use minijinja::context;

use crate::cells::Cells;
use crate::engine::circuits::RuleCircuit;
use crate::engine::template::render;
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Shader, wgsl};
use crate::reference;
use crate::rule::{Background, Rule};

const TEMPLATE: &str =
    include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/shaders/search/box.wgsl.jinja"));
/// The most generations that a box runs a soup for before it leaves the soup to the CPU.
const MAX_GENERATIONS: u32 = 10_000;
/// The most cells that a soup may have before the box leaves it to the CPU.
const MAX_POPULATION: u32 = 8000;
/// The most words of cells that a soup leaves for the CPU to classify.
pub(super) const LEFTOVER_WORDS: usize = 128;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoxShape {
    /// The width and height of the box: 128 or 256 cells.
    pub side: u32,
    /// The number of invocations in the workgroup, each of which holds some consecutive rows.
    pub lanes: u32,
}

/// The phases and orientations of Life's glider that move the same way under `rule`. Each is given
/// as its cells, with four bits to a row, and the x and y of its displacement in four generations.
fn gliders(rule: &Rule) -> Vec<[i64; 3]> {
    let first: Cells =
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].map(|cell| (cell.into(), 1)).into_iter().collect();
    let life = Rule::default();
    let pair = [reference::step(&first, &life, 0), first];
    let phases = pair.iter().flat_map(|phase| Orientation::all().map(|turn| phase.turned(turn)));
    let glider = |phase: Cells| {
        let is_alike = (1..=4)
            .all(|n| reference::run(&phase, rule, 0, n) == reference::run(&phase, &life, 0, n));
        let cells = phase.to_vec().iter().map(|(cell, _)| 1 << (4 * cell.y + cell.x)).sum();
        let heading = reference::run(&phase, &life, 0, 4).bounds().map_or(Point::ZERO, Rect::min);
        is_alike.then_some([cells, heading.x, heading.y])
    };
    phases.filter_map(glider).collect()
}

pub(super) fn shader(rule: &Rule, shape: BoxShape) -> Shader {
    let RuleCircuit { gates, live, next, .. } =
        RuleCircuit::of(rule).expect("a searched rule is a circuit");
    let array = "array<vec4u, PLANES>";
    let live_signature = format!("live(state: {array})");
    let next_signature = format!("next(above: Near, here: Near, below: Near, state: {array})");
    let circuit = gates.function(&live_signature, "vec4u", live)
        + &gates.array_function(&next_signature, "vec4u", array, &next);
    let odd_background = if rule.background() == Background::Alternating { u32::MAX } else { 0 };
    let values = context! {
        side => shape.side,
        lanes => shape.lanes,
        rows => shape.side / shape.lanes,
        planes => rule.planes(),
        odd_background,
        gliders => gliders(rule).into_iter().map(Vec::from).collect::<Vec<_>>(),
        circuit,
    };
    let own = render(TEMPLATE, values);
    let constants = format!(
        "const MAX_GENERATIONS = {MAX_GENERATIONS}u;\n\
         const MAX_POPULATION = {MAX_POPULATION}u;\n\
         const LEFTOVER_WORDS = {LEFTOVER_WORDS}u;\n"
    );
    let shared = wgsl!("search/board", "search/gliders", "search/ash", "common/random");
    Shader { name: "soup box", source: [&own, &constants, shared].join("\n").into() }
}
