//! Estimates the seconds that stepping and moving cells take on the GPU and in the CPU engine.
//!
//! Both costs grow with the occupied area, so they can be estimated without trying. The figures are
//! rough: the HashLife policy corrects them by what it measures.

use crate::engine::EngineKind;
use crate::rule::{Family, Marks, Rule};

/// The area in cells from which Life's chaos belongs on a hardware GPU. Costlier rules need less.
const LARGE_AREA: f64 = (1 << 22) as f64;
/// The area in cells from which moving to the GPU would take longer than waiting for its shaders.
pub(super) const HUGE_AREA: u64 = 1 << 29;

/// The time to move one cell of the occupied area between the CPU and the GPU.
pub(super) const COPY_SECONDS_PER_CELL: f64 = 5e-10;
/// The time to move one cell of the occupied area into or out of HashLife.
pub(super) const HASH_SECONDS_PER_CELL: f64 = 2e-9;
/// The time to open a device and compile a rule's shaders.
pub(super) const GPU_STARTUP_SECONDS: f64 = 0.5;

/// How fast an engine steps Life.
struct EngineSpeed {
    updates_per_second: f64,
    /// The seconds that a step takes however few cells are awake.
    latency: f64,
    longest_step: f64,
    /// The cost of loading and storing the cells for a step, in generations' worth of work.
    overhead: f64,
}

const GPU: EngineSpeed =
    EngineSpeed { updates_per_second: 1e12, latency: 1.5e-4, longest_step: 16.0, overhead: 6.0 };
const CPU_CORE: EngineSpeed =
    EngineSpeed { updates_per_second: 1e11, latency: 1e-6, longest_step: 8.0, overhead: 3.0 };

/// What an update of one cell costs, as a multiple of the cost under Life.
fn cell_cost(rule: &Rule) -> f64 {
    match rule.family() {
        _ if rule.is_life() => 1.0,
        Family::Local(_) => 4.0,
        Family::Marked(marked) if marked.marks == Marks::History => 6.0,
        Family::Table(_) if rule.states() <= 4 => 8.0,
        Family::Marked(_) | Family::Table(_) | Family::LargerThanLife(_) => 32.0,
    }
}

/// Whether chaos over `area` cells is large enough to belong on a hardware GPU.
pub(super) fn suits_the_gpu(rule: &Rule, area: u64) -> bool {
    EngineKind::Gpu.can_run(rule) && area as f64 * cell_cost(rule) >= LARGE_AREA
}

/// The seconds for one generation of `area` cells on the GPU, or on the CPU for any other `kind`,
/// in steps of at most `longest_step` generations.
pub(super) fn generation_cost(kind: EngineKind, rule: &Rule, area: u64, longest_step: u64) -> f64 {
    let work = area as f64 * cell_cost(rule);
    let (speed, threads) = match kind {
        EngineKind::Gpu => (GPU, 1.0),
        _ => (CPU_CORE, (work / 1e6).clamp(1.0, rayon::current_num_threads() as f64)),
    };
    let length = speed.longest_step.min(longest_step as f64);
    (speed.latency + work / threads * (length + speed.overhead) / speed.updates_per_second) / length
}
