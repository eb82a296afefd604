//! Runs the checks, and reports their results with the facts that a bug report needs.

use std::fmt;
use std::time::{Duration, Instant};

use super::{cells, pictures, search};
use crate::engine::{
    EngineChoice, EngineError, Engines, GpuEngine, Snapshot, Universe, instruction_set_name,
};
use crate::gpu::Bytes;
use crate::progress::Progress;
use crate::rule::Rule;

/// The doctor's findings. Other programs rely on the field names, which `--json` prints.
#[derive(serde::Serialize)]
pub(crate) struct DoctorReport {
    pub ok: bool,
    version: &'static str,
    system: String,
    adapter: String,
    driver: String,
    backend: String,
    limits: AdapterLimits,
    kernel: String,
    /// The GPU's speed, or `None` if it could not be measured.
    cell_updates_per_second: Option<f64>,
    cpu: Processor,
    checks: Vec<CheckResult>,
}

#[derive(serde::Serialize)]
struct Processor {
    instruction_set: &'static str,
    threads: usize,
    /// The CPU engine's speed, or `None` if it could not be measured.
    cell_updates_per_second: Option<f64>,
}

#[derive(serde::Serialize)]
struct AdapterLimits {
    buffer_bytes: u64,
    texture_side: u32,
    subgroup_width: Option<u32>,
    timestamps: bool,
}

#[derive(serde::Serialize)]
struct CheckResult {
    group: &'static str,
    name: String,
    error: Option<String>,
}

/// Runs every check on a second device. Fails only if that cannot be opened, or if cancelled.
pub(crate) fn run_checks(
    engine: &GpuEngine,
    progress: &Progress,
) -> Result<DoctorReport, EngineError> {
    let gpu = &engine.gpu;
    // In software, a kernel of the full size takes seconds to compile for each rule.
    let shape = if gpu.is_software() { engine.shape().smallest() } else { engine.shape() };
    let mut under_test = GpuEngine::with_shape(gpu.second_device()?, shape);
    let mut checks = cells::checks(gpu);
    checks.extend(search::checks());
    checks.extend(pictures::checks());
    let total = checks.len() as u64 + 1;
    let mut outcomes = Vec::new();
    for check in checks {
        progress.report(outcomes.len() as u64, total)?;
        let error = (check.run)(&under_test).err().map(|error| format!("{error:#}"));
        outcomes.push(CheckResult { group: check.group, name: check.name, error });
        if under_test.gpu.check().is_err() {
            drop(under_test);
            under_test = GpuEngine::with_shape(gpu.second_device()?, shape);
        }
    }
    let tuned = GpuEngine::with_shape(under_test.gpu, engine.shape());
    let mut measure = |name: &str, choice, side| {
        let rate = rate(Engines::with(&tuned, choice), side);
        let error = rate.as_ref().err().map(EngineError::to_string);
        outcomes.push(CheckResult { group: "speed", name: name.into(), error });
        rate.ok()
    };
    let gpu_side = if gpu.is_software() { 4096 } else { 8192 };
    let gpu_rate = measure("a dense soup", EngineChoice::Gpu, gpu_side);
    let cpu_rate = measure("a dense soup on the CPU", EngineChoice::Cpu, 8192);

    let info = gpu.adapter.get_info();
    Ok(DoctorReport {
        ok: outcomes.iter().all(|outcome| outcome.error.is_none()),
        version: env!("CARGO_PKG_VERSION"),
        system: format!("{} on {}", std::env::consts::OS, std::env::consts::ARCH),
        adapter: gpu.name(),
        driver: format!("{} {}", info.driver, info.driver_info).trim().into(),
        backend: format!("{:?}", info.backend),
        limits: AdapterLimits {
            buffer_bytes: gpu.limits.buffer.0,
            texture_side: gpu.device.limits().max_texture_dimension_2d,
            subgroup_width: gpu.narrowest_subgroup(),
            timestamps: gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY),
        },
        kernel: engine.shape().to_string(),
        cell_updates_per_second: gpu_rate,
        cpu: Processor {
            instruction_set: instruction_set_name(),
            threads: rayon::current_num_threads(),
            cell_updates_per_second: cpu_rate,
        },
        checks: outcomes,
    })
}

/// Measures Life's cell updates per second on a dense torus, before any of it falls asleep.
fn rate(engines: Engines, side: u32) -> Result<f64, EngineError> {
    let progress = Progress::default();
    let soup = Snapshot::dense_torus(&Rule::default(), side);
    let mut universe = Universe::restore(engines, &soup, &progress)?;
    // A fresh universe starts with short submissions, to learn the GPU's speed.
    universe.run_to(16, &progress)?;
    let started = Instant::now();
    while started.elapsed() < Duration::from_millis(500) && universe.generation() < 2000 {
        universe.run_to(universe.generation() + 256, &progress)?;
    }
    let updates = (universe.generation() - 16) * universe.loose_bounds().area();
    Ok(updates as f64 / started.elapsed().as_secs_f64())
}

impl fmt::Display for DoctorReport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let AdapterLimits { buffer_bytes, texture_side, subgroup_width, timestamps } = self.limits;
        let subgroups =
            subgroup_width.map_or("no subgroups".into(), |width| format!("subgroups of {width}"));
        let timestamps = if timestamps { "timestamps" } else { "no timestamps" };
        writeln!(f, "lifescope {}, {}", self.version, self.system)?;
        writeln!(f, "adapter: {}\ndriver: {}", self.adapter, self.driver)?;
        let sizes = format!("buffers of {}, textures of {texture_side}", Bytes(buffer_bytes));
        writeln!(f, "limits: {sizes}, {subgroups}, {timestamps}")?;
        writeln!(f, "kernel: {}", self.kernel)?;
        if let Some(rate) = self.cell_updates_per_second {
            writeln!(f, "rate: {:.1} × 10⁹ cell updates a second", rate / 1e9)?;
        }
        let Processor { instruction_set, threads, cell_updates_per_second } = self.cpu;
        writeln!(f, "processor: {threads} threads with {instruction_set}")?;
        if let Some(rate) = cell_updates_per_second {
            writeln!(f, "processor's rate: {:.1} × 10⁹ cell updates a second", rate / 1e9)?;
        }
        for group in self.checks.chunk_by(|a, b| a.group == b.group) {
            let right = group.iter().filter(|outcome| outcome.error.is_none()).count();
            writeln!(f, "{}: {right} of {} right", group[0].group, group.len())?;
            for CheckResult { name, error, .. } in group {
                error.iter().try_for_each(|error| writeln!(f, "  {name}: {error}"))?;
            }
        }
        let failure = "Something is wrong. Please report it with this text.";
        f.write_str(if self.ok { "All is well." } else { failure })
    }
}

#[cfg(test)]
mod tests {
    use super::super::check::Check;
    use super::*;
    use crate::engine::tests::engine;

    /// The test of the `doctor` command runs all the checks on a working device.
    #[test]
    fn checks_fail_on_a_device_that_skips_work() {
        let good = engine();
        let mut checks = cells::checks(&good.gpu);
        checks.retain(|check| !["CPU", "HashLife"].contains(&check.group));
        assert!(!checks.is_empty());
        for Check { name, run, .. } in checks.into_iter().chain(pictures::checks()).step_by(6) {
            let broken = GpuEngine::with_shape(good.gpu.second_device().unwrap(), good.shape());
            broken.gpu.drop_pass(2);
            assert!(run(&broken).is_err(), "{name}");
        }
    }
}
