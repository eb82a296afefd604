//! Draws pictures and egui's shapes into a texture, and reads them back as an [`Image`].

use glam::DVec2;

use super::pass::{begin_pass, target_texture};
use super::{Camera, Image, ImageSize, Palette, Picture, Renderer, UiPainter, UiShapes};
use crate::gpu::{Gpu, GpuError};

/// A texture to draw into and read back.
pub(crate) struct Offscreen {
    gpu: Gpu,
    texture: wgpu::Texture,
}

impl Offscreen {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    pub fn new(gpu: &Gpu, size: ImageSize) -> Self {
        let usage = wgpu::TextureUsages::COPY_SRC;
        let texture = target_texture(gpu, "offscreen", size, Self::FORMAT, usage);
        Self { gpu: gpu.clone(), texture }
    }

    /// Draws `picture`, and waits for the GPU. The camera's viewport must be the texture's size.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        camera: &Camera,
        picture: &Picture,
    ) -> Result<(), GpuError> {
        let mut encoder = self.gpu.encoder();
        let mut pass = begin_pass(&mut encoder, &self.view(), picture.palette);
        renderer.draw(&mut pass, DVec2::ZERO, camera, picture);
        drop(pass);
        self.gpu.run(encoder)
    }

    fn view(&self) -> wgpu::TextureView {
        self.texture.create_view(&Default::default())
    }

    /// Reads the texture back, in strips because a large one would not fit in one buffer.
    pub fn image(&self) -> Result<Image, GpuError> {
        const STRIP_ROWS: u32 = 512;
        let size = ImageSize { width: self.texture.width(), height: self.texture.height() };
        let stride = size.width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
        let buffer = self.gpu.storage("pixels", u64::from(4 * stride * STRIP_ROWS))?;
        let bytes_per_row = Some(4 * stride);
        let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row, rows_per_image: None };
        let mut pixels = Vec::new();
        for y in (0..size.height).step_by(STRIP_ROWS as usize) {
            let rows = STRIP_ROWS.min(size.height - y);
            let mut encoder = self.gpu.encoder();
            let origin = wgpu::Origin3d { x: 0, y, z: 0 };
            let from = wgpu::TexelCopyTextureInfo { origin, ..self.texture.as_image_copy() };
            let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
            let extent = wgpu::Extent3d { height: rows, ..self.texture.size() };
            encoder.copy_texture_to_buffer(from, to, extent);
            let strip: Vec<[u8; 4]> =
                self.gpu.run_and_read(encoder, &buffer, 0..(stride * rows) as usize)?;
            let visible = strip.chunks(stride as usize).flat_map(|row| &row[..size.width as usize]);
            pixels.extend(visible.map(|&[red, green, blue, _]| [red, green, blue]));
        }
        Ok(Image { size, pixels })
    }
}

/// Makes images of what egui lays out, with no window and no input.
pub(crate) struct OffscreenUi {
    pub context: egui::Context,
    gpu: Gpu,
    painter: UiPainter,
    pixels_per_point: f32,
}

impl OffscreenUi {
    pub fn new(gpu: &Gpu, pixels_per_point: f32) -> Self {
        let painter = UiPainter::new(gpu, Offscreen::FORMAT);
        Self { context: egui::Context::default(), gpu: gpu.clone(), painter, pixels_per_point }
    }

    /// Clears an image to the palette's dead colour, lets `background` draw on it, and paints the
    /// `contents` on top.
    pub fn image(
        &mut self,
        size: ImageSize,
        palette: Palette,
        background: impl FnOnce(&mut wgpu::RenderPass),
        contents: impl FnMut(&mut egui::Ui),
    ) -> Result<Image, GpuError> {
        let points = egui::vec2(size.width as f32, size.height as f32) / self.pixels_per_point;
        let screen_rect = Some(egui::Rect::from_min_size(egui::Pos2::ZERO, points));
        let mut input = egui::RawInput { screen_rect, ..Default::default() };
        input.viewports.entry(input.viewport_id).or_default().native_pixels_per_point =
            Some(self.pixels_per_point);
        let mut shapes = UiShapes::new(&self.context, self.context.run_ui(input, contents));

        let target = Offscreen::new(&self.gpu, size);
        let mut encoder = self.gpu.encoder();
        self.painter.prepare(&mut shapes);
        let painted = self.painter.paint(&mut encoder, &shapes, size, |encoder| {
            let mut pass = begin_pass(encoder, &target.view(), palette);
            background(&mut pass);
            pass
        });
        let result = painted.and_then(|()| self.gpu.run(encoder));
        self.painter.finish(shapes);
        result.and_then(|()| target.image())
    }
}

#[cfg(test)]
#[test]
fn painting_on_a_lost_device_is_an_error() {
    let gpu = Gpu::for_tests().second_device().unwrap();
    let size = ImageSize { width: 64, height: 64 };
    let mut offscreen = OffscreenUi::new(&gpu, 1.0);
    gpu.device.destroy();
    assert!(offscreen.image(size, Palette::default(), |_| {}, |ui| _ = ui.label("text")).is_err());
}
