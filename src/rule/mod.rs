//! Rule strings and topologies, parsed and printed as Golly does.

mod catagolue;
mod foreign;
mod hensel;
mod lattice;
mod local;
mod names;
mod notation;
mod parsing;
mod ranged;
mod stencil;
#[cfg(test)]
pub(crate) mod strategies;
#[cfg(test)]
mod tests;
mod topology;

use std::{fmt, str::FromStr};

pub(crate) use lattice::Lattice;
pub(crate) use local::{Background, CENTRE, Local, Neighbourhood};
pub(crate) use names::NAMED_RULES;
pub(crate) use ranged::Ranged;
pub(crate) use topology::{Axis, Surface, Topology};

use self::parsing::Parsed;
use crate::geometry::Orientation;

/// How cells change from one generation to the next, and the grid that they live on.
///
/// A rule is parsed from any spelling that Golly takes, or from a common name, and prints in
/// Golly's canonical form. The default is Conway's Life on an unbounded plane.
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

/// What decides whether a cell is born or survives.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// The arrangement of the eight nearest cells.
    Local(Local),
    /// A count over a wider neighbourhood: Larger than Life.
    Ranged(Ranged),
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

    /// The mistake alone, for showing beside the text.
    pub(crate) fn reason(&self) -> &str {
        &self.reason
    }
}

impl Rule {
    /// The number of cell states, counting dead: 2 for Life, up to 256 for Generations rules.
    pub fn states(&self) -> u16 {
        self.states
    }

    pub(crate) fn family(&self) -> &Family {
        &self.family
    }

    pub(crate) fn local(&self) -> Option<&Local> {
        match &self.family {
            Family::Local(local) => Some(local),
            Family::Ranged(_) => None,
        }
    }

    pub(crate) fn topology(&self) -> Topology {
        self.topology
    }

    /// The bits that one cell's state takes.
    pub(crate) fn planes(&self) -> u32 {
        u16::BITS - (self.states - 1).leading_zeros()
    }

    /// How far a cell's influence reaches in one generation.
    pub(crate) fn range(&self) -> u32 {
        match &self.family {
            Family::Local(_) => 1,
            Family::Ranged(ranged) => ranged.stencil.reach(),
        }
    }

    /// On a bounded grid, Larger than Life has its cells as they are.
    pub(crate) fn background(&self) -> Background {
        match &self.family {
            Family::Local(local) => local.background(),
            Family::Ranged(ranged) if self.topology == Topology::UNBOUNDED => ranged.background(),
            Family::Ranged(_) => Background::Dead,
        }
    }

    pub(crate) fn lattice(&self) -> Lattice {
        match &self.family {
            Family::Local(local) if local.neighbourhood() == Neighbourhood::Hexagonal => {
                Lattice::Hexagonal
            }
            Family::Local(_) => Lattice::Square,
            // As in Golly, a bounded grid's top-left cell points down.
            Family::Ranged(ranged) if ranged.stencil.lattice.is_triangular() => {
                Lattice::Triangular {
                    origin_points_up: Lattice::TRIANGULAR.points_up(self.topology.size() / 2),
                }
            }
            Family::Ranged(ranged) => ranged.stencil.lattice,
        }
    }

    /// Whether a pattern that is turned this way evolves into the turned result.
    pub(crate) fn is_symmetric(&self, orientation: Orientation) -> bool {
        match &self.family {
            Family::Local(local) => local.is_symmetric(orientation),
            Family::Ranged(ranged) => ranged.stencil.is_symmetric(orientation),
        }
    }

    /// The same rule on another grid.
    pub(crate) fn on(&self, topology: Topology) -> Result<Self, RuleError> {
        Self::assemble(self.family.clone(), self.states, topology)
            .map_err(|reason| RuleError::new(&self.without_grid(), reason))
    }

