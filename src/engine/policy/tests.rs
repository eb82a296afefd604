//! Tests which engine gets a pattern, and that no move between engines changes a cell.

use std::time::Duration;

use proptest::prelude::*;

use super::{EngineSwitcher, restore_on_best_engine};
use crate::engine::tests::*;
use crate::engine::*;
use crate::geometry::{Point, Rect};
use crate::gpu::Bytes;
use crate::rule::Rule;
use crate::rule::random_tables::{matched_rule, table_rule, table_section};
use crate::rule::strategies::{any_family, grid, seeded};

/// Automatic engines on the tests' adapter, which counts as a hardware GPU if it `is_named`.
fn automatic(is_named: bool) -> Engines {
    let mut gpu_engine = engine();
    gpu_engine.gpu.is_named = is_named;
    Engines::with(&gpu_engine, EngineChoice::Auto)
}

/// Steps as the window does, with no end in sight, until the cells are on the engine `kind`.
fn run_until_on(universe: &mut Universe, kind: EngineKind) {
    let pace = Pace { generations_after_goal: u64::MAX, ..Pace::FASTEST };
    for _ in 0..20_000 {
        universe.advance(universe.generation() + 1, pace, &no_progress()).unwrap();
        if universe.engine() == kind {
            return;
        }
        std::thread::sleep(Duration::from_millis(5));
    }
    panic!("{universe:?} never moved to {kind}");
}

fn rules() -> impl Strategy<Value = Rule> {
    let grid = || prop_oneof![2 => Just(String::new()), 1 => grid()];
    prop_oneof![
        3 => (any_family(), grid()).prop_map(|(family, grid)| rule(&format!("{family}{grid}"))),
        1 => (table_section(), grid()).prop_map(|(section, grid)| table_rule(&section, &grid)),
    ]
}

proptest! {
    #![proptest_config(seeded(20))]

    #[test]
    fn random_changes_of_engine_change_no_cell(
        rule in rules(),
        runs in prop::collection::vec((prop::sample::select(&EVERY_ENGINE[..]), 1..20_u64), 2..6),
        seed: u64,
    ) {
        let mut checked = CheckedUniverse::random(engines(EngineChoice::Auto), &rule, seed);
        for (choice, generations) in runs {
            checked.step_in_part();
            checked.universe.choose_engine(choice, &no_progress()).unwrap();
            let kind = choice.kind().unwrap();
            prop_assert_eq!(checked.universe.engine() == kind, kind.can_run(&rule));
            checked.step(generations);
        }
    }
}

#[test]
fn a_software_driver_steps_nothing_unless_it_is_asked_to() {
    let soup = Snapshot::dense_torus(&Rule::default(), 2100);
    let engines = automatic(false);
    let is_software = engines.gpu().unwrap().is_software();
    assert_eq!(engines.gpu_for_stepping().is_none(), is_software);
    let mut universe = restored(&engines, &soup);
    universe.choose_engine(EngineChoice::Gpu, &no_progress()).unwrap();
    universe.choose_engine(EngineChoice::Auto, &no_progress()).unwrap();
    assert_eq!(universe.engine(), if is_software { EngineKind::Cpu } else { EngineKind::Gpu });

    let unopened = without_gpu(EngineChoice::Auto, None);
    assert_eq!(unopened.gpu_for_stepping().is_none(), is_software);
    assert_eq!(unopened.gpu().is_none(), is_software);
}

