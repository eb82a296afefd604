//! Checks identifying, the census and the atlas on known patterns and on the built-in library.

mod ranges;
mod rewinding;

use super::*;
use crate::cells::Cells;
use crate::engine::tests::*;
use crate::engine::{EngineChoice, Snapshot};
use crate::geometry::Point;
use crate::library::{Behaviour, ENTRIES};
use crate::pattern::Pattern;
use crate::reference;
use crate::rule::Rule;

fn parsed(text: &str) -> Snapshot {
    text.parse::<Pattern>().unwrap().into()
}

/// Identifies a pattern within 300 generations, and checks that the CPU and HashLife agree.
fn identity(start: &Snapshot) -> Identity {
    let [on_the_cpu, in_hashlife] = [EngineChoice::Cpu, EngineChoice::HashLife].map(|choice| {
        identify(&engines(choice), start, WatchLimit::exactly(300), &no_progress()).unwrap()
    });
    assert_eq!(on_the_cpu, in_hashlife);
    on_the_cpu
}

fn default_identity(start: &Snapshot) -> Identity {
    identify(&engines(EngineChoice::Auto), start, DEFAULT_WATCH_LIMIT, &no_progress()).unwrap()
}

/// The census as one line, such as `2 block, 1 glider`.
fn counts(start: &Snapshot) -> String {
    let rows = census(&engines(EngineChoice::Auto), start, &no_progress()).unwrap().rows;
    let rows = rows.iter().map(|row| format!("{} {}", row.places.len(), row.label()));
    Vec::from_iter(rows).join(", ")
}

fn after(start: &Snapshot, generations: u64) -> Snapshot {
    let mut universe = restored(engines(EngineChoice::Auto), start);
    universe.step(generations).unwrap();
    universe.snapshot(&no_progress()).unwrap()
}

#[test]
fn known_patterns_are_identified() {
    for (text, expected) in [
        (GLIDER, "glider: spaceship, period 4, c/4 diagonal, moves (1, 1), xq4_153"),
        (
            "bo2bo$o$o3bo$4o!",
            "lightweight spaceship: spaceship, period 4, c/2 orthogonal, moves (-2, 0), xq4_6frc",
        ),
        ("2o$o!", "block: still life, from generation 1, xs4_33"),
        (
            "10o!",
            "pentadecathlon: oscillator, from generation 2, period 15, heat 22.4, volatility 1.00, xp15_4r4z4r4",
        ),
        ("6bo$2o$bo3b3o!", "dies at generation 130"),
        (R_PENTOMINO, "unknown: no repeat by generation 300"),
        ("x = 2, y = 2, rule = /2/3\n2A$2B!", "spaceship, period 1, c orthogonal, moves (0, -1)"),
        // Against a dead edge a glider is no spaceship: it ends as a block.
        (
            "x = 3, y = 3, rule = B3/S23:P9,9\nbo$2bo$3o!",
            "block: still life, from generation 15, xs4_33",
        ),
    ] {
        assert_eq!(identity(&parsed(text)).to_string(), expected);
    }
}

#[test]
fn marks_are_ignored_but_walls_are_not() {
    let glider = parsed("x = 0, y = 0, rule = LifeHistory\n.A2B$2.C$AEA.D!");
    assert_eq!(identity(&glider), identity(&parsed(GLIDER)));
    let crushed = parsed("x = 0, y = 0, rule = LifeHistory\n2A$2AF!");
    assert_eq!(identity(&crushed), Identity::Dies { generation: 2 });
    let both = parsed("x = 0, y = 0, rule = LifeSuper\n2A9.2M9.F$2AF8.2M2B!");
    assert_eq!(counts(&both), "1 block, 1 unclassified");
}

#[test]
fn an_envelope_is_no_growth_even_where_there_are_walls() {
    for rule in ["LifeHistory", "LifeSuper"] {
        let start = parsed(&format!("x = 9, y = 9, rule = {rule}\nF6$7.A$8.A$6.3A!"));
        assert_eq!(identity(&start).to_string(), "settles at generation 0; emits 1 × glider");
    }
}

