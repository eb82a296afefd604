//! Texels that are filled in main memory and then uploaded whole, by the CPU engine and HashLife.

use bytemuck::Zeroable;
use glam::Vec4;

use super::cache::{MAX_UNSCALED_LEVEL, Texel, TexelSum};
use crate::cells::PLANE_LEVEL;
use crate::engine::{TexelDetail, Texels};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError};

/// The origin is a multiple of 2 to this power texels, so that coordinates fit a shader's integers.
const ORIGIN_ALIGNMENT_LOG2: u32 = 20;

/// The top-left cell of texel (0, 0) for a view of `cells` on the unbounded plane.
pub(crate) fn origin_for(cells: Rect, level: u32) -> Point {
    let unit = (level + ORIGIN_ALIGNMENT_LOG2).min(PLANE_LEVEL - 1);
    cells.min().max(Rect::PLANE.min()) >> unit << unit
}

/// The value of a texel above level 0: its population, scaled down above [`MAX_UNSCALED_LEVEL`]
/// but never to zero.
#[inline]
pub(crate) fn scaled_population(population: u128, level: u32) -> u32 {
    ((population >> (2 * level.saturating_sub(MAX_UNSCALED_LEVEL))) as u32)
        .max(u32::from(population > 0))
}

/// Each state's colour times its weight, with that weight last, if the texels are to have colours.
pub(crate) fn weighted_tints(detail: &TexelDetail) -> Option<Vec<Vec4>> {
    let TexelDetail::Tint(tints) = detail else { return None };
    Some(tints.iter().map(|&tint| Vec4::from(tint).with_w(1.0) * tint[3]).collect())
}

/// The detail of a texel whose cells' weighted tints add up to `sum`.
#[inline]
pub(crate) fn mean_colour(sum: Vec4) -> u32 {
    u32::from_le_bytes((sum * 255.0 / sum.w + 0.5).as_u8vec4().to_array())
}

/// The texel at a `level` above 0 whose cells have this sum.
#[inline(always)]
pub(crate) fn texel_of(sum: &TexelSum, level: u32) -> Texel {
    let detail = if sum.colour.w > 0.0 { mean_colour(sum.colour) } else { sum.hash };
    Texel { value: scaled_population(sum.population.into(), level), detail }
}

/// A copy in main memory of the buffer of some [`Texels`], while it is being filled.
pub(crate) struct TexelImage {
    /// The texels that are held, counted from the origin of the [`Texels`].
    window: Rect,
    cells: Rect,
    capacity: Point,
    first_slot: Point,
    slots: Vec<Texel>,
}

impl TexelImage {
    /// Starts an empty image that will replace all the texels. Returns `None` if none are in view.
    pub fn start(texels: &mut Texels) -> Option<Self> {
        texels.outdated.clear();
        let window = texels.window()?;
        let cells =
            Rect::spanning(window.min() << texels.level, (window.end() << texels.level) - 1);
        Some(Self {
            window,
            cells: cells.translated(texels.origin),
            capacity: texels.capacity,
            first_slot: (window.min() + texels.anchor()).rem_euclid(texels.capacity),
            slots: vec![Texel::zeroed(); texels.capacity.element_product() as usize],
        })
    }

    /// The cells that the texels cover.
    pub fn cells(&self) -> Rect {
        self.cells
    }

    /// The texel at this position, which must be within the window.
    #[inline]
    pub fn at(&mut self, texel: Point) -> &mut Texel {
        let unwrapped = texel - self.window.min() + self.first_slot;
        let slot =
            Point::select(unwrapped.cmplt(self.capacity), unwrapped, unwrapped - self.capacity);
        &mut self.slots[(slot.y * self.capacity.x + slot.x) as usize]
    }

    /// Sets the part of `square` that is in the window, from all its `texels` in reading order.
    pub fn set_square(&mut self, square: Rect, texels: &[Texel]) {
        let Some(held) = square.intersection(self.window) else { return };
        for y in held.y..held.end().y {
            let row = &texels[((y - square.y) * square.width + held.x - square.x) as usize..];
            for (x, &texel) in (held.x..held.end().x).zip(row) {
                *self.at(Point::new(x, y)) = texel;
            }
        }
    }

    pub fn upload(self, gpu: &Gpu, texels: &Texels) -> Result<(), GpuError> {
        gpu.upload(&texels.buffer, &self.slots)
    }
}
