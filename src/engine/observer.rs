//! A look at a universe from another thread, while its owner does other work.

use std::sync::Arc;

use super::cpu::{self, Tiles};
use super::gpu::{Loan, gather};
use super::hashlife::paint;
use super::texels::{FULLEST_LEVEL, origin_for};
use super::{EngineError, Texels, Version};
use crate::cells::{Cells, PLANE_LEVEL, Quadtree};
use crate::geometry::{Point, Rect};
use crate::gpu::{Gpu, GpuError, InFlight};
use crate::progress::Progress;
use crate::rule::Rule;

#[derive(Clone)]
pub(super) enum Source {
    /// It lapses when the universe moves on or is dropped, and keeps none of its memory alive.
    Grid(Loan),
    /// These two are copies, which never lapse.
    Tiles(Arc<Tiles>),
    Tree(Quadtree),
}

/// A universe at one generation.
#[derive(Clone)]
pub(crate) struct Observer {
    pub rule: Rule,
    pub generation: u64,
    pub version: Version,
    pub(super) source: Source,
    pub(super) area: Rect,
    /// Whether the area is covered with copies of a torus.
    pub(super) wraps: bool,
}

impl Observer {
    /// How far from the origin the copies of a torus reach. Their texels' numbers fit 32 bits.
    pub const REPEAT_REACH: i64 = 1 << 29;

    /// One that sees a torus side by side with copies of itself. None on any other grid.
    pub fn repeated(&self) -> Option<Self> {
        let torus = self.rule.topology().plain_torus()?;
        let area = torus.expanded(Point::splat(Self::REPEAT_REACH));
        (area.size().max_element() <= i32::MAX.into()).then(|| Self {
            area,
            wraps: true,
            ..self.clone()
        })
    }

    /// The cells that it has texels for. All others are dead.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// The level of its largest texels.
    pub fn coarsest_level(&self) -> u32 {
        if self.wraps || matches!(self.source, Source::Grid(_)) {
            FULLEST_LEVEL
        } else {
            PLANE_LEVEL - 2
        }
    }

    /// That of the largest texels which lie over the same cells as `other`'s do.
    pub fn coarsest_level_beside(&self, other: &Self) -> u32 {
        let offset = self.area().min() - other.area().min();
        self.coarsest_level().min((offset.x | offset.y).trailing_zeros())
    }

    /// The top-left cell of texel (0, 0), and the texels that hold those of the `cells` that may be alive.
    pub fn window(&self, cells: Rect, level: u32) -> (Point, Option<Rect>) {
        let origin = match self.source {
            Source::Grid(_) => self.area.min(),
            _ => Point::select(
                self.rule.topology().bounded_axes(),
                self.area.min(),
                origin_for(cells, level),
            ),
        };
        let cells = cells.intersection(self.area()).map(|cells| cells.translated(-origin));
        (origin, cells.map(|cells| cells.coarsened(level)))
    }

    /// Submits one portion of the work of filling the `window`, if any is left, and returns its
    /// share of a full portion. None if the observer has lapsed.
    ///
    /// During a long edit, texels that come into view show as much of it as has been done.
    pub fn gather(
        &self,
        gpu: &Gpu,
        texels: &mut Texels,
        window: Option<Rect>,
        in_flight: &mut InFlight,
    ) -> Result<Option<f64>, GpuError> {
        // One portion paints all the texels of cells in main memory.
        const PAINTING: f64 = 0.1;
        texels.aim(gpu, window, self.version);
        if texels.outdated.is_empty() {
            return Ok(Some(0.0));
        }
        in_flight.make_room()?;
        match &self.source {
            Source::Grid(loan) => {
                loan.with(|grid| gather(grid, self.wraps, texels, in_flight)).transpose()
            }
            Source::Tiles(tiles) => {
                cpu::paint(gpu, tiles, self.wraps, texels)?;
                Ok(Some(PAINTING))
            }
            Source::Tree(tree) => {
                paint(gpu, tree, texels)?;
                Ok(Some(PAINTING))
            }
        }
    }

    /// The cells of `rect`. None if the observer has lapsed, or they are being edited.
    pub fn read(&self, rect: Rect) -> Result<Option<Cells>, EngineError> {
        match &self.source {
            Source::Grid(loan) => loan.read(rect),
            Source::Tiles(tiles) => cpu::read(tiles, rect, &Progress::default()).map(Some),
            Source::Tree(tree) => Ok(Some(tree.cropped(rect).unfold(&Progress::default())?)),
        }
    }
}
