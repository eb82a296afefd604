//! A sweep in the background, and the tiles of its outcomes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{RichText, Ui};
use rustc_hash::FxHashMap;

use super::picture::TilePicture;
use crate::analysis::collide::{
    Example, Outcome, OutcomeFilter, Outcomes, Piece, Sweep, SweepError, SweepLimits, Sweeper,
};
use crate::app::intent::Intent;
use crate::app::job::BackgroundJob;
use crate::app::state::UiState;
use crate::app::widgets::{clickable_row, progress_bar, small, small_warning, truncated};
use crate::cells::Cells;
use crate::editor::DrawCommand;
use crate::engine::Snapshot;
use crate::gpu::Gpu;
use crate::numbers::with_commas;
use crate::view::{Palette, theme};

const COLUMNS: usize = 3;
/// How many tiles are shown at first, and how many each request for more adds.
const PAGE: usize = 20 * COLUMNS;
/// The time that one frame may spend on making the pictures of tiles.
const PICTURE_TIME: Duration = Duration::from_millis(4);
const REFRESH: Duration = Duration::from_millis(100);

enum SweepUpdate {
    Listed(Arc<Sweep>),
    Refused(SweepError),
    Finished(Outcomes),
}

/// One outcome as it is shown.
struct Tile {
    description: String,
    /// The piece's name, if the sweep has several.
    piece: Option<String>,
    examples: Vec<Example>,
}

/// The outcomes that pass some filters.
struct Tiles {
    filters: Vec<OutcomeFilter>,
    /// The number of collisions that had finished.
    collisions: u32,
    /// The first of the outcomes, and how many there are in all.
    first: Vec<Tile>,
    count: usize,
}

pub(super) struct Gallery {
    job: BackgroundJob<SweepUpdate>,
    /// The sweep, once its collisions have been listed.
    sweep: Option<Arc<Sweep>>,
    error: Option<String>,
    outcomes: Outcomes,
    tiles: Option<Tiles>,
    max_tiles: usize,
    /// For a tile whose first collision has this number, the index of the collision that it shows.
    choices: FxHashMap<u32, usize>,
    /// The pictures by the number of their collision, and the palette that they were made in.
    pictures: FxHashMap<u32, TilePicture>,
    palette: Palette,
    /// The collision whose tile is under the pointer, and its piece.
    hovered: Option<(u32, Arc<Cells>)>,
}

impl Gallery {
    pub fn start(
        ui: &Ui,
        target: Snapshot,
        pieces: Vec<Piece>,
        limits: SweepLimits,
        state: &UiState,
    ) -> Self {
        let gpu = Some(state.gpu.clone()).filter(Gpu::suits_stepping);
        let job = BackgroundJob::streaming(ui.ctx(), move |progress, send| {
            let sweep = match Sweep::new(&target, &pieces, limits, &progress.unreported()) {
                Ok(sweep) => Arc::new(sweep),
                Err(SweepError::Engine(error)) => return Err(error),
                Err(refusal) => {
                    send(SweepUpdate::Refused(refusal));
                    return Ok(());
                }
            };
            send(SweepUpdate::Listed(sweep.clone()));
            // One core is left to the window.
            let sweeper = Sweeper { gpu: gpu.as_ref(), spare_cores: 1 };
            let receive = |_, outcomes| send(SweepUpdate::Finished(outcomes));
            sweeper.run(std::slice::from_ref(&sweep), progress, receive).map(drop)
        });
        Self {
            job,
            sweep: None,
            error: None,
            outcomes: Outcomes::default(),
            tiles: None,
            max_tiles: PAGE,
            choices: FxHashMap::default(),
            pictures: FxHashMap::default(),
            palette: state.look.palette,
            hovered: None,
        }
    }

    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    pub fn stop(&self) {
        self.job.progress.cancel();
    }

