//! The preview on the canvas, and the page that sweeps collisions.

use super::*;

/// An eater that takes a glider which flies south-east from the origin.
fn eater() -> Cells {
    cells_of("2o$obo$2bo$2b2o!", (6, 6))
}

fn point_at(app: &mut TestApp, cell: (i64, i64)) {
    let pos = app.position_of(cell);
    app.burst(vec![Event::PointerMoved(pos)]);
}

#[test]
fn the_preview_follows_a_ghost_and_then_its_selection_until_it_is_switched_off() {
    let mut app = TestApp::with_rule("B3/S23", eater());
    app.send(Intent::Paste(Some("bo$2bo$3o!".into())));
    point_at(&mut app, (3, 3));
    app.key(NONE, Key::ArrowLeft);
    app.key(NONE, Key::ArrowUp);
    app.wait_for("nothing new; the eater survives");
    app.send(Action::FlipX);
    app.wait_for("changes nothing else");
    assert_eq!(app.cells(), eater());
    app.send(Action::FlipX);
    app.key(NONE, Key::Enter);
    app.wait_for("the eater survives");
    app.send(Action::FlipY);
    app.wait_for("changes nothing else");
    app.key(Modifiers::SHIFT, Key::W);
    assert!(!app.shows("changes nothing else") && !app.shell().settings.preview);
}

#[test]
fn the_preview_says_what_the_pencil_would_do() {
    let mut app = TestApp::new("2o!");
    app.key(NONE, Key::D);
    point_at(&mut app, (2, 0));
    app.wait_for("settles at 0: 1 blinker");
    point_at(&mut app, (0, 1));
    app.wait_for("settles at 1: 1 block");
    assert_eq!(app.status().extents.live.population, 2);
}

#[test]
fn the_preview_does_not_move_the_button_of_a_message() {
    let mut app = TestApp::new("2o!");
    app.key(NONE, Key::D);
    app.send(Intent::Error("An error".into()));
    assert!(!app.shows("settles at"));
    let button = app.harness.get_by_label("OK").rect();
    point_at(&mut app, (2, 0));
    app.wait_for("settles at 0: 1 blinker");
    assert_eq!(app.harness.get_by_label("OK").rect(), button);
}

#[test]
fn a_sweep_is_filtered_and_a_tile_places_its_piece_as_one_step() {
    let block = cells_of("2o$2o!", (0, 0));
    let mut app = TestApp::with_rule("B3/S23", block.clone());
    app.key(Modifiers::SHIFT, Key::O);
    app.click("Try against the pattern");
    app.wait_for("Place 4 beehives");
    app.wait_for("Try against the pattern");
    assert!(app.shows("6 collisions") && app.shows("Place nothing"));
    app.harness.get_by_role_and_label(Role::TextInput, "Makes").focus();
    app.run_frames();
    app.type_text("honey farm");
    assert!(app.shows("1 outcome.") && !app.shows("Place nothing"));
    app.harness.get_by_label("Place 4 beehives").hover();
    app.wait_for("4 beehives; the block is gone");
    app.click("Place 4 beehives");
    assert_eq!(crate::reference::run(&app.cells(), &Default::default(), 0, 100).population(), 24);
    app.click("Undo");
    assert_eq!(app.cells(), block);
}

#[test]
fn a_sweep_says_why_it_cannot_be_made() {
    let mut app = TestApp::new("b2o$2o$bo!");
    app.key(Modifiers::COMMAND, Key::A);
    app.key(Modifiers::SHIFT, Key::O);
    app.click("Take the selection as the piece");
    app.click("Try against the selection");
    app.wait_for("my piece is not periodic");
    app.harness.get_by_role_and_label(Role::TextInput, "PIECES TO COLLIDE").focus();
    app.run_frames();
    app.type_text(", blob");
    assert!(app.shows("\"blob\" is no built-in name or apgcode"));
}
