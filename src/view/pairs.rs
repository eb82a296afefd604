//! The texels of a pattern, beside those of one that it is compared with.

use wgpu::Buffer;

use crate::engine::{Texels, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Binding, Gpu, GpuError, Shader, mirror, wgsl};

pub(super) const TALLY: Shader =
    Shader::fixed("tally", wgsl!("common/grid", "common/texels", "view/pairs", "view/tally"));
/// The texels that one invocation of that takes.
const STRIP: i64 = 32;

mirror! {
    pub(super) struct PairingUniform as Pairing {
        first: [i32; 2],
        end: [i32; 2],
        to_other: [i32; 2],
    }
}

/// Those in a picture, its margin included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Differences {
    /// Zoomed out, it goes by whole texels.
    pub bounds: Rect,
    /// Known only where a texel is one cell.
    pub cells: Option<u32>,
}

pub(super) struct Pairs<'a> {
    pub own: &'a Texels,
    /// At the same level.
    pub other: Option<&'a Texels>,
    /// The texels that either holds.
    pub held: Rect,
    to_other: Point,
    pairing: Buffer,
}

impl<'a> Pairs<'a> {
    pub fn new(gpu: &Gpu, own: &'a Texels, other: Option<&'a Texels>) -> Self {
        let to_other = other.map_or(Point::ZERO, |other| (own.origin - other.origin) >> own.level);
        let theirs = other.and_then(Texels::window).map(|window| window.translated(-to_other));
        let held = own
            .window()
            .into_iter()
            .chain(theirs)
            .reduce(Rect::union)
            .unwrap_or(Rect::centred(Point::ZERO));
        Self::over(gpu, own, other, held, to_other)
    }

    /// Those in the middle that have each cell of a `torus` once, where the rest are its copies.
    pub fn of_one_copy(&self, gpu: &Gpu, torus: Rect) -> Self {
        let size = (((torus.size() - 1) >> self.own.level) + 1).min(self.held.size());
        let held = Rect::new(self.held.min() + (self.held.size() - size) / 2, size);
        Self::over(gpu, self.own, self.other, held, self.to_other)
    }

    fn over(
        gpu: &Gpu,
        own: &'a Texels,
        other: Option<&'a Texels>,
        held: Rect,
        to_other: Point,
    ) -> Self {
        let pairing = PairingUniform {
            first: to_vec2i(held.min()),
            end: to_vec2i(held.end()),
            to_other: to_vec2i(to_other),
        };
        Self { own, other, held, to_other, pairing: gpu.uniform(&pairing) }
    }

    /// Those of `shaders/view/pairs.wgsl`. With no other pattern, its variables must be bound all the same.
    pub fn bindings(&self) -> [Binding<'_>; 5] {
        let other = self.other.unwrap_or(self.own);
        [
            ("layer", &self.own.uniform),
            ("texels", &self.own.buffer),
            ("other_layer", &other.uniform),
            ("other_texels", &other.buffer),
            ("pairing", &self.pairing),
        ]
    }

    /// Waits for the GPU, if there is another pattern.
    pub fn differences(&self, gpu: &Gpu) -> Result<Option<Differences>, GpuError> {
        if self.other.is_none() || self.held.area() == 0 {
            return Ok(None);
        }
        let tally = gpu.array::<[u32; 5]>("tally", 1)?;
        let call =
            gpu.kernel(&TALLY, "main").bind(self.bindings().into_iter().chain([("tally", &tally)]));
        let strips = (self.held.width / STRIP + 1) * self.held.height;
        let tallying = gpu.compute(|pass| call.dispatch(pass, strips as u64));
        let [count, right, bottom, left, top]: [u32; 5] =
            gpu.run_and_read(tallying, &tally, 0..1)?[0];
        let cell = |x: u32, y: u32| {
            self.own.origin + ((self.held.min() + Point::new(x.into(), y.into())) << self.own.level)
        };
        Ok((count > 0).then(|| Differences {
            bounds: Rect::spanning(cell(!left, !top), cell(right + 1, bottom + 1) - 1),
            cells: (self.own.level == 0).then_some(count),
        }))
    }
}
