//! A picture, which is a texture of coloured cells, and the request that says what it is to show.

use std::sync::Arc;

use super::{Camera, Differences, GridLines, Look, Palette};
use crate::geometry::{Point, Rect};
use crate::rule::Icons;

/// The margin for panning, in texels. A picture has one to two margins beyond each edge.
const MARGIN: i64 = 32;
/// The coarsest level, at which the plane is four texels wide.
const MAX_LEVEL: u32 = 60;
/// The width of a texel, in pixels, at which it has blended fully into the next level's texel. The
/// blend starts at one pixel, so that a zoom of a power of two shows one level exactly. A lower
/// value would blend more gently, but need more texels.
const SMALLEST_TEXEL: f64 = 0.8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PictureRequest {
    pub(super) cells: Rect,
    /// The cells that the brightness levels are fitted to. They leave out the margin, which changes
    /// in steps.
    pub(super) in_view: Rect,
    /// The finest level of detail whose texels are wider than [`SMALLEST_TEXEL`].
    pub(super) level: u32,
    /// The share of the next level in each texel's colour, in 255ths.
    pub(super) blend: u8,
    pub(super) look: Look,
}

impl PictureRequest {
    /// Requests just the cells that the camera sees.
    pub fn exactly(camera: &Camera, look: Look) -> Self {
        let level =
            (SMALLEST_TEXEL / camera.zoom()).log2().ceil().clamp(0.0, MAX_LEVEL.into()) as u32;
        let texel_width = camera.zoom() * f64::from(level).exp2();
        let share =
            if level < MAX_LEVEL { texel_width.log(SMALLEST_TEXEL).clamp(0.0, 1.0) } else { 0.0 };
        let blend = (255.0 * share * share * (3.0 - 2.0 * share)).round() as u8;
        let (level, blend) = if blend == u8::MAX { (level + 1, 0) } else { (level, blend) };
        // A blended texel at the edge needs the other children of its parent.
        let margin = if blend > 0 { 1 << level.min(MAX_LEVEL - 8) } else { 0 };
        let in_view = camera.visible();
        Self { cells: in_view.expanded(Point::splat(margin)), in_view, level, blend, look }
    }

    /// Requests a margin too, for a camera that moves. The request changes only after a pan of many
    /// texels, and the last picture covers the view until the next has come.
    pub fn with_margin(camera: &Camera, look: Look) -> Self {
        let Self { cells, level, blend, .. } = Self::exactly(camera, look);
        let coarsest_shown = level + u32::from(blend > 0);
        // At the coarsest levels, a full margin would overflow `i64`.
        let unit = MARGIN << coarsest_shown.min(MAX_LEVEL - 8);
        let centre = camera.centre().cell;
        let rounded = (centre + unit / 2).div_euclid(Point::splat(unit)) * unit;
        let with_margin = |reach: Point| (reach / (unit / 2) + 4) * (unit / 2);
        let before = with_margin(centre - cells.min());
        let cells = Rect::new(rounded - before, before + with_margin(cells.end() - centre));
        let mut steady = *camera;
        steady.look_at(rounded.into());
        let has_levels = look.is_relative_at(coarsest_shown);
        Self {
            cells,
            in_view: if has_levels { steady.visible() } else { Rect::EMPTY },
            level,
            blend,
            look,
        }
    }

    pub fn translated(self, by: Point) -> Self {
        Self { cells: self.cells.translated(by), in_view: self.in_view.translated(by), ..self }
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
    pub(super) has_even_grid_lines: bool,
    /// The icons to draw close up. The texture then has each cell's state in place of alpha.
    pub(super) icons: Option<Arc<Icons>>,
    /// The differences, if the picture compares two patterns and they differ within it.
    pub differences: Option<Differences>,
}
