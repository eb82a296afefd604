//! The GPU that a subcommand works on.

use anyhow::Result;

use super::terminal::with_bar;
use crate::engine::{Engine, Failure, Snapshot, Universe, tune};
use crate::gpu::{Bytes, Choice, Gpu};

/// Cell updates above which it pays to tune the kernel first: a few seconds on a real GPU.
const WORTH_TUNING: u64 = 1 << 44;

#[derive(clap::Args)]
#[command(next_help_heading = "GPU")]
pub(super) struct Device {
    /// Use the adapter whose name contains this [default: the discrete GPU]
    #[arg(long, value_name = "NAME")]
    adapter: Option<String>,
    /// The most memory that a grid may take
    #[arg(long, value_name = "MIB")]
    max_memory: Option<u64>,
}

impl Device {
    pub fn choice(&self) -> Choice {
        Choice { name: self.adapter.clone(), max_memory: self.max_memory.map(Bytes::mib) }
    }

    pub fn open(&self) -> Result<Engine> {
        Ok(Engine::new(Gpu::open(&self.choice())?))
    }

    /// An engine for running `start` so long, tuned first if that would be time well spent.
    pub fn open_for(&self, start: &Snapshot, generations: u64) -> Result<Engine> {
        start.generation.checked_add(generations).ok_or(Failure::TooLate)?;
        let engine = self.open()?;
        let updates = start.bounds().map_or(0, |bounds| bounds.area()).saturating_mul(generations);
        if !engine.is_tuned() && updates > WORTH_TUNING {
            with_bar("tuning", |progress| tune(&engine, progress))?;
        }
        Ok(engine)
    }
}

pub(super) fn restore(engine: &Engine, start: &Snapshot) -> Result<Universe, Failure> {
    with_bar("loading", |progress| Universe::restore(engine, start, progress))
}
