//! The three engines that a universe may use, and which of them it is to start on.

use std::sync::Arc;

use super::chaos::starts_chaotic;
use super::cost_model::{HUGE_AREA, suits_the_gpu};
use super::gpu_access::GpuAccess;
use super::memory_share::MemoryShare;
use crate::engine::cpu::CpuUniverse;
use crate::engine::{EngineChoice, EngineError, EngineKind, GpuEngine, Snapshot};
use crate::gpu::{AdapterChoice, Bytes, Gpu, GpuError};
use crate::rule::Rule;

/// The user's choice of engine, with the GPU and the memory limit that a universe may use. Clones
/// share the GPU, which is not opened until something needs it.
#[derive(Clone)]
pub(crate) struct Engines {
    pub choice: EngineChoice,
    pub(super) access: Arc<GpuAccess>,
    /// This universe's share of the user's memory limit. With `None`, it has the whole limit.
    memory: Option<MemoryShare>,
}

impl Engines {
    pub fn new(adapter: AdapterChoice, choice: EngineChoice) -> Self {
        Self { choice, access: GpuAccess::new(adapter, None).into(), memory: None }
    }

    /// Engines whose GPU is already open.
    pub fn with(engine: &GpuEngine, choice: EngineChoice) -> Self {
        let adapter = AdapterChoice { name: None, max_memory: engine.gpu.limits.max_memory };
        Self { choice, access: GpuAccess::new(adapter, Some(engine.clone())).into(), memory: None }
    }

    /// Makes the universes of these engines and of their clones share one memory limit.
    pub fn sharing_memory(self) -> Self {
        Self { memory: Some(MemoryShare::default()), ..self }
    }

    pub fn with_choice(&self, choice: EngineChoice) -> Self {
        Self { choice, ..self.clone() }
    }

    /// The same engines with another GPU, or with none open.
    pub fn replacing_gpu(&self, engine: Option<GpuEngine>) -> Self {
        let adapter = self.access.device.adapter.clone();
        Self { access: GpuAccess::new(adapter, engine).into(), ..self.clone() }
    }

    /// The GPU engine. The first call opens the best adapter, even if that is software.
    pub fn gpu_engine(&self) -> Result<&GpuEngine, GpuError> {
        self.access.device.open()
    }

    /// The GPU engine on a hardware adapter or one that the user has named, opened if need be.
    pub fn gpu_for_stepping(&self) -> Option<&GpuEngine> {
        self.access.device.for_stepping()
    }

    pub fn gpu(&self) -> Option<&Gpu> {
        self.access.device.opened().map(|engine| &engine.gpu)
    }

    /// The user's limit less what other universes hold, but always enough for an empty universe.
    pub(in crate::engine) fn max_memory(&self) -> Option<Bytes> {
        let limit = self.access.device.adapter.max_memory?;
        let others = self.memory.as_ref().map_or(0, MemoryShare::held_by_others);
        Some(Bytes(limit.0.saturating_sub(others)).max(limit.min(Bytes::mib(1))))
    }

    /// Records how much memory the universe that owns these engines takes.
    pub(in crate::engine) fn record_memory_use(&mut self, bytes: u64) {
        self.memory.iter_mut().for_each(|share| share.record_memory_use(bytes));
    }

    /// The engine that the user has chosen, if it can run this rule. `None` means automatic.
    pub fn chosen_for(&self, rule: &Rule) -> Option<EngineKind> {
        self.choice.kind().filter(|kind| kind.can_run(rule))
    }

    /// The engines to try when the `full` one has no room. The GPU is opened only in its turn.
    pub(in crate::engine) fn fallbacks_for(
        &self,
        full: EngineKind,
        rule: &Rule,
    ) -> impl Iterator<Item = EngineKind> + use<'_> {
        let is_automatic = self.chosen_for(rule).is_none();
        let is_able = |kind: EngineKind| is_automatic && kind != full && kind.can_run(rule);
        let able = EngineKind::ALL.map(|kind| is_able(kind).then_some(kind)).into_iter().flatten();
        able.filter(|&kind| kind != EngineKind::Gpu || self.gpu_for_stepping().is_some())
    }

    /// Whether chaos over `area` cells should start on the GPU. Unless the area is huge, the chaos
    /// runs on the CPU until the GPU is ready.
    pub(in crate::engine) fn starts_on_the_gpu(&self, rule: &Rule, area: u64) -> bool {
        suits_the_gpu(rule, area)
            && (self.access.is_ready_for(rule)
                || (area >= HUGE_AREA && self.gpu_for_stepping().is_some()))
    }

    pub fn first_for(&self, snapshot: &Snapshot) -> EngineKind {
        let rule = &snapshot.rule;
        self.chosen_for(rule).unwrap_or_else(|| {
            if EngineKind::HashLife.can_run(rule) && !starts_chaotic(snapshot) {
                EngineKind::HashLife
            } else if self.starts_on_the_gpu(rule, snapshot.occupied_area()) {
                EngineKind::Gpu
            } else {
                EngineKind::Cpu
            }
        })
    }

    /// Fails, without loading the pattern, if there is clearly no room for it.
    pub fn check_room(&self, snapshot: &Snapshot) -> Result<(), EngineError> {
        let check = |kind| match kind {
            EngineKind::Gpu => self.gpu_engine()?.check_room(snapshot),
            EngineKind::Cpu => CpuUniverse::check_room(snapshot, self.max_memory()),
            EngineKind::HashLife => Ok(()),
        };
        let first = self.chosen_for(&snapshot.rule).unwrap_or(EngineKind::Cpu);
        let mut others = self.fallbacks_for(first, &snapshot.rule);
        check(first).or_else(|failure| others.find_map(|kind| check(kind).ok()).ok_or(failure))
    }
}

/// Engines that always choose this GPU.
impl From<&GpuEngine> for Engines {
    fn from(engine: &GpuEngine) -> Self {
        Self::with(engine, EngineChoice::Gpu)
    }
}

impl From<&Self> for Engines {
    fn from(engines: &Self) -> Self {
        engines.clone()
    }
}
