//! What the colour modes remember, for the visible texels only.

use bytemuck::Zeroable;
use wgpu::Buffer;

use super::{Mode, Sampling};
use crate::engine::{LayerUniform, Texels, Version, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, mirror, wgsl};

pub(super) const REMEMBER: Shader =
    Shader::fixed("remember", wgsl!("common/grid", "common/texels", "view/modes", "view/remember"));

/// Activity is handed on to texels up to so many levels coarser, and so many finer.
const INHERITS: (u32, u32) = (5, 16);

mirror! {
    pub(super) struct SampleUniform as Sample {
        known_first: [i32; 2],
        known_end: [i32; 2],
        mode: u32,
        elapsed: u32,
        count: u32,
        is_relative: u32,
    }
}

mirror! {
    pub(super) struct InheritanceUniform as Inheritance {
        offset: [i32; 2],
        present: u32,
        earlier: u32,
    }
}

mirror! {
    pub(super) struct Memory as Memory {
        hash: u32,
        tone: u32,
        changes: u32,
        signs: u32,
    }
}

pub(super) struct ModeMemory {
    pub mode: Mode,
    pub memories: Buffer,
    level: u32,
    capacity: Point,
    /// The texels of the whole plane whose memory goes back to the last sample. They may be out of view.
    known: Option<Rect>,
    /// Those that were last in view, and the cells that they were of.
    seen: Option<(Rect, Version)>,
    sampling: Sampling,
    samples: u32,
    /// The activity at the zoom that last saw the cells run, until this one has.
    earlier: Option<Box<Self>>,
}

impl ModeMemory {
    /// One that takes the place of the memory `before`.
    pub fn new(
        gpu: &Gpu,
        layer: &Texels,
        mode: Mode,
        generation: u64,
        before: Option<Self>,
    ) -> Result<Self, GpuError> {
        let earlier = before
            .filter(|before| {
                [before.mode, mode] == [Mode::Activity; 2] && generation >= before.sampling.last
            })
            .and_then(
                |before| if before.samples > 0 { Some(before.into()) } else { before.earlier },
            );
        let memories = gpu.array::<Memory>("memories", layer.capacity.element_product() as u64)?;
        let level = layer.level;
        let capacity = layer.capacity;
        Ok(Self {
            mode,
            memories,
            level,
            capacity,
            known: None,
            seen: None,
            sampling: Sampling { last: generation },
            samples: 0,
            earlier,
        })
    }

    /// Whether this memory can go on with another layer, as when the engine has moved its cells.
    pub fn serves(&self, layer: &Texels, mode: Mode, generation: u64) -> bool {
        (self.mode, self.level, self.capacity) == (mode, layer.level, layer.capacity)
            && generation >= self.sampling.last
    }

    pub fn sampling(&self) -> Option<Sampling> {
        (self.mode == Mode::Activity).then_some(self.sampling)
    }

    /// How the texels of a `window` of the whole plane, at that `level`, find theirs in this memory.
    fn inheritance(&self, window: Rect, level: u32) -> Option<(InheritanceUniform, LayerUniform)> {
        let known = self.known?;
        let finer = level.min(self.level);
        let present = level - finer;
        let earlier = self.level - finer;
        (present <= INHERITS.0 && earlier <= INHERITS.1).then_some(())?;
        let offset = (window.min() << present).saturating_sub(known.min() << earlier);
        let held = Rect::new(Point::ZERO, known.size());
        (offset.abs().max_element() < 1 << 30).then(|| {
            let layer = LayerUniform::new(held, known.min(), self.capacity, self.level);
            (InheritanceUniform { offset: to_vec2i(offset), present, earlier }, layer)
        })
    }

    /// Takes in a layer that is up to date with `generation`. Trails go by the `levels` if `is_relative`.
    pub fn observe(
        &mut self,
        gpu: &Gpu,
        layer: &Texels,
        generation: u64,
        levels: &Buffer,
        is_relative: bool,
    ) -> Result<(), GpuError> {
        let mut elapsed = generation - self.sampling.last;
        let is_sample =
            elapsed > 0 && self.sampling().is_none_or(|sampling| sampling.wants(generation));
        if is_sample {
            self.sampling.last = generation;
            self.samples = (self.samples + 1).min(31);
            self.earlier = None;
        }
        let Some((window, version)) = layer.window().zip(layer.version()) else { return Ok(()) };
        let now = (window.translated(layer.anchor()), version);
        if !is_sample {
            // Between samples, only texels that have just come into view need attention.
            if self.seen == Some(now)
                || (elapsed > 0 && self.seen.is_some_and(|seen| seen.0 == now.0))
            {
                return Ok(());
            }
            elapsed = 0;
        }
        let known = self.known.and_then(|known| known.intersection(now.0));
        // Beyond these, a texel shares its slot with one that is in view.
        let unharmed = now.0.expanded(self.capacity - now.0.size());
        self.known = match self.seen.replace(now) {
            Some(_) if !is_sample => self.known.and_then(|known| known.intersection(unharmed)),
            _ => Some(now.0),
        };
        let known =
            known.map_or(Rect::centred(Point::ZERO), |known| known.translated(-layer.anchor()));
        let sample = gpu.uniform(&SampleUniform {
            known_first: to_vec2i(known.min()),
            known_end: to_vec2i(known.end()),
            mode: self.mode as u32,
            elapsed: elapsed.min(1 << 30) as u32,
            count: self.samples,
            is_relative: is_relative.into(),
        });
        let earlier = self.earlier.as_deref();
        let mapping = earlier.and_then(|earlier| earlier.inheritance(now.0, self.level));
        let (inheritance, earlier_layer) =
            mapping.unwrap_or((Zeroable::zeroed(), Zeroable::zeroed()));
        let call = gpu.kernel(&REMEMBER, "main").bind([
            ("layer", &layer.uniform),
            ("now", &sample),
            ("texels", &layer.buffer),
            ("memories", &self.memories),
            ("levels", levels),
            ("inheritance", &gpu.uniform(&inheritance)),
            ("earlier_layer", &gpu.uniform(&earlier_layer)),
            ("earlier", earlier.map_or(&layer.buffer, |earlier| &earlier.memories)),
        ]);
        gpu.submit(gpu.compute(|pass| call.dispatch(pass, window.area()))).map(drop)
    }
}
