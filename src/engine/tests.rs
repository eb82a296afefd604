//! Helpers for the tests of the engine, and of all that is built on it.

pub use super::gpu::tests::{
    Timing, VsyncModel, assert_translates, assert_valid_spirv, engine, use_up_memory,
};
use super::*;
use crate::cells::{Cells, Region};
use crate::geometry::{Point, Rect};
use crate::gpu::{AdapterChoice, Bytes};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;

pub const EVERY_GRID: [&str; 14] = [
    "",
    ":P131,50",
    ":T131,50",
    ":T131+7,50",
    ":T131,50-30",
    ":T131,0",
    ":T0,50",
    ":P0,50",
    ":K131*,50",
    ":K131,50*",
    ":K130*+1,50",
    ":K131,50*+1",
    ":C131,50",
    ":S131",
];

pub const EVERY_ENGINE: [EngineChoice; 3] =
    [EngineChoice::Gpu, EngineChoice::Cpu, EngineChoice::HashLife];

/// The same engine, with bands only one tile high if `tiny` is set.
pub fn with_tiny_bands(mut engine: GpuEngine, tiny: bool) -> GpuEngine {
    if tiny {
        engine.gpu.limits.band = Bytes(1);
    }
    engine
}

pub fn engines(choice: EngineChoice) -> Engines {
    Engines::with(&engine(), choice)
}

/// Engines that open no adapter unless they are asked to.
pub fn without_gpu(choice: EngineChoice) -> Engines {
    Engines::new(AdapterChoice::default(), choice)
}

pub fn no_progress() -> Progress {
    Progress::default()
}

pub fn rule(text: &str) -> Rule {
    text.parse().unwrap_or_else(|error| panic!("{error}"))
}

/// Cells in every state of the rule, over all of its grid or a patch of an unbounded axis.
pub fn random_cells(rule: &Rule, seed: u64) -> Cells {
    use rand::{RngExt, SeedableRng};
    let mut random = rand::rngs::StdRng::seed_from_u64(seed);
    let area = Rect::centred(rule.topology().size().map(|side| if side == 0 { 41 } else { side }));
    let mut state = || match random.random_range(0..10) {
        2..4 if rule.legend().is_some() => random.random_range(0..rule.states()) as u8,
        0..4 => 1,
        4 => random.random_range(0..rule.states()) as u8,
        _ => 0,
    };
    area.cells().map(|cell| (cell, state())).collect()
}

pub fn cells_of(text: &str, corner: (i64, i64)) -> Cells {
    let mut cells = listed(text.parse::<Pattern>().unwrap().cells);
    cells.translate(corner.into());
    cells
}

pub fn listed(region: Region) -> Cells {
    region.into_listed(&no_progress()).unwrap()
}

/// Panics with the first cells that differ.
#[track_caller]
pub fn assert_same(found: &Cells, expected: &Cells, context: impl std::fmt::Display) {
    if found != expected {
        let either = found.to_vec().into_iter().chain(expected.to_vec()).map(|(cell, _)| cell);
        let wrong: Vec<_> = either.filter(|&cell| found.get(cell) != expected.get(cell)).collect();
        let describe = |&c: &Point| format!("{c}: {} for {}", found.get(c), expected.get(c));
        let first: Vec<String> = wrong.iter().take(8).map(describe).collect();
        panic!("{context}: {} differences, among them {first:?}\nfound {found:?}", wrong.len());
    }
}

/// A universe, and the cells that the reference says it should hold.
pub struct CheckedUniverse {
    pub universe: Universe,
    pub expected: Cells,
}

impl CheckedUniverse {
    pub fn new(engines: impl Into<Engines>, rule: &Rule, cells: Cells) -> Self {
        let snapshot = Snapshot::of_cells(rule.clone(), 0, cells.clone());
        let universe = Universe::restore(engines, &snapshot, &no_progress()).unwrap();
        Self { universe, expected: cells }
    }

    pub fn apply(&mut self, edit: Edit) {
        self.universe.apply(&[edit], &no_progress()).unwrap();
    }

    /// Starts a step and breaks it off at the first chance, which may leave it half done.
    pub fn step_in_part(&mut self) {
        let generation = self.universe.generation();
        let pace = Pace { longest_step: 1, portion: std::time::Duration::ZERO, ..Pace::FASTEST };
        self.universe.advance(generation + 1, pace, &no_progress()).unwrap();
        let done = self.universe.generation() - generation;
        self.expected = reference::run(&self.expected, self.universe.rule(), generation, done);
    }

    #[track_caller]
    pub fn step(&mut self, generations: u64) {
        let rule = self.universe.rule();
        let generation = self.universe.generation();
        self.expected = reference::run(&self.expected, rule, generation, generations);
        self.universe.step(generations).unwrap();
        self.check();
    }

    #[track_caller]
    pub fn check(&mut self) {
        let found = self.universe.cells(&no_progress()).unwrap();
        assert_same(&found, &self.expected, format_args!("{:?}", self.universe));
        let extent = Extent { population: found.population().into(), bounds: found.bounds() };
        assert_eq!(self.universe.extent().unwrap(), extent, "{:?}", self.universe);
        let has_marks = self.universe.rule().marks().is_some();
        let is_live = |&(_, state): &(Point, u8)| !has_marks || state % 2 == 1;
        let live: Cells = found.to_vec().into_iter().filter(is_live).collect();
        assert_eq!(self.universe.population().unwrap(), live.population());
        assert_eq!(self.universe.bounds().unwrap(), live.bounds());
        if let Some(bounds) = live.bounds() {
            let part = Rect::new(bounds.min() + bounds.size() / 3, bounds.size() / 2 + 1);
            let counted = self.universe.population_within(part).unwrap();
            assert_eq!(counted, live.part(part).population().into(), "within {part:?}");
        }
    }
}
