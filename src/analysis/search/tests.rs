//! Checks the soup search against the reference and the census, and the GPU against the CPU.

use std::collections::BTreeMap;

use super::*;
use crate::analysis::cell_list::CellList;
use crate::analysis::{Ash, Ending, census};
use crate::engine::tests::{engines, no_progress, rule};
use crate::engine::{Density, EngineChoice, Snapshot, SoupSeries};
use crate::geometry::Point;
use crate::gpu::Gpu;

fn search_spec(text: &str, symmetry: &str, side: i64) -> SearchSpec {
    let size = Some(Point::splat(side));
    let series = SoupSeries::new(7, Density::HALF, symmetry.parse().unwrap(), size);
    SearchSpec::new(&rule(text), series).unwrap()
}

/// The count and the first soup of each class of object.
fn counts(findings: &SearchFindings) -> BTreeMap<String, (u64, u32)> {
    let finds = findings.finds().into_iter();
    finds.map(|find| (find.class.key().into(), (find.count, find.soup))).collect()
}

fn search(spec: &SearchSpec, gpu: Option<&Gpu>, soups: u32) -> (Vec<Ending>, SearchFindings) {
    let mut searcher = Searcher::new(spec, gpu, 0);
    let mut endings = Vec::new();
    while searcher.findings.soups < soups {
        endings.extend(searcher.advance(soups, &no_progress()).unwrap());
    }
    (endings, searcher.findings)
}

/// Steps each island alone with the reference, to skip the empty space between distant gliders.
fn reference_step(cells: &CellList, spec: &SearchSpec, generation: u64) -> CellList {
    let step =
        |island: CellList| crate::reference::step(&island.to_cells(), spec.rule(), generation);
    cells.islands(8).into_iter().flat_map(|island| step(island).to_vec()).collect()
}

#[test]
fn each_soup_agrees_with_the_reference_and_the_census() {
    for (text, symmetry, side, soups) in [
        ("B3/S23", "C1", 8, 24),
        ("B36/S125", "D4_+2", 12, 8),
        ("23/3/4", "C2_1", 16, 8),
        ("B01345/S0123", "C1", 8, 6),
    ] {
        let spec = search_spec(text, symmetry, side);
        let mut searcher = Searcher::new(&spec, Some(&Gpu::for_tests()), 0);
        let mut expected: BTreeMap<String, (u64, u32)> = BTreeMap::new();
        for soup in 0..soups {
            let [Ending::Settles(Ash { lifespan, population, .. })] =
                searcher.advance(soup + 1, &no_progress()).unwrap()[..]
            else {
                panic!("soup {soup} of {text} does not settle")
            };
            let mut cells = CellList::from(spec.series.cells(soup));
            let mut populations = Vec::new();
            for generation in 0..lifespan + 300 {
                populations.push(cells.len() as u64);
                cells = reference_step(&cells, &spec, generation);
            }
            let last_change = populations.windows(121).rposition(|counts| counts[0] != counts[120]);
            assert_eq!(lifespan, last_change.map_or(0, |at| at as u64 + 1));
            assert_eq!(population, populations[lifespan as usize]);
            let ash = Snapshot::of_cells(spec.rule().clone(), lifespan + 300, cells.to_cells());
            for row in census(&engines(EngineChoice::Auto), &ash, &no_progress()).unwrap().rows {
                let key = row.class.unwrap().key().into();
                let (count, _) = expected.entry(key).or_insert((0, soup));
                *count += row.places.len() as u64;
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
        ("B3/S023", "C1", 8, 300),
        ("B3/S12345", "C1", 5, 20),
    ] {
        let spec = search_spec(text, symmetry, side);
        let (gpu_endings, on_gpu) = search(&spec, Some(&Gpu::for_tests()), soups);
        let (cpu_endings, on_cpu) = search(&spec, None, soups);
        assert_eq!(gpu_endings, cpu_endings, "{text}");
        assert_eq!(counts(&on_gpu), counts(&on_cpu), "{text}");
        assert_eq!(on_gpu.longest_lived, on_cpu.longest_lived, "{text}");
    }
}

#[test]
fn soups_that_explode_are_counted_as_such() {
    let spec = search_spec("B2/S", "C1", 16);
    let (_, findings) = search(&spec, None, 4);
    assert_eq!(findings.exploded, SoupCount { count: 4, first: Some(0) });
    assert_eq!(findings.objects(), 0);
    assert!(SearchSpec::new(&rule("Bugs"), spec.series).is_err());
}
