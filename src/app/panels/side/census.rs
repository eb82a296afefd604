//! The list of a census's objects, grouped by kind.

use std::sync::Arc;

use egui::{Align, Layout, Ui};

use crate::analysis::{Census, CensusRow, ObjectKind};
use crate::app::widgets::{Thumbnails, clickable_row, small, truncated};
use crate::geometry::Rect;
use crate::numbers::with_commas;
use crate::view::Palette;

/// The most rows that are listed for each kind. Rarer objects are left to `lifescope census`.
const MAX_ROWS: usize = 100;
const THUMBNAIL_SIDE: f32 = 28.0;

pub(super) struct CensusList {
    pub census: Arc<Census>,
    thumbnails: Thumbnails,
    /// The index of the row that was last clicked, and of the object within it that was selected.
    selected: Option<(usize, usize)>,
}

impl CensusList {
    pub fn new(census: Arc<Census>) -> Self {
        Self { census, thumbnails: Thumbnails::default(), selected: None }
    }

    /// Shows the list. If a row is clicked, returns the bounding box of its next object.
    pub fn show(&mut self, ui: &mut Ui, palette: Palette) -> Option<Rect> {
        let census = self.census.clone();
        let mut goal = None;
        ui.spacing_mut().item_spacing.y = 0.0;
        for kind in ObjectKind::ALL.map(Some).into_iter().chain([None]) {
            let is_of_kind =
                |row: &CensusRow| row.class.as_ref().map(|class| class.cycle.kind()) == kind;
            let rows: Vec<_> =
                census.rows.iter().enumerate().filter(|(_, row)| is_of_kind(row)).collect();
            if !rows.is_empty() {
                ui.add_space(6.0);
                ui.label(small(kind.map_or("others".into(), ObjectKind::plural).to_uppercase()));
            }
            for &(index, _) in rows.iter().take(MAX_ROWS) {
                goal = goal.or(ui.push_id(index, |ui| self.row(ui, index, palette)).inner);
            }
            if rows.len() > MAX_ROWS {
                ui.label(small(format!(
                    "{} rarer ones are not listed; lifescope census lists them all.",
                    rows.len() - MAX_ROWS
                )));
            }
        }
        goal
    }

    fn row(&mut self, ui: &mut Ui, index: usize, palette: Palette) -> Option<Rect> {
        let objects = &self.census.rows[index];
        let shown = self.selected.and_then(|(row, object)| (row == index).then_some(object));
        let total = with_commas(objects.places.len() as u64);
        let count = shown.map_or(total.clone(), |shown| format!("{} of {total}", shown + 1));
        let label = format!("Show {}", objects.label());
        let response = clickable_row(ui, &label, shown.is_some(), |ui| {
            ui.horizontal(|ui| {
                if let Some(class) = &objects.class {
                    let cells = || class.cells.to_cells().into();
                    self.thumbnails.show(ui, class.key(), THUMBNAIL_SIDE, palette, cells);
                }
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.label(count);
                    let layout = Layout::left_to_right(Align::Center);
                    ui.with_layout(layout, |ui| truncated(ui, objects.label()));
                });
            });
        });
        response.clicked().then(|| {
            let next = shown.map_or(0, |shown| (shown + 1) % objects.places.len());
            self.selected = Some((index, next));
            objects.places[next]
        })
    }
}
