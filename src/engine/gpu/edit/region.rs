//! Binding and submitting for all the passes that change cells. `shaders/edit/edit.wgsl` is the
//! shader code that they share.

use crate::engine::EngineError;
use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::layout::BLOCK;
use crate::geometry::Rect;
use crate::gpu::{Binding, BoundKernel, InFlight, Kernel, mirror};
use crate::progress::Progress;

/// The most blocks in one submission, for a pass that needs only a few loads for each block.
const PIECE_BLOCKS: i64 = 1 << 19;

mirror! {
    pub(super) struct RegionUniform as Region {
        first: [i32; 2],
        end: [i32; 2],
        revision: u32,
    }
}

/// Whether a pass handles whole blocks, or single cells, which takes about a hundred times longer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Granularity {
    Blocks,
    Cells,
}

/// Binds the buffers that every edit needs for a `region` of one band, and the pass's `own` ones.
pub(super) fn bind_edit(
    grid: &Grid,
    kernel: &Kernel,
    band: usize,
    region: Rect,
    own: &[Binding],
) -> BoundKernel {
    let first = grid.local(region.min());
    let end = grid.local(region.end());
    let region = grid.gpu.uniform(&RegionUniform { first, end, revision: grid.version().revision });
    let band = &grid.bands[band];
    let shared = [
        ("band", &band.uniform),
        ("region", &region),
        ("cells", &band.cells[grid.front]),
        ("tiles", &grid.tiles),
    ];
    kernel.bind(shared.into_iter().chain(own.iter().copied()))
}

/// Runs an edit over the part of `rect` that is in the grid, a short submission at a time.
///
/// `bind` makes the call for one piece of a band. `report` is given the area of each piece.
pub(super) fn edit_in_pieces(
    grid: &Grid,
    rect: Rect,
    granularity: Granularity,
    bind: impl Fn(usize, Rect) -> BoundKernel,
    mut report: impl FnMut(u64) -> Result<(), EngineError>,
) -> Result<(), EngineError> {
    let mut in_flight = InFlight::default();
    for band in 0..grid.bands.len() {
        let Some(part) = rect.intersection(grid.layout.band_area(band)) else { continue };
        let [first, last] =
            [part.min(), part.end() - 1].map(|cell| i64::from(grid.local(cell)[0]) / BLOCK);
        let columns = last - first + 1;
        let block_cost = if granularity == Granularity::Cells { 64 } else { 1 };
        let rows = (PIECE_BLOCKS / block_cost / columns).max(1);
        for y in (part.y..part.end().y).step_by(rows as usize) {
            let piece = Rect { y, height: rows.min(part.end().y - y), ..part };
            let call = bind(band, piece);
            let encoder =
                grid.gpu.compute(|pass| call.dispatch(pass, (columns * piece.height) as u64));
            in_flight.make_room()?;
            in_flight.push(grid.gpu.submit(encoder)?);
            report(piece.area())?;
        }
    }
    in_flight.finish()?;
    Ok(())
}

/// Makes a `report` callback for [`edit_in_pieces`], which reports how much of `rect` is finished.
pub(super) fn progress_reporter(
    rect: Rect,
    progress: &Progress,
) -> impl FnMut(u64) -> Result<(), EngineError> {
    let mut done = 0;
    move |area| {
        done += area;
        Ok(progress.report(done, rect.area())?)
    }
}
