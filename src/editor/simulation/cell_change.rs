//! What a cell is about to do, and the reason in words.

use std::collections::BTreeMap;

use crate::geometry::Point;
use crate::reference;
use crate::rule::{Background, CENTRE, Family, Lookup, Marked, Rule, WALL};

/// A cell's state now and in the next generation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct CellChange {
    pub state: u8,
    pub next: u8,
    /// The number of live neighbours, as the rule counts or weighs them.
    pub neighbours: i64,
}

/// Puts the reason for one cell's change into words.
pub(super) struct Explainer<'a> {
    pub rule: &'a Rule,
    pub generation: u64,
    pub change: CellChange,
}

impl Explainer<'_> {
    /// Returns the explanation. `around` gives the state at each offset from the cell.
    pub fn explain(&self, around: impl Fn(Point) -> u8) -> String {
        let CellChange { state, next, .. } = self.change;
        match self.rule.family() {
            Family::Marked(Marked { base, .. }) => {
                let states = reference::neighbour_states(base.neighbourhood(), Point::ZERO, around);
                self.with_marks(states.has(WALL))
            }
            Family::Table(table) => self.by_table(&table.lookup, around),
            Family::Local(_) | Family::LargerThanLife(_) => self.by_count(state, next),
        }
    }

    fn state_name(&self, state: u8) -> String {
        let name = self.rule.state_name(state);
        name.map_or(format!("state {state}"), |name| format!("{name} ({state})"))
    }

    /// Explains a change under a History or Super rule, in which the odd states are alive.
    fn with_marks(&self, is_beside_wall: bool) -> String {
        let CellChange { state, next, .. } = self.change;
        let why = match state {
            WALL => return "A wall: it never changes".into(),
            7 | 8 | 13.. if is_beside_wall => return "Beside a wall: is erased".into(),
            _ if is_beside_wall && state % 2 == 1 => "Beside a wall: dies".into(),
            _ => self.by_count(state % 2, next % 2),
        };
        let is_plain = next == state || next <= 1;
        if is_plain { why } else { format!("{why}\nIt becomes: {}", self.state_name(next)) }
    }

    fn by_table(&self, lookup: &Lookup, around: impl Fn(Point) -> u8) -> String {
        let CellChange { state, next, .. } = self.change;
        let mut counts: BTreeMap<u8, u32> = BTreeMap::new();
        for &offset in lookup.inputs().iter().filter(|&&offset| offset != Point::ZERO) {
            *counts.entry(around(offset)).or_default() += 1;
        }
        let line = |(state, count)| format!("\n  {count} × {}", self.state_name(state));
        let lines: String = counts.into_iter().map(line).collect();
        let change = match next == state {
            true => "stays as it is".into(),
            false => format!("becomes {}", self.state_name(next)),
        };
        format!("{} {change}, among these neighbours:{lines}", self.state_name(state))
    }

    fn by_count(&self, state: u8, next: u8) -> String {
        let neighbours = self.change.neighbours;
        let dying =
            |then: &str| format!("Dying, in state {state}: {then}, whatever its neighbours");
        let outcome = match (state, next) {
            (0, 0) => "stays dead",
            (0, _) => "is born",
            (1, 1) => "survives",
            (1, _) => self.cause_of_death(neighbours),
            (_, 0) => return dying("dead next"),
            _ => return dying(&format!("goes to state {next}")),
        };
        let plural = if neighbours == 1 { "" } else { "s" };
        let how = match (self.rule.local(), self.rule.ltl()) {
            (Some(local), _) if local.counts().is_none() => " in this arrangement",
            (_, Some(ltl)) if ltl.stencil.has_weights() => " by weight",
            (_, Some(ltl)) if ltl.counts_centre && state == 1 => ", itself among them",
            _ => "",
        };
        let has_background = self.rule.background() != Background::Dead;
        let note = if has_background { " (shown against this B0 rule's background)" } else { "" };
        format!("{neighbours} neighbour{plural}{how}: {outcome}{note}")
    }

    fn cause_of_death(&self, neighbours: i64) -> &'static str {
        let survivable: Vec<u32> = match self.rule.family() {
            Family::Local(local) | Family::Marked(Marked { base: local, .. }) => {
                // Each number is a 3×3 arrangement of cells, with one bit for each.
                let surviving = (0..512).filter(|&cells| {
                    cells & CENTRE != 0 && local.lives_as_stored(cells, self.generation)
                });
                surviving.map(|cells| local.neighbourhood().count(cells)).collect()
            }
            Family::LargerThanLife(ltl) if self.rule.background() == Background::Dead => {
                ltl.survival.iter().flat_map(|counts| [*counts.start(), *counts.end()]).collect()
            }
            Family::LargerThanLife(_) | Family::Table(_) => return "dies",
        };
        match survivable.iter().min().zip(survivable.iter().max()) {
            None => "dies, as every live cell does under this rule",
            Some((&fewest, _)) if neighbours < fewest.into() => "dies of underpopulation",
            Some((_, &most)) if neighbours > most.into() => "dies of overpopulation",
            Some(_) => "dies, as the rule has no survival for that",
        }
    }
}
