//! Stamps cells from main memory onto a grid.

use super::region::bind_edit;
use crate::cells::{CHUNK_ROWS, Cells, ChunkPlane};
use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::download::{BATCH_PLANES, bands_under, corners_buffer};
use crate::engine::{EngineError, StampMode};
use crate::gpu::{Shader, wgsl};
use crate::progress::Progress;

pub(crate) const UPLOAD: Shader =
    Shader::fixed("upload", wgsl!("common/grid", "edit/edit", "edit/chunks", "edit/upload"));

/// Stamps `cells` onto the grid. Cells outside the grid are left out.
pub(crate) fn upload(
    grid: &mut Grid,
    cells: &Cells,
    mode: StampMode,
    progress: &Progress,
) -> Result<(), EngineError> {
    grid.bump_revision();
    let gpu = &grid.gpu;
    let planes = grid.layout.spec.planes as usize;
    let kernel = gpu.kernel(&UPLOAD, "main");
    let mode = gpu.uniform(&(mode as u32));
    let (total, chunks) = cells.chunks_from(grid.area().min());
    let mut chunks = chunks.filter(|(corner, _)| grid.area().contains(*corner)).peekable();
    let mut done = 0;
    while chunks.peek().is_some() {
        let mut corners = Vec::new();
        let mut data = Vec::<ChunkPlane>::new();
        for (corner, mut chunk) in chunks.by_ref().take(BATCH_PLANES / planes) {
            chunk.resize(planes, ChunkPlane::default());
            corners.push(corner);
            data.extend(chunk);
        }
        let places = corners_buffer(grid, &corners)?;
        let data = gpu.storage_from("chunks", &data)?;
        gpu.run(gpu.compute(|pass| {
            for band in bands_under(grid, &corners) {
                let region = grid.layout.band_area(band);
                let own = [("corners", &places), ("chunks", &data), ("stamp_mode", &mode)];
                let call = bind_edit(grid, &kernel, band, region, &own);
                call.dispatch(pass, (corners.len() * CHUNK_ROWS) as u64);
            }
        }))?;
        done += corners.len();
        progress.report(done as u64, total as u64)?;
    }
    Ok(())
}
