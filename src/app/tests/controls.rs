//! The pointer on the grid, the toolbar, the timeline and the pages of the panel.

use super::*;

#[test]
fn drawing_is_exact_at_every_zoom_and_display_scale() {
    for (scale, zoom) in [(1.0, 1.0), (1.25, 3.0), (1.5, 7.3), (2.0, 64.0)] {
        let mut app = TestApp::on_engine(&engine(), "B3/S23:T4096,4096", Cells::default(), scale);
        app.canvas().navigator.zoom_to(zoom);
        app.drag(NONE, &[(-2, -1), (2, -1), (2, 1)]);
        app.drag(NONE, &[(0, -1)]);
        app.drag(Modifiers::SHIFT, &[(-2, 1), (-1, 3), (0, 1)]);
        let expected = cells_of("2ob2o$4bo$3obo!", (-2, -1));
        assert_eq!(app.cells(), expected, "scale {scale}, zoom {zoom}");
    }
}

#[test]
fn while_running_a_click_hints_and_a_drag_pans() {
    let mut app = TestApp::new("2o$2o!");
    app.click("Run");
    app.drag(NONE, &[(4, 4)]);
    assert!(app.shows("Pause to draw"));
    let before = app.camera().centre();
    app.drag(NONE, &[(4, 4), (-1, 4)]);
    assert!(((app.camera().centre() - before).x - 5.0).abs() < 0.01);
    assert_eq!(app.cells(), cells_of("2o$2o!", (0, 0)));
}

#[test]
fn a_click_on_a_control_over_the_grid_never_reaches_it() {
    let mut app = TestApp::new("3o!");
    app.shell().messages.error("Something went wrong");
    app.run_frames();
    app.click("OK");
    app.click("Help");
    app.drag(NONE, &[(0, 0)]);
    app.click("Close");
    assert!(!app.shows("Something went wrong"));
    assert_eq!(app.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn the_toolbar_steps_changes_speed_and_undoes() {
    let mut app = TestApp::new("3o!");
    for label in ["Step", "Step", "Step back", "Faster", "Faster", "Slower"] {
        app.click(label);
    }
    assert_eq!(app.cells(), cells_of("o$o$o!", (1, -1)));
    assert!(app.shows("60/s"));
    app.click("Clear");
    assert_eq!(app.cells().population(), 0);
    app.click("Undo");
    app.click("Reset");
    assert_eq!(app.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn a_tap_on_the_timeline_goes_there_and_the_plot_keeps_its_points() {
    let mut app = TestApp::new("3o!");
    (0..10).for_each(|_| app.click("Step"));
    let pos = app.harness.get_by_label("Timeline").rect().center();
    app.harness.input_mut().events.extend(tap(pos));
    app.run_frames();
    assert_eq!(app.status().generation, 5);
    let plotted = app.status().populations.up_to(10).map(|span| (span.last, span.greatest));
    assert!(plotted.eq((0..=10).map(|generation| (generation, 3))));
}

#[test]
fn a_selection_is_turned_and_dragged() {
    let mut app = TestApp::new("3o$o!");
    app.click("Select");
    app.drag(NONE, &[(0, 0), (2, 2)]);
    app.click("Rotate right");
    assert_eq!(app.cells(), cells_of("2o$bo$bo!", (1, 0)));
    app.drag(NONE, &[(1, 1), (-4, 3)]);
    assert_eq!(app.cells(), cells_of("2o$bo$bo!", (-4, 2)));
}

#[test]
fn the_rule_page_explains_mistakes_and_changes_the_rule() {
    let mut app = TestApp::new("3o!");
    app.click("Rule");
    app.harness.get_by_label("Birth on 6").click();
    app.run_frames();
    assert_eq!(app.rule_text(), "B36/S23");
    app.fill_in("B39/S2");
    assert!(app.shows("B9 cannot happen"));
    app.key(NONE, Key::Enter);
    assert!(app.harness.ctx.text_edit_focused(), "the field waits for the correction");
    app.fill_in("brians brain:T40,30");
    app.key(NONE, Key::Enter);
    assert_eq!(app.rule_text(), "/2/3:T40,30");
    assert!(!app.status().is_running, "typing is not taken for keys");
    app.scroll_to("Use Life");
    app.click("Use Life");
    assert_eq!(app.rule_text(), "B3/S23:T40,30");
}

#[test]
fn the_library_is_searched_and_its_patterns_placed() {
    let mut app = TestApp::new("!");
    app.click("Library");
    app.fill_in("period 3");
    assert!(app.shows("Pick pulsar") && !app.shows("Pick Gosper glider gun"));
    app.fill_in("gosper GUN 30");
    assert!(!app.shows("Pick glider"));
    app.click("Pick Gosper glider gun");
    assert!(app.shows("A click or Enter places"));
    app.drag(NONE, &[(0, 0)]);
    assert_eq!(app.cells().population(), 36);
}

#[test]
fn the_analysis_page_identifies_counts_and_flies_to_an_object() {
    let mut app = TestApp::new("3o97b2o$100b2o!");
    app.click("Analyse");
    app.click("Identify the pattern");
    assert!(app.shows("oscillator, period 2"));
    app.scroll_to("Count the objects in the pattern");
    app.click("Count the objects in the pattern");
    app.scroll_to("Show block");
    app.click("Show block");
    while app.canvas().navigator.glide(Duration::from_millis(100)) {}
    assert!((app.camera().centre() - Point::new(101, 1).into()).length() < 0.1);
}

#[test]
fn going_to_a_generation_or_a_cell() {
    let mut app = TestApp::new(GLIDER);
    for text in ["1,000", "-600", "-20, 35"] {
        app.key(NONE, Key::G);
        app.fill_in(text);
        app.key(NONE, Key::Enter);
    }
    assert_eq!(app.cells(), glider_at(100, 100));
    assert_eq!(app.camera().centre(), crate::view::Position::middle_of_cell(Point::new(-20, 35)));
}

#[test]
fn a_focused_button_takes_only_its_own_keys_and_a_field_lets_saving_through() {
    let mut app = TestApp::new("3o!");
    app.key(NONE, Key::Tab);
    app.key(NONE, Key::N);
    assert_eq!(app.status().generation, 1);
    app.click("Library");
    app.fill_in("gun");
    app.key(NONE, Key::N);
    app.key(Modifiers::COMMAND, Key::S);
    assert!(app.status().generation == 1 && app.shows("Save a pattern"));
}
