//! The range of isotropic rules that agree on some arrangements of cells.
//!
//! An object goes through the same phases under every rule that agrees with its own on the
//! arrangements that occur in those phases. All other transitions are free.

use super::local::{LocalRule, Spelling};
use super::{Family, Rule, Topology, Transition};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct RuleRange {
    /// The rule of the range that has none of the free transitions.
    pub min: Rule,
    /// The transitions that a rule of the range may have or lack.
    pub free: Vec<Transition>,
}

impl RuleRange {
    /// The rules that agree with `rule` on every arrangement that `occurs`. Returns `None` unless
    /// Hensel's notation can describe `rule`.
    pub fn around(rule: &Rule, occurs: &[bool; 512]) -> Option<Self> {
        let local = rule.local()?;
        let all = Transition::all(local);
        let has_letters = |whole: &Transition| {
            all.iter().any(|other| other.count == whole.count && other.letter.is_some())
        };
        let smallest = all.iter().filter(|each| each.letter.is_some() || !has_letters(each));
        if smallest.clone().any(|each| each.is_partly_in(local) && !each.is_in(local)) {
            return None;
        }
        let is_free = |each: &Transition| {
            (0..512).all(|cells| !occurs[usize::from(cells)] || !each.covers(local, cells))
        };
        let free: Vec<Transition> = smallest.copied().filter(is_free).collect();
        let min = LocalRule::new(local.neighbourhood(), Spelling::Counts, |cells| {
            local.lives(cells) && !free.iter().any(|each| each.covers(local, cells))
        });
        let min = Rule::assemble(Family::Local(min), rule.unmarked().states, Topology::UNBOUNDED);
        Some(Self { min: min.ok()?, free })
    }

    /// The rule of the range with those free transitions that are `is_chosen`.
    pub fn with(&self, mut is_chosen: impl FnMut() -> bool) -> Rule {
        let chosen = self.free.iter().filter(|_| is_chosen());
        chosen.fold(self.min.clone(), |rule, &each| rule.toggled(each).unwrap_or(rule))
    }

    pub fn max(&self) -> Rule {
        self.with(|| true)
    }

    /// The number of rules in the range. There are at most 102 free transitions.
    pub fn count(&self) -> u128 {
        1 << self.free.len()
    }
}

/// Writes one line, such as `works in 2^82 rules, from B3aijn/S2ae3jnr to …`.
impl std::fmt::Display for RuleRange {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.free.len() {
            0 => write!(f, "works only in {}", self.min),
            free => write!(f, "works in 2^{free} rules, from {} to {}", self.min, self.max()),
        }
    }
}
