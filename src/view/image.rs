//! RGB images in main memory, and their sizes in pixels.

use std::str::FromStr;

use glam::DVec2;

use crate::geometry::Rect;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageSize {
    pub width: u32,
    pub height: u32,
}

impl ImageSize {
    /// The longest side, in pixels. A larger image would need gigabytes for one row of its tiles.
    pub const MAX_SIDE: u32 = 65_535;

    /// The valid size that is nearest to `viewport`.
    pub fn of(viewport: DVec2) -> Self {
        let side = |pixels: f64| (pixels.round() as u32).clamp(1, Self::MAX_SIDE);
        Self { width: side(viewport.x), height: side(viewport.y) }
    }

    /// egui's scale factor for an image of this size. Text grows in images larger than a window.
    pub fn pixels_per_point(self) -> f32 {
        (self.viewport().element_product().sqrt() as f32 / 1200.0).clamp(1.0, 8.0)
    }

    pub fn viewport(self) -> DVec2 {
        DVec2::new(self.width.into(), self.height.into())
    }
}

impl FromStr for ImageSize {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let max = Self::MAX_SIDE;
        let side = |text: &str| text.parse().ok().filter(|side| (1..=max).contains(side));
        let sides = text.split_once(['x', 'X', '×']);
        let (width, height) = sides
            .and_then(|(width, height)| side(width).zip(side(height)))
            .ok_or(format!("write a size such as 1280x720, each side from 1 to {max}"))?;
        Ok(Self { width, height })
    }
}

#[derive(Debug)]
pub(crate) struct Image {
    pub size: ImageSize,
    /// The red, green and blue bytes of each pixel, in reading order.
    pub pixels: Vec<[u8; 3]>,
}

impl Image {
    /// A copy of the pixels in `rect`, which must lie inside the image.
    pub fn cropped(&self, rect: Rect) -> Self {
        let width = i64::from(self.size.width);
        let pixels = rect.cells().map(|pixel| self.pixels[(pixel.y * width + pixel.x) as usize]);
        Self { size: ImageSize::of(rect.size().as_dvec2()), pixels: pixels.collect() }
    }
}
