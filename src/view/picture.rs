//! A picture of some cells, and the request for one.

use super::{Camera, Differences, GridLines, Look, Palette};
use crate::geometry::{Point, Rect};

/// A picture that is panned has between one and two times so many texels beyond each edge.
const MARGIN: i64 = 32;
/// The whole plane is four such texels across. A margin of them would pass the range of an `i64`.
const MAX_LEVEL: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PictureRequest {
    pub(super) cells: Rect,
    /// The finest level of detail whose texels are at least a pixel.
    pub(super) level: u32,
    pub(super) look: Look,
}

impl PictureRequest {
    /// For just what the camera sees.
    pub fn exactly(camera: &Camera, look: Look) -> Self {
        let level = (-camera.zoom().log2()).ceil().clamp(0.0, MAX_LEVEL.into()) as u32;
        Self { cells: camera.visible(), level, look }
    }

    /// For a camera that moves. The request changes only after a pan of some texels, and the last
    /// picture covers the view until the next has come.
    pub fn with_margin(camera: &Camera, look: Look) -> Self {
        let Self { cells, level, .. } = Self::exactly(camera, look);
        let unit = Point::splat(MARGIN << level.min(MAX_LEVEL - 8));
        let first = cells.min().div_euclid(unit) - 1;
        let size = (cells.size() + unit - 1) / unit + 3;
        Self { cells: Rect::new(first * unit, size * unit), level, look }
    }

    pub fn translated(self, by: Point) -> Self {
        Self { cells: self.cells.translated(by), ..self }
    }
}

/// Cells in their colours. It never changes, so any thread may draw it at any time.
pub(crate) struct Picture {
    /// Its outermost texels are dead.
    pub(super) texture: wgpu::TextureView,
    /// The cell at the texture's top left.
    pub(super) origin: Point,
    /// A texel is 2^level cells a side.
    pub(super) level: u32,
    /// The cells that the rule's grid has, with any copies of it.
    pub(super) extent: Rect,
    pub palette: Palette,
    pub(super) grid_lines: GridLines,
    /// If it compares two patterns, and shows any.
    pub differences: Option<Differences>,
}
