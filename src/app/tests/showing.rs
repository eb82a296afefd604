//! The welcome, messages, full screen, riding, repeating and exporting.

use super::*;
use crate::app::action::Action;
use crate::editor::{FileCommand, SelectionCommand, TimeCommand};
use crate::export::{Clip, Format, Framing, Order};
use crate::view::Position;

const GLIDER: &str = "bo$2bo$3o!";

#[test]
fn the_welcome_is_shown_once() {
    let start = |settings| {
        Bench::of(
            Shell::new(&engine(), Launch::default(), settings, Places::default(), || {}).unwrap(),
            1.0,
        )
    };
    let mut first = start(Settings::default());
    first.click("Got it");
    assert!(!first.shows("Welcome") && !start(first.shell().settings.clone()).shows("Welcome"));
}

#[test]
fn errors_take_one_place_fade_and_stay_in_the_log() {
    let mut bench = Bench::new("3o!");
    bench.send(Intent::Error("The first".into()));
    let button = bench.0.get_by_label("OK").rect();
    bench.send(Intent::Notice("By the way".into()));
    bench.send(Intent::Error(
        "The second has many more words, so many that they need another line of their own to fit"
            .into(),
    ));
    assert!(bench.shows("and 1 more") && !bench.shows("The first"));
    assert!(bench.0.get_by_label("OK").rect().center().distance(button.center()) < 1.5);

    bench.shell().messages.pass(Duration::from_secs(60));
    bench.click("Info");
    assert!(bench.0.query_by_label("OK").is_none() && bench.shows("The first"));
}

#[test]
fn full_screen_hides_the_controls_until_the_pointer_moves_and_the_cells_stay_put() {
    let mut bench = Bench::new("3o!");
    let cell = bench.position_of((0, 0));
    bench.shell().full_screen.is_on = true;
    bench.frames();
    assert!(!bench.shows("Library") && bench.position_of((0, 0)).distance(cell) < 0.01);
    bench.0.event(Event::PointerMoved(cell));
    bench.frames();
    assert!(bench.shows("Library"));
    (0..4).for_each(|_| bench.frames());
    assert!(!bench.shows("Library"));
}

#[test]
fn the_camera_rides_with_a_spaceship_and_with_nothing_else() {
    let mut bench = Bench::new(GLIDER);
    bench.send(Action::Ride);
    for generation in [2, 400, 40] {
        bench.send(TimeCommand::GoTo(generation));
        let expected =
            Position::middle_of_cell(Point::ONE) + glam::DVec2::splat(generation as f64 / 4.0);
        assert!((bench.camera().centre() - expected).length() < 1e-9, "{generation}");
    }
    let mut bench = Bench::new("3o!");
    bench.send(Action::Ride);
    assert!(bench.shows("nothing to ride with"));
}

#[test]
fn drawing_on_a_copy_of_a_torus_draws_on_the_torus() {
    let mut bench = Bench::on(&engine(), "B3/S23:T8,8", Cells::default(), 1.0);
    bench.send(Action::Repeat);
    bench.shell().stage.canvas.navigator.zoom_to(16.0);
    bench.drag(NONE, &[(10, 1), (13, 1)]);
    bench.send(Action::Repeat);
    let torus = crate::Rect::centred(Point::splat(8));
    bench.send(SelectionCommand::Select(Some(torus)));
    assert!(bench.shows("population 4"));
    bench.send(SelectionCommand::Select(Some(crate::Rect::new(
        Point::new(-4, 1),
        Point::new(2, 1),
    ))));
    assert!(bench.shows("population 2"));
}

#[test]
fn the_selection_is_exported_as_a_clip_with_a_closed_loop() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::new("!");
    bench.send(FileCommand::load(crate::library::find("figure-eight").unwrap().pattern()));
    bench.send(SelectionCommand::Select(Some(crate::Rect::new(
        Point::splat(-3),
        Point::new(400, 12),
    ))));
    ["Export", "GIF", "The selection", "Export…"].into_iter().for_each(|label| bench.click(label));
    bench.fill_in(folder.path().join("eight").to_str().unwrap());
    bench.click("Save file");
    bench.wait_for("Saved");
    let gif =
        gif::Decoder::new(std::fs::File::open(folder.path().join("eight.gif")).unwrap()).unwrap();
    assert_eq!((gif.width(), gif.height(), gif.into_iter().count()), (1200, 36, 64));
}

#[test]
fn an_export_is_stopped_by_its_button_or_by_quitting_and_leaves_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let mut bench = Bench::on(&engine(), "B3/S23:T8,8", cells_of(GLIDER, (0, 0)), 1.0);
    let start_endless_export = |bench: &mut Bench| {
        let clip =
            Clip { frames: 2, closes_loop: false, every: 1 << 60, rate: 20, may_start_late: false };
        let framing = Framing::Whole;
        let size = ImageSize { width: 8, height: 8 };
        let look = Look::default();
        let order = Order {
            framing,
            size,
            look,
            first: 0,
            clip: Some(clip),
            ride: None,
            labels: Vec::new(),
        };
        bench.send(Intent::Export(order.into(), Format::Gif));
        bench.fill_in(folder.path().join("a").to_str().unwrap());
        bench.click("Save file");
    };
    start_endless_export(&mut bench);
    bench.click("Stop");
    bench.wait_for("was stopped");
    start_endless_export(&mut bench);
    bench.send(Action::Quit);
    assert!(bench.shell().requests.is_empty());
    bench.click("Stop it and quit");
    assert_eq!(bench.shell().requests, [Request::Exit]);
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
