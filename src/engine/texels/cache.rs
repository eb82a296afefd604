//! A copy of the visible cells at one level of detail, which an engine keeps up to date for the
//! view. `shaders/common/texels.wgsl` describes it.

use std::sync::atomic::{AtomicU64, Ordering};

use bytemuck::Zeroable;
use rustc_hash::FxHashMap;
use wgpu::Buffer;

use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, mirror};

/// The grid's coarsest texel is 512 cells a side, as the software driver would cut short a longer
/// loop. A tree's coarser ones are scaled down to that.
pub(crate) const FULLEST_LEVEL: u32 = 9;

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
    /// For the texels `held`, which count from the texel `anchor` of the whole plane.
    pub fn new(held: Rect, anchor: Point, capacity: Point, level: u32) -> Self {
        Self {
            first: ints(held.min()),
            end: ints(held.end()),
            capacity: ints(capacity),
            first_slot: ints((anchor + held.min()).rem_euclid(capacity)),
            level: level.min(FULLEST_LEVEL),
        }
    }
}

mirror! {
    pub(crate) struct Texel as Texel {
        pub value: u32,
        pub detail: u32,
    }
}

/// Names one state of some cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Version {
    /// Differs where nothing is known about what has changed.
    pub(crate) series: u64,
    /// Goes up with every change in a series.
    pub(crate) revision: u32,
}

impl Version {
    /// That of a new series.
    pub(crate) fn first() -> Self {
        static SERIES: AtomicU64 = AtomicU64::new(0);
        Self { series: SERIES.fetch_add(1, Ordering::Relaxed), revision: 0 }
    }

    pub(crate) fn next(self) -> Self {
        Self { revision: self.revision.wrapping_add(1), ..self }
    }
}

pub(crate) fn ints(point: Point) -> [i32; 2] {
    point.as_ivec2().to_array()
}

/// Some texels that have yet to be brought up to date.
#[derive(Clone, Copy)]
pub(crate) struct Outdated {
    pub texels: Rect,
    /// The revision that they are right for; none if they have just come into view.
    pub since: Option<u32>,
}

/// What a texel says of its cells, besides how many they are.
#[derive(Clone, PartialEq)]
pub(crate) enum Detail {
    Nothing,
    /// Equal for equal cells on one engine. It takes a third longer to gather.
    Hash,
    /// The mean of their states' colours. Each state has red, green and blue, and then its weight.
    Tint(Vec<[f32; 4]>),
}

/// What is known of the cells of one texel while they are being added up.
#[derive(Clone, Copy, Default)]
pub(crate) struct Sum {
    pub population: u64,
    pub hash: u32,
    /// The weighted colours of the cells, with the sum of the weights last.
    pub colour: glam::Vec4,
}

/// The texels over one square of cells.
pub(crate) struct SquareSums {
    /// It changes whenever the cells do.
    pub signature: (u64, u64),
    /// In reading order.
    pub texels: Box<[Texel]>,
    /// The whole square, if a texel is at least as large.
    pub total: Sum,
}

pub(crate) struct Texels {
    /// A texel is 2^level cells a side.
    pub level: u32,
    pub capacity: Point,
    pub detail: Detail,
    /// The top-left cell of texel (0, 0).
    pub origin: Point,
    pub buffer: Buffer,
    /// The shaders' `Layer`.
    pub uniform: Buffer,
    window: Option<Rect>,
    /// The cells that all but the outdated texels show, or newer ones.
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
        detail: Detail,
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

    /// The texels that are held.
    pub fn window(&self) -> Option<Rect> {
        self.window
    }

    /// Where texel (0, 0) lies among the texels of the whole plane.
    pub fn anchor(&self) -> Point {
        self.origin >> self.level
    }

    /// Whether they can be brought up to this version, or new ones are needed.
    pub fn can_follow(&self, version: Version, origin: Point) -> bool {
        (self.version.series, self.origin) == (version.series, origin)
    }

    /// The version that every texel has caught up with; none in the middle of catching up.
    pub fn version(&self) -> Option<Version> {
        self.outdated.is_empty().then_some(self.version)
    }

    /// Moves the window, and notes which texels must be gathered to show `version`.
    ///
    /// A sweep that is under way ends first, so that cells that keep changing cannot starve it.
    pub(crate) fn aim(&mut self, gpu: &Gpu, window: Option<Rect>, version: Version) {
        let before = std::mem::replace(&mut self.window, window);
        let clip = |texels: Rect| window?.intersection(texels);
        let kept = before.and_then(clip);
        self.outdated
            .retain_mut(|part| clip(part.texels).map(|texels| part.texels = texels).is_some());
        if self.outdated.is_empty() && self.version != version {
            let since = Some(std::mem::replace(&mut self.version, version).revision);
            self.outdated.extend(kept.map(|texels| Outdated { texels, since }));
        }
        let uncovered = window.into_iter().flat_map(|window| around(kept, window));
        self.outdated.extend(uncovered.map(|texels| Outdated { texels, since: None }));

        if window != before {
            let held = window.unwrap_or(Rect::centred(Point::ZERO));
            gpu.write(
                &self.uniform,
                &LayerUniform::new(held, self.anchor(), self.capacity, self.level),
            );
        }
    }
}

/// The parts of `window` that lie outside `kept`, which is a part of it.
fn around(kept: Option<Rect>, window: Rect) -> Vec<Rect> {
    let Some(kept) = kept else { return vec![window] };
    let end = window.end();
    let kept_end = kept.end();
    let strips = [
        Rect { height: kept.y - window.y, ..window },
        Rect { y: kept_end.y, height: end.y - kept_end.y, ..window },
        Rect { x: window.x, width: kept.x - window.x, ..kept },
        Rect { x: kept_end.x, width: end.x - kept_end.x, ..kept },
    ];
    strips.into_iter().filter(|strip| strip.area() > 0).collect()
}
