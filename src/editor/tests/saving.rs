//! Tests what counts as unsaved, and what the recovery files keep.

use super::*;

/// An empty editor that keeps its recovery files in `folder`.
fn editor_in(folder: &Path) -> TestEditor {
    TestEditor::new(engines(EngineChoice::Cpu), Bytes::mib(8), recovery_in(folder))
}

/// A new temporary folder, and an empty editor that keeps its recovery files there.
pub(super) fn recovering_editor() -> (tempfile::TempDir, TestEditor) {
    let folder = tempfile::tempdir().unwrap();
    let editor = editor_in(folder.path());
    (folder, editor)
}

/// The sorted populations of the drawings that the program would offer at its next start.
pub(super) fn offered(folder: &Path) -> Vec<u64> {
    let population = |path| read_pattern(path).population();
    let mut populations: Vec<_> = abandoned_drawings(folder).into_iter().map(population).collect();
    populations.sort_unstable();
    populations
}

/// Quits the editor, and returns the populations that are then [`offered`].
pub(super) fn offered_after_quitting(mut editor: TestEditor, folder: &Path) -> Vec<u64> {
    editor.close().unwrap();
    drop(editor);
    offered(folder)
}

/// The populations that are [`offered`] once a new editor has carried out the commands and quit.
pub(super) fn offered_after(commands: impl IntoIterator<Item = Command>) -> Vec<u64> {
    let (folder, mut editor) = recovering_editor();
    editor.run(commands);
    offered_after_quitting(editor, folder.path())
}

#[test]
fn an_unsaved_drawing_is_offered_once_its_editor_has_quit() {
    let (folder, mut first) = recovering_editor();
    first.run(commands![click(0, 0), click(1, 0), click(2, 0), Step]);
    first.close().unwrap();
    assert!(abandoned_drawings(folder.path()).is_empty(), "its editor still holds it");
    drop(first);

    let mut second = editor_in(folder.path());
    second.run(abandoned_drawings(folder.path()).into_iter().map(Recover));
    assert_eq!(second.cells(), cells_of("3o!", (0, 0)));
    second.close().unwrap();
    let elsewhere = tempfile::tempdir().unwrap();
    second.run([FileCommand::save(elsewhere.path().join("blinker.rle"))]);
    second.close().unwrap();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_drawing_is_written_during_a_long_task_and_kept_through_another_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let mut simulation = simulation_with(Snapshot::default(), Some(folder.path()));
    send_all(&mut simulation, commands![Paste(GLIDER.into()), Place(Point::ZERO), GoTo(u64::MAX)]);
    // Wait for the recovery file and its lock.
    eventually(|| {
        let files = std::fs::read_dir(folder.path()).unwrap().flatten();
        files.filter(|file| file.path().extension().is_some()).count() == 2
    });
    cancelling::cancel(&mut simulation);
    let block = FileCommand::load(library::find("block").unwrap().pattern());
    send_all(&mut simulation, commands![block, click(9, 9), click(9, 8)]);
    simulation.settle();
    simulation.close_and_wait();
    drop(simulation);
    assert_eq!(offered(folder.path()), [5, 6]);
}

#[test]
fn a_failed_write_is_tried_again_and_quitting_is_told_of_it() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("recovery");
    std::fs::write(&folder, "a file is in the way").unwrap();
    let mut editor = editor_in(&folder);
    editor.run(commands![click(0, 0), OpenText(GLIDER.into()), click(9, 9)]);
    assert!(editor.close().unwrap_err().contains("cannot be written"));

    std::fs::remove_file(&folder).unwrap();
    let mended = editor.events.recv_timeout(Duration::from_secs(120)).unwrap();
    assert_eq!(messages([mended]), "Recovery file: written now");
    drop(editor);
    assert_eq!(offered(&folder), [1, 6], "the drawing that was set aside meanwhile too");
}

#[test]
fn with_nowhere_to_keep_it_only_unsaved_work_is_in_danger() {
    let files = tempfile::tempdir().unwrap();
    let mut editor = editor("B3/S23", glider_at(0, 0));
    assert_eq!(editor.close(), Ok(()));
    editor.run([click(9, 9)]);
    assert!(editor.close().unwrap_err().contains("no home folder"));
    editor.run([FileCommand::save(files.path().join("a.rle"))]);
    assert_eq!(editor.close(), Ok(()));
}

