//! The page for the rule, the grid and random fills.

use egui::{ComboBox, DragValue, Key, Ui};

use super::{family, transitions};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::theme::WARNING;
use crate::app::widgets::{row, section, small, worded_button};
use crate::editor::Command;
use crate::engine::{Density, Soup, Symmetry};
use crate::pattern::MAX_SIDE;
use crate::rule::{Axis, NAMED_RULES, Rule, RuleError, Surface, Tables, Topology};

const SURFACES: [(&str, Option<Surface>); 6] = [
    ("Unbounded plane", None),
    ("Torus", Some(Surface::TORUS)),
    ("Dead edges", Some(Surface::Plane)),
    ("Klein bottle", Some(Surface::Klein { twisted: Axis::X, shifted: false })),
    ("Cross-surface", Some(Surface::Cross)),
    ("Sphere", Some(Surface::Sphere)),
];

const SYMMETRIES: [(&str, Symmetry); 9] = [
    ("None", Symmetry::None),
    ("Left-right mirror", Symmetry::LeftRight),
    ("Top-bottom mirror", Symmetry::TopBottom),
    ("Both mirrors", Symmetry::BothMirrors),
    ("Diagonal mirror", Symmetry::Diagonal),
    ("Both diagonals", Symmetry::BothDiagonals),
    ("Half turn", Symmetry::HalfTurn),
    ("Quarter turn", Symmetry::QuarterTurn),
    ("All of a square's", Symmetry::Full),
];

/// What has been typed and not yet applied.
#[derive(Default)]
struct Form {
    /// The rule that the fields were filled from.
    of: Option<Rule>,
    text: String,
    /// The text that was last read, and what came of it. Reading it may mean compiling a table.
    parsed: Option<(String, Result<Rule, RuleError>)>,
    surface: Option<Surface>,
    size: [u32; 2],
}

impl Form {
    fn of(rule: &Rule) -> Self {
        let topology = rule.topology();
        let surface = (topology != Topology::UNBOUNDED).then(|| topology.surface());
        let size =
            if surface.is_some() { topology.size().as_uvec2().to_array() } else { [1024; 2] };
        Self {
            of: Some(rule.clone()),
            text: rule.without_grid(),
            parsed: Some((rule.without_grid(), Ok(rule.clone()))),
            surface,
            size,
        }
    }
}

#[derive(Default)]
pub(in crate::app) struct RulePage {
    form: Form,
    /// None leaves it to the rule.
    pub density: Option<Density>,
    symmetry: Symmetry,
}

impl RulePage {
    fn density(&self, rule: &Rule) -> Density {
        self.density.unwrap_or(Density::lively(rule))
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
        let typed = rule_field(ui, &mut self.form, state);
        let ticked = transitions::show(ui, rule);
        let marks = family::show(ui, state);
        let resized = grid_form(ui, &mut self.form, rule);
        let fill = self.fill_form(ui, state);
        let chosen = typed.or(ticked).or(resized).or(named_rules(ui, rule));
        fill.into_iter()
            .chain(marks)
            .chain(chosen.map(|rule| Command::SetRule(rule).into()))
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
    let (Form { text, parsed, .. }, current) = (form, &state.status.rule);
    let title = section(ui, "Rule text");
    let field =
        ui.add(egui::TextEdit::singleline(text).desired_width(f32::INFINITY)).labelled_by(title);
    let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter));
    parsed.take_if(|(read, _)| read != text || is_entered);
    let parse = || (text.clone(), Rule::parse_on(text, current.topology(), &state.status.tables));
    match parsed.get_or_insert_with(parse).1.clone() {
        Err(error) => {
            ui.label(egui::RichText::new(error.reason()).small().color(WARNING));
            // The correction would otherwise be taken for shortcuts.
            if is_entered {
                field.request_focus();
            }
        }
        Ok(rule) if rule == *current => {
            _ = ui.label(small(rule.name().unwrap_or("Type any rule or name that Golly takes")))
        }
        Ok(rule) => {
            ui.label(small(format!("Press Enter for {rule}")));
            return is_entered.then_some(rule);
        }
    }
    None
}

fn grid_form(ui: &mut Ui, form: &mut Form, rule: &Rule) -> Option<Rule> {
    section(ui, "Grid");
    let kind = |surface: Option<Surface>| surface.as_ref().map(std::mem::discriminant);
    let chosen = SURFACES
        .iter()
        .find(|choice| kind(choice.1) == kind(form.surface))
        .map_or("", |choice| choice.0);
    ComboBox::from_label("Edges").width(150.0).selected_text(chosen).show_ui(ui, |ui| {
        SURFACES
            .into_iter()
            .for_each(|(name, surface)| _ = ui.selectable_value(&mut form.surface, surface, name));
    });
    if form.surface.is_some() {
        ui.horizontal(|ui| {
            for (name, side) in ["Width", "Height"].into_iter().zip(&mut form.size) {
                let label = ui.weak(name);
                ui.add(DragValue::new(side).range(0..=MAX_SIDE).clamp_existing_to_range(false))
                    .labelled_by(label.id);
            }
        });
    }
    let topology = form.surface.map_or(Ok(Topology::UNBOUNDED), |surface| {
        Topology::new(surface, form.size[0], form.size[1])
    });
    match topology.and_then(|topology| rule.on(topology).map_err(|error| error.reason().to_owned()))
    {
        Err(reason) => _ = ui.label(egui::RichText::new(reason).small().color(WARNING)),
        Ok(resized) => {
            let button = ui.add_enabled(resized != *rule, egui::Button::new("Resize"));
            return button
                .on_hover_text("The cells that fit are kept")
                .clicked()
                .then_some(resized);
        }
    }
    None
}

fn named_rules(ui: &mut Ui, current: &Rule) -> Option<Rule> {
    section(ui, "Named rules");
    let (name, mut chosen) = (current.name(), None);
    ui.spacing_mut().item_spacing.y = 0.0;
    for named in NAMED_RULES {
        let response = row(ui, &format!("Use {}", named.name), name == Some(named.name), |ui| {
            ui.label(named.name);
            ui.label(small(named.about));
        });
        if response.on_hover_text(named.rule).clicked() {
            chosen = Rule::parse_on(named.rule, current.topology(), &Tables::default()).ok();
        }
    }
    chosen
}
