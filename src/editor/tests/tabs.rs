//! Tests tabs, and keeping two compared tabs in step.

use super::saving::{offered_after, offered_after_quitting, recovering_editor};
use super::*;
use crate::editor::tabs::Obstacle;

const NEW: Command = Command::Tab(TabCommand::New);
const FORK: Command = Command::Tab(TabCommand::Fork);
const NEXT: Command = Command::Tab(TabCommand::Cycle(1));
const CLOSE: Command = Command::Tab(TabCommand::Close(None));

#[test]
fn each_tab_has_its_own_undo_and_recovery_file_even_once_it_is_closed() {
    let (folder, mut editor) = recovering_editor();
    editor.run([click(0, 0), click(1, 0), NEW, click(5, 5), NEW]);
    editor.run([click(7, 7), click(8, 7), click(9, 7), click(9, 8)]);
    editor.run(commands![NEXT, Undo, Redo, NEXT]);
    assert_eq!(editor.cells(), cells_of("o!", (5, 5)));
    editor.assert_says([CLOSE], "Recovered");
    assert_eq!((editor.status().tabs.len(), editor.cells()), (2, cells_of("2o!", (0, 0))));
    assert_eq!(offered_after_quitting(editor, folder.path()), [1, 2, 4]);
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
    let limit = Bytes(200_000);
    let soup = random_snapshot("B3/S23:T512,512");
    let mut editor = editor_with(engines(EngineChoice::Cpu), soup, limit);
    for _ in 0..6 {
        editor.run(commands![FORK, SelectAll]);
        let before = editor.cells();
        editor.run([Invert, Invert, Invert]);
        let used = editor.status().history_memory;
        assert!(used <= limit && used.0 > limit.0 / 3);
        editor.run(commands![Undo, Invert]);
        assert_ne!(editor.cells(), before, "the tab in front can still undo");
    }
}

#[test]
fn a_fork_and_its_original_keep_in_step_whichever_is_in_front() {
    let rule = Rule::default();
    let start = cells_of(R_PENTOMINO, (0, 0));
    let mut flipped = start.clone();
    flipped.set(Point::new(3, 3), 1);
    for choice in EVERY_ENGINE.into_iter().chain([EngineChoice::Auto]) {
        let mut editor = editor_on(choice, snapshot("B3/S23", start.clone()));
        editor.run([FORK, click(3, 3)]);
        let mut pair = [&flipped, &start];
        let other_engine =
            if choice == EngineChoice::Gpu { EngineChoice::HashLife } else { EngineChoice::Gpu };
        let change_engine = SettingCommand::Engine(other_engine);
        for command in commands![GoTo(90), StepBack, change_engine, Scrub(20), Run, Reset] {
            editor.run([command]);
            (0..5).for_each(|_| editor.frame(Duration::from_millis(100)));
            let generation = editor.status().generation;
            let ours = editor.inner.observer();
            let theirs = editor.inner.compared_observer().unwrap();
            assert_eq!(ours.coarsest_level(), theirs.coarsest_level(), "both are on one engine");
            for (observer, start) in [ours, theirs].iter().zip(pair) {
                let cells = observer.read(Rect::centred(Point::splat(400))).unwrap().unwrap();
                let expected = reference::run(start, &rule, 0, generation);
                assert_same(&cells, &expected, format_args!("{choice:?} at {generation}"));
            }
            editor.run([NEXT]);
            pair.reverse();
        }
    }
}

#[test]
fn a_tab_that_followed_a_comparison_undoes_those_generations_before_its_own_edit() {
    let mut editor = editor("B3/S23", glider_at(0, 0));
    editor.run(commands![click(9, 9), FORK, Step, GoTo(12), TabCommand::ToggleComparison, NEXT]);
    assert_eq!(editor.cells(), glider_at(3, 3));
    editor.run([Undo, Undo]);
    assert_eq!((editor.status().generation, editor.cells()), (0, glider_at(0, 0)));
}

