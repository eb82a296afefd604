//! Tests going back, the memory that history takes, and what failures leave of the pattern.

use super::*;

#[test]
fn going_back_and_forward_gives_the_same_cells() {
    let start = cells_of(R_PENTOMINO, (0, 0));
    let mut editor = editor("B3/S23", start.clone());
    for (command, generation) in [
        (Command::from(GoTo(300)), 300),
        (StepBack.into(), 299),
        (Scrub(7).into(), 7),
        (Scrub(290).into(), 290),
        (Undo.into(), 299),
        (Step.into(), 300),
        (Reset.into(), 0),
    ] {
        editor.run([command]);
        assert_eq!(editor.status().generation, generation);
        let expected = reference::run(&start, &Rule::default(), 0, generation);
        assert_same(&editor.cells(), &expected, generation);
    }
    editor.assert_says(commands![GoTo(5), click(40, 40), StepBack], "undo it");
    editor.run([Reset]);
    assert_eq!(editor.cells(), start);
}

#[test]
fn any_generation_becomes_the_start_unless_that_would_change_the_future() {
    let mut editor = editor("B3/S23", glider_at(0, 0));
    editor.run([GoTo(40), MakeGenerationZero, GoTo(8), Reset]);
    assert_eq!((editor.status().generation, editor.cells()), (0, glider_at(10, 10)));
    assert!(editor.status().is_unsaved);
    editor.run([Undo, Undo, Undo]);
    assert_eq!((editor.status().generation, editor.status().is_unsaved), (40, false));

    let mut flashing = self::editor("B017/S1", glider_at(0, 0));
    flashing.assert_says([Step, MakeGenerationZero], "even generation");
}

#[test]
fn history_keeps_within_its_budget() {
    let soup = random_snapshot("B3/S23:T512,512");
    let grid = soup.rule.topology().extent();
    let limit = Bytes(200_000);
    let mut editor = editor_with(engines(EngineChoice::Cpu), soup, limit);
    let before = editor.cells();
    editor.run([SelectAll]);
    for _ in 0..20 {
        editor.run([Invert]);
        assert!(editor.status().history_memory <= limit);
    }
    editor.run([Undo, Undo]);
    assert_eq!(editor.cells(), before);
    editor.assert_says(vec![Undo; 18], "Nothing to undo: older steps did not fit");
    let select = Select(Some(grid.expanded(Point::splat(700))));
    let commands = commands![set_rule("B3/S23:T2048,2048"), select, Invert, Invert];
    editor.assert_says(commands, "cannot be undone");
}

#[test]
fn failures_leave_the_pattern_untouched() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bad.rle");
    std::fs::write(&path, "x = 1, y = 1\no$\n?!").unwrap();
    let mut engine = engine();
    engine.gpu.limits.max_memory = Some(Bytes::mib(16));
    let glider = glider_at(0, 0);
    let mut editor = editor_with(&engine, snapshot("B3/S23", glider.clone()), Bytes::mib(8));
    for (command, message) in [
        (FileCommand::Open(path).into(), "line 3"),
        (FileCommand::save(folder.path().join("no/such.rle")).into(), "does not exist"),
        (set_rule("B3/S23:T50000"), "would fit"),
        (click(900_000, 900_000), "too large"),
    ] {
        editor.assert_says([command], message);
        assert_eq!((editor.cells(), editor.status().undo), (glider.clone(), None));
    }
}

#[test]
fn the_undo_of_one_cell_does_not_depend_on_the_size_of_the_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let rule = rule("B3/S23:T1024,1024");
    let soup = random_cells(&rule, 1);
    let limit = Bytes(64 << 10);
    assert!(soup.bytes() > limit.0);
    let mut editor = TestEditor::new(engines(EngineChoice::Cpu), limit, recovery_in(folder.path()));
    editor.run([load(Snapshot::of_cells(rule, 0, soup))]);
    // At the start, and after each of two steps that leave copies of the whole pattern behind.
    for _ in 0..3 {
        let before = editor.cells();
        for x in 0..3 {
            assert_eq!(editor.run([click(x, 0)]), "");
            editor.close().unwrap();
        }
        assert_eq!(editor.run([Undo, Undo, Undo]), "");
        assert_same(&editor.cells(), &before, "undone");
        assert!(editor.status().history_memory <= limit);
        editor.run([click(9, 9)]);
        editor.close().unwrap();
        editor.run([Step]);
    }
}

