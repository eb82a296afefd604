//! Tests the CPU engine against the reference, and at the limits of memory and coordinates.

use std::sync::LazyLock;

use proptest::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::CpuUniverse;
use crate::cells::Cells;
use crate::engine::simd::instruction_sets;
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::gpu::Bytes;
use crate::reference;
use crate::rule::Rule;
use crate::rule::random_tables::{matched_rule, table_rule, table_section};
use crate::rule::strategies::{self, seeded, test_random_rules};

/// On the plane, four tiles meet at this cell.
const CORNER: Point = Point::new(120, 128);

/// A pool of one thread, and a pool of more threads than most machines have cores to spare.
static POOLS: LazyLock<[ThreadPool; 2]> = LazyLock::new(|| {
    [1, 7].map(|threads| ThreadPoolBuilder::new().num_threads(threads).build().unwrap())
});

fn cpu(snapshot: &Snapshot) -> CpuUniverse {
    CpuUniverse::restore(snapshot, None, &no_progress()).unwrap()
}

fn only_cpu() -> Engines {
    without_gpu(EngineChoice::Cpu, None)
}

fn run_to(universe: &mut CpuUniverse, goal: u64, pace: Pace) {
    while universe.generation() < goal {
        universe.advance(goal, pace, &no_progress()).unwrap();
    }
}

fn cells(universe: &CpuUniverse) -> Cells {
    universe.read(Rect::PLANE, &no_progress()).unwrap()
}

/// Random cells that fill each bounded axis, and cross a border between tiles on an unbounded one.
fn across_tiles(rule: &Rule, seed: u64) -> Cells {
    let mut cells = random_cells(rule, seed);
    cells.translate(Point::select(rule.topology().bounded_axes(), Point::ZERO, CORNER));
    cells
}

/// Compares the engine with the reference after each of the `runs`, which are given as generations
/// and longest step. Every instruction set runs on one thread, and the widest also on many.
fn check(rule: &Rule, mut expected: Cells, runs: &[(u64, u64)]) {
    let snapshot = Snapshot::of_cells(rule.clone(), 0, expected.clone());
    let sets = instruction_sets();
    let setups = sets.iter().map(|&set| (set, &POOLS[0])).chain([(sets[0], &POOLS[1])]);
    let start = |((name, set), pool)| {
        let mut universe = CpuUniverse::restore_on(set, &snapshot, None, &no_progress()).unwrap();
        universe.work_per_thread = 1.0;
        (universe, name, pool)
    };
    let mut universes: Vec<(_, _, &ThreadPool)> = setups.map(start).collect();
    let mut generation = 0;
    for &(generations, longest_step) in runs {
        expected = reference::run(&expected, rule, generation, generations);
        generation += generations;
        for (universe, name, pool) in &mut universes {
            let pace = Pace { longest_step, ..SHORTEST_PORTIONS };
            pool.install(|| run_to(universe, generation, pace));
            let threads = pool.current_num_threads();
            let context = format!("{rule} at {generation}, {name}, {threads} threads");
            assert_same(&cells(universe), &expected, context);
            assert_eq!(universe.extent(), extent_of(&expected));
        }
    }
}

#[test]
fn each_family_on_each_grid() {
    for family in FAMILIES_OF_RANGE_ONE.into_iter().chain(["R2,C3,M1,S6..11,B5..7,NH"]) {
        for grid in EVERY_GRID {
            let rule = rule(&format!("{family}{grid}"));
            check(&rule, across_tiles(&rule, 1), &[(9, 8)]);
        }
    }
}

#[test]
fn sizes_around_those_of_a_tile() {
    let tiny = [(1, 1), (2, 3)];
    let wide = [(239, 5), (240, 9), (241, 17), (483, 3)];
    let tall = [(3, 255), (9, 256), (5, 257), (2, 515)];
    for (width, height) in tiny.into_iter().chain(wide).chain(tall) {
        for family in ["B3/S23", "B2-a3/S12-k4w", "R1,C0,M0,S2..3,B3..3,NM"] {
            for edges in ['T', 'P', 'C'] {
                let rule = rule(&format!("{family}:{edges}{width},{height}"));
                check(&rule, random_cells(&rule, 2), &[(1, 1), (10, 8)]);
            }
        }
    }
}

/// Only in this test do whole tiles lie inside a grid, and does a Larger than Life strip fill
/// several buffers.
#[test]
fn grids_of_many_tiles() {
    for (text, generations) in
        [("B3/S23:T730,780", 9), ("/2/3:P500,530", 3), ("R2,C0,M1,S7..12,B7..9,NM:T250,270", 8)]
    {
        let rule = rule(text);
        check(&rule, random_cells(&rule, 3), &[(generations, 8)]);
    }
}

