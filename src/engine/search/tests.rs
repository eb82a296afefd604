//! Tests the sparse plane against the reference, and the GPU's boxes against the sparse plane.

use proptest::prelude::*;

use super::boxes::TWO_STATE_BOXES;
use super::kernel::shader;
use super::*;
use crate::cells::Cells;
use crate::engine::Density;
use crate::engine::tests::*;
use crate::geometry::Orientation;
use crate::gpu::Gpu;
use crate::reference;
use crate::rule::strategies::{generations, isotropic, seeded, totalistic};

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
        let cells: Cells = series.cells(0).into_iter().collect();
        let turns = Orientation::all().filter(|&turn| cells.turned(turn) == cells).count();
        assert_eq!((series.size().x, series.size().y, turns), expected, "{symmetry}");
    }
}

/// The tests in `analysis::search` cover only the boxes that suit the adapter, so this forces both.
#[test]
fn both_two_state_boxes_agree_with_a_sparse_plane() {
    let life = rule("B3/S23");
    let series = SoupSeries::new(5, Density::HALF, "D2_+2".parse().unwrap(), None);
    let mut sparse_plane = SparsePlane::new(&life).unwrap();
    let settled = TWO_STATE_BOXES.map(|shape| {
        assert_translates(&shader(&life, shape));
        let batch =
            SoupBoxes::with_shapes(&Gpu::for_tests(), &life, series, &[shape]).run(0..60).unwrap();
        for (soup, result) in (0..).zip(&batch.soups) {
            let Some(result) = result else { continue };
            sparse_plane.load(&series.cells(soup), 0);
            let mut populations = Vec::new();
            for _ in 0..result.lifespan + 500 {
                populations.push(sparse_plane.population());
                sparse_plane.step();
            }
            let last_change = populations.windows(3).rposition(|three| three[0] != three[2]);
            let lifespan = last_change.map_or(0, |last| last + 1);
            assert_eq!(result.lifespan, lifespan as u64, "soup {soup}");
            assert_eq!(result.population, populations[lifespan], "soup {soup}");
        }
        batch.soups.iter().flatten().count()
    });
    assert!(settled[0] > 30 && settled[1] > settled[0], "{settled:?}");
}

#[test]
#[ignore = "needs spirv-val; scripts/test runs it"]
fn the_boxes_are_valid_spirv() {
    for text in ["B3/S23", "B013/S2-a3", "345/2/5"] {
        for shape in TWO_STATE_BOXES {
            assert_valid_spirv(&shader(&rule(text), shape));
        }
    }
}
