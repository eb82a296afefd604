//! The round pen, and the cells that it covers along a line.

use crate::cells::Cells;
use crate::geometry::{Point, Rect};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pen {
    /// The diameter in cells.
    pub size: i64,
    /// The state to draw. State 0 erases.
    pub state: u8,
}

/// A line is drawn in pieces of this many cells in length, so that undo keeps only cells near it.
const PIECE_LENGTH: usize = 512;

impl Pen {
    pub const MAX_SIZE: i64 = 64;

    /// The square around the pen's tip when the tip is on `cell`.
    pub fn footprint(self, cell: Point) -> Rect {
        Rect::centred(Point::splat(self.size)).translated(cell)
    }

    /// The cells that the pen covers between `from` and `to`, with no gaps, in pieces.
    pub(super) fn line(self, from: Point, to: Point) -> Vec<Cells> {
        let square = self.footprint(Point::ZERO);
        let in_disc = |cell: &Point| {
            (2 * (cell - square.min()) + 1 - self.size).length_squared() <= self.size * self.size
        };
        let tip: Vec<Point> = square.cells().filter(in_disc).collect();
        let steps = (to - from).abs().max_element();
        let along = |step: i64| {
            from + ((to - from).as_dvec2() * step as f64 / steps.max(1) as f64).round().as_i64vec2()
        };
        let centres: Vec<Point> = (0..=steps).map(along).collect();
        let state = self.state.max(1);
        let tip_at = |&centre: &Point| tip.iter().map(move |offset| (centre + offset, state));
        centres.chunks(PIECE_LENGTH).map(|piece| piece.iter().flat_map(tip_at).collect()).collect()
    }
}
