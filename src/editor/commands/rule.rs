//! Commands for the rule, and for the envelope: the trail left under a History or Super rule.

use anyhow::{Context, Result, ensure};

use super::properties::table::*;
use crate::editor::document::Document;
use crate::engine::{Edit, StampMode};
use crate::progress::Progress;
use crate::rule::{Marks, Rule};

#[derive(Clone)]
pub(crate) enum RuleCommand {
    Set(Rule),
    /// Turns a two-state rule into its History rule, or back.
    ToggleEnvelope,
    /// Erases the envelope, and no other marks.
    ClearEnvelope,
}

impl RuleCommand {
    pub(super) fn properties(&self) -> Properties {
        match self {
            Self::Set(_) | Self::ToggleEnvelope => {
                row("Changing the rule", Cells, Restart, Long, Skip)
            }
            Self::ClearEnvelope => row("Clearing", Cells, Restart, Long, Skip),
        }
    }

    pub(super) fn execute(self, document: &mut Document, progress: &Progress) -> Result<()> {
        let universe = &mut document.universe;
        let marks = universe.rule().marks();
        match self {
            Self::Set(rule) => {
                universe.set_rule(&rule, progress)?;
                rule.warning().into_iter().for_each(|warning| document.events.notice(warning));
            }
            Self::ToggleEnvelope => {
                let toggled = universe.rule().with_marks(marks.xor(Some(Marks::History))).context(
                    "Only a two-state rule of range 1 can keep an envelope, \
                     and not one whose background flashes",
                )?;
                universe.set_rule(&toggled, progress)?;
            }
            Self::ClearEnvelope => {
                ensure!(marks.is_some(), "There is no envelope to clear; turn it on first");
                let mut trails = universe.read(universe.loose_bounds(), progress)?;
                trails.map_states(|state| Marks::is_trail(state).into());
                if let Some(bounds) = trails.bounds() {
                    let erase = Edit::Stamp(&trails, StampMode::Erase);
                    universe.edit("clearing of the envelope", &[bounds], &[erase], progress)?;
                }
            }
        }
        Ok(())
    }
}
