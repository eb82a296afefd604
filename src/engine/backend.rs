//! Cells in one engine or the other.

use std::time::Duration;

use super::grid::GridUniverse;
use super::hashlife::HashLifeUniverse;
use super::{Edit, EngineKind, Engines, Extent, Extents, Failure, Pace, Snapshot};
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;
use crate::rule::Rule;

/// [`Universe`](crate::Universe) says what each method promises.
pub(super) enum Backend {
    Grid(Box<GridUniverse>),
    HashLife(Box<HashLifeUniverse>),
}

macro_rules! either {
    ($backend:expr, $universe:ident => $value:expr) => {
        match $backend {
            Backend::Grid($universe) => $value,
            Backend::HashLife($universe) => $value,
        }
    };
}

impl Backend {
    pub fn restore(
        engines: &Engines,
        kind: EngineKind,
        snapshot: &Snapshot,
        progress: &Progress,
    ) -> Result<Self, Failure> {
        Ok(match kind {
            EngineKind::Gpu => {
                Self::Grid(GridUniverse::restore(engines.grid()?, snapshot, progress)?.into())
            }
            EngineKind::HashLife => {
                let mut universe = HashLifeUniverse::new(&snapshot.rule, engines.max_memory());
                universe.load(snapshot, progress)?;
                Self::HashLife(universe.into())
            }
        })
    }

    pub fn kind(&self) -> EngineKind {
        if let Self::Grid(_) = self { EngineKind::Gpu } else { EngineKind::HashLife }
    }

    pub fn rule(&self) -> &Rule {
        either!(self, universe => universe.rule())
    }

    pub fn generation(&self) -> u64 {
        either!(self, universe => universe.generation())
    }

    pub fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, Failure> {
        either!(self, universe => universe.advance(goal, pace, progress))
    }

    pub fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), Failure> {
        either!(self, universe => universe.apply(edits, progress))
    }

    pub fn hull(&self) -> Rect {
        match self {
            Self::Grid(grid) => grid.hull(),
            Self::HashLife(hashlife) => {
                let bounds = hashlife.tree().bounds().unwrap_or(Rect::centred(Point::ONE));
                bounds.expanded(Point::splat(512)).intersection(Rect::PLANE).unwrap_or(bounds)
            }
        }
    }

    pub fn extent(&mut self) -> Result<Extent, Failure> {
        match self {
            Self::Grid(grid) => grid.extent(),
            Self::HashLife(hashlife) => Ok(hashlife.extent()),
        }
    }

    pub fn extents(&mut self) -> Result<Extents, Failure> {
        match self {
            Self::Grid(grid) => grid.extents(),
            Self::HashLife(hashlife) => Ok(hashlife.extents()),
        }
    }

    pub fn read(&self, rect: Rect, progress: &Progress) -> Result<Region, Failure> {
        match self {
            Self::Grid(grid) => Ok(grid.read(rect, progress)?.into()),
            Self::HashLife(hashlife) => Ok(hashlife.read(rect)),
        }
    }

    pub fn snapshot(&self, progress: &Progress) -> Result<Snapshot, Failure> {
        Ok(Snapshot::of_cells(
            self.rule().clone(),
            self.generation(),
            self.read(self.hull(), progress)?,
        ))
    }
}
