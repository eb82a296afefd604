//! Checks HashLife against the reference stepper, and at its limits of memory and coordinates.

use proptest::prelude::*;

use super::HashLifeUniverse;
use super::workers::WorkerConfig;
use crate::cells::Cells;
use crate::engine::simd::instruction_sets;
use crate::engine::tests::*;
use crate::engine::{Edit, EngineChoice, EngineError, Fill, Pace, Snapshot, Universe};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::gpu::Bytes;
use crate::rule::Rule;
use crate::rule::random_tables::{matched_rule, table_rule, table_section};
use crate::rule::strategies::*;
use crate::{library, reference};

fn rules() -> impl Strategy<Value = Rule> {
    let named = prop_oneof![
        Just("B3/S23".into()),
        marked(),
        "WireWorld|Hutton32",
        totalistic(),
        isotropic(),
        isotropic_hexagonal(),
        map(),
        generations()
    ];
    prop_oneof![
        6 => named.prop_map(|text| rule(&text)),
        2 => table_section().prop_map(|text| table_rule(&text, "")),
        1 => table_section().prop_filter_map("it is a tree", |text| matched_rule(&text, "")),
    ]
}

/// More threads than cores, on even the smallest leap.
fn many_threads() -> WorkerConfig {
    WorkerConfig { threads: 5, nodes_per_thread: 1, ..WorkerConfig::default() }
}

fn hashlife(
    rule: &Rule,
    cells: &Cells,
    max_memory: Option<Bytes>,
    config: WorkerConfig,
) -> HashLifeUniverse {
    let mut universe = HashLifeUniverse::with_config(config, rule, max_memory);
    universe.load(&Snapshot::of_cells(rule.clone(), 0, cells.clone()), &no_progress()).unwrap();
    universe
}

/// Runs to `goal`, and returns the most bytes that the store held between two portions.
fn run_to(universe: &mut HashLifeUniverse, goal: u64) -> u64 {
    let mut peak = 0;
    while universe.generation() < goal {
        universe.advance(goal, SHORTEST_PORTIONS, &no_progress()).unwrap();
        peak = peak.max(universe.bytes());
    }
    peak
}

/// A universe that must stay in HashLife, with no other engine to fall back on.
fn only_hashlife(snapshot: impl Into<Snapshot>) -> Universe {
    restored(without_gpu(EngineChoice::HashLife, None), &snapshot.into())
}

proptest! {
    #![proptest_config(seeded(112))]

    #[test]
    fn hashlife_equals_the_reference_on_every_instruction_set_and_with_little_memory(
        rule in rules(),
        steps in prop::collection::vec(prop_oneof![1..9_u64, 9..40_u64], 1..4),
        place in [-99..99_i64, -99..99_i64],
        seed: u64,
    ) {
        let mut expected = random_cells(&rule, seed);
        expected.translate(place.into());
        // The tight limit is hardly more than the cells themselves will take.
        let leaves = (steps.iter().sum::<u64>() / 8 + 5).pow(2);
        let tight = Bytes(40_000 + leaves * (200 + 100 * u64::from(rule.planes())));
        let mut universes = Vec::new();
        for (_, instruction_set) in instruction_sets() {
            let config = WorkerConfig { instruction_set, ..WorkerConfig::default() };
            universes.push(hashlife(&rule, &expected, None, config));
        }
        for config in [WorkerConfig::default(), many_threads()] {
            universes.push(hashlife(&rule, &expected, Some(tight), config));
        }
        let mut generation = 0;
        for step in steps {
            expected = reference::run(&expected, &rule, generation, step);
            generation += step;
            for (n, universe) in universes.iter_mut().enumerate() {
                universe.start_with_leaps_of(step);
                run_to(universe, generation);
                let cells = listed(universe.read(Rect::PLANE));
                assert_same(&cells, &expected, format_args!("{rule}, universe {n}"));
            }
        }
    }
}

#[test]
fn a_long_run_keeps_within_a_small_part_of_the_memory_that_it_could_use() {
    let acorn = cells_of(ACORN, (0, 0));
    let limit = Bytes(150_000);
    let mut free = hashlife(&Rule::default(), &acorn, None, WorkerConfig::default());
    let mut tight = hashlife(&Rule::default(), &acorn, Some(limit), WorkerConfig::default());
    let [unlimited, limited] = [&mut free, &mut tight].map(|universe| run_to(universe, 6000));
    assert!(limited <= limit.0 && unlimited > 10 * limit.0, "{limited} and {unlimited} bytes");
    assert_eq!(tight.extent().population, 633);
    assert_eq!(tight.read(Rect::PLANE), free.read(Rect::PLANE));
}

