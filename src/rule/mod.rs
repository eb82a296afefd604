//! Rules and topologies, parsed and printed as Golly does.
//!
//! A [`Rule`] is a [`Family`], a number of states and a [`Topology`]. A rule that looks only at the
//! 3×3 neighbourhood needs no new family: generate its table, as `table/built_in.rs` does, and every
//! engine runs it. To add a family of another kind:
//!
//! 1. Give it a file here, and a variant of `Family`. In `family.rs`, parse it before Larger than
//!    Life, which takes every text with a comma.
//! 2. Extend the `match`es that the compiler points out: its range, background and lattice, the
//!    reference stepper, the engines that refuse it (`engine/kind.rs`), and its descriptions.
//! 3. Give it a kernel in each other engine, as Larger than Life has in `engine/cpu/kernel/ltl.rs`
//!    and `engine/gpu/step/ltl.rs`. They are chosen in `bytes.rs` and `program.rs` beside those.
//! 4. Add a generator to `strategies.rs`, and a row to `random_rules!` in those engines' tests,
//!    which compare it with the reference. Describe it in `docs/rules-and-formats.md`.

mod catagolue;
mod compass;
mod family;
mod hensel;
mod icons;
mod lattice;
mod legend;
mod local;
mod ltl;
mod marks;
mod names;
mod notation;
mod parsing;
#[cfg(test)]
pub(crate) mod random_tables;
mod range;
mod stencil;
#[cfg(test)]
pub(crate) mod strategies;
mod table;
#[cfg(test)]
mod tests;
mod topology;
mod transitions;
mod tree;
mod unsupported;

use std::{fmt, str::FromStr, sync::Arc};

pub(crate) use family::Family;
pub(crate) use icons::{Icons, NamedIcons};
pub(crate) use lattice::Lattice;
pub(crate) use legend::{DEAD_COLOUR, Legend};
pub(crate) use local::{Background, CENTRE, LocalRule, Neighbourhood, bit_of};
pub(crate) use ltl::LargerThanLife;
pub(crate) use marks::{MARKED, Marked, Marks, NeighbourStates, WALL};
pub(crate) use names::NAMED_RULES;
pub(crate) use range::RuleRange;
pub(crate) use table::{
    CachedMatcher, Lookup, MAX_RULE_TEXT, Matcher, RuleFile, Table, TableSources, is_table_name,
};
pub(crate) use topology::{Axis, GridPiece, Surface, Topology};
pub(crate) use transitions::Transition;
pub(crate) use tree::DecisionTree;

use self::parsing::Parsed;
use self::table::TableLocation;
use crate::geometry::Orientation;

/// How cells change from one generation to the next, and the grid that they live on.
///
/// A rule is parsed from any spelling that Golly takes, or from a common name, and prints in
/// Golly's canonical form. A name may also be that of a `.rule` file in the user's folder of rules
/// or in an installed Golly's. The default is Conway's Life on an unbounded plane.
///
/// ```
/// let rule: lifescope::Rule = "23/36:t64".parse()?;
/// assert_eq!(rule.to_string(), "B36/S23:T64,64");
/// # Ok::<(), lifescope::RuleError>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    family: Family,
    states: u16,
    topology: Topology,
}

/// Why a text is not a rule that lifescope runs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("rule \"{}\": {reason}", .text.escape_debug().to_string().replace("\\'", "'"))]
pub struct RuleError {
    text: String,
    reason: String,
}

impl RuleError {
    fn new(text: &str, reason: String) -> Self {
        Self { text: text.chars().take(120).collect(), reason }
    }

    /// The reason without the rule's text, for showing beside the field that the text is in.
    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }
}

impl Rule {
    /// The number of cell states, counting dead: 2 for Life, and at most 256.
    pub fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    /// The 3×3 rule that decides which cells live. `None` for Larger than Life and for tables.
    pub(crate) fn local(&self) -> Option<&LocalRule> {
        match &self.family {
            Family::Local(local) | Family::Marked(Marked { base: local, .. }) => Some(local),
            Family::LargerThanLife(_) | Family::Table(_) => None,
        }
    }

    /// Whether the rule behaves as B3/S23 does, however it is spelt.
    pub(crate) fn is_life(&self) -> bool {
        let life = Self::default();
        self.states == 2
            && self.local().zip(life.local()).is_some_and(|(own, life)| own.is_same_as(life))
    }

    pub(crate) fn ltl(&self) -> Option<&LargerThanLife> {
        if let Family::LargerThanLife(ltl) = &self.family { Some(ltl) } else { None }
    }

    pub(crate) fn marks(&self) -> Option<Marks> {
        if let Family::Marked(marked) = &self.family { Some(marked.marks) } else { None }
    }

    pub(crate) fn table(&self) -> Option<&Table> {
        if let Family::Table(table) = &self.family { Some(table) } else { None }
    }

    /// Whether a saved pattern must include the rule's table, which its name alone would not find.
    pub(crate) fn carries_table(&self) -> bool {
        self.table().is_some_and(|table| table.text.is_some())
    }

