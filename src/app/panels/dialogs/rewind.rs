//! The dialog that asks how far to rewind.

use egui::Ui;

use super::fields::NumberFields;
use super::text::confirm;
use crate::app::intent::Intent;
use crate::app::widgets::{small, small_warning};
use crate::editor::{SelectionCommand, Status};
use crate::numbers::{counted, parse_positive};

pub(in crate::app) struct RewindForm(NumberFields<1>);

impl RewindForm {
    pub(super) fn of(status: &Status) -> Self {
        Self(NumberFields::new([status.step_size.to_string()]))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, status: &Status) -> Option<Intent> {
        ui.set_width(340.0);
        ui.heading(match (&status.ghost, &status.selection) {
            (Some(_), _) => "Rewind the paste",
            (None, Some(_)) => "Rewind the selection",
            (None, None) => "Rewind the pattern",
        });
        self.0.show(ui, &["Generations"], 160.0);
        let generations = parse_positive(&self.0.texts[0]).map(u64::from);
        ui.label(match &generations {
            Ok(generations) => small(format!(
                "Spaceships and oscillators go back by {}. Still lifes stay.",
                counted(*generations, "generation")
            )),
            Err(reason) => small_warning(reason),
        });
        let is_confirmed = confirm(ui, "Go back", generations.is_ok());
        generations
            .ok()
            .filter(|_| is_confirmed)
            .map(|generations| SelectionCommand::Rewind(generations).into())
    }
}
