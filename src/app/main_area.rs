//! The middle of the window: the canvas, or the atlas in its place.

use egui::Ui;

use super::action::Action;
use super::atlas::Atlas;
use super::canvas::Canvas;
use super::intent::Intent;
use super::panels::{context_bar, legend};
use super::state::UiState;
use crate::analysis::AtlasSample;
use crate::editor::{Command, RuleCommand, Simulation, Status};

pub(super) struct MainArea {
    pub canvas: Canvas,
    atlas: Option<Atlas>,
}

impl MainArea {
    pub fn new(canvas: Canvas) -> Self {
        Self { canvas, atlas: None }
    }

    pub fn open_atlas(&mut self, sample: Option<AtlasSample>) {
        self.atlas = Some(Atlas::new(sample));
    }

    /// Drops everything that holds the GPU's device, after the device has been lost.
    pub fn release_gpu(&mut self) {
        self.canvas.release_gpu();
        self.atlas = None;
    }

    /// Whether what is showing runs: the atlas if it is open, or else the pattern.
    pub fn is_running(&self, status: &Status) -> bool {
        self.atlas.as_ref().map_or(status.is_running, |atlas| atlas.is_running)
    }

    pub fn switched_on(&self, status: &Status) -> impl Iterator<Item = Action> {
        self.canvas.switched_on(status).chain(self.atlas.as_ref().map(|_| Action::Atlas))
    }

    /// Lets an open atlas handle an intent, and closes the atlas if the intent is for the canvas.
    /// Returns whether the intent has been fully handled.
    pub fn intercept(&mut self, intent: &Intent) -> bool {
        let Some(atlas) = &mut self.atlas else { return false };
        let stays = match *intent {
            Intent::Action(action) if atlas.act(action) => return true,
            Intent::Action(action) => action.keeps_atlas_open(),
            Intent::Command(ref command) => matches!(command, Command::Rule(RuleCommand::Set(_))),
            Intent::Open(_) | Intent::OpenWithCare(_) | Intent::OpenInNewTab(_) => false,
            _ => true,
        };
        self.atlas.take_if(|_| !stays);
        matches!(intent, Intent::Action(Action::Atlas | Action::Cancel))
    }

    /// Fills the rest of `ui`. While `is_blocked` is set, presses do not reach the grid.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        state: &UiState,
        simulation: &Simulation,
        is_blocked: bool,
    ) -> Vec<Intent> {
        let shown = egui::CentralPanel::no_frame().show(ui, |ui| match &mut self.atlas {
            Some(atlas) => atlas.show(ui, state),
            None => self.canvas.show(ui, state, simulation.frame(), is_blocked),
        });
        shown.inner
    }

    /// Shows the cards that float over the canvas, and takes the legend's height off its `area`.
    pub fn show_cards(
        &self,
        context: &egui::Context,
        state: &UiState,
        area: &mut egui::Rect,
        simulation: &Simulation,
    ) -> Vec<Intent> {
        if self.atlas.is_some() {
            return Vec::new();
        }
        let is_busy = simulation.busy().is_some();
        let mut intents = Vec::new();
        if !state.status.has_script {
            intents = context_bar(context, state, *area, &self.canvas, is_busy);
        }
        intents.extend(legend(context, state, area, simulation.frame().differences()));
        intents
    }

    /// What the cells that the user holds would do, in words, unless the atlas covers the canvas.
    pub fn preview_summary(&self) -> Option<&str> {
        self.canvas.preview_summary().filter(|_| self.atlas.is_none())
    }
}
