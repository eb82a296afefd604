//! The two engines that a universe may use, and which of them it is to.

use std::fmt;
use std::sync::{Arc, OnceLock};

use super::chaos::starts_on_the_grid;
use super::{Failure, GridEngine, Snapshot};
use crate::gpu::{Bytes, Choice, Gpu, GpuError};
use crate::rule::{Rule, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum EngineKind {
    Gpu,
    HashLife,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum EngineChoice {
    /// Whichever is faster, changing as the pattern does
    #[default]
    Auto,
    /// A grid on the GPU, which is best for chaos
    Gpu,
    /// HashLife on the CPU, which is best for what is regular, sparse or vast
    #[value(name = "hashlife")]
    HashLife,
}

/// Clones share the GPU, which is not opened until something needs it.
#[derive(Clone)]
pub(crate) struct Engines {
    pub choice: EngineChoice,
    adapter: Choice,
    grid: Arc<OnceLock<Result<GridEngine, GpuError>>>,
}

impl EngineKind {
    pub fn can_run(self, rule: &Rule) -> bool {
        self == Self::Gpu || (rule.ranged().is_none() && rule.topology() == Topology::UNBOUNDED)
    }

    pub(super) fn other(self) -> Self {
        if self == Self::Gpu { Self::HashLife } else { Self::Gpu }
    }
}

impl fmt::Display for EngineKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(if *self == Self::Gpu { "GPU" } else { "HashLife" })
    }
}

impl Engines {
    pub fn new(adapter: Choice, choice: EngineChoice) -> Self {
        Self { choice, adapter, grid: Arc::default() }
    }

    /// With a GPU that is open already.
    pub fn with(grid: &GridEngine, choice: EngineChoice) -> Self {
        let adapter = Choice { name: None, max_memory: grid.gpu.limits.max_memory };
        Self { choice, adapter, grid: Arc::new(Ok(grid.clone()).into()) }
    }

    pub fn grid(&self) -> Result<&GridEngine, GpuError> {
        let opened = self.grid.get_or_init(|| Gpu::open(&self.adapter).map(GridEngine::new));
        opened.as_ref().map_err(GpuError::clone)
    }

    /// The GPU, if it has been opened.
    pub fn gpu(&self) -> Option<&Gpu> {
        Some(&self.grid.get()?.as_ref().ok()?.gpu)
    }

    pub(super) fn max_memory(&self) -> Option<Bytes> {
        self.adapter.max_memory
    }

    /// The one engine that this rule must run on, if it cannot change between them.
    pub fn fixed_for(&self, rule: &Rule) -> Option<EngineKind> {
        match self.choice {
            _ if !EngineKind::HashLife.can_run(rule) => Some(EngineKind::Gpu),
            EngineChoice::Gpu => Some(EngineKind::Gpu),
            EngineChoice::HashLife => Some(EngineKind::HashLife),
            EngineChoice::Auto => None,
        }
    }

    /// The engine to try first.
    pub fn first_for(&self, snapshot: &Snapshot) -> EngineKind {
        let guess =
            || if starts_on_the_grid(snapshot) { EngineKind::Gpu } else { EngineKind::HashLife };
        self.fixed_for(&snapshot.rule).unwrap_or_else(guess)
    }

    /// Says at once if there is clearly no room for a pattern.
    pub fn check_room(&self, snapshot: &Snapshot) -> Result<(), Failure> {
        match self.fixed_for(&snapshot.rule) {
            Some(EngineKind::Gpu) => self.grid()?.check_room(snapshot),
            _ => Ok(()),
        }
    }
}

/// That GPU alone.
impl From<&GridEngine> for Engines {
    fn from(grid: &GridEngine) -> Self {
        Self::with(grid, EngineChoice::Gpu)
    }
}

impl From<&Self> for Engines {
    fn from(engines: &Self) -> Self {
        engines.clone()
    }
}
