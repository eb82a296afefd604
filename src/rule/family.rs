//! The families of rules, and the choice among their parsers.

use std::sync::Arc;

use super::local::{Background, LocalRule};
use super::ltl::LargerThanLife;
use super::marks::{Marked, Marks};
use super::parsing::Parsed;
use super::table::{Table, TableLocation, TableSources, built_in};
use super::{catagolue, names, notation, unsupported};

/// What decides a cell's next state.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// The arrangement of live cells among the eight nearest.
    Local(LocalRule),
    /// A two-state 3×3 rule, and the marks that its History or Super variant puts on cells.
    Marked(Marked),
    /// A weighted count of cells over a wide neighbourhood.
    LargerThanLife(LargerThanLife),
    /// A rule table, which looks at the full states of the nearest cells.
    Table(Arc<Table>),
}

type FamilyAndStates = (Family, u16);

impl Family {
    pub(super) fn marked(base: LocalRule, marks: Marks) -> FamilyAndStates {
        (Self::Marked(Marked::new(base, marks)), marks.states())
    }

    fn of_table(table: Arc<Table>) -> FamilyAndStates {
        let states = table.lookup.states();
        (Self::Table(table), states)
    }

    /// Parses a rule without its grid, looking in `tables` too.
    ///
    /// A pattern's own table overrides everything. The user's tables override built-in names other
    /// than Life, as they would in Golly. Other tables are used only if nothing else fits.
    pub(super) fn parse(text: &str, tables: &TableSources) -> Parsed<FamilyAndStates> {
        let known = Self::parse_known(text);
        let base = without_marks(text).map_or(text, |(base, _)| base);
        let is_name = built_in::look_up(text).is_some() || names::look_up(base).is_some();
        let last_location = match &known {
            Ok(_) if !is_name || base.eq_ignore_ascii_case("Life") => TableLocation::Embedded,
            Ok(_) => TableLocation::UserFolder,
            Err(_) => TableLocation::InUse,
        };
        if let Some(table) = tables.find(text, last_location)? {
            return Ok(Self::of_table(table));
        }
        let is_known = |text: &str| Self::parse_known(text).is_ok();
        known.map_err(|reason| match unsupported::family_of(text, is_known) {
            Some(family) => format!("lifescope does not run {family} rules"),
            None if names::looks_like_a_name(text) && !is_known(base) => {
                tables.describe_missing(text)
            }
            None => reason,
        })
    }

    /// Parses a rule that needs no `.rule` file.
    fn parse_known(text: &str) -> Parsed<FamilyAndStates> {
        if let Some(table) = built_in::look_up(text) {
            return Ok(Self::of_table(table));
        }
        // The base64 of a MAP rule may end in "Super", so the whole text is tried first.
        Self::parse_unmarked(text).or_else(|reason| {
            let (base, marks) = without_marks(text).ok_or(reason)?;
            match Self::parse_unmarked(base)? {
                (Self::Local(base), 2) => Ok(Self::marked(base, marks)),
                _ => Err(format!("only a two-state rule of range 1 takes {}", marks.suffix())),
            }
        })
    }

    fn parse_unmarked(text: &str) -> Parsed<FamilyAndStates> {
        let translated = catagolue::translate(text).transpose()?;
        let text = translated.as_deref().or(names::look_up(text)).unwrap_or(text);
        if text.contains(',') {
            LargerThanLife::parse(text).map(|(ltl, states)| (Self::LargerThanLife(ltl), states))
        } else {
            notation::parse(text).map(|(local, states)| (Self::Local(local), states))
        }
    }

    pub(super) fn print(&self, states: u16) -> String {
        match self {
            Self::Local(local) => notation::print(local, states),
            Self::Marked(Marked { base, marks, .. }) => {
                let base = notation::print(base, 2);
                format!("{}{}", if base == "B3/S23" { "Life" } else { &base }, marks.suffix())
            }
            Self::LargerThanLife(ltl) => ltl.print(states),
            Self::Table(table) => table.name.clone(),
        }
    }

    /// Refuses the rules that no engine could run.
    pub(super) fn check(&self, states: u16, is_unbounded: bool) -> Result<(), &'static str> {
        match self {
            Self::Local(local) if states > 2 && local.background() != Background::Dead => {
                Err("a Generations rule cannot have birth on 0 neighbours")
            }
            Self::Marked(marked) if marked.base.background() == Background::Alternating => {
                Err("with History or Super, birth on 0 neighbours needs survival on all of them")
            }
            Self::LargerThanLife(ltl)
                if states > 2 && is_unbounded && ltl.background() != Background::Dead =>
            {
                Err(
                    "with dying states, birth in empty space needs a bounded grid, such as :T500,500",
                )
            }
            _ => Ok(()),
        }
    }
}

/// Splits a `History` or `Super` suffix off a rule.
fn without_marks(text: &str) -> Option<(&str, Marks)> {
    Marks::ALL.into_iter().find_map(|marks| {
        let (base, suffix) =
            text.split_at_checked(text.len().checked_sub(marks.suffix().len())?)?;
        suffix.eq_ignore_ascii_case(marks.suffix()).then_some((base, marks))
    })
}