#[test]
fn a_census_knows_long_periods_and_names_no_part_of_what_it_cannot_classify() {
    assert_eq!(counts(&parsed("xp66_52zwc13/b2-ak3ais12a")), "1 xp66_52zwc13");
    // A glider is about to hit a block, far from a blinker.
    assert_eq!(counts(&parsed("bo$2bo$3o4$6b2o$6b2o60$3o!")), "1 blinker, 1 unclassified");
}

#[test]
fn the_r_pentomino_leaves_its_known_ash() {
    let ash = after(&parsed(R_PENTOMINO), 1103);
    assert_eq!(counts(&ash), "8 block, 6 glider, 4 blinker, 4 beehive, 1 boat, 1 ship, 1 loaf");
}

#[test]
fn objects_are_split_only_where_they_are_independent() {
    assert_eq!(counts(&parsed("2ob2o$2ob2o!")), "2 block");
    assert_eq!(counts(&parsed("2o$o2bo$2b2o!")), "1 aircraft carrier");
    assert_eq!(counts(&parsed("b2o$2o$bo40$2o$2o!")), "1 block, 1 unclassified");
    for (code, name, period) in [
        ("xp2_318c", "beacon", 2),
        ("xp15_4r4z4r4", "pentadecathlon", 15),
        ("xq4_6frc", "lightweight spaceship", 4),
    ] {
        for phase in 0..period {
            let found = counts(&after(&parsed(code), phase));
            assert_eq!(found, format!("1 {name}"), "phase {phase}");
        }
    }
    let corners = [(-10, -10), (9, -10), (-10, 9), (9, 9)];
    let across_the_seams = Cells::from_iter(corners.map(|corner| (corner.into(), 1)));
    assert_eq!(counts(&snapshot("B3/S23:T20,20", across_the_seams)), "1 block");
}

#[test]
fn every_library_pattern_does_what_it_says() {
    assert!(ENTRIES.len() >= 40);
    for entry in ENTRIES {
        let pattern = entry.pattern();
        let start = Snapshot::of_cells(pattern.rule.clone(), 0, pattern.cells.clone());
        let name = entry.name;
        let within = |snapshot: &Snapshot, area| listed((*snapshot.cells).clone()).part(area);
        match entry.behaviour {
            Behaviour::Repeats { period, speed } => {
                let Identity::Repeats { cycle, from: 0, apgcode, .. } = identity(&start) else {
                    panic!("{name} does not repeat")
                };
                assert_eq!((cycle.period, cycle.speed().as_deref()), (period, speed), "{name}");
                if pattern.rule == Rule::default() {
                    let stored = Some(entry.cells);
                    assert_eq!(apgcode.as_deref(), stored, "{name} is not stored canonically");
                }
            }
            Behaviour::Dies { generation } => {
                assert_eq!(identity(&start), Identity::Dies { generation }, "{name}")
            }
            Behaviour::Copies { generation, shift } => {
                let later = after(&start, generation);
                let mut copy = listed(pattern.cells.clone());
                copy.translate(shift.into());
                assert_eq!(within(&later, copy.bounds().unwrap()), copy, "{name}");
            }
            Behaviour::Builds { from, period } => {
                let at = |n| after(&start, from + n * period).cells.population();
                assert!(at(1) > at(0) && at(50) - at(0) == 50 * (at(1) - at(0)), "{name}");
            }
            Behaviour::Settles { generation } => {
                // From then on the population repeats with the ash's period, and not before.
                let just_before = after(&start, generation - 1);
                let mut universe = restored(engines(EngineChoice::Auto), &just_before);
                let mut populations = Vec::new();
                for _ in 0..200 {
                    populations.push(universe.population().unwrap());
                    universe.step(1).unwrap();
                }
                assert_eq!(populations[1..194], populations[7..], "{name} settles later");
                let is_settled = |at| !counts(&after(&start, at)).contains("unclassified");
                assert!(is_settled(generation) && !is_settled(generation - 1), "{name}");
            }
            Behaviour::Grows { period, shift } => {
                // The gun or puffer comes back after one period and no sooner, and adds cells.
                let warm = after(&start, 3 * period);
                let [now, before] =
                    [3, 2].map(|n| pattern.bounds().unwrap().translated(n * Point::from(shift)));
                let area = now.union(before);
                let comes_back = |generations: u64| {
                    let shift = Point::from(shift) * generations as i64 / period as i64;
                    let mut cells = within(&after(&warm, generations), area.translated(shift));
                    cells.translate(-shift);
                    cells == within(&warm, area) && cells.population() > 0
                };
                assert!(comes_back(period), "{name} does not come back");
                let mut divisors = (1..period).filter(|n| period % n == 0);
                assert!(!divisors.any(comes_back), "{name} has a shorter period");
                let later = after(&warm, 10 * period);
                assert!(later.cells.population() > warm.cells.population(), "{name}");
            }
        }
    }
}

