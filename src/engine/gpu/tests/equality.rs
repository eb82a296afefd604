//! Compares the engine with the reference stepper, over many rules, grids and kernel shapes.

use super::*;
use crate::rule::random_tables::{table_rule, table_section};
use crate::rule::strategies::test_random_rules;

/// Compares random cells with the reference after each of `runs`, which are in generations.
fn check(engine: &GpuEngine, rule: &Rule, seed: u64, runs: &[u64]) {
    let mut checked = CheckedUniverse::random(engine, rule, seed);
    checked.check();
    runs.iter().for_each(|&generations| checked.step(generations));
}

#[test]
fn each_family_on_each_grid() {
    let engine = banded_engine();
    let more = ["B3/S2-i34q", "R3,C3,M1,S12..22,B11..16,NC"];
    for family in FAMILIES_OF_RANGE_ONE.into_iter().chain(more) {
        for grid in EVERY_GRID {
            check(&engine, &rule(&format!("{family}{grid}")), 1, &[1, 10]);
        }
    }
}

#[test]
fn awkward_sizes() {
    let engine = engine_with_default_shape();
    let sizes =
        [(1, 1), (20, 20), (25, 25), (31, 31), (33, 33), (1000, 7), (7, 1000), (2, 3), (128, 160)];
    for (width, height) in sizes {
        for edges in ['T', 'P'] {
            check(&engine, &rule(&format!("B3/S23:{edges}{width},{height}")), 2, &[1, 37]);
        }
    }
}

#[test]
fn every_candidate_shape() {
    let gpu = Gpu::for_tests();
    let shapes = KernelShape::candidates(gpu.narrowest_subgroup());
    assert!(!shapes.is_empty());
    for shape in shapes {
        let engine = with_tiny_bands(GpuEngine::with_shape(gpu.clone(), shape), true);
        check(&engine, &rule("B3/S23:T140,490"), 3, &[16, 21]);
        check(&engine, &rule("B36/S23:P140,490"), 3, &[19]);
    }
}

#[test]
fn hardware_shapes_fitted_to_heavy_rules() {
    let shape = KernelShape::candidates(None)[0];
    let engine = GpuEngine::with_shape(Gpu::for_tests(), shape);
    for text in [
        "/2/3:T140,300",
        "2/13/200:P140,300",
        "B2-a3jq/S12-k4w:T140,300",
        "LifeHistory:P140,300",
        "WireWorld:T140,300",
    ] {
        check(&engine, &rule(text), 4, &[19]);
    }
}

#[test]
fn methuselahs_settle_as_published() {
    for (text, generations, population) in [(R_PENTOMINO, 1103, 116), (ACORN, 5206, 633)] {
        let mut universe = Universe::new(&text.parse().unwrap()).unwrap();
        universe.step(generations).unwrap();
        assert_eq!(universe.population().unwrap(), population, "{text}");
    }
}

#[test]
fn ranges_wider_than_a_block() {
    for shape in [
        "S49300..60000,B40000..49300,NM",
        "S24650..30000,B20000..24650,NN",
        "S38720..50000,B30000..38720,NC",
        "S24650..30000,B20000..24650,NB",
    ] {
        check_sample_of_one_step(&banded_engine(), &rule(&format!("R165,C0,M0,{shape}:T400,350")));
    }
}

#[test]
fn the_textbook_kernel_is_life_too() {
    let rule = rule("B3/S23:T64,64");
    let cells = random_cells(&rule, 6);
    let mut textbook = TextbookKernel::new(&Gpu::for_tests(), 64, &cells).unwrap();
    textbook.step(9).unwrap();
    assert_same(&textbook.cells().unwrap(), &reference::run(&cells, &rule, 0, 9), "textbook");
}

fn check_random(rule: &Rule, (tiny_bands, seed, runs): (bool, u64, Vec<u64>)) {
    check(&with_tiny_bands(engine(), tiny_bands), rule, seed, &runs);
}

test_random_rules!(
    check_random, (any::<bool>(), any::<u64>(), prop::collection::vec(1..14_u64, 1..4)),
    stencil_cases: 30, ltl_cases: 30
);

proptest! {
    #![proptest_config(seeded(3))]

    #[test]
    fn random_tables_and_trees_on_each_grid(
        sections in prop::collection::vec(table_section(), EVERY_GRID.len()),
        tiny_bands: bool,
        seed: u64,
    ) {
        for (section, grid) in sections.iter().zip(EVERY_GRID) {
            check(&with_tiny_bands(engine(), tiny_bands), &table_rule(section, grid), seed, &[1, 9]);
        }
    }
}
