//! The three engines that a universe may use, and which of them it is to start on.

use std::sync::Arc;

use super::chaos::starts_chaotic;
use super::forecast::{HUGE_AREA, suits_the_gpu};
use super::gpu_access::GpuAccess;
use super::memory_share::MemoryShare;
use crate::engine::cpu::CpuUniverse;
use crate::engine::{EngineChoice, EngineError, EngineKind, GpuEngine, Snapshot};
use crate::gpu::{Bytes, Choice, Gpu, GpuError};
use crate::rule::Rule;

/// Clones share the GPU, which is not opened until something needs it.
#[derive(Clone)]
pub(crate) struct Engines {
    pub choice: EngineChoice,
    pub(super) access: Arc<GpuAccess>,
    /// With none, each universe has the user's whole limit to itself.
    memory: Option<MemoryShare>,
}

impl Engines {
    pub fn new(adapter: Choice, choice: EngineChoice) -> Self {
        Self { choice, access: GpuAccess::new(adapter, None).into(), memory: None }
    }

    /// With a GPU that is open already.
    pub fn with(grid: &GpuEngine, choice: EngineChoice) -> Self {
        let adapter = Choice { name: None, max_memory: grid.gpu.limits.max_memory };
        Self { choice, access: GpuAccess::new(adapter, Some(grid.clone())).into(), memory: None }
    }

    /// Has all the universes of these engines and their clones keep within one limit together.
    pub fn sharing_memory(self) -> Self {
        Self { memory: Some(MemoryShare::default()), ..self }
    }

    pub fn choosing(&self, choice: EngineChoice) -> Self {
        Self { choice, ..self.clone() }
    }

    /// The same engines with another GPU, or with none open.
    pub fn on_device(&self, grid: Option<GpuEngine>) -> Self {
        Self { access: GpuAccess::new(self.access.adapter().clone(), grid).into(), ..self.clone() }
    }

    /// Opens the best adapter, even if that is software.
    pub fn grid(&self) -> Result<&GpuEngine, GpuError> {
        self.access.open()
    }

    /// Opens a real GPU, or one that the user has named, if there is one.
    pub fn grid_for_stepping(&self) -> Option<&GpuEngine> {
        self.access.for_stepping()
    }

    /// The GPU, if it has been opened.
    pub fn gpu(&self) -> Option<&Gpu> {
        self.access.opened().map(|grid| &grid.gpu)
    }

    /// The user's limit, less what other universes hold. There is always room for an empty one.
    pub(in crate::engine) fn max_memory(&self) -> Option<Bytes> {
        let limit = self.access.adapter().max_memory?;
        let others = self.memory.as_ref().map_or(0, MemoryShare::held_by_others);
        Some(Bytes(limit.0.saturating_sub(others)).max(limit.min(Bytes::mib(1))))
    }

    /// Notes the memory that the universe of these engines takes.
    pub(in crate::engine) fn hold(&mut self, bytes: u64) {
        self.memory.iter_mut().for_each(|share| share.hold(bytes));
    }

    /// The engine that the user has chosen, if it can run this rule. Otherwise the choice is automatic.
    pub fn fixed_for(&self, rule: &Rule) -> Option<EngineKind> {
        self.choice.kind().filter(|kind| kind.can_run(rule))
    }

    /// The engines to try when the `full` one has no room. The GPU is looked for only in its turn.
    pub(in crate::engine) fn instead_of(
        &self,
        full: EngineKind,
        rule: &Rule,
    ) -> impl Iterator<Item = EngineKind> + use<'_> {
        let is_automatic = self.fixed_for(rule).is_none();
        let able = EngineKind::ALL.map(|kind| {
            Some(kind).filter(|&kind| is_automatic && kind != full && kind.can_run(rule))
        });
        able.into_iter()
            .flatten()
            .filter(|&kind| kind != EngineKind::Gpu || self.grid_for_stepping().is_some())
    }

    /// Whether chaos over such an `area` should be on the GPU from the start. Unless it is huge, it
    /// runs on the CPU until the GPU is ready.
    pub(in crate::engine) fn starts_on_the_gpu(&self, rule: &Rule, area: u64) -> bool {
        suits_the_gpu(rule, area)
            && (self.access.is_ready_for(rule)
                || (area >= HUGE_AREA && self.grid_for_stepping().is_some()))
    }

    /// The engine to try first.
    pub fn first_for(&self, snapshot: &Snapshot) -> EngineKind {
        let rule = &snapshot.rule;
        self.fixed_for(rule).unwrap_or_else(|| {
            if EngineKind::HashLife.can_run(rule) && !starts_chaotic(snapshot) {
                EngineKind::HashLife
            } else if self.starts_on_the_gpu(rule, snapshot.occupied_area()) {
                EngineKind::Gpu
            } else {
                EngineKind::Cpu
            }
        })
    }

    /// Says at once if there is clearly no room for a pattern.
    pub fn check_room(&self, snapshot: &Snapshot) -> Result<(), EngineError> {
        let check = |kind| match kind {
            EngineKind::Gpu => self.grid()?.check_room(snapshot),
            EngineKind::Cpu => CpuUniverse::check_room(snapshot, self.max_memory()),
            EngineKind::HashLife => Ok(()),
        };
        let first = self.fixed_for(&snapshot.rule).unwrap_or(EngineKind::Cpu);
        check(first).or_else(|failure| {
            self.instead_of(first, &snapshot.rule).find_map(|kind| check(kind).ok()).ok_or(failure)
        })
    }
}

/// That GPU alone.
impl From<&GpuEngine> for Engines {
    fn from(grid: &GpuEngine) -> Self {
        Self::with(grid, EngineChoice::Gpu)
    }
}

impl From<&Self> for Engines {
    fn from(engines: &Self) -> Self {
        engines.clone()
    }
}