#[test]
fn guns_rakes_methuselahs_and_explosions_have_their_fates() {
    let fate = |name: &str| {
        default_identity(&crate::library::find(name).unwrap().pattern().into()).to_string()
    };
    assert_eq!(fate("gosper-glider-gun"), "gun, period 30; emits 1 × glider");
    assert_eq!(fate("space-rake"), "rake, period 20, c/2 orthogonal; emits 1 × glider");
    let expected = "settles at generation 1103; emits 6 × glider; leaves 8 × block";
    assert!(fate("r-pentomino").starts_with(expected));
    assert!(fate("acorn").starts_with("settles at generation 5206; emits 13 × glider"));
    let seeds = default_identity(&parsed("x = 0, y = 0, rule = B2/S\n2o$2bo!"));
    assert!(matches!(seeds, Identity::Unknown { fate: Some(Fate::Grows), .. }));
}

#[test]
fn every_gun_and_puffer_in_the_library_is_identified_with_its_cycle() {
    assert!(ENTRIES.iter().any(|entry| matches!(entry.behaviour, Behaviour::Grows { .. })));
    for entry in ENTRIES {
        let Behaviour::Grows { period, shift } = entry.behaviour else { continue };
        let found = default_identity(&entry.pattern().into());
        let Identity::Unknown { fate: Some(Fate::Makes { cycle, .. }), .. } = &found else {
            panic!("{}: {found}", entry.name)
        };
        assert_eq!((cycle.period, cycle.displacement), (period, shift.into()), "{}", entry.name);
    }
}

#[test]
fn each_cell_of_an_oscillator_has_its_period() {
    let Identity::Repeats { rotor: Some(rotor), .. } = identity(&parsed("3o!")) else {
        panic!("no rotor")
    };
    assert_eq!((rotor.heat(), rotor.volatility()), (4.0, 0.8));
    assert_eq!(rotor.to_string(), ".b.\nbab\n.b.\na: period 1, b: period 2");
}

#[test]
fn where_an_object_lies_on_a_grid_does_not_change_what_it_is() {
    let engines = engines(EngineChoice::Auto);
    for grid in [
        "T8,8", "T9,7", "T8+2,8", "T8,8-1", "K8*,8", "K8,8*", "K8*+1,8", "C8,8", "S8", "T0,8",
        "T8,0", "P8,8",
    ] {
        let rule = rule(&format!("B3/S23:{grid}"));
        let topology = rule.topology();
        let wrap = |cells: &Cells| -> Cells {
            let cells = cells.to_vec().into_iter();
            cells.filter_map(|(cell, state)| Some((topology.resolve(cell)?, state))).collect()
        };
        for (text, label) in [("2o$2o!", "block"), ("3o!", "blinker"), (GLIDER, "glider")] {
            let mut checked = 0;
            let mut across_seams = 0;
            let on_plane = identity(&parsed(text));
            // The positions follow both diagonals and both axes, to cross every seam and corner.
            for corner in (-5..4).flat_map(|n| [(n, n), (n, -2 - n), (n, 0), (0, n)]) {
                let placed = cells_of(text, corner);
                let wrapped = wrap(&placed);
                // An object that a corner or an edge disturbs is no longer the same object.
                let follows_plane = (1..=4).all(|generations| {
                    let free = reference::run(&placed, &Rule::default(), 0, generations);
                    let expected = wrap(&free);
                    expected.population() == free.population()
                        && expected == reference::run(&wrapped, &rule, 0, generations)
                });
                if !follows_plane || wrapped.population() < placed.population() {
                    continue;
                }
                checked += 1;
                across_seams += usize::from(!topology.extent().encloses(placed.bounds().unwrap()));
                let start = Snapshot::of_cells(rule.clone(), 0, wrapped);
                assert_eq!(counts(&start), format!("1 {label}"), "{grid} at {corner:?}");
                if label != "glider" || grid.starts_with('T') {
                    let found = identify(&engines, &start, WatchLimit::exactly(40), &no_progress())
                        .unwrap();
                    assert_eq!(found.to_string(), on_plane.to_string(), "{grid} at {corner:?}");
                }
            }
            assert!(checked > 0, "no {label} was checked on {grid}");
            assert_eq!(across_seams > 0, !grid.starts_with('P'), "{label} across a seam of {grid}");
        }
    }
}

