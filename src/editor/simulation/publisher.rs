//! The publisher, which turns scenes into frames.
//!
//! It has a thread of its own, so that the picture follows the camera through any long command,
//! even one that is stuck in a compiler or on a disk.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Lens;
use super::exchange::{Assignment, Exchange};
use super::frame::{Frame, Scene, View};
use crate::editor::event::Events;
use crate::editor::history::Revision;
use crate::engine::{EngineError, EngineKind};
use crate::geometry::{Point, Rect};
use crate::gpu::Gpu;
use crate::view::{Picture, PictureRequest, Rasteriser, TexelStatus};

/// While the cells move, the minimap rests for this long after each full portion of its work.
const MINIMAP_REST: Duration = Duration::from_millis(300);

/// Makes the minimap's picture in the time that the main picture leaves.
struct MinimapMaker {
    rasteriser: Rasteriser,
    picture: Option<Arc<Picture>>,
    is_current: bool,
    rests_until: Instant,
}

impl MinimapMaker {
    fn new(gpu: &Gpu) -> Self {
        let rasteriser = Rasteriser::new(gpu);
        Self { rasteriser, picture: None, is_current: true, rests_until: Instant::now() }
    }

    fn due(&self) -> Option<Instant> {
        (!self.is_current).then_some(self.rests_until)
    }

    /// Does one portion of work, unless the minimap is resting. A failure drops only the minimap.
    fn work(&mut self, scene: &Scene, request: Option<PictureRequest>) -> TexelStatus {
        self.try_work(scene, request).unwrap_or_else(|error| {
            log::debug!("there is no minimap: {error}");
            self.picture = None;
            TexelStatus::Current
        })
    }

    fn try_work(
        &mut self,
        scene: &Scene,
        request: Option<PictureRequest>,
    ) -> Result<TexelStatus, EngineError> {
        self.is_current = true;
        let Some(request) = request else {
            self.picture = None;
            return Ok(TexelStatus::Current);
        };
        let mut outcome = TexelStatus::Unfinished;
        if !scene.is_moving || Instant::now() >= self.rests_until {
            let share;
            (outcome, share) = self.rasteriser.work(scene.subject(), request)?;
            let rest = if scene.is_moving { MINIMAP_REST.mul_f64(share) } else { Duration::ZERO };
            self.rests_until = Instant::now() + rest;
        }
        if matches!(outcome, TexelStatus::Current | TexelStatus::Lagging) {
            self.picture = Some(self.rasteriser.picture(&scene.observer, request)?);
        }
        self.is_current = outcome == TexelStatus::Current;
        Ok(outcome)
    }
}

/// The cell that the view asks about, with its state. A run on the GPU is not made to wait for it.
fn probe(scene: &Scene, view: View) -> Result<Option<(Point, u8)>, EngineError> {
    let would_stall = scene.is_moving && scene.status.engine == EngineKind::Gpu;
    let cell = view
        .probe
        .filter(|&cell| !would_stall && scene.observer.rule.topology().extent().contains(cell));
    let Some(cell) = cell else { return Ok(None) };
    Ok(scene.observer.read(Rect::of_cell(cell))?.map(|cells| (cell, cells.get(cell))))
}

pub(super) struct Publisher {
    exchange: Arc<Exchange>,
    events: Events,
    rasteriser: Rasteriser,
    /// The [`crate::editor::Status::continuity`] of the cells whose ages and trails are kept.
    continuity: Option<Revision>,
    lens: Option<Arc<Lens>>,
    minimap: MinimapMaker,
}

impl Publisher {
    pub fn new(gpu: &Gpu, exchange: Arc<Exchange>, events: Events) -> Self {
        let rasteriser = Rasteriser::new(gpu);
        let minimap = MinimapMaker::new(gpu);
        Self { exchange, events, rasteriser, continuity: None, lens: None, minimap }
    }

    pub fn run(mut self) {
        while let Some(assignment) = self.exchange.next_assignment(self.minimap.due()) {
            if let Err(error) = self.work(&assignment) {
                if !error.is_device_fault() {
                    self.events.error(format!("Cannot draw the picture: {error}"));
                }
                self.minimap.is_current = true;
                self.publish(Frame::without_pictures(&assignment.scene), &assignment);
            }
        }
    }

    /// Does one portion of work, and publishes a frame if that completes one.
    fn work(&mut self, assignment: &Assignment) -> Result<(), EngineError> {
        let scene = &assignment.scene;
        let Some(view) = assignment.view.filter(|view| view.is_for(&scene.status)) else {
            self.rasteriser.forget();
            self.minimap.work(scene, None);
            self.publish(Frame::without_pictures(scene), assignment);
            return Ok(());
        };
        let outcome = match assignment.needs_frame {
            true => self.work_on_frame(assignment, view)?,
            false => self.work_on_minimap(assignment, view),
        };
        if outcome == TexelStatus::Expired {
            self.exchange.note_expired(scene);
        }
        Ok(())
    }

    fn work_on_frame(
        &mut self,
        assignment: &Assignment,
        view: View,
    ) -> Result<TexelStatus, EngineError> {
        let scene = &assignment.scene;
        let observer = &scene.observer;
        if self.continuity.replace(scene.status.continuity) != Some(scene.status.continuity) {
            self.rasteriser.forget();
        }
        let request = view.picture_at(observer.generation);
        let (outcome, _) = self.rasteriser.work(scene.subject(), request)?;
        if outcome == TexelStatus::Current {
            let picture = Some(self.rasteriser.picture(observer, request)?);
            self.lens = match (view.lens, self.lens.take()) {
                (Some(area), Some(lens)) if lens.is_valid_for(observer, area) => Some(lens),
                (Some(area), _) => Lens::new(observer, area)?.map(Arc::new),
                (None, _) => None,
            };
            self.minimap.work(scene, view.minimap);
            let lens = self.lens.clone();
            let minimap = self.minimap.picture.clone();
            let probed = probe(scene, view)?;
            let observer = view.wants_cells.then(|| observer.clone());
            let frame = Frame {
                picture,
                lens,
                probed,
                observer,
                minimap,
                ..Frame::without_pictures(scene)
            };
            self.publish(frame, assignment);
        }
        Ok(outcome)
    }

    fn work_on_minimap(&mut self, assignment: &Assignment, view: View) -> TexelStatus {
        let scene = &assignment.scene;
        let outcome = self.minimap.work(scene, view.minimap);
        // While the cells move, the new minimap can wait for the next frame.
        if matches!(outcome, TexelStatus::Current | TexelStatus::Lagging) && !scene.is_moving {
            let frame = Frame::clone(&self.exchange.frame());
            self.publish(Frame { minimap: self.minimap.picture.clone(), ..frame }, assignment);
        }
        outcome
    }

    fn publish(&self, frame: Frame, assignment: &Assignment) {
        self.exchange.publish(frame, assignment, self.rasteriser.sampling());
        self.events.wake();
    }
}
