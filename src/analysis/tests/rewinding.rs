//! Checks rewinding against the reference, and picking out one object.

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::*;
use crate::geometry::{Orientation, Rect};
use crate::library;

fn rewound(present: &Snapshot, generations: u64) -> Result<Snapshot, RewindError> {
    rewind(&engines(EngineChoice::Auto), present, generations, &no_progress())
}

fn cells_in(snapshot: &Snapshot) -> Cells {
    listed((*snapshot.cells).clone())
}

/// A built-in pattern of Life after some `generations`.
fn phase_of(name: &str, generations: u64) -> Cells {
    reference::run(
        &listed(library::find(name).unwrap().pattern().cells),
        &Rule::default(),
        0,
        generations,
    )
}

fn at(mut cells: Cells, x: i64, y: i64) -> Cells {
    cells.translate(Point::new(x, y));
    cells
}

#[test]
fn objects_in_any_phase_go_back_to_where_the_reference_started_them() {
    let names = [
        "glider",
        "lwss",
        "hwss",
        "loafer",
        "eater",
        "beacon",
        "pentadecathlon",
        "queen-bee-shuttle",
        "twin-bees-shuttle",
    ];
    let mut random = StdRng::seed_from_u64(1);
    for round in 0..12 {
        let objects = (0..4).map(|index| {
            let cells =
                phase_of(names[random.random_range(0..names.len())], random.random_range(0..46));
            let turn = Orientation::all().nth(random.random_range(0..8)).unwrap();
            at(cells.turned(turn), 110 * (index % 2), 110 * (index / 2))
        });
        let past = objects.fold(Cells::default(), overlaid);
        let generations = random.random_range(1..50);
        let present = reference::run(&past, &Rule::default(), 0, generations);
        let found =
            rewound(&Snapshot::of_cells(Rule::default(), 20, present), generations).unwrap();
        assert_same(&cells_in(&found), &past, round);
        assert_eq!(found.generation, 20_u64.saturating_sub(generations));
    }
}

#[test]
fn gliders_that_are_about_to_collide_are_told_apart() {
    let apart = overlaid(glider_at(0, 0), at(glider_at(0, 0).turned(Orientation::FLIP_X), 13, 0));
    let mut closest = 0;
    for generations in 1.. {
        let present = reference::run(&apart, &Rule::default(), 0, generations);
        if present.population() != 10 || present.bounds().unwrap().width < 7 {
            break;
        }
        assert_eq!(
            cells_in(&rewound(&snapshot("B3/S23", present.clone()), generations).unwrap()),
            apart
        );
        closest = present.bounds().unwrap().width;
    }
    assert!(closest <= 8, "{closest}");
}

#[test]
fn a_glider_goes_back_across_a_seam_a_vast_distance_and_among_marks() {
    let torus = rule("B3/S23:T20,20");
    let past = rewound(&snapshot("B3/S23:T20,20", glider_at(-9, -9)), 10).unwrap();
    assert_eq!(reference::run(&cells_in(&past), &torus, 0, 10), glider_at(-9, -9));

    let far = rewound(&snapshot("B3/S23", glider_at(0, 0)), 1 << 40).unwrap();
    assert_eq!(cells_in(&far), glider_at(-1 << 38, -1 << 38));

    let marks = cells_of("x = 0, y = 0, rule = LifeHistory\n2C3.BD$2C!", (20, 0));
    let marked = rewound(&snapshot("LifeHistory", overlaid(marks.clone(), glider_at(0, 0))), 8);
    assert_eq!(cells_in(&marked.unwrap()), overlaid(marks, glider_at(-2, -2)));
}

#[test]
fn a_refusal_names_the_object_at_fault() {
    let block = cells_of("2o$2o!", (-10, -10));
    let glider = Rect::new(Point::ZERO, Point::splat(3));
    let blocked = snapshot("B3/S23", overlaid(overlaid(block, glider_at(0, 0)), glider_at(50, 0)));
    let Err(RewindError::Blocked { place, possible, leaves_grid: false, .. }) =
        rewound(&blocked, 100)
    else {
        panic!("the glider has come through the block")
    };
    assert_eq!(place, glider);
    assert!(rewound(&blocked, possible).is_ok() && rewound(&blocked, possible + 1).is_err());

    let active = snapshot("B3/S23", overlaid(cells_of(R_PENTOMINO, (30, 0)), glider_at(0, 0)));
    assert_eq!(rewound(&active, 4).unwrap_err().place(), Some(glider.translated(Point::X * 30)));
    let walled = rewound(&snapshot("B3/S23:P20,20", glider_at(0, 0)), 100).unwrap_err();
    assert!(walled.to_string().contains("spaceship at 0, 0 would leave the grid"), "{walled}");
}

#[test]
fn a_click_on_any_cell_finds_the_whole_object_and_not_its_neighbour() {
    let objects = [
        ("glider", 0),
        ("pulsar", 1),
        ("pentadecathlon", 7),
        ("queen-bee-shuttle", 3),
        ("gosper-glider-gun", 0),
    ];
    for (name, phase) in objects {
        let object = phase_of(name, phase);
        let neighbour = cells_of("2o$2o!", (-12, -12));
        let both = snapshot("B3/S23", overlaid(object.clone(), neighbour));
        for (cell, _) in object.to_vec().into_iter().step_by(7) {
            let found = object_at(&engines(EngineChoice::Auto), &both, cell, &no_progress());
            assert_eq!(found.unwrap().as_ref(), Some(&object), "{name} at {cell}");
        }
    }
}

#[test]
fn a_gun_and_an_eater_in_its_stream_are_two_objects() {
    let gun = phase_of("gosper-glider-gun", 0);
    for x in 26..31 {
        let eater = at(phase_of("eater", 0), x, 14);
        let both = snapshot("B3/S23", overlaid(gun.clone(), eater.clone()));
        for object in [&gun, &eater] {
            let (cell, _) = object.to_vec()[0];
            let found = object_at(&engines(EngineChoice::Auto), &both, cell, &no_progress());
            assert_eq!(found.unwrap().as_ref(), Some(object), "with the eater at {x}");
        }
    }
}
