//! The page with the population plot, identification and the census.

use std::sync::Arc;

use egui::{Align, Layout, Ui};
use egui_plot::{AxisHints, Line, Plot, Points};

use crate::analysis::Census;
use crate::app::action::Action;
use crate::app::intent::Intent;
use crate::app::state::UiState;
use crate::app::widgets::theme::ACCENT;
use crate::app::widgets::{row, section, small, worded_button};
use crate::editor::{Command, Status};
use crate::geometry::{Point, Rect};
use crate::numbers::grouped;

/// The rarest kinds beyond so many are left to `lifescope census`.
const MOST_ROWS: usize = 200;
/// Up to so many counts are each marked on the plot.
const MOST_DOTS: usize = 40;

/// The row of a census that was last clicked, and which of its objects is in view.
struct Visit {
    census: Arc<Census>,
    row: usize,
    object: usize,
}

#[derive(Default)]
pub(in crate::app) struct AnalysisPage {
    visit: Option<Visit>,
}

impl AnalysisPage {
    fn visit_to(&self, census: &Arc<Census>) -> Option<&Visit> {
        self.visit.as_ref().filter(|visit| Arc::ptr_eq(&visit.census, census))
    }

    /// The object that the census has flown to, while the cells are those that were counted.
    pub fn marked(&self, status: &Status) -> Option<Rect> {
        let Visit { census, row, object } = self.visit_to(status.findings.census.as_ref()?)?;
        (census.generation == status.generation).then(|| census.rows[*row].places[*object])
    }

    pub(super) fn show(&mut self, ui: &mut Ui, state: &UiState) -> Vec<Intent> {
        let (status, mut intents) = (state.status, Vec::new());
        section(ui, "Population");
        plot(ui, status);
        let subject = if status.selection.is_some() { "the selection" } else { "the pattern" };
        section(ui, "Period and speed");
        intents.extend(worded_button(ui, state, Action::Identify, &format!("Identify {subject}")));
        if let Some(identity) = &status.findings.identity {
            ui.add(egui::Label::new(identity.to_string()).selectable(true));
        }
        section(ui, "Census");
        let words = format!("Count the objects in {subject}");
        intents.extend(worded_button(ui, state, Action::Census, &words));
        if let Some(census) = &status.findings.census
            && let Some(place) = self.census_rows(ui, census)
        {
            // Ships have moved on since the count, so time goes back to it.
            intents.push(Command::GoTo(census.generation).into());
            intents.push(Intent::FlyTo(place.expanded(Point::splat(12))));
        }
        intents
    }

    /// Returns the object to fly to, when a row is clicked.
    fn census_rows(&mut self, ui: &mut Ui, census: &Arc<Census>) -> Option<Rect> {
        ui.label(small(format!(
            "At generation {}. Click a row to fly to the next one.",
            grouped(census.generation)
        )));
        ui.spacing_mut().item_spacing.y = 0.0;
        ui.spacing_mut().interact_size.y = 16.0;
        let last = census.rows.len().saturating_sub(1);
        let mut goal = None;
        for (index, kind) in
            census.rows.iter().enumerate().filter(|&(index, _)| index < MOST_ROWS || index == last)
        {
            let shown =
                self.visit_to(census).filter(|visit| visit.row == index).map(|visit| visit.object);
            let response = row(ui, &format!("Show {}", kind.label()), shown.is_some(), |ui| {
                ui.horizontal(|ui| {
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        let total = grouped(kind.places.len() as u64);
                        ui.label(
                            shown
                                .map_or(total.clone(), |shown| format!("{} of {total}", shown + 1)),
                        );
                        ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                            ui.add(egui::Label::new(kind.label()).truncate())
                        });
                    });
                });
            });
            if response.clicked() {
                let next = shown.map_or(0, |shown| (shown + 1) % kind.places.len());
                self.visit = Some(Visit { census: census.clone(), row: index, object: next });
                goal = Some(kind.places[next]);
            }
        }
        if census.rows.len() > MOST_ROWS + 1 {
            ui.label(small(format!(
                "{} rarer kinds are not listed; lifescope census lists them all.",
                last - MOST_ROWS
            )));
        }
        goal
    }
}

fn plot(ui: &mut Ui, status: &Status) {
    let counts = status.populations.up_to(status.generation);
    let counts: Vec<[f64; 2]> =
        counts.map(|(generation, count)| [generation as f64, count as f64]).collect();
    let plot = Plot::new("population")
        .height(170.0)
        .include_y(0.0)
        .allow_drag(false)
        .allow_zoom(false)
        .allow_scroll(false)
        .allow_boxed_zoom(false);
    let axis = |hints: AxisHints<'static>, gap: f32| {
        vec![hints.formatter(|mark, _| brief(mark.value)).label_spacing(gap..=gap + 1.0)]
    };
    let plot = plot
        .custom_x_axes(axis(AxisHints::new_x(), 26.0))
        .custom_y_axes(axis(AxisHints::new_y(), 13.0));
    plot.show(ui, |plot| {
        // After a jump, the line between two counts is only a guess.
        if counts.len() <= MOST_DOTS {
            plot.points(Points::new("Counts", counts.clone()).color(ACCENT).radius(2.5_f32));
        }
        plot.line(Line::new("Population", counts).color(ACCENT).width(1.5_f32));
    });
}

/// Such as 12k or 1.5M.
fn brief(number: f64) -> String {
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| number >= *unit)
        .unwrap_or((1.0, ""));
    if number < 0.0 || number.fract() != 0.0 {
        String::new()
    } else if number >= 1e12 {
        format!("{number:.1e}")
    } else {
        format!("{}{suffix}", number / unit)
    }
}
