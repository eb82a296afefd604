//! The window's surface, and the painting of a frame onto it.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture::{Lost, Occluded, Suboptimal, Success, Timeout};
use winit::window::Window;

use crate::app::shell::Shell;
use crate::gpu::{AdapterChoice, Gpu, GpuError};
use crate::view::{ImageSize, Renderer, UiPainter, UiShapes, begin_pass};

pub(super) struct WindowSurface {
    instance: wgpu::Instance,
    window: Arc<Window>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Whether other windows cover this one. An event will come when that changes.
    pub is_occluded: bool,
    renderer: Renderer,
    painter: UiPainter,
    pub gpu: Gpu,
    /// The surface. It is dropped last, since wgpu panics if the queue of a lost device still holds
    /// one of its frames.
    surface: wgpu::Surface<'static>,
}

/// Releases a frame that will not be presented, because its device is lost.
///
/// wgpu refuses to discard such a frame, and panics when the surface is dropped with it. It only
/// releases the frame while a thread unwinds, so this function unwinds, without a panic message.
fn release(frame: wgpu::SurfaceTexture) {
    _ = catch_unwind(AssertUnwindSafe(move || {
        let _frame = frame;
        resume_unwind(Box::new(()))
    }));
}

impl WindowSurface {
    /// Opens the best adapter that matches `choice`, leaving out those named in `failed`.
    pub fn new(
        instance: &wgpu::Instance,
        window: &Arc<Window>,
        choice: &AdapterChoice,
        failed: &[String],
    ) -> Result<Self> {
        let surface =
            instance.create_surface(window.clone()).context("cannot draw in the window")?;
        let gpu = Gpu::open_for(Some(&surface), instance, choice, failed)?;
        let mut config = surface
            .get_default_config(&gpu.adapter, 1, 1)
            .context("the adapter cannot draw in the window")?;
        // Palettes and egui both give sRGB values, which then need no conversion.
        let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
        let formats = surface.get_capabilities(&gpu.adapter).formats;
        config.format =
            plain.into_iter().find(|format| formats.contains(format)).unwrap_or(config.format);
        config.present_mode = wgpu::PresentMode::AutoVsync;
        config.desired_maximum_frame_latency = 1;
        let painter = UiPainter::new(&gpu, config.format);
        Ok(Self {
            instance: instance.clone(),
            window: window.clone(),
            surface,
            renderer: Renderer::new(&gpu, config.format),
            config,
            is_configured: false,
            is_occluded: false,
            painter,
            gpu,
        })
    }

    /// Paints the grid with the controls over it. Returns false if the surface was not ready.
    pub fn paint(&mut self, shell: &mut Shell, mut controls: UiShapes) -> Result<bool> {
        self.painter.prepare(&mut controls);
        let mut frame = self.acquire()?;
        let is_drawn =
            frame.as_ref().is_some_and(|frame| self.draw(frame, shell, &controls).is_ok());
        let present = || {
            self.window.pre_present_notify();
            frame.take().into_iter().for_each(|frame| self.gpu.queue.present(frame));
        };
        let is_presented = is_drawn && self.gpu.unless_lost(present).is_ok();
        frame.into_iter().for_each(release);
        self.painter.finish(controls);
        Ok(is_presented)
    }

    fn draw(
        &mut self,
        frame: &wgpu::SurfaceTexture,
        shell: &mut Shell,
        controls: &UiShapes,
    ) -> Result<(), GpuError> {
        // Acquiring may have taken long enough for the picture to catch up with the camera.
        shell.simulation.take_newer_view();
        let size = ImageSize { width: self.config.width, height: self.config.height };
        let mut encoder = self.gpu.encoder();
        self.painter.paint(&mut encoder, controls, size, |encoder| {
            let status = shell.simulation.status();
            let palette = shell.appearance.shown(status).palette_for(&status.rule);
            let mut pass =
                begin_pass(encoder, &frame.texture.create_view(&Default::default()), palette);
            let canvas = &shell.main_area.canvas;
            canvas.draw(&mut self.renderer, &mut pass, size, shell.simulation.frame());
            pass
        })?;
        let draw = self.gpu.submit_draw(vec![encoder.finish()]);
        // A software driver would wait for the draw while presenting, when no thread can submit.
        if self.gpu.is_software() {
            let started = Instant::now();
            draw.wait()?;
            shell.simulation.note_draw_time(started.elapsed());
        }
        Ok(())
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let max_side = self.gpu.device.limits().max_texture_dimension_2d;
        let size: [u32; 2] = self.window.inner_size().into();
        let [width, height] = size.map(|side| side.min(max_side));
        if width == 0 || height == 0 || self.gpu.check().is_err() {
            return Ok(None);
        }
        if !self.is_configured || (width, height) != (self.config.width, self.config.height) {
            (self.config.width, self.config.height) = (width, height);
            // Configuring fails if another thread submits work in the middle of it.
            self.gpu.exclusively(|| self.surface.configure(&self.gpu.device, &self.config));
        }
        // Asking a surface that failed to be configured would panic.
        if self.gpu.check().is_err() {
            return Ok(None);
        }
        let current = self.surface.get_current_texture();
        self.is_occluded = matches!(current, Occluded);
        self.is_configured = matches!(current, Success(_) | Timeout | Occluded);
        Ok(match current {
            Success(frame) | Suboptimal(frame) => Some(frame),
            Lost => {
                let surface = self.instance.create_surface(self.window.clone());
                self.surface = surface.context("the window's surface was lost")?;
                None
            }
            _ => None,
        })
    }
}
