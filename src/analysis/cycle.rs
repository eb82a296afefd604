//! How a pattern comes back to itself, and what that is called.

use super::shape::Shape;
use crate::geometry::{Orientation, Point};
use crate::pattern::apgcode_of;
use crate::rule::{Background, Rule, Surface};

/// The longest side of a phase that still gets an apgcode, which would otherwise run to pages.
pub(super) const MAX_CODED_SIDE: i64 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum ObjectKind {
    Spaceship,
    Oscillator,
    StillLife,
}

impl ObjectKind {
    pub const ALL: [Self; 3] = [Self::Spaceship, Self::Oscillator, Self::StillLife];

    pub fn plural(self) -> String {
        format!("{}s", self.name())
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::StillLife => "still life",
            Self::Oscillator => "oscillator",
            Self::Spaceship => "spaceship",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub period: u64,
    pub displacement: Point,
}

impl Cycle {
    /// How far `later` has moved, if it is `earlier` again cell for cell, `period` generations on.
    ///
    /// On a torus, that is the shortest way.
    pub(super) fn between(
        earlier: &Shape,
        later: &Shape,
        period: u64,
        rule: &Rule,
    ) -> Option<Self> {
        let topology = rule.topology();
        let displacement = match topology.surface() {
            Surface::Torus { .. } => way_on_torus(earlier, later, rule),
            // Other grids look the same only along an unbounded axis.
            _ => earlier.way_to(later).filter(|&way| way * topology.size() == Point::ZERO),
        }?;
        let same_background =
            rule.background() != Background::Alternating || period.is_multiple_of(2);
        (same_background && rule.lattice().is_invariant_under(displacement))
            .then_some(Self { period, displacement })
    }

    pub fn kind(self) -> ObjectKind {
        match self {
            _ if self.displacement != Point::ZERO => ObjectKind::Spaceship,
            Self { period: 1, .. } => ObjectKind::StillLife,
            _ => ObjectKind::Oscillator,
        }
    }

    /// A spaceship's speed as Life people write it, such as `c/4 diagonal`.
    pub fn speed(self) -> Option<String> {
        let distance = self.displacement.abs().as_u64vec2();
        let far = distance.max_element();
        let near = distance.min_element();
        let direction = match near {
            _ if far == 0 => return None,
            0 => "orthogonal",
            _ if near == far => "diagonal",
            _ => return Some(format!("({far},{near})c/{} oblique", self.period)),
        };
        let common =
            (1..=far).rev().find(|n| far.is_multiple_of(*n) && self.period.is_multiple_of(*n))?;
        let unless_one = |n: u64, text: String| if n == 1 { String::new() } else { text };
        let cells = far / common;
        let time = self.period / common;
        Some(format!(
            "{}c{} {direction}",
            unless_one(cells, cells.to_string()),
            unless_one(time, format!("/{time}"))
        ))
    }

    /// Catagolue's name for the object with these `phases`: its shortest, then first, encoding.
    pub(super) fn apgcode(self, phases: &[Shape], rule: &Rule) -> Option<String> {
        let is_small = |phase: &Shape| {
            phase.bounds().is_some_and(|b| b.size().max_element() <= MAX_CODED_SIDE)
        };
        if rule.states() > 2 || rule.lattice().is_triangular() || !phases.iter().all(is_small) {
            return None;
        }
        let allowed = |&turn: &Orientation| rule.is_symmetric(turn);
        let turns: Vec<Orientation> = Orientation::all().filter(allowed).collect();
        let codes = phases
            .iter()
            .map(Shape::to_cells)
            .flat_map(|phase| turns.iter().map(move |&turn| apgcode_of(&phase.turned(turn))));
        let code = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?;
        Some(match self.kind() {
            ObjectKind::StillLife => format!("xs{}_{code}", phases[0].len()),
            ObjectKind::Oscillator => format!("xp{}_{code}", self.period),
            ObjectKind::Spaceship => format!("xq{}_{code}", self.period),
        })
    }
}

fn way_on_torus(earlier: &Shape, later: &Shape, rule: &Rule) -> Option<Point> {
    let topology = rule.topology();
    let &(first, state) = earlier.first().filter(|_| earlier.len() == later.len())?;
    let fits = |&way: &Point| {
        let is_there = |&(cell, state): &(Point, u8)| {
            topology.resolve(cell + way).is_some_and(|cell| later.get(cell) == state)
        };
        rule.lattice().is_invariant_under(way) && earlier.iter().all(is_there)
    };
    // A way is a cell of the torus itself, which is centred on the origin.
    let ways = later
        .iter()
        .filter(|cell| cell.1 == state)
        .filter_map(|&(cell, _)| topology.resolve(cell - first));
    let mut ways: Vec<Point> = ways.collect();
    ways.sort_by_key(|way| way.abs().element_sum());
    ways.into_iter().find(fits)
}
