//! The GPU buffer of texels that an engine keeps up to date for the view, and the record of which
//! texels are out of date. `shaders/common/texels.wgsl` describes the buffer's layout.

use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;
use wgpu::Buffer;

use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, mirror};

/// The level of the GPU engine's coarsest texels, 512 cells a side: the software driver would cut
/// a longer loop short. The populations of other engines' coarser texels are scaled to this level.
pub(crate) const MAX_UNSCALED_LEVEL: u32 = 9;

mirror! {
    pub(crate) struct LayerUniform as Layer {
        first: [i32; 2],
        end: [i32; 2],
        capacity: [i32; 2],
        first_slot: [i32; 2],
        level: u32,
    }
}

impl LayerUniform {
    /// Describes the texels `held`, whose coordinates are relative to the plane's texel `anchor`.
    pub fn new(held: Rect, anchor: Point, capacity: Point, level: u32) -> Self {
        Self {
            first: to_vec2i(held.min()),
            end: to_vec2i(held.end()),
            capacity: to_vec2i(capacity),
            first_slot: to_vec2i((anchor + held.min()).rem_euclid(capacity)),
            level: level.min(MAX_UNSCALED_LEVEL),
        }
    }
}

mirror! {
    pub(crate) struct Texel as Texel {
        pub value: u32,
        pub detail: u32,
    }
}

/// Identifies one state of a universe's cells, so that the view can tell whether they have changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    /// The number of a run of revisions. Nothing is known about what changed between two series.
    pub(crate) series: u64,
    /// A counter that goes up with every change within a series.
    pub(crate) revision: u32,
}

impl Version {
    pub(crate) fn first() -> Self {
        static SERIES: AtomicU64 = AtomicU64::new(0);
        Self { series: SERIES.fetch_add(1, Ordering::Relaxed), revision: 0 }
    }

    pub(crate) fn next(self) -> Self {
        Self { revision: self.revision.wrapping_add(1), ..self }
    }
}

/// A point in the layout of a shader's `vec2i`.
pub(crate) fn to_vec2i(point: Point) -> [i32; 2] {
    point.as_ivec2().to_array()
}

/// A rectangle of texels that have yet to be brought up to date.
#[derive(Clone, Copy)]
pub(crate) struct Outdated {
    pub texels: Rect,
    /// The revision that the texels show, or `None` if they have just come into view.
    pub since: Option<u32>,
}

/// What a texel records about its cells, besides their number.
#[derive(Clone, PartialEq)]
pub(crate) enum TexelDetail {
    Nothing,
    /// A hash that is equal for equal cells on one engine. Gathering takes a third longer with it.
    Hash,
    /// The mean colour of the cells, from each state's red, green, blue and weight.
    Tint(Vec<[f32; 4]>),
}

/// The running totals of one texel's cells.
#[derive(Clone, Copy, Default)]
pub(crate) struct TexelSum {
    pub population: u64,
    pub hash: u32,
    /// The weighted colours of the cells, with the sum of the weights last.
    pub colour: glam::Vec4,
}

/// The texels over one square of cells.
pub(crate) struct SquareSums {
    /// A value that changes whenever the square's cells do.
    pub signature: (u64, u64),
    /// The square's texels, in reading order.
    pub texels: Box<[Texel]>,
    /// The sum of the whole square, which is used if a texel is at least as large as the square.
    pub total: TexelSum,
}

/// The texels in view. The buffer is addressed like a torus, so panning keeps those still in view.
pub(crate) struct Texels {
    /// A texel is 2^level cells a side.
    pub level: u32,
    /// The width and height of the buffer, in texels.
    pub capacity: Point,
    pub detail: TexelDetail,
    /// The top-left cell of texel (0, 0).
    pub origin: Point,
    pub buffer: Buffer,
    /// The uniform buffer that holds the shaders' `Layer`.
    pub uniform: Buffer,
    window: Option<Rect>,
    /// The version that the texels show, apart from the outdated ones. Some may show a newer one.
    version: Version,
    pub(crate) outdated: Vec<Outdated>,
    /// What the CPU engine has summed for these texels, by the top-left cell of each square.
    pub(crate) squares: FxHashMap<Point, SquareSums>,
}

impl Texels {
    pub fn new(
        gpu: &Gpu,
        version: Version,
        origin: Point,
        level: u32,
        capacity: Point,
        detail: TexelDetail,
    ) -> Result<Self, GpuError> {
        let buffer = gpu.array::<Texel>("texels", capacity.element_product() as u64)?;
        let uniform = gpu.uniform(&LayerUniform::zeroed());
        Ok(Self {
            level,
            capacity,
            detail,
            origin,
            buffer,
            uniform,
            window: None,
            version,
            outdated: Vec::new(),
            squares: FxHashMap::default(),
        })
    }

    /// The rectangle of texels that the buffer holds.
    pub fn window(&self) -> Option<Rect> {
        self.window
    }

    /// Where texel (0, 0) lies among the texels of the whole plane.
    pub fn anchor(&self) -> Point {
        self.origin >> self.level
    }

    /// Whether these texels can be updated to `version` and `origin`. If not, new ones are needed.
    pub fn can_update_to(&self, version: Version, origin: Point) -> bool {
        self.version.series == version.series && self.origin == origin
    }

    /// The version that every texel shows, or `None` while some are outdated.
    pub fn version(&self) -> Option<Version> {
        self.outdated.is_empty().then_some(self.version)
    }

    /// Moves the window, and notes which texels must be gathered to show `version`.
    ///
    /// An update that is under way ends first, so that ever-changing cells cannot starve it.
    pub(crate) fn set_window(&mut self, gpu: &Gpu, window: Option<Rect>, version: Version) {
        let before = std::mem::replace(&mut self.window, window);
        let clip = |texels: Rect| window?.intersection(texels);
        let kept = before.and_then(clip);
        self.outdated
            .retain_mut(|part| clip(part.texels).map(|texels| part.texels = texels).is_some());
        if self.outdated.is_empty() && self.version != version {
            let since = Some(self.version.revision);
            self.version = version;
            self.outdated.extend(kept.map(|texels| Outdated { texels, since }));
        }
        let uncovered =
            window.into_iter().flat_map(|window| window.without(kept.unwrap_or(Rect::EMPTY)));
        self.outdated.extend(uncovered.map(|texels| Outdated { texels, since: None }));

        if window != before {
            let held = window.unwrap_or(Rect::EMPTY);
            let layer = LayerUniform::new(held, self.anchor(), self.capacity, self.level);
            gpu.write_uniform(&self.uniform, &layer);
        }
    }
}
