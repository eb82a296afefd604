//! The welcome card, messages, full screen, riding with a spaceship, repeated tori and exporting.

use super::*;
use crate::editor::TimeCommand;
use crate::export::{Clip, ExportFormat, ExportRequest, Framing, Looping};
use crate::view::Position;

#[test]
fn the_welcome_is_shown_once() {
    let start = |settings| TestApp::empty(settings, Places::default());
    let mut first = start(Settings::default());
    first.click("Got it");
    assert!(!first.shows("Welcome") && !start(first.shell().settings.clone()).shows("Welcome"));
}

#[test]
fn errors_share_one_card_expire_and_stay_in_the_log() {
    let mut app = TestApp::new("3o!");
    app.send(Intent::Error("The first".into()));
    let button = app.harness.get_by_label("OK").rect();
    app.send(Intent::Notice("By the way".into()));
    let long =
        "The second has many more words, so many that they need another line of their own to fit";
    app.send(Intent::Error(long.into()));
    assert!(app.shows("and 1 more") && !app.shows("The first"));
    assert!(app.harness.get_by_label("OK").rect().center().distance(button.center()) < 1.5);

    app.shell().messages.advance_time(Duration::from_secs(60));
    app.click("Info");
    assert!(app.harness.query_by_label("OK").is_none() && app.shows("The first"));
}

#[test]
fn full_screen_hides_the_controls_until_the_pointer_moves_and_the_cells_stay_put() {
    let mut app = TestApp::new("3o!");
    let cell = app.position_of((0, 0));
    app.shell().full_screen.is_on = true;
    app.run_frames();
    assert!(!app.shows("Library") && app.position_of((0, 0)).distance(cell) < 0.01);
    app.harness.event(Event::PointerMoved(cell));
    app.run_frames();
    assert!(app.shows("Library"));
    (0..4).for_each(|_| app.run_frames());
    assert!(!app.shows("Library"));
}

#[test]
fn the_camera_rides_with_a_spaceship_and_with_nothing_else() {
    let mut app = TestApp::new(GLIDER);
    app.send(Action::Ride);
    for generation in [2, 400, 40] {
        app.send(TimeCommand::GoTo(generation));
        let expected =
            Position::middle_of_cell(Point::ONE) + glam::DVec2::splat(generation as f64 / 4.0);
        assert!((app.camera().centre() - expected).length() < 1e-9, "{generation}");
    }
    let mut app = TestApp::new("3o!");
    app.send(Action::Ride);
    assert!(app.shows("nothing to ride with"));
}

#[test]
fn drawing_on_a_copy_of_a_torus_draws_on_the_torus() {
    let mut app = TestApp::with_rule("B3/S23:T8,8", Cells::default());
    app.send(Action::Repeat);
    app.canvas().navigator.zoom_to(16.0);
    app.drag(NONE, &[(10, 1), (13, 1)]);
    app.send(Action::Repeat);
    app.send(SelectionCommand::Select(Some(Rect::centred(Point::splat(8)))));
    assert!(app.shows("population 4"));
    app.send(SelectionCommand::Select(Some(Rect::new(Point::new(-4, 1), Point::new(2, 1)))));
    assert!(app.shows("population 2"));
}

#[test]
fn the_selection_is_exported_as_a_clip_with_a_closed_loop() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = TestApp::new("!");
    app.send(FileCommand::load(crate::library::find("figure-eight").unwrap().pattern()));
    app.send(SelectionCommand::Select(Some(Rect::new(Point::splat(-3), Point::new(400, 12)))));
    ["Export", "GIF", "The selection", "Export…"].into_iter().for_each(|label| app.click(label));
    app.fill_in(folder.path().join("eight").to_str().unwrap());
    app.click("Save file");
    app.wait_for("Saved");
    let gif =
        gif::Decoder::new(std::fs::File::open(folder.path().join("eight.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height(), gif.into_iter().count()), (400, 12, 8));
}

#[test]
fn the_clip_of_a_ship_is_one_small_loop_even_after_a_long_ride() {
    for is_ridden in [false, true] {
        let folder = tempfile::tempdir().unwrap();
        let mut app = TestApp::new(GLIDER);
        if is_ridden {
            app.send(SelectionCommand::SelectAll);
            app.send(Action::Ride);
            app.send(TimeCommand::GoTo(400));
        }
        ["Export", "GIF", "Export…"].into_iter().for_each(|label| app.click(label));
        app.fill_in(folder.path().join("a").to_str().unwrap());
        app.click("Save file");
        app.wait_for("Saved");
        let gif =
            gif::Decoder::new(std::fs::File::open(folder.path().join("a.gif")).unwrap()).unwrap();
        assert!(gif.width() < 200, "{}", gif.width());
        let frames = Vec::from_iter(gif.into_iter().map(Result::unwrap));
        let alive = Look::default().palette.alive().0;
        let shows_cells = |frame: &gif::Frame| {
            frame.palette.iter().any(|colours| colours.as_chunks().0.contains(&alive))
        };
        assert!(frames.len() == 4 && frames.iter().all(shows_cells), "{} frames", frames.len());
    }
}

#[test]
fn an_export_is_stopped_by_its_button_by_escape_or_by_quitting_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut app = TestApp::with_rule("B3/S23:T8,8", glider_at(0, 0));
    let start_endless_export = |app: &mut TestApp| {
        let clip = Clip {
            frames: 2,
            looping: Looping::Off,
            generations_per_frame: 1 << 60,
            rate: 20,
            may_start_late: false,
        };
        let request = ExportRequest {
            framing: Framing::Whole,
            last_view: None,
            size: ImageSize { width: 8, height: 8 },
            look: Look::default(),
            first_generation: 0,
            clip: Some(clip),
            ride: None,
            labels: Vec::new(),
        };
        app.send(Intent::Export(request.into(), ExportFormat::Gif));
        app.fill_in(folder.path().join("a").to_str().unwrap());
        app.click("Save file");
    };
    start_endless_export(&mut app);
    app.click("Stop");
    app.wait_for("was stopped");
    start_endless_export(&mut app);
    app.shell().messages.advance_time(Duration::from_secs(60));
    app.key(NONE, Key::Escape);
    app.wait_for("was stopped");
    start_endless_export(&mut app);
    app.send(Action::Quit);
    assert!(app.shell().requests.is_empty());
    app.click("Stop it and quit");
    assert_eq!(app.shell().requests, [WindowRequest::Exit]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
