//! Draws images of a universe as it runs, without a window.

use glam::DVec2;

use super::ExportRequest;
use crate::engine::{EngineError, Universe};
use crate::gpu::Gpu;
use crate::pattern::Label;
use crate::progress::Progress;
use crate::view::{
    Camera, Image, ImageSize, LabelScene, Look, Offscreen, OffscreenUi, PictureRequest, Rasteriser,
    Renderer, paint_labels, theme,
};

pub(super) struct FrameCapture {
    pub universe: Universe,
    pub rasteriser: Rasteriser,
    pub gpu: Gpu,
    renderer: Renderer,
    look: Look,
    labels: Vec<Label>,
    /// How much higher the universe's generation is than the one that moving labels go by.
    renumbered_by: u64,
    offscreen: OffscreenUi,
}

impl FrameCapture {
    pub fn new(
        universe: Universe,
        request: &ExportRequest,
        renumbered_by: u64,
    ) -> Result<Self, EngineError> {
        let gpu = universe.engines().gpu_engine()?.gpu.clone();
        let offscreen = OffscreenUi::new(&gpu, request.size.pixels_per_point());
        if !request.labels.is_empty() {
            theme::use_system_fonts(&offscreen.context);
        }
        Ok(Self {
            universe,
            rasteriser: Rasteriser::new(&gpu),
            renderer: Renderer::new(&gpu, Offscreen::FORMAT),
            look: request.look,
            labels: request.labels.clone(),
            renumbered_by,
            offscreen,
            gpu,
        })
    }

    /// Advances the universe to `generation`, and draws it with the camera from `camera_at`.
    ///
    /// The last `lead_in` generations before it are rasterised one by one, to build up the ages,
    /// trails, activity and brightness levels.
    pub fn image_at(
        &mut self,
        generation: u64,
        lead_in: u64,
        camera_at: impl Fn(u64) -> Camera,
        progress: &Progress,
    ) -> Result<Image, EngineError> {
        let universe = &mut self.universe;
        let look = self.look;
        let request_at = |generation| PictureRequest::exactly(&camera_at(generation), look);
        universe.run_to(generation.saturating_sub(lead_in), progress)?;
        for now in universe.generation()..=generation {
            universe.run_to(now, &progress.unreported())?;
            self.rasteriser.catch_up(&universe.observer(), request_at(now))?;
        }
        let picture = self.rasteriser.picture(&universe.observer(), request_at(generation))?;

        let camera = camera_at(generation);
        let background = picture.palette.dead();
        let generation = generation.saturating_sub(self.renumbered_by);
        let scene =
            LabelScene { corner: egui::Pos2::ZERO, camera: &camera, generation, background };
        Ok(self.offscreen.image(
            ImageSize::of(camera.viewport),
            picture.palette,
            |pass| self.renderer.draw(pass, DVec2::ZERO, &camera, &picture),
            |ui| _ = paint_labels(ui.painter(), &scene, &self.labels),
        )?)
    }
}
