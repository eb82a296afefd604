//! Carries out an export: finds the first frame, its lead-in and the camera, and writes the file.
//!
//! The *lead-in* is the generations before a frame that are rasterised but not written. They build
//! up the frame's ages, trails or activity.

use std::path::Path;

use anyhow::Result;

use super::capture::FrameCapture;
use super::looping::PeriodicPattern;
use super::tiled_png::{TILE_SIDE, write_png};
use super::{Clip, ExportFormat, ExportRequest, Framing, Looping, write_clip};
use crate::analysis::Cycle;
use crate::engine::{EngineError, Universe};
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::view::{Camera, Position, Rasteriser, Ride};

/// The shortest lead-in of a loop. By then the eased brightness levels repeat with the pattern.
const MIN_LOOP_LEAD_IN: u64 = 48;

/// An export that is ready to be written.
pub(crate) struct PreparedExport {
    capture: FrameCapture,
    request: ExportRequest,
    format: ExportFormat,
    /// The camera of the first frame.
    camera: Camera,
    /// The length of the first frame's lead-in, in generations.
    lead_in: u64,
}

impl PreparedExport {
    /// Runs `universe` to the start of the lead-in. It must not be past the first frame already.
    pub fn prepare(
        mut universe: Universe,
        mut request: ExportRequest,
        format: ExportFormat,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let mut lead_in = request.look.mode.lead_in();
        universe
            .run_to(request.first_generation.saturating_sub(lead_in), &progress.part(0.0, 0.5))?;
        let periodic = if request
            .clip
            .is_some_and(|clip| clip.looping != Looping::Off || lead_in > 0)
        {
            PeriodicPattern::find(&mut universe, request.first_generation, &progress.unreported())?
        } else {
            None
        };
        let mut head_start = Position::default();
        let mut renumbered_by = 0;
        close_loop(&mut request, periodic.as_ref().map(|periodic| periodic.cycle), format);
        let unreported = &progress.unreported();
        if let Some(periodic) = periodic {
            let (past, rewound) = periodic.rewound(lead_in.max(MIN_LOOP_LEAD_IN), unreported)?;
            universe.replace(&past, unreported)?;
            lead_in = rewound;
            renumbered_by = past.generation + lead_in - request.first_generation;
            request.first_generation += renumbered_by;
        } else if request.clip.is_some_and(|clip| clip.may_start_late) {
            let late = universe.generation().saturating_add(lead_in).max(request.first_generation);
            head_start = ride_displacement(&request, late);
            request.first_generation = late;
        }
        let camera = first_camera(&mut universe, &request, head_start, &progress.part(0.5, 1.0))?;
        let capture = FrameCapture::new(universe, &request, renumbered_by)?;
        Ok(Self { capture, request, format, camera, lead_in })
    }

    /// How many generations of the first frame's lead-in are missing, because the run starts later.
    pub fn missing_lead_in(&self) -> u64 {
        let available = self.request.first_generation - self.capture.universe.generation();
        self.lead_in.saturating_sub(available)
    }

    pub fn write(self, path: &Path, progress: &Progress) -> Result<()> {
        let Self { mut capture, request, format, camera, lead_in: first_lead_in } = self;
        let ExportRequest { size, look, first_generation: first, .. } = request;
        let Some(clip) = request.clip else {
            return write_still(capture, &request, camera, path, progress);
        };
        let last_camera = request.last_view.map(|cells| {
            let mut last = camera;
            last.fill_with(cells);
            last
        });
        let length = clip.generations_per_frame as f64 * f64::from(clip.frames.max(2) - 1);
        let camera_at = |generation: u64| {
            let share = generation.saturating_sub(first) as f64 / length;
            let flown = last_camera.map_or(camera, |last| camera.towards(last, share));
            flown.moved(ride_displacement(&request, generation))
        };
        write_clip(path, format, size, (clip, first), progress, |generation, progress| {
            let lead_in = if generation == first { first_lead_in } else { look.mode.lead_in() };
            capture.image_at(generation, lead_in, camera_at, progress)
        })
    }
}

/// Makes the clip whole periods long, if it asks for that, its end would then meet its start, and
/// the format can hold the result. `cycle` is that of the whole pattern, if it repeats.
fn close_loop(request: &mut ExportRequest, cycle: Option<Cycle>, format: ExportFormat) {
    let Some(clip) = request.clip else { return };
    let is_one_loop = clip.looping == Looping::OneLoop;
    if is_one_loop && request.framing == Framing::Whole {
        request.ride =
            request.ride.or(cycle.filter(|cycle| cycle.displacement != Point::ZERO).map(Ride));
    }
    // Heavier lines would jump at the end of a loop, which rarely moves by a multiple of ten cells.
    request.look.has_even_grid_lines = request.ride.is_some();
    let ridden = request.ride.map(|Ride(cycle)| cycle).filter(|_| is_one_loop);
    let in_place =
        cycle.filter(|cycle| cycle.displacement == Point::ZERO || request.ride.is_some());
    let Some(per_loop) = in_place.or(ridden).and_then(|cycle| clip.frames_per_loop(cycle.period))
    else {
        return;
    };
    let frames = match clip.looping {
        Looping::Off => return,
        Looping::OneLoop => per_loop,
        Looping::AddFrames => {
            clip.frames.next_multiple_of(per_loop).min(Clip::MAX_FRAMES / per_loop * per_loop)
        }
    };
    let closed = Clip { frames, ..clip };
    if format.check_clip(request.size, closed).is_ok() {
        request.clip = Some(closed);
    }
}

