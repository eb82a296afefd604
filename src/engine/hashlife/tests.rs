//! HashLife against the reference, and at its limits.

use std::time::Duration;

use proptest::prelude::*;

use super::HashLifeUniverse;
use super::workers::Cpu;
use crate::cells::Cells;
use crate::engine::simd::instruction_sets;
use crate::engine::tests::{assert_same, cells_of, listed, quietly, random_cells, rule};
use crate::engine::{Edit, EngineChoice, EngineError, Engines, Fill, Pace, Snapshot, Universe};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::gpu::{Bytes, Choice};
use crate::rule::Rule;
use crate::rule::random_tables::{matched_rule, table_rule, table_section};
use crate::rule::strategies::{
    generations, isotropic, isotropic_hexagonal, map, marked, seeded, totalistic,
};
use crate::{library, reference};

const GLIDER: &str = "bo$2bo$3o!";
/// Every leap is broken off at its first look at the clock.
const IN_PIECES: Pace = Pace { portion: Duration::ZERO, ..Pace::FASTEST };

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
fn crowded() -> Cpu {
    Cpu { threads: 5, nodes_per_thread: 1, ..Cpu::default() }
}

/// This CPU with each of its instruction sets.
fn cpus() -> Vec<Cpu> {
    instruction_sets()
        .into_iter()
        .map(|(_, instruction_set)| Cpu { instruction_set, ..Cpu::default() })
        .collect()
}

fn hashlife(rule: &Rule, cells: &Cells, max_memory: Option<Bytes>, cpu: Cpu) -> HashLifeUniverse {
    let mut universe = HashLifeUniverse::on(cpu, rule, max_memory);
    universe.load(&Snapshot::of_cells(rule.clone(), 0, cells.clone()), &quietly()).unwrap();
    universe
}

/// Returns the most memory that it had between two portions.
fn run_to(universe: &mut HashLifeUniverse, goal: u64) -> u64 {
    let mut most = 0;
    while universe.generation() < goal {
        universe.advance(goal, IN_PIECES, &quietly()).unwrap();
        most = most.max(universe.bytes());
    }
    most
}

/// With no GPU to fall back on.
fn alone(snapshot: impl Into<Snapshot>, max_memory: Option<Bytes>) -> Universe {
    let engines = Engines::new(Choice { name: None, max_memory }, EngineChoice::HashLife);
    Universe::restore(engines, &snapshot.into(), &quietly()).unwrap()
}

proptest! {
    #![proptest_config(seeded(112))]

    #[test]
    fn it_equals_the_reference_on_every_instruction_set_however_little_memory_it_has(
        rule in rules(),
        steps in prop::collection::vec(prop_oneof![1..9_u64, 9..40_u64], 1..4),
        place in [-99..99_i64, -99..99_i64],
        seed: u64,
    ) {
        let mut expected = random_cells(&rule, seed);
        expected.translate(place.into());
        // Hardly more than the cells themselves will take.
        let leaves = (steps.iter().sum::<u64>() / 8 + 5).pow(2);
        let tight = Bytes(40_000 + leaves * (200 + 100 * u64::from(rule.planes())));
        let mut universes: Vec<_> = cpus().into_iter().map(|cpu| hashlife(&rule, &expected, None, cpu)).collect();
        universes.extend([Cpu::default(), crowded()].map(|cpu| hashlife(&rule, &expected, Some(tight), cpu)));
        let mut generation = 0;
        for step in steps {
            expected = reference::run(&expected, &rule, generation, step);
            generation += step;
            for (n, universe) in universes.iter_mut().enumerate() {
                universe.start_with_leaps_of(step);
                run_to(universe, generation);
                assert_same(&listed(universe.read(Rect::PLANE)), &expected, format_args!("{rule}, universe {n}"));
            }
        }
    }
}

#[test]
fn a_long_run_keeps_within_a_small_part_of_the_memory_that_it_could_use() {
    let acorn = cells_of("bo$3bo$2o2b3o!", (0, 0));
    let limit = Bytes(150_000);
    let [mut free, mut tight] =
        [None, Some(limit)].map(|most| hashlife(&Rule::default(), &acorn, most, Cpu::default()));
    let [unlimited, limited] = [&mut free, &mut tight].map(|universe| run_to(universe, 6000));
    assert!(limited <= limit.0 && unlimited > 10 * limit.0, "{limited} and {unlimited} bytes");
    assert_eq!(tight.extent().population, 633);
    assert_eq!(tight.read(Rect::PLANE), free.read(Rect::PLANE));
}

