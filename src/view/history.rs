//! What the colour modes remember, for the visible texels only.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::Mode;
use super::layer::{Layer, ints};
use crate::engine::Version;
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, wgsl};

pub(super) const REMEMBER: Shader = Shader::fixed("remember", wgsl!("grid", "texels", "remember"));

/// Matches `Sample` in `shaders/remember.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct SampleUniform {
    known_first: [i32; 2],
    known_end: [i32; 2],
    mode: u32,
    elapsed: u32,
    count: u32,
}

/// The generations that the activity mode needs to see.
///
/// To an oscillator whose period divides 30, which is nearly all that soups leave, 30k + 1
/// generations look like one. So the mode can tell periods at any speed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sampling {
    last: u64,
}

impl Sampling {
    const CYCLE: u64 = 30;

    fn wants(self, generation: u64) -> bool {
        generation.checked_sub(self.last).is_some_and(|elapsed| elapsed % Self::CYCLE == 1)
    }

    /// The last wanted generation up to `goal`; or, if that is not after `now`, the first that is.
    pub fn round(self, now: u64, goal: u64) -> u64 {
        let phase = |generation: u64| {
            (generation % Self::CYCLE + 2 * Self::CYCLE - self.last % Self::CYCLE - 1) % Self::CYCLE
        };
        let next = now.saturating_add(Self::CYCLE - phase(now));
        goal.saturating_sub(phase(goal)).max(next)
    }
}

pub(super) struct History {
    pub mode: Mode,
    pub memories: Buffer,
    level: u32,
    capacity: Point,
    /// The texels of the whole plane that have a memory, and the cells that it is of.
    known: Option<(Rect, Version)>,
    sampling: Sampling,
    samples: u32,
}

impl History {
    pub fn new(gpu: &Gpu, layer: &Layer, mode: Mode, generation: u64) -> Result<Self, GpuError> {
        let memories = gpu.storage("memories", 16 * layer.capacity.element_product() as u64)?;
        let (level, capacity) = (layer.level, layer.capacity);
        Ok(Self {
            mode,
            memories,
            level,
            capacity,
            known: None,
            sampling: Sampling { last: generation },
            samples: 0,
        })
    }

    /// Whether this history can go on with another layer, as when an unbounded grid has moved.
    pub fn serves(&self, layer: &Layer, mode: Mode, generation: u64) -> bool {
        (self.mode, self.level, self.capacity) == (mode, layer.level, layer.capacity)
            && generation >= self.sampling.last
    }

    pub fn sampling(&self) -> Option<Sampling> {
        (self.mode == Mode::Activity).then_some(self.sampling)
    }

    /// Takes in a layer that is up to date with `generation`.
    pub fn observe(&mut self, gpu: &Gpu, layer: &Layer, generation: u64) -> Result<(), GpuError> {
        let mut elapsed = generation - self.sampling.last;
        let is_sample =
            elapsed > 0 && self.sampling().is_none_or(|sampling| sampling.wants(generation));
        if is_sample {
            (self.sampling.last, self.samples) = (generation, (self.samples + 1).min(31));
        }
        let Some((window, version)) = layer.window.zip(layer.seen) else { return Ok(()) };
        let now = (window.translated(layer.anchor()), version);
        if !is_sample {
            // Between samples, only texels that have just come into view need attention.
            if self.known == Some(now)
                || (elapsed > 0 && self.known.is_some_and(|known| known.0 == now.0))
            {
                return Ok(());
            }
            elapsed = 0;
        }
        let known = self.known.replace(now).and_then(|(known, _)| known.intersection(now.0));
        let known =
            known.map_or(Rect::centred(Point::ZERO), |known| known.translated(-layer.anchor()));
        let sample = gpu.uniform(&SampleUniform {
            known_first: ints(known.min()),
            known_end: ints(known.end()),
            mode: self.mode as u32,
            elapsed: elapsed.min(1 << 30) as u32,
            count: self.samples,
        });
        let call = gpu.kernel(&REMEMBER, "main").bind([
            &layer.uniform,
            &sample,
            &layer.texels,
            &self.memories,
        ]);
        gpu.run(gpu.compute(|pass| call.dispatch(pass, window.area())))
    }
}
