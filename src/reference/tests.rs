use super::*;
use crate::Pattern;
use crate::rule::strategies::rule;

const SOUP: &str = "2obo$b3o$o2bo$b2o!";

fn cells_of(text: &str, corner: (i64, i64)) -> Cells {
    let mut cells =
        text.parse::<Pattern>().unwrap().cells.into_listed(&Default::default()).unwrap();
    cells.translate(corner.into());
    cells
}

#[test]
fn a_glider_moves_one_cell_diagonally_in_four_generations() {
    let glider = |corner| cells_of("bo$2bo$3o!", corner);
    assert_eq!(run(&glider((0, 0)), &Rule::default(), 0, 4), glider((1, 1)));
}

/// Runs a small soup under a rule, and compares the result with `expected`, wherever it lies.
fn assert_soup_becomes(text: &str, generations: u64, expected: &str) {
    let mut found = run(&cells_of(SOUP, (0, 0)), &rule(text), 0, generations);
    found.translate(-found.bounds().unwrap().min());
    assert_eq!(found, cells_of(expected, (0, 0)), "{text}");
}

#[test]
fn rarer_rules_mean_what_they_do_elsewhere() {
    for (rule, generations, expected) in [
        ("B2o/S2m34H", 2, "bo$bobo$2b2o$obo2bo$b2o!"),
        ("r2b6t7s5t9", 2, "2b2o$b2obo$2o2b2o$bo2bo$2b3o!"),
        ("R2,C2,S2-3,B3,N+", 3, "b3o$o2bo$2bo$o2bo!"),
        ("LeapLife", 8, "bo$2o4bo$2o3b2o$5bo!"),
        // The remaining results are from Golly 5.
        ("R2,C0,S9-14,30-40,B8-12,20,NG", 2, "3b3o$3bo$b2o4bo$4o3bo$b3o3bo$2bo2bo!"),
        ("R1,C0,S2-5,B3,5,NW12A411323L", 2, "o3bo$b2obo$bo$5b3o$4bob2o$2bobob2o$bo5bo$2bo2b2o!"),
        ("R1,C3,S2-9,B3,5,NW12A401323,021", 2, "x = 0, y = 0, rule = /2/3\n4.A$A2$A3.A$.2A!"),
        ("R2,C0,S2-5,B0-3,7,N#", 1, "2b2o$3bobo$b3o$o2bobo!"),
        (
            "R2,C0,S2-5,16,B0-3,7,N#",
            2,
            "2b6obo$b10o$4o2b6o$b4o2b5o$4o4bob2o$b3o6b2o$4o6b2o$b3o4b4o$5o2bob3o$b4o2b4o$2b8o$3b6o!",
        ),
    ] {
        assert_soup_becomes(rule, generations, expected);
    }
}

#[test]
fn rarer_neighbourhoods_give_the_results_of_golly_5() {
    for (stencil, expected) in [
        ("2", "b2o3bo$o3b2obo$obo3b2o$b2obobo$o2bo$bo4bo$ob2obobo$b4obo!"),
        ("B", "4b3o$3bobobo$b2o4bo$3obo2b3o$b2o2bo2bo$3bo$bo2bob3o$2b3o2bo$3bo2bo!"),
        (
            "D",
            "5bobo$4b3obo$2bo3b4o$5bobo$o7b2obo$b3o6bo$o7bo2bo$bo2bob2o2bo$3bo2bo2bo$3b2o2bo$4b4o!",
        ),
        ("+", "2bobo$2obobo$o3bo$obo2bo$o2bobo$bo3bo!"),
        ("X", "5bo$bobob2obo$2b2o$2b2ob4o$obob2obobo$b4o2b2o$3bob2o$3bo2bobo$3b3o!"),
        ("*", "5bobo$3bo3b2o$3bo$3bo4b3o$o8bobo$bo$o10bo$bo4bo$4bo2b2o$8bo!"),
        ("#", "5b2o$4bob3o$b2o4bobo$o2bo3b3o$o7b2o$3bo5bo$bobo3b3o$bobob2obo$b4ob2o!"),
        ("H", "bobo$2bobo$4bob2o$3bo$3o5b2o$obo$o$5bo4bo$bo5b3o$2bo5bo$4bobobo$6b2o!"),
        ("A", "3b2o$2b3o$obo4bo$o2bo2bobo$3b3o2bo$5bobobo$4bo2b2o$4b2ob2o$6bo!"),
        ("3", "2o2$2b2o$3b2ob2o$5b2o$4bobo$3bo!"),
        (
            "L",
            "4b5o$3b6obob4o$3b4obo2b6o$2b2o4bo3b2o3bo$obo2bo11b2o$2o7bo7b2o$3obo12bo$2o15bo$bobo9bobobo$2bo11bo$3b2o7b4o$4b4ob4o!",
        ),
        ("@E91893", "4bo$5bo$3bo$3bo2bo$obobobo$4b2ob2o$b2o2b4o$2bo2b3o$3bo4bo$4b3o$5b2o$6b2o!"),
        ("@E91893L", "5bo$2b4o$3b2obo$3b3o$bo2b4o$obo2bo$4bo$o5b2o$b2o2bo$b3obo$2bob2o$3b2o!"),
        (
            "L:T22,20",
            "7b4obob4o$6b4obobob4o$5bo4bo8bo$4b3o8bo4bo$4b4o13bo$o4b2o5b2o4bob2o$o5bo13b2o$4bo14bobo$4bo13bobo$19bo$6b4o7b2o$9b4ob4o!",
        ),
    ] {
        assert_soup_becomes(&format!("R2,C0,S1,3,5,B2,4,N{stencil}"), 2, expected);
    }
}

#[test]
fn wide_b0_rules_on_the_plane_differ_from_their_background_as_on_a_large_torus() {
    for text in
        ["R2,C0,M1,S4..9,B0..5,NM", "R2,C0,S2-5,16,B0-3,7,N#", "R1,C0,S2-5,B0-2,NW12A411323"]
    {
        let [plane, torus] = ["", ":T40"].map(|grid| rule(&format!("{text}{grid}")));
        // The cells as they really are. A background that stays alive is alive from the start.
        let actual = |cells: &Cells, generation| -> Cells {
            let background = u8::from(plane.background().is_alive(generation));
            let grid = torus.topology().extent();
            grid.cells().map(|cell| (cell, cells.get(cell) ^ background)).collect()
        };
        let start = cells_of(SOUP, (0, 0));
        for generations in 1..5 {
            let on_the_plane = actual(&run(&start, &plane, 0, generations), generations);
            assert_eq!(on_the_plane, run(&actual(&start, 0), &torus, 0, generations), "{text}");
        }
    }
}

#[test]
fn the_r_pentomino_settles_to_116_cells() {
    let start = cells_of("b2o$2o$bo!", (0, 0));
    assert_eq!(run(&start, &Rule::default(), 0, 1103).population(), 116);
}
