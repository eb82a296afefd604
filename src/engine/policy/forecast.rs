//! What stepping and moving cells should cost on the GPU and in the CPU engine, in seconds.
//!
//! Both costs follow the area that has cells, so they can be told without trying. The figures are
//! rough: the referee corrects them by what it measures.

use crate::engine::EngineKind;
use crate::rule::{Family, Marks, Rule};

/// From so many cells of Life on, or as much work under another rule, chaos belongs on a real GPU.
const LARGE_AREA: f64 = (1 << 22) as f64;
/// Moving so many cells to the GPU would take longer than waiting for its shaders.
pub(super) const HUGE_AREA: u64 = 1 << 29;

/// The time to move each cell of the area that has any between the CPU and the GPU, and between
/// either and HashLife.
pub(super) const COPYING_A_CELL: f64 = 5e-10;
pub(super) const HASHING_A_CELL: f64 = 2e-9;
/// The time to open a device and compile a rule's shaders.
pub(super) const PREPARING_THE_GPU: f64 = 0.5;

/// How fast an engine steps Life.
struct Speed {
    updates_a_second: f64,
    /// The time that a step takes however few cells are awake.
    latency: f64,
    /// The most generations in a step.
    longest_step: f64,
    /// Loading and storing the cells takes as long as so many generations.
    overhead: f64,
}

const GPU: Speed =
    Speed { updates_a_second: 1e12, latency: 1.5e-4, longest_step: 16.0, overhead: 6.0 };
const CPU_CORE: Speed =
    Speed { updates_a_second: 1e11, latency: 1e-6, longest_step: 8.0, overhead: 3.0 };

/// What an update of one cell costs, as a multiple of the cost under Life.
fn cell_cost(rule: &Rule) -> f64 {
    match rule.family() {
        _ if rule.is_life() => 1.0,
        Family::LocalRule(_) => 4.0,
        Family::Marked(marked) if marked.marks == Marks::History => 6.0,
        Family::Table(_) if rule.states() <= 4 => 8.0,
        Family::Marked(_) | Family::Table(_) | Family::LargerThanLife(_) => 32.0,
    }
}

/// Whether chaos over this `area` is large enough to belong on a real GPU.
pub(super) fn suits_the_gpu(rule: &Rule, area: u64) -> bool {
    EngineKind::Gpu.can_run(rule) && area as f64 * cell_cost(rule) >= LARGE_AREA
}

/// The time for one generation of an `area` on the GPU or else the CPU, in steps up to this long.
pub(super) fn generation_cost(kind: EngineKind, rule: &Rule, area: u64, longest_step: u64) -> f64 {
    let work = area as f64 * cell_cost(rule);
    let (speed, shares) = match kind {
        EngineKind::Gpu => (GPU, 1.0),
        _ => (CPU_CORE, (work / 1e6).clamp(1.0, rayon::current_num_threads() as f64)),
    };
    let length = speed.longest_step.min(longest_step as f64);
    (speed.latency + work / shares * (length + speed.overhead) / speed.updates_a_second) / length
}
