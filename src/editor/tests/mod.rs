mod bursts;
mod cancelling;
mod describing;
mod drawings;
mod frames;
mod model;
mod moving;
mod pasting;
mod saving;
mod states;
mod tabs;
mod vast;

use std::sync::mpsc::Receiver;
use std::time::Duration;

use super::dispatch::Editor;
use super::event::Events;
use super::persistence::Recovery;
use super::playback::Allowance;
use super::*;
use crate::cells::Cells;
use crate::engine::tests::{
    EVERY_ENGINE, assert_same, cells_of, engine, engines, listed, quietly, random_cells, rule,
};
use crate::engine::{EngineChoice, EngineKind, Engines, GridEngine, Pace, Snapshot};
use crate::geometry::{Orientation, Point, Rect};
use crate::gpu::{Bytes, Gpu};
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::{library, reference};

const PENCIL: Pen = Pen { size: 1, state: 1 };
const GLIDER: &str = "bo$2bo$3o!";
const ALLOWANCE: Allowance =
    Allowance { portion: Pace::FASTEST.portion, turn: Duration::MAX, sampling: None };

/// An editor that is driven by hand, with no thread and no clock.
struct Rig {
    editor: Editor,
    events: Receiver<Event>,
}

fn load(snapshot: Snapshot) -> Command {
    Command::Load(Box::new(Start { snapshot, ..Start::default() }))
}

fn editor_with(engines: impl Into<Engines>, snapshot: Snapshot, limit: Bytes) -> Rig {
    let mut editor = Rig::new(engines, limit, |_| None);
    editor.run([load(snapshot)]);
    editor
}

fn editor(rule_text: &str, cells: Cells) -> Rig {
    editor_with(
        engines(EngineChoice::Cpu),
        Snapshot::of_cells(rule(rule_text), 0, cells),
        Bytes::mib(64),
    )
}

fn click(x: i64, y: i64) -> Command {
    Command::Draw { from: Point::new(x, y), to: Point::new(x, y), pen: PENCIL }
}

fn messages(events: impl IntoIterator<Item = Event>) -> String {
    let message = |event| match event {
        Event::Notice(text) | Event::Error(text) | Event::Copied(text) => Some(text),
        _ => None,
    };
    events.into_iter().filter_map(message).collect::<Vec<_>>().join("\n")
}

impl Rig {
    fn new(
        engines: impl Into<Engines>,
        limit: Bytes,
        recovery: impl FnOnce(Events) -> Option<Recovery>,
    ) -> Self {
        let (sender, events) = Events::channel(|| {});
        Self {
            editor: Editor::new(engines.into(), limit, recovery(sender.clone()), sender).unwrap(),
            events,
        }
    }

    /// Carries out the commands, and returns the messages that they gave.
    fn run(&mut self, commands: impl IntoIterator<Item = Command>) -> String {
        for command in commands {
            self.editor.execute(command, &quietly());
            while self.editor.is_seeking() {
                self.editor.advance(ALLOWANCE, &quietly());
            }
            self.catch_up();
            self.editor.count();
        }
        messages(self.events.try_iter())
    }

    /// Lets time pass, and does all the stepping that is then due.
    fn frame(&mut self, elapsed: Duration) {
        self.editor.player.pass(elapsed);
        while self.editor.advance(ALLOWANCE, &quietly()).is_some() {}
        self.catch_up();
    }

    fn catch_up(&mut self) {
        while self.editor.lags() {
            self.editor.catch_up(ALLOWANCE, &quietly());
        }
    }

    /// Waits for the recovery files, and says whether all work is held.
    fn close(&mut self) -> Result<(), String> {
        self.editor.close();
        let verdict = |event| if let Event::Closed(verdict) = event { Some(verdict) } else { None };
        self.events.iter().find_map(verdict).unwrap()
    }

    fn status(&self) -> Status {
        self.editor.status()
    }

    fn cells(&self) -> Cells {
        self.editor.document.world.universe.cells(&quietly()).unwrap()
    }
}

fn simulation_with(snapshot: Snapshot, recovery_folder: Option<&std::path::Path>) -> Simulation {
    let setup =
        Setup { history_limit: Bytes::mib(64), recovery_folder: recovery_folder.map(Into::into) };
    let mut simulation = Simulation::start(&engine(), setup, || {}).unwrap();
    simulation.send(load(snapshot));
    simulation.settle();
    simulation
}

fn simulation(rule_text: &str, cells: Cells) -> Simulation {
    simulation_with(Snapshot::of_cells(rule(rule_text), 0, cells), None)
}

/// The cells once every command has been carried out, by way of a file.
fn cells_in(simulation: &mut Simulation) -> Cells {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cells.rle");
    simulation.send(Command::save(path.clone()));
    simulation.settle();
    listed(Pattern::read(std::fs::File::open(path).unwrap()).unwrap().cells)
}

