//! The page with the population plot, identification and the census.

use std::num::NonZeroU64;
use std::sync::Arc;

use egui::ecolor::Hsva;
use egui::{Color32, RichText, Sense, Ui, Vec2, vec2};

use super::census::CensusList;
use super::plot;
use crate::analysis::{Identity, Rotor};
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::panels::context_bar::size_and_corner;
use crate::app::state::UiState;
use crate::app::widgets::{copyable, section, small, text_button};
use crate::editor::{AnalysisSubject, PlaybackCommand, SelectionCommand, Status, TimeCommand};
use crate::geometry::Point;
use crate::numbers::with_commas;

#[derive(Default)]
pub(super) struct AnalysisPage {
    list: Option<CensusList>,
}

impl AnalysisPage {
    pub fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let status = state.status;
        let mut intents = Vec::new();
        section(ui, "Population");
        plot::show(ui, status);
        let subject = if status.selection.is_some() { "the selection" } else { "the pattern" };
        section(ui, "Period, speed and fate");
        intents.extend(text_button(ui, state, Action::Identify, &format!("Identify {subject}")));
        if let Some(answer) = &status.findings.identity {
            ui.label(small(describe_subject(&answer.subject)));
            intents.extend(identity(ui, &answer.result, status));
        }
        section(ui, "Census");
        let text = format!("Count the objects in {subject}");
        intents.extend(text_button(ui, state, Action::Census, &text));
        let Some(answer) = &status.findings.census else { return intents };
        let census = &answer.result;
        ui.label(small(format!(
            "{} Click a row to select the next one.",
            describe_subject(&answer.subject)
        )));
        self.list.take_if(|list| !Arc::ptr_eq(&list.census, census));
        let list = self.list.get_or_insert_with(|| CensusList::new(census.clone()));
        if let Some(place) = list.show(ui, state.look.palette) {
            // Spaceships may have moved since the census, so go back to its generation.
            intents.push(TimeCommand::GoTo(census.generation).into());
            intents.push(SelectionCommand::SelectCounted(place).into());
            intents.push(Intent::GlideTo(place.expanded(Point::splat(12))));
        }
        intents
    }
}

/// Says what an answer is about, as in "The selection of 3×3 at 0, 0, at generation 5."
fn describe_subject(subject: &AnalysisSubject) -> String {
    let generation = with_commas(subject.generation);
    match &subject.selection {
        Some(selection) => format!(
            "The selection of {}, at generation {generation}.",
            size_and_corner(selection.bounds())
        ),
        None => format!("The whole pattern, at generation {generation}."),
    }
}

/// Shows what a pattern has been identified as, and offers its period as the step size.
fn identity(ui: &mut Ui, identity: &Identity, status: &Status) -> Option<Intent> {
    copyable(ui, identity.to_string());
    let period = identity.period().and_then(NonZeroU64::new).filter(|period| period.get() > 1);
    let chosen = period.filter(|&period| {
        let button = egui::Button::new(format!("Step by {}", with_commas(period.get())));
        let button = ui.add_enabled(period != status.step_size, button);
        button.on_hover_text("Step and run by whole periods").clicked()
    });
    if let Some(range) = identity.rules() {
        copyable(ui, small(format!("It {range}.")));
    }
    if let Identity::Repeats { rotor: Some(rotor), .. } = identity {
        cell_periods(ui, rotor);
    }
    chosen.map(|period| PlaybackCommand::SetStepSize(period).into())
}

/// Draws an oscillator's cells, each in a colour that stands for its own period.
fn cell_periods(ui: &mut Ui, rotor: &Rotor) {
    let periods = rotor.distinct_periods();
    let colour = |period: u64| match periods.iter().rev().position(|&known| known == period) {
        Some(place) if period > 1 => {
            Hsva::new(0.47 + place as f32 / periods.len() as f32, 0.8, 0.8, 1.0).into()
        }
        _ => Color32::GRAY,
    };
    let cells = vec2(rotor.periods[0].len() as f32, rotor.periods.len() as f32);
    let side = (vec2(ui.available_width(), 200.0) / cells).min_elem().min(12.0);
    let (response, painter) = ui.allocate_painter(cells * side, Sense::hover());
    for (y, row) in rotor.periods.iter().enumerate() {
        for (x, &period) in row.iter().enumerate().filter(|&(_, &period)| period > 0) {
            let corner = response.rect.min + vec2(x as f32, y as f32) * side;
            let square = egui::Rect::from_min_size(corner, Vec2::splat(side * 0.9));
            painter.rect_filled(square, 0.0, colour(period));
        }
    }
    ui.horizontal_wrapped(|ui| {
        ui.label(small("Each cell's period:"));
        for &period in &periods {
            ui.label(RichText::new(period.to_string()).color(colour(period)));
        }
    });
}
