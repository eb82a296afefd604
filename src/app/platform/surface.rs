//! The window's surface, and the painting of a frame onto it.

use std::sync::Arc;

use anyhow::{Context, Result};
use wgpu::CurrentSurfaceTexture;
use winit::window::Window;

use crate::app::shell::Shell;
use crate::gpu::{Choice, Gpu};
use crate::view::{Renderer, begin_pass};

/// What egui wants painted.
pub(super) struct Controls {
    pub primitives: Vec<egui::ClippedPrimitive>,
    pub textures: egui::TexturesDelta,
    pub pixels_per_point: f32,
}

pub(super) struct WindowSurface {
    instance: wgpu::Instance,
    window: Arc<Window>,
    surface: wgpu::Surface<'static>,
    config: wgpu::SurfaceConfiguration,
    is_configured: bool,
    /// Other windows cover this one. An event will come when that changes.
    pub is_occluded: bool,
    renderer: Renderer,
    painter: egui_wgpu::Renderer,
    pub gpu: Gpu,
}

impl WindowSurface {
    pub fn new(instance: &wgpu::Instance, window: &Arc<Window>, choice: &Choice) -> Result<Self> {
        let surface =
            instance.create_surface(window.clone()).context("cannot draw in the window")?;
        let gpu = Gpu::open_for(Some(&surface), instance, choice)?;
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
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = egui_wgpu::Renderer::new(&gpu.device, config.format, options);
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

    /// Paints the grid with the controls over it. False if the surface was not ready for a frame.
    pub fn paint(&mut self, shell: &mut Shell, mut controls: Controls) -> Result<bool> {
        let Gpu { device, queue, .. } = &self.gpu.clone();
        for (id, deltas) in controls.textures.set.drain() {
            deltas.iter().for_each(|delta| self.painter.update_texture(device, queue, id, delta));
        }
        let frame = self.acquire()?;
        let is_ready = frame.is_some();
        if let Some(frame) = frame {
            let size_in_pixels = [self.config.width, self.config.height];
            let screen = egui_wgpu::ScreenDescriptor {
                size_in_pixels,
                pixels_per_point: controls.pixels_per_point,
            };
            let mut encoder = self.gpu.encoder();
            let uploads = self.painter.update_buffers(
                device,
                queue,
                &mut encoder,
                &controls.primitives,
                &screen,
            );
            let mut pass = begin_pass(
                &mut encoder,
                &frame.texture.create_view(&Default::default()),
                shell.look.palette_for(&shell.simulation.status().rule),
            );
            // Acquiring may have taken long enough for the picture to catch up with the camera.
            shell.simulation.take_newer_view();
            shell.canvas.draw(
                &mut self.renderer,
                &mut pass,
                size_in_pixels.into(),
                shell.simulation.frame(),
            );
            self.painter.render(&mut pass, &controls.primitives, &screen);
            drop(pass);
            let draw =
                self.gpu.submit_draw(uploads.into_iter().chain([encoder.finish()]).collect());
            // A software driver would wait for it while presenting, when no thread can submit.
            if self.gpu.is_software() {
                _ = draw.wait();
            }
            self.window.pre_present_notify();
            queue.present(frame);
        }
        controls.textures.free.drain().for_each(|id| self.painter.free_texture(&id));
        Ok(is_ready)
    }

    fn acquire(&mut self) -> Result<Option<wgpu::SurfaceTexture>> {
        let most = self.gpu.device.limits().max_texture_dimension_2d;
        let size: [u32; 2] = self.window.inner_size().into();
        let [width, height] = size.map(|side| side.min(most));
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
        self.is_occluded = matches!(current, CurrentSurfaceTexture::Occluded);
        self.is_configured = matches!(
            current,
            CurrentSurfaceTexture::Success(_)
                | CurrentSurfaceTexture::Timeout
                | CurrentSurfaceTexture::Occluded
        );
        Ok(match current {
            CurrentSurfaceTexture::Success(frame) | CurrentSurfaceTexture::Suboptimal(frame) => {
                Some(frame)
            }
            CurrentSurfaceTexture::Lost => {
                self.surface = self
                    .instance
                    .create_surface(self.window.clone())
                    .context("the window's surface was lost")?;
                None
            }
            _ => None,
        })
    }
}
