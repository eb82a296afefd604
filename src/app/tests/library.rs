//! Folders, the personal library and recovered drawings.

use std::fs;

use super::*;
use crate::app::action::Action;
use crate::editor::{ClipboardCommand, DrawCommand, SelectionCommand};

#[test]
fn a_folder_is_a_tree_that_is_searched_by_name_comments_and_rule() {
    let folder = tempfile::tempdir().unwrap();
    ["guns/small", "empty"]
        .into_iter()
        .for_each(|inner| fs::create_dir_all(folder.path().join(inner)).unwrap());
    for (name, text) in [
        ("guns/small/a.rle", "#N Popgun\nx = 2, y = 1, rule = 23/36\n2o!\nFound on a Tuesday."),
        ("guns/b.cells", "!Name: Domino\n!period 30\nOOO"),
        ("broken.rle", "?"),
        ("empty/notes.pdf", ""),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    (0..500)
        .for_each(|number| fs::write(folder.path().join(format!("z{number}.rle")), "o!").unwrap());
    let mut bench = Bench::new("!");
    bench.send(Intent::Open(folder.path().into()));
    bench.wait_for("503 patterns");
    assert!(
        bench.shows("Pick broken.rle")
            && !bench.shows("Pick b.cells")
            && !bench.shows("Unfold empty")
    );
    assert!(
        bench.0.query_all_by_label_contains("Pick z").count() < 12,
        "only what is in view is laid out"
    );
    bench.click("Unfold guns");
    assert!(bench.shows("Pick b.cells") && bench.shows("Unfold small"));

    for (search, found) in [
        ("popgun", "a.rle"),
        ("period 30", "b.cells"),
        ("b3/s23 domino", "b.cells"),
        ("highlife", "a.rle"),
        ("TUESDAY b36", "a.rle"),
    ] {
        bench.fill_in(search);
        bench.wait_for("1 of 503 patterns");
        assert!(bench.shows(&format!("Pick {found}")), "{search}");
    }
    bench.click("Pick a.rle");
    assert_eq!(
        (bench.cells().population(), &bench.shell().settings.pattern_folders[..]),
        (2, &[folder.path().to_owned()][..])
    );
}

#[test]
fn a_selection_is_kept_under_any_name_and_placed_again() {
    let home = tempfile::tempdir().unwrap();
    let mut bench = Bench::at_home(home.path());
    bench.send(ClipboardCommand::Paste("3o5b2o!".into()));
    bench.send(DrawCommand::Place(Point::new(5, 0)));
    bench.send(SelectionCommand::Select(Some(crate::Rect::centred(Point::splat(8)))));
    for _ in 0..2 {
        bench.click("Keep");
        bench.type_text("c/2: é?");
        bench.key(NONE, Key::Enter);
    }
    bench.click("Clear");
    bench.click("Library");
    bench.click("Yours");
    bench.wait_for("2 patterns");
    bench.wait_for("c/2: é?");
    bench.click("Pick c-2- é- 2.rle");
    bench.drag(NONE, &[(0, 3)]);
    assert_eq!(bench.cells(), cells_of("3o!", (-1, 3)));
}

#[test]
fn an_unsaved_drawing_is_mentioned_once_and_stays_in_its_list() {
    let home = tempfile::tempdir().unwrap();
    let mut bench = Bench::at_home(home.path());
    bench.drag(NONE, &[(0, 0), (2, 0)]);
    bench.shell().simulation.close_and_wait();
    drop(bench);
    assert!(Bench::at_home(home.path()).shows("An unsaved drawing was kept"));

    let mut bench = Bench::at_home(home.path());
    assert!(!bench.shows("unsaved drawing"));
    bench.send(Action::Library);
    bench.click("Recovered");
    bench.wait_for("population 3");
    bench.click("Discard…");
    assert!(bench.shows("Discard it for good"), "it asks first");
    bench.click("Recover drawing 1");
    assert_eq!((bench.cells(), bench.status().is_unsaved), (cells_of("3o!", (0, 0)), true));
}

#[test]
fn a_mistyped_folder_is_named_as_such_and_can_be_typed_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::new("!");
    bench.send(Intent::AskForFolder);
    for (path, answer) in
        [(folder.path().join("x"), "no such folder"), (folder.path().into(), "0 patterns")]
    {
        bench.type_text(path.to_str().unwrap());
        bench.key(NONE, Key::Enter);
        bench.wait_for(answer);
    }
}
