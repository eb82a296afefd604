//! Quitting: waiting for the work to reach the disk, and asking if it cannot.

use std::time::{Duration, Instant};

use egui::Context;

use super::question;
use crate::app::action::Action;
use crate::app::intent::Intent;

/// Quitting that takes less shows nothing.
const PATIENCE: Duration = Duration::from_secs(1);

#[derive(Default)]
enum Stage {
    #[default]
    Staying,
    /// With any error since then, such as that of a save that was under way.
    Waiting { since: Instant, error: Option<String> },
    /// With the reason.
    Asking(String),
}

#[derive(Default)]
pub(in crate::app) struct QuitDialog {
    stage: Stage,
    /// The closes that have not been answered. Only the answer to the last one counts.
    unanswered: u32,
}

impl QuitDialog {
    pub fn is_open(&self) -> bool {
        !matches!(self.stage, Stage::Staying)
    }

    /// For when the simulation has been asked to close.
    pub fn wait(&mut self) {
        self.stage = Stage::Waiting { since: Instant::now(), error: None };
        self.unanswered += 1;
    }

    pub fn note_error(&mut self, text: &str) {
        if let Stage::Waiting { error, .. } = &mut self.stage {
            *error = Some(text.into());
        }
    }

    /// Takes the simulation's answer. True if the program can end.
    pub fn take_answer(&mut self, verdict: Result<(), String>) -> bool {
        self.unanswered = self.unanswered.saturating_sub(1);
        let (Stage::Waiting { error, .. }, 0) = (&mut self.stage, self.unanswered) else {
            return false;
        };
        let Some(reason) = verdict.err().or(error.take()) else { return true };
        self.stage = Stage::Asking(reason);
        false
    }

    pub fn show(&mut self, context: &Context) -> Option<Intent> {
        let reason = match &self.stage {
            Stage::Staying => return None,
            Stage::Waiting { since, .. } if since.elapsed() < PATIENCE => {
                context.request_repaint_after(PATIENCE.saturating_sub(since.elapsed()));
                return None;
            }
            Stage::Waiting { .. } => None,
            Stage::Asking(reason) => Some(reason),
        };
        let modal = egui::Modal::new(egui::Id::unique("quit")).show(context, |ui| {
            let anyway = ("Quit anyway", Intent::QuitAnyway);
            let Some(reason) = reason else {
                return question::show(
                    ui,
                    "Keeping your work",
                    "lifescope closes as soon as that is done.",
                    vec![anyway],
                );
            };
            let answers =
                vec![("Save it…", Action::Save.into()), ("Try again", Action::Quit.into()), anyway];
            question::show(ui, "Your work is not saved", reason, answers)
        });
        if modal.should_close() || modal.inner.is_some() {
            self.stage = Stage::Staying;
        }
        modal.inner
    }
}
