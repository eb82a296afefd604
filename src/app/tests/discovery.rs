//! The atlas, the Hensel editor, the census and the search.

use super::*;

#[test]
fn the_atlas_adopts_a_rule_and_goes_back() {
    let mut app = TestApp::new(R_PENTOMINO);
    let cells = app.cells();
    app.key(NONE, Key::Z);
    app.click("Adopt B36/S23");
    assert_eq!(app.rule_text(), "B36/S23");
    app.click("Adopt B368/S23");
    app.click("Back");
    assert_eq!(app.rule_text(), "B36/S23");
    app.key(NONE, Key::N);
    app.key(NONE, Key::Escape);
    assert!(app.harness.query_by_label("Back").is_none());
    assert_eq!(app.cells(), cells);
}

#[test]
fn a_hensel_letter_is_switched_by_its_drawing() {
    let mut app = TestApp::new("3o!");
    app.key(NONE, Key::U);
    app.scroll_to("Survival by Hensel letter");
    app.harness.get_by_label("Survival by Hensel letter").click();
    (0..10).for_each(|_| app.run_frames());
    app.scroll_to("S2i");
    app.harness.get_by_label("S2i").click();
    app.run_frames();
    assert_eq!(app.rule_text(), "B3/S2-i3");
}

#[test]
fn a_census_row_selects_its_object() {
    let mut app = TestApp::new("2o9b3o$2o!");
    app.key(NONE, Key::O);
    app.click("Show block");
    assert_eq!(app.status().selection, Some(Rect::new(Point::ZERO, Point::splat(2)).into()));
}

#[test]
fn a_find_is_opened_and_kept_in_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = TestApp::at_home(folder.path());
    app.key(Modifiers::SHIFT, Key::S);
    app.click("Start a search");
    while app.harness.query_by_label("Open glider").is_none() {
        app.run_frames();
    }
    app.click("Stop searching");
    app.click("Open glider");
    assert_eq!(app.cells().population(), 5);
    app.click("Keep in my library");
    app.click("Open its soup");
    assert!(app.cells().population() > 80);
    app.key(NONE, Key::L);
    app.click("Yours");
    app.wait_for("1 pattern");
    assert_eq!(std::fs::read_dir(folder.path().join("library")).unwrap().count(), 1);
}