#[test]
fn no_command_waits_for_the_recovery_writer() {
    let files = tempfile::tempdir().unwrap();
    let (recovery, unread) = RecoveryThread::stalled();
    let mut editor = TestEditor::new(engines(EngineChoice::Cpu), Bytes::mib(8), |_| Some(recovery));
    editor.run(commands![click(0, 0), ClipboardCommand::Copy, Undo, Redo, ClipboardCommand::Copy]);
    let save = FileCommand::save(files.path().join("a.rle"));
    editor.run(commands![save, click(1, 1), OpenText(GLIDER.into())]);
    assert_eq!(editor.cells(), glider_at(0, 0));
    assert_eq!(unread.try_iter().count(), 6, "three drawings, two discards and one set aside");
}

#[test]
fn a_file_that_another_pattern_is_saved_over_no_longer_holds_the_first() {
    let files = tempfile::tempdir().unwrap();
    let path = files.path().join("a.rle");
    std::fs::write(&path, GLIDER).unwrap();
    let mut editor = editor("B3/S23", Cells::default());
    editor.run(commands![FileCommand::Open(path.clone()), OpenText("2o$2o!".into()), Undo]);
    assert!(!editor.status().is_unsaved);
    editor.run(commands![Redo, FileCommand::save(path), Undo]);
    assert!(editor.status().is_unsaved);
}