    /// Ends the sweep and keeps its outcomes.
    pub fn release_gpu(&mut self) {
        self.catch_up();
        if self.job.is_running() {
            self.error = Some("The sweep was stopped, because the GPU was reset.".into());
        }
        self.job = BackgroundJob::streaming(&egui::Context::default(), |_, _| Ok(()));
        self.pictures.clear();
    }

    /// The piece of the tile under the pointer, where a click would put it.
    pub fn hovered_piece(&self) -> Option<Arc<Cells>> {
        self.hovered.as_ref().map(|(_, piece)| piece.clone())
    }

    fn catch_up(&mut self) {
        while let Some(update) = self.job.take_result() {
            match update {
                Ok(SweepUpdate::Listed(sweep)) => self.sweep = Some(sweep),
                Ok(SweepUpdate::Finished(outcomes)) => self.outcomes.absorb(outcomes),
                Ok(SweepUpdate::Refused(reason)) => {
                    self.error = Some(format!("Cannot sweep: {reason}."))
                }
                Err(error) => self.error = Some(error.to_string()),
            }
        }
    }

    /// Says how far the sweep has come.
    pub fn show_summary(&mut self, ui: &mut Ui) {
        self.catch_up();
        self.error.iter().for_each(|error| _ = ui.label(small_warning(error)));
        let Some(sweep) = &self.sweep else {
            if self.job.is_running() {
                ui.label("Listing the collisions…");
            }
            return;
        };
        let [done, total] =
            [self.outcomes.collisions, sweep.len()].map(|count| with_commas(u64::from(count)));
        ui.label(match sweep.len() {
            0 => "Placed apart, they never meet".into(),
            _ if done == total => format!("{total} collisions"),
            _ => format!("{done} of {total} collisions"),
        });
        if self.job.is_running() {
            progress_bar(ui, self.job.progress.fraction(), ui.available_width());
            ui.ctx().request_repaint_after(REFRESH);
        }
        if let Some(generations) = sweep.meets_within() {
            ui.label(small(format!(
                "The target is active. They meet within {} generations.",
                with_commas(generations)
            )));
        }
    }

    fn tiles_for(&self, sweep: &Sweep, filters: Vec<OutcomeFilter>) -> Tiles {
        let outcomes = self.outcomes.matching(&filters);
        let names = sweep.piece_names();
        let tile = |outcome: &Outcome| Tile {
            description: outcome.in_words(),
            piece: (names.len() > 1).then(|| names[outcome.piece].clone()),
            examples: outcome.examples.to_vec(),
        };
        Tiles {
            first: outcomes.iter().take(self.max_tiles).map(tile).collect(),
            count: outcomes.len(),
            collisions: self.outcomes.collisions,
            filters,
        }
    }

    /// Shows the outcomes that pass the `filters`. A click on one puts its piece in the pattern.
    pub fn show_tiles(
        &mut self,
        ui: &mut Ui,
        filters: Vec<OutcomeFilter>,
        state: &UiState,
    ) -> Option<Intent> {
        let sweep = self.sweep.clone()?;
        if std::mem::replace(&mut self.palette, state.look.palette) != self.palette {
            self.pictures.clear();
        }
        // New outcomes wait while the pointer is on a tile, which they would move from under it.
        let is_current =
            |tiles: &Tiles| tiles.collisions == self.outcomes.collisions || self.hovered.is_some();
        let tiles = self.tiles.take().filter(|tiles| tiles.filters == filters && is_current(tiles));
        let tiles = tiles.unwrap_or_else(|| self.tiles_for(&sweep, filters));
        ui.label(small(match tiles.count {
            0 => "No outcomes".into(),
            1 => "1 outcome. Click it to place the piece.".into(),
            count => {
                format!("{} outcomes. Click one to place its piece.", with_commas(count as u64))
            }
        }));
        let deadline = Instant::now() + PICTURE_TIME;
        let mut hovered = None;
        let mut clicked = None;
        ui.spacing_mut().item_spacing = egui::Vec2::splat(2.0);
        for row in tiles.first.chunks(COLUMNS) {
            ui.columns(COLUMNS, |columns| {
                for (ui, tile) in columns.iter_mut().zip(row) {
                    let (collision, response) = self.show_tile(ui, &sweep, tile, deadline);
                    hovered = hovered
                        .or((response.hovered() || response.has_focus()).then_some(collision));
                    clicked = clicked.or(response.clicked().then_some(collision));
                }
            });
        }
        let wants_more = tiles.first.len() < tiles.count && ui.link("Show more outcomes").clicked();
        self.max_tiles += if wants_more { PAGE } else { 0 };
        self.tiles = (!wants_more).then_some(tiles);
        if self.hovered.as_ref().map(|&(collision, _)| collision) != hovered {
            self.hovered = hovered.map(|collision| (collision, sweep.piece(collision).into()));
            ui.ctx().request_repaint();
        }
        let piece = sweep.piece(clicked?).into();
        let target = Snapshot::of_cells(sweep.rule().clone(), sweep.generation(), sweep.target());
        Some(DrawCommand::AddPiece { piece, target: target.into() }.into())
    }

