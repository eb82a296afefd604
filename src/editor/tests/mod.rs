mod model;
mod moving;
mod saving;

use std::time::Duration;

use super::*;
use crate::engine::Snapshot;
use crate::engine::tests::{assert_same, cells_of, engine, random_cells, rule};
use crate::geometry::Orientation;
use crate::gpu::Gpu;
use crate::rule::Rule;
use crate::{library, reference};

const PENCIL: Pen = Pen { size: 1, erases: false };
const GLIDER: &str = "bo$2bo$3o!";

fn editor_with(engine: &Engine, snapshot: Snapshot, limit: Bytes) -> Editor {
    let mut editor = Editor::new(engine, limit, None).unwrap();
    editor.run([Command::Load(Box::new(Start { snapshot, ..Start::default() }))]);
    editor
}

fn editor(rule_text: &str, cells: Cells) -> Editor {
    editor_with(&engine(), Snapshot::of_cells(rule(rule_text), 0, cells), Bytes::mib(64))
}

fn click(x: i64, y: i64) -> Command {
    Command::Draw { from: Point::new(x, y), to: Point::new(x, y), pen: PENCIL }
}

impl Editor {
    /// Carries out the commands, and returns the messages that they gave.
    fn run(&mut self, commands: impl IntoIterator<Item = Command>) -> String {
        for command in commands {
            self.handle(command);
            self.settle();
        }
        let message = |event| match event {
            Event::Notice(text) | Event::Error(text) | Event::Copied(text) => Some(text),
            _ => None,
        };
        self.take_events().into_iter().filter_map(message).collect::<Vec<_>>().join("\n")
    }

    fn frame(&mut self, elapsed: Duration) {
        self.update(elapsed, Pace { time: Some(Duration::from_secs(60)), sampling: None });
        self.settle();
    }

    pub(crate) fn cells(&mut self) -> Cells {
        self.settle();
        self.universe().unwrap().to_pattern().unwrap().cells
    }
}

#[test]
fn speed_does_not_depend_on_the_frame_rate() {
    for (speed, frame_millis, expected) in
        [("0.5", 100, 3), ("30", 5, 121), ("30", 200, 121), ("5000", 20, 20_000)]
    {
        let mut editor = editor("B3/S23:T32,32", cells_of(GLIDER, (0, 0)));
        editor.run([Command::SetSpeed(speed.parse().unwrap()), Command::Run]);
        editor.frame(Duration::from_secs(60));
        (0..4000 / frame_millis).for_each(|_| editor.frame(Duration::from_millis(frame_millis)));
        editor.frame(Duration::from_micros(1));
        assert_eq!(editor.status().generation, expected, "{speed}/s at {frame_millis} ms");
        let (reached, asked) = (editor.speed_reached().unwrap(), speed.parse::<f64>().unwrap());
        assert!((reached / asked - 1.0).abs() < 0.1, "{reached} for {speed}");
        editor.run([Command::Pause]);
        assert_eq!(editor.next_update(), None, "paused, there is nothing to wake for");
    }
}

