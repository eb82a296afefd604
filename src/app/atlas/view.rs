//! The atlas in the window, where it takes the canvas's place.

use egui::{Button, RichText, Ui};

use super::jobs::{AtlasJobs, TorusStates};
use crate::analysis::{AtlasRuleSet, AtlasSample};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::{small, truncated};
use crate::editor::RuleCommand;
use crate::engine::EngineError;
use crate::export::AtlasSheet;
use crate::numbers::with_commas;
use crate::rule::Rule;
use crate::view::Look;
use crate::view::theme::{self, WARNING};

/// The most generations from one picture to the next.
const MAX_STRIDE: u64 = 64;

/// One set of rules: the sheet that shows their tori, and the jobs that step them.
struct AtlasPage {
    sheet: AtlasSheet,
    jobs: AtlasJobs,
    /// The cells on the sheet, and the look that they were painted in.
    shown: Option<(TorusStates, Look)>,
}

pub(in crate::app) struct Atlas {
    /// The open pattern's cells, if it has any.
    pattern: Option<AtlasSample>,
    /// The seed of the soup that is shown instead of the pattern.
    soup_seed: Option<u64>,
    rule_set: AtlasRuleSet,
    /// The rule that the atlas is centred on, with its page or the reason why it has none.
    page: Option<(Rule, Result<AtlasPage, String>)>,
    /// The rules that "Back" returns to, the latest last.
    previous_rules: Vec<Rule>,
    pub is_running: bool,
    /// The number of generations from one picture to the next.
    stride: u64,
}

impl Atlas {
    pub fn new(pattern: Option<AtlasSample>) -> Self {
        Self {
            soup_seed: pattern.is_none().then(rand::random),
            pattern,
            rule_set: AtlasRuleSet::Neighbours(0),
            page: None,
            previous_rules: Vec::new(),
            is_running: true,
            stride: 1,
        }
    }

