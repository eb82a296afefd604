//! Tests that tiles sleep and wake when they should, and that an unbounded grid grows in time.

use std::time::Duration;

use super::*;

const OBJECTS: [&str; 6] = [GLIDER, GLIDER, "bo2bo$o$o3bo$4o!", "3o!", "2o$2o!", R_PENTOMINO];

fn awake_tiles(universe: &mut Universe) -> u32 {
    grid_of(universe).scheduler.pieces_and_in_flight().0
}

/// Something that happens to a universe. An `Interrupt` submits `portions` portions of `micros`
/// microseconds each and does not wait for them, which often leaves the last step unfinished.
#[derive(Clone, Debug)]
enum TestEvent {
    Run(u64),
    Interrupt { portions: u32, micros: u64, longest_step: u64 },
    Place { object: usize, turn: usize, x: i64, y: i64, mode: StampMode },
    Rule(&'static str),
}

fn event() -> impl Strategy<Value = TestEvent> {
    // Most objects start near a border of a tile or of the grid.
    let near = |pitch: i64| (-1..3_i64, -8..8_i64).prop_map(move |(n, by)| n * pitch + by);
    let mode = prop_oneof![5 => Just(StampMode::Draw), 1 => Just(StampMode::Erase)];
    let place = (0..OBJECTS.len(), 0..8_usize, near(128), near(24), mode);
    let interrupt = (1..9_u32, 0..400_u64, 1..5_u64);
    let rules = vec!["B3/S23", "B36/S23", "B3/S12345", "B013/S23", "23/3/3"];
    prop_oneof![
        3 => (1..70_u64).prop_map(TestEvent::Run),
        1 => Just(TestEvent::Run(1)),
        2 => interrupt.prop_map(|(portions, micros, longest_step)| {
            TestEvent::Interrupt { portions, micros, longest_step }
        }),
        4 => place.prop_map(|(object, turn, x, y, mode)| TestEvent::Place { object, turn, x, y, mode }),
        1 => prop::sample::select(rules).prop_map(TestEvent::Rule),
    ]
}

fn apply(checked: &mut CheckedUniverse, event: TestEvent) {
    let topology = checked.universe.rule().topology();
    match event {
        TestEvent::Run(generations) => checked.step(generations),
        TestEvent::Interrupt { portions, micros, longest_step } => {
            let portion = Duration::from_micros(micros);
            checked.advance(24, portions, Pace { portion, longest_step, ..Pace::FASTEST });
        }
        TestEvent::Place { object, turn, x, y, mode } => {
            let turn = Orientation::all().nth(turn).unwrap();
            let size = topology.size().map(|side| if side == 0 { 300 } else { side });
            let place = |cell| {
                (turn.apply(cell, Point::splat(5)) + Point::new(x, y)).rem_euclid(size) - size / 2
            };
            let object = cells_of(OBJECTS[object], (0, 0)).to_vec().into_iter();
            let cells: Cells = object.map(|(cell, state)| (place(cell), state)).collect();
            checked.apply(Edit::Stamp(&cells.clone().into(), mode));
            for (cell, _) in cells.to_vec() {
                checked.expected.set(cell, u8::from(mode == StampMode::Draw));
            }
        }
        TestEvent::Rule(text) => {
            let rule = Rule::parse_on(text, topology, &Default::default()).unwrap();
            checked.universe.set_rule(&rule, &no_progress()).unwrap();
            let fits = |state| u16::from(state) < rule.states();
            checked.expected.map_states(|state| if fits(state) { state } else { 0 });
        }
    }
    checked.check();
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn sparse_patterns_through_edits_rules_and_step_lengths(
        grid in prop_oneof![strategies::grid(), (256..262, 72..78).prop_map(|(w, h)| format!(":T{w},{h}"))],
        tiny_bands: bool,
        events in prop::collection::vec(event(), 5..25),
    ) {
        let engine = with_tiny_bands(engine(), tiny_bands);
        let life = rule(&format!("B3/S23{grid}"));
        let mut checked = CheckedUniverse::new(&engine, &life, Cells::default());
        events.into_iter().for_each(|event| apply(&mut checked, event));
    }
}

/// A ship at the speed of light uses all of a step's reach, even across a narrow last tile.
#[test]
fn the_fastest_ships_lap_a_ragged_torus() {
    let engine = engine_with_default_shape();
    let height = 2 * i64::from(engine.shape().tile_rows()) + 3;
    let rule = rule(&format!("B2/S:T387,{height}"));
    for turn in Orientation::all() {
        let ship = cells_of("b2o$o2bo!", (0, 0)).to_vec().into_iter();
        let ship: Cells =
            ship.map(|(cell, state)| (turn.apply(cell, Point::splat(4)), state)).collect();
        let mut checked = CheckedUniverse::new(&with_tiny_bands(engine.clone(), true), &rule, ship);
        let lap = if turn.transpose { 387 } else { height as u64 };
        checked.universe.step(16 * lap).unwrap();
        checked.check();
    }
}

fn blinker_and_block(rule_text: &str) -> CheckedUniverse {
    CheckedUniverse::new(&engine(), &rule(rule_text), cells_of("3o5b2o$8b2o!", (-3, 7)))
}

#[test]
fn still_lifes_and_blinkers_sleep_and_a_glider_wakes_few_tiles() {
    let mut checked = blinker_and_block("B3/S23:T2048,2048");
    checked.universe.step(64).unwrap();
    assert_eq!(awake_tiles(&mut checked.universe), 0);
    checked.universe.step(1_000_000_000_000).unwrap();
    checked.check();
    checked.apply(Edit::Stamp(&glider_at(100, 100).into(), StampMode::Draw));
    checked.universe.step(640).unwrap();
    assert!((1..=4).contains(&awake_tiles(&mut checked.universe)));
}

#[test]
fn catching_up_in_steps_of_one_length_wakes_nothing() {
    let mut checked = blinker_and_block("B3/S23:T512,512");
    let pace = Pace { longest_step: 2, ..Pace::FASTEST };
    let mut run = |generations| {
        let goal = checked.universe.generation() + generations;
        while checked.universe.generation() < goal {
            checked.universe.advance(goal, pace, &no_progress()).unwrap();
        }
        checked.universe.observer().version
    };
    let asleep = run(8);
    assert_eq!([2, 6, 4, 2].map(run), [asleep; 4], "no step was submitted");
    checked.check();
}

#[test]
fn two_submissions_stay_in_flight_until_the_goal() {
    let rule = rule("B3/S23:T300,200");
    let mut checked = CheckedUniverse::random(&engine(), &rule, 3);
    let mut in_flight = Vec::new();
    // A shorter last step would wait for the others, so the goal is a whole number of steps.
    let goal = 3 * grid_of(&mut checked.universe).scheduler.longest_step();
    while checked.universe.generation() < goal {
        checked.universe.advance(goal, SHORTEST_PORTIONS, &no_progress()).unwrap();
        in_flight.push(grid_of(&mut checked.universe).scheduler.pieces_and_in_flight().1);
    }
    in_flight.dedup();
    assert_eq!(in_flight, [1, 2, 0]);
    checked.expected = reference::run(&checked.expected, &rule, 0, goal);
    checked.check();
}

#[test]
fn the_grid_follows_a_lone_spaceship_without_growing() {
    let mut checked = CheckedUniverse::new(&engine(), &Rule::default(), glider_at(0, 0));
    let before = checked.universe.loose_bounds();
    checked.universe.step(12_000).unwrap();
    checked.expected.translate(Point::splat(3000));
    checked.check();
    assert!(checked.universe.loose_bounds().area() <= 2 * before.area());
}

#[test]
fn growth_at_the_speed_of_light_loses_no_cell() {
    let cell = cells_of("o!", (0, 0));
    let mut checked = CheckedUniverse::new(&banded_engine(), &rule("B123/S:T0,5"), cell);
    checked.step(1500);
    assert_eq!(checked.expected.bounds().unwrap().width, 3001);
}

#[test]
fn without_memory_to_grow_it_stops_with_the_pattern_whole() {
    let engine = engine_with_limit(Bytes::mib(1));
    let both = |by| overlaid(cells_of("3o$o$bo!", (-9 - by, -9 - by)), glider_at(9 + by, 9 + by));
    let mut checked = CheckedUniverse::new(&engine, &Rule::default(), both(0));
    let error = checked.universe.step(100_000).unwrap_err().to_string();
    let reached = checked.universe.generation();
    assert!(reached > 1000, "{error}");
    assert!(error.contains(&format!("generation {reached} with the pattern whole")), "{error}");
    checked.expected = both(reached as i64 / 4);
    checked.check();
}

/// Tuning ends in the background, and the grid takes the tuned shape when it is next reallocated.
#[test]
fn a_new_grid_may_bring_a_shorter_stride() {
    let engine = engine_with_default_shape();
    let ships = (0..100).flat_map(|n| cells_of("b2o$o2bo!", (8 * n, -n)).to_vec()).collect();
    let mut checked = CheckedUniverse::new(&engine, &rule("B2/S"), ships);
    let stride = checked.universe.stride();
    engine.adopt(small_shape(&engine.gpu));
    checked.universe.step(1600).unwrap();
    assert!(checked.universe.stride() < stride);
    checked.expected.translate(Point::new(0, -1600));
    checked.check();
}
