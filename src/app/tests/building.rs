//! The tools for building: selecting with the pointer, typed numbers and the command palette.

use super::*;

fn selected(app: &mut TestApp) -> [i64; 4] {
    app.status().selection.as_ref().unwrap().bounds().to_array()
}

fn double_click(app: &mut TestApp, modifiers: Modifiers, cell: (i64, i64)) {
    let pos = app.position_of(cell);
    let clicks = [true, false, true, false].map(|pressed| button(pos, pressed, modifiers));
    let input = app.harness.input_mut();
    input.events.push(Event::PointerMoved(pos));
    input.events.extend(clicks);
    app.run_frames();
}

#[test]
fn a_selection_is_extended_with_shift_resized_by_an_edge_and_typed() {
    let mut app = TestApp::new("3o!");
    app.key(NONE, Key::S);
    app.drag(NONE, &[(0, 0), (2, 2)]);
    app.drag(Modifiers::SHIFT, &[(-3, 1)]);
    assert_eq!(selected(&mut app), [-3, 0, 6, 3]);

    let edge = app.position_of((2, 1)).lerp(app.position_of((3, 1)), 0.5);
    let end = edge + (app.position_of((4, 4)) - app.position_of((2, 1)));
    app.burst(vec![
        Event::PointerMoved(edge),
        button(edge, true, NONE),
        Event::PointerMoved(end),
        button(end, false, NONE),
    ]);
    assert_eq!(selected(&mut app), [-3, 0, 8, 3]);

    app.key(Modifiers::COMMAND, Key::G);
    app.type_text("2*-3");
    app.click("Move the cells there");
    assert_eq!((selected(&mut app), app.cells()), ([-6, 0, 8, 3], cells_of("3o!", (-3, 0))));
}

#[test]
fn a_drag_beyond_the_canvas_scrolls_and_goes_on_selecting() {
    let mut app = TestApp::new("3o!");
    app.key(NONE, Key::S);
    let start = app.position_of((0, 0));
    let visible = app.camera().visible();
    app.burst(vec![
        Event::PointerMoved(start),
        button(start, true, NONE),
        Event::PointerMoved(Pos2::new(839.0, start.y)),
    ]);
    assert!(selected(&mut app)[2] > visible.end().x + 3);
}

#[test]
fn objects_are_selected_by_double_click_and_rewound() {
    let objects = |back: i64| {
        [glider_at(-back, -back), glider_at(14 - back, -back), cells_of("2o$2o!", (8, 6))]
    };
    let all = |back| objects(back).into_iter().fold(Cells::default(), overlaid);
    let mut app = TestApp::with_rule("B3/S23", all(0));
    app.key(NONE, Key::S);
    double_click(&mut app, NONE, (1, 1));
    assert_eq!(selected(&mut app), [0, 0, 3, 3]);
    app.drag(Modifiers::SHIFT, &[(15, 2)]);
    assert_eq!(app.status().selection.as_ref().unwrap().parts().len(), 2);
    app.key(Modifiers::COMMAND, Key::B);
    app.type_text("2*10");
    app.key(NONE, Key::Enter);
    assert_eq!(app.cells(), all(5));
}

#[test]
fn a_ghost_is_placed_at_a_typed_position() {
    let mut app = TestApp::new("!");
    app.send(ClipboardCommand::Paste(GLIDER.into()));
    app.key(Modifiers::COMMAND, Key::G);
    app.type_text("40");
    app.key(NONE, Key::Tab);
    app.type_text("-7");
    app.key(NONE, Key::Enter);
    assert_eq!(app.cells(), glider_at(40, -7));
}

#[test]
fn the_step_is_offered_by_identify_or_typed_and_one_key_resets_the_pace() {
    let mut app = TestApp::new(GLIDER);
    app.key(NONE, Key::A);
    assert!(app.shows("The whole pattern, at generation 0") && app.shows("B3aijn/S2ae3jnr"));
    app.click("Step by 4");
    app.key(NONE, Key::N);
    assert_eq!(app.cells(), glider_at(1, 1));
    app.key(Modifiers::SHIFT, Key::P);
    app.type_text("2*23");
    app.key(NONE, Key::Tab);
    app.type_text("7");
    app.key(NONE, Key::Enter);
    for expected in [("7/s", 46), ("30/s", 46), ("30/s", 1)] {
        let status = app.status();
        assert_eq!((status.speed.to_string().as_str(), status.step_size.get()), expected);
        app.type_text("1");
    }
}

#[test]
fn the_command_palette_finds_an_action_with_its_key_a_pattern_and_a_rule() {
    let mut app = TestApp::new("3o!");
    let choose = |app: &mut TestApp, text: &str, shown: &str| {
        app.key(Modifiers::COMMAND, Key::P);
        app.type_text(text);
        assert!(app.shows(shown), "{text}");
        app.key(NONE, Key::Enter);
    };
    choose(&mut app, "select all", "+A");
    assert_eq!(selected(&mut app), [0, 0, 3, 1]);
    choose(&mut app, "eater", "Choose eater");
    assert_eq!(app.status().ghost.as_ref().unwrap().cells.population(), 7);
    for (text, rule) in [("highlife", "B36/S23"), ("b2/s", "B2/S")] {
        choose(&mut app, text, "rule");
        assert_eq!(app.rule_text(), rule);
    }
}

#[test]
fn the_bucket_fills_a_ring_and_the_status_bar_names_the_state() {
    let mut app = TestApp::new("4o$o2bo$4o!");
    app.key(Modifiers::SHIFT, Key::D);
    app.drag(NONE, &[(1, 1)]);
    assert!(app.shows("1, 1: alive"));
    assert_eq!(app.cells(), cells_of("4o$4o$4o!", (0, 0)));
}

#[test]
fn a_fork_keeps_the_tool_and_a_click_right_after_a_new_tab_stays_under_the_pointer() {
    let mut app = TestApp::new("o60$60bo!");
    app.key(NONE, Key::S);
    app.key(Modifiers::COMMAND, Key::D);
    app.drag(NONE, &[(5, 5), (20, 20)]);
    assert_eq!(selected(&mut app), [5, 5, 16, 16]);

    let pos = Pos2::new(300.0, 400.0);
    let modifiers = Modifiers::COMMAND;
    let new_tab =
        Event::Key { key: Key::T, physical_key: None, pressed: true, repeat: false, modifiers };
    app.burst([vec![new_tab], tap(pos)].concat());
    let (cell, _) = app.cells().to_vec()[0];
    assert_eq!(app.canvas().hovered_cell(), Some(cell));
}

#[test]
fn the_run_button_follows_the_atlas() {
    let mut app = TestApp::new(GLIDER);
    app.key(NONE, Key::Z);
    app.click("Its range");
    assert!(app.shows("Adopt B3aijn/S2ae3jnr"));
    app.click("Pause");
    assert!(app.harness.query_by_label("Run").is_some());
}
