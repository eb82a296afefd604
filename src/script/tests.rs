//! Tests of the layers' cells and of the patterns that pass between processes. The commands are
//! tested through the program, in `tests/binary/`.

use proptest::prelude::*;

use super::PatternCopy;
use super::layer::LayerCells;
use crate::cells::{Cells, Region};
use crate::engine::tests::*;
use crate::engine::{EngineChoice, EngineKind};
use crate::geometry::{Point, Rect};
use crate::pattern::Pattern;
use crate::reference;
use crate::rule::strategies::seeded;

#[derive(Clone, Debug)]
enum LayerAction {
    Set(Point, u8),
    Get(Point),
    Clear(Rect),
    /// Runs for so many generations, so many times.
    Run(u64, u32),
    Look,
}

fn actions() -> impl Strategy<Value = Vec<LayerAction>> {
    let cell = || (-7..7_i64, -7..7_i64).prop_map(Point::from);
    let each = prop_oneof![
        12 => (cell(), 0..4_u8).prop_map(|(cell, state)| LayerAction::Set(cell, state)),
        2 => cell().prop_map(LayerAction::Get),
        1 => (cell(), cell()).prop_map(|(a, b)| LayerAction::Clear(Rect::spanning(a, b))),
        2 => (1..4_u64, 1..12_u32).prop_map(|(generations, times)| LayerAction::Run(generations, times)),
        1 => (60..80_u64).prop_map(|generations| LayerAction::Run(generations, 1)),
        2 => Just(LayerAction::Look),
    ];
    prop::collection::vec(each, 60)
}

fn layer_of(rule_text: &str, cells: Cells, choice: EngineChoice) -> LayerCells {
    let mut layer = LayerCells::new(engines(choice));
    layer.load(&rule(rule_text), 0, cells.into(), &no_progress()).unwrap();
    layer
}

proptest! {
    #![proptest_config(seeded(40))]

    /// The rules cover the sparse plane, and each engine for those that cannot run there.
    #[test]
    fn a_layer_equals_the_reference_whatever_form_its_cells_take(
        rule_text in prop::sample::select(&[
            "B3/S23", "B0123478/S34678", "B013/S23", "345/2/4:T40,30", "LifeHistory", "LifeSuper", "B3/S23:K30*,20",
        ][..]),
        choice in prop::sample::select(&[EngineChoice::Auto, EngineChoice::Cpu, EngineChoice::Gpu][..]),
        actions in actions(),
    ) {
        let progress = &no_progress();
        let rule = rule(rule_text);
        let mut layer = layer_of(rule_text, Cells::default(), choice);
        let mut expected = Cells::default();
        for each in actions.into_iter().chain([LayerAction::Look]) {
            match each {
                LayerAction::Set(cell, state) => {
                    let state = u16::from(state).min(rule.states() - 1) as u8;
                    layer.update(cell, |_| state, progress).unwrap();
                    expected.set(cell, state);
                }
                LayerAction::Get(cell) => prop_assert_eq!(layer.get(cell, progress), Ok(expected.get(cell))),
                LayerAction::Clear(rect) => {
                    layer.replace(&[rect], &Region::default(), progress).unwrap();
                    rect.cells().for_each(|cell| expected.set(cell, 0));
                }
                LayerAction::Run(generations, times) => {
                    for generation in 0..generations * u64::from(times) {
                        expected = reference::step(&expected, &rule, layer.generation() + generation);
                    }
                    (0..times).for_each(|_| layer.run(generations, progress).unwrap());
                }
                LayerAction::Look => {
                    prop_assert_eq!(layer.population(progress), Ok(expected.population().into()));
                    prop_assert_eq!(layer.bounds(progress), Ok(expected.bounds()));
                    prop_assert_eq!(&layer.list(layer.grid(), progress).unwrap(), &expected);
                }
            }
        }
    }
}

#[test]
fn a_long_run_goes_to_hashlife_takes_edits_there_and_comes_back_for_short_runs() {
    let progress = &no_progress();
    let glider = cells_of("x = 3, y = 3\nbo$2bo$3o!", (0, 0));
    let mut layer = layer_of("B3/S23", glider.clone(), EngineChoice::Auto);
    layer.run(1 << 42, progress).unwrap();
    let block = Rect::new(Point::new(127, 31), Point::splat(2));
    block.cells().for_each(|cell| layer.update(cell, |_| 1, progress).unwrap());
    assert_eq!(layer.population(progress), Ok(9));
    assert_eq!(layer.engine_in_use().kind, EngineKind::HashLife);
    (0..12).for_each(|_| layer.run(1, progress).unwrap());
    assert_eq!(layer.engine_in_use().kind, EngineKind::Cpu);

    let mut expected = glider;
    expected.translate(Point::splat((1 << 40) + 3));
    block.cells().for_each(|cell| expected.set(cell, 1));
    assert_eq!(layer.list(Rect::PLANE, progress).unwrap(), expected);
}

#[test]
fn a_pattern_reaches_another_process_whole() {
    let table =
        "@RULE Odd\n@TABLE\nn_states:3\nneighborhood:vonNeumann\nsymmetries:none\n1,0,0,0,0,2";
    let texts = [
        "#CXRLE Pos=-300,77 Gen=9\n#N Name\n#O Author\n#C Note\nx = 3, y = 2, rule = B013/S23\nobo$200bo!",
        "x = 0, y = 0, rule = R2,C0,M1,S5..9,B6..8,NM:T40,30\n!",
        &format!("x = 2, y = 1, rule = Odd\nAB!\n{table}"),
        "[M2]\n#R B3/S23\n.*$\n4 1 1 1 1\n5 2 0 0 2",
    ];
    for pattern in texts.map(|text| text.parse::<Pattern>().unwrap()) {
        let bytes = postcard::to_stdvec(&PatternCopy::from(pattern.clone())).unwrap();
        assert_eq!(postcard::from_bytes::<PatternCopy>(&bytes).unwrap().into_pattern(), pattern);
    }
}
