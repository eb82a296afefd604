//! Pictures without a window, and the files that hold them.

use std::io::{self, Write};
use std::str::FromStr;

use glam::DVec2;

use super::renderer::begin_pass;
use super::{Camera, Palette, Renderer};
use crate::gpu::{Gpu, GpuError};

/// Every adapter can draw a texture this large.
const MAX_SIDE: u32 = 8192;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageSize {
    pub width: u32,
    pub height: u32,
}

impl ImageSize {
    pub fn viewport(self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }
}

impl FromStr for ImageSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let side = |text: &str| text.parse().ok().filter(|side| (1..=MAX_SIDE).contains(side));
        let size = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| side(width).zip(side(height)));
        let (width, height) =
            size.ok_or(format!("write a size such as 1280x720, each side from 1 to {MAX_SIDE}"))?;
        Ok(Self { width, height })
    }
}

/// Rows of red, green and blue bytes, from the top.
#[derive(Debug)]
pub(crate) struct Image {
    pub size: ImageSize,
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let mut encoder = png::Encoder::new(out, self.size.width, self.size.height);
        encoder.set_color(png::ColorType::Rgb);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        Ok(writer.finish()?)
    }
}

/// A looping GIF, written a frame at a time.
pub(crate) struct Animation<W: Write>(gif::Encoder<W>);

impl<W: Write> Animation<W> {
    /// Twenty frames a second, in hundredths.
    const DELAY: u16 = 5;

    pub fn new(out: W, size: ImageSize) -> io::Result<Self> {
        let mut encoder = gif::Encoder::new(out, size.width as u16, size.height as u16, &[])
            .map_err(io::Error::other)?;
        encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
        Ok(Self(encoder))
    }

    /// A frame of up to 256 colours keeps them exactly.
    pub fn add(&mut self, image: &Image) -> io::Result<()> {
        let (width, height) = (image.size.width as u16, image.size.height as u16);
        let frame = gif::Frame::from_rgb_speed(width, height, image.pixels.as_flattened(), 10);
        self.0.write_frame(&gif::Frame { delay: Self::DELAY, ..frame }).map_err(io::Error::other)
    }

    pub fn finish(self) -> io::Result<W> {
        self.0.into_inner().map_err(io::Error::other)
    }
}

/// A texture to draw into and read back.
pub(crate) struct Offscreen {
    gpu: Gpu,
    texture: wgpu::Texture,
}

impl Offscreen {
    pub const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

    /// The format must be that of the renderers that will draw here: RGBA or BGRA in four bytes.
    pub fn new(gpu: &Gpu, size: ImageSize, format: wgpu::TextureFormat) -> Self {
        let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
            label: Some("offscreen"),
            size: wgpu::Extent3d {
                width: size.width,
                height: size.height,
                depth_or_array_layers: 1,
            },
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        Self { gpu: gpu.clone(), texture }
    }

    /// Draws, and waits for the GPU. The camera's viewport must be the texture's size.
    pub fn draw(
        &self,
        renderer: &mut Renderer,
        camera: &Camera,
        palette: Palette,
    ) -> Result<(), GpuError> {
        let mut encoder = self.gpu.encoder();
        let mut pass =
            begin_pass(&mut encoder, &self.texture.create_view(&Default::default()), palette);
        renderer.draw(&mut pass, DVec2::ZERO, camera, palette);
        drop(pass);
        self.gpu.run(encoder)
    }

    /// Reads the texture in strips, since a large one would not fit one buffer.
    pub fn image(&self) -> Result<Image, GpuError> {
        const STRIP_ROWS: u32 = 512;
        let size = ImageSize { width: self.texture.width(), height: self.texture.height() };
        let stride = size.width.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT / 4);
        let buffer = self.gpu.storage("pixels", u64::from(4 * stride * STRIP_ROWS))?;
        let is_bgra = self.texture.format().remove_srgb_suffix() == wgpu::TextureFormat::Bgra8Unorm;
        let mut pixels = Vec::new();
        for y in (0..size.height).step_by(STRIP_ROWS as usize) {
            let rows = STRIP_ROWS.min(size.height - y);
            let layout = wgpu::TexelCopyBufferLayout {
                offset: 0,
                bytes_per_row: Some(4 * stride),
                rows_per_image: None,
            };
            let mut encoder = self.gpu.encoder();
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo {
                    origin: wgpu::Origin3d { x: 0, y, z: 0 },
                    ..self.texture.as_image_copy()
                },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                wgpu::Extent3d { height: rows, ..self.texture.size() },
            );
            let strip: Vec<[u8; 4]> =
                self.gpu.run_and_read(encoder, &buffer, 0..(stride * rows) as usize)?;
            let visible = strip.chunks(stride as usize).flat_map(|row| &row[..size.width as usize]);
            pixels.extend(visible.map(|&[a, b, c, _]| if is_bgra { [c, b, a] } else { [a, b, c] }));
        }
        Ok(Image { size, pixels })
    }
}
