//! Tabs, and keeping two of them in step.

use super::saving::{editor_in, left_by};
use super::*;
use crate::editor::tabs::Obstacle;

const NEW: Command = Command::Tab(TabCommand::New);
const FORK: Command = Command::Tab(TabCommand::Fork);
const NEXT: Command = Command::Tab(TabCommand::Cycle(1));
const CLOSE: Command = Command::Tab(TabCommand::Close(None));

#[test]
fn each_tab_has_its_own_undo_and_recovery_file_even_once_it_is_closed() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_in(folder.path());
    editor.run([click(0, 0), click(1, 0), NEW, click(5, 5), NEW]);
    editor.run(commands![
        click(7, 7),
        click(8, 7),
        click(9, 7),
        click(9, 8),
        NEXT,
        UndoCommand::Undo,
        UndoCommand::Redo,
        NEXT
    ]);
    assert_eq!(editor.cells(), cells_of("o!", (5, 5)));
    assert!(editor.run([CLOSE]).contains("Recovered"));
    assert_eq!((editor.status().tabs.len(), editor.cells()), (2, cells_of("2o!", (0, 0))));
    assert_eq!(left_by(editor, folder.path()), [1, 2, 4]);
}

#[test]
fn quitting_brings_forward_a_tab_whose_work_is_held_nowhere() {
    let mut editor = editor("B3/S23", Cells::default());
    editor.run([click(0, 0), NEW]);
    assert!(editor.close().is_err());
    assert_eq!(editor.cells().population(), 1);
}

#[test]
fn all_tabs_together_keep_within_one_budget() {
    let rule = rule("B3/S23:T512,512");
    let limit = Bytes(200_000);
    let mut editor = editor_with(
        engines(EngineChoice::Cpu),
        Snapshot::of_cells(rule.clone(), 0, random_cells(&rule, 1)),
        limit,
    );
    for _ in 0..6 {
        editor.run(commands![FORK, SelectionCommand::SelectAll]);
        let before = editor.cells();
        editor.run([SelectionCommand::Invert, SelectionCommand::Invert, SelectionCommand::Invert]);
        assert!(
            editor.status().history_memory <= limit
                && editor.status().history_memory.0 > limit.0 / 3
        );
        editor.run(commands![UndoCommand::Undo, SelectionCommand::Invert]);
        assert_ne!(editor.cells(), before, "the tab in front can still undo");
    }
}

#[test]
fn a_fork_and_its_original_keep_in_step_whichever_is_in_front() {
    let rule = Rule::default();
    let start = cells_of("b2o$2o$bo!", (0, 0));
    let mut flipped = start.clone();
    flipped.set(Point::new(3, 3), 1);
    for choice in [EngineChoice::Gpu, EngineChoice::Cpu, EngineChoice::HashLife, EngineChoice::Auto]
    {
        let mut editor = editor_with(
            engines(choice),
            Snapshot::of_cells(rule.clone(), 0, start.clone()),
            Bytes::mib(64),
        );
        editor.run([FORK, click(3, 3)]);
        let mut pair = [&flipped, &start];
        let other_engine =
            if choice == EngineChoice::Gpu { EngineChoice::HashLife } else { EngineChoice::Gpu };
        for command in commands![
            TimeCommand::GoTo(90),
            TimeCommand::StepBack,
            SettingCommand::Engine(other_engine),
            TimeCommand::Scrub(20),
            PlaybackCommand::Run,
            TimeCommand::Reset
        ] {
            editor.run([command]);
            (0..5).for_each(|_| editor.frame(Duration::from_millis(100)));
            let generation = editor.status().generation;
            let ours = editor.editor.observer();
            let theirs = editor.editor.other_observer().unwrap();
            assert_eq!(ours.coarsest_level(), theirs.coarsest_level(), "both are on one engine");
            for (observer, start) in [ours, theirs].iter().zip(pair) {
                let cells = observer.read(Rect::centred(Point::splat(400))).unwrap().unwrap();
                assert_same(
                    &cells,
                    &reference::run(start, &rule, 0, generation),
                    format_args!("{choice:?} at {generation}"),
                );
            }
            editor.run([NEXT]);
            pair.reverse();
        }
    }
}

#[test]
fn a_tab_that_was_taken_along_undoes_that_before_its_own_edit() {
    let mut editor = editor("B3/S23", cells_of(GLIDER, (0, 0)));
    editor.run(commands![
        click(9, 9),
        FORK,
        TimeCommand::Step,
        TimeCommand::GoTo(12),
        TabCommand::ToggleComparison,
        NEXT
    ]);
    assert_eq!(editor.cells(), cells_of(GLIDER, (3, 3)));
    editor.run([UndoCommand::Undo, UndoCommand::Undo]);
    assert_eq!((editor.status().generation, editor.cells()), (0, cells_of(GLIDER, (0, 0))));
}