fn stamp_mode() -> impl Strategy<Value = StampMode> {
    prop::sample::select(vec![StampMode::Draw, StampMode::Erase, StampMode::Toggle])
}

fn runs() -> impl Strategy<Value = Vec<(u64, u64)>> {
    prop::collection::vec((1..18_u64, prop_oneof![1..9_u64, Just(8)]), 1..3)
}

fn check_random(rule: &Rule, (seed, runs): (u64, Vec<(u64, u64)>)) {
    check(rule, across_tiles(rule, seed), &runs);
}

test_random_rules!(check_random, (any::<u64>(), runs()), stencil_cases: 40, ltl_cases: 16);

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn random_tables_as_trees_and_matched_on_demand(
        section in table_section(), grid in strategies::grid(), seed: u64, runs in runs(),
    ) {
        let compiled = table_rule(&section, &grid);
        let start = across_tiles(&compiled, seed);
        check(&compiled, start.clone(), &runs);
        if let Some(matched) = matched_rule(&section, &grid) {
            check(&matched, start, &[(3, 8)]);
        }
    }

    /// Most of each grid is asleep, so a change that fails to wake its neighbours is noticed.
    #[test]
    fn sparse_cells_wake_what_they_reach_across_every_edge(
        family in prop::sample::select(vec![
            "B3/S23", "B36/S23", "/2/3", "B2-a/S12", "B0123478/S34678", "B026/S1",
            "R2,C0,M0,S5..8,B6..7,NM",
        ]),
        grid in prop::sample::select(vec![
            ":T250,40", ":T30,270", ":T250+9,40", ":T30,270-100", ":P250,40", ":K250*,40",
            ":K250,40*", ":K30*+1,270", ":K30,270*+1", ":C250,40", ":S70",
        ]),
        patches in prop::collection::vec((0..3_i64, 0..3_i64, -12..12_i64, -12..12_i64), 1..4),
        longest_step in prop_oneof![1..8_u64, Just(8)],
        seed: u64,
    ) {
        let rule = rule(&format!("{family}{grid}"));
        let all = random_cells(&rule, seed);
        let grid = rule.topology().extent();
        let mut start = Cells::default();
        for (across, down, x, y) in patches {
            let centre = grid.min() + grid.size() * Point::new(across, down) / 2 + Point::new(x, y);
            start.overlay(&all.part(Rect::centred(Point::splat(9)).translated(centre)));
        }
        check(&rule, start, &[(40, longest_step)]);
    }

    #[test]
    fn edits_in_the_middle_of_a_step_wake_what_they_touch(
        text in prop::sample::select(vec![
            "B3/S23", "345/2/6", "LifeHistory:T250,60", "R2,C0,M0,S5..8,B6..7,NM",
        ]),
        stamps in prop::collection::vec((90..140_i64, -20..20_i64, stamp_mode(), 1..12_u64), 1..4),
        seed: u64,
    ) {
        let rule = rule(text);
        let mut checked = CheckedUniverse::random(only_cpu(), &rule, seed);
        for (x, y, mode, generations) in stamps {
            checked.step_in_part();
            let mut stamp = random_cells(&rule.unbounded(), seed ^ generations);
            stamp.translate(Point::new(x, y));
            checked.apply(Edit::Stamp(&stamp.clone().into(), mode));
            stamp.crop(rule.topology().extent());
            for (cell, state) in stamp.to_vec() {
                let toggles_on = mode == StampMode::Toggle && checked.expected.get(cell) == 0;
                let is_drawn = mode == StampMode::Draw || toggles_on;
                checked.expected.set(cell, if is_drawn { state } else { 0 });
            }
            checked.step(generations);
        }
    }
}

#[test]
fn counts_too_large_for_a_byte_and_for_two() {
    for text in [
        "R9,C0,M0,S150..200,B130..155,NM",
        "R40,C0,M0,S2200..3000,B2000..2180,NC",
        "R165,C0,M0,S47000..60000,B40000..47100,NM",
        "R165,C0,M0,S23500..30000,B20000..23600,NN",
    ] {
        check_sample_of_one_step(only_cpu(), &rule(&format!("{text}:T400,350")));
    }
}

#[test]
fn a_soup_that_burns_down_and_sends_out_gliders_equals_hashlife() {
    let area = Rect::centred(Point::splat(500));
    let soup = Snapshot::of_soup(Rule::default(), area, Soup::new(Density::HALF, 3));
    let [on_the_cpu, in_hashlife] = [EngineChoice::Cpu, EngineChoice::HashLife].map(|choice| {
        let mut universe = restored(without_gpu(choice, None), &soup);
        universe.step(4001).unwrap();
        all_cells(&universe)
    });
    assert_same(&on_the_cpu, &in_hashlife, "a soup");
}

