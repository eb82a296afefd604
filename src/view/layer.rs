//! The view's copy of the visible cells, at one level of detail. See `shaders/texels.wgsl`.

use std::time::Instant;

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use crate::engine::{Grid, Version};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, Shader, wgsl};

pub(super) const GATHER: Shader = Shader::fixed("gather", wgsl!("grid", "texels", "gather"));

/// The coarsest texel is 512 cells a side. The software driver would cut short a longer loop.
pub(super) const MAX_LEVEL: u32 = 9;
/// The blocks that one submission may read, on a real GPU and in software.
const SLICE_BLOCKS: [i64; 2] = [1 << 24, 1 << 19];

/// Matches `Layer` in `shaders/texels.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct LayerUniform {
    first: [i32; 2],
    end: [i32; 2],
    capacity: [i32; 2],
    offset: [i32; 2],
    level: u32,
}

/// Matches `Gather` in `shaders/gather.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct GatherUniform {
    first: [i32; 2],
    size: [i32; 2],
    seen: u32,
    is_new: u32,
}

pub(super) fn ints(point: Point) -> [i32; 2] {
    point.as_ivec2().to_array()
}

pub(super) struct Layer {
    pub level: u32,
    pub capacity: Point,
    pub texels: Buffer,
    pub uniform: Buffer,
    /// The top-left cell of the grid, which is that of texel (0, 0).
    pub origin: Point,
    /// The texels that are held.
    pub window: Option<Rect>,
    /// The cells that every texel shows, or newer ones. None until the first sweep has ended.
    pub seen: Option<Version>,
    /// A sweep down the window: the cells that it started with, and its next row.
    sweep: Option<(Version, i64)>,
    grid: u64,
}

/// The texels of `grid` that hold the `visible` cells.
pub(super) fn window_for(grid: &Grid, visible: Rect, level: u32) -> Option<Rect> {
    let cells = visible.intersection(grid.area())?.translated(-grid.area().min());
    Some(Rect::spanning(cells.min() >> level, (cells.end() - 1) >> level))
}

impl Layer {
    pub fn new(gpu: &Gpu, grid: &Grid, level: u32, capacity: Point) -> Result<Self, GpuError> {
        Ok(Self {
            level,
            capacity,
            texels: gpu.storage("texels", 8 * capacity.element_product() as u64)?,
            uniform: gpu.uniform(&LayerUniform::zeroed()),
            origin: grid.area().min(),
            window: None,
            seen: None,
            sweep: None,
            grid: grid.version().grid,
        })
    }

    pub fn serves(&self, grid: &Grid, level: u32, window: Option<Rect>) -> bool {
        (self.grid, self.level) == (grid.version().grid, level)
            && window.is_none_or(|window| window.size().cmple(self.capacity).all())
    }

    /// Where texel (0, 0) lies among the texels of the whole plane.
    pub fn anchor(&self) -> Point {
        self.origin >> self.level
    }

    /// Moves the window, then catches up with the cells until `deadline`. True if it has.
    pub fn refresh(
        &mut self,
        gpu: &Gpu,
        grid: &Grid,
        window: Option<Rect>,
        deadline: Option<Instant>,
    ) -> Result<bool, GpuError> {
        let before = std::mem::replace(&mut self.window, window);
        let held = window.unwrap_or(Rect::centred(Point::ZERO));
        let offset = ints(self.anchor().rem_euclid(self.capacity));
        let (first, end, capacity) = (ints(held.min()), ints(held.end()), ints(self.capacity));
        gpu.write(&self.uniform, &LayerUniform { first, end, capacity, offset, level: self.level });

        if self.seen.is_some() || self.sweep.is_some() {
            for mut strip in uncovered(held, before) {
                while strip.height > 0 {
                    let rows = self.gather(gpu, grid, strip, None)?;
                    strip = Rect { y: strip.y + rows, height: strip.height - rows, ..strip };
                }
            }
        }
        while self.seen != Some(grid.version()) {
            let (version, row) = self.sweep.take().unwrap_or((grid.version(), held.y));
            let row = row.max(held.y);
            let rest = Rect { y: row, height: held.end().y - row, ..held };
            let rows = if rest.height > 0 { self.gather(gpu, grid, rest, self.seen)? } else { 0 };
            if rows >= rest.height {
                self.seen = Some(version);
            } else {
                self.sweep = Some((version, row + rows));
            }
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        Ok(self.seen == Some(grid.version()))
    }

    /// Gathers one submission's worth of the top rows of `texels`, and says how many.
    fn gather(
        &self,
        gpu: &Gpu,
        grid: &Grid,
        texels: Rect,
        seen: Option<Version>,
    ) -> Result<i64, GpuError> {
        let blocks_each = (1 << self.level) * (1 << self.level.saturating_sub(7));
        let rows = (SLICE_BLOCKS[usize::from(gpu.is_software())] / blocks_each / texels.width)
            .clamp(1, texels.height);
        let kernel = gpu.kernel(&GATHER, "main");
        gpu.run(gpu.compute(|pass| {
            for (area, band, cells) in grid.current() {
                let in_band = window_for(grid, area, self.level);
                let Some(part) =
                    in_band.and_then(|band| band.intersection(Rect { height: rows, ..texels }))
                else {
                    continue;
                };
                let gather = gpu.uniform(&GatherUniform {
                    first: ints(part.min()),
                    size: ints(part.size()),
                    seen: seen.map_or(0, |version| version.revision),
                    is_new: seen.is_none().into(),
                });
                kernel
                    .bind([band, &self.uniform, &gather, cells, grid.tiles(), &self.texels])
                    .dispatch(pass, part.area());
            }
        }))?;
        Ok(rows)
    }
}

/// The parts of `window` that lie outside `before`.
fn uncovered(window: Rect, before: Option<Rect>) -> Vec<Rect> {
    let Some(kept) = before.and_then(|before| before.intersection(window)) else {
        return vec![window];
    };
    let (end, kept_end) = (window.end(), kept.end());
    let strips = [
        Rect { height: kept.y - window.y, ..window },
        Rect { y: kept_end.y, height: end.y - kept_end.y, ..window },
        Rect { x: window.x, width: kept.x - window.x, ..kept },
        Rect { x: kept_end.x, width: end.x - kept_end.x, ..kept },
    ];
    strips.into_iter().filter(|strip| strip.area() > 0).collect()
}
