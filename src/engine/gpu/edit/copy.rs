//! Copies cells between grids, turned or mirrored on the way.

use super::region::{Grain, bind_edit, edit_in_pieces, tracker};
use crate::engine::EngineError;
use crate::engine::gpu::buffers::Grid;
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Shader, mirror, wgsl};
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

/// What a copy keeps of the states. The numbers match the shader's constants.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kept {
    All = 0,
    StateOne = 1,
    LowestBit = 2,
}

impl Kept {
    /// The one that does what a change of rules asks for, if there is one.
    pub fn between(older: &Rule, newer: &Rule) -> Option<Self> {
        let result = |kept, state: u8| match kept {
            Self::All => state,
            Self::StateOne => u8::from(state == 1),
            Self::LowestBit => state % 2,
        };
        [Self::All, Self::StateOne, Self::LowestBit].into_iter().find(|&kept| {
            let mut states = (0..older.states()).map(|state| state as u8);
            states.all(|state| result(kept, state) == newer.inherit(older, state))
        })
    }
}

/// Which cells to copy, and where to.
#[derive(Clone, Copy)]
pub(crate) struct Transfer {
    pub from: Rect,
    pub orientation: Orientation,
    /// The top-left cell of the turned rectangle.
    pub to: Point,
    pub kept: Kept,
}

impl Transfer {
    pub fn in_place(rect: Rect) -> Self {
        Self { from: rect, orientation: Orientation::IDENTITY, to: rect.min(), kept: Kept::All }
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

/// Replaces cells with those of another grid. What falls outside either is left out.
pub(crate) fn copy(
    grid: &mut Grid,
    source: &Grid,
    transfer: Transfer,
    progress: &Progress,
) -> Result<(), EngineError> {
    grid.revise();
    let kernel = grid.gpu.kernel(&COPY, "main");
    let grain = if transfer.orientation.transpose { Grain::Cells } else { Grain::Blocks };
    let mut tracker = tracker(transfer.from, progress);
    for (area, source_band, source_cells) in source.current() {
        let Some(part) = transfer.from.intersection(area) else { continue };
        let [a, b] = [part.min(), part.end() - 1].map(|cell| transfer.destination_of(cell));
        let bind = |band, piece: Rect| {
            let start = transfer.source_of(piece.min());
            let stride = |by| (transfer.source_of(piece.min() + by) - start).as_ivec2().to_array();
            let copy = grid.gpu.uniform(&CopyUniform {
                start: source.local(start),
                right: stride(Point::X),
                down: stride(Point::Y),
                kept: transfer.kept as u32,
            });
            let own = [("copy", &copy), ("source_band", source_band), ("source", source_cells)];
            bind_edit(grid, &kernel, band, piece, &own)
        };
        edit_in_pieces(grid, Rect::spanning(a, b), grain, bind, &mut tracker)?;
    }
    Ok(())
}

#[cfg(test)]
#[test]
fn structs_match_the_shaders() {
    crate::gpu::assert_mirrors::<CopyUniform>(&COPY);
    crate::gpu::assert_mirrors::<super::region::RegionUniform>(&COPY);
}
