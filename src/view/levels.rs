//! The levels, which spread the densities in view over the palette. They never leave the GPU.

use wgpu::{Buffer, BufferUsages};

use crate::engine::{Texels, Version, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, mirror, wgsl};

pub(super) const FIT_LEVELS: Shader =
    Shader::fixed("levels", wgsl!("common/texels", "view/modes", "view/levels"));

/// Empty texels are sampled up to so far beyond those that are held.
const REACH: i64 = 4096;

mirror! {
    pub(super) struct SurveyUniform as Survey {
        first: [i32; 2],
        size: [i32; 2],
        eases: u32,
    }
}

mirror! {
    pub(super) struct LevelsUniform as Levels {
        mean: f32,
        centre: f32,
        gain: f32,
        floor: f32,
    }
}

#[derive(Clone)]
pub(super) struct Levels {
    pub buffer: Buffer,
    /// The level of detail and the cells that they were last fitted to.
    fitted: Option<(u32, Version, Rect)>,
    /// They are another rasteriser's, which alone fits them.
    pub is_borrowed: bool,
}

impl Levels {
    pub fn new(gpu: &Gpu) -> Result<Self, GpuError> {
        let usage = BufferUsages::STORAGE | BufferUsages::UNIFORM;
        let buffer = gpu.buffer("levels", size_of::<LevelsUniform>() as u64, usage)?;
        Ok(Self { buffer, fitted: None, is_borrowed: false })
    }

    /// Has the next fit start afresh.
    pub fn forget(&mut self) {
        self.fitted = None;
    }

    /// Moves towards the levels that suit these `cells`, which the texels show at `version`.
    pub fn fit(
        &mut self,
        gpu: &Gpu,
        texels: &Texels,
        version: Version,
        cells: Rect,
    ) -> Result<(), GpuError> {
        let now = (texels.level, version, cells);
        let before = self.fitted.replace(now);
        let in_view = cells.translated(-texels.origin).coarsened(texels.level);
        let near = texels
            .window()
            .and_then(|held| held.expanded(Point::splat(REACH)).intersection(in_view));
        if self.is_borrowed || before == Some(now) {
            return Ok(());
        }
        let area = near.unwrap_or(Rect::centred(Point::ZERO));
        let survey = gpu.uniform(&SurveyUniform {
            first: to_vec2i(area.min()),
            size: to_vec2i(area.size()),
            eases: before.is_some_and(|(level, ..)| level == texels.level).into(),
        });
        let call = gpu.kernel(&FIT_LEVELS, "main").bind([
            ("layer", &texels.uniform),
            ("survey", &survey),
            ("texels", &texels.buffer),
            ("levels", &self.buffer),
        ]);
        gpu.submit(gpu.compute(|pass| call.dispatch_2d(pass, 1, 1))).map(drop)
    }
}
