//! Shares a frame's time between stepping and bringing the picture up to date.

use std::time::{Duration, Instant};

use glam::DVec2;

use super::{Editor, Pace};
use crate::gpu::{Gpu, GpuError};
use crate::view::{Camera, Look, Renderer};

/// The time for stepping in a frame, which at 60 Hz leaves enough to draw.
const WORK_TIME: Duration = Duration::from_millis(12);
/// However slow the drawing, input is looked at this often.
const LONGEST_WORK_TIME: Duration = Duration::from_millis(50);

/// The work on one picture after which it counts as late.
const LATE: Duration = Duration::from_millis(700);

pub(crate) struct Viewer {
    pub renderer: Renderer,
    pub camera: Camera,
    pub look: Look,
    /// The picture does not yet show the present cells, so stepping waits for it.
    is_behind: bool,
    behind_for: Duration,
    /// How long the rest of a frame takes. Where that is long, stepping gets longer too.
    pub drawing_time: Duration,
}

impl Viewer {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat, viewport: DVec2, look: Look) -> Self {
        let (renderer, camera) = (Renderer::new(gpu, format), Camera::new(viewport));
        Self {
            renderer,
            camera,
            look,
            is_behind: true,
            behind_for: Duration::ZERO,
            drawing_time: Duration::ZERO,
        }
    }

    pub fn is_behind(&self) -> bool {
        self.is_behind
    }

    /// The picture has been behind for so long that the user should be told.
    pub fn is_late(&self) -> bool {
        self.behind_for > LATE
    }

    /// All of a frame but its drawing, `elapsed` after the last one.
    pub fn update(&mut self, editor: &mut Editor, elapsed: Duration) -> Result<(), GpuError> {
        let time = (2 * self.drawing_time).clamp(WORK_TIME, LONGEST_WORK_TIME);
        let started = Instant::now();
        editor.update(
            elapsed,
            Pace {
                time: Some(time).filter(|_| !self.is_behind),
                sampling: self.renderer.sampling(),
            },
        );
        self.camera.hexagonal = editor.status().rule.is_hexagonal();
        self.is_behind = match editor.universe() {
            Some(universe) => {
                let deadline = (started + time).max(Instant::now() + time / 2);
                !self.renderer.refresh(universe, &self.camera, self.look.mode, Some(deadline))?
            }
            None => true,
        };
        self.behind_for =
            if self.is_behind { self.behind_for + started.elapsed() } else { Duration::ZERO };
        Ok(())
    }
}