    /// The same states, neighbourhood and grid with other counts, as for [`Local::totalistic`].
    pub(crate) fn with_counts(&self, birth: u16, survival: u16) -> Option<Self> {
        let local = Local::totalistic(self.local()?.neighbourhood(), birth, survival);
        Self::assemble(Family::Local(local), self.states, self.topology).ok()
    }

    /// The same rule on the unbounded plane, if its cells mean the same there.
    pub(crate) fn unbounded(&self) -> Self {
        let keeps_its_cells = |rule: &Self| {
            (rule.background(), rule.lattice()) == (self.background(), self.lattice())
        };
        self.on(Topology::UNBOUNDED).ok().filter(keeps_its_cells).unwrap_or_else(|| self.clone())
    }

    /// Parses a rule, which gets the grid `fallback` if it names none.
    pub(crate) fn parse_on(text: &str, fallback: Topology) -> Result<Self, RuleError> {
        Self::parse(text, fallback).map_err(|reason| RuleError::new(text.trim(), reason))
    }

    /// The canonical form, less the suffix that names the grid.
    pub(crate) fn without_grid(&self) -> String {
        match &self.family {
            Family::Local(local) => notation::print(local, self.states),
            Family::Ranged(ranged) => ranged.print(self.states),
        }
    }

    /// The rule's common name, if it has one.
    pub(crate) fn name(&self) -> Option<&'static str> {
        let text = self.without_grid();
        NAMED_RULES.iter().find(|named| named.rule == text).map(|named| named.name)
    }

    fn parse(text: &str, fallback: Topology) -> Parsed<Self> {
        let text: String = text.split_whitespace().collect();
        let (body, topology) = match text.split_once(':') {
            Some((body, suffix)) => (body, Topology::parse(suffix)?),
            None => (text.as_str(), fallback),
        };
        let (family, states) =
            Self::parse_family(body).map_err(|reason| {
                match foreign::family_of(body, |text| Self::parse_family(text).is_ok()) {
                    Some(family) => format!("lifescope does not run {family} rules"),
                    None if names::looks_like_a_name(body) => names::UNKNOWN.into(),
                    None => reason,
                }
            })?;
        Self::assemble(family, states, topology)
    }

    /// With the number of states.
    fn parse_family(text: &str) -> Parsed<(Family, u16)> {
        let translated = catagolue::translate(text).transpose()?;
        let text = translated.as_deref().or(names::look_up(text)).unwrap_or(text);
        if text.contains(',') {
            Ranged::parse(text).map(|(ranged, states)| (Family::Ranged(ranged), states))
        } else {
            notation::parse(text).map(|(local, states)| (Family::Local(local), states))
        }
    }

    fn assemble(family: Family, states: u16, mut topology: Topology) -> Parsed<Self> {
        match &family {
            Family::Local(local) if states > 2 && local.background() != Background::Dead => {
                return Err("a Generations rule cannot have birth on 0 neighbours".into());
            }
            Family::Ranged(ranged)
                if states > 2
                    && topology == Topology::UNBOUNDED
                    && ranged.background() != Background::Dead =>
            {
                return Err("with dying states, birth in empty space needs a bounded grid, such as :T500,500".into());
            }
            // Golly widens a grid that the neighbourhood would wrap all the way round.
            Family::Ranged(ranged) => topology = topology.at_least(2 * ranged.stencil.reach()),
            Family::Local(_) => {}
        }
        Ok(Self { family, states, topology })
    }
}

impl Default for Rule {
    fn default() -> Self {
        let life = Local::totalistic(Neighbourhood::Moore, 1 << 3, 1 << 2 | 1 << 3);
        Self { family: Family::Local(life), states: 2, topology: Topology::UNBOUNDED }
    }
}

impl FromStr for Rule {
    type Err = RuleError;

    fn from_str(text: &str) -> Result<Self, RuleError> {
        Self::parse_on(text, Topology::UNBOUNDED)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.without_grid(), self.topology)
    }
}