/// Waits for what another thread is sure to do.
#[track_caller]
fn eventually(mut is_done: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !is_done() {
        assert!(started.elapsed() < Duration::from_secs(120), "it never happened");
        std::thread::sleep(Duration::from_millis(5));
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
        let (reached, asked) =
            (editor.status().speed_reached.unwrap(), speed.parse::<f64>().unwrap());
        assert!((reached / asked - 1.0).abs() < 0.1, "{reached} for {speed}");
        editor.run([Command::Pause]);
        editor.frame(Duration::from_secs(1));
        assert_eq!((editor.status().generation, editor.editor.until_autosave()), (expected, None));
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
    editor.run([Command::Redo, Command::Draw { from: a, to: b, pen: Pen { size: 9, state: 0 } }]);
    assert_eq!(editor.cells().population(), 0);
}

#[test]
fn a_key_in_the_middle_of_a_stroke_does_not_change_its_ink() {
    let on = |x| Command::DrawOn { from: Point::new(x, 0), to: Point::new(x + 2, 0), pen: PENCIL };
    let mut editor = editor("B3/S012345678", Cells::default());
    editor.run([click(0, 0), Command::Cancel, on(0), Command::Copy, on(2)]);
    assert_eq!(editor.cells(), cells_of("5o!", (0, 0)));
    editor.run([Command::Undo]);
    assert_eq!(editor.cells().population(), 0);
    editor.run([click(0, 0), Command::Step, on(0)]);
    assert_eq!(editor.cells(), cells_of("3o!", (0, 0)));
    editor.run([Command::Undo]);
    assert_eq!((editor.cells().population(), editor.status().generation), (1, 1));
}

#[test]
fn the_first_pattern_is_counted_at_once_and_has_no_past() {
    let mut editor = Rig::new(engines(EngineChoice::Cpu), Bytes::mib(8), |_| None);
    editor.run([Command::Step]);
    let late = Snapshot::of_cells(Rule::default(), 7, cells_of(GLIDER, (0, 0)));
    editor.editor.execute(load(late), &quietly());
    assert_eq!(editor.status().extents.live.population, 5);
    assert_eq!(editor.run([Command::Undo]), "Nothing to undo");
}

#[test]
fn the_clipboard_carries_rle_both_ways() {
    let mut editor = editor("B3/S23:T64,64", cells_of(GLIDER, (0, 0)));
    let copied = editor.run([Command::SelectAll, Command::Cut]);
    assert!(copied.contains("rule = B3/S23\nbo$2bo$3o!"), "{copied}");
    assert_eq!(editor.cells().population(), 0);
    editor.run([
        Command::Run,
        Command::Paste(copied.into()),
        Command::Turn(Orientation::FLIP_Y),
        Command::Place(Point::new(11, 21)),
    ]);
    assert!(!editor.status().is_running);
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
        (&editor.status().rule, editor.status().description.info.name()),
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
        "This resize has dropped 3 of 5 cells; Undo brings them back"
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
    let mut editor = editor_with(
        engines(EngineChoice::Cpu),
        Snapshot::of_cells(rule.clone(), 0, random_cells(&rule, 1)),
        limit,
    );
    let before = editor.cells();
    editor.run([Command::SelectAll]);
    for _ in 0..20 {
        editor.run([Command::Invert]);
        assert!(editor.status().history_memory <= limit);
    }
    editor.run([Command::Undo, Command::Undo]);
    assert_eq!(editor.cells(), before);
    assert!(
        editor
            .run((0..18).map(|_| Command::Undo))
            .contains("Nothing to undo: older steps did not fit")
    );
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
        (Command::save(folder.path().join("no/such.rle")), "does not exist"),
        (Command::SetRule(rule("B3/S23:T50000")), "would fit"),
        (click(900_000, 900_000), "too large"),
    ] {
        let said = editor.run([command]);
        assert!(said.contains(message), "{said}");
        assert_eq!((editor.cells(), editor.status().undo), (glider.clone(), None));
    }
}

#[test]
fn the_undo_of_one_cell_does_not_depend_on_the_size_of_the_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let rule = rule("B3/S23:T1024,1024");
    let (soup, limit) = (random_cells(&rule, 1), Bytes(64 << 10));
    assert!(soup.bytes() > limit.0);
    let mut editor = Rig::new(engines(EngineChoice::Cpu), limit, |events| {
        Some(Recovery::start(folder.path(), events))
    });
    editor.run([load(Snapshot::of_cells(rule, 0, soup))]);
    // At the start, and after each of two steps that leave copies of the whole pattern behind.
    for _ in 0..3 {
        let before = editor.cells();
        for x in 0..3 {
            assert_eq!(editor.run([click(x, 0)]), "");
            editor.close().unwrap();
        }
        assert_eq!(editor.run([Command::Undo, Command::Undo, Command::Undo]), "");
        assert_same(&editor.cells(), &before, "undone");
        assert!(editor.status().history_memory <= limit);
        editor.run([click(9, 9)]);
        editor.close().unwrap();
        editor.run([Command::Step]);
    }
}