    /// Handles the actions that run, step or refill the atlas. Returns whether `action` was one.
    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::RunOrPause => self.is_running = !self.is_running,
            Action::Faster => self.stride = (2 * self.stride).min(MAX_STRIDE),
            Action::Slower => self.stride = self.stride.div_ceil(2),
            Action::Reset => self.page = None,
            Action::Randomise => {
                self.soup_seed = Some(rand::random());
                self.page = None;
            }
            Action::Step => {
                self.is_running = false;
                if let Some((_, Ok(page))) = &mut self.page {
                    page.jobs.step(1);
                }
            }
            _ => return false,
        }
        true
    }

    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let rule = &state.status.rule;
        let mut intents = Vec::new();
        ui.painter().rect_filled(ui.max_rect(), 0.0, theme::PANEL);
        theme::bar().show(ui, |ui| ui.horizontal_wrapped(|ui| intents = self.controls(ui)));
        self.page.take_if(|(centre, _)| centre != rule);
        if self.page.is_none() {
            self.page = Some((rule.clone(), self.new_page(ui, state)));
        }
        let Some((_, page)) = &mut self.page else { return intents };
        let stride = self.is_running.then_some(self.stride);
        if let Ok(open) = page
            && let Err(error) = open.update(ui, state.look, stride)
        {
            *page = Err(error.to_string());
        }
        let clicked = match page {
            Ok(page) => page.sheet.show(ui),
            Err(reason) => {
                let text = RichText::new(format!("No atlas: {reason}.")).color(WARNING);
                ui.centered_and_justified(|ui| ui.label(text));
                None
            }
        };
        let Some(clicked) = clicked else { return intents };
        let marked = clicked.with_marks(rule.marks());
        match marked.as_ref().unwrap_or(clicked).with_topology(rule.topology()) {
            // A click on the current rule closes the atlas.
            Ok(adopted) if adopted == *rule => intents.push(Action::Atlas.into()),
            Ok(adopted) => {
                self.previous_rules.push(rule.clone());
                if !matches!(self.rule_set, AtlasRuleSet::Range(_)) {
                    self.rule_set = AtlasRuleSet::Neighbours(0);
                }
                intents.push(RuleCommand::Set(adopted).into());
            }
            Err(error) => intents.push(Intent::Error(error.to_string())),
        }
        intents
    }

    fn new_page(&self, ui: &Ui, state: &UiState) -> Result<AtlasPage, String> {
        let rules =
            self.rule_set.rules(&state.status.rule, &self.pattern.clone().unwrap_or_default())?;
        let soup = self.soup_seed.map(AtlasSample::soup);
        let mut sample = soup.or_else(|| self.pattern.clone()).unwrap_or_default();
        // The rule may have lost states since the sample was taken.
        let cells = sample.cells.iter().copied();
        sample.cells = cells.filter(|&(_, state)| u16::from(state) < rules[0].states()).collect();
        let jobs = AtlasJobs::start(state.gpu, &rules, &sample, ui.ctx());
        Ok(AtlasPage { sheet: AtlasSheet::new(rules), jobs, shown: None })
    }

    fn controls(&mut self, ui: &mut Ui) -> Vec<Intent> {
        let before = (self.rule_set, self.soup_seed);
        let mut intents = Vec::new();
        if ui.button("Close the atlas").clicked() {
            intents.push(Action::Atlas.into());
        }
        let back = ui.add_enabled(!self.previous_rules.is_empty(), Button::new("Back"));
        if back.on_hover_text("To the rule before").clicked() {
            intents.extend(self.previous_rules.pop().map(|rule| RuleCommand::Set(rule).into()));
        }
        ui.separator();
        let shows_neighbours = matches!(self.rule_set, AtlasRuleSet::Neighbours(_));
        let neighbours = ui.selectable_label(shows_neighbours, "Neighbours");
        if neighbours.on_hover_text("Click again for other letters").clicked() {
            self.rule_set = AtlasRuleSet::Neighbours(rand::random());
        }
        let random =
            ui.selectable_label(matches!(self.rule_set, AtlasRuleSet::Random(_)), "Random rules");
        if random.on_hover_text("Click again for others").clicked() {
            self.rule_set = AtlasRuleSet::Random(rand::random());
        }
        let range =
            Button::selectable(matches!(self.rule_set, AtlasRuleSet::Range(_)), "Its range");
        let range = ui.add_enabled(self.pattern.is_some(), range);
        if range
            .on_hover_text("Only rules in which the pattern does the same. Click again for others")
            .clicked()
        {
            self.rule_set = AtlasRuleSet::Range(rand::random());
        }
        ui.separator();
        let pattern = Button::selectable(self.soup_seed.is_none(), "The pattern");
        if ui.add_enabled(self.pattern.is_some(), pattern).clicked() {
            self.soup_seed = None;
            self.page = None;
        }
        let soup = ui.selectable_label(self.soup_seed.is_some(), "A soup");
        if soup.on_hover_text("Click again for another").clicked() {
            self.soup_seed = Some(rand::random());
        }
        if before != (self.rule_set, self.soup_seed) {
            self.page = None;
        }
        // This text is there before the first picture too, so that the tiles never move under a click.
        let elapsed = match &self.page {
            Some((_, Ok(AtlasPage { shown: Some((states, _)), .. }))) => states.elapsed,
            _ => 0,
        };
        let paused = if self.is_running { "" } else { ", paused" };
        let generation = with_commas(elapsed);
        truncated(ui, small(format!("Click a rule to adopt it. Generation {generation}{paused}")));
        intents
    }
}

impl AtlasPage {
    /// Shows the jobs' latest results, and asks for `stride` more generations if it is given.
    fn update(&mut self, ui: &Ui, look: Look, stride: Option<u64>) -> Result<(), EngineError> {
        self.sheet.endings.extend(self.jobs.take_endings()?);
        let stale = self.shown.take_if(|(_, painted)| *painted != look).map(|(states, _)| states);
        if let Some(states) = self.jobs.take_states()?.or(stale) {
            self.sheet.set_cells(ui.ctx(), &states.tori, look);
            self.shown = Some((states, look));
        }
        stride.into_iter().for_each(|stride| self.jobs.step(stride));
        Ok(())
    }
}
