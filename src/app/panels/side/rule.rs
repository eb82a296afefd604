//! The page for the rule and random fills.

use egui::{ComboBox, Slider, Ui};

use super::{family, transitions};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::panels::status_bar::grid_size;
use crate::app::state::UiState;
use crate::app::widgets::{
    clickable_row, is_enter_pressed, section, small, small_warning, text_button, wide_field,
};
use crate::editor::RuleCommand;
use crate::engine::{Density, Soup, SoupSymmetry};
use crate::rule::{NAMED_RULES, Rule, RuleError, TableSources};

/// The height in points of the hint under the rule's text, which is two lines.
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

/// The field for the rule's text, which may not have been applied yet.
#[derive(Default)]
struct RuleForm {
    filled_from: Option<Rule>,
    text: String,
    /// The text that was last parsed, and the result. Parsing may have to compile a table.
    parsed: Option<(String, Result<Rule, RuleError>)>,
}

#[derive(Default)]
pub(in crate::app) struct RulePage {
    form: RuleForm,
    /// The density of a random fill, or none for the rule's default.
    pub density: Option<Density>,
    symmetry: SoupSymmetry,
}

impl RulePage {
    fn density(&self, rule: &Rule) -> Density {
        self.density.unwrap_or(Density::default_for(rule))
    }

    /// Makes a soup with a random seed, and the density and symmetry that the page shows.
    pub fn soup(&self, rule: &Rule) -> Soup {
        Soup { density: self.density(rule), seed: rand::random(), symmetry: self.symmetry }
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let rule = &state.status.rule;
        if self.form.filled_from.as_ref() != Some(rule) {
            self.form.filled_from = Some(rule.clone());
            self.form.text = rule.without_grid();
            self.form.parsed = Some((rule.without_grid(), Ok(rule.clone())));
        }
        // Whatever changes height with the rule comes last, so no button moves from under a click.
        let typed = rule_field(ui, &mut self.form, state);
        let grid_text = format!("Grid: {}…", grid_size(rule.topology()));
        let grid = text_button(ui, state, Action::Grid, &grid_text);
        let fill = self.fill_form(ui, state);
        section(ui, "How it works");
        let ticked = transitions::show(ui, rule);
        let marks = family::show(ui, state);
        let chosen = typed.or(ticked).or(named_rules(ui, rule));
        let set_rule = chosen.map(|rule| RuleCommand::Set(rule).into());
        fill.into_iter().chain(grid).chain(marks).chain(set_rule).collect()
    }

    fn fill_form(&mut self, ui: &mut Ui, state: &UiState) -> Option<Intent> {
        section(ui, "Random fill");
        let mut percent = self.density(&state.status.rule).share() * 100.0;
        let slider = Slider::new(&mut percent, 0.0..=100.0).suffix("%").max_decimals(1);
        if ui.add(slider.text("Density")).changed() {
            self.density = Some(Density::new(percent / 100.0));
        }
        let chosen = SYMMETRIES.iter().find(|(_, symmetry)| *symmetry == self.symmetry);
        let menu = ComboBox::from_label("Symmetry").width(150.0).height(300.0);
        menu.selected_text(chosen.map_or("", |(name, _)| *name)).show_ui(ui, |ui| {
            for (name, symmetry) in SYMMETRIES {
                ui.selectable_value(&mut self.symmetry, symmetry, name);
            }
        });
        let text =
            if state.status.selection.is_some() { "Fill the selection" } else { "Fill the grid" };
        text_button(ui, state, Action::Randomise, text)
    }
}

/// Shows the rule's text. Returns the new rule once a valid one has been entered.
fn rule_field(ui: &mut Ui, form: &mut RuleForm, state: &UiState) -> Option<Rule> {
    let RuleForm { text, parsed, .. } = form;
    let current = &state.status.rule;
    let title = section(ui, "Rule text");
    let field = ui.add(wide_field(text)).labelled_by(title);
    let is_entered = field.lost_focus() && is_enter_pressed(ui);
    parsed.take_if(|(parsed_text, _)| parsed_text != text || is_entered);
    let parse = || (text.clone(), Rule::parse_on(text, current.topology(), &state.status.tables));
    let (_, parsed) = &*parsed.get_or_insert_with(parse);
    let hint = match parsed {
        Err(error) => small_warning(error.reason()),
        Ok(rule) if rule == current => {
            small(rule.name().unwrap_or("Type any rule or name that Golly takes"))
        }
        Ok(rule) => small(format!("Press Enter for {rule}")),
    };
    let area = egui::ScrollArea::vertical().id_salt("hint").auto_shrink(false);
    area.min_scrolled_height(HINT_HEIGHT).max_height(HINT_HEIGHT).show(ui, |ui| ui.label(hint));
    // The field keeps the focus, or the keys of the correction would be taken for shortcuts.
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
        let label = format!("Use {}", named.name);
        let response = clickable_row(ui, &label, name == Some(named.name), |ui| {
            ui.label(named.name);
            ui.label(small(named.about));
        });
        if response.on_hover_text(named.rule).clicked() {
            chosen = Rule::parse_on(named.rule, current.topology(), &TableSources::default()).ok();
        }
    }
    chosen
}
