//! Helpers for the tests of the engine, and of all that is built on it.

use std::time::Duration;

pub use super::gpu::tests::{
    Timing, VsyncModel, assert_translates, assert_valid_spirv, engine, engine_on, use_up_memory,
};
use super::*;
use crate::cells::{Cells, Region};
use crate::geometry::{Point, Rect};
use crate::gpu::{AdapterChoice, Bytes};
use crate::pattern::Pattern;
use crate::progress::Progress;
use crate::reference;
use crate::rule::Rule;
pub use crate::rule::strategies::rule;

pub const GLIDER: &str = "bo$2bo$3o!";
pub const R_PENTOMINO: &str = "b2o$2o$bo!";
pub const ACORN: &str = "bo$3bo$2o2b3o!";

/// A pace that interrupts the work at the first chance.
pub const SHORTEST_PORTIONS: Pace = Pace { portion: Duration::ZERO, ..Pace::FASTEST };

/// A rule of each family whose neighbourhood fits in 3×3 cells.
pub const FAMILIES_OF_RANGE_ONE: [&str; 8] = [
    "B3/S23",
    "B013/S23",
    "B2/S34H",
    "MAPARYXfg",
    "345/2/4",
    "LifeHistory",
    "WireWorld",
    "Hutton32",
];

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

pub fn engine_with_limit(max_memory: Bytes) -> GpuEngine {
    let mut engine = engine();
    engine.gpu.limits.max_memory = Some(max_memory);
    engine
}

pub fn engines(choice: EngineChoice) -> Engines {
    Engines::with(&engine(), choice)
}

pub fn engines_with_bands(choice: EngineChoice, tiny_bands: bool) -> Engines {
    Engines::with(&with_tiny_bands(engine(), tiny_bands), choice)
}

/// Engines that open no adapter unless they are asked to.
pub fn without_gpu(choice: EngineChoice, max_memory: Option<Bytes>) -> Engines {
    Engines::new(AdapterChoice { name: None, max_memory }, choice)
}

pub fn no_progress() -> Progress {
    Progress::default()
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

pub fn glider_at(x: i64, y: i64) -> Cells {
    cells_of(GLIDER, (x, y))
}

pub fn overlaid(mut under: Cells, over: Cells) -> Cells {
    under.overlay(&over);
    under
}

/// The cells at generation 0 of a rule.
pub fn snapshot(rule_text: &str, cells: Cells) -> Snapshot {
    Snapshot::of_cells(rule(rule_text), 0, cells)
}

pub fn random_snapshot(rule_text: &str) -> Snapshot {
    snapshot(rule_text, random_cells(&rule(rule_text), 1))
}

pub fn listed(region: Region) -> Cells {
    region.into_listed(&no_progress()).unwrap()
}

pub fn restored(engines: impl Into<Engines>, snapshot: &Snapshot) -> Universe {
    Universe::restore(engines, snapshot, &no_progress()).unwrap()
}

pub fn all_cells(universe: &Universe) -> Cells {
    universe.cells(&no_progress()).unwrap()
}

pub fn extent_of(cells: &Cells) -> Extent {
    Extent { population: cells.population().into(), bounds: cells.bounds() }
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

/// Steps random cells on a bounded grid once, and compares a sample of them with the reference,
/// whose cost for each cell grows with the square of the range.
pub fn check_sample_of_one_step(engines: impl Into<Engines>, rule: &Rule) {
    let CheckedUniverse { mut universe, expected: before } =
        CheckedUniverse::random(engines, rule, 5);
    universe.step(1).unwrap();
    let after = all_cells(&universe);
    let grid = rule.topology().extent();
    let reached = grid.expanded(Point::splat(rule.range().into()));
    let board = reference::Board::new(rule, reached, |cell| before.get(cell));
    let sample = || grid.cells().step_by(1009);
    let next_state = |cell| reference::next_state(rule, 0, cell, |at| board.get(at));
    let expected: Vec<u8> = sample().map(next_state).collect();
    let found: Vec<u8> = sample().map(|cell| after.get(cell)).collect();
    assert_eq!(found, expected, "{rule}");
    assert!(expected.contains(&0) && expected.contains(&1), "{rule} tests nothing");
}

/// Runs `start` until the engine fails, and checks that the cells are whole. Returns the error and
/// the generation reached.
pub fn run_until_failure(engines: Engines, rule_text: &str, start: Cells) -> (EngineError, u64) {
    let mut universe = restored(engines, &snapshot(rule_text, start.clone()));
    let error = universe.run_to(10_000, &no_progress()).unwrap_err();
    let expected = reference::run(&start, &rule(rule_text), 0, universe.generation());
    assert_same(&all_cells(&universe), &expected, &error);
    (error, universe.generation())
}

/// A universe, and the cells that the reference says it should hold.
pub struct CheckedUniverse {
    pub universe: Universe,
    pub expected: Cells,
}

impl CheckedUniverse {
    pub fn new(engines: impl Into<Engines>, rule: &Rule, cells: Cells) -> Self {
        let universe = restored(engines, &Snapshot::of_cells(rule.clone(), 0, cells.clone()));
        Self { universe, expected: cells }
    }

    /// Starts from [`random_cells`].
    pub fn random(engines: impl Into<Engines>, rule: &Rule, seed: u64) -> Self {
        Self::new(engines, rule, random_cells(rule, seed))
    }

    pub fn apply(&mut self, edit: Edit) {
        self.universe.apply(&[edit], &no_progress()).unwrap();
    }

    /// Starts a step and breaks it off at the first chance, which may leave it half done.
    pub fn step_in_part(&mut self) {
        self.advance(1, 1, Pace { longest_step: 1, ..SHORTEST_PORTIONS });
    }

    /// Does `portions` portions of the work of the next `generations`, however far that gets.
    pub fn advance(&mut self, generations: u64, portions: u32, pace: Pace) {
        let before = self.universe.generation();
        for _ in 0..portions {
            self.universe.advance(before + generations, pace, &no_progress()).unwrap();
        }
        let done = self.universe.generation() - before;
        self.expected = reference::run(&self.expected, self.universe.rule(), before, done);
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
        let found = all_cells(&self.universe);
        assert_same(&found, &self.expected, format_args!("{:?}", self.universe));
        assert_eq!(self.universe.extent().unwrap(), extent_of(&found), "{:?}", self.universe);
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
