//! The atlas, the Hensel editor, the census and the search.

use super::*;

impl Bench {
    fn rule_text(&mut self) -> String {
        self.shell().simulation.status().rule.to_string()
    }
}

#[test]
fn the_atlas_adopts_a_rule_and_goes_back() {
    let mut bench = Bench::new("b2o$2o$bo!");
    let cells = bench.cells();
    bench.key(NONE, Key::Z);
    bench.click("Adopt B36/S23");
    assert_eq!(bench.rule_text(), "B36/S23");
    bench.click("Adopt B368/S23");
    bench.click("Back");
    assert_eq!(bench.rule_text(), "B36/S23");
    bench.key(NONE, Key::N);
    bench.key(NONE, Key::Escape);
    assert!(bench.0.query_by_label("Back").is_none());
    assert_eq!(bench.cells(), cells);
}

#[test]
fn a_hensel_letter_is_switched_by_its_drawing() {
    let mut bench = Bench::new("3o!");
    bench.key(NONE, Key::U);
    bench.scroll_to("Survival by Hensel letter");
    bench.0.get_by_label("Survival by Hensel letter").click();
    (0..10).for_each(|_| bench.frames());
    bench.scroll_to("S2i");
    bench.0.get_by_label("S2i").click();
    bench.frames();
    assert_eq!(bench.rule_text(), "B3/S2-i3");
}

#[test]
fn a_census_row_selects_its_object() {
    let mut bench = Bench::new("2o9b3o$2o!");
    bench.key(NONE, Key::O);
    bench.click("Show block");
    assert_eq!(
        bench.shell().simulation.status().selection,
        Some(crate::Rect::new(Point::ZERO, Point::splat(2)))
    );
}

#[test]
fn a_find_is_opened_and_kept_in_the_library() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::at_home(folder.path());
    bench.key(Modifiers::SHIFT, Key::S);
    bench.click("Start a search");
    while bench.0.query_by_label("Open glider").is_none() {
        bench.frames();
    }
    bench.click("Stop searching");
    bench.click("Open glider");
    assert_eq!(bench.cells().population(), 5);
    bench.click("Keep in my library");
    bench.click("Open its soup");
    assert!(bench.cells().population() > 80);
    bench.key(NONE, Key::L);
    bench.click("Yours");
    bench.wait_for("1 pattern");
    assert_eq!(std::fs::read_dir(folder.path().join("library")).unwrap().count(), 1);
}
