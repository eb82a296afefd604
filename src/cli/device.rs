//! The GPU and the engine that a subcommand works with.

use anyhow::Result;

use super::terminal::{self, with_bar};
use crate::engine::{
    EngineChoice, EngineError, EngineKind, Engines, GpuEngine, Snapshot, Universe, tune,
};
use crate::gpu::{AdapterChoice, Bytes, Gpu};

/// Cell updates above which it pays to tune the kernel first: a few seconds on a real GPU.
const WORTH_TUNING: u64 = 1 << 44;
/// By about this generation a soup has settled, and may have left the GPU.
const SETTLED: u64 = 4096;

#[derive(clap::Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct Device {
    /// Use the adapter whose name contains this [default: the discrete GPU]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The most memory that the cells may take on any one engine
    #[arg(long, value_name = "MIB")]
    max_memory: Option<u64>,
}

impl Device {
    pub fn choice(&self) -> AdapterChoice {
        AdapterChoice { name: self.adapter.clone(), max_memory: self.max_memory.map(Bytes::mib) }
    }

    pub fn open(&self) -> Result<GpuEngine> {
        Ok(GpuEngine::new(Gpu::open(&self.choice())?))
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct Machine {
    /// What steps the cells. HashLife cannot run bounded grids or Larger than Life
    #[arg(long, default_value = "auto")]
    pub engine: EngineChoice,
    #[command(flatten)]
    pub device: Device,
}

impl Machine {
    /// For running `start`. The GPU is opened now only if it is named, or sure to be needed.
    pub fn engines_for(&self, start: &Snapshot) -> Result<Engines> {
        let engines = Engines::new(self.device.choice(), self.engine);
        if let Some(objection) =
            self.engine.kind().and_then(|kind| kind.why_cannot_run(&start.rule))
        {
            terminal::warn(format_args!("{objection}, so this runs on another engine"));
        }
        if engines.chosen_for(&start.rule) == Some(EngineKind::Gpu) || self.device.adapter.is_some()
        {
            engines.gpu_engine()?;
        }
        Ok(engines)
    }

    /// A universe for running `start` so long, with the kernel tuned if that is time well spent.
    pub fn restore(&self, start: &Snapshot, generations: u64) -> Result<Universe> {
        start.generation.checked_add(generations).ok_or(EngineError::GenerationOverflow)?;
        let engines = self.engines_for(start)?;
        let fixed = engines.chosen_for(&start.rule);
        let on_the_gpu = match engines.first_for(start) {
            EngineKind::HashLife => 0,
            _ if fixed == Some(EngineKind::Cpu) => 0,
            _ if fixed.is_none() && EngineKind::HashLife.can_run(&start.rule) => {
                generations.min(SETTLED)
            }
            _ => generations,
        };
        let updates = start.bounds().map_or(0, |bounds| bounds.area()).saturating_mul(on_the_gpu);
        let grid =
            || if fixed.is_some() { engines.gpu_engine().ok() } else { engines.gpu_for_stepping() };
        if updates > WORTH_TUNING
            && let Some(grid) =
                grid().filter(|grid| !grid.is_tuned() && grid.check_room(start).is_ok())
        {
            with_bar("tuning", |progress| tune(grid, progress))?;
        }
        Ok(with_bar("loading", |progress| Universe::restore(engines, start, progress))?)
    }
}
