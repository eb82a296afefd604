//! Paints what egui has laid out, in the window or in an offscreen texture.

use egui::{ClippedPrimitive, Context, FullOutput, TexturesDelta};

use super::ImageSize;
use crate::gpu::{Gpu, GpuError};

/// The triangles and texture changes from one run of egui.
pub(crate) struct UiShapes {
    primitives: Vec<ClippedPrimitive>,
    textures: TexturesDelta,
    pixels_per_point: f32,
}

impl UiShapes {
    pub fn new(context: &Context, output: FullOutput) -> Self {
        let FullOutput { shapes, textures_delta, pixels_per_point, .. } = output;
        let primitives = context.tessellate(shapes, pixels_per_point);
        Self { primitives, textures: textures_delta, pixels_per_point }
    }
}

pub(crate) struct UiPainter {
    gpu: Gpu,
    renderer: egui_wgpu::Renderer,
}

impl UiPainter {
    pub fn new(gpu: &Gpu, format: wgpu::TextureFormat) -> Self {
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        Self { gpu: gpu.clone(), renderer: egui_wgpu::Renderer::new(&gpu.device, format, options) }
    }

    /// Uploads the shapes' new textures, which later shapes need even if these are never painted.
    pub fn prepare(&mut self, shapes: &mut UiShapes) {
        let Gpu { device, queue, .. } = &self.gpu;
        for (id, deltas) in shapes.textures.set.drain() {
            deltas.iter().for_each(|delta| self.renderer.update_texture(device, queue, id, delta));
        }
    }

    /// Paints prepared shapes at the end of the pass that `begin` starts, on a target of `size`.
    pub fn paint(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        shapes: &UiShapes,
        size: ImageSize,
        begin: impl FnOnce(&mut wgpu::CommandEncoder) -> wgpu::RenderPass<'static>,
    ) -> Result<(), GpuError> {
        let UiShapes { ref primitives, pixels_per_point, .. } = *shapes;
        let size_in_pixels = [size.width, size.height];
        let screen = egui_wgpu::ScreenDescriptor { size_in_pixels, pixels_per_point };
        let Gpu { device, queue, .. } = &self.gpu;
        self.gpu.unless_lost(|| {
            self.renderer.update_buffers(device, queue, encoder, primitives, &screen)
        })?;
        self.renderer.render(&mut begin(encoder), primitives, &screen);
        Ok(())
    }

    /// Frees the textures that no later shapes use.
    pub fn finish(&mut self, mut shapes: UiShapes) {
        shapes.textures.free.drain().for_each(|id| self.renderer.free_texture(&id));
    }
}