#[test]
fn an_edit_is_never_redone_at_another_generation() {
    let rule = rule("B3/S23:T1024,1024");
    let snapshot = Snapshot::of_cells(rule.clone(), 0, random_cells(&rule, 1));
    let mut editor = editor_with(engines(EngineChoice::Cpu), snapshot, Bytes(64 << 10));
    assert!(editor.run([click(0, 0), Command::Step]).contains("cannot be undone"));
    editor.run([click(5, 5), Command::Undo, Command::Step]);
    let stepped = editor.cells();
    assert_eq!(editor.run([Command::Redo]), "Nothing to redo");
    assert_same(&editor.cells(), &stepped, "after the redo");
}

#[test]
fn without_room_for_two_grids_going_back_still_arrives() {
    let (rule, start) = (rule("B3/S23:T64,64"), cells_of("b2o$2o$bo!", (0, 0)));
    let mut editor =
        editor_with(&engine(), Snapshot::of_cells(rule.clone(), 0, start.clone()), Bytes::mib(8));
    editor.run([Command::GoTo(20), Command::GoTo(30)]);
    crate::engine::tests::use_up_memory(&mut editor.editor.document.world.universe);
    editor.editor.execute(Command::Undo, &quietly());
    let cancelled = quietly();
    cancelled.cancel();
    assert!(editor.editor.is_seeking());
    while editor.editor.is_seeking() {
        editor.editor.advance(ALLOWANCE, &cancelled);
    }
    assert_same(&editor.cells(), &reference::run(&start, &rule, 0, 20), "after the undo");
}

#[test]
fn after_a_lost_device_it_goes_on_from_the_last_cells_it_kept() {
    let on = |gpu: &Gpu| GridEngine::with_shape(gpu.clone(), engine().shape());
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
    editor.editor = editor.editor.revive(|| Ok(on(&gpu.sibling()?))).unwrap();
    assert!(editor.run([]).contains("generation 40"));
    assert_eq!(editor.cells(), edited);
    editor.run([Command::GoTo(44)]);
    assert_eq!(editor.cells(), cells_of(GLIDER, (11, 11)));
}

#[test]
fn a_lost_device_leaves_alone_the_cells_that_were_not_on_it() {
    let on = |gpu: &Gpu| GridEngine::with_shape(gpu.clone(), engine().shape());
    for choice in [EngineChoice::Cpu, EngineChoice::HashLife] {
        let gpu = Gpu::for_tests().sibling().unwrap();
        let glider = Snapshot::of_cells(Rule::default(), 0, cells_of(GLIDER, (0, 0)));
        let mut editor = editor_with(Engines::with(&on(&gpu), choice), glider, Bytes::mib(8));
        editor.run([Command::GoTo(40), click(-9, -9), Command::Undo]);
        gpu.device.destroy();
        let reopen = || {
            assert!(gpu.is_unshared());
            Ok(engine())
        };
        editor.editor = editor.editor.revive(reopen).unwrap();
        assert!(editor.run([Command::Redo]).contains("nothing is lost"));
        let status = editor.status();
        assert_eq!(
            (status.generation, status.engine_choice, editor.cells().population()),
            (40, choice, 6)
        );
    }
}

#[test]
fn tabs_share_one_limit_on_memory() {
    for choice in [EngineChoice::Gpu, EngineChoice::Cpu] {
        let mut grid = engine();
        grid.gpu.limits.max_memory = Some(Bytes::mib(8));
        let soup = Snapshot::dense_torus(&Rule::default(), 4096);
        let mut editor = editor_with(Engines::with(&grid, choice), soup.clone(), Bytes::mib(64));
        assert_eq!(
            editor.run([load(soup.clone())]),
            "",
            "a pattern does not count against its successor"
        );
        let said = editor.run([Command::Tab(TabCommand::New), load(soup.clone())]);
        assert!(said.contains("too large"), "{choice:?}: {said}");
        assert_eq!(
            editor.run([Command::Tab(TabCommand::Close(Some(TabId::default()))), load(soup)]),
            ""
        );
    }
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
        let (mut editor, cell) = (editor(rule_text, cells_of(cells, (0, 0))), Point::from(cell));
        let lens =
            Lens::new(&editor.editor.observer(), Rect::spanning(cell, cell)).unwrap().unwrap();
        assert_eq!(lens.explain(cell).unwrap(), expected);
    }
}
