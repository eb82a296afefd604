//! What the benchmarks share: the median of their timings, and an editor to time.

use anyhow::{Result, bail};

use crate::editor::{Event, FileCommand, Simulation, SimulationSetup};
use crate::engine::{Engines, Snapshot};
use crate::gpu::Bytes;

/// Starts the editor's simulation thread, and waits until it has loaded `snapshot`.
pub(super) fn start_simulation(engines: Engines, snapshot: Snapshot) -> Result<Simulation> {
    let setup = SimulationSetup { history_limit: Bytes::mib(1024), recovery_folder: None };
    let mut simulation = Simulation::start(engines, setup, || {})?;
    simulation.send(FileCommand::load(snapshot));
    simulation.settle();
    if let Some(Event::Error(message)) = simulation.take_events().pop() {
        bail!(message);
    }
    Ok(simulation)
}

pub(super) fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}
