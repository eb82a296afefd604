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
/// The width and the height of a tile, in cells.
pub(super) const TILE: Point = Point::new(32, 4);
/// A box sees that a soup has settled if the period of its ash divides this.
const PERIOD: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct BoxShape {
    /// The width and height of the box, in cells. It is a power of two.
    pub side: u32,
    /// The number of invocations in the workgroup.
    lanes: u32,
    /// Whether the cells are in a storage buffer, and not in workgroup memory.
    is_in_storage: bool,
}

impl BoxShape {
    pub const SMALL: Self = Self { side: 128, lanes: 32, is_in_storage: false };
    pub const LARGE: Self = Self { side: 512, lanes: 64, is_in_storage: true };
    /// The most cells that a soup may have before a box leaves it to the CPU.
    pub const MAX_POPULATION: usize = 8000;

    /// The boxes to try in turn. Workgroup memory is sure to have room only for two bit planes.
    pub fn all_for(rule: &Rule) -> &'static [Self] {
        if rule.planes() <= 2 { &[Self::SMALL, Self::LARGE] } else { &[Self::LARGE] }
    }

    /// The bytes of storage buffer that the three boards of one box take.
    pub fn storage(self, planes: u32) -> u64 {
        if self.is_in_storage { (3 * planes * self.side * self.side / 8).into() } else { 0 }
    }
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
    let array = "Tile";
    let live_signature = format!("live(state: {array})");
    let next_signature = format!("next(above: Near, here: Near, below: Near, state: {array})");
    let circuit = gates.function(&live_signature, "vec4u", live)
        + &gates.array_function(&next_signature, "vec4u", array, &next);
    let odd_background = if rule.background() == Background::Alternating { u32::MAX } else { 0 };
    let values = context! {
        side => shape.side,
        lanes => shape.lanes,
        is_in_storage => shape.is_in_storage,
        period => PERIOD,
        max_population => BoxShape::MAX_POPULATION,
        planes => rule.planes(),
        odd_background,
        gliders => gliders(rule).into_iter().map(Vec::from).collect::<Vec<_>>(),
        circuit,
    };
    let own = render(TEMPLATE, values);
    let shared = wgsl!("search/board", "search/gliders", "search/ash");
    Shader { name: "soup box", source: [&own, shared].join("\n").into() }
}
