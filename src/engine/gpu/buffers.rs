//! A rectangle of cells on the GPU: bands, each a pair of buffers that take turns.

use wgpu::Buffer;

use super::layout::{Layout, Tile, TileSpec};
use crate::engine::{EngineError, Version};
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, Gpu, GpuError};
use crate::progress::Progress;

/// Matches `OCCUPIED` in `shaders/common/grid.wgsl`.
pub(super) const OCCUPIED: u32 = 0x400;

/// A smaller grid is not worth the time that it takes to ask how full the GPU's memory is.
const WORTH_ASKING: Bytes = Bytes::mib(32);

#[derive(Clone)]
pub(super) struct Band {
    pub uniform: Buffer,
    pub cells: [Buffer; 2],
}

/// A clone shares the buffers.
#[derive(Clone)]
pub(crate) struct Grid {
    pub(super) gpu: Gpu,
    pub(super) layout: Layout,
    pub(super) bands: Vec<Band>,
    pub(super) tiles: Buffer,
    /// Which buffer of each pair holds the current generation.
    pub(super) front: usize,
    /// Each tile notes the revision of its own last change.
    version: Version,
}

impl Grid {
    /// An empty grid.
    pub(super) fn new(
        gpu: &Gpu,
        area: Rect,
        spec: TileSpec,
        progress: &Progress,
    ) -> Result<Self, EngineError> {
        let layout = Layout::new(area, spec, gpu.limits, gpu.available_memory(Bytes(0)))?;
        let tiles = gpu.array::<Tile>("tiles", layout.tiles())?;
        let mut bands = Vec::new();
        for number in 0..layout.bands() {
            progress.report(number as u64, layout.bands() as u64)?;
            match Self::band(gpu, &layout, number) {
                Ok(band) => bands.push(band),
                Err(GpuError::OutOfMemory) if number > 0 => {
                    // Now the GPU's size is known, and the message can say what would fit.
                    let held = Bytes(2 * layout.band_bytes() * number as u64);
                    let refusal = Layout::new(area, spec, gpu.limits, held).err();
                    return Err(refusal.unwrap_or(GpuError::OutOfMemory.into()));
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(Self { gpu: gpu.clone(), layout, bands, tiles, front: 0, version: Version::first() })
    }

    fn band(gpu: &Gpu, layout: &Layout, number: usize) -> Result<Band, GpuError> {
        let cleared = || {
            // wgpu would clear the buffer at its first use, in the middle of the first step.
            let buffer = gpu.storage("cells", layout.band_bytes())?;
            let mut encoder = gpu.encoder();
            encoder.clear_buffer(&buffer, 0, None);
            gpu.run(encoder).map(|()| buffer)
        };
        let cells = [cleared()?, cleared()?];
        if layout.bytes() >= WORTH_ASKING {
            gpu.check_video_memory()?;
        }
        Ok(Band { uniform: gpu.uniform(&layout.uniform(number)), cells })
    }

    /// The cells that the grid holds. On an unbounded plane, all the rest are dead.
    pub fn area(&self) -> Rect {
        self.layout.area
    }

    pub fn version(&self) -> Version {
        self.version
    }

    /// Each band's cells, its `Band` uniform and its current buffer.
    pub fn current(&self) -> impl Iterator<Item = (Rect, &Buffer, &Buffer)> {
        let bands = self.bands.iter().enumerate();
        bands.map(|(n, band)| (self.layout.band_area(n), &band.uniform, &band.cells[self.front]))
    }

    /// The revision that the next change will have.
    pub(super) fn next_revision(&self) -> u32 {
        self.version.next().revision
    }

    pub(super) fn revise(&mut self) {
        self.version = self.version.next();
    }

    /// Records that so many steps were completed.
    pub(super) fn stepped(&mut self, steps: u32) {
        self.front = (self.front + steps as usize) % 2;
        self.revise();
    }

    /// A cell's place as shaders count it.
    pub(super) fn local(&self, cell: Point) -> [i32; 2] {
        (cell - self.area().min()).as_ivec2().to_array()
    }
}
