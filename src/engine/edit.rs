//! What the passes that change cells share, and the one that copies between grids.

use bytemuck::{Pod, Zeroable};
use wgpu::Buffer;

use super::Failure;
use super::grid::Grid;
use super::layout::BLOCK;
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Call, Kernel, Shader, wgsl};
use crate::progress::Progress;

pub(super) const COPY: Shader = Shader::fixed("copy", wgsl!("grid", "edit", "region", "copy"));

/// The blocks in one submission, if each costs a few loads.
const PIECE_BLOCKS: i64 = 1 << 19;

/// Matches `Region` in `shaders/edit.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct RegionUniform {
    first: [i32; 2],
    end: [i32; 2],
    revision: u32,
}

/// Matches `Copy` in `shaders/copy.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct CopyUniform {
    start: [i32; 2],
    right: [i32; 2],
    down: [i32; 2],
    drops_dying: u32,
}

/// Whether a pass handles a block at once, or takes about a hundred times longer over its cells.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Grain {
    Blocks,
    Cells,
}

/// Which cells to copy, and where to.
#[derive(Clone, Copy)]
pub(super) struct Transfer {
    pub from: Rect,
    pub orientation: Orientation,
    /// The top-left cell of the turned rectangle.
    pub to: Point,
    pub drops_dying: bool,
}

impl Transfer {
    pub fn in_place(rect: Rect) -> Self {
        Self { from: rect, orientation: Orientation::IDENTITY, to: rect.min(), drops_dying: false }
    }

    fn destination_of(&self, cell: Point) -> Point {
        self.to + self.orientation.apply(cell - self.from.min(), self.from.size())
    }

    fn source_of(&self, cell: Point) -> Point {
        let turned_size = self.orientation.size(self.from.size());
        let mirrors = Orientation { transpose: false, ..self.orientation };
        self.from.min() + self.orientation.size(mirrors.apply(cell - self.to, turned_size))
    }
}

impl Grid {
    /// Binds the buffers of `shaders/edit.wgsl` for a `region` of one band, then the pass's `own`.
    pub(super) fn bind_edit(
        &self,
        kernel: &Kernel,
        band: usize,
        region: Rect,
        own: &[&Buffer],
    ) -> Call {
        let (first, end) = (self.local(region.min()), self.local(region.end()));
        let region =
            self.gpu.uniform(&RegionUniform { first, end, revision: self.version().revision });
        let band = &self.bands[band];
        let shared = [&band.uniform, &region, &band.cells[self.front], &self.tiles];
        kernel.bind(shared.into_iter().chain(own.iter().copied()))
    }

    /// Runs an edit over the part of `rect` that is in the grid, a short submission at a time.
    ///
    /// `bind` makes the call for a piece of a band, and `done` hears of each piece's area.
    pub(super) fn edit(
        &self,
        rect: Rect,
        grain: Grain,
        bind: impl Fn(usize, Rect) -> Call,
        mut done: impl FnMut(u64) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        for band in 0..self.bands.len() {
            let Some(part) = rect.intersection(self.layout.band_area(band)) else { continue };
            let [first, last] =
                [part.min(), part.end() - 1].map(|cell| i64::from(self.local(cell)[0]) / BLOCK);
            let columns = last - first + 1;
            let rows = (PIECE_BLOCKS / if grain == Grain::Cells { 64 } else { 1 } / columns).max(1);
            for y in (part.y..part.end().y).step_by(rows as usize) {
                let piece = Rect { y, height: rows.min(part.end().y - y), ..part };
                let call = bind(band, piece);
                self.gpu.run(
                    self.gpu.compute(|pass| call.dispatch(pass, (columns * piece.height) as u64)),
                )?;
                done(piece.area())?;
            }
        }
        Ok(())
    }

    /// Replaces cells with those of another grid. What falls outside either is left out.
    pub(super) fn copy_from(
        &mut self,
        source: &Grid,
        transfer: Transfer,
        progress: &Progress,
    ) -> Result<(), Failure> {
        self.revise();
        let kernel = self.gpu.kernel(&COPY, "main");
        let grain = if transfer.orientation.transpose { Grain::Cells } else { Grain::Blocks };
        let mut tracker = tracker(transfer.from, progress);
        for (area, source_band, source_cells) in source.current() {
            let Some(part) = transfer.from.intersection(area) else { continue };
            let [a, b] = [part.min(), part.end() - 1].map(|cell| transfer.destination_of(cell));
            let bind = |band, piece: Rect| {
                let start = transfer.source_of(piece.min());
                let stride =
                    |by| (transfer.source_of(piece.min() + by) - start).as_ivec2().to_array();
                let copy = self.gpu.uniform(&CopyUniform {
                    start: source.local(start),
                    right: stride(Point::X),
                    down: stride(Point::Y),
                    drops_dying: transfer.drops_dying.into(),
                });
                self.bind_edit(&kernel, band, piece, &[&copy, source_band, source_cells])
            };
            self.edit(Rect::spanning(a, b), grain, bind, &mut tracker)?;
        }
        Ok(())
    }
}

/// A `done` for [`Grid::edit`] that reports the share of `rect` that is finished.
pub(super) fn tracker(rect: Rect, progress: &Progress) -> impl FnMut(u64) -> Result<(), Failure> {
    let mut done = 0;
    move |area| {
        done += area;
        Ok(progress.report(done, rect.area())?)
    }
}