#[test]
fn a_comparison_says_what_is_in_its_way_and_goes_on_once_that_is_gone() {
    let mut editor = editor("B3/S23", cells_of(GLIDER, (0, 0)));
    editor.run(commands![TimeCommand::GoTo(10), FORK, NEXT]);
    for (command, obstacle) in [
        (Command::from(TimeCommand::StepBack), Some(Obstacle::Time)),
        (TimeCommand::GoTo(20).into(), None),
        (RuleCommand::Set(rule("B3/S23:T50,50")).into(), Some(Obstacle::Grids)),
        (RuleCommand::Set(rule("/2/3")).into(), Some(Obstacle::Rules)),
        (RuleCommand::Set(rule("HighLife")).into(), None),
    ] {
        editor.run([command]);
        assert_eq!(editor.status().compared.unwrap().1, obstacle);
        assert_eq!(editor.editor.other_observer().is_some(), obstacle.is_none());
    }
}

#[test]
fn every_tab_outlives_a_lost_device() {
    let on = |gpu: &Gpu| GpuEngine::with_shape(gpu.clone(), engine().shape());
    let gpu = Gpu::for_tests().second_device().unwrap();
    let glider = cells_of(GLIDER, (0, 0));
    let mut editor = editor_with(
        &on(&gpu),
        Snapshot::of_cells(Rule::default(), 0, glider.clone()),
        Bytes::mib(8),
    );
    editor.run([NEW]);
    gpu.device.destroy();
    let open = || {
        assert!(gpu.is_unshared());
        Ok(on(&gpu.second_device()?))
    };
    editor.editor = editor.editor.revive(open).unwrap();
    editor.run([NEXT]);
    assert_eq!(editor.cells(), glider);
}

#[test]
fn a_save_is_of_the_tab_that_it_names_and_leaves_another_on_that_file_unsaved() {
    let files = tempfile::tempdir().unwrap();
    let mut editor = editor("B3/S23", cells_of(GLIDER, (0, 0)));
    let path = files.path().join("a.rle");
    let save = |tab| FileCommand::Save { tab, path: path.clone(), accepts_loss: false }.into();
    let first = editor.status().tab;
    editor.run([NEW, click(0, 0), save(first)]);
    assert_eq!(Pattern::read(std::fs::File::open(&path).unwrap()).unwrap().population(), 5);
    editor.run([save(first.next()), NEXT]);
    assert!(editor.status().tab == first && editor.status().is_unsaved);
    assert!(
        editor.run(commands![TabCommand::Abandon(first), save(first)]).contains("has been closed")
    );
}

#[test]
fn a_drawing_outlasts_its_original_in_a_fork_and_outlasts_being_renumbered() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_in(folder.path());
    editor.run(commands![
        click(0, 0),
        FORK,
        NEXT,
        UndoCommand::Undo,
        NEW,
        ClipboardCommand::Paste("3o$o!".into()),
        DrawCommand::Place(Point::ZERO)
    ]);
    editor.run([TimeCommand::GoTo(5), TimeCommand::MakeGenerationZero]);
    assert_eq!(left_by(editor, folder.path()), [1, 4, 6]);
}

#[test]
fn no_command_waits_for_a_compared_tab_that_may_never_catch_up() {
    let mut simulation = simulation("B3/S23:T8,8", cells_of(GLIDER, (0, 0)));
    // The empty fork sleeps, and so is soon far ahead.
    for command in commands![
        FORK,
        SelectionCommand::SelectAll,
        SelectionCommand::Delete,
        TimeCommand::GoTo(u64::MAX)
    ] {
        simulation.send(command);
    }
    eventually(|| simulation.busy().is_some_and(|busy| busy.label == "Going there"));
    super::cancelling::cancel(&mut simulation);
    assert!(matches!(simulation.close_and_wait().last(), Some(Event::Closed(_))));
}

#[test]
fn a_ghost_that_comes_to_a_tab_of_another_rule_says_what_it_loses() {
    let mut editor = editor("B3/S23", cells_of("o!", (9, 9)));
    let paste = |cells| {
        ClipboardCommand::Paste(format!("x = 2, y = 1, rule = WireWorld\n{cells}!").into()).into()
    };
    assert!(editor.run([paste("2C")]).ends_with("no cell in a state that B3/S23 has"));
    editor.run([NEW, paste("AC")]);
    assert_eq!(editor.run([NEXT]), "That pattern is meant for WireWorld, not B3/S23");
    assert!(editor.run([DrawCommand::Place(Point::ZERO)]).contains("states were lost"));
    assert_eq!(editor.cells().population(), 2);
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
        let said = editor.run(commands![TabCommand::New, load(soup.clone())]);
        assert!(said.contains("too large"), "{choice:?}: {said}");
        assert_eq!(
            editor.run([Command::Tab(TabCommand::Close(Some(TabId::default()))), load(soup)]),
            ""
        );
    }
}
