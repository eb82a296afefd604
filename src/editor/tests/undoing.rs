//! Going back, the memory that it takes, and what failures leave of the pattern.

use super::*;

#[test]
fn going_back_and_forward_gives_the_same_cells() {
    let start = cells_of("b2o$2o$bo!", (0, 0));
    let mut editor = editor("B3/S23", start.clone());
    for (command, generation) in [
        (Command::from(TimeCommand::GoTo(300)), 300),
        (TimeCommand::StepBack.into(), 299),
        (TimeCommand::Scrub(7).into(), 7),
        (TimeCommand::Scrub(290).into(), 290),
        (UndoCommand::Undo.into(), 299),
        (TimeCommand::Step.into(), 300),
        (TimeCommand::Reset.into(), 0),
    ] {
        editor.run([command]);
        assert_eq!(editor.status().generation, generation);
        assert_same(
            &editor.cells(),
            &reference::run(&start, &Rule::default(), 0, generation),
            generation,
        );
    }
    assert!(
        editor
            .run(commands![TimeCommand::GoTo(5), click(40, 40), TimeCommand::StepBack])
            .contains("undo it")
    );
    editor.run([TimeCommand::Reset]);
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
    editor.run([SelectionCommand::SelectAll]);
    for _ in 0..20 {
        editor.run([SelectionCommand::Invert]);
        assert!(editor.status().history_memory <= limit);
    }
    editor.run([UndoCommand::Undo, UndoCommand::Undo]);
    assert_eq!(editor.cells(), before);
    assert!(
        editor
            .run((0..18).map(|_| UndoCommand::Undo))
            .contains("Nothing to undo: older steps did not fit")
    );
    let message = editor.run(commands![
        RuleCommand::Set(self::rule("B3/S23:T2048,2048")),
        SelectionCommand::Select(rule.topology().bounded().map(|r| r.expanded(Point::splat(700)))),
        SelectionCommand::Invert,
        SelectionCommand::Invert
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
        (FileCommand::Open(path).into(), "line 3"),
        (FileCommand::save(folder.path().join("no/such.rle")).into(), "does not exist"),
        (RuleCommand::Set(rule("B3/S23:T50000")).into(), "would fit"),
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
    let soup = random_cells(&rule, 1);
    let limit = Bytes(64 << 10);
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
        assert_eq!(editor.run([UndoCommand::Undo, UndoCommand::Undo, UndoCommand::Undo]), "");
        assert_same(&editor.cells(), &before, "undone");
        assert!(editor.status().history_memory <= limit);
        editor.run([click(9, 9)]);
        editor.close().unwrap();
        editor.run([TimeCommand::Step]);
    }
}

#[test]
fn an_edit_is_never_redone_at_another_generation() {
    let rule = rule("B3/S23:T1024,1024");
    let snapshot = Snapshot::of_cells(rule.clone(), 0, random_cells(&rule, 1));
    let mut editor = editor_with(engines(EngineChoice::Cpu), snapshot, Bytes(64 << 10));
    assert!(editor.run(commands![click(0, 0), TimeCommand::Step]).contains("cannot be undone"));
    editor.run(commands![click(5, 5), UndoCommand::Undo, TimeCommand::Step]);
    let stepped = editor.cells();
    assert_eq!(editor.run([UndoCommand::Redo]), "Nothing to redo");
    assert_same(&editor.cells(), &stepped, "after the redo");
}

#[test]
fn without_room_for_two_grids_going_back_still_arrives() {
    let rule = rule("B3/S23:T64,64");
    let start = cells_of("b2o$2o$bo!", (0, 0));
    let mut editor =
        editor_with(&engine(), Snapshot::of_cells(rule.clone(), 0, start.clone()), Bytes::mib(8));
    editor.run([TimeCommand::GoTo(20), TimeCommand::GoTo(30)]);
    editor.editor.document.universe.use_up_memory();
    editor.editor.execute(UndoCommand::Undo.into(), &no_progress());
    let cancelled = no_progress();
    cancelled.cancel();
    assert!(editor.editor.is_seeking());
    while editor.editor.is_seeking() {
        editor.editor.advance(ALLOWANCE, &cancelled);
    }
    assert_same(&editor.cells(), &reference::run(&start, &rule, 0, 20), "after the undo");
}

#[test]
fn after_a_lost_device_it_goes_on_from_the_last_cells_it_kept() {
    let on = |gpu: &Gpu| GpuEngine::with_shape(gpu.clone(), engine().shape());
    let gpu = Gpu::for_tests().second_device().unwrap();
    let mut editor = editor_with(
        &on(&gpu),
        Snapshot::of_cells(Rule::default(), 0, cells_of(GLIDER, (0, 0))),
        Bytes::mib(8),
    );
    editor.run(commands![TimeCommand::GoTo(40), click(-9, -9)]);
    let edited = editor.cells();
    editor.run([TimeCommand::Step]);
    gpu.device.destroy();
    editor.run([TimeCommand::Step]);
    editor.editor = editor.editor.revive(|| Ok(on(&gpu.second_device()?))).unwrap();
    assert!(editor.run(None::<Command>).contains("generation 40"));
    assert_eq!(editor.cells(), edited);
    editor.run([TimeCommand::GoTo(44)]);
    assert_eq!(editor.cells(), cells_of(GLIDER, (11, 11)));
}

#[test]
fn a_lost_device_leaves_alone_the_cells_that_were_not_on_it() {
    let on = |gpu: &Gpu| GpuEngine::with_shape(gpu.clone(), engine().shape());
    for choice in [EngineChoice::Cpu, EngineChoice::HashLife] {
        let gpu = Gpu::for_tests().second_device().unwrap();
        let glider = Snapshot::of_cells(Rule::default(), 0, cells_of(GLIDER, (0, 0)));
        let mut editor = editor_with(Engines::with(&on(&gpu), choice), glider, Bytes::mib(8));
        editor.run(commands![TimeCommand::GoTo(40), click(-9, -9), UndoCommand::Undo]);
        gpu.device.destroy();
        let reopen = || {
            assert!(gpu.is_unshared());
            Ok(engine())
        };
        editor.editor = editor.editor.revive(reopen).unwrap();
        assert!(editor.run([UndoCommand::Redo]).contains("nothing is lost"));
        let status = editor.status();
        assert_eq!(
            (status.generation, status.engine_choice, editor.cells().population()),
            (40, choice, 6)
        );
    }
}