#[test]
fn clicks_toggle_while_paused_and_do_nothing_while_running() {
    let mut editor = editor("B3/S23", Cells::default());
    editor.run([click(0, 0), click(1, 0), click(2, 0), click(5, 5), click(5, 5)]);
    assert_eq!(editor.cells(), cells_of("3o!", (0, 0)));
    assert_eq!(editor.run([Command::Run, click(9, 9)]), "Pause to draw");
    assert_eq!(editor.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn a_stroke_is_unbroken_and_is_undone_as_one() {
    let mut editor = editor("B3/S23", Cells::default());
    let [a, b, c] = [(0, 0), (2000, 700), (2000, 703)].map(Point::from);
    editor.run([
        click(0, 0),
        Command::DrawOn { from: a, to: b, pen: PENCIL },
        Command::DrawOn { from: b, to: c, pen: PENCIL },
    ]);
    let mut cells = editor.cells().to_vec();
    cells.sort_by_key(|(cell, _)| cell.to_array());
    assert_eq!((cells.len(), cells[0].0, cells[2003].0), (2004, a, c));
    assert!(cells.windows(2).all(|pair| (pair[1].0 - pair[0].0).abs().max_element() == 1));
    editor.run([Command::Undo]);
    assert_eq!(editor.cells().population(), 0);
    editor
        .run([Command::Redo, Command::Draw { from: a, to: b, pen: Pen { size: 9, erases: true } }]);
    assert_eq!(editor.cells().population(), 0);
}

#[test]
fn the_clipboard_carries_rle_both_ways() {
    let mut editor = editor("B3/S23:T64,64", cells_of(GLIDER, (0, 0)));
    let copied = editor.run([Command::SelectAll, Command::Cut]);
    assert!(copied.contains("rule = B3/S23\nbo$2bo$3o!"), "{copied}");
    assert_eq!(editor.cells().population(), 0);
    editor.run([
        Command::Run,
        Command::Paste(copied),
        Command::Turn(Orientation::FLIP_Y),
        Command::Place(Point::new(11, 21)),
    ]);
    assert!(!editor.is_running());
    assert_eq!(editor.cells(), cells_of("3o$2bo$bo!", (10, 20)));
    assert!(
        editor
            .run([Command::Paste("Dear all,".into())])
            .contains("Cannot paste: line 1: \"Dear all,\" is not RLE")
    );
    let moon = || Command::PickUp(library::find("moon").unwrap());
    assert!(editor.run([moon()]).contains("meant for B2/S"), "unsaved work is not replaced");
    let agar = "#N agar\nx = 1, y = 1, rule = B3/S23:T8,6\no!";
    assert!(editor.run([Command::Paste(agar.into())]).contains("meant for B3/S23:T8,6"));
    editor.run([Command::OpenText(agar.into())]);
    assert_eq!(
        (&editor.status().rule, editor.status().info.name()),
        (&rule("B3/S23:T8,6"), Some("agar"))
    );
    editor.run([moon()]);
    assert_eq!(editor.status().rule, rule("Seeds"));
}

#[test]
fn shrinking_the_grid_says_what_it_drops() {
    let mut editor = editor("B3/S23", cells_of("5o!", (0, 0)));
    assert_eq!(
        editor.run([Command::SetRule(rule("B3/S23:T4,4"))]),
        "This resize has dropped 3 of 5 cells"
    );
}

#[test]
fn going_back_and_forward_gives_the_same_cells() {
    let start = cells_of("b2o$2o$bo!", (0, 0));
    let mut editor = editor("B3/S23", start.clone());
    for (command, generation) in [
        (Command::GoTo(300), 300),
        (Command::StepBack, 299),
        (Command::Scrub(7), 7),
        (Command::Scrub(290), 290),
        (Command::Undo, 299),
        (Command::Step, 300),
        (Command::Reset, 0),
    ] {
        editor.run([command]);
        assert_eq!(editor.status().generation, generation);
        assert_same(
            &editor.cells(),
            &reference::run(&start, &Rule::default(), 0, generation),
            generation,
        );
    }
    assert!(editor.run([Command::GoTo(5), click(40, 40), Command::StepBack]).contains("undo it"));
    editor.run([Command::Reset]);
    assert_eq!(editor.cells(), start);
}

#[test]
fn history_keeps_within_its_budget() {
    let rule = rule("B3/S23:T512,512");
    let limit = Bytes(200_000);
    let mut editor =
        editor_with(&engine(), Snapshot::of_cells(rule.clone(), 0, random_cells(&rule, 1)), limit);
    let before = editor.cells();
    editor.run([Command::SelectAll]);
    for _ in 0..20 {
        editor.run([Command::Invert]);
        assert!(editor.status().history_memory <= limit);
    }
    editor.run([Command::Undo, Command::Undo]);
    assert_eq!(editor.cells(), before);
    assert!(editor.run((0..18).map(|_| Command::Undo)).contains("Nothing to undo"));
    let message = editor.run([
        Command::SetRule(self::rule("B3/S23:T2048,2048")),
        Command::Select(rule.topology().bounded().map(|r| r.expanded(Point::splat(700)))),
        Command::Invert,
        Command::Invert,
    ]);
    assert!(message.contains("cannot be undone"), "{message}");
}

#[test]
fn failures_leave_the_pattern_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.rle");
    std::fs::write(&path, "x = 1, y = 1\no$\n?!").unwrap();
    let mut engine = engine();
    engine.gpu.limits.max_memory = Some(Bytes::mib(16));
    let glider = cells_of(GLIDER, (0, 0));
    let mut editor =
        editor_with(&engine, Snapshot::of_cells(Rule::default(), 0, glider.clone()), Bytes::mib(8));
    for (command, message) in [
        (Command::Open(path), "line 3"),
        (Command::Save(folder.path().join("no/such.rle")), "does not exist"),
        (Command::SetRule(rule("B3/S23:T50000")), "would fit"),
        (click(900_000, 900_000), "too large"),
    ] {
        let said = editor.run([command]);
        assert!(said.contains(message), "{said}");
        assert_eq!((editor.cells(), editor.status().undo), (glider.clone(), None));
    }
}

#[test]
fn cancelling_stops_a_long_task_at_an_exact_generation() {
    let mut editor = editor("B3/S23:T32,32", cells_of(GLIDER, (0, 0)));
    editor.handle(Command::GoTo(u64::MAX));
    while editor.busy().is_none() {
        editor.update(Duration::ZERO, Pace::default());
    }
    assert_eq!(editor.run([Command::Cancel]), "Cancelled");
    let expected = reference::run(
        &cells_of(GLIDER, (0, 0)),
        &editor.status().rule,
        0,
        editor.status().generation % 128,
    );
    assert_eq!(editor.cells(), expected);
}

#[test]
fn after_a_lost_device_it_goes_on_from_the_last_cells_it_kept() {
    let on = |gpu: &Gpu| Engine::with_shape(gpu.clone(), engine().shape());
    let gpu = Gpu::for_tests().sibling().unwrap();
    let mut editor = editor_with(
        &on(&gpu),
        Snapshot::of_cells(Rule::default(), 0, cells_of(GLIDER, (0, 0))),
        Bytes::mib(8),
    );
    editor.run([Command::GoTo(40), click(-9, -9)]);
    let edited = editor.cells();
    editor.run([Command::Step]);
    gpu.device.destroy();
    editor.run([Command::Step]);
    editor.revive(&on(&gpu.sibling().unwrap())).unwrap();
    assert!(editor.run([]).contains("generation 40"));
    assert_eq!(editor.cells(), edited);
    editor.run([Command::GoTo(44)]);
    assert_eq!(editor.cells(), cells_of(GLIDER, (11, 11)));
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
        let (editor, cell) = (editor(rule_text, cells_of(cells, (0, 0))), Point::from(cell));
        let lens = Lens::new(editor.universe().unwrap(), Rect::spanning(cell, cell)).unwrap();
        assert_eq!(lens.explain(lens.fate(cell).unwrap()), expected);
    }
}
