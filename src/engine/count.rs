//! The population and the bounding box, counted on the GPU.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::grid::Grid;
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, Shader, wgsl};

pub(super) const COUNT: Shader = Shader::fixed("count", wgsl!("grid", "count"));

/// Matches `Batch` in `shaders/count.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CountUniform {
    first: u32,
    count: u32,
    counted_at: u32,
}

/// Matches `Total` in `shaders/count.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Total {
    population: u64,
    inverted_first: [u32; 2],
    last: [u32; 2],
}

/// How many cells are not dead, and where.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Extent {
    pub population: u64,
    pub bounds: Option<Rect>,
}

/// Keeps a tally for each tile of one grid.
pub(super) struct Counter {
    tallies: Buffer,
    counted_at: u32,
    extent: Extent,
}

impl Counter {
    /// Must be made before the grid's first change.
    pub fn new(grid: &Grid) -> Result<Self, GpuError> {
        let tallies = grid.gpu.storage("tallies", 12 * grid.layout.tiles())?;
        Ok(Self { tallies, counted_at: 0, extent: Extent::default() })
    }

    pub fn count(&mut self, grid: &Grid) -> Result<Extent, GpuError> {
        if self.counted_at == grid.version().revision {
            return Ok(self.extent);
        }
        let (gpu, kernel) = (&grid.gpu, grid.gpu.kernel(&COUNT, "main"));
        let total = gpu.storage("total", size_of::<Total>() as u64)?;
        let mut encoder = gpu.encoder();
        for (number, (_, band, cells)) in grid.current().enumerate() {
            if number > 0 {
                gpu.run(encoder)?;
            }
            let tiles = grid.layout.tiles_of(grid.layout.rows(number));
            let count = tiles.len() as u32;
            let batch = gpu.uniform(&CountUniform {
                first: tiles.start,
                count,
                counted_at: self.counted_at,
            });
            let call = kernel.bind([band, &batch, cells, &grid.tiles, &self.tallies, &total]);
            encoder = gpu.compute(|pass| call.dispatch(pass, count.into()));
        }
        let Total { population, inverted_first, last } =
            gpu.run_and_read(encoder, &total, 0..1)?[0];
        let cell = |local: [u32; 2]| grid.area().min() + Point::from(local.map(i64::from));
        let bounds =
            (population > 0).then(|| Rect::spanning(cell(inverted_first.map(|n| !n)), cell(last)));
        (self.counted_at, self.extent) = (grid.version().revision, Extent { population, bounds });
        Ok(self.extent)
    }
}
