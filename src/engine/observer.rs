//! A look at a universe from another thread, while its owner does other work.

use super::grid::{Loan, gather};
use super::{Failure, Texels, Version};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, InFlight};
use crate::pattern::Cells;
use crate::rule::Rule;

/// A universe at one generation. It lapses when the universe moves on or is dropped, and keeps
/// none of its memory alive.
#[derive(Clone)]
pub(crate) struct Observer {
    pub gpu: Gpu,
    pub rule: Rule,
    pub generation: u64,
    pub version: Version,
    /// Every cell outside it is dead.
    pub hull: Rect,
    pub(super) loan: Loan,
}

impl Observer {
    /// Room for so many texels of these cells.
    pub fn texels(
        &self,
        level: u32,
        capacity: Point,
        has_hashes: bool,
    ) -> Result<Texels, GpuError> {
        Texels::new(&self.gpu, self.version, self.hull.min(), level, capacity, has_hashes)
    }

    /// The texels that hold those of the `cells` that may be alive.
    pub fn window(&self, cells: Rect, level: u32) -> Option<Rect> {
        let cells = cells.intersection(self.hull)?.translated(-self.hull.min());
        Some(Rect::spanning(cells.min() >> level, (cells.end() - 1) >> level))
    }

    /// Submits one portion of the work of filling the `window`, if any is left, and returns its
    /// share of a full portion. None if the observer has lapsed.
    ///
    /// During a long edit, texels that come into view show as much of it as has been done.
    pub fn gather(
        &self,
        texels: &mut Texels,
        window: Option<Rect>,
        in_flight: &mut InFlight,
    ) -> Result<Option<f64>, GpuError> {
        texels.aim(&self.gpu, window, self.version);
        if texels.outdated.is_empty() {
            return Ok(Some(0.0));
        }
        in_flight.make_room()?;
        self.loan.with(|grid| gather(grid, texels, in_flight)).transpose()
    }

    /// The cells of `rect`. None if the observer has lapsed, or they are being edited.
    pub fn read(&self, rect: Rect) -> Result<Option<Cells>, Failure> {
        self.loan.read(rect)
    }
}
