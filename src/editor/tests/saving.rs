//! What counts as unsaved, and what the recovery files keep.

use std::path::Path;

use super::*;

fn editor_in(folder: &Path) -> Editor {
    Editor::new(&engine(), Bytes::mib(8), Some(Recovery::new(folder))).unwrap()
}

/// Ends the run, and gives the populations that the next one would be offered.
fn left_by(mut editor: Editor, folder: &Path) -> Vec<u64> {
    editor.close();
    drop(editor);
    let population =
        |path| crate::Pattern::read(std::fs::File::open(path).unwrap()).unwrap().population();
    let mut populations: Vec<u64> =
        Recovery::abandoned(folder).into_iter().map(population).collect();
    populations.sort_unstable();
    populations
}

#[test]
fn unsaved_drawing_is_offered_once_its_run_has_ended() {
    let folder = tempfile::tempdir().unwrap();
    let open = || editor_in(folder.path());
    let mut first = open();
    first.run([click(0, 0), click(1, 0), click(2, 0), Command::Step]);
    first.close();
    assert!(Recovery::abandoned(folder.path()).is_empty(), "its run still holds it");
    drop(first);

    let mut second = open();
    second.run(Recovery::abandoned(folder.path()).into_iter().map(Command::Recover));
    assert_eq!(second.cells(), cells_of("3o!", (0, 0)));
    second.close();
    let elsewhere = tempfile::tempdir().unwrap();
    second.run([Command::Save(elsewhere.path().join("blinker.rle"))]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}

#[test]
fn a_drawing_is_kept_through_a_cancelled_task_and_another_pattern() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_in(folder.path());
    editor.run([Command::Paste(GLIDER.into()), Command::Place(Point::ZERO)]);
    editor.handle(Command::GoTo(u64::MAX));
    while editor.busy().is_none() {
        editor.update(autosave::DELAY, Pace::default());
    }
    editor.run([Command::Cancel]);
    editor.recovery.as_mut().unwrap().wait().unwrap();
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 2, "the file and its lock");
    editor.run([Command::open_entry(library::find("block").unwrap()), click(9, 9), click(9, 8)]);
    assert_eq!(left_by(editor, folder.path()), [5, 6]);
}

#[test]
fn undoing_past_a_save_is_unsaved_work_under_the_new_name() {
    let [folder, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let (first, second) = (files.path().join("first.rle"), files.path().join("second.rle"));
    std::fs::write(&first, GLIDER).unwrap();
    let mut editor = editor_in(folder.path());
    editor.run([Command::Open(first), click(9, 9), Command::Save(second.clone()), Command::Undo]);
    assert_eq!((editor.status().is_unsaved, &editor.status().path), (true, &Some(second)));
    editor.run([Command::Redo]);
    assert!(!editor.status().is_unsaved);
    editor.run([Command::Undo]);
    assert_eq!(left_by(editor, folder.path()), [5]);
}

#[test]
fn a_drawing_is_not_saved_by_saving_what_it_became() {
    let [folder, files] = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut editor = editor_in(folder.path());
    let said =
        editor.run([click(0, 0), Command::GoTo(3), Command::Save(files.path().join("a.rle"))]);
    assert!(said.contains("as it is at generation 3") && !editor.status().is_unsaved, "{said}");
    editor.close();
    assert_eq!(Recovery::abandoned(folder.path()).len(), 1, "it is kept even without going back");
    editor.run([Command::Reset]);
    assert!(editor.status().is_unsaved);
    assert_eq!(left_by(editor, folder.path()), [1]);
}

#[test]
fn an_undone_edit_is_not_offered() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_in(folder.path());
    editor.run([click(0, 0)]);
    editor.close();
    editor.run([Command::Undo]);
    assert_eq!(left_by(editor, folder.path()), [0_u64; 0]);
}

#[test]
fn a_reset_names_and_keeps_the_edits_that_it_drops() {
    let folder = tempfile::tempdir().unwrap();
    let mut editor = editor_in(folder.path());
    let glider = Command::open_entry(library::find("glider").unwrap());
    let said = editor.run([glider, Command::GoTo(4), click(20, 20), Command::Reset]);
    assert!(said.contains("edits after generation 0 are gone"), "{said}");
    assert!(left_by(editor, folder.path()).contains(&6));
}

#[test]
fn undoing_the_opening_of_a_drawing_keeps_both() {
    let folder = tempfile::tempdir().unwrap();
    let mut first = editor_in(folder.path());
    first.run([click(0, 0), Command::OpenText(GLIDER.into()), click(9, 9)]);
    assert_eq!(left_by(first, folder.path()), [1, 6]);

    let mut second = editor_in(folder.path());
    for path in Recovery::abandoned(folder.path()) {
        second.run([Command::Recover(path)]);
        second.close();
    }
    second.run([Command::Undo]);
    assert_eq!(left_by(second, folder.path()), [1, 6]);
}
