//! Lines up a pattern's texels with those of a pattern that it is compared with, and finds where
//! they differ.

use wgpu::Buffer;

use crate::engine::{Texels, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Binding, Gpu, GpuError, Shader, mirror, wgsl};

pub(super) const TALLY: Shader =
    Shader::fixed("tally", wgsl!("common/grid", "common/texels", "view/pairs", "view/tally"));
/// The number of texels of a row that one invocation of [`TALLY`] compares.
const STRIP: i64 = 32;

mirror! {
    pub(super) struct PairingUniform as Pairing {
        first: [i32; 2],
        end: [i32; 2],
        to_other: [i32; 2],
    }
}

/// The differences between two patterns within a picture, including the picture's margin.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Differences {
    /// The bounding box of the cells that differ. Zoomed out, it is rounded out to whole texels.
    pub bounds: Rect,
    /// The number of cells that differ, which is known only when a texel is one cell.
    pub cells: Option<u32>,
}

#[derive(Clone, Copy)]
pub(super) struct TexelPairs<'a> {
    pub own: &'a Texels,
    /// The texels of the compared pattern, if there is one. They have the same level as `own`.
    pub other: Option<&'a Texels>,
    /// The bounding box of the texels that either pattern holds, in the coordinates of `own`.
    pub held: Rect,
    /// What to add to the coordinates of a texel in `own` to get its coordinates in `other`.
    to_other: Point,
}

impl<'a> TexelPairs<'a> {
    pub fn new(own: &'a Texels, other: Option<&'a Texels>) -> Self {
        let to_other = other.map_or(Point::ZERO, |other| (own.origin - other.origin) >> own.level);
        let theirs = other.and_then(Texels::window).map(|window| window.translated(-to_other));
        let held = own.window().into_iter().chain(theirs).reduce(Rect::union);
        Self { own, other, held: held.unwrap_or(Rect::EMPTY), to_other }
    }

    /// Narrows a view of many copies of a `torus` to the texels in its middle that cover one copy.
    pub fn of_one_copy(self, torus: Rect) -> Self {
        let size = (((torus.size() - 1) >> self.own.level) + 1).min(self.held.size());
        Self { held: Rect::new(self.held.min() + (self.held.size() - size) / 2, size), ..self }
    }

    /// Makes the buffer that holds the shaders' `Pairing`.
    pub fn uniform(&self, gpu: &Gpu) -> Buffer {
        gpu.uniform(&PairingUniform {
            first: to_vec2i(self.held.min()),
            end: to_vec2i(self.held.end()),
            to_other: to_vec2i(self.to_other),
        })
    }

    /// The buffers of `shaders/view/pairs.wgsl`, with `pairing` from [`Self::uniform`]. If there is
    /// no other pattern, `own` is bound in its place, since every variable must be bound.
    pub fn bindings(&self, pairing: &'a Buffer) -> [Binding<'a>; 5] {
        let other = self.other.unwrap_or(self.own);
        [
            ("layer", &self.own.uniform),
            ("texels", &self.own.buffer),
            ("other_layer", &other.uniform),
            ("other_texels", &other.buffer),
            ("pairing", pairing),
        ]
    }

    /// Finds the differences, if there are any. With another pattern, this waits for the GPU.
    pub fn differences(&self, gpu: &Gpu) -> Result<Option<Differences>, GpuError> {
        if self.other.is_none() || self.held.area() == 0 {
            return Ok(None);
        }
        let tally = gpu.array::<[u32; 5]>("tally", 1)?;
        let pairing = self.uniform(gpu);
        let buffers = self.bindings(&pairing).into_iter().chain([("tally", &tally)]);
        let call = gpu.kernel(&TALLY, "main").bind(buffers);
        let strips = (self.held.width / STRIP + 1) * self.held.height;
        let tallying = gpu.compute(|pass| call.dispatch(pass, strips as u64));
        let [count, right, bottom, inverted_left, inverted_top]: [u32; 5] =
            gpu.run_and_read(tallying, &tally, 0..1)?[0];
        if count == 0 {
            return Ok(None);
        }
        let cell = |x: u32, y: u32| {
            self.own.origin + ((self.held.min() + Point::new(x.into(), y.into())) << self.own.level)
        };
        let first = cell(!inverted_left, !inverted_top);
        let last = cell(right + 1, bottom + 1) - 1;
        let cells = (self.own.level == 0).then_some(count);
        Ok(Some(Differences { bounds: Rect::spanning(first, last), cells }))
    }
}
