//! Lets another thread read a universe's cells and fill texels from them, while the universe's
//! owner does other work.

use std::sync::Arc;

use super::cpu::{self, Tiles};
use super::gpu::{GridLoan, gather};
use super::hashlife::paint;
use super::texels::{MAX_UNSCALED_LEVEL, origin_for};
use super::{EngineError, Texels, Version};
use crate::cells::{Cells, PLANE_LEVEL, Quadtree};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, InFlight};
use crate::progress::Progress;
use crate::rule::Rule;

#[derive(Clone)]
pub(super) enum ObservedCells {
    /// The GPU's grid itself. The loan expires when the universe moves on or is dropped, and keeps
    /// none of the grid's memory alive.
    Gpu(GridLoan),
    /// A copy of the CPU engine's tiles, which never expires.
    Tiles(Arc<Tiles>),
    /// A copy of HashLife's quadtree, which never expires.
    Tree(Quadtree),
}

/// Read-only access to a universe's cells at one generation.
#[derive(Clone)]
pub(crate) struct Observer {
    pub rule: Rule,
    pub generation: u64,
    pub version: Version,
    pub(super) source: ObservedCells,
    pub(super) area: Rect,
    /// Whether the area is covered with copies of a torus.
    pub(super) wraps: bool,
}

impl Observer {
    /// How many cells the copies of a torus reach beyond it. Their texels' coordinates fit 32 bits.
    pub const REPEAT_REACH: i64 = 1 << 29;

    /// An observer that sees a torus side by side with copies of itself. `None` on any other grid.
    pub fn with_torus_repeated(&self) -> Option<Self> {
        let torus = self.rule.topology().plain_torus()?;
        let area = torus.expanded(Point::splat(Self::REPEAT_REACH));
        let fits_32_bits = area.size().max_element() <= i32::MAX.into();
        fits_32_bits.then(|| Self { area, wraps: true, ..self.clone() })
    }

    /// The rectangle that the observer has texels for. All cells outside it are dead.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The level of the largest texels that the observer can fill.
    pub fn coarsest_level(&self) -> u32 {
        if self.wraps || matches!(self.source, ObservedCells::Gpu(_)) {
            MAX_UNSCALED_LEVEL
        } else {
            PLANE_LEVEL - 2
        }
    }

    /// The level of the largest texels that line up with the texels of `other`.
    pub fn coarsest_level_beside(&self, other: &Self) -> u32 {
        let offset = self.area().min() - other.area().min();
        self.coarsest_level().min((offset.x | offset.y).trailing_zeros())
    }

    /// Returns the top-left cell of texel (0, 0), and the texels at `level` that cover the part of
    /// `cells` within [`Self::area`].
    pub fn window(&self, cells: Rect, level: u32) -> (Point, Option<Rect>) {
        let bounded_axes = self.rule.topology().bounded_axes();
        let origin = match self.source {
            ObservedCells::Gpu(_) => self.area.min(),
            _ => Point::select(bounded_axes, self.area.min(), origin_for(cells, level)),
        };
        let cells = cells.intersection(self.area()).map(|cells| cells.translated(-origin));
        (origin, cells.map(|cells| cells.coarsened(level)))
    }

    /// Submits one portion of the work of filling the texels in `window`, if any work is left.
    /// Returns its size as a share of a full portion, or `None` if the observer has expired.
    ///
    /// During a long edit, texels that come into view show as much of the edit as has been done.
    pub fn gather(
        &self,
        gpu: &Gpu,
        texels: &mut Texels,
        window: Option<Rect>,
        in_flight: &mut InFlight,
    ) -> Result<Option<f64>, GpuError> {
        // Cells in main memory are painted all at once, which counts as this share of a portion.
        const PAINTING_SHARE: f64 = 0.1;
        texels.set_window(gpu, window, self.version);
        if texels.outdated.is_empty() {
            return Ok(Some(0.0));
        }
        in_flight.make_room()?;
        match &self.source {
            ObservedCells::Gpu(loan) => {
                loan.with(|grid| gather(grid, self.wraps, texels, in_flight)).transpose()
            }
            ObservedCells::Tiles(tiles) => {
                cpu::paint(gpu, tiles, self.wraps, texels).map(|()| Some(PAINTING_SHARE))
            }
            ObservedCells::Tree(tree) => paint(gpu, tree, texels).map(|()| Some(PAINTING_SHARE)),
        }
    }

    /// The cells of `rect`, or `None` if the observer has expired or the cells are being edited.
    pub fn read(&self, rect: Rect) -> Result<Option<Cells>, EngineError> {
        match &self.source {
            ObservedCells::Gpu(loan) => loan.read(rect),
            ObservedCells::Tiles(tiles) => cpu::read(tiles, rect, &Progress::default()).map(Some),
            ObservedCells::Tree(tree) => {
                Ok(Some(tree.cropped(rect).to_chunks(&Progress::default())?))
            }
        }
    }
}