#[test]
fn undoing_past_a_save_is_unsaved_work_under_the_new_name() {
    let [folder, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let first = files.path().join("first.rle");
    let second = files.path().join("second.rle");
    std::fs::write(&first, GLIDER).unwrap();
    let mut editor = editor_in(folder.path());
    editor.run([FileCommand::Open(first)]);
    editor.run(commands![click(9, 9), FileCommand::save(second.clone()), Undo]);
    assert_eq!((editor.status().is_unsaved, &editor.status().path), (true, &Some(second)));
    editor.run([Redo]);
    assert!(!editor.status().is_unsaved);
    editor.run([Undo]);
    assert_eq!(offered_after_quitting(editor, folder.path()), [5]);
}

#[test]
fn a_drawing_is_not_saved_by_saving_what_it_became() {
    let [folder, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut editor = editor_in(folder.path());
    let save = FileCommand::save(files.path().join("a.rle"));
    editor.assert_says(commands![click(0, 0), GoTo(3), save], "as it is at generation 3");
    assert!(!editor.status().is_unsaved);
    editor.close().unwrap();
    assert_eq!(abandoned_drawings(folder.path()).len(), 1, "it is kept even without going back");
    assert_eq!(mark_all_known(folder.path()), 0, "the next start says nothing of it");
    editor.run([Reset]);
    assert!(editor.status().is_unsaved);
    assert_eq!(offered_after_quitting(editor, folder.path()), [1]);
}

#[test]
fn an_undone_edit_is_not_offered() {
    let (folder, mut editor) = recovering_editor();
    editor.run([click(0, 0)]);
    editor.close().unwrap();
    editor.run([Undo]);
    assert_eq!(offered_after_quitting(editor, folder.path()), [0_u64; 0]);
}

#[test]
fn a_reset_names_and_keeps_the_edits_that_it_drops() {
    let (folder, mut editor) = recovering_editor();
    let glider = FileCommand::load(library::find("glider").unwrap().pattern());
    editor.run(commands![glider, GoTo(4), click(20, 20)]);
    editor.assert_says([Reset], "edits after generation 0 are gone");
    assert!(offered_after_quitting(editor, folder.path()).contains(&6));
}

#[test]
fn undoing_the_opening_of_a_drawing_keeps_both() {
    let (folder, mut first) = recovering_editor();
    first.run(commands![click(0, 0), OpenText(GLIDER.into()), click(9, 9)]);
    assert_eq!(offered_after_quitting(first, folder.path()), [1, 6]);

    let mut second = editor_in(folder.path());
    for path in abandoned_drawings(folder.path()) {
        second.run([Recover(path)]);
        second.close().unwrap();
    }
    second.run([Undo]);
    assert_eq!(offered_after_quitting(second, folder.path()), [1, 6]);
}

#[test]
fn a_drawing_outlives_any_change_to_what_it_became() {
    let changes = commands![ToggleEnvelope, set_rule("B36/S23"), click(50, 50)];
    for (change, population_after) in changes.into_iter().zip([4, 4, 5]) {
        // Three cells become a block. Steps and clicks are brief, so they write no recovery file.
        let commands = commands![click(0, 0), click(1, 0), click(0, 1), Step, Step, change];
        assert_eq!(offered_after(commands), [3, population_after]);
    }
}

#[test]
fn a_series_of_rules_keeps_the_drawing_and_the_last_of_them() {
    let drawing = [click(0, 0), click(1, 0), click(0, 1)];
    let rules = ["B36/S23", "B37/S23", "B38/S23"].map(|text| commands![Step, set_rule(text)]);
    assert_eq!(offered_after(drawing.into_iter().chain(rules.concat())), [3, 4]);
}

#[test]
fn a_drawing_outlives_a_resize_that_cuts_it() {
    assert_eq!(offered_after([click(0, 0), click(30, 0), set_rule("B3/S23:T8,8")]), [1, 2]);
}

#[test]
fn a_new_rule_is_unsaved_work_unless_the_cells_are_only_a_soup() {
    let soup = Snapshot::dense_torus(&Rule::default(), 32);
    let glider = snapshot("B3/S23:T32,32", glider_at(0, 0));
    for (start, is_work) in [(glider, true), (soup, false)] {
        let mut editor = editor_with(engines(EngineChoice::Cpu), start, Bytes::mib(8));
        editor.run([set_rule("B36/S23:T32,32")]);
        assert_eq!(editor.status().is_unsaved, is_work);
        editor.run([Undo]);
        assert!(!editor.status().is_unsaved);
    }
}

#[test]
fn a_save_that_would_drop_walls_asks_first_and_does_not_count() {
    let [folder, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let path = files.path().join("a.cells");
    let mut editor = editor_in(folder.path());
    let wall =
        DrawCommand::Start { from: Point::ONE, to: Point::ONE, pen: Pen { size: 1, state: 6 } };
    editor.run(commands![ToggleEnvelope, click(5, 5), wall]);
    editor.execute(FileCommand::save(path.clone()));
    assert!(editor.events.try_iter().any(|event| matches!(event, Event::WouldLose { .. })));
    assert!(!path.exists());
    let tab = TabId::default();
    editor.run([FileCommand::Save { tab, path: path.clone(), accepts_loss: true }]);
    assert!(path.exists() && editor.status().is_unsaved);
    assert_eq!(offered_after_quitting(editor, folder.path()), [1]);
}

#[test]
fn a_tab_whose_recovery_file_cannot_be_written_is_not_closed_unasked() {
    let home = tempfile::tempdir().unwrap();
    let folder = home.path().join("recovery");
    std::fs::write(&folder, "a file is in the way").unwrap();
    let mut editor = editor_in(&folder);
    editor.run([click(0, 0)]);
    editor.execute(TabCommand::Close(None));
    assert!(editor.events.try_iter().any(|event| matches!(event, Event::CannotClose(..))));
    assert_eq!(editor.cells().population(), 1);
    let said = editor.run([TabCommand::ForceClose(TabId::default())]);
    assert!(!said.contains("Library"), "{said}");
    assert_eq!((editor.cells().population(), editor.close()), (0, Ok(())));
}

#[test]
fn a_drawing_that_was_replaced_with_no_file_to_keep_it_is_asked_about() {
    let mut editor = editor("B3/S23", Cells::default());
    editor.run(commands![click(0, 0), OpenText(GLIDER.into())]);
    assert!(editor.close().is_err());
}

#[test]
fn threads_that_end_unasked_leave_the_last_edit_in_its_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut simulation = simulation_with(Snapshot::default(), Some(folder.path()));
    simulation.send(click(0, 0));
    simulation.settle();
    // A panic in the publisher or in the window ends the threads in the same way.
    drop(simulation);
    assert_eq!(offered(folder.path()), [1]);
}
