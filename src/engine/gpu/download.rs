//! Copies cells from a grid to main memory, in chunks.

use std::collections::BTreeSet;

use super::buffers::{Grid, OCCUPIED};
use super::layout::GpuTile;
use crate::cells::{CHUNK, CHUNK_ROWS, Cells, ChunkPlane};
use crate::engine::EngineError;
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, Shader, wgsl};
use crate::progress::Progress;

pub(super) const DOWNLOAD: Shader =
    Shader::fixed("download", wgsl!("common/grid", "edit/chunks", "edit/download"));

/// The most chunk planes that one submission uploads or downloads, which makes 4 MiB.
pub(super) const BATCH_PLANES: usize = 8192;

/// Downloads the cells in `rect`. Empty tiles cost nothing.
pub(super) fn download(grid: &Grid, rect: Rect, progress: &Progress) -> Result<Cells, EngineError> {
    let mut cells = Cells::aligned_with(grid.area().min());
    let Some(rect) = rect.intersection(grid.area()) else { return Ok(cells) };
    let gpu = &grid.gpu;
    let planes = grid.layout.spec.planes as usize;
    let kernel = gpu.kernel(&DOWNLOAD, "main");
    let occupied = occupied_chunks(grid, rect)?;
    for (batch, corners) in occupied.chunks(BATCH_PLANES / planes).enumerate() {
        progress.report((batch * BATCH_PLANES / planes) as u64, occupied.len() as u64)?;
        let places = corners_buffer(grid, corners)?;
        let data = gpu.array::<ChunkPlane>("chunks", (corners.len() * planes) as u64)?;
        let encoder = gpu.compute(|pass| {
            for band in bands_under(grid, corners).map(|band| &grid.bands[band]) {
                let call = kernel.bind([
                    ("band", &band.uniform),
                    ("cells", &band.cells[grid.front]),
                    ("corners", &places),
                    ("chunks", &data),
                ]);
                call.dispatch(pass, (corners.len() * CHUNK_ROWS) as u64);
            }
        });
        let data: Vec<ChunkPlane> = gpu.run_and_read(encoder, &data, 0..corners.len() * planes)?;
        for (&corner, chunk) in corners.iter().zip(data.chunks(planes)) {
            cells.insert_chunk(corner, chunk.to_vec());
        }
    }
    if rect != grid.area() {
        cells.crop(rect);
    }
    Ok(cells)
}

/// The total area, in cells, of the tiles that may hold cells.
pub(super) fn occupied_area(grid: &Grid) -> Result<u64, GpuError> {
    let tiles: Vec<GpuTile> =
        grid.gpu.run_and_read(grid.gpu.encoder(), &grid.tiles, 0..grid.layout.tiles() as usize)?;
    let count = tiles.iter().filter(|tile| tile.flags & OCCUPIED != 0).count();
    Ok(count as u64 * CHUNK.x as u64 * u64::from(grid.layout.spec.tile_rows))
}

/// The corners of the chunks that may hold cells of `rect`, from the top.
fn occupied_chunks(grid: &Grid, rect: Rect) -> Result<Vec<Point>, GpuError> {
    let local = rect.translated(-grid.area().min());
    let numbers = grid.layout.tiles_of(local.y as u32..local.end().y as u32);
    let range = numbers.start as usize..numbers.end as usize;
    let tiles: Vec<GpuTile> = grid.gpu.run_and_read(grid.gpu.encoder(), &grid.tiles, range)?;
    let columns = grid.layout.columns();
    let size = CHUNK.with_y(grid.layout.spec.tile_rows.into());
    let mut chunks = BTreeSet::new();
    for (number, _) in numbers.zip(tiles).filter(|(_, tile)| tile.flags & OCCUPIED != 0) {
        let place = Point::new((number % columns).into(), (number / columns).into());
        if let Some(part) = Rect::new(place * size, size).intersection(local) {
            let rows = part.y / CHUNK.y..=(part.end().y - 1) / CHUNK.y;
            chunks.extend(rows.map(|row| (row, place.x)));
        }
    }
    let corner = |(row, column)| grid.area().min() + Point::new(column, row) * CHUNK;
    Ok(chunks.into_iter().map(corner).collect())
}

/// Makes the buffer `corners` of `shaders/edit/chunks.wgsl`: each chunk's column and first row.
pub(super) fn corners_buffer(grid: &Grid, corners: &[Point]) -> Result<wgpu::Buffer, GpuError> {
    let place = |&corner: &Point| grid.local(corner);
    let places: Vec<[i32; 2]> =
        corners.iter().map(place).map(|[x, y]| [x / CHUNK.x as i32, y]).collect();
    grid.gpu.storage_from("corners", &places)
}

/// The bands that chunks at these `corners` may touch. The corners must be in order from the top.
pub(super) fn bands_under(grid: &Grid, corners: &[Point]) -> impl Iterator<Item = usize> {
    let band = |y: i64| (y - grid.area().y) as usize / grid.layout.band_rows as usize;
    let last = corners[corners.len() - 1].y + CHUNK.y - 1;
    band(corners[0].y)..=band(last).min(grid.bands.len() - 1)
}
