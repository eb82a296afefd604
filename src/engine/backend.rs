//! Holds a universe's cells in one of the three engines, and passes each call on to that engine.

use std::time::Instant;

use cpu_time::ThreadTime;

use super::cpu::CpuUniverse;
use super::gpu::GpuUniverse;
use super::hashlife::HashLifeUniverse;
use super::{Edit, EngineError, EngineKind, Engines, Extent, Extents, Pace, Snapshot, WorkTime};
use crate::cells::Region;
use crate::geometry::{Point, Rect};
use crate::gpu::Bytes;
use crate::progress::Progress;
use crate::rule::Rule;

/// Cells in one of the engines. [`Universe`](crate::Universe) documents what each method promises.
pub(super) enum Backend {
    Gpu(Box<GpuUniverse>),
    Cpu(Box<CpuUniverse>),
    HashLife(Box<HashLifeUniverse>),
}

macro_rules! on_any {
    ($backend:expr, $universe:ident => $value:expr) => {
        match $backend {
            Backend::Gpu($universe) => $value,
            Backend::Cpu($universe) => $value,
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
    ) -> Result<Self, EngineError> {
        Ok(match kind {
            EngineKind::Gpu => {
                let mut engine = engines.gpu_engine()?.clone();
                engine.gpu.limits.max_memory = engines.max_memory();
                Self::Gpu(GpuUniverse::restore(&engine, snapshot, progress)?.into())
            }
            EngineKind::Cpu => {
                Self::Cpu(CpuUniverse::restore(snapshot, engines.max_memory(), progress)?.into())
            }
            EngineKind::HashLife => {
                let mut universe = HashLifeUniverse::new(&snapshot.rule, engines.max_memory());
                universe.load(snapshot, progress)?;
                Self::HashLife(universe.into())
            }
        })
    }

    pub fn kind(&self) -> EngineKind {
        match self {
            Self::Gpu(_) => EngineKind::Gpu,
            Self::Cpu(_) => EngineKind::Cpu,
            Self::HashLife(_) => EngineKind::HashLife,
        }
    }

    pub fn rule(&self) -> &Rule {
        on_any!(self, universe => universe.rule())
    }

    pub fn generation(&self) -> u64 {
        on_any!(self, universe => universe.generation())
    }

    /// The memory that the cells take, if it is known. HashLife's remembered results do not count,
    /// as they are dropped when memory is short.
    pub fn bytes(&self) -> Option<u64> {
        match self {
            Self::Gpu(gpu) => Some(gpu.bytes()),
            Self::Cpu(cpu) => Some(cpu.bytes()),
            Self::HashLife(hashlife) => hashlife.bytes_of_cells(),
        }
    }

    pub fn limit_memory(&mut self, max_memory: Option<Bytes>) {
        on_any!(self, universe => universe.limit_memory(max_memory));
    }

    pub fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<WorkTime, EngineError> {
        match self {
            Self::Gpu(gpu) => {
                let started = Instant::now();
                let elapsed = gpu.advance(goal, pace, progress)?;
                Ok(WorkTime { elapsed, undisturbed: started.elapsed().max(elapsed) })
            }
            Self::Cpu(cpu) => cpu.advance(goal, pace, progress),
            Self::HashLife(hashlife) => {
                // This thread works through the whole leap, so its processor time is the leap's.
                let processor = ThreadTime::now();
                let elapsed = hashlife.advance(goal, pace, progress)?;
                Ok(WorkTime { elapsed, undisturbed: processor.elapsed() })
            }
        }
    }

    pub fn apply(&mut self, edits: &[Edit], progress: &Progress) -> Result<(), EngineError> {
        on_any!(self, universe => universe.apply(edits, progress))
    }

    pub fn loose_bounds(&self) -> Rect {
        match self {
            Self::Gpu(gpu) => gpu.loose_bounds(),
            Self::Cpu(cpu) => cpu.loose_bounds(),
            Self::HashLife(hashlife) => {
                let bounds = hashlife.tree().bounds().unwrap_or(Rect::centred(Point::ONE));
                bounds.expanded(Point::splat(512)).intersection(Rect::PLANE).unwrap_or(bounds)
            }
        }
    }

    pub fn extent(&mut self) -> Result<Extent, EngineError> {
        match self {
            Self::Gpu(gpu) => gpu.extent(),
            Self::Cpu(cpu) => Ok(cpu.extent()),
            Self::HashLife(hashlife) => Ok(hashlife.extent()),
        }
    }

    pub fn extents(&mut self) -> Result<Extents, EngineError> {
        match self {
            Self::Gpu(gpu) => gpu.extents(),
            Self::Cpu(cpu) => Ok(cpu.extents()),
            Self::HashLife(hashlife) => Ok(hashlife.extents()),
        }
    }

    pub fn read(&self, rect: Rect, progress: &Progress) -> Result<Region, EngineError> {
        match self {
            Self::Gpu(gpu) => Ok(gpu.read(rect, progress)?.into()),
            Self::Cpu(cpu) => Ok(cpu.read(rect, progress)?.into()),
            Self::HashLife(hashlife) => Ok(hashlife.read(rect)),
        }
    }

    pub fn snapshot(&self, progress: &Progress) -> Result<Snapshot, EngineError> {
        let cells = self.read(self.loose_bounds(), progress)?;
        Ok(Snapshot::of_cells(self.rule().clone(), self.generation(), cells))
    }
}
