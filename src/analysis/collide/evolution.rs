//! The generations of a target or a piece that is left alone.

use crate::analysis::cell_list::CellList;
use crate::analysis::cycle::Cycle;
use crate::geometry::Point;

pub(super) struct Evolution {
    /// The first generations. If there is a cycle, they are one period.
    pub phases: Vec<CellList>,
    pub cycle: Option<Cycle>,
}

impl Evolution {
    /// The index of the phase after `elapsed` generations, and how far that phase has moved by then.
    pub fn locate(&self, elapsed: u64) -> (usize, Point) {
        let Some(Cycle { period, displacement }) = self.cycle else {
            return (elapsed as usize, Point::ZERO);
        };
        ((elapsed % period) as usize, displacement * (elapsed / period) as i64)
    }

    /// The cells after `elapsed` generations, moved by `offset`.
    pub fn cells(&self, elapsed: u64, offset: Point) -> impl Iterator<Item = (Point, u8)> + Clone {
        let (phase, moved) = self.locate(elapsed);
        self.phases[phase].iter().map(move |&(cell, state)| (cell + moved + offset, state))
    }
}
