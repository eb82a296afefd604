//! Copies a rectangle of cells between grids, and can turn or mirror it.

use super::region::{Granularity, bind_edit, edit_in_pieces, progress_reporter};
use crate::engine::gpu::buffers::Grid;
use crate::engine::{EngineError, to_vec2i};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Shader, mirror, test_mirrors, wgsl};
use crate::progress::Progress;
use crate::rule::Rule;

pub(crate) const COPY: Shader =
    Shader::fixed("copy", wgsl!("common/grid", "edit/edit", "edit/region", "edit/copy"));

mirror! {
    struct CopyUniform as Copy {
        start: [i32; 2],
        right: [i32; 2],
        down: [i32; 2],
        kept: u32,
    }
}

/// The part of each cell's state that a copy keeps. The numbers match the shader's constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum KeptStates {
    All = 0,
    /// State 1 is kept, and all higher states become dead.
    StateOne = 1,
    LowestBit = 2,
}

impl KeptStates {
    /// The variant that converts states as a change from `older` to `newer` requires, if any does.
    pub fn between(older: &Rule, newer: &Rule) -> Option<Self> {
        let result = |kept, state: u8| match kept {
            Self::All => state,
            Self::StateOne => u8::from(state == 1),
            Self::LowestBit => state % 2,
        };
        [Self::All, Self::StateOne, Self::LowestBit].into_iter().find(|&kept| {
            let mut states = (0..older.states()).map(|state| state as u8);
            states.all(|state| result(kept, state) == newer.convert_state(older, state))
        })
    }
}

/// The cells to copy, and their destination.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub from: Rect,
    pub orientation: Orientation,
    /// The top-left cell of the turned rectangle.
    pub to: Point,
    pub kept: KeptStates,
}

impl Transfer {
    pub fn in_place(from: Rect) -> Self {
        Self { from, orientation: Orientation::IDENTITY, to: from.min(), kept: KeptStates::All }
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

/// Replaces cells of `grid` with cells of `source`. Cells outside either grid are left out.
pub(crate) fn copy(
    grid: &mut Grid,
    source: &Grid,
    transfer: Transfer,
    progress: &Progress,
) -> Result<(), EngineError> {
    grid.bump_revision();
    let kernel = grid.gpu.kernel(&COPY, "main");
    let granularity =
        if transfer.orientation.transpose { Granularity::Cells } else { Granularity::Blocks };
    let mut report = progress_reporter(transfer.from, progress);
    for (area, source_band, source_cells) in source.front_buffers() {
        let Some(part) = transfer.from.intersection(area) else { continue };
        let [a, b] = [part.min(), part.end() - 1].map(|cell| transfer.destination_of(cell));
        let bind = |band, piece: Rect| {
            let start = transfer.source_of(piece.min());
            let stride = |by| to_vec2i(transfer.source_of(piece.min() + by) - start);
            let copy = grid.gpu.uniform(&CopyUniform {
                start: source.local(start),
                right: stride(Point::X),
                down: stride(Point::Y),
                kept: transfer.kept as u32,
            });
            let own = [("copy", &copy), ("source_band", source_band), ("source", source_cells)];
            bind_edit(grid, &kernel, band, piece, &own)
        };
        edit_in_pieces(grid, Rect::spanning(a, b), granularity, bind, &mut report)?;
    }
    Ok(())
}

test_mirrors!(COPY => CopyUniform, super::region::RegionUniform);
