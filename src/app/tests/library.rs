//! Folders, the personal library and recovered drawings.

use std::fs;

use super::*;

#[test]
fn a_folder_is_a_tree_that_is_searched_by_name_comments_and_rule() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("guns/small")).unwrap();
    fs::create_dir(folder.path().join("empty")).unwrap();
    for (name, text) in [
        ("guns/small/a.rle", "#N Popgun\nx = 2, y = 1, rule = 23/36\n2o!\nFound on a Tuesday."),
        ("guns/b.cells", "!Name: Domino\n!period 30\nOOO"),
        ("broken.rle", "?"),
        ("empty/notes.pdf", ""),
    ] {
        fs::write(folder.path().join(name), text).unwrap();
    }
    for number in 0..500 {
        fs::write(folder.path().join(format!("z{number}.rle")), "o!").unwrap();
    }
    let mut app = TestApp::new("!");
    app.send(Intent::Open(folder.path().into()));
    app.wait_for("503 patterns");
    assert!(app.shows("Pick broken.rle"));
    assert!(!app.shows("Pick b.cells") && !app.shows("Unfold empty"));
    let rows = app.harness.query_all_by_label_contains("Pick z").count();
    assert!((1..12).contains(&rows), "only what is in view is laid out");
    app.click("Unfold guns");
    assert!(app.shows("Pick b.cells") && app.shows("Unfold small"));

    for (search, found) in [
        ("popgun", "a.rle"),
        ("period 30", "b.cells"),
        ("b3/s23 domino", "b.cells"),
        ("highlife", "a.rle"),
        ("TUESDAY b36", "a.rle"),
    ] {
        app.fill_in(search);
        app.wait_for("1 of 503 patterns");
        assert!(app.shows(&format!("Pick {found}")), "{search}");
    }
    app.click("Pick a.rle");
    assert_eq!(app.cells().population(), 2);
    assert_eq!(app.shell().settings.pattern_folders, [folder.path()]);
}

#[test]
fn a_selection_is_kept_under_any_name_and_placed_again() {
    let home = tempfile::tempdir().unwrap();
    let mut app = TestApp::at_home(home.path());
    app.send(ClipboardCommand::Paste("3o5b2o!".into()));
    app.send(DrawCommand::Place(Point::new(5, 0)));
    app.send(SelectionCommand::Select(Some(Rect::centred(Point::splat(8)))));
    for _ in 0..2 {
        app.click("Keep");
        app.type_text("c/2: é?");
        app.key(NONE, Key::Enter);
    }
    app.click("Clear");
    app.click("Library");
    app.click("Yours");
    app.wait_for("2 patterns");
    app.wait_for("c/2: é?");
    app.click("Pick c-2- é- 2.rle");
    app.drag(NONE, &[(0, 3)]);
    assert_eq!(app.cells(), cells_of("3o!", (-1, 3)));
}

#[test]
fn an_unsaved_drawing_is_mentioned_once_and_stays_in_its_list() {
    let home = tempfile::tempdir().unwrap();
    let mut app = TestApp::at_home(home.path());
    app.drag(NONE, &[(0, 0), (2, 0)]);
    app.shell().simulation.close_and_wait();
    drop(app);
    assert!(TestApp::at_home(home.path()).shows("An unsaved drawing was kept"));

    let mut app = TestApp::at_home(home.path());
    assert!(!app.shows("unsaved drawing"));
    app.send(Action::Library);
    app.click("Recovered");
    app.wait_for("population 3");
    app.click("Discard…");
    assert!(app.shows("Discard it for good"), "it asks first");
    app.click("Recover drawing 1");
    assert_eq!(app.cells(), cells_of("3o!", (0, 0)));
    assert!(app.status().is_unsaved);
}

#[test]
fn a_mistyped_folder_is_named_as_such_and_can_be_typed_again() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = TestApp::new("!");
    app.send(Intent::AskForFolder);
    let missing = folder.path().join("x");
    for (path, answer) in [(missing.as_path(), "no such folder"), (folder.path(), "0 patterns")] {
        app.type_text(path.to_str().unwrap());
        app.key(NONE, Key::Enter);
        app.wait_for(answer);
    }
}

#[test]
fn a_pattern_of_your_own_is_renamed_and_deleted() {
    let home = tempfile::tempdir().unwrap();
    let library = home.path().join("library");
    fs::create_dir(&library).unwrap();
    fs::write(library.join("old.rle"), "#N Old\n#C Kept.\n3o!").unwrap();
    fs::write(library.join("New.rle"), "o!").unwrap();
    let mut app = TestApp::at_home(home.path());
    app.click("Library");
    app.click("Yours");
    let choose = |app: &mut TestApp, row: &str, item: &str| {
        app.wait_for(row);
        app.harness.get_by_label(row).click_secondary();
        app.run_frames();
        app.click(item);
    };
    choose(&mut app, "Pick old.rle", "Rename…");
    app.type_text("New");
    app.key(NONE, Key::Enter);
    let renamed = fs::read_to_string(library.join("New 2.rle")).unwrap();
    assert!(renamed.contains("#N New\n#C Kept."), "{renamed}");
    choose(&mut app, "Pick New 2.rle", "Delete…");
    app.click("Delete it");
    app.wait_for("1 pattern");
    assert_eq!(fs::read_to_string(library.join("New.rle")).unwrap(), "o!");
}

#[test]
fn a_search_looks_into_archives_and_a_broken_file_leaves_no_tab() {
    let folder = tempfile::tempdir().unwrap();
    let mut zip = zip::ZipWriter::new(fs::File::create(folder.path().join("a.zip")).unwrap());
    for (name, text) in [("x/one.rle", "#C A domino.\n2o!"), ("two.rle", "?")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut zip, text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    let mut app = TestApp::new("!");
    app.send(Intent::Open(folder.path().into()));
    app.fill_in("domino");
    app.wait_for("Pick one.rle");
    app.click("Pick one.rle");
    app.send(Intent::OpenInNewTab(folder.path().join("a.zip/two.rle")));
    assert!(app.shows("Cannot open"));
    assert_eq!((app.status().tabs.len(), app.cells().population()), (1, 2));
}
