//! Selections, ghosts, tabs, captions, labels and the grid's size.

use super::*;
use crate::app::action::Action;
use crate::editor::{ClipboardCommand, SelectionCommand};
use crate::geometry::Rect;

#[test]
fn a_selection_tells_its_size_corner_and_population_while_it_is_dragged() {
    let mut bench = Bench::new("3o$o5bo!");
    bench.click("Select");
    let [from, to] = [(-1, 0), (1, 3)].map(|cell| bench.position_of(cell));
    let press = Event::PointerButton {
        pos: from,
        button: PointerButton::Primary,
        pressed: true,
        modifiers: NONE,
    };
    bench.0.input_mut().events.extend([Event::PointerMoved(from), press, Event::PointerMoved(to)]);
    bench.frames();
    assert!(bench.shell().stage.canvas.is_dragging() && bench.shows("3×4 at -1, 0, population 3"));
}

#[test]
fn a_ghost_is_nudged_stepped_and_placed_by_keyboard() {
    let mut bench = Bench::new("!");
    bench.send(Intent::Paste(Some("3o!".into())));
    let start = bench.shell().stage.canvas.aim();
    for (modifiers, key) in
        [(NONE, Key::ArrowRight), (Modifiers::ALT, Key::ArrowRight), (NONE, Key::ArrowUp)]
    {
        bench.key(modifiers, key);
    }
    bench.click("Step selection");
    bench.key(NONE, Key::Enter);
    let corner = start + Point::new(2, -2);
    assert_eq!(bench.cells(), cells_of("o$o$o!", corner.into()));
    assert_eq!(
        (bench.status().selection, bench.status().is_running),
        (Some(Rect::new(corner, Point::new(1, 3))), false)
    );
}

#[test]
fn each_tab_has_its_own_view_and_a_fork_starts_with_that_of_its_original() {
    let mut bench = Bench::new("3o!");
    bench.shell().stage.canvas.navigator.zoom_to(7.0);
    let first = *bench.camera();
    bench.click("New tab");
    assert!(bench.camera().zoom() != 7.0 && bench.cells().population() == 0);
    bench.key(Modifiers::COMMAND, Key::PageDown);
    assert_eq!(*bench.camera(), first);

    bench.click("Fork");
    assert!(*bench.camera() == first && bench.shows("every cell is the same as in Untitled"));
    bench.drag(NONE, &[(0, 3), (1, 3)]);
    assert!(bench.shows("2 in or near the view"));
    bench.click("Undo");
    bench.click("Stop comparing");
    bench.click("Close the tab Fork 3");
    assert_eq!((bench.status().tabs.len(), bench.cells().population()), (2, 3));
}

#[test]
fn closing_a_tab_asks_only_if_its_work_is_held_nowhere() {
    let mut bench = Bench::new("3o!");
    bench.drag(NONE, &[(0, 2)]);
    bench.send(Action::CloseTab);
    assert!(bench.shows("This tab is not saved"));
    bench.click("Close it anyway");
    assert_eq!((bench.status().tabs.len(), bench.cells().population()), (1, 0));
}

#[test]
fn a_name_is_typed_and_a_label_is_placed_changed_and_removed() {
    let mut bench = Bench::new("3o!");
    bench.click("Label");
    let label_texts = |bench: &mut Bench| {
        Vec::from_iter(
            bench.status().description.labels.iter().map(|label| (label.cell, label.text.clone())),
        )
    };
    for text in ["a \"blinker\"", "p2"] {
        bench.drag(NONE, &[(1, 3)]);
        bench.type_text(text);
        bench.key(NONE, Key::Enter);
        assert_eq!(label_texts(&mut bench), [(Point::new(1, 3), text.into())]);
    }
    bench.drag(NONE, &[(1, 3)]);
    bench.key(NONE, Key::Backspace);
    bench.key(NONE, Key::Enter);
    assert!(bench.status().description.info.comments().is_empty());

    bench.click("Info");
    bench.0.get_by_label("Name").focus();
    bench.frames();
    ["My ", "blinker"].into_iter().for_each(|text| bench.type_text(text));
    assert!(bench.shows("Show the tab My blinker"));
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn enter_resizes_the_grid_which_then_fills_the_view() {
    let mut bench = Bench::on(&engine(), "B3/S23:T1024,1024", cells_of("3o!", (0, 0)), 1.0);
    bench.shell().stage.canvas.navigator.zoom_to(3.0);
    bench.click("1,024×1,024");
    bench.type_text("25");
    bench.key(NONE, Key::Tab);
    bench.type_text("25");
    bench.key(NONE, Key::Enter);
    assert_eq!(bench.status().rule.to_string(), "B3/S23:T25,25");
    assert!(25.0 * bench.camera().zoom() > 0.9 * bench.camera().viewport.y);
}

#[test]
fn nothing_moves_when_a_panel_opens_or_the_rule_changes() {
    let mut bench = Bench::new("3o!");
    let before = bench.position_of((0, 0));
    bench.click("Rule");
    assert!(bench.position_of((0, 0)).distance(before) < 0.01);
    let button = |bench: &Bench| bench.0.get_by_label("Fill the grid").rect();
    let before = button(&bench);
    for text in ["B2-a3/S12ei4-kq", "B2x/S", "Bugs", "WireWorld"] {
        bench.fill_in(text);
        bench.key(NONE, Key::Enter);
        assert_eq!(button(&bench), before, "{text}");
    }
}

#[test]
fn in_the_smallest_window_the_bars_stay_over_the_grid() {
    let mut bench = Bench::new("3o!");
    bench.0.set_size(egui::vec2(640.0, 480.0));
    bench.send(Action::Library);
    bench.send(Intent::Error(
        "Something has gone wrong, and it takes many words to say what".into(),
    ));
    for command in
        [Command::from(SelectionCommand::SelectAll), ClipboardCommand::Paste("3o!".into()).into()]
    {
        bench.send(command);
        let projection = bench.shell().stage.canvas.navigator.projection;
        let [min, max] = [glam::DVec2::ZERO, projection.camera.viewport]
            .map(|pixel| projection.position_of_pixel(pixel));
        for label in ["Rotate left", "Copy", "Step selection", "Cancel", "OK"] {
            assert!(
                egui::Rect { min, max }.contains_rect(bench.0.get_by_label(label).rect()),
                "{label}"
            );
        }
    }
}

#[test]
fn a_resize_warns_of_the_cells_that_it_drops_and_its_undo_shows_them_again() {
    let mut bench = Bench::on(&engine(), "B3/S23", cells_of("3o!", (100, 100)), 1.0);
    bench.send(Action::Grid);
    bench.type_text("16");
    assert!(bench.shows("Some cells lie outside"));
    bench.key(NONE, Key::Enter);
    bench.click("Undo");
    assert!(bench.camera().visible().contains(Point::splat(100)));
}

#[test]
fn tabs_that_do_not_fit_are_in_a_menu_and_none_is_closed_unseen() {
    let mut bench = Bench::new("3o!");
    bench.click("New tab");
    assert!(bench.shows("Close the tab Untitled 2") && !bench.shows("All tabs"));
    (0..10).for_each(|_| bench.send(Action::NewTab));
    bench.scroll_to("Show the tab Untitled 12");
    assert!(!bench.shows("Close the tab Untitled 2"));
    bench.click("All tabs");
    bench.click("Untitled");
    assert_eq!(bench.cells().population(), 3);
}
