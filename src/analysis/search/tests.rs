use std::collections::BTreeMap;

use super::*;
use crate::analysis::shape::Shape;
use crate::analysis::{Ash, Ending, census};
use crate::cells::Cells;
use crate::engine::tests::{engines, no_progress, rule};
use crate::engine::{Density, EngineChoice, Snapshot, SoupSeries};
use crate::geometry::Point;
use crate::gpu::Gpu;

fn experiment(text: &str, symmetry: &str, side: i64) -> Experiment {
    Experiment::new(
        &rule(text),
        SoupSeries::new(7, Density::HALF, symmetry.parse().unwrap(), Some(Point::splat(side))),
    )
    .unwrap()
}

fn counts(findings: &Findings) -> BTreeMap<String, (u64, u32)> {
    findings
        .finds()
        .iter()
        .map(|find| (find.species.key().into(), (find.count, find.soup)))
        .collect()
}

fn search(experiment: &Experiment, gpu: Option<&Gpu>, soups: u32) -> (Vec<Ending>, Findings) {
    let mut searcher = Searcher::new(experiment, gpu, 0);
    let mut endings = Vec::new();
    while searcher.findings.soups < soups {
        endings.extend(searcher.advance(soups, &no_progress()).unwrap());
    }
    (endings, searcher.findings)
}

/// The reference, on each island alone, which spares it the empty space between far-flung gliders.
fn reference_step(cells: &Shape, experiment: &Experiment, generation: u64) -> Shape {
    let step = |island: Shape| {
        crate::reference::step(&island.to_cells(), experiment.rule(), generation).to_vec()
    };
    cells.islands(8).into_iter().flat_map(step).collect()
}

#[test]
fn soup_by_soup_it_finds_what_the_reference_and_the_census_do() {
    for (text, symmetry, side, soups) in [
        ("B3/S23", "C1", 8, 24),
        ("B36/S125", "D4_+2", 12, 8),
        ("23/3/4", "C2_1", 16, 8),
        ("B01345/S0123", "C1", 8, 6),
    ] {
        let experiment = experiment(text, symmetry, side);
        let mut searcher = Searcher::new(&experiment, Some(&Gpu::for_tests()), 0);
        let mut expected: BTreeMap<String, (u64, u32)> = BTreeMap::new();
        for soup in 0..soups {
            let [Ending::Settles(Ash { lifespan, population, .. })] =
                searcher.advance(soup + 1, &no_progress()).unwrap()[..]
            else {
                panic!("soup {soup} of {text} does not settle")
            };
            let mut cells = Shape::from(experiment.recipe.cells(soup));
            let mut populations = Vec::new();
            for generation in 0..lifespan + 300 {
                populations.push(cells.len() as u64);
                cells = reference_step(&cells, &experiment, generation);
            }
            let last_change = populations.windows(121).rposition(|counts| counts[0] != counts[120]);
            assert_eq!(
                (lifespan, population),
                (last_change.map_or(0, |at| at as u64 + 1), populations[lifespan as usize])
            );
            let ash = Snapshot::of_cells(
                experiment.rule().clone(),
                lifespan + 300,
                Cells::from_iter(cells.iter().copied()),
            );
            for row in census(&engines(EngineChoice::Auto), &ash, &no_progress()).unwrap().rows {
                expected.entry(row.species.unwrap().key().into()).or_insert((0, soup)).0 +=
                    row.places.len() as u64;
            }
            assert_eq!(counts(&searcher.findings), expected, "soup {soup} of {text}");
        }
        assert!(searcher.findings.on_cpu < soups, "the boxes took no part in {text}");
    }
}

#[test]
fn the_same_seed_gives_the_same_census_on_the_gpu_and_the_cpu() {
    for (text, symmetry, side, soups) in [
        ("B3/S23", "C1", 16, 1500),
        ("B3/S23", "D8_1", 31, 200),
        ("B3/S2-i34q", "C1", 16, 200),
        ("B3/S12345", "C1", 5, 20),
    ] {
        let experiment = experiment(text, symmetry, side);
        let [(on_gpu, boxed), (on_cpu, unboxed)] =
            [Some(&Gpu::for_tests()), None].map(|gpu| search(&experiment, gpu, soups));
        assert_eq!(on_gpu, on_cpu, "{text}");
        assert_eq!((counts(&boxed), boxed.longest), (counts(&unboxed), unboxed.longest), "{text}");
    }
}

#[test]
fn soups_that_explode_are_counted_as_such() {
    let (_, findings) = search(&experiment("B2/S", "C1", 16), None, 4);
    assert_eq!(
        (findings.exploded.count, findings.exploded.first, findings.objects()),
        (4, Some(0), 0)
    );
    assert!(Experiment::new(&rule("Bugs"), experiment("Life", "C1", 16).recipe).is_err());
}
