//! The dialog for quitting. It waits for the work to be saved, and asks what to do if that fails.

use std::time::{Duration, Instant};

use egui::Context;

use super::question;
use crate::app::action::Action;
use crate::app::intent::Intent;

/// How long quitting may take before the dialog appears.
const DELAY: Duration = Duration::from_secs(1);

#[derive(Default)]
enum QuitStage {
    #[default]
    NotQuitting,
    /// The simulation is closing. `error` is the latest since then, such as from a pending save.
    Waiting { since: Instant, error: Option<String> },
    /// Work would be lost for this reason, and the user must decide.
    Asking(String),
}

#[derive(Default)]
pub(in crate::app) struct QuitDialog {
    stage: QuitStage,
    /// The number of requests to close that the simulation has yet to answer. Only the last counts.
    unanswered: u32,
}

impl QuitDialog {
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, QuitStage::NotQuitting)
    }

    /// Starts waiting, once the simulation has been asked to close.
    pub fn start_waiting(&mut self) {
        self.stage = QuitStage::Waiting { since: Instant::now(), error: None };
        self.unanswered += 1;
    }

    pub fn note_error(&mut self, text: &str) {
        if let QuitStage::Waiting { error, .. } = &mut self.stage {
            *error = Some(text.into());
        }
    }

    /// Takes the simulation's answer to a request to close. Returns whether the program can exit.
    pub fn take_answer(&mut self, answer: Result<(), String>) -> bool {
        self.unanswered = self.unanswered.saturating_sub(1);
        let (QuitStage::Waiting { error, .. }, 0) = (&mut self.stage, self.unanswered) else {
            return false;
        };
        let Some(reason) = answer.err().or(error.take()) else { return true };
        self.stage = QuitStage::Asking(reason);
        false
    }

    pub fn show(&mut self, context: &Context) -> Option<Intent> {
        let reason = match &self.stage {
            QuitStage::NotQuitting => return None,
            QuitStage::Waiting { since, .. } if since.elapsed() < DELAY => {
                context.request_repaint_after(DELAY.saturating_sub(since.elapsed()));
                return None;
            }
            QuitStage::Waiting { .. } => None,
            QuitStage::Asking(reason) => Some(reason),
        };
        let modal = egui::Modal::new(egui::Id::unique("quit")).show(context, |ui| {
            let anyway = ("Quit anyway", Intent::QuitAnyway);
            let Some(reason) = reason else {
                let text = "lifescope closes as soon as that is done.";
                return question::show(ui, "Keeping your work", text, vec![anyway]);
            };
            let answers =
                vec![("Save it…", Action::Save.into()), ("Try again", Action::Quit.into()), anyway];
            question::show(ui, "Your work is not saved", reason, answers)
        });
        if modal.should_close() || modal.inner.is_some() {
            self.stage = QuitStage::NotQuitting;
        }
        modal.inner
    }
}
