//! The page with the population plot, identification and the census.

use egui::{Align, Layout, Ui};
use egui_plot::{AxisHints, Line, Plot, Points};

use super::{row, section, small};
use crate::analysis::{Census, Identity};
use crate::app::action::Action;
use crate::app::shell::Shell;
use crate::app::theme::{ACCENT, grouped};
use crate::editor::Command;
use crate::geometry::{Point, Rect};

/// The rarest kinds beyond so many are left to `lifescope census`.
const MOST_ROWS: usize = 200;
/// Up to so many counts are each marked on the plot.
const MOST_DOTS: usize = 40;

#[derive(Default)]
pub(in crate::app) struct Findings {
    pub identity: Option<Identity>,
    census: Option<Census>,
    /// The row that was last clicked, and which of its objects is in view.
    visited: Option<(usize, usize)>,
}

impl Findings {
    /// The object that the census has flown to, if it is of this `generation`.
    pub fn marked(&self, generation: u64) -> Option<Rect> {
        let (census, (row, index)) = self.census.as_ref().zip(self.visited)?;
        (census.generation == generation).then(|| census.rows[row].places[index])
    }

    pub fn set_census(&mut self, census: Census) {
        (self.census, self.visited) = (Some(census), None);
    }
}

impl Shell {
    pub(super) fn analysis_page(&mut self, ui: &mut Ui) {
        section(ui, "Population");
        let counts: Vec<[f64; 2]> = self
            .editor
            .counts()
            .up_to(self.editor.status().generation)
            .map(|(generation, count)| [generation as f64, count as f64])
            .collect();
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

        let subject =
            if self.editor.selection().is_some() { "the selection" } else { "the pattern" };
        section(ui, "Period and speed");
        self.worded_button(ui, Action::Identify, &format!("Identify {subject}"));
        if let Some(identity) = &self.panels.analysis.identity {
            ui.add(egui::Label::new(identity.to_string()).selectable(true));
        }
        section(ui, "Census");
        self.worded_button(ui, Action::Census, &format!("Count the objects in {subject}"));
        self.census_rows(ui);
    }

    fn census_rows(&mut self, ui: &mut Ui) {
        let Findings { census: Some(census), visited, .. } = &mut self.panels.analysis else {
            return;
        };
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
            let shown = visited.filter(|visited| visited.0 == index).map(|visited| visited.1);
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
                (*visited, goal) =
                    (Some((index, next)), Some((kind.places[next], census.generation)));
            }
        }
        if census.rows.len() > MOST_ROWS + 1 {
            ui.label(small(format!(
                "{} rarer kinds are not listed; lifescope census lists them all.",
                last - MOST_ROWS
            )));
        }
        if let Some((place, generation)) = goal {
            // Ships have moved on since the count, so time goes back to it.
            self.editor.handle(Command::GoTo(generation));
            self.flight = Some(place.expanded(Point::splat(12)));
        }
    }
}

/// Such as 12k or 1.5M.
fn brief(number: f64) -> String {
    let (unit, suffix) = [(1e9, "G"), (1e6, "M"), (1e3, "k")]
        .into_iter()
        .find(|(unit, _)| number >= *unit)
        .unwrap_or((1.0, ""));
    if number < 0.0 || number.fract() != 0.0 {
        String::new()
    } else {
        format!("{}{suffix}", number / unit)
    }
}