    /// What is wrong with the rule's file, if that does not keep the rule from running.
    pub(crate) fn warning(&self) -> Option<String> {
        self.table()?.warning.clone()
    }

    /// The decision tree of a History or Super rule, or of a table that is small enough for one.
    pub(crate) fn tree(&self) -> Option<&DecisionTree> {
        match &self.family {
            Family::Marked(marked) => Some(marked.tree()),
            Family::Table(table) => table.lookup.tree(),
            Family::Local(_) | Family::LargerThanLife(_) => None,
        }
    }

    /// The matcher of a table that is too large for a decision tree.
    pub(crate) fn matcher(&self) -> Option<&Arc<Matcher>> {
        if let Lookup::Matcher(matcher) = &self.table()?.lookup { Some(matcher) } else { None }
    }

    /// The names and colours of the states, under a History or Super rule or a table.
    pub(crate) fn legend(&self) -> Option<&Legend> {
        self.marks().map(Marks::legend).or(self.table().map(|table| &table.legend))
    }

    pub(crate) fn state_name(&self, state: u8) -> Option<&str> {
        let Some(legend) = self.legend() else {
            return Some(["dead", "alive", "dying"][usize::from(state.min(2))]);
        };
        legend.names.get(usize::from(state)).map(String::as_str).filter(|name| !name.is_empty())
    }

    /// The `state` if the rule has it, and otherwise state 1.
    pub(crate) fn state_or_alive(&self, state: u8) -> u8 {
        if u16::from(state) < self.states { state } else { 1 }
    }

