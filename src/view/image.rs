//! Pictures in main memory.

use std::str::FromStr;

use glam::DVec2;

use crate::geometry::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct ImageSize {
    pub width: u32,
    pub height: u32,
}

impl ImageSize {
    /// A larger picture would need gigabytes for one row of its tiles.
    pub const MAX_SIDE: u32 = 65_535;

    /// The nearest that there is.
    pub fn of(viewport: DVec2) -> Self {
        let [width, height] =
            viewport.round().as_uvec2().to_array().map(|side| side.clamp(1, Self::MAX_SIDE));
        Self { width, height }
    }

    /// In a picture with more pixels than a window, the lettering grows with the rest.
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
        let side =
            |text: &str| text.parse().ok().filter(|side| (1..=Self::MAX_SIDE).contains(side));
        let size = text
            .split_once(['x', 'X', '×'])
            .and_then(|(width, height)| side(width).zip(side(height)));
        let (width, height) = size.ok_or(format!(
            "write a size such as 1280x720, each side from 1 to {}",
            Self::MAX_SIDE
        ))?;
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
    /// These `pixels` must be in it.
    pub fn cropped(&self, pixels: Rect) -> Self {
        let at =
            |pixel: Point| self.pixels[(pixel.y * i64::from(self.size.width) + pixel.x) as usize];
        Self {
            size: ImageSize::of(pixels.size().as_dvec2()),
            pixels: pixels.cells().map(at).collect(),
        }
    }
}
