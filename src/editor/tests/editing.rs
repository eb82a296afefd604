//! Tests running, drawing, the clipboard and the lens.

use super::*;

#[test]
fn speed_does_not_depend_on_the_frame_rate() {
    for (speed, frame_millis, expected) in
        [("0.5", 100, 3), ("30", 5, 121), ("30", 200, 121), ("5000", 20, 20_000)]
    {
        let mut editor = editor("B3/S23:T32,32", glider_at(0, 0));
        editor.run([SetSpeed(speed.parse().unwrap()), Run]);
        editor.frame(Duration::from_secs(60));
        (0..4000 / frame_millis).for_each(|_| editor.frame(Duration::from_millis(frame_millis)));
        editor.frame(Duration::from_micros(1));
        assert_eq!(editor.status().generation, expected, "{speed}/s at {frame_millis} ms");
        let reached = editor.status().speed_reached.unwrap();
        let asked = speed.parse::<f64>().unwrap();
        assert!((reached / asked - 1.0).abs() < 0.1, "{reached} for {speed}");
        editor.run([Pause]);
        editor.frame(Duration::from_secs(1));
        assert_eq!((editor.status().generation, editor.inner.until_autosave()), (expected, None));
    }
}

#[test]
fn clicks_toggle_while_paused_and_do_nothing_while_running() {
    let mut editor = editor("B3/S23", Cells::default());
    editor.run([click(0, 0), click(1, 0), click(2, 0), click(5, 5), click(5, 5)]);
    assert_eq!(editor.cells(), cells_of("3o!", (0, 0)));
    assert_eq!(editor.run(commands![Run, click(9, 9)]), "Pause to draw");
    assert_eq!(editor.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn a_stroke_is_unbroken_and_is_undone_as_one() {
    let mut editor = editor("B3/S23", Cells::default());
    let [a, b, c] = [(0, 0), (2000, 700), (2000, 703)].map(Point::from);
    let drag = |from, to| DrawCommand::Extend { from, to, pen: PENCIL };
    editor.run(commands![click(0, 0), drag(a, b), drag(b, c)]);
    let mut cells: Vec<Point> = editor.cells().to_vec().into_iter().map(|(cell, _)| cell).collect();
    cells.sort_by_key(|cell| cell.to_array());
    assert_eq!((cells.len(), cells[0], cells[2003]), (2004, a, c));
    assert!(cells.windows(2).all(|pair| (pair[1] - pair[0]).abs().max_element() == 1));
    editor.run([Undo]);
    assert_eq!(editor.cells().population(), 0);
    let erase = DrawCommand::Start { from: a, to: b, pen: Pen { size: 9, state: 0 } };
    editor.run(commands![Redo, erase]);
    assert_eq!(editor.cells().population(), 0);
}

#[test]
fn a_key_in_the_middle_of_a_stroke_does_not_change_the_state_that_it_draws() {
    let drag =
        |x| DrawCommand::Extend { from: Point::new(x, 0), to: Point::new(x + 2, 0), pen: PENCIL };
    let mut editor = editor("B3/S012345678", Cells::default());
    editor.run(commands![click(0, 0), Cancel, drag(0), ClipboardCommand::Copy, drag(2)]);
    assert_eq!(editor.cells(), cells_of("5o!", (0, 0)));
    editor.run([Undo]);
    assert_eq!(editor.cells().population(), 0);
    editor.run(commands![click(0, 0), Step, drag(0)]);
    assert_eq!(editor.cells(), cells_of("3o!", (0, 0)));
    editor.run([Undo]);
    assert_eq!((editor.cells().population(), editor.status().generation), (1, 1));
}

#[test]
fn the_first_pattern_is_counted_at_once_and_has_no_past() {
    let mut editor = TestEditor::new(engines(EngineChoice::Cpu), Bytes::mib(8), |_| None);
    editor.run([Step]);
    let late = Snapshot::of_cells(Rule::default(), 7, glider_at(0, 0));
    editor.execute(load(late));
    assert_eq!(editor.status().extents.live.population, 5);
    assert_eq!(editor.run([Undo]), "Nothing to undo");
}

#[test]
fn the_clipboard_carries_rle_both_ways() {
    let mut editor = editor("B3/S23:T64,64", glider_at(0, 0));
    let copied = editor.run(commands![SelectAll, Cut]);
    assert!(copied.contains("rule = B3/S23\nbo$2bo$3o!"), "{copied}");
    assert_eq!(editor.cells().population(), 0);
    editor.run(commands![Run, Paste(copied.into()), Turn(Orientation::FLIP_Y)]);
    editor.run([Place(Point::new(11, 21))]);
    assert!(!editor.status().is_running);
    assert_eq!(editor.cells(), cells_of("3o$2bo$bo!", (10, 20)));
    let refusal = "Cannot paste: line 1: \"Dear all,\" is not RLE";
    editor.assert_says([Paste("Dear all,".into())], refusal);
    let moon = || ClipboardCommand::PickUp(library::find("moon").unwrap());
    assert!(editor.run([moon()]).contains("meant for B2/S"), "unsaved work is not replaced");
    let agar = "#N agar\nx = 1, y = 1, rule = B3/S23:T8,6\no!";
    editor.assert_says([Paste(agar.into())], "meant for B3/S23:T8,6");
    editor.run([OpenText(agar.into())]);
    assert_eq!(editor.status().rule, rule("B3/S23:T8,6"));
    assert_eq!(editor.status().description.info.name(), Some("agar"));
    editor.run([moon()]);
    assert_eq!(editor.status().rule, rule("Seeds"));
}

#[test]
fn shrinking_the_grid_says_what_it_drops() {
    let mut editor = editor("B3/S23", cells_of("5o!", (0, 0)));
    let said = editor.run([set_rule("B3/S23:T4,4")]);
    assert_eq!(said, "This resize has dropped 3 of 5 cells; Undo brings them back");
}

#[test]
fn the_lens_explains_any_rule() {
    for (rule_text, cells, cell, expected) in [
        ("B3/S23", "3o!", (0, 0), "1 neighbour: dies of underpopulation"),
        ("B3/S23", "3o!", (1, 1), "3 neighbours: is born"),
        ("B3/S23", "3o$3o!", (1, 0), "5 neighbours: dies of overpopulation"),
        ("B3/S23:T4,4", "2o!", (-2, 0), "1 neighbour: stays dead"),
        (
            "tlife",
            "3o!",
            (1, 0),
            "2 neighbours in this arrangement: dies, as the rule has no survival for that",
        ),
        (
            "/2/3",
            "x = 1, y = 1, rule = /2/3\nB!",
            (0, 0),
            "Dying, in state 2: dead next, whatever its neighbours",
        ),
        ("Bugs", "3o!", (0, 0), "3 neighbours, itself among them: dies of underpopulation"),
    ] {
        assert_eq!(editor(rule_text, cells_of(cells, (0, 0))).explain(cell.into()), expected);
    }
}
