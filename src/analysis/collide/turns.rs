//! The rotations and reflections that a rule treats alike. Hexagonal cells have twelve, most of
//! which are no [`Orientation`] of a square.

use super::contacts::NextStates;
use crate::geometry::{Orientation, Point};
use crate::rule::{Lattice, Rule};

/// A rotation or a reflection about the origin, given by where it takes (1, 0) and (0, 1).
#[derive(Clone, Copy)]
pub(super) struct Turn([Point; 2]);

impl Turn {
    /// A sixth of a full turn of hexagonal cells.
    const SIXTH: Self = Self([Point::ONE, Point::NEG_X]);

    pub fn apply(self, point: Point) -> Point {
        self.0[0] * point.x + self.0[1] * point.y
    }

    /// The turns under which `rule` is the same, starting with the one that does nothing.
    pub fn all_for(rule: &Rule) -> Vec<Self> {
        if rule.lattice() != Lattice::Hexagonal {
            let turn = |it: Orientation| Self(Point::AXES.map(|axis| it.apply(axis, Point::ONE)));
            return Orientation::all().filter(|&it| rule.is_symmetric(it)).map(turn).collect();
        }
        let rotate = |turn: &Self| Some(Self(turn.0.map(|axis| Self::SIXTH.apply(axis))));
        let rotations = |first| std::iter::successors(Some(Self(first)), rotate).take(6);
        let turns = [Point::AXES, [Point::Y, Point::X]].into_iter().flat_map(rotations);
        let rules = [0, 1].map(|generation| NextStates::new(rule, generation));
        turns.filter(|turn| rules.iter().all(|it| it.is_same_under(|at| turn.apply(at)))).collect()
    }
}