    /// Shows a tile, and returns the number of the collision on it. A right click goes to the next.
    fn show_tile(
        &mut self,
        ui: &mut Ui,
        sweep: &Sweep,
        tile: &Tile,
        deadline: Instant,
    ) -> (u32, egui::Response) {
        let Tile { description, piece, examples } = tile;
        let first = examples[0].collision;
        let index = self.choices.get(&first).map_or(0, |choice| choice % examples.len());
        let example = examples[index];
        let title =
            piece.as_ref().map_or(description.clone(), |piece| format!("{piece}: {description}"));
        let ways = match (index, examples.len() as u64) {
            (_, 1) => "1 way".into(),
            (0, count) => format!("{} ways", with_commas(count)),
            (_, count) => format!("way {} of {}", index + 1, with_commas(count)),
        };
        let response = ui.push_id(first, |ui| {
            clickable_row(ui, &format!("Place {title}"), false, |ui| {
                self.show_picture(ui, sweep, example, deadline);
                truncated(ui, RichText::new(description).small());
                truncated(
                    ui,
                    small(piece.as_ref().map_or(ways.clone(), |it| format!("{it}, {ways}"))),
                );
            })
        });
        if response.inner.secondary_clicked() {
            self.choices.insert(first, index + 1);
        }
        let settles =
            example.lifespan.map(|lifespan| format!("\nSettles at {}.", with_commas(lifespan)));
        let others = if examples.len() > 1 { "\nA right click shows the next way." } else { "" };
        let tooltip = format!("{title}{}{others}", settles.unwrap_or_default());
        (example.collision, response.inner.on_hover_text(tooltip))
    }

    fn show_picture(&mut self, ui: &mut Ui, sweep: &Sweep, example: Example, deadline: Instant) {
        let (frame, _) =
            ui.allocate_exact_size(egui::Vec2::splat(ui.available_width()), egui::Sense::hover());
        ui.painter().rect_filled(frame, 4.0, theme::colour(self.palette.dead()));
        let context = ui.ctx();
        if !ui.is_rect_visible(frame) {
            return;
        } else if !self.pictures.contains_key(&example.collision) && Instant::now() > deadline {
            return context.request_repaint();
        }
        let make = || TilePicture::new(context, sweep, example, self.palette);
        let picture = self.pictures.entry(example.collision).or_insert_with(make);
        let is_hovered = self.hovered.as_ref().is_some_and(|&(it, _)| it == example.collision);
        let texture = if is_hovered { picture.playing(context, sweep) } else { picture.still() };
        let whole = egui::Rect::from_x_y_ranges(0.0..=1.0, 0.0..=1.0);
        ui.painter().image(texture.id(), frame.shrink(2.0), whole, egui::Color32::WHITE);
    }
}
