//! Finds the range of rules in which an object works, from the arrangements in its phases.

use rustc_hash::FxHashSet;

use super::cell_list::CellList;
use crate::geometry::{Point, Rect};
use crate::rule::{Rule, RuleRange, bit_of};

/// The arrangements of 3×3 cells that have been seen in an object's phases.
pub(super) struct SeenArrangements<'a> {
    rule: &'a Rule,
    occurs: [bool; 512],
}

impl<'a> SeenArrangements<'a> {
    pub fn new(rule: &'a Rule) -> Self {
        Self { rule, occurs: [false; 512] }
    }

    /// Notes the arrangement around every cell of a `phase`, and that of empty space.
    pub fn add(&mut self, phase: &CellList, generation: u64) {
        let topology = self.rule.topology();
        let around = |cell: Point| {
            let offsets = Rect::centred(Point::splat(3)).cells();
            offsets.filter_map(move |offset| Some((offset, topology.resolve(cell + offset)?)))
        };
        // Cells are stored as their difference from the background.
        let background = if self.rule.background().is_alive(generation) { 511 } else { 0 };
        self.occurs[usize::from(background)] = true;
        let near = phase.iter().flat_map(|&(cell, _)| around(cell)).map(|(_, cell)| cell);
        // A dying cell of a Generations rule goes on dying, whatever is around it.
        for centre in FxHashSet::from_iter(near).into_iter().filter(|&cell| phase.get(cell) <= 1) {
            let live = around(centre).filter(|&(_, cell)| phase.get(cell) == 1);
            let stored: u16 = live.map(|(offset, _)| bit_of(offset)).sum();
            self.occurs[usize::from(stored ^ background)] = true;
        }
    }

    pub fn range(&self) -> Option<RuleRange> {
        RuleRange::around(self.rule, &self.occurs)
    }
}
