//! The brightness levels, which spread the densities in view over the palette, as "auto levels"
//! does for a photograph. They are computed and read on the GPU, so nothing is read back.

use wgpu::{Buffer, BufferUsages};

use crate::engine::{Texels, Version, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, mirror, wgsl};

pub(super) const FIT_LEVELS: Shader =
    Shader::fixed("levels", wgsl!("common/texels", "view/modes", "view/levels"));

/// How far beyond the held texels the fit samples, in texels. Texels out there count as empty.
const SAMPLING_MARGIN: i64 = 4096;

mirror! {
    pub(super) struct FitUniform as Fit {
        first: [i32; 2],
        size: [i32; 2],
        eases: u32,
        is_coarser: u32,
    }

    pub(super) struct LevelsUniform as Levels {
        mean: f32,
        centre: f32,
        gain: f32,
        floor: f32,
    }
}

#[derive(Clone)]
pub(super) struct BrightnessLevels {
    pub buffer: Buffer,
    /// The texel level, the version and the rectangle of cells that the last fit was for.
    fitted: Option<(u32, Version, Rect)>,
    /// Whether the buffer belongs to another rasteriser, so that [`Self::fit`] must leave it alone.
    pub is_borrowed: bool,
}

impl BrightnessLevels {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM;
        let buffer = gpu.buffer("levels", size_of::<LevelsUniform>() as u64, usage)?;
        Ok(Self { buffer, fitted: None, is_borrowed: false })
    }

    /// Makes the next fit jump to its result, instead of easing towards it.
    pub fn forget(&mut self) {
        self.fitted = None;
    }

    /// Eases the levels towards values that suit the rectangle `cells` at `level`. That is the level
    /// of `texels`, which show `version`, or the next one.
    pub fn fit(
        &mut self,
        gpu: &Gpu,
        texels: &Texels,
        version: Version,
        cells: Rect,
        level: u32,
    ) -> Result<(), GpuError> {
        let now = (level, version, cells);
        let before = self.fitted.replace(now);
        if self.is_borrowed || before == Some(now) {
            return Ok(());
        }
        let in_view = cells.translated(-texels.origin).coarsened(level);
        let held = texels.window().map(|held| held.coarsened(level - texels.level));
        let near = held.map(|held| held.expanded(Point::splat(SAMPLING_MARGIN)));
        let area = near.and_then(|near| near.intersection(in_view));
        let area = area.unwrap_or(Rect::EMPTY);
        let fit = gpu.uniform(&FitUniform {
            first: to_vec2i(area.min()),
            size: to_vec2i(area.size()),
            eases: before.is_some_and(|(old_level, ..)| old_level == level).into(),
            is_coarser: level - texels.level,
        });
        let call = gpu.kernel(&FIT_LEVELS, "main").bind([
            ("layer", &texels.uniform),
            ("fit", &fit),
            ("texels", &texels.buffer),
            ("levels", &self.buffer),
        ]);
        gpu.submit(gpu.compute(|pass| call.dispatch_2d(pass, 1, 1))).map(drop)
    }
}
