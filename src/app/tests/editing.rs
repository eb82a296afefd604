//! Selections, ghosts, tabs, captions, labels and the grid's size.

use super::*;
use crate::editor::Command;

#[test]
fn a_selection_tells_its_size_corner_and_population_while_it_is_dragged() {
    let mut app = TestApp::new("3o$o5bo!");
    app.click("Select");
    let [from, to] = [(-1, 0), (1, 3)].map(|cell| app.position_of(cell));
    let events = [Event::PointerMoved(from), button(from, true, NONE), Event::PointerMoved(to)];
    app.harness.input_mut().events.extend(events);
    app.run_frames();
    assert!(app.canvas().is_dragging() && app.shows("3×4 at -1, 0, population 3"));
}

#[test]
fn a_ghost_is_nudged_stepped_and_placed_by_keyboard() {
    let mut app = TestApp::new("!");
    app.send(Intent::Paste(Some("3o!".into())));
    let start = app.canvas().ghost_anchor();
    app.key(NONE, Key::ArrowRight);
    app.key(Modifiers::ALT, Key::ArrowRight);
    app.key(NONE, Key::ArrowUp);
    app.click("Step selection");
    app.key(NONE, Key::Enter);
    let corner = start + Point::new(2, -2);
    assert_eq!(app.cells(), cells_of("o$o$o!", corner.into()));
    assert_eq!(app.status().selection, Some(Rect::new(corner, Point::new(1, 3)).into()));
    assert!(!app.status().is_running);
}

#[test]
fn each_tab_has_its_own_view_and_a_fork_starts_with_the_view_of_its_original() {
    let mut app = TestApp::new("3o!");
    app.canvas().navigator.zoom_to(7.0);
    let first = *app.camera();
    app.click("New tab");
    assert!(app.camera().zoom() != 7.0 && app.cells().population() == 0);
    app.key(Modifiers::COMMAND, Key::PageDown);
    assert_eq!(*app.camera(), first);

    app.click("Fork");
    assert!(*app.camera() == first && app.shows("every cell is the same as in Untitled"));
    app.drag(NONE, &[(0, 3), (1, 3)]);
    assert!(app.shows("2 in or near the view"));
    app.click("Undo");
    app.click("Stop comparing");
    app.click("Close the tab Fork 3");
    assert_eq!((app.status().tabs.len(), app.cells().population()), (2, 3));
}

#[test]
fn closing_a_tab_asks_only_if_its_work_would_be_lost() {
    let mut app = TestApp::new("3o!");
    app.drag(NONE, &[(0, 2)]);
    app.send(Action::CloseTab);
    assert!(app.shows("This tab is not saved"));
    app.click("Close it anyway");
    assert_eq!((app.status().tabs.len(), app.cells().population()), (1, 0));
}

#[test]
fn a_name_is_typed_and_a_label_is_placed_changed_and_removed() {
    let mut app = TestApp::new("3o!");
    app.click("Label");
    for text in ["a \"blinker\"", "p2"] {
        app.drag(NONE, &[(1, 3)]);
        app.type_text(text);
        app.key(NONE, Key::Enter);
        let labels = app.status().description.labels.iter();
        let labels = Vec::from_iter(labels.map(|label| (label.cell, label.text.as_str())));
        assert_eq!(labels, [(Point::new(1, 3), text)]);
    }
    app.drag(NONE, &[(1, 3)]);
    app.key(NONE, Key::Backspace);
    app.key(NONE, Key::Enter);
    assert!(app.status().description.info.comments().is_empty());

    app.click("Info");
    app.harness.get_by_label("Name").focus();
    app.run_frames();
    ["My ", "blinker"].into_iter().for_each(|text| app.type_text(text));
    assert!(app.shows("Show the tab My blinker"));
    assert_eq!(app.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn enter_resizes_the_grid_which_then_fills_the_view() {
    let mut app = TestApp::with_rule("B3/S23:T1024,1024", cells_of("3o!", (0, 0)));
    app.canvas().navigator.zoom_to(3.0);
    app.click("1,024×1,024");
    app.type_text("25");
    app.key(NONE, Key::Tab);
    app.type_text("25");
    app.key(NONE, Key::Enter);
    assert_eq!(app.rule_text(), "B3/S23:T25,25");
    assert!(25.0 * app.camera().zoom() > 0.9 * app.camera().viewport.y);
}

#[test]
fn nothing_moves_when_a_panel_opens_or_the_rule_changes() {
    let mut app = TestApp::new("3o!");
    let before = app.position_of((0, 0));
    app.click("Rule");
    assert!(app.position_of((0, 0)).distance(before) < 0.01);
    let button = |app: &TestApp| app.harness.get_by_label("Fill the grid").rect();
    let before = button(&app);
    for text in ["B2-a3/S12ei4-kq", "B2x/S", "Bugs", "WireWorld"] {
        app.fill_in(text);
        app.key(NONE, Key::Enter);
        assert_eq!(button(&app), before, "{text}");
    }
}

#[test]
fn in_the_smallest_window_the_bars_stay_over_the_grid() {
    let mut app = TestApp::new("3o!");
    app.harness.set_size(egui::vec2(640.0, 480.0));
    app.send(Action::Library);
    let error = "Something has gone wrong, and it takes many words to say what";
    app.send(Intent::Error(error.into()));
    let paste = Command::from(ClipboardCommand::Paste("3o!".into()));
    for command in [SelectionCommand::SelectAll.into(), paste] {
        app.send(command);
        let projection = app.canvas().navigator.projection;
        let min = projection.position_of_pixel(glam::DVec2::ZERO);
        let max = projection.position_of_pixel(projection.camera.viewport);
        for label in ["Rotate left", "Copy", "Step selection", "Cancel", "OK"] {
            let button = app.harness.get_by_label(label).rect();
            assert!(egui::Rect { min, max }.contains_rect(button), "{label}");
        }
    }
}

#[test]
fn a_resize_warns_of_the_cells_that_it_drops_and_its_undo_shows_them_again() {
    let mut app = TestApp::with_rule("B3/S23", cells_of("3o!", (100, 100)));
    app.send(Action::Grid);
    app.type_text("16");
    assert!(app.shows("Some cells lie outside"));
    app.key(NONE, Key::Enter);
    app.click("Undo");
    assert!(app.camera().visible().contains(Point::splat(100)));
}

#[test]
fn tabs_that_do_not_fit_are_in_a_menu_and_none_is_closed_unseen() {
    let mut app = TestApp::new("3o!");
    app.click("New tab");
    assert!(app.shows("Close the tab Untitled 2") && !app.shows("All tabs"));
    (0..10).for_each(|_| app.send(Action::NewTab));
    app.scroll_to("Show the tab Untitled 12");
    assert!(!app.shows("Close the tab Untitled 2"));
    app.click("All tabs");
    app.click("Untitled");
    assert_eq!(app.cells().population(), 3);
}