#[test]
fn still_lifes_and_blinkers_sleep_under_larger_than_life_too() {
    for text in ["B3/S23", "B3/S23:T900,900", "LifeSuper", "R1,C0,M0,S2..3,B3..3,NM"] {
        let start = cells_of("3o7b2o$10b2o!", (118, 127));
        let mut universe = cpu(&snapshot(text, start.clone()));
        run_to(&mut universe, 16, Pace::FASTEST);
        assert_eq!(universe.awake_area(), 0, "{text}");
        run_to(&mut universe, 1 << 60, Pace::FASTEST);
        assert_same(&cells(&universe), &reference::run(&start, &rule(text), 0, 16), text);
    }
}

#[test]
fn memory_and_work_follow_the_cells_and_not_their_bounds() {
    let gliders = |by| overlaid(glider_at(by, by), glider_at((1 << 40) + by, -(1 << 50) + by));
    let mut universe = cpu(&snapshot("B3/S23", gliders(0)));
    run_to(&mut universe, 40_000, Pace::FASTEST);
    assert_same(&cells(&universe), &gliders(10_000), "two gliders");
    assert!(universe.occupied_area() <= 8 * 240 * 256 && universe.awake_area() <= 4 * 240 * 40);
}

#[test]
fn a_pattern_that_outgrows_the_memory_stays_whole() {
    let engines = without_gpu(EngineChoice::Cpu, Some(Bytes(30_000)));
    let (error, reached) = run_until_failure(engines, "B2/S", cells_of("2o$2bo$o!", (100, 100)));
    let EngineError::Outgrown { generation, .. } = error else { panic!("{error}") };
    assert!(generation == reached && generation > 0, "{error}");
}

#[test]
fn a_fill_that_does_not_fit_is_refused_and_names_a_size_that_does() {
    let limited = || without_gpu(EngineChoice::Cpu, Some(Bytes::mib(1)));
    let soup = |side| Snapshot::dense_torus(&Rule::default(), side);
    let result = Universe::restore(limited(), &soup(9000), &no_progress());
    let Err(EngineError::TooLarge { fitting_side, .. }) = result else {
        panic!("1 MiB cannot hold two copies of 81 million cells");
    };
    restored(limited(), &soup(fitting_side as u32)).step(9).unwrap();

    let mut universe = restored(limited(), &snapshot("B3/S23", glider_at(0, 0)));
    let edits = [
        Edit::Fill(Rect::centred(Point::splat(9)), Fill::Clear),
        Edit::Fill(Rect::PLANE, Fill::Invert),
    ];
    assert!(matches!(universe.apply(&edits, &no_progress()), Err(EngineError::TooLarge { .. })));
    assert_same(&all_cells(&universe), &glider_at(0, 0), "after the refusal");
}

#[test]
fn a_step_is_cancelled_in_its_middle_and_resumed() {
    let soup = Snapshot::dense_torus(&Rule::default(), 2000);
    let [mut interrupted, mut straight] = [&soup; 2].map(cpu);
    let start = cells(&straight);
    let (_, shared) = interrupted.share();
    POOLS[0].install(|| {
        (0..5).for_each(|_| _ = interrupted.advance(8, SHORTEST_PORTIONS, &no_progress()).unwrap())
    });
    assert!(interrupted.generation() == 0 && (1..8).contains(&interrupted.partial_generations()));
    let cancelled = no_progress();
    cancelled.cancel();
    let result = interrupted.advance(8, Pace::FASTEST, &cancelled);
    assert!(matches!(result, Err(EngineError::Cancelled(_))));
    assert_same(&cells(&interrupted), &start, "in the middle");
    run_to(&mut interrupted, 24, SHORTEST_PORTIONS);
    run_to(&mut straight, 24, Pace::FASTEST);
    assert_same(&cells(&interrupted), &cells(&straight), "afterwards");
    let observed = super::read(&shared, Rect::PLANE, &no_progress()).unwrap();
    assert_same(&observed, &start, "the observer's copy");
}

#[test]
fn a_glider_stops_whole_near_the_edge_of_the_plane() {
    let start = glider_at(MAX_COORDINATE - 900, 0);
    let (error, reached) = run_until_failure(only_cpu(), "B3/S23", start);
    assert!(error.to_string().contains("2^61") && reached > 0, "{error}");
}
