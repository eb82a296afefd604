//! The period and displacement of a repeating pattern, and its kind, speed and apgcode.

use super::cell_list::CellList;
use crate::geometry::{Orientation, Point};
use crate::pattern::apgcode_of;
use crate::rule::{Rule, Surface};

/// The longest side that a phase may have, in cells, for its object to get an apgcode. The code of
/// a larger object would run to pages.
const MAX_CODED_SIDE: i64 = 256;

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

/// How a pattern repeats: after `period` generations it is itself again, moved by `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Cycle {
    pub period: u64,
    pub displacement: Point,
}

impl Cycle {
    /// The cycle that takes `earlier` to `later` in `period` generations, if they are the same
    /// cells apart from position. On a torus, the displacement is the shortest that fits.
    pub(super) fn between(
        earlier: &CellList,
        later: &CellList,
        period: u64,
        rule: &Rule,
    ) -> Option<Self> {
        let topology = rule.topology();
        let displacement = match topology.surface() {
            Surface::Torus { .. } => displacement_on_torus(earlier, later, rule),
            // Other grids look the same only along an unbounded axis, whose size is 0.
            _ => earlier.displacement_to(later).filter(|&by| by * topology.size() == Point::ZERO),
        }?;
        let same_background = period.is_multiple_of(rule.background().period());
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
        let divides_both = |n: &u64| far.is_multiple_of(*n) && self.period.is_multiple_of(*n);
        let gcd = (1..=far).rev().find(divides_both)?;
        let cells = if far == gcd { String::new() } else { (far / gcd).to_string() };
        Some(match self.period / gcd {
            1 => format!("{cells}c {direction}"),
            generations => format!("{cells}c/{generations} {direction}"),
        })
    }

    /// Catagolue's name for the object with these `phases`. Of the encodings of every phase in
    /// every orientation, it uses the shortest, and of those the first in alphabetical order.
    pub(super) fn apgcode(self, phases: &[CellList], rule: &Rule) -> Option<String> {
        if rule.states() > 2 || rule.lattice().is_triangular() || !phases.iter().all(fits_apgcode) {
            return None;
        }
        let turns: Vec<_> = Orientation::all().filter(|&turn| rule.is_symmetric(turn)).collect();
        let codes = phases
            .iter()
            .map(CellList::to_cells)
            .flat_map(|phase| turns.iter().map(move |&turn| apgcode_of(&phase.turned(turn))));
        let code = codes.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b)))?;
        Some(match self.kind() {
            ObjectKind::StillLife => format!("xs{}_{code}", phases[0].len()),
            ObjectKind::Oscillator => format!("xp{}_{code}", self.period),
            ObjectKind::Spaceship => format!("xq{}_{code}", self.period),
        })
    }
}

pub(super) fn fits_apgcode(phase: &CellList) -> bool {
    phase.bounds().is_some_and(|bounds| bounds.size().max_element() <= MAX_CODED_SIDE)
}

fn displacement_on_torus(earlier: &CellList, later: &CellList, rule: &Rule) -> Option<Point> {
    let topology = rule.topology();
    let &(first, first_state) = earlier.first().filter(|_| earlier.len() == later.len())?;
    // The torus is centred on the origin, so wrapping a displacement like a cell makes it shortest.
    let matches = later.iter().filter(|&&(_, state)| state == first_state);
    let mut candidates: Vec<Point> =
        matches.filter_map(|&(cell, _)| topology.resolve(cell - first)).collect();
    candidates.sort_by_key(|displacement| displacement.abs().element_sum());
    candidates.into_iter().find(|&displacement| {
        let is_in_later = |&(cell, state): &(Point, u8)| {
            topology.resolve(cell + displacement).is_some_and(|cell| later.get(cell) == state)
        };
        rule.lattice().is_invariant_under(displacement) && earlier.iter().all(is_in_later)
    })
}
