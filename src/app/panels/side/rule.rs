//! The page for the rule and random fills.

use egui::{ComboBox, Key, Ui};

use super::{family, transitions};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::panels::status_bar::grid_size;
use crate::app::state::UiState;
use crate::app::widgets::{row, section, small, worded_button};
use crate::editor::RuleCommand;
use crate::engine::{Density, Soup, SoupSymmetry};
use crate::rule::{NAMED_RULES, Rule, RuleError, TableSources};
use crate::view::theme::WARNING;

/// In points: two lines under the rule's text.
const HINT_HEIGHT: f32 = 30.0;

const SYMMETRIES: [(&str, SoupSymmetry); 9] = [
    ("None", SoupSymmetry::None),
    ("Left-right mirror", SoupSymmetry::LeftRight),
    ("Top-bottom mirror", SoupSymmetry::TopBottom),
    ("Both mirrors", SoupSymmetry::BothMirrors),
    ("Diagonal mirror", SoupSymmetry::Diagonal),
    ("Both diagonals", SoupSymmetry::BothDiagonals),
    ("Half turn", SoupSymmetry::HalfTurn),
    ("Quarter turn", SoupSymmetry::QuarterTurn),
    ("All of a square's", SoupSymmetry::Full),
];

/// What has been typed and not yet applied.
#[derive(Default)]
struct Form {
    /// The rule that the fields were filled from.
    of: Option<Rule>,
    text: String,
    /// The text that was last read, and what came of it. Reading it may mean compiling a table.
    parsed: Option<(String, Result<Rule, RuleError>)>,
}

impl Form {
    fn of(rule: &Rule) -> Self {
        Self {
            of: Some(rule.clone()),
            text: rule.without_grid(),
            parsed: Some((rule.without_grid(), Ok(rule.clone()))),
        }
    }
}

#[derive(Default)]
pub(in crate::app) struct RulePage {
    form: Form,
    /// None leaves it to the rule.
    pub density: Option<Density>,
    symmetry: SoupSymmetry,
}

impl RulePage {
    fn density(&self, rule: &Rule) -> Density {
        self.density.unwrap_or(Density::default_for(rule))
    }

    /// A new soup, as the page has it set.
    pub fn soup(&self, rule: &Rule) -> Soup {
        Soup { density: self.density(rule), seed: rand::random(), symmetry: self.symmetry }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let rule = &state.status.rule;
        if self.form.of.as_ref() != Some(rule) {
            self.form = Form::of(rule);
        }
        // All that changes its height with the rule comes last, so that no button moves from under a click.
        let typed = rule_field(ui, &mut self.form, state);
        let grid = worded_button(
            ui,
            state,
            Action::Grid,
            &format!("Grid: {}…", grid_size(rule.topology())),
        );
        let fill = self.fill_form(ui, state);
        section(ui, "How it works");
        let ticked = transitions::show(ui, rule);
        let marks = family::show(ui, state);
        let chosen = typed.or(ticked).or(named_rules(ui, rule));
        fill.into_iter()
            .chain(grid)
            .chain(marks)
            .chain(chosen.map(|rule| RuleCommand::Set(rule).into()))
            .collect()
    }

    fn fill_form(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        section(ui, "Random fill");
        let mut percent = self.density(&state.status.rule).share() * 100.0;
        if ui
            .add(
                egui::Slider::new(&mut percent, 0.0..=100.0)
                    .suffix("%")
                    .max_decimals(1)
                    .text("Density"),
            )
            .changed()
        {
            self.density = Some(Density::new(percent / 100.0));
        }
        let chosen = SYMMETRIES
            .iter()
            .find(|choice| choice.1 == self.symmetry)
            .map_or("", |choice| choice.0);
        ComboBox::from_label("Symmetry").width(150.0).height(300.0).selected_text(chosen).show_ui(
            ui,
            |ui| {
                SYMMETRIES.into_iter().for_each(|(name, symmetry)| {
                    _ = ui.selectable_value(&mut self.symmetry, symmetry, name)
                });
            },
        );
        let words =
            if state.status.selection.is_some() { "Fill the selection" } else { "Fill the grid" };
        worded_button(ui, state, Action::Randomise, words)
    }
}

fn rule_field(ui: &mut Ui, form: &mut Form, state: &UiState) -> Option<Rule> {
    let Form { text, parsed, .. } = form;
    let current = &state.status.rule;
    let title = section(ui, "Rule text");
    let field =
        ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY)).labelled_by(title);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    parsed.take_if(|(read, _)| read != text || is_entered);
    let parse = || (text.clone(), Rule::parse_on(text, current.topology(), &state.status.tables));
    let parsed = &parsed.get_or_insert_with(parse).1;
    let hint = match parsed {
        Err(error) => small(error.reason()).color(WARNING),
        Ok(rule) if rule == current => {
            small(rule.name().unwrap_or("Type any rule or name that Golly takes"))
        }
        Ok(rule) => small(format!("Press Enter for {rule}")),
    };
    let lines = egui::ScrollArea::vertical()
        .id_salt("hint")
        .min_scrolled_height(HINT_HEIGHT)
        .max_height(HINT_HEIGHT);
    lines.auto_shrink(false).show(ui, |ui| ui.label(hint));
    // The correction would otherwise be taken for shortcuts.
    if is_entered && parsed.is_err() {
        field.request_focus();
    }
    parsed.clone().ok().filter(|rule| is_entered && rule != current)
}

fn named_rules(ui: &mut Ui, current: &Rule) -> Option<Rule> {
    section(ui, "Named rules");
    let name = current.name();
    let mut chosen = None;
    ui.spacing_mut().item_spacing.y = 0.0;
    for named in NAMED_RULES {
        let response = row(ui, &format!("Use {}", named.name), name == Some(named.name), |ui| {
            ui.label(named.name);
            ui.label(small(named.about));
        });
        if response.on_hover_text(named.rule).clicked() {
            chosen = Rule::parse_on(named.rule, current.topology(), &TableSources::default()).ok();
        }
    }
    chosen
}
