//! Input that piles up during one slow frame does what it would do bit by bit.

use super::*;
use crate::editor::{DrawCommand, FileCommand, SelectionCommand};

#[test]
fn a_click_in_the_same_frame_as_the_closing_of_a_dialog_reaches_the_grid() {
    for closing_key in [Some(Key::Enter), Some(Key::Escape), None] {
        let mut bench = Bench::new("2o$2o!");
        bench.key(NONE, Key::G);
        bench.type_text("8");
        let click = bench.click_on((-3, 2));
        let closing = closing_key.map_or(click.clone(), |key| vec![press(key)]);
        bench.burst([closing, click].concat());
        assert_eq!(bench.cells(), cells_of("3b2o$3b2o$o!", (-3, 0)), "{closing_key:?}");
    }
}

#[test]
fn the_keys_after_a_paste_are_for_its_ghost() {
    let mut bench = Bench::new("!");
    let aim = bench.shell().stage.canvas.aim();
    bench.burst(vec![Event::Paste("o!".into()), press(Key::ArrowRight), press(Key::Enter)]);
    assert!(!bench.status().is_running);
    assert_eq!(bench.cells(), cells_of("o!", (aim + Point::X).into()));
}

#[test]
fn a_paste_behind_a_cut_has_its_cells_and_a_later_one_the_clipboards() {
    let mut bench = Bench::new("3o!");
    bench.send(SelectionCommand::SelectAll);
    // The desktop's clipboard is read at the key press.
    let paste = Event::Paste("o!".into());
    bench.burst(vec![Event::Cut, paste.clone(), press(Key::Enter)]);
    assert_eq!(bench.cells().population(), 3);
    bench.send(FileCommand::Clear);
    bench.burst(vec![paste]);
    bench.send(DrawCommand::Place(Point::ZERO));
    assert_eq!(bench.cells().population(), 1);
}

#[test]
fn a_new_dialog_gets_all_that_is_typed() {
    let mut bench = Bench::new("3o!");
    bench.click("Label");
    let typing =
        [press(Key::P), Event::Text("p".into()), press(Key::Num2), Event::Text("2".into())];
    let click = bench.click_on((1, 3));
    bench.burst([&click[..], &typing, &[press(Key::Enter)]].concat());
    assert_eq!(bench.status().description.labels[0].text, "p2");
}
