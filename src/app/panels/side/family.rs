//! The part of the Rule page that describes the rule's family, and offers its marks.

use egui::Ui;

use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{section, small, text_button};
use crate::editor::RuleCommand;
use crate::rule::{Background, Family, LocalRule, Marks, Neighbourhood, Rule};

fn describe_local(local: &LocalRule) -> String {
    let around = match local.neighbourhood() {
        Neighbourhood::Moore => "its 8 neighbours",
        Neighbourhood::Hexagonal => "its 6 neighbours",
        Neighbourhood::VonNeumann => "the 4 neighbours at its sides",
    };
    let what = if local.counts().is_some() { "how many" } else { "which" };
    format!("A cell goes by {what} of {around} are alive.")
}

fn describe(rule: &Rule) -> String {
    let states = rule.states();
    let kind = match rule.family() {
        Family::Local(local) => describe_local(local),
        Family::Marked(marked) => format!(
            "{} The odd ones of {states} states are alive, and the rest are marks. Only a wall, state 6, changes what lives.",
            describe_local(&marked.base)
        ),
        Family::LargerThanLife(ltl) => format!(
            "Larger than Life: a cell goes by {} of the cells in a wide neighbourhood.",
            if ltl.stencil.has_weights() { "a weighted sum" } else { "a count" },
        ),
        Family::Table(table) => {
            let saved = " RLE and macrocell files are saved with the table in them.";
            format!(
                "A table of {states} states: a cell goes by its own state and those of {} neighbours.{}",
                table.lookup.inputs().len() - 1,
                if table.text.is_some() { saved } else { "" }
            )
        }
    };
    let has_b0 = rule.ltl().is_some_and(|ltl| ltl.background() != Background::Dead);
    let more = match rule.background() {
        Background::Dead if has_b0 => {
            " Births in empty space are shown as they are, where Golly shows them against the background."
        }
        Background::Dead if states > 2 && rule.legend().is_none() => {
            " One that dies passes through each higher state first."
        }
        Background::Dead => "",
        _ => " Empty space comes alive, so cells are shown as their difference from it.",
    };
    kind + more
}

pub(super) fn show(ui: &mut Ui, state: &UiState) -> Vec<Intent> {
    let rule = &state.status.rule;
    let mut intents = Vec::new();
    ui.label(small(describe(rule)));
    if rule.with_marks(Some(Marks::History)).is_some() {
        section(ui, "Marks");
        ui.horizontal_wrapped(|ui| {
            for marks in [None].into_iter().chain(Marks::ALL.map(Some)) {
                let name = marks.map_or("No marks", Marks::suffix);
                let choice = ui.selectable_label(rule.marks() == marks, name);
                let chosen = choice.clicked().then(|| rule.with_marks(marks)).flatten();
                intents.extend(chosen.map(|rule| RuleCommand::Set(rule).into()));
            }
            if rule.marks().is_some() {
                intents.extend(text_button(ui, state, Action::ClearEnvelope, "Clear envelope"));
            }
        });
    }
    intents
}
