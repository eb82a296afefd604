//! Input that piles up during one slow frame has the same effect as if it came event by event.

use super::*;

#[test]
fn a_click_in_the_same_frame_as_the_closing_of_a_dialog_reaches_the_grid() {
    for closing_key in [Some(Key::Enter), Some(Key::Escape), None] {
        let mut app = TestApp::new("2o$2o!");
        app.key(NONE, Key::G);
        app.type_text("8");
        let click = tap(app.position_of((-3, 2)));
        let closing = closing_key.map_or(click.clone(), |key| vec![press(key)]);
        app.burst([closing, click].concat());
        assert_eq!(app.cells(), cells_of("3b2o$3b2o$o!", (-3, 0)), "{closing_key:?}");
    }
}

#[test]
fn the_keys_after_a_paste_are_for_its_ghost() {
    let mut app = TestApp::new("!");
    let anchor = app.canvas().ghost_anchor();
    app.burst(vec![Event::Paste("o!".into()), press(Key::ArrowRight), press(Key::Enter)]);
    assert!(!app.status().is_running);
    assert_eq!(app.cells(), cells_of("o!", (anchor + Point::X).into()));
}

#[test]
fn a_paste_straight_after_a_cut_gets_the_cut_cells_and_a_later_paste_gets_the_clipboard() {
    let mut app = TestApp::new("3o!");
    app.send(SelectionCommand::SelectAll);
    // The desktop's clipboard is read at the key press.
    let paste = Event::Paste("o!".into());
    app.burst(vec![Event::Cut, paste.clone(), press(Key::Enter)]);
    assert_eq!(app.cells().population(), 3);
    app.send(FileCommand::Clear);
    app.burst(vec![paste]);
    app.send(DrawCommand::Place(Point::ZERO));
    assert_eq!(app.cells().population(), 1);
}

#[test]
fn a_new_dialog_gets_all_that_is_typed() {
    let mut app = TestApp::new("3o!");
    app.click("Label");
    let typing =
        [press(Key::P), Event::Text("p".into()), press(Key::Num2), Event::Text("2".into())];
    let click = tap(app.position_of((1, 3)));
    app.burst([&click[..], &typing, &[press(Key::Enter)]].concat());
    assert_eq!(app.status().description.labels[0].text, "p2");
}
