//! The picture of a collision on a tile. It shows the outcome, and plays under the pointer.

use egui::{Color32, ColorImage, Context, TextureHandle};

use crate::analysis::collide::{Example, Sweep};
use crate::app::widgets::upload;
use crate::engine::SparsePlane;
use crate::geometry::{Point, Rect};
use crate::view::{Palette, theme};

/// A picture shows no cell that is further than this from where the piece meets the target.
const MAX_REACH: i64 = 36;
/// The fewest cells across a picture.
const MIN_SIDE: i64 = 20;
/// A collision is shown until this many generations after its lifespan, so that spaceships leave.
const AFTERMATH: u64 = 12;
/// The most generations that a picture is run for.
const MAX_GENERATIONS: u64 = 3000;
/// A collision plays at this many generations a second, or faster if it would take too long.
const MIN_SPEED: f64 = 24.0;
const MAX_SECONDS: f64 = 5.0;
/// The seconds for which the start is shown before it plays.
const PAUSE: f64 = 0.4;

pub(super) struct TilePicture {
    start: Vec<(Point, u8)>,
    first_generation: u64,
    /// The number of generations that are played.
    length: u64,
    /// The cells that the picture covers.
    view: Rect,
    piece: Vec<(Point, u8)>,
    palette: Palette,
    outcome: TextureHandle,
    playback: Option<Playback>,
}

struct Playback {
    plane: SparsePlane,
    elapsed: u64,
    /// The time at which the start was shown, in egui's seconds.
    since: f64,
}

/// Draws `layers` of cells over each other, each in its colour.
fn image(context: &Context, view: Rect, layers: &[(&[(Point, u8)], Color32)]) -> TextureHandle {
    let mut image =
        ColorImage::filled([view.width as usize, view.height as usize], Color32::TRANSPARENT);
    for &(cells, colour) in layers {
        for &(cell, state) in cells.iter().filter(|&&(cell, _)| view.contains(cell)) {
            let at = (cell - view.min()).as_usizevec2();
            image[(at.x, at.y)] = if state == 1 { colour } else { colour.gamma_multiply(0.4) };
        }
    }
    upload(context, image)
}

fn plane_for(sweep: &Sweep) -> SparsePlane {
    SparsePlane::new(sweep.rule()).expect("a swept rule is a circuit on the plane")
}

impl TilePicture {
    pub fn new(context: &Context, sweep: &Sweep, example: Example, palette: Palette) -> Self {
        let piece = sweep.piece(example.collision).to_vec();
        let start = [sweep.target().to_vec(), piece.clone()].concat();
        let first_generation = sweep.generation();
        let length = example
            .lifespan
            .map_or(MAX_GENERATIONS / 10, |it| (it + AFTERMATH).min(MAX_GENERATIONS));
        let mut plane = plane_for(sweep);
        plane.load(&start, first_generation);
        (0..length).for_each(|_| plane.step());
        let meeting_place = sweep.meeting_place(example.collision);
        let near = meeting_place.expanded(Point::splat(MAX_REACH));
        let end = plane.cells_around(near);
        let shown = start.iter().chain(&end).filter(|&&(cell, _)| near.contains(cell));
        let shown =
            shown.fold(meeting_place, |bounds, &(cell, _)| bounds.union(Rect::of_cell(cell)));
        let side = Point::splat((shown.size().max_element() + 4).max(MIN_SIDE));
        let view = Rect::new(shown.min() - (side - shown.size()) / 2, side);
        let alive = theme::colour(palette.alive());
        let layers = [
            (&start[..], alive.gamma_multiply(0.2)),
            (&piece, theme::GHOST.gamma_multiply(0.7)),
            (&end, alive),
        ];
        let outcome = image(context, view, &layers);
        Self { start, first_generation, length, view, piece, palette, outcome, playback: None }
    }

    /// The outcome, over a faint picture of the start.
    pub fn still(&mut self) -> TextureHandle {
        self.playback = None;
        self.outcome.clone()
    }

    /// The collision as it has played until now. It starts again after its end.
    pub fn playing(&mut self, context: &Context, sweep: &Sweep) -> TextureHandle {
        let now = context.input(|input| input.time);
        let speed = MIN_SPEED.max(self.length as f64 / MAX_SECONDS);
        self.playback.take_if(|it| now - it.since > self.length as f64 / speed + 3.0 * PAUSE);
        let playback = self.playback.get_or_insert_with(|| {
            let mut plane = plane_for(sweep);
            plane.load(&self.start, self.first_generation);
            Playback { plane, elapsed: 0, since: now }
        });
        let due = (((now - playback.since - PAUSE) * speed) as u64).min(self.length);
        while playback.elapsed < due {
            playback.plane.step();
            playback.elapsed += 1;
        }
        context.request_repaint_after_secs(1.0 / 30.0);
        let cells = playback.plane.cells_around(self.view);
        let piece = if due == 0 { &self.piece[..] } else { &[] };
        image(
            context,
            self.view,
            &[(&cells, theme::colour(self.palette.alive())), (piece, theme::GHOST)],
        )
    }
}