#[test]
fn a_comparison_says_what_is_in_its_way_and_goes_on_once_that_is_gone() {
    let mut editor = editor("B3/S23", glider_at(0, 0));
    editor.run(commands![GoTo(10), FORK, NEXT]);
    for (command, obstacle) in [
        (StepBack.into(), Some(Obstacle::Time)),
        (GoTo(20).into(), None),
        (set_rule("B3/S23:T50,50"), Some(Obstacle::Grids)),
        (set_rule("/2/3"), Some(Obstacle::Rules)),
        (set_rule("HighLife"), None),
    ] {
        editor.run([command]);
        let (_, reported) = editor.status().compared.unwrap();
        assert_eq!(reported, obstacle);
        assert_eq!(editor.inner.compared_observer().is_some(), obstacle.is_none());
    }
}

#[test]
fn every_tab_outlives_a_lost_device() {
    let gpu = Gpu::for_tests().second_device().unwrap();
    let glider = snapshot("B3/S23", glider_at(0, 0));
    let mut editor = editor_with(&engine_on(&gpu), glider, Bytes::mib(8));
    editor.run([NEW]);
    gpu.device.destroy();
    let open = || {
        assert!(gpu.is_unshared());
        Ok(engine_on(&gpu.second_device()?))
    };
    editor.inner = editor.inner.replace_lost_device(open).unwrap();
    editor.run([NEXT]);
    assert_eq!(editor.cells(), glider_at(0, 0));
}

#[test]
fn a_save_is_of_the_tab_that_it_names_and_leaves_another_on_that_file_unsaved() {
    let files = tempfile::tempdir().unwrap();
    let mut editor = editor("B3/S23", glider_at(0, 0));
    let path = files.path().join("a.rle");
    let save = |tab| FileCommand::Save { tab, path: path.clone(), accepts_loss: false }.into();
    let first = editor.status().tab;
    editor.run([NEW, click(0, 0), save(first)]);
    assert_eq!(read_pattern(&path).population(), 5);
    editor.run([save(first.next()), NEXT]);
    assert!(editor.status().tab == first && editor.status().is_unsaved);
    editor.assert_says([TabCommand::ForceClose(first).into(), save(first)], "has been closed");
}

#[test]
fn a_drawing_outlasts_its_original_in_a_fork_and_outlasts_being_renumbered() {
    let fork = commands![click(0, 0), FORK, NEXT, Undo, NEW];
    let rest = commands![Paste("3o$o!".into()), Place(Point::ZERO), GoTo(5), MakeGenerationZero];
    assert_eq!(offered_after(fork.into_iter().chain(rest)), [1, 4, 6]);
}

#[test]
fn no_command_waits_for_a_compared_tab_that_may_never_catch_up() {
    let mut simulation = simulation("B3/S23:T8,8", glider_at(0, 0));
    // The empty fork sleeps, and so is soon far ahead.
    send_all(&mut simulation, commands![FORK, SelectAll, Delete, GoTo(u64::MAX)]);
    eventually(|| simulation.busy().is_some_and(|busy| busy.label == "Going there"));
    super::cancelling::cancel(&mut simulation);
    assert!(matches!(simulation.close_and_wait().last(), Some(Event::Closed(_))));
}

#[test]
fn a_ghost_that_comes_to_a_tab_of_another_rule_says_what_it_loses() {
    let mut editor = editor("B3/S23", cells_of("o!", (9, 9)));
    let paste = |cells| Paste(format!("x = 2, y = 1, rule = WireWorld\n{cells}!").into()).into();
    assert!(editor.run([paste("2C")]).ends_with("no cell in a state that B3/S23 has"));
    editor.run([NEW, paste("AC")]);
    assert_eq!(editor.run([NEXT]), "That pattern is meant for WireWorld, not B3/S23");
    editor.assert_says([Place(Point::ZERO)], "states were lost");
    assert_eq!(editor.cells().population(), 2);
}

#[test]
fn tabs_share_one_limit_on_memory() {
    for choice in [EngineChoice::Gpu, EngineChoice::Cpu] {
        let soup = Snapshot::dense_torus(&Rule::default(), 4096);
        let engines = Engines::with(&engine_with_limit(Bytes::mib(8)), choice);
        let mut editor = editor_with(engines, soup.clone(), Bytes::mib(64));
        let said = editor.run([load(soup.clone())]);
        assert_eq!(said, "", "a pattern does not count against its successor");
        let said = editor.run([NEW, load(soup.clone())]);
        assert!(said.contains("too large"), "{choice:?}: {said}");
        let close_first = TabCommand::Close(Some(TabId::default()));
        assert_eq!(editor.run(commands![close_first, load(soup)]), "");
    }
}
