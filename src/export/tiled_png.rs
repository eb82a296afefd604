//! Writes a PNG of any size, one row of tiles at a time.

use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::Result;

use crate::atomic_file::AtomicFile;
use crate::engine::EngineError;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::view::{Image, ImageSize};

/// A tile's side, in pixels. Every adapter has room for its texels, at full detail in any mode.
pub(super) const TILE_SIDE: i64 = 2048;

/// Writes a PNG, calling `draw` for the image of each tile, which is a rectangle of its pixels.
pub(crate) fn write_png(
    path: &Path,
    size: ImageSize,
    progress: &Progress,
    mut draw: impl FnMut(Rect) -> Result<Image, EngineError>,
) -> Result<()> {
    let mut file = BufWriter::new(AtomicFile::create(path)?);
    let mut encoder = png::Encoder::new(&mut file, size.width, size.height);
    encoder.set_color(png::ColorType::Rgb);
    let mut writer = encoder.write_header()?;
    let mut rows = writer.stream_writer()?;
    let whole = Rect::new(Point::ZERO, size.viewport().as_i64vec2());
    for y in (0..whole.height).step_by(TILE_SIDE as usize) {
        let corners = (0..whole.width).step_by(TILE_SIDE as usize).map(|x| Point::new(x, y));
        let squares = corners.map(|corner| Rect::new(corner, Point::splat(TILE_SIDE)));
        let tiles = squares.filter_map(|square| square.intersection(whole));
        let images = tiles.map(&mut draw).collect::<Result<Vec<Image>, EngineError>>()?;
        for row in 0..images[0].size.height as usize {
            let rows_done = y as u64 + row as u64;
            progress.report(rows_done, size.height.into()).map_err(EngineError::from)?;
            for Image { size, pixels } in &images {
                let width = size.width as usize;
                rows.write_all(pixels[row * width..][..width].as_flattened())?;
            }
        }
    }
    rows.finish()?;
    writer.finish()?;
    Ok(file.into_inner().map_err(|error| error.into_error())?.commit()?)
}