#[test]
fn racing_threads_give_the_same_cells_as_one_thread() {
    for rule in ["B3/S23:T300,300", "345/2/4:T100,100"].map(rule) {
        let cells = random_cells(&rule, 1);
        let rule = rule.unbounded();
        let one_thread = WorkerConfig { threads: 1, ..WorkerConfig::default() };
        let [alone, together] = [one_thread, many_threads()].map(|config| {
            let mut universe = hashlife(&rule, &cells, Some(Bytes::mib(4)), config);
            while universe.generation() < 500 {
                universe.advance(500, Pace::FASTEST, &no_progress()).unwrap();
            }
            universe.read(Rect::PLANE)
        });
        assert!(alone.population() > 0, "{rule} died out");
        assert_eq!(together, alone);
    }
}

#[test]
fn a_pattern_that_outgrows_the_memory_stays_whole() {
    let engines = without_gpu(EngineChoice::HashLife, Some(Bytes(60_000)));
    let (error, reached) = run_until_failure(engines, "B2/S", cells_of("2o$2bo$o!", (0, 0)));
    let EngineError::Outgrown { generation, .. } = error else { panic!("{error}") };
    assert_eq!(generation, reached);
}

#[test]
fn a_leap_can_be_cancelled_halfway_and_resumed() {
    let acorn = cells_of(ACORN, (0, 0));
    let mut universe = hashlife(&Rule::default(), &acorn, None, WorkerConfig::default());
    universe.start_with_leaps_of(8192);
    (0..20).for_each(|_| _ = universe.advance(8192, SHORTEST_PORTIONS, &no_progress()).unwrap());
    let cancelled = no_progress();
    cancelled.cancel();
    let result = universe.advance(8192, Pace::FASTEST, &cancelled);
    assert!(matches!(result, Err(EngineError::Cancelled(_))));
    assert!(universe.generation() == 0 && (1..8192).contains(&universe.partial_generations()));
    assert_same(&listed(universe.read(Rect::PLANE)), &acorn, "in the middle");
    run_to(&mut universe, 8192);
    assert_eq!(universe.extent().population, 633);
}

#[test]
fn a_glider_stops_whole_at_the_edge_of_the_plane() {
    for (glider, direction) in [(GLIDER, 1), ("3o$o$bo!", -1)] {
        let start = cells_of(glider, (0, 0));
        let mut universe = only_hashlife(snapshot("B3/S23", start.clone()));
        let error = universe.run_to(u64::MAX, &no_progress()).unwrap_err();
        assert!(error.to_string().contains("2^61"), "{error}");
        let generation = universe.generation();
        let mut expected = reference::run(&start, &Rule::default(), 0, generation % 4);
        expected.translate(Point::splat(direction * (generation / 4) as i64));
        assert_same(&all_cells(&universe), &expected, error);
        let bounds = expected.bounds().unwrap();
        let furthest = bounds.min().abs().max((bounds.end() - 1).abs());
        assert_eq!(furthest.max_element(), MAX_COORDINATE);
    }
}

#[test]
fn a_gun_and_a_pulsar_reach_the_furthest_generations() {
    let named = |name| only_hashlife(library::find(name).unwrap().pattern());
    let mut gun = named("gosper-glider-gun");
    let periods = 10_u64.pow(17);
    let first = gun.population().unwrap();
    gun.step(30 * periods).unwrap();
    assert_eq!(gun.population().unwrap(), first + 5 * periods);

    let mut pulsar = named("pulsar");
    let start = all_cells(&pulsar);
    pulsar.step(u64::MAX).unwrap();
    assert_eq!(all_cells(&pulsar), start);
    assert!(pulsar.step(1).is_err());
}

#[test]
fn populations_are_exact_past_two_to_the_64() {
    let mut universe = only_hashlife(snapshot("B3/S012345678", Cells::default()));
    let side = 1 << 40;
    let fill = Edit::Fill(Rect::centred(Point::splat(side)), Fill::Invert);
    universe.apply(&[fill], &no_progress()).unwrap();
    universe.step(1).unwrap();
    // Each side gains a row, less its two ends.
    let side = side as u128;
    assert_eq!(universe.exact_population().unwrap(), side * side + 4 * (side - 2));
    assert!(universe.population().unwrap_err().to_string().contains("exact_population"));
}