#[test]
fn an_edit_is_never_redone_at_another_generation() {
    let soup = random_snapshot("B3/S23:T1024,1024");
    let mut editor = editor_with(engines(EngineChoice::Cpu), soup, Bytes(64 << 10));
    editor.assert_says(commands![click(0, 0), Step], "cannot be undone");
    editor.run(commands![click(5, 5), Undo, Step]);
    let stepped = editor.cells();
    assert_eq!(editor.run([Redo]), "Nothing to redo");
    assert_same(&editor.cells(), &stepped, "after the redo");
}

#[test]
fn without_room_for_two_grids_going_back_still_arrives() {
    let rule = rule("B3/S23:T64,64");
    let start = cells_of(R_PENTOMINO, (0, 0));
    let snapshot = Snapshot::of_cells(rule.clone(), 0, start.clone());
    let mut editor = editor_with(&engine(), snapshot, Bytes::mib(8));
    editor.run([GoTo(20), GoTo(30)]);
    editor.inner.document.universe.use_up_memory();
    editor.execute(Undo);
    let cancelled = no_progress();
    cancelled.cancel();
    assert!(editor.inner.is_seeking());
    while editor.inner.is_seeking() {
        editor.inner.advance(BUDGET, &cancelled);
    }
    assert_same(&editor.cells(), &reference::run(&start, &rule, 0, 20), "after the undo");
}

#[test]
fn after_a_lost_device_it_goes_on_from_the_last_cells_it_kept() {
    let gpu = Gpu::for_tests().second_device().unwrap();
    let glider = snapshot("B3/S23", glider_at(0, 0));
    let mut editor = editor_with(&engine_on(&gpu), glider, Bytes::mib(8));
    editor.run(commands![GoTo(40), click(-9, -9)]);
    let edited = editor.cells();
    editor.run([Step]);
    gpu.device.destroy();
    editor.run([Step]);
    editor.inner =
        editor.inner.replace_lost_device(|| Ok(engine_on(&gpu.second_device()?))).unwrap();
    assert!(messages(editor.events.try_iter()).contains("generation 40"));
    assert_eq!(editor.cells(), edited);
    editor.run([GoTo(44)]);
    assert_eq!(editor.cells(), glider_at(11, 11));
}

#[test]
fn a_lost_device_leaves_alone_the_cells_that_were_not_on_it() {
    for choice in [EngineChoice::Cpu, EngineChoice::HashLife] {
        let gpu = Gpu::for_tests().second_device().unwrap();
        let glider = snapshot("B3/S23", glider_at(0, 0));
        let engines = Engines::with(&engine_on(&gpu), choice);
        let mut editor = editor_with(engines, glider, Bytes::mib(8));
        editor.run(commands![GoTo(40), click(-9, -9), Undo]);
        gpu.device.destroy();
        let reopen = || {
            assert!(gpu.is_unshared());
            Ok(engine())
        };
        editor.inner = editor.inner.replace_lost_device(reopen).unwrap();
        editor.assert_says([Redo], "nothing is lost");
        assert_eq!((editor.status().generation, editor.status().engine_choice), (40, choice));
        assert_eq!(editor.cells().population(), 6);
    }
}

#[test]
fn a_checkpoint_is_taken_only_if_it_is_small_beside_the_budget() {
    for (limit, is_taken) in [(Bytes::mib(8), true), (Bytes(64 << 10), false)] {
        let soup = random_snapshot("B3/S23:T512,512");
        let mut editor = editor_with(engines(EngineChoice::Cpu), soup, limit);
        editor.run([GoTo(9)]);
        let universe = &mut editor.inner.document.universe;
        universe.checkpoint(&no_progress()).unwrap();
        assert_eq!(universe.state().timeline.at(9).is_some(), is_taken, "{limit}");
    }
}

#[test]
fn the_checkpoints_of_an_earlier_timeline_are_spare() {
    let mut editor = editor("B3/S23", cells_of(R_PENTOMINO, (0, 0)));
    editor.run([GoTo(9)]);
    editor.inner.document.universe.checkpoint(&no_progress()).unwrap();
    editor.run([click(40, 40)]);
    assert!(editor.inner.document.universe.drop_spare_copy());
    editor.run([Undo, Undo]);
    assert_eq!(editor.cells(), cells_of(R_PENTOMINO, (0, 0)));
}
