//! The buffers that hold a grid on the GPU.
//!
//! One buffer may be too small for a grid, so the grid is cut into horizontal bands. Each band has
//! two buffers: a step reads the front one and writes the back one, and then they swap roles.

use wgpu::Buffer;

use super::layout::{GpuTile, Layout, TileSpec};
use crate::engine::{EngineError, Version, to_vec2i};
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu, GpuError};
use crate::progress::Progress;

/// The flag of a tile that may hold cells. It matches `OCCUPIED` in `shaders/common/grid.wgsl`.
pub(super) const OCCUPIED: u32 = 0x400;

/// The smallest grid that is worth the time that it takes to ask how full the GPU's memory is.
const MEMORY_CHECK_THRESHOLD: Bytes = Bytes::mib(32);

#[derive(Clone)]
pub(super) struct Band {
    pub uniform: Buffer,
    pub cells: [Buffer; 2],
}

/// A rectangle of cells on the GPU. A clone shares the buffers.
#[derive(Clone)]
pub(crate) struct Grid {
    pub(super) gpu: Gpu,
    pub(super) layout: Layout,
    pub(super) bands: Vec<Band>,
    /// A [`GpuTile`] for each tile of the grid, in reading order.
    pub(super) tiles: Buffer,
    /// Which buffer of each pair holds the current generation.
    pub(super) front: usize,
    /// The version of the whole grid. Each tile also records the revision of its own last change.
    version: Version,
}

impl Grid {
    /// Allocates an empty grid.
    pub(super) fn new(
        gpu: &Gpu,
        area: Rect,
        spec: TileSpec,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let layout = Layout::new(area, spec, gpu.limits, gpu.available_memory(Bytes(0)))?;
        let tiles = gpu.array::<GpuTile>("tiles", layout.tiles())?;
        let mut bands = Vec::new();
        for number in 0..layout.bands() {
            progress.report(number as u64, layout.bands() as u64)?;
            match Self::allocate_band(gpu, &layout, number) {
                Ok(band) => bands.push(band),
                Err(GpuError::OutOfMemory) if number > 0 => {
                    // Now the GPU's size is known, and the message can say what would fit.
                    let held = Bytes(2 * layout.band_bytes() * number as u64);
                    let too_large = Layout::new(area, spec, gpu.limits, held).err();
                    return Err(too_large.unwrap_or(GpuError::OutOfMemory.into()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Self { gpu: gpu.clone(), layout, bands, tiles, front: 0, version: Version::first() })
    }

    fn allocate_band(gpu: &Gpu, layout: &Layout, number: usize) -> Result<Band, GpuError> {
        let cleared = || {
            // wgpu would clear the buffer at its first use, in the middle of the first step.
            let buffer = gpu.storage("cells", layout.band_bytes())?;
            let mut encoder = gpu.encoder();
            encoder.clear_buffer(&buffer, 0, None);
            gpu.run(encoder).map(|()| buffer)
        };
        let cells = [cleared()?, cleared()?];
        if layout.bytes() >= MEMORY_CHECK_THRESHOLD {
            gpu.check_video_memory()?;
        }
        Ok(Band { uniform: gpu.uniform(&layout.uniform(number)), cells })
    }

    /// The rectangle that the grid covers. On an unbounded plane, all cells outside it are dead.
    pub fn area(&self) -> Rect {
        self.layout.area
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// The area, the `Band` uniform and the front buffer of each band.
    pub fn front_buffers(&self) -> impl Iterator<Item = (Rect, &Buffer, &Buffer)> {
        let bands = self.bands.iter().enumerate();
        bands.map(|(n, band)| (self.layout.band_area(n), &band.uniform, &band.cells[self.front]))
    }

    pub(super) fn next_revision(&self) -> u32 {
        self.version.next().revision
    }

    pub(super) fn bump_revision(&mut self) {
        self.version = self.version.next();
    }

    /// Swaps the front and back buffers once for each of `steps`, and starts a new revision.
    pub(super) fn record_steps(&mut self, steps: u32) {
        self.front = (self.front + steps as usize) % 2;
        self.bump_revision();
    }

    /// A cell's position from the grid's top-left corner, which is how shaders address it.
    pub(super) fn local(&self, cell: Point) -> [i32; 2] {
        to_vec2i(cell - self.area().min())
    }
}
