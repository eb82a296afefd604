//! The dialog for typing the step size and the speed.

use std::num::NonZeroU64;

use egui::Ui;

use super::fields::NumberFields;
use super::text::confirm;
use crate::app::intent::Intent;
use crate::app::widgets::{small, small_warning};
use crate::editor::{PlaybackCommand, Speed, Status};
use crate::numbers::{counted, parse_positive};

pub(in crate::app) struct PaceForm(NumberFields<2>);

impl PaceForm {
    pub(super) fn of(status: &Status) -> Self {
        Self(NumberFields::new([status.step_size.to_string(), status.speed.to_string()]))
    }

    fn parse(&self) -> Result<(NonZeroU64, Speed), String> {
        let [step_size, speed] = &self.0.texts;
        let step_size =
            parse_positive(step_size).map_err(|reason| format!("Step size: {reason}"))?;
        Ok((step_size, speed.parse().map_err(|reason| format!("Speed: {reason}"))?))
    }

    pub(super) fn show(&mut self, ui: &mut Ui, status: &Status) -> Vec<Intent> {
        ui.set_width(380.0);
        ui.heading("Step and speed");
        self.0.show(ui, &["Step size", "Steps a second"], 90.0);
        let pace = self.parse();
        ui.label(match &pace {
            Ok((size, _)) => small(format!(
                "Stepping and running go by {}. With a pattern's period as the step, its machinery stands still.",
                counted(size.get(), "generation")
            )),
            Err(reason) => small_warning(reason),
        });
        let is_confirmed = confirm(ui, "Set", pace.is_ok());
        let Some((size, speed)) = pace.ok().filter(|_| is_confirmed) else { return Vec::new() };
        let new_size = (size != status.step_size).then_some(PlaybackCommand::SetStepSize(size));
        new_size.into_iter().chain([PlaybackCommand::SetSpeed(speed)]).map(Intent::from).collect()
    }
}
