//! What the age, trails and activity modes remember about the past of each texel in view.
//!
//! Each generation that a mode takes into account is a *sample*. A zoom to another level, a change
//! of engines or a long pan needs a new memory, which inherits the past from the old one. The old
//! one is kept until the next sample, so a paused pattern can be explored without losing anything.

use bytemuck::Zeroable;
use wgpu::Buffer;

use super::{ActivitySampling, Mode};
use crate::engine::{LayerUniform, Texels, Version, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, mirror, wgsl};

pub(super) const REMEMBER: Shader =
    Shader::fixed("remember", wgsl!("common/grid", "common/texels", "view/modes", "view/remember"));

/// The most levels by which texels may be coarser than those whose past they inherit.
const MAX_LEVELS_COARSER: u32 = 5;
/// The most levels by which texels may be finer than those whose past they inherit.
const MAX_LEVELS_FINER: u32 = 16;

mirror! {
    pub(super) struct SampleUniform as Sample {
        known_first: [i32; 2],
        known_end: [i32; 2],
        mode: u32,
        elapsed: u32,
        watched: u32,
        is_relative: u32,
    }

    pub(super) struct InheritanceUniform as Inheritance {
        offset: [i32; 2],
        present_shift: u32,
        earlier_shift: u32,
        is_exact: u32,
        _padding: u32,
    }

    pub(super) struct TexelMemory as Memory {
        hash: u32,
        tone: u32,
        changes: u32,
        parities: u32,
    }
}

pub(super) struct ModeMemory {
    mode: Mode,
    /// A [`TexelMemory`] for each slot of the texels' buffer.
    pub memories: Buffer,
    level: u32,
    capacity: Point,
    /// The texels, in the whole plane's coordinates, whose memory includes the last sample. They
    /// may be out of view.
    known: Option<Rect>,
    /// The texels that were last in view, in the same coordinates, and the version of their cells.
    last_view: Option<(Rect, Version)>,
    sampling: ActivitySampling,
    /// The generation at which the mode began to watch the pattern.
    first_generation: u64,
    has_sampled: bool,
    /// The memory to inherit from, until this memory has taken a sample.
    earlier: Option<Box<Self>>,
}

impl ModeMemory {
    /// Makes an empty memory for `texels`, to replace the memory `before`.
    pub fn new(
        gpu: &Gpu,
        texels: &Texels,
        mode: Mode,
        generation: u64,
        before: Option<Self>,
    ) -> Result<Self, GpuError> {
        let before = before.filter(|old| old.can_go_on(mode, generation));
        let sampling =
            before.as_ref().map_or(ActivitySampling { last: generation }, |old| old.sampling);
        let first_generation = before.as_ref().map_or(generation, |old| old.first_generation);
        let earlier = match before {
            Some(before) if !before.has_sampled && before.earlier.is_some() => before.earlier,
            before => before.map(Box::new),
        };
        let slots = texels.capacity.element_product() as u64;
        Ok(Self {
            mode,
            memories: gpu.array::<TexelMemory>("memories", slots)?,
            level: texels.level,
            capacity: texels.capacity,
            known: None,
            last_view: None,
            sampling,
            first_generation,
            has_sampled: false,
            earlier,
        })
    }

    /// Whether the mode is unchanged, and the pattern has not gone back past the last sample.
    fn can_go_on(&self, mode: Mode, generation: u64) -> bool {
        self.mode == mode && generation >= self.sampling.last
    }

    /// Whether the remembered hashes can be compared with those of `texels`. Each engine has its own
    /// hash, but a single cell needs none.
    fn has_hashes_of(&self, texels: &Texels) -> bool {
        let series = |version: Version| version.series;
        let own = self.last_view.map(|(_, version)| series(version));
        self.level == texels.level
            && (self.level == 0 || own.is_none() || own == texels.version().map(series))
    }

    fn is_sample(&self, generation: u64) -> bool {
        generation > self.sampling.last
            && self.sampling().is_none_or(|sampling| sampling.wants(generation))
    }

    /// The texels that keep their slots while `in_view` is shown. Any other shares one with a texel
    /// in view.
    fn intact_around(&self, in_view: Rect) -> Rect {
        in_view.expanded(self.capacity - in_view.size())
    }

