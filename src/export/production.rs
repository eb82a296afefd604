//! Carries out an order: finds the first frame, its past and the camera, and then writes the file.

use std::path::Path;

use anyhow::Result;

use super::looping::Loop;
use super::poster::{TILE, write_png};
use super::studio::Studio;
use super::{Clip, Format, Framing, Order, record};
use crate::engine::{Failure, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::view::{Camera, Position, Rasteriser};

/// After so many pictures of a loop, the levels go round with it.
const LEVELS_SETTLE: u64 = 48;

pub(crate) struct Production {
    studio: Studio,
    order: Order,
    format: Format,
    /// That of the first frame.
    camera: Camera,
    /// The generations before the first frame that are watched.
    lead_in: u64,
}

impl Production {
    /// The universe must not be past the order's first generation.
    pub fn prepare(
        mut universe: Universe,
        mut order: Order,
        format: Format,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        let mut lead_in = order.look.mode.memory();
        universe.run_to(order.first.saturating_sub(lead_in), progress)?;
        if let Some(clip) = order.clip.as_mut().filter(|clip| clip.closes_loop || lead_in > 0) {
            let found = Loop::find(&mut universe, order.first, &progress.unseen())?;
            if let Some(found) = &found {
                let stays_in_place =
                    found.cycle.displacement == Point::ZERO || order.ride.is_some();
                let closed = Clip { frames: found.frames(*clip), ..*clip };
                if clip.closes_loop && stays_in_place && format.check(order.size, closed).is_ok() {
                    *clip = closed;
                }
                let past;
                (past, lead_in) = found.past(lead_in.max(LEVELS_SETTLE), progress)?;
                universe.replace(&past, progress)?;
            }
            if found.is_some() || clip.may_start_late {
                order.first = universe
                    .generation()
                    .checked_add(lead_in)
                    .ok_or(Failure::TooLate)?
                    .max(order.first);
            }
        }
        let camera = camera_for(&mut universe, &order, progress)?;
        Ok(Self { studio: Studio::new(universe, &order)?, order, format, camera, lead_in })
    }

    /// By how many generations the past of the first frame is shorter than its colour mode could use.
    pub fn missing_past(&self) -> u64 {
        self.lead_in.saturating_sub(self.order.first - self.studio.universe.generation())
    }

    pub fn write(self, path: &Path, progress: &Progress) -> Result<()> {
        let Self { mut studio, order, format, camera, lead_in } = self;
        let Some(clip) = order.clip else {
            return write_picture(studio, &order, camera, path, progress);
        };
        let camera_at = |generation| camera.moved(drift(&order, generation));
        record(path, format, order.size, (clip, order.first), progress, |generation, progress| {
            let watch = if generation == order.first { lead_in } else { order.look.mode.memory() };
            studio.shoot(generation, watch, camera_at, progress)
        })
    }
}

/// How far the camera has moved since the first frame.
fn drift(order: &Order, generation: u64) -> Position {
    order.ride.map_or(Position::default(), |ride| ride.drift(order.first, generation))
}

fn write_picture(
    mut studio: Studio,
    order: &Order,
    camera: Camera,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    let (whole, watch) =
        (Rect::new(Point::ZERO, camera.viewport.as_i64vec2()), order.look.mode.memory());
    let has_tiles = whole.size().max_element() > TILE;
    // Each tile has its own memory of the last generations, so they are run again for it.
    let past = (has_tiles && watch > 0).then(|| studio.universe.snapshot(progress)).transpose()?;
    let quietly = &progress.unseen();
    // The middle of the picture sets the levels for all its tiles.
    let middle = Rect::centred(whole.size().min(Point::splat(TILE))).translated(whole.size() / 2);
    if has_tiles && camera.zoom() < 1.0 {
        studio.shoot(order.first, watch, |_| camera.cropped(middle), quietly)?;
    }
    let pilot = std::mem::replace(&mut studio.rasteriser, Rasteriser::new(&studio.gpu));
    studio.rasteriser.borrow_levels(&pilot);
    drop(pilot);
    write_png(path, order.size, progress, |tile| {
        if let Some(past) = &past {
            studio.universe.replace(past, quietly)?;
            studio.rasteriser.forget();
        }
        studio.shoot(order.first, watch, |_| camera.cropped(tile), quietly)
    })
}

fn camera_for(
    universe: &mut Universe,
    order: &Order,
    progress: &Progress,
) -> Result<Camera, Failure> {
    let (mut camera, topology) = (Camera::new(order.size.viewport()), universe.rule().topology());
    camera.lattice = universe.rule().lattice();
    match order.framing {
        Framing::View(view) => camera = view.scaled_to(camera.viewport),
        Framing::Cells(cells) => camera.fill_with(cells),
        Framing::Whole => match topology.bounded() {
            Some(grid) => camera.fit(grid),
            None => camera.fit(all_frames(universe, order, progress)?),
        },
    }
    // The copies of a torus reach only so far, and one is as good as another.
    let (centre, torus) =
        (camera.centre().cell, topology.plain_torus().filter(|_| order.look.repeats));
    Ok(camera.moved(torus.map_or(Point::ZERO, |torus| torus.wrap(centre) - centre).into()))
}

/// The pattern with a border, as the camera finds it in all the frames.
fn all_frames(
    universe: &mut Universe,
    order: &Order,
    progress: &Progress,
) -> Result<Rect, Failure> {
    let generations =
        order.clip.map_or(Ok(vec![order.first]), |clip| clip.generations(order.first))?;
    let mut bounds = Vec::new();
    if generations == [universe.generation()] {
        bounds.extend(universe.extent()?.bounds);
    } else {
        let mut scout =
            Universe::restore(universe.engines(), &universe.snapshot(progress)?, progress)?;
        for (done, &generation) in (0..).zip(&generations) {
            progress.report(done, generations.len() as u64)?;
            scout.run_to(generation, &progress.unseen())?;
            bounds.extend(
                scout
                    .extent()?
                    .bounds
                    .map(|bounds| bounds.translated(-drift(order, generation).cell)),
            );
        }
    }
    bounds.extend(order.labels.iter().map(|label| Rect::spanning(label.cell, label.cell)));
    let all = bounds.into_iter().reduce(Rect::union).unwrap_or(Rect::centred(Point::splat(16)));
    Ok(all.expanded(all.size() / 32 + 1))
}