#[test]
fn what_a_dead_edge_kills_is_not_counted() {
    let start = snapshot("B3/S23:P10,10", cells_of("3o!", (-1, -5)));
    assert_eq!(counts(&start), "1 unclassified");
}

#[test]
fn every_object_in_the_library_is_whole_in_every_phase() {
    let mut checked = 0;
    for entry in ENTRIES {
        let Behaviour::Repeats { period, .. } = entry.behaviour else { continue };
        let pattern = entry.pattern();
        let is_large = pattern.population() > objects::MAX_GROUP_CELLS as u64;
        if period > objects::MAX_PERIOD || is_large || pattern.rule.table().is_some() {
            continue;
        }
        checked += 1;
        let mut phase: Snapshot = pattern.into();
        let first = counts(&phase);
        // A class with no apgcode has ", period N" in its name, which is not a second row.
        let has_one_row = first.split(", ").skip(1).all(|rest| rest.starts_with("period"));
        let is_whole = first.starts_with("1 ") && has_one_row && !first.contains("unclassified");
        assert!(is_whole, "{}: {first}", entry.name);
        for generation in 1..period {
            phase = after(&phase, 1);
            assert_eq!(counts(&phase), first, "{} at {generation}", entry.name);
        }
    }
    assert!(checked > 0);
}

#[test]
fn the_block_and_the_glider_are_named_in_any_rule() {
    let start = parsed("x = 0, y = 0, rule = B36/S238\n2o9bo$2o10bo$10b3o!");
    assert_eq!(counts(&start), "1 glider, 1 block");
}

#[test]
fn an_atlas_has_the_nearest_rules_and_knows_what_they_do() {
    let rules =
        AtlasRuleSet::Neighbours(0).rules(&Rule::default(), &AtlasSample::default()).unwrap();
    let names: std::collections::BTreeSet<String> = rules.iter().map(Rule::to_string).collect();
    assert_eq!((names.len(), &rules[0]), (64, &Rule::default()));
    assert!(["B36/S23", "B3/S2", "B/S23", "B3/S238"].iter().all(|name| names.contains(*name)));
    let random = AtlasRuleSet::Random(1).rules(&rule("345/2/4"), &AtlasSample::default()).unwrap();
    assert!(random.len() == 64 && random.iter().all(|rule| rule.states() == 4));
    assert!(AtlasRuleSet::Random(1).rules(&rule("Bugs"), &AtlasSample::default()).is_err());

    let cells = cells_of(R_PENTOMINO, (0, 0)).to_vec().into();
    let sample = AtlasSample { cells, generation: 0 };
    for (text, summary) in [
        ("B3/S23", "has spaceships"),
        ("B36/S23", "dies"),
        ("B/S0123", "settles"),
        ("B23/S23", "explodes"),
    ] {
        let ending = sample.ending(&rule(text), &no_progress()).unwrap();
        assert_eq!(ending.summary(), summary, "{text}");
    }
}