#[test]
fn large_chaos_runs_on_the_cpu_while_its_shader_compiles_and_then_on_the_gpu() {
    let soup = Snapshot::dense_torus(&Rule::default(), 2100);
    let engines = automatic(true);
    let mut universe = restored(&engines, &soup);
    let mut on_the_cpu = restored(without_gpu(EngineChoice::Cpu, None), &soup);
    for text in ["B3/S23:T2100,2100", "B36/S23:T2100,2100"] {
        for universe in [&mut universe, &mut on_the_cpu] {
            universe.set_rule(&rule(text), &no_progress()).unwrap();
            assert_eq!(universe.engine(), EngineKind::Cpu);
        }
        run_until_on(&mut universe, EngineKind::Gpu);
        on_the_cpu.run_to(universe.generation(), &no_progress()).unwrap();
        assert_same(&all_cells(&universe), &all_cells(&on_the_cpu), text);
    }
    // Life's shader is compiled by now.
    assert_eq!(engines.first_for(&soup), EngineKind::Gpu);
    assert_eq!(engines.first_for(&Snapshot::dense_torus(&Rule::default(), 500)), EngineKind::Cpu);

    // The corner that is left is too small for the GPU, and single steps never justify HashLife.
    let all_but_a_corner = [(2100, 2000), (2000, 2100)]
        .map(|(width, height)| Edit::Fill(Rect { x: -1050, y: -1050, width, height }, Fill::Clear));
    universe.apply(&all_but_a_corner, &no_progress()).unwrap();
    while universe.engine() == EngineKind::Gpu {
        universe.advance(universe.generation() + 1, Pace::FASTEST, &no_progress()).unwrap();
        assert!(universe.generation() < 200_000, "it never left the GPU");
    }
    assert_eq!(universe.engine(), EngineKind::Cpu);
}

#[test]
fn chaos_leaves_hashlife_for_the_cpu_and_ash_goes_back() {
    let mut seeds = restored(automatic(false), &snapshot("B2/S", cells_of("2o$2bo$o!", (0, 0))));
    assert_eq!(seeds.engine(), EngineKind::HashLife);
    while seeds.engine() == EngineKind::HashLife {
        seeds.advance(5000, Pace::FASTEST, &no_progress()).unwrap();
        assert!(seeds.generation() < 5000);
    }

    let area = Rect::centred(Point::splat(128));
    let soup = Snapshot::of_soup(Rule::default(), area, Soup::new(Density::HALF, 1));
    let mut universe = restored(automatic(false), &soup);
    assert_eq!(universe.engine(), EngineKind::Cpu);
    universe.step(1 << 40).unwrap();
    assert_eq!(universe.engine(), EngineKind::HashLife);
}

#[test]
fn time_in_which_other_programs_have_the_processor_moves_nothing() {
    let engines = automatic(false);
    let gun = crate::library::find("gosper-glider-gun").unwrap().pattern().into();
    let engine_after = |undisturbed| {
        let mut backend = restore_on_best_engine(&engines, &gun, &no_progress()).unwrap();
        let mut switcher = EngineSwitcher::new();
        switcher.record(1_000_000, WorkTime { elapsed: Duration::from_secs(100), undisturbed });
        switcher.review(&mut backend, &engines, 1 << 30, Pace::FASTEST, &no_progress()).unwrap();
        backend.kind()
    };
    assert_eq!(engine_after(Duration::from_millis(50)), EngineKind::HashLife);
    assert_eq!(engine_after(Duration::from_secs(100)), EngineKind::Cpu);
}

#[test]
fn a_pattern_that_outgrows_its_grid_goes_on_in_another_engine() {
    let mut gpu_engine = engine_with_limit(Bytes::mib(2));
    gpu_engine.gpu.is_named = true;
    let mut universe = restored(&gpu_engine, &snapshot("B3/S23", cells_of(R_PENTOMINO, (0, 0))));
    assert!(universe.run_to(100_000, &no_progress()).is_err());
    universe.choose_engine(EngineChoice::Auto, &no_progress()).unwrap();
    assert_eq!(universe.engine(), EngineKind::Gpu);
    universe.run_to(100_000, &no_progress()).unwrap();
    assert_ne!(universe.engine(), EngineKind::Gpu);
    assert_eq!(universe.population().unwrap(), 116);
}

#[test]
fn a_table_without_a_tree_stays_off_the_gpu_even_if_that_is_chosen() {
    let section = "@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:rotate4\n0,1,0,0,0,2\n2,1,0,0,0,1\n";
    let rule = matched_rule(section, ":T30,30").unwrap();
    let mut checked = CheckedUniverse::random(engines(EngineChoice::Gpu), &rule, 1);
    checked.step(9);
    assert_eq!(checked.universe.engine(), EngineKind::Cpu);
}