    /// Whether this memory can be used with `texels`. It cannot if a pan would overwrite a past that
    /// still holds.
    pub fn suits(&self, texels: &Texels, mode: Mode, generation: u64) -> bool {
        let in_view = texels.window().map(|window| window.translated(texels.anchor()));
        let would_forget = self.has_sampled
            && !self.is_sample(generation)
            && in_view
                .zip(self.known)
                .is_some_and(|(view, known)| !self.intact_around(view).encloses(known));
        self.capacity == texels.capacity
            && self.has_hashes_of(texels)
            && self.can_go_on(mode, generation)
            && !would_forget
    }

    pub fn sampling(&self) -> Option<ActivitySampling> {
        (self.mode == Mode::Activity).then_some(self.sampling)
    }

    /// The uniforms that map `window`, the `texels` in view in the whole plane's coordinates, to
    /// this memory's texels. `None` if there is nothing near enough to inherit.
    fn inheritance(
        &self,
        window: Rect,
        texels: &Texels,
    ) -> Option<(InheritanceUniform, LayerUniform)> {
        let level = texels.level;
        let known = self.known?;
        let finer = level.min(self.level);
        let present_shift = level - finer;
        let earlier_shift = self.level - finer;
        if present_shift > MAX_LEVELS_COARSER || earlier_shift > MAX_LEVELS_FINER {
            return None;
        }
        let offset = (window.min() << present_shift).saturating_sub(known.min() << earlier_shift);
        let held = Rect::new(Point::ZERO, known.size());
        (offset.abs().max_element() < 1 << 30).then(|| {
            let layer = LayerUniform::new(held, known.min(), self.capacity, self.level);
            let is_exact = self.has_hashes_of(texels).into();
            (
                InheritanceUniform {
                    offset: to_vec2i(offset),
                    present_shift,
                    earlier_shift,
                    is_exact,
                    _padding: 0,
                },
                layer,
            )
        })
    }

    /// Updates the memory from `texels`, which show `generation`. If `is_relative`, trails take
    /// their brightness from the brightness `levels`.
    pub fn update(
        &mut self,
        gpu: &Gpu,
        texels: &Texels,
        generation: u64,
        levels: &Buffer,
        is_relative: bool,
    ) -> Result<(), GpuError> {
        let mut elapsed = generation - self.sampling.last;
        let is_sample = self.is_sample(generation);
        let spent = self.earlier.take_if(|_| is_sample);
        if is_sample {
            self.sampling.last = generation;
            self.has_sampled = true;
        }
        let Some((window, version)) = texels.window().zip(texels.version()) else { return Ok(()) };
        let in_view = window.translated(texels.anchor());
        if !is_sample {
            // Between samples, only an edit or a move of the view needs an update.
            if let Some((last_in_view, last_version)) = self.last_view
                && last_in_view == in_view
                && (last_version == version || elapsed > 0)
            {
                return Ok(());
            }
            elapsed = 0;
        }
        let known = self.known.and_then(|known| known.intersection(in_view));
        let intact = self.intact_around(in_view);
        self.known = match self.last_view.replace((in_view, version)) {
            Some(_) if !is_sample => self.known.and_then(|known| known.intersection(intact)),
            _ => Some(in_view),
        };
        let known = known.map_or(Rect::EMPTY, |known| known.translated(-texels.anchor()));
        let sample = gpu.uniform(&SampleUniform {
            known_first: to_vec2i(known.min()),
            known_end: to_vec2i(known.end()),
            mode: self.mode as u32,
            elapsed: elapsed.min(1 << 30) as u32,
            watched: (self.sampling.last - self.first_generation).min(1 << 30) as u32,
            is_relative: is_relative.into(),
        });
        let earlier = self.earlier.as_deref().or(spent.as_deref());
        let mapping = earlier.and_then(|earlier| earlier.inheritance(in_view, texels));
        let (inheritance, earlier_layer) = mapping.unwrap_or(Zeroable::zeroed());
        let call = gpu.kernel(&REMEMBER, "main").bind([
            ("layer", &texels.uniform),
            ("now", &sample),
            ("texels", &texels.buffer),
            ("memories", &self.memories),
            ("levels", levels),
            ("inheritance", &gpu.uniform(&inheritance)),
            ("earlier_layer", &gpu.uniform(&earlier_layer)),
            ("earlier", earlier.map_or(&texels.buffer, |earlier| &earlier.memories)),
        ]);
        gpu.submit(gpu.compute(|pass| call.dispatch(pass, window.area()))).map(drop)
    }
}