#[test]
fn threads_that_race_each_other_give_the_cells_of_one() {
    for rule in ["B3/S23:T300,300", "345/2/4:T100,100"].map(rule) {
        let cells = random_cells(&rule, 1);
        let rule = rule.unbounded();
        let [alone, together] = [Cpu { threads: 1, ..Cpu::default() }, crowded()].map(|cpu| {
            let mut universe = hashlife(&rule, &cells, Some(Bytes::mib(4)), cpu);
            while universe.generation() < 500 {
                universe.advance(500, Pace::FASTEST, &quietly()).unwrap();
            }
            universe.read(Rect::PLANE)
        });
        assert_eq!(together, alone);
    }
}

#[test]
fn a_pattern_that_outgrows_the_memory_stays_whole() {
    let rule = rule("B2/S");
    let start = cells_of("2o$2bo$o!", (0, 0));
    let mut universe =
        alone(Snapshot::of_cells(rule.clone(), 0, start.clone()), Some(Bytes(60_000)));
    let failure = universe.run_to(10_000, &quietly()).unwrap_err();
    assert!(
        matches!(failure, EngineError::Outgrown { generation, .. } if generation == universe.generation()),
        "{failure}"
    );
    let expected = reference::run(&start, &rule, 0, universe.generation());
    assert_same(&universe.cells(&quietly()).unwrap(), &expected, failure);
}

#[test]
fn a_leap_is_cancelled_in_its_middle_and_taken_up_again() {
    let life = Rule::default();
    let acorn = cells_of("bo$3bo$2o2b3o!", (0, 0));
    let mut universe = hashlife(&life, &acorn, None, Cpu::default());
    universe.start_with_leaps_of(8192);
    (0..20).for_each(|_| _ = universe.advance(8192, IN_PIECES, &quietly()).unwrap());
    let cancelled = quietly();
    cancelled.cancel();
    assert!(matches!(
        universe.advance(8192, Pace::FASTEST, &cancelled),
        Err(EngineError::Cancelled(_))
    ));
    assert!(universe.generation() == 0 && (1..8192).contains(&universe.headway()));
    assert_same(&listed(universe.read(Rect::PLANE)), &acorn, "in the middle");
    run_to(&mut universe, 8192);
    assert_eq!(universe.extent().population, 633);
}

#[test]
fn a_glider_stops_whole_at_the_edge_of_the_plane() {
    for (text, way) in [(GLIDER, 1), ("3o$o$bo!", -1)] {
        let start = cells_of(text, (0, 0));
        let mut universe = alone(Snapshot::of_cells(Rule::default(), 0, start.clone()), None);
        let failure = universe.run_to(u64::MAX, &quietly()).unwrap_err();
        assert!(failure.to_string().contains("2^61"), "{failure}");
        let generation = universe.generation();
        let mut expected = reference::run(&start, &Rule::default(), 0, generation % 4);
        expected.translate(Point::splat(way * (generation / 4) as i64));
        assert_same(&universe.cells(&quietly()).unwrap(), &expected, failure);
        let bounds = expected.bounds().unwrap();
        assert_eq!(
            (bounds.min().abs()).max((bounds.end() - 1).abs()).max_element(),
            MAX_COORDINATE
        );
    }
}

#[test]
fn a_gun_and_a_pulsar_reach_the_furthest_generations() {
    let named = |name| alone(library::find(name).unwrap().pattern(), None);
    let mut gun = named("gosper-glider-gun");
    let periods = 10_u64.pow(17);
    let first = gun.population().unwrap();
    gun.step(30 * periods).unwrap();
    assert_eq!(gun.population().unwrap(), first + 5 * periods);

    let (mut pulsar, start) = (named("pulsar"), named("pulsar"));
    pulsar.step(u64::MAX).unwrap();
    assert_eq!(pulsar.cells(&quietly()).unwrap(), start.cells(&quietly()).unwrap());
    assert!(pulsar.step(1).is_err());
}

#[test]
fn populations_are_exact_past_two_to_the_64() {
    let mut universe = alone(Snapshot::of_cells(rule("B3/S012345678"), 0, Cells::default()), None);
    let side = 1 << 40;
    universe
        .apply(&[Edit::Fill(Rect::centred(Point::splat(side)), Fill::Invert)], &quietly())
        .unwrap();
    universe.step(1).unwrap();
    // Each side gains a row, less its two ends.
    let side = side as u128;
    assert_eq!(universe.exact_population().unwrap(), side * side + 4 * (side - 2));
    assert!(universe.population().unwrap_err().to_string().contains("exact_population"));
}
