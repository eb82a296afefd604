//! The pointer on the grid, the toolbar, the timeline and the pages of the panel.

use super::*;

#[test]
fn drawing_is_exact_at_every_zoom_and_display_scale() {
    for (scale, zoom) in [(1.0, 1.0), (1.25, 3.0), (1.5, 7.3), (2.0, 64.0)] {
        let mut bench = Bench::on(&engine(), "B3/S23:T4096,4096", Cells::default(), scale);
        bench.shell().stage.canvas.navigator.zoom_to(zoom);
        bench.drag(NONE, &[(-2, -1), (2, -1), (2, 1)]);
        bench.drag(NONE, &[(0, -1)]);
        bench.drag(Modifiers::SHIFT, &[(-2, 1), (-1, 3), (0, 1)]);
        assert_eq!(
            bench.cells(),
            cells_of("2ob2o$4bo$3obo!", (-2, -1)),
            "scale {scale}, zoom {zoom}"
        );
    }
}

#[test]
fn while_running_a_click_hints_and_a_drag_pans() {
    let mut bench = Bench::new("2o$2o!");
    bench.click("Run");
    bench.drag(NONE, &[(4, 4)]);
    assert!(bench.shows("Pause to draw"));
    let before = bench.camera().centre();
    bench.drag(NONE, &[(4, 4), (-1, 4)]);
    assert!(((bench.camera().centre() - before).x - 5.0).abs() < 0.01);
    assert_eq!(bench.cells(), cells_of("2o$2o!", (0, 0)));
}

#[test]
fn a_click_on_a_control_over_the_grid_never_reaches_it() {
    let mut bench = Bench::new("3o!");
    bench.shell().messages.error("Something went wrong");
    bench.frames();
    bench.click("OK");
    bench.click("Help");
    bench.drag(NONE, &[(0, 0)]);
    bench.click("Close");
    assert!(!bench.shows("Something went wrong"));
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn the_toolbar_steps_changes_speed_and_undoes() {
    let mut bench = Bench::new("3o!");
    for label in ["Step", "Step", "Step back", "Faster", "Faster", "Slower"] {
        bench.click(label);
    }
    assert_eq!(bench.cells(), cells_of("o$o$o!", (1, -1)));
    assert!(bench.shows("60/s"));
    bench.click("Clear");
    assert_eq!(bench.cells().population(), 0);
    bench.click("Undo");
    bench.click("Reset");
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn a_tap_on_the_timeline_goes_there_and_the_plot_keeps_its_points() {
    let mut bench = Bench::new("3o!");
    (0..10).for_each(|_| bench.click("Step"));
    let pos = bench.0.get_by_label("Timeline").rect().center();
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: NONE,
    };
    bench.0.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    bench.frames();
    assert_eq!(bench.shell().simulation.status().generation, 5);
    assert!(
        bench
            .shell()
            .simulation
            .status()
            .populations
            .up_to(10)
            .map(|span| (span.last, span.greatest))
            .eq((0..=10).map(|generation| (generation, 3)))
    );
}

#[test]
fn a_selection_is_turned_and_dragged() {
    let mut bench = Bench::new("3o$o!");
    bench.click("Select");
    bench.drag(NONE, &[(0, 0), (2, 2)]);
    bench.click("Rotate right");
    assert_eq!(bench.cells(), cells_of("2o$bo$bo!", (1, 0)));
    bench.drag(NONE, &[(1, 1), (-4, 3)]);
    assert_eq!(bench.cells(), cells_of("2o$bo$bo!", (-4, 2)));
}

#[test]
fn the_rule_page_explains_mistakes_and_changes_the_rule() {
    let mut bench = Bench::new("3o!");
    let rule_is = |bench: &mut Bench, text: &str| {
        assert_eq!(bench.shell().simulation.status().rule.to_string(), text)
    };
    bench.click("Rule");
    bench.0.get_by_label("Birth on 6").click();
    bench.frames();
    rule_is(&mut bench, "B36/S23");
    bench.fill_in("B39/S2");
    assert!(bench.shows("B9 cannot happen"));
    bench.key(NONE, Key::Enter);
    assert!(bench.0.ctx.text_edit_focused(), "the field waits for the correction");
    bench.fill_in("brians brain:T40,30");
    bench.key(NONE, Key::Enter);
    rule_is(&mut bench, "/2/3:T40,30");
    assert!(!bench.shell().simulation.status().is_running, "typing is not taken for keys");
    bench.scroll_to("Use Life");
    bench.click("Use Life");
    rule_is(&mut bench, "B3/S23:T40,30");
}

#[test]
fn the_library_is_searched_and_its_patterns_placed() {
    let mut bench = Bench::new("!");
    bench.click("Library");
    bench.fill_in("period 3");
    assert!(bench.shows("Pick pulsar") && !bench.shows("Pick Gosper glider gun"));
    bench.fill_in("gosper GUN 30");
    assert!(!bench.shows("Pick glider"));
    bench.click("Pick Gosper glider gun");
    assert!(bench.shows("A click or Enter places"));
    bench.drag(NONE, &[(0, 0)]);
    assert_eq!(bench.cells().population(), 36);
}

#[test]
fn the_analysis_page_identifies_counts_and_flies() {
    let mut bench = Bench::new("3o97b2o$100b2o!");
    bench.click("Analyse");
    bench.click("Identify the pattern");
    assert!(bench.shows("oscillator, period 2"));
    bench.click("Count the objects in the pattern");
    bench.scroll_to("Show block");
    bench.click("Show block");
    while bench.shell().stage.canvas.navigator.glide(Duration::from_millis(100)) {}
    assert!((bench.camera().centre() - Point::new(101, 1).into()).length() < 0.1);
}

#[test]
fn going_to_a_generation_or_a_cell() {
    let mut bench = Bench::new("bo$2bo$3o!");
    for text in ["1,000", "-600", "-20, 35"] {
        bench.key(NONE, Key::G);
        bench.fill_in(text);
        bench.key(NONE, Key::Enter);
    }
    assert_eq!(bench.cells(), cells_of("bo$2bo$3o!", (100, 100)));
    assert_eq!(bench.camera().centre(), crate::view::Position::middle_of_cell(Point::new(-20, 35)));
}

#[test]
fn a_focused_button_takes_only_its_own_keys_and_a_field_lets_saving_through() {
    let mut bench = Bench::new("3o!");
    bench.key(NONE, Key::Tab);
    bench.key(NONE, Key::N);
    assert_eq!(bench.shell().simulation.status().generation, 1);
    bench.click("Library");
    bench.fill_in("gun");
    bench.key(NONE, Key::N);
    bench.key(Modifiers::COMMAND, Key::S);
    assert!(bench.shell().simulation.status().generation == 1 && bench.shows("Save a pattern"));
}
