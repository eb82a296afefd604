//! Moves cells between main memory and a grid.

use std::collections::BTreeSet;

use super::Failure;
use super::grid::{Grid, OCCUPIED, Tile};
use crate::geometry::{Point, Rect};
use crate::gpu::{GpuError, Shader, wgsl};
use crate::pattern::{CHUNK, CHUNK_ROWS, Cells, Plane};
use crate::progress::Progress;

pub(super) const UPLOAD: Shader =
    Shader::fixed("upload", wgsl!("grid", "edit", "chunks", "upload"));
pub(super) const DOWNLOAD: Shader = Shader::fixed("download", wgsl!("grid", "chunks", "download"));

/// The planes of chunks in one submission: 4 MiB.
const BATCH_PLANES: usize = 8192;

/// What the cells of a stamp do to the grid. Its dead cells do nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Ink {
    Draw,
    Erase,
}

impl Grid {
    /// What falls outside the grid is left out.
    pub(super) fn upload(
        &mut self,
        cells: &Cells,
        ink: Ink,
        progress: &Progress,
    ) -> Result<(), Failure> {
        self.revise();
        let (gpu, planes) = (&self.gpu, self.layout.cut.planes as usize);
        let (kernel, erases) =
            (gpu.kernel(&UPLOAD, "main"), gpu.uniform(&u32::from(ink == Ink::Erase)));
        let (total, chunks) = cells.chunks_from(self.area().min());
        let mut chunks = chunks.filter(|(corner, _)| self.area().contains(*corner)).peekable();
        let mut done = 0;
        while chunks.peek().is_some() {
            let (mut corners, mut data) = (Vec::new(), Vec::<Plane>::new());
            for (corner, mut chunk) in chunks.by_ref().take(BATCH_PLANES / planes) {
                chunk.resize(planes, Plane::default());
                corners.push(corner);
                data.extend(chunk);
            }
            let (places, data) = (self.chunk_places(&corners)?, gpu.storage_from("chunks", &data)?);
            gpu.run(gpu.compute(|pass| {
                for band in self.bands_under(&corners) {
                    let region = self.layout.band_area(band);
                    let call = self.bind_edit(&kernel, band, region, &[&places, &data, &erases]);
                    call.dispatch(pass, (corners.len() * CHUNK_ROWS) as u64);
                }
            }))?;
            done += corners.len();
            progress.report(done as u64, total as u64)?;
        }
        Ok(())
    }

    /// The cells in `rect`. Empty tiles cost nothing.
    pub(super) fn download(&self, rect: Rect, progress: &Progress) -> Result<Cells, Failure> {
        let mut cells = Cells::aligned_with(self.area().min());
        let Some(rect) = rect.intersection(self.area()) else { return Ok(cells) };
        let (gpu, planes) = (&self.gpu, self.layout.cut.planes as usize);
        let kernel = gpu.kernel(&DOWNLOAD, "main");
        let all = self.occupied_chunks(rect)?;
        for (batch, corners) in all.chunks(BATCH_PLANES / planes).enumerate() {
            progress.report((batch * BATCH_PLANES / planes) as u64, all.len() as u64)?;
            let places = self.chunk_places(corners)?;
            let data =
                gpu.storage("chunks", (corners.len() * planes * size_of::<Plane>()) as u64)?;
            let encoder = gpu.compute(|pass| {
                for band in self.bands_under(corners).map(|band| &self.bands[band]) {
                    let (uniform, cells) = (Some(&band.uniform), Some(&band.cells[self.front]));
                    let call =
                        kernel.bind([uniform, None, cells, None, Some(&places), Some(&data)]);
                    call.dispatch(pass, (corners.len() * CHUNK_ROWS) as u64);
                }
            });
            let data: Vec<Plane> = gpu.run_and_read(encoder, &data, 0..corners.len() * planes)?;
            for (&corner, chunk) in corners.iter().zip(data.chunks(planes)) {
                cells.insert_chunk(corner, chunk.to_vec());
            }
        }
        if rect != self.area() {
            cells.crop(rect);
        }
        Ok(cells)
    }

    /// The corners of the chunks that may hold cells of `rect`, from the top.
    fn occupied_chunks(&self, rect: Rect) -> Result<Vec<Point>, GpuError> {
        let local = rect.translated(-self.area().min());
        let numbers = self.layout.tiles_of(local.y as u32..local.end().y as u32);
        let range = numbers.start as usize..numbers.end as usize;
        let tiles: Vec<Tile> = self.gpu.run_and_read(self.gpu.encoder(), &self.tiles, range)?;
        let (columns, size) =
            (self.layout.columns(), CHUNK.with_y(self.layout.cut.tile_rows.into()));
        let mut chunks = BTreeSet::new();
        for (number, _) in numbers.zip(tiles).filter(|(_, [flags, _])| flags & OCCUPIED != 0) {
            let place = Point::new((number % columns).into(), (number / columns).into());
            if let Some(part) = Rect::new(place * size, size).intersection(local) {
                chunks.extend(
                    (part.y / CHUNK.y..=(part.end().y - 1) / CHUNK.y).map(|row| (row, place.x)),
                );
            }
        }
        Ok(chunks
            .into_iter()
            .map(|(row, column)| self.area().min() + Point::new(column, row) * CHUNK)
            .collect())
    }

    /// The `corners` of `shaders/chunks.wgsl`.
    fn chunk_places(&self, corners: &[Point]) -> Result<wgpu::Buffer, GpuError> {
        let place = |&corner: &Point| self.local(corner);
        let places: Vec<[i32; 2]> =
            corners.iter().map(place).map(|[x, y]| [x / CHUNK.x as i32, y]).collect();
        self.gpu.storage_from("corners", &places)
    }

    /// The bands that chunks at these `corners`, which are in order from the top, may touch.
    fn bands_under(&self, corners: &[Point]) -> impl Iterator<Item = usize> {
        let band = |y: i64| (y - self.area().y) as usize / self.layout.band_rows as usize;
        let last = corners[corners.len() - 1].y + CHUNK.y - 1;
        band(corners[0].y)..=band(last).min(self.bands.len() - 1)
    }
}
