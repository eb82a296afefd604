//! The atlas in the window, where it takes the canvas's place.

use egui::{Button, RichText, Ui};

use super::survey::{Shot, Survey};
use crate::analysis::{Sample, Selection};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::small;
use crate::editor::RuleCommand;
use crate::export::AtlasSheet;
use crate::numbers::with_commas;
use crate::rule::Rule;
use crate::view::Look;
use crate::view::theme::{self, WARNING};

/// The most generations from one picture to the next.
const FASTEST: u64 = 64;

/// What the sheet shows, and what keeps it moving.
struct Page {
    sheet: AtlasSheet,
    survey: Survey,
    /// The last shot, and the look that it has been painted in.
    shown: Option<(Shot, Look)>,
}

pub(in crate::app) struct Atlas {
    /// The open pattern's cells, if it has any.
    pattern: Option<Sample>,
    /// The seed of the soup that is shown in their place.
    soup: Option<u64>,
    selection: Selection,
    /// The rule that it is centred on, and its page or why there is none.
    page: Option<(Rule, Result<Page, String>)>,
    /// The rules that were left by a click, the latest last.
    trail: Vec<Rule>,
    is_running: bool,
    stride: u64,
}

impl Atlas {
    pub fn new(pattern: Option<Sample>) -> Self {
        let soup = pattern.is_none().then(rand::random);
        let selection = Selection::Neighbours(0);
        Self {
            pattern,
            soup,
            selection,
            page: None,
            trail: Vec::new(),
            is_running: true,
            stride: 1,
        }
    }

    /// The keys for time act on the atlas while it is open. True if this was one of them.
    pub fn act(&mut self, action: Action) -> bool {
        match action {
            Action::RunOrPause => self.is_running = !self.is_running,
            Action::Faster => self.stride = (2 * self.stride).min(FASTEST),
            Action::Slower => self.stride = self.stride.div_ceil(2),
            Action::Reset => self.page = None,
            Action::Randomise => (self.soup, self.page) = (Some(rand::random()), None),
            Action::Step => {
                self.is_running = false;
                if let Some((_, Ok(page))) = &mut self.page {
                    page.survey.step(1);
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
        if let Ok(open) = page
            && let Err(failure) =
                open.catch_up(ui, state.look, self.is_running.then_some(self.stride))
        {
            *page = Err(failure.to_string());
        }
        match page {
            Err(reason) => {
                _ = ui.centered_and_justified(|ui| {
                    ui.label(RichText::new(format!("No atlas: {reason}.")).color(WARNING))
                })
            }
            Ok(page) => match page.sheet.show(ui).map(|clicked| {
                clicked
                    .with_marks(rule.marks())
                    .as_ref()
                    .unwrap_or(clicked)
                    .with_topology(rule.topology())
            }) {
                Some(Ok(adopted)) if adopted == *rule => intents.push(Action::Atlas.into()),
                Some(Ok(adopted)) => {
                    self.trail.push(rule.clone());
                    self.selection = Selection::Neighbours(0);
                    intents.push(RuleCommand::Set(adopted).into());
                }
                Some(Err(error)) => intents.push(Intent::Error(error.to_string())),
                None => {}
            },
        }
        intents
    }

    fn new_page(&self, ui: &Ui, state: &UiState) -> Result<Page, String> {
        let rules = self.selection.rules(&state.status.rule)?;
        let mut sample =
            self.soup.map(Sample::soup).or_else(|| self.pattern.clone()).unwrap_or_default();
        // The rule may have lost states since the sample was taken.
        sample.cells = sample
            .cells
            .iter()
            .copied()
            .filter(|cell| u16::from(cell.1) < rules[0].states())
            .collect();
        let survey = Survey::start(state.gpu, &rules, &sample, ui.ctx());
        Ok(Page { sheet: AtlasSheet::new(rules), survey, shown: None })
    }

    fn controls(&mut self, ui: &mut Ui) -> Vec<Intent> {
        let before = (self.selection, self.soup);
        let mut intents = Vec::new();
        if ui.button("Close the atlas").clicked() {
            intents.push(Action::Atlas.into());
        }
        if ui
            .add_enabled(!self.trail.is_empty(), Button::new("Back"))
            .on_hover_text("To the rule before")
            .clicked()
        {
            intents.extend(self.trail.pop().map(|rule| RuleCommand::Set(rule).into()));
        }
        ui.separator();
        let is_near = matches!(self.selection, Selection::Neighbours(_));
        if ui
            .selectable_label(is_near, "Neighbours")
            .on_hover_text("Click again for other letters")
            .clicked()
        {
            self.selection = Selection::Neighbours(rand::random());
        }
        if ui
            .selectable_label(!is_near, "Random rules")
            .on_hover_text("Click again for others")
            .clicked()
        {
            self.selection = Selection::Random(rand::random());
        }
        ui.separator();
        if ui
            .add_enabled(
                self.pattern.is_some(),
                Button::selectable(self.soup.is_none(), "The pattern"),
            )
            .clicked()
        {
            self.soup = None;
            self.page = None;
        }
        if ui
            .selectable_label(self.soup.is_some(), "A soup")
            .on_hover_text("Click again for another")
            .clicked()
        {
            self.soup = Some(rand::random());
        }
        if before != (self.selection, self.soup) {
            self.page = None;
        }
        if let Some((_, Ok(Page { shown: Some((shot, _)), .. }))) = &self.page {
            let paused = if self.is_running { "" } else { ", paused" };
            ui.add(
                egui::Label::new(small(format!(
                    "Click a rule to adopt it. Generation {}{paused}",
                    with_commas(shot.elapsed)
                )))
                .truncate(),
            );
        }
        intents
    }
}

impl Page {
    /// Takes in what the survey has to show, and has it go on by a `stride`.
    fn catch_up(
        &mut self,
        ui: &Ui,
        look: Look,
        stride: Option<u64>,
    ) -> Result<(), crate::engine::EngineError> {
        self.sheet.endings.extend(self.survey.take_endings()?);
        let stale = self.shown.take_if(|(_, painted)| *painted != look).map(|(shot, _)| shot);
        if let Some(shot) = self.survey.take_shot()?.or(stale) {
            self.sheet.set_cells(ui.ctx(), &shot.tori, look);
            self.shown = Some((shot, look));
        }
        stride.into_iter().for_each(|stride| self.survey.step(stride));
        Ok(())
    }
}
