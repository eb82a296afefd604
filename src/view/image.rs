//! Pictures in main memory, and the files that hold them.

use std::io::{self, Write};
use std::str::FromStr;

use glam::DVec2;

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