/// How far the camera has moved with a spaceship between the first frame and `generation`.
fn ride_displacement(request: &ExportRequest, generation: u64) -> Position {
    let Some(ride) = request.ride else { return Position::default() };
    ride.displacement(request.first_generation, generation)
}

fn write_still(
    mut capture: FrameCapture,
    request: &ExportRequest,
    camera: Camera,
    path: &Path,
    progress: &Progress,
) -> Result<()> {
    let generation = request.first_generation;
    let whole = Rect::new(Point::ZERO, camera.viewport.as_i64vec2());
    let lead_in = request.look.mode.lead_in();
    let has_tiles = whole.size().max_element() > TILE_SIDE;
    // The colour mode remembers only the texels in view, so the lead-in is run again for each tile.
    let reruns = has_tiles && lead_in > 0;
    let unreported = &progress.unreported();
    let past = reruns.then(|| capture.universe.snapshot(unreported)).transpose()?;
    // The middle of the image sets the brightness levels for all its tiles.
    if has_tiles && camera.zoom() < 1.0 {
        let size = whole.size().min(Point::splat(TILE_SIDE));
        let middle = Rect::centred(size).translated(whole.size() / 2);
        capture.image_at(generation, lead_in, |_| camera.cropped(middle), unreported)?;
    }
    let lender = std::mem::replace(&mut capture.rasteriser, Rasteriser::new(&capture.gpu));
    capture.rasteriser.borrow_levels(&lender);
    drop(lender);
    write_png(path, request.size, progress, |tile| {
        if let Some(past) = &past {
            capture.universe.replace(past, unreported)?;
            capture.rasteriser.forget();
        }
        capture.image_at(generation, lead_in, |_| camera.cropped(tile), unreported)
    })
}

/// The camera of the first frame. `head_start` is how far it has ridden before a clip's late start.
fn first_camera(
    universe: &mut Universe,
    request: &ExportRequest,
    head_start: Position,
    progress: &Progress,
) -> Result<Camera, EngineError> {
    let mut camera = Camera::new(request.size.viewport());
    let topology = universe.rule().topology();
    camera.lattice = universe.rule().lattice();
    match request.framing {
        Framing::View(view) => camera = view.scaled_to(camera.viewport).moved(head_start),
        Framing::Cells(cells) => camera.fill_with(cells.translated(head_start.cell)),
        Framing::Whole => match topology.bounded() {
            Some(grid) => camera.fit(grid),
            None => camera.fit(bounds_of_all_frames(universe, request, progress)?),
        },
    }
    // The copies of a torus do not go on for ever, so the camera moves to the original.
    let centre = camera.centre().cell;
    let torus = topology.plain_torus().filter(|_| request.look.repeats_torus);
    Ok(camera.moved(torus.map_or(Point::ZERO, |torus| torus.wrap(centre) - centre).into()))
}

/// The bounding box of the pattern in all the frames and of its labels, with a border. If the
/// camera rides along, each frame is first moved back by the camera's displacement.
fn bounds_of_all_frames(
    universe: &mut Universe,
    request: &ExportRequest,
    progress: &Progress,
) -> Result<Rect, EngineError> {
    let first = request.first_generation;
    let generations = request.clip.map_or(Ok(vec![first]), |clip| clip.generations(first))?;
    let mut bounds = Vec::new();
    if generations == [universe.generation()] {
        bounds.extend(universe.extent()?.bounds);
    } else {
        let unreported = &progress.unreported();
        let mut copy =
            Universe::restore(universe.engines(), &universe.snapshot(unreported)?, unreported)?;
        for (done, &generation) in (0..).zip(&generations) {
            progress.report(done, generations.len() as u64)?;
            copy.run_to(generation, unreported)?;
            let ridden = ride_displacement(request, generation).cell;
            bounds.extend(copy.extent()?.bounds.map(|bounds| bounds.translated(-ridden)));
        }
    }
    bounds.extend(request.labels.iter().map(|label| Rect::spanning(label.cell, label.cell)));
    let all = bounds.into_iter().reduce(Rect::union).unwrap_or(Rect::centred(Point::splat(16)));
    let border = if request.ride.is_some() { 2 } else { 1 };
    Ok(all.expanded(all.size() / 32 + border))
}
