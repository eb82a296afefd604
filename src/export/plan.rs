//! Carries out an order: finds the first frame, its past and the camera, and then writes the file.

use std::path::Path;

use anyhow::Result;

use super::capture::FrameCapture;
use super::looping::Loop;
use super::poster::{TILE, write_png};
use super::{Clip, Format, Framing, Order, record};
use crate::engine::{EngineError, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::view::{Camera, Position, Rasteriser};

/// After so many pictures of a loop, the levels go round with it.
const LEVELS_SETTLE: u64 = 48;

pub(crate) struct Plan {
    capture: FrameCapture,
    order: Order,
    format: Format,
    /// That of the first frame.
    camera: Camera,
    /// The generations before the first frame that are watched.
    lead_in: u64,
}

impl Plan {
    /// The universe must not be past the order's first generation.
    pub fn prepare(
        mut universe: Universe,
        mut order: Order,
        format: Format,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let memory = order.look.mode.memory();
        universe.run_to(order.first.saturating_sub(memory), progress)?;
        let may_loop = order.clip.is_some_and(|clip| clip.closes_loop || memory > 0);
        let found = may_loop
            .then(|| Loop::find(&mut universe, order.first, &progress.unreported()))
            .transpose()?;
        let mut lead_in = memory;
        let mut head_start = Position::default();
        if let Some(found) = found.flatten() {
            order.clip = order.clip.map(|clip| closed(clip, &found, &order, format));
            let past;
            (past, lead_in) = found.past(memory.max(LEVELS_SETTLE), progress)?;
            universe.replace(&past, progress)?;
            order.first = past.generation + lead_in;
        } else if order.clip.is_some_and(|clip| clip.may_start_late) {
            let late = universe.generation().saturating_add(memory).max(order.first);
            head_start = drift(&order, late);
            order.first = late;
        }
        let camera = camera_for(&mut universe, &order, head_start, progress)?;
        Ok(Self { capture: FrameCapture::new(universe, &order)?, order, format, camera, lead_in })
    }

    /// By how many generations the past of the first frame is shorter than its colour mode could use.
    pub fn missing_past(&self) -> u64 {
        self.lead_in.saturating_sub(self.order.first - self.capture.universe.generation())
    }

    pub fn write(self, path: &Path, progress: &Progress) -> Result<()> {
        let Self { mut capture, order, format, camera, lead_in } = self;
        let Some(clip) = order.clip else {
            return write_picture(capture, &order, camera, path, progress);
        };
        let camera_at = |generation| camera.moved(drift(&order, generation));
        record(path, format, order.size, (clip, order.first), progress, |generation, progress| {
            let watch = if generation == order.first { lead_in } else { order.look.mode.memory() };
            capture.image_at(generation, watch, camera_at, progress)
        })
    }
}

/// The clip with whole periods, if that is wanted, makes its end meet its start, and fits the format.
fn closed(clip: Clip, found: &Loop, order: &Order, format: Format) -> Clip {
    let stays_in_place = found.cycle.displacement == Point::ZERO || order.ride.is_some();
    let closed = Clip { frames: found.frames(clip), ..clip };
    if clip.closes_loop && stays_in_place && format.check(order.size, closed).is_ok() {
        closed
    } else {
        clip
    }
}

/// How far the camera has moved since the first frame.
fn drift(order: &Order, generation: u64) -> Position {
    order.ride.map_or(Position::default(), |ride| ride.drift(order.first, generation))
}

fn write_picture(
    mut capture: FrameCapture,
    order: &Order,
    camera: Camera,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    let whole = Rect::new(Point::ZERO, camera.viewport.as_i64vec2());
    let watch = order.look.mode.memory();
    let has_tiles = whole.size().max_element() > TILE;
    // Each tile has its own memory of the last generations, so they are run again for it.
    let past = (has_tiles && watch > 0).then(|| capture.universe.snapshot(progress)).transpose()?;
    let quietly = &progress.unreported();
    // The middle of the picture sets the levels for all its tiles.
    let middle = Rect::centred(whole.size().min(Point::splat(TILE))).translated(whole.size() / 2);
    if has_tiles && camera.zoom() < 1.0 {
        capture.image_at(order.first, watch, |_| camera.cropped(middle), quietly)?;
    }
    let pilot = std::mem::replace(&mut capture.rasteriser, Rasteriser::new(&capture.gpu));
    capture.rasteriser.borrow_levels(&pilot);
    drop(pilot);
    write_png(path, order.size, progress, |tile| {
        if let Some(past) = &past {
            capture.universe.replace(past, quietly)?;
            capture.rasteriser.forget();
        }
        capture.image_at(order.first, watch, |_| camera.cropped(tile), quietly)
    })
}

/// That of the first frame, by when a ride has had this `head_start`.
fn camera_for(
    universe: &mut Universe,
    order: &Order,
    head_start: Position,
    progress: &Progress,
) -> Result<Camera, EngineError> {
    let mut camera = Camera::new(order.size.viewport());
    let topology = universe.rule().topology();
    camera.lattice = universe.rule().lattice();
    match order.framing {
        Framing::View(view) => camera = view.scaled_to(camera.viewport).moved(head_start),
        Framing::Cells(cells) => camera.fill_with(cells.translated(head_start.cell)),
        Framing::Whole => match topology.bounded() {
            Some(grid) => camera.fit(grid),
            None => camera.fit(all_frames(universe, order, progress)?),
        },
    }
    // The copies of a torus reach only so far, and one is as good as another.
    let centre = camera.centre().cell;
    let torus = topology.plain_torus().filter(|_| order.look.repeats);
    Ok(camera.moved(torus.map_or(Point::ZERO, |torus| torus.wrap(centre) - centre).into()))
}

/// The pattern with a border, as the camera finds it in all the frames.
fn all_frames(
    universe: &mut Universe,
    order: &Order,
    progress: &Progress,
) -> Result<Rect, EngineError> {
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
            scout.run_to(generation, &progress.unreported())?;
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
