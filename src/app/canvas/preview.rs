//! Keeps the preview in step with what the user holds. Each preview is made on its own thread.

use std::time::{Duration, Instant};

use egui::Context;

use super::pointer::{Gesture, Pointer, Tool};
use super::preview_picture::PreviewPicture;
use crate::app::job::BackgroundJob;
use crate::editor::{Frame, HeldCells, Status};
use crate::engine::{Extent, Version};
use crate::rule::Rule;
use crate::view::Camera;

/// The last preview stays for this long while the next is made, so that it does not flicker.
const PATIENCE: Duration = Duration::from_millis(120);

/// What the pointer or the keys hold over the pattern, if anything.
pub(super) fn held_cells(pointer: &Pointer, camera: &Camera, status: &Status) -> Option<HeldCells> {
    if let Some(ghost) = status.ghost.clone() {
        let pointer = pointer.ghost_anchor(camera);
        return Some(HeldCells::Ghost { ghost, pointer, mode: status.paste_mode });
    }
    let selected = |by| {
        let selection = status.selection.clone()?;
        Some(HeldCells::Selection { selection, floating: status.floating.clone(), by })
    };
    match pointer.gesture() {
        _ if status.is_running || status.has_script => None,
        Some(Gesture::Move { from, to }) => selected(to - from),
        Some(Gesture::Pan { .. }) | None if status.has_selection_landed => {
            selected(Default::default())
        }
        None if pointer.tool == Tool::Pencil && camera.zoom() >= 1.0 => {
            Some(HeldCells::Pen { pen: pointer.pen(), cell: camera.cell_at(pointer.pixel?) })
        }
        _ => None,
    }
}

/// The preview that is being made, or was made last.
struct PreviewJob {
    held: HeldCells,
    /// The version of the pattern's cells, with their generation and their rule.
    cells: (Version, u64, Rule),
    job: BackgroundJob<PreviewPicture>,
    /// Since when the picture has been out of date, if it is.
    waiting_since: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Previewer {
    /// Whether the next frames must come with their cells.
    pub wants_cells: bool,
    latest: Option<PreviewJob>,
    pub picture: Option<PreviewPicture>,
}

impl Previewer {
    /// Takes any preview that is ready, and starts another if the last is out of date.
    pub fn update(&mut self, context: &Context, held: Option<HeldCells>, frame: &Frame) {
        let Some(held) = held else {
            *self = Self::default();
            return;
        };
        self.wants_cells = true;
        self.take_results(context);
        let Some(observer) = frame.observer.clone() else { return };
        let cells = (observer.version, observer.generation, observer.rule.clone());
        // A run changes the cells in every frame, so a preview of them is allowed to finish.
        if let Some(latest) = &mut self.latest {
            let is_finishing = frame.status.is_running && latest.job.is_running();
            let is_wanted = latest.held == held && (latest.cells == cells || is_finishing);
            if is_wanted && !latest.job.progress.is_cancelled() {
                return;
            } else if latest.job.is_running() {
                // The next job starts once this one has stopped, so that threads cannot pile up.
                latest.job.progress.cancel();
                latest.waiting_since.get_or_insert_with(Instant::now);
                return context.request_repaint_after(PATIENCE);
            }
        }
        let population = frame.status.extents.with_marks.population;
        let extent = Extent { population, bounds: Some(frame.status.loose_bounds) };
        let job_held = held.clone();
        let job = BackgroundJob::streaming(context, move |progress, send| {
            job_held.preview(&observer, extent, progress, &|preview| send(preview.into()))
        });
        let waiting_since = self.latest.as_ref().and_then(|latest| latest.waiting_since);
        let waiting_since = waiting_since.or(Some(Instant::now()));
        self.latest = Some(PreviewJob { held, cells, job, waiting_since });
        context.request_repaint_after(PATIENCE);
    }

    fn take_results(&mut self, context: &Context) {
        let Some(latest) = &mut self.latest else { return };
        let is_stale = latest.job.progress.is_cancelled();
        while let Some(result) = latest.job.take_result() {
            if is_stale {
                continue;
            }
            self.picture =
                result.inspect_err(|error| log::debug!("there is no preview: {error}")).ok();
            latest.waiting_since = None;
        }
        let Some(waited) = latest.waiting_since.map(|since| since.elapsed()) else { return };
        if !latest.job.is_running() && !is_stale {
            latest.waiting_since = None;
            self.picture = None;
        } else if waited >= PATIENCE {
            self.picture = None;
        } else {
            context.request_repaint_after(PATIENCE - waited);
        }
    }
}
