//! A picture, which is a texture of coloured cells, and the request that says what it is to show.

use super::{Camera, Differences, GridLines, Look, Palette};
use crate::geometry::{Point, Rect};

/// The margin for panning, in texels. A picture has one to two margins beyond each edge.
const MARGIN: i64 = 32;
/// The coarsest level, at which the plane is four texels wide.
const MAX_LEVEL: u32 = 60;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PictureRequest {
    pub(super) cells: Rect,
    /// The finest level of detail whose texels are at least a pixel.
    pub(super) level: u32,
    pub(super) look: Look,
}

impl PictureRequest {
    /// Requests just the cells that the camera sees.
    pub fn exactly(camera: &Camera, look: Look) -> Self {
        let level = (-camera.zoom().log2()).ceil().clamp(0.0, MAX_LEVEL.into()) as u32;
        Self { cells: camera.visible(), level, look }
    }

    /// Requests a margin too, for a camera that moves. The request changes only after a pan of many
    /// texels, and the last picture covers the view until the next has come.
    pub fn with_margin(camera: &Camera, look: Look) -> Self {
        let Self { cells, level, .. } = Self::exactly(camera, look);
        // At the coarsest levels, a full margin would overflow `i64`.
        let unit = Point::splat(MARGIN << level.min(MAX_LEVEL - 8));
        let first = cells.min().div_euclid(unit) - 1;
        let size = (cells.size() + unit - 1) / unit + 3;
        Self { cells: Rect::new(first * unit, size * unit), level, look }
    }

    pub fn translated(self, by: Point) -> Self {
        Self { cells: self.cells.translated(by), ..self }
    }
}

/// A texture of coloured cells. It never changes, so any thread may draw it at any time.
pub(crate) struct Picture {
    /// The texture, whose outermost texels have the dead colour.
    pub(super) texture: wgpu::TextureView,
    /// The cell at the texture's top left.
    pub(super) origin: Point,
    /// A texel is 2^level cells a side.
    pub(super) level: u32,
    /// The rectangle that the rule's grid covers, together with any copies of a torus.
    pub(super) extent: Rect,
    pub palette: Palette,
    pub(super) grid_lines: GridLines,
    /// The differences, if the picture compares two patterns and they differ within it.
    pub differences: Option<Differences>,
}
