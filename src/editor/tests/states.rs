//! Tests editing under rules of many states: History and Super, Generations, and tables.

use super::*;

const TABLE: &str =
    "@RULE Drift\n@TABLE\nn_states:3\nneighborhood:oneDimensional\nsymmetries:none\n0102";

/// The cells of an RLE text whose letters may stand for any state.
fn multistate(states: &str) -> Cells {
    cells_of(&format!("x = 0, y = 0, rule = //256\n{states}"), (0, 0))
}

fn on_each_engine(rule_text: &str, cells: &Cells) -> [TestEditor; 3] {
    EVERY_ENGINE.map(|choice| editor_on(choice, snapshot(rule_text, cells.clone())))
}

#[test]
fn the_envelope_is_turned_on_cleared_and_turned_off() {
    for mut editor in on_each_engine("B3/S23", &multistate("$3A!")) {
        let cell = Point::X * 5;
        let wall = DrawCommand::Start { from: cell, to: cell, pen: Pen { size: 1, state: 6 } };
        editor.run(commands![ToggleEnvelope, wall, Step]);
        assert_eq!(editor.cells(), multistate(".A3.F$BAB$.A!"));
        assert_eq!(editor.status().extents.live.population, 3);
        editor.run([RuleCommand::ClearEnvelope]);
        assert_eq!(editor.cells(), multistate(".A3.F$.A$.A!"));
        editor.run(commands![Undo, ToggleEnvelope]);
        assert_eq!(editor.cells(), multistate(".A$.A$.A!"));
        assert_eq!(editor.status().rule, Rule::default());
        editor.run([Undo]);
        assert_eq!(editor.cells(), multistate(".A3.F$BAB$.A!"));
    }
    editor("/2/3", multistate("A!")).assert_says([ToggleEnvelope], "two-state rule");
}

#[test]
fn a_new_rule_keeps_what_it_can_of_each_state() {
    for (old, before, new, after) in [
        ("LifeSuper", "ABCFGHIJMN!", "LifeHistory", "ABCFCDABA!"),
        ("LifeHistory", "ABCDEF!", "LifeSuper", "ABCDEF!"),
        ("LifeSuper", "ABCFGHM!", "345/2/4", "A.A.A.A!"),
        ("345/2/7", "ABC!", "LifeHistory", "A!"),
        ("JvN29", "ABCDE!", "WireWorld", "ABC!"),
        ("WireWorld", "ABC!", "B3/S23", "A!"),
    ] {
        for mut editor in on_each_engine(old, &multistate(before)) {
            editor.run([set_rule(new)]);
            assert_eq!(editor.cells(), multistate(after), "from {old} to {new}");
            let counted = editor.status().extents.with_marks.population;
            assert_eq!(counted, multistate(after).population().into());
        }
    }
}

#[test]
fn a_pasted_table_becomes_the_rule_and_is_recovered_with_its_drawing() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = simulation_with(Snapshot::default(), Some(folder.path()));
    let pasted = "x = 1, y = 1, rule = Drift\nB!";
    let commands =
        commands![click(0, 0), Paste(TABLE.into()), Paste(pasted.into()), Place(Point::X)];
    send_all(&mut first, commands);
    first.settle();
    assert!(matches!(first.close_and_wait().last(), Some(Event::Closed(Ok(())))));
    let drift = first.status().rule.clone();
    drop(first);

    let mut second = editor("B3/S23", Cells::default());
    second.run(abandoned_drawings(folder.path()).into_iter().map(Recover));
    assert_eq!((second.cells(), second.status().rule.states()), (multistate("AB!"), 3));
    assert_eq!(second.status().rule, drift);
}

#[test]
fn a_soup_under_a_table_has_every_state_and_is_the_same_on_every_engine() {
    use crate::engine::SoupSymmetry;
    for (name, symmetry) in [
        ("WireWorld", SoupSymmetry::None),
        ("JvN29", SoupSymmetry::None),
        ("Langtons-Ant", SoupSymmetry::HalfTurn),
    ] {
        let area = Rect { x: -70, y: 3, width: 150, height: 20 };
        let soup = Soup { symmetry, ..Soup::new(Density::HALF, 3) };
        let [on_the_gpu, on_the_cpu, in_hashlife] =
            on_each_engine(name, &Cells::default()).map(|mut editor| {
                editor.run(commands![Select(Some(area)), FillCommand::Randomise(soup)]);
                editor.cells()
            });
        assert_same(&on_the_gpu, &in_hashlife, name);
        assert_same(&on_the_cpu, &in_hashlife, name);
        let states: std::collections::BTreeSet<u16> =
            on_the_gpu.to_vec().into_iter().map(|(_, state)| state.into()).collect();
        assert!(states.into_iter().eq(1..rule(name).states()), "{name}");
    }
}

#[test]
fn the_lens_explains_marks_and_tables() {
    for (rule_text, cells, expected) in [
        ("LifeHistory", "AF$2A!", "Beside a wall: dies\nIt becomes: envelope (2)"),
        ("LifeSuper", "DA$2A!", "3 neighbours: is born\nIt becomes: marked, alive (3)"),
        ("LifeHistory", "FA$2A!", "A wall: it never changes"),
        (
            "WireWorld",
            "CA!",
            "wire (3) becomes electron head (1), among these neighbours:\n  7 × empty (0)\n  1 × electron head (1)",
        ),
    ] {
        assert_eq!(editor(rule_text, multistate(cells)).explain(Point::ZERO), expected);
    }
}
