//! The flags that choose the GPU and the engine for a subcommand.

use anyhow::Result;

use super::terminal::{self, with_bar};
use crate::analysis::search::Searcher;
use crate::engine::{
    EngineChoice, EngineError, EngineKind, Engines, GpuEngine, Snapshot, Universe, tune,
};
use crate::gpu::{AdapterChoice, Bytes, Gpu};

/// The number of cell updates above which it pays to tune the kernel first. They take a few
/// seconds on a real GPU.
const WORTH_TUNING: u64 = 1 << 44;
/// The generations in which a soup usually settles, after which HashLife may take it from the GPU.
const SOUP_LIFESPAN: u64 = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct DeviceArgs {
    /// Use the adapter whose name contains this [default: the discrete GPU]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The most memory that the cells may take on any one engine
    #[arg(long, value_name = "MIB")]
    max_memory: Option<u64>,
}

impl DeviceArgs {
    pub fn choice(&self) -> AdapterChoice {
        AdapterChoice { name: self.adapter.clone(), max_memory: self.max_memory.map(Bytes::mib) }
    }

    pub fn open(&self) -> Result<GpuEngine> {
        Ok(GpuEngine::new(Gpu::open(&self.choice())?))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct ComputeArgs {
    /// What steps the cells. HashLife cannot run bounded grids or Larger than Life
    #[arg(long, default_value = "auto")]
    pub engine: EngineChoice,
    #[command(flatten)]
    pub device: DeviceArgs,
}

impl ComputeArgs {
    /// The engines for running `start`. This opens the GPU only if a flag asks for it.
    pub fn engines_for(&self, start: &Snapshot) -> Result<Engines> {
        let engines = Engines::new(self.device.choice(), self.engine);
        if let Some(reason) = self.engine.kind().and_then(|kind| kind.why_cannot_run(&start.rule)) {
            terminal::warn(format_args!("{reason}, so this runs on another engine"));
        }
        let is_gpu_chosen = engines.chosen_for(&start.rule) == Some(EngineKind::Gpu);
        if is_gpu_chosen || self.device.adapter.is_some() {
            engines.gpu_engine()?;
        }
        Ok(engines)
    }

    /// The GPU to run soups or collisions on, or `None` if only the CPU should run them.
    pub fn gpu_for_soups(&self) -> Result<Option<Gpu>> {
        let engines = Engines::new(self.device.choice(), self.engine);
        if self.device.adapter.is_some() {
            engines.gpu_engine()?;
        }
        Ok(Searcher::gpu_among(&engines)?.cloned())
    }

    /// Makes a universe from `start`. It first tunes the GPU's kernel, if a run of `generations` is
    /// long enough to repay that.
    pub fn restore(&self, start: &Snapshot, generations: u64) -> Result<Universe> {
        start.generation.checked_add(generations).ok_or(EngineError::GenerationOverflow)?;
        let engines = self.engines_for(start)?;
        let chosen = engines.chosen_for(&start.rule);
        let gpu_generations = match (engines.first_for(start), chosen) {
            (EngineKind::HashLife, _) | (_, Some(EngineKind::Cpu)) => 0,
            (_, None) if EngineKind::HashLife.can_run(&start.rule) => {
                generations.min(SOUP_LIFESPAN)
            }
            _ => generations,
        };
        let area = start.bounds().map_or(0, |bounds| bounds.area());
        let open_gpu = || match chosen {
            Some(_) => engines.gpu_engine().ok(),
            None => engines.gpu_for_stepping(),
        };
        if area.saturating_mul(gpu_generations) > WORTH_TUNING
            && let Some(gpu) = open_gpu().filter(|gpu| !gpu.is_tuned())
            && gpu.check_room(start).is_ok()
        {
            with_bar("tuning", |progress| tune(gpu, progress))?;
        }
        Ok(with_bar("loading", |progress| Universe::restore(engines, start, progress))?)
    }
}
