//! Tests the sparse plane against the reference, and the GPU's boxes against the sparse plane.

use proptest::prelude::*;

use super::kernel::{BoxShape, shader};
use super::*;
use crate::cells::Cells;
use crate::engine::Density;
use crate::engine::tests::*;
use crate::geometry::Orientation;
use crate::gpu::Gpu;
use crate::rule::strategies::{generations, isotropic, seeded, totalistic};
use crate::{library, reference};

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_sparse_plane_equals_the_reference_in_every_generation(
        text in prop_oneof!["Life|LifeHistory|WireWorld", totalistic(), isotropic(), generations()],
        first in 0..2_u64,
        seed: u64,
    ) {
        let rule = rule(&text);
        let mut expected = random_cells(&rule, seed);
        let mut sparse_plane = SparsePlane::new(&rule).unwrap();
        sparse_plane.load(&expected.to_vec(), first);
        for generation in first..35 {
            assert_same(&sparse_plane.cells().into_iter().collect(), &expected, &text);
            prop_assert_eq!(sparse_plane.population(), expected.population());
            expected = reference::step(&expected, &rule, generation);
            sparse_plane.step();
        }
    }
}

#[test]
fn each_named_symmetry_has_its_size_and_its_number_of_orientations() {
    // Each entry is the width, the height, and how many orientations leave the soup unchanged.
    let rotations = [(16, 16, 1), (31, 31, 2), (31, 32, 2), (32, 32, 2), (31, 31, 4), (32, 32, 4)];
    let d2 = [(16, 31, 2), (16, 32, 2), (16, 16, 2)];
    let d4 = [(31, 31, 4), (31, 32, 4), (32, 32, 4), (31, 31, 4), (32, 32, 4)];
    let d8 = [(31, 31, 8), (32, 32, 8)];
    let expected = [&rotations[..], &d2, &d4, &d8].concat();
    assert_eq!(expected.len(), NamedSymmetry::ALL.len());
    for (symmetry, expected) in NamedSymmetry::ALL.into_iter().zip(expected) {
        let series = SoupSeries::new(1, Density::HALF, symmetry, None);
        let SoupSource::Seed { size, .. } = series.source else { unreachable!() };
        let cells: Cells = series.cells(0).into_iter().collect();
        let turns = Orientation::all().filter(|&turn| cells.turned(turn) == cells).count();
        assert_eq!((size.x, size.y, turns), expected, "{symmetry}");
        let of_root = SoupSeries { source: SoupSource::Root("k_test".into()), symmetry };
        let mut cells: Cells = of_root.cells(0).into_iter().collect();
        cells.translate(-cells.bounds().unwrap().min());
        let turns = Orientation::all().filter(|&turn| cells.turned(turn) == cells).count();
        assert_eq!(turns, expected.2, "{symmetry} of a root");
    }
}

/// The first generation from which the populations have a period that divides 60.
fn lifespan_of(populations: &[u64]) -> usize {
    let last_change = populations.windows(61).rposition(|counts| counts[0] != counts[60]);
    last_change.map_or(0, |last| last + 1)
}

/// The other tests reach the large box only with what the small one gives up on, so this forces both.
#[test]
fn each_box_lists_the_cells_that_a_sparse_plane_has() {
    let task = BoxTask { generations: 4000, counts_small_objects: false };
    for text in ["B3/S23", "23/3/4", "B01345/S0123"] {
        let rule = rule(text);
        let series = SoupSeries::new(5, Density::HALF, "D2_+2".parse().unwrap(), None);
        let mut soups = Vec::from_iter((0..30).map(|soup| series.cells(soup)));
        soups.push(
            library::find("pulsar")
                .unwrap()
                .pattern()
                .cells
                .listed(&no_progress())
                .unwrap()
                .to_vec(),
        );
        let mut sparse_plane = SparsePlane::new(&rule).unwrap();
        let settled = [BoxShape::SMALL, BoxShape::LARGE].map(|shape| {
            assert_translates(&shader(&rule, shape));
            let boxes = SoupBoxes::with_shapes(&Gpu::for_tests(), &rule, &[shape]);
            let batch = boxes.run(&soups, 0, task).unwrap();
            assert!(batch.soups[30].is_some() || text != "B3/S23", "a pulsar repeats in a box");
            for (soup, result) in soups.iter().zip(&batch.soups) {
                let Some(result) = result else { continue };
                sparse_plane.load(soup, 0);
                let mut populations = Vec::new();
                for generation in 0..result.generations + 500 {
                    if generation == result.generations {
                        let listed = result.leftovers.iter().copied().collect();
                        assert_same(&listed, &sparse_plane.to_cells(), text);
                    }
                    populations.push(sparse_plane.population());
                    sparse_plane.step();
                }
                let lifespan = lifespan_of(&populations);
                assert_eq!(
                    (result.lifespan, result.population),
                    (lifespan as u64, populations[lifespan])
                );
            }
            batch.soups.iter().flatten().count()
        });
        assert!(settled[0] > 10 && settled[1] >= settled[0], "{text}: {settled:?}");
    }
}

#[test]
#[ignore = "needs spirv-val; scripts/test runs it"]
fn the_boxes_are_valid_spirv() {
    for rule in ["B3/S23", "B013/S2-a3", "345/2/5"].map(rule) {
        BoxShape::all_for(&rule)
            .iter()
            .for_each(|&shape| assert_valid_spirv(&shader(&rule, shape)));
    }
}
