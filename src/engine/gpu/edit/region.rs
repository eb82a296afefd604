//! What the passes that change cells share. `shaders/edit/edit.wgsl` is the other half.

use crate::engine::EngineError;
use crate::engine::gpu::buffers::Grid;
use crate::engine::gpu::layout::BLOCK;
use crate::geometry::Rect;
use crate::gpu::{Binding, Call, InFlight, Kernel, mirror};
use crate::progress::Progress;

/// The blocks in one submission, if each costs a few loads.
const PIECE_BLOCKS: i64 = 1 << 19;

mirror! {
    pub(super) struct RegionUniform as Region {
        first: [i32; 2],
        end: [i32; 2],
        revision: u32,
    }
}

/// Whether a pass handles a block at once, or takes about a hundred times longer over its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    Blocks,
    Cells,
}

/// Binds the buffers of every edit for a `region` of one band, then the pass's `own`.
pub(super) fn bind_edit(
    grid: &Grid,
    kernel: &Kernel,
    band: usize,
    region: Rect,
    own: &[Binding],
) -> Call {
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
/// `bind` makes the call for a piece of a band, and `done` hears of each piece's area.
pub(super) fn edit_in_pieces(
    grid: &Grid,
    rect: Rect,
    grain: Grain,
    bind: impl Fn(usize, Rect) -> Call,
    mut done: impl FnMut(u64) -> Result<(), EngineError>,
) -> Result<(), EngineError> {
    let mut in_flight = InFlight::default();
    for band in 0..grid.bands.len() {
        let Some(part) = rect.intersection(grid.layout.band_area(band)) else { continue };
        let [first, last] =
            [part.min(), part.end() - 1].map(|cell| i64::from(grid.local(cell)[0]) / BLOCK);
        let columns = last - first + 1;
        let rows = (PIECE_BLOCKS / if grain == Grain::Cells { 64 } else { 1 } / columns).max(1);
        for y in (part.y..part.end().y).step_by(rows as usize) {
            let piece = Rect { y, height: rows.min(part.end().y - y), ..part };
            let call = bind(band, piece);
            let encoder =
                grid.gpu.compute(|pass| call.dispatch(pass, (columns * piece.height) as u64));
            in_flight.make_room()?;
            in_flight.push(grid.gpu.submit(encoder)?);
            done(piece.area())?;
        }
    }
    in_flight.finish()?;
    Ok(())
}

/// A `done` for [`edit_in_pieces`] that reports the share of `rect` that is finished.
pub(super) fn tracker(
    rect: Rect,
    progress: &Progress,
) -> impl FnMut(u64) -> Result<(), EngineError> {
    let mut done = 0;
    move |area| {
        done += area;
        Ok(progress.report(done, rect.area())?)
    }
}
