//! The rows of a census, by kind.

use std::sync::Arc;

use egui::{Align, Layout, Ui};

use crate::analysis::{Census, ObjectKind, Row};
use crate::app::widgets::{Thumbnails, row, small};
use crate::geometry::Rect;
use crate::numbers::with_commas;
use crate::view::Palette;

/// Of each kind, the rarest beyond so many are left to `lifescope census`.
const MOST_ROWS: usize = 100;
const PICTURE: f32 = 28.0;

pub(super) struct CensusList {
    pub census: Arc<Census>,
    thumbnails: Thumbnails,
    /// The row that was last clicked, and which of its objects that led to.
    visit: Option<(usize, usize)>,
}

impl CensusList {
    pub fn new(census: Arc<Census>) -> Self {
        Self { census, thumbnails: Thumbnails::default(), visit: None }
    }

    /// Returns the place of the next object of a row that is clicked.
    pub fn show(&mut self, ui: &mut Ui, palette: Palette) -> Option<Rect> {
        let census = self.census.clone();
        let mut goal = None;
        ui.label(small(format!(
            "At generation {}. Click a row to select the next one.",
            with_commas(census.generation)
        )));
        ui.spacing_mut().item_spacing.y = 0.0;
        for kind in ObjectKind::ALL.map(Some).into_iter().chain([None]) {
            let is_of_kind =
                |row: &Row| row.species.as_ref().map(|species| species.cycle.kind()) == kind;
            let rows: Vec<_> =
                census.rows.iter().enumerate().filter(|(_, row)| is_of_kind(row)).collect();
            if !rows.is_empty() {
                ui.add_space(6.0);
                ui.label(small(kind.map_or("others".into(), ObjectKind::plural).to_uppercase()));
            }
            for &(index, row) in rows.iter().take(MOST_ROWS) {
                goal = goal.or(ui.push_id(index, |ui| self.row(ui, index, row, palette)).inner);
            }
            if rows.len() > MOST_ROWS {
                ui.label(small(format!(
                    "{} rarer ones are not listed; lifescope census lists them all.",
                    rows.len() - MOST_ROWS
                )));
            }
        }
        goal
    }

    fn row(&mut self, ui: &mut Ui, index: usize, objects: &Row, palette: Palette) -> Option<Rect> {
        let shown = self.visit.filter(|visit| visit.0 == index).map(|visit| visit.1);
        let response = row(ui, &format!("Show {}", objects.label()), shown.is_some(), |ui| {
            ui.horizontal(|ui| {
                if let Some(species) = &objects.species {
                    self.thumbnails.show(ui, species.key(), PICTURE, palette, || {
                        species.cells.to_cells().into()
                    });
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    let total = with_commas(objects.places.len() as u64);
                    ui.label(
                        shown.map_or(total.clone(), |shown| format!("{} of {total}", shown + 1)),
                    );
                    ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                        ui.add(egui::Label::new(objects.label()).truncate())
                    });
                });
            });
        });
        response.clicked().then(|| {
            let next = shown.map_or(0, |shown| (shown + 1) % objects.places.len());
            self.visit = Some((index, next));
            objects.places[next]
        })
    }
}