    /// The state that a cell in `state` gets when this rule replaces an `older` one.
    pub(crate) fn convert_state(&self, older: &Self, state: u8) -> u8 {
        let fits = u16::from(state) < self.states;
        match (older.marks(), self.marks()) {
            (Some(_), Some(Marks::Super)) => state,
            (Some(_), Some(Marks::History)) => Marks::as_history(state),
            _ if self.table().is_some() && self.states > 2 => state * u8::from(fits),
            (Some(_), None) => state % 2,
            (None, marks) if marks.is_some() || self.states < older.states => u8::from(state == 1),
            _ => state,
        }
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    /// The number of bit planes, which is the number of bits in one cell's state.
    pub(crate) fn planes(&self) -> u32 {
        u16::BITS - (self.states - 1).leading_zeros()
    }

    /// The distance in cells that a cell's influence reaches in one generation.
    pub(crate) fn range(&self) -> u32 {
        match &self.family {
            Family::LargerThanLife(ltl) => ltl.stencil.reach(),
            Family::Local(_) | Family::Marked(_) | Family::Table(_) => 1,
        }
    }

    /// What empty space does. Cells are stored as their difference from this background.
    ///
    /// Larger than Life on a bounded grid stores its actual cells, so its background is dead.
    pub(crate) fn background(&self) -> Background {
        match &self.family {
            Family::Local(local) | Family::Marked(Marked { base: local, .. }) => local.background(),
            Family::LargerThanLife(ltl) if self.topology == Topology::UNBOUNDED => ltl.background(),
            Family::LargerThanLife(_) | Family::Table(_) => Background::Dead,
        }
    }

    /// Whether stored cells are born far from any other: Larger than Life with B0, when bounded.
    pub(crate) fn fills_empty_space(&self) -> bool {
        self.ltl().is_some_and(|ltl| ltl.background() != self.background())
    }

    /// Whether the copies of cells in a margin beyond the grid's edges, when they are stepped
    /// there, stay equal to their originals. Only then can a step be several generations long.
    pub(crate) fn can_step_beyond_edges(&self) -> bool {
        match self.topology.surface() {
            Surface::Plane => true,
            // A triangle that is seen across an edge may point the other way.
            _ if self.lattice().is_triangular() => false,
            Surface::Torus { .. } => true,
            Surface::Klein { twisted: Axis::X, .. } => self.is_symmetric(Orientation::FLIP_X),
            Surface::Klein { twisted: Axis::Y, .. } => self.is_symmetric(Orientation::FLIP_Y),
            Surface::Cross | Surface::Sphere => false,
        }
    }

    pub(crate) fn lattice(&self) -> Lattice {
        match &self.family {
            // As in Golly, a bounded grid's top-left cell points down.
            Family::LargerThanLife(ltl) if ltl.stencil.lattice.is_triangular() => {
                let origin_points_up = Lattice::TRIANGULAR.points_up(self.topology.size() / 2);
                Lattice::Triangular { origin_points_up }
            }
            Family::LargerThanLife(ltl) => ltl.stencil.lattice,
            Family::Table(table) => table.lattice(),
            Family::Local(local) | Family::Marked(Marked { base: local, .. }) => {
                if local.neighbourhood() == Neighbourhood::Hexagonal {
                    Lattice::Hexagonal
                } else {
                    Lattice::Square
                }
            }
        }
    }

    /// Whether rotating or mirroring a pattern by `orientation` is known to commute with stepping.
    pub(crate) fn is_symmetric(&self, orientation: Orientation) -> bool {
        match &self.family {
            Family::Local(local) => local.is_symmetric(orientation),
            Family::Marked(marked) => {
                let mask = marked.base.neighbourhood().mask();
                marked.base.is_symmetric(orientation) && local::oriented(mask, orientation) == mask
            }
            Family::LargerThanLife(ltl) => ltl.stencil.is_symmetric(orientation),
            Family::Table(table) => table.lookup.is_symmetric(orientation),
        }
    }

    /// The same rule on another grid.
    pub(crate) fn with_topology(&self, topology: Topology) -> Result<Self, RuleError> {
        Self::assemble(self.family.clone(), self.states, topology)
            .map_err(|reason| RuleError::new(&self.without_grid(), reason))
    }

    /// The same rule with one transition added or removed, or `None` if that is not a valid rule.
    pub(crate) fn toggled(&self, transition: Transition) -> Option<Self> {
        let local = transition.toggled_in(self.local()?);
        let states = self.unmarked().states;
        Self::assemble(Family::Local(local), states, self.topology).ok()?.with_marks(self.marks())
    }

    /// The History, Super or plain variant of this rule, or `None` if it has no such variant.
    pub(crate) fn with_marks(&self, marks: Option<Marks>) -> Option<Self> {
        let unmarked = self.unmarked();
        let Some(marks) = marks else { return Some(unmarked) };
        let base = unmarked.local().filter(|_| unmarked.states == 2)?;
        let (family, states) = Family::marked(base.clone(), marks);
        Self::assemble(family, states, self.topology).ok()
    }

    pub(crate) fn unmarked(&self) -> Self {
        let Family::Marked(marked) = &self.family else { return self.clone() };
        Self { family: Family::Local(marked.base.clone()), states: 2, topology: self.topology }
    }

    /// The same rule on the unbounded plane, or this rule if stored cells would change meaning.
    pub(crate) fn unbounded(&self) -> Self {
        let keeps_its_cells = |rule: &Self| {
            (rule.background(), rule.lattice()) == (self.background(), self.lattice())
        };
        let unbounded = self.with_topology(Topology::UNBOUNDED).ok();
        unbounded.filter(keeps_its_cells).unwrap_or_else(|| self.clone())
    }

    /// Parses a rule. It gets the `fallback` topology if the text names none.
    pub(crate) fn parse_on(
        text: &str,
        fallback: Topology,
        tables: &TableSources,
    ) -> Result<Self, RuleError> {
        Self::parse(text, fallback, tables).map_err(|reason| RuleError::new(text.trim(), reason))
    }

    /// Adds this rule's table, if any, to `tables` as one that the user has opened or pasted.
    pub(crate) fn add_opened_table(&self, tables: TableSources) -> TableSources {
        self.add_table_to(tables, TableLocation::Opened)
    }

    /// Adds this rule's table, if any, to `tables` as the last place to be searched.
    pub(crate) fn add_table_in_use(&self, tables: TableSources) -> TableSources {
        self.add_table_to(tables, TableLocation::InUse)
    }

    fn add_table_to(&self, tables: TableSources, location: TableLocation) -> TableSources {
        let Family::Table(table) = &self.family else { return tables };
        tables.with_table(location, table)
    }

    /// The canonical form without the suffix that names the grid.
    pub(crate) fn without_grid(&self) -> String {
        self.family.print(self.states)
    }

    /// The rule's common name, if it has one.
    pub(crate) fn name(&self) -> Option<&'static str> {
        let text = self.without_grid();
        NAMED_RULES.iter().find(|named| named.rule == text).map(|named| named.name)
    }

    fn parse(text: &str, fallback: Topology, tables: &TableSources) -> Parsed<Self> {
        let text: String = text.split_whitespace().collect();
        let (body, topology) = match text.split_once(':') {
            Some((body, suffix)) => (body, Topology::parse(suffix)?),
            None => (text.as_str(), fallback),
        };
        let (family, states) = Family::parse(body, tables)?;
        Self::assemble(family, states, topology)
    }

    fn assemble(family: Family, states: u16, mut topology: Topology) -> Parsed<Self> {
        family.check(states, topology == Topology::UNBOUNDED)?;
        // Golly widens a grid that the neighbourhood would wrap all the way round.
        if let Family::LargerThanLife(ltl) = &family {
            topology = topology.at_least(2 * ltl.stencil.reach());
        }
        Ok(Self { family, states, topology })
    }
}

impl Default for Rule {
    fn default() -> Self {
        let life = LocalRule::totalistic(Neighbourhood::Moore, 1 << 3, 1 << 2 | 1 << 3);
        Self { family: Family::Local(life), states: 2, topology: Topology::UNBOUNDED }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_on(text, Topology::UNBOUNDED, &TableSources::usual())
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.without_grid(), self.topology)
    }
}
