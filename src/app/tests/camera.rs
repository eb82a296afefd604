//! Gliding, the touchpad, and the view that a LifeViewer script sets up.

use egui::{MouseWheelUnit, TouchPhase, vec2};
use glam::DVec2;

use super::*;
use crate::editor::TimeCommand;
use crate::view::Position;

fn scroll(app: &mut TestApp, unit: MouseWheelUnit, modifiers: Modifiers, amount: f32) {
    let pointer = Event::PointerMoved(app.position_of((1, 0)));
    app.burst(vec![
        pointer,
        Event::MouseWheel {
            unit,
            delta: vec2(0.0, amount),
            phase: TouchPhase::Move,
            modifiers,
            source: egui::MouseWheelSource::Unknown,
        },
    ]);
}

#[test]
fn a_glide_starts_at_once_adds_up_and_ends_where_a_jump_would() {
    let [jumped, glided] = [false, true].map(|glides| {
        let mut app = TestApp::new("3o!");
        app.shell().settings.gliding = glides;
        app.run_frames();
        let start = *app.camera();
        let navigator = &mut app.canvas().navigator;
        navigator.glide_zoom(DVec2::new(100.0, 50.0), 0.5);
        let zoom = navigator.camera().zoom();
        assert!(zoom < start.zoom() && glides == (zoom > start.zoom() / 2.0));
        navigator.glide_pan(DVec2::X * 200.0);
        let frames = (0..).take_while(|_| navigator.glide(Duration::from_millis(16))).count();
        assert!(frames < 25, "{frames}");
        *navigator.camera()
    });
    assert_eq!(jumped, glided);
}

#[test]
fn a_touchpad_pans_unless_ctrl_is_held_and_a_wheel_zooms() {
    let mut app = TestApp::new("3o!");
    let before = (app.position_of((0, 0)), app.camera().zoom());
    scroll(&mut app, MouseWheelUnit::Point, NONE, 30.0);
    assert_eq!(
        (app.position_of((0, 0)), app.camera().zoom()),
        (before.0 + vec2(0.0, 30.0), before.1)
    );
    for (unit, modifiers) in
        [(MouseWheelUnit::Point, Modifiers::COMMAND), (MouseWheelUnit::Line, NONE)]
    {
        let zoom = app.camera().zoom();
        scroll(&mut app, unit, modifiers, -1.0);
        assert!(app.camera().zoom() < zoom);
    }
}

#[test]
fn a_fitted_pattern_stays_in_view_when_a_panel_opens() {
    let mut app = TestApp::new("400o!");
    app.send(Action::Fit);
    app.click("Library");
    assert!(app.camera().visible().encloses(Rect::new(Point::ZERO, Point::new(400, 1))));
}

#[test]
fn a_scripts_view_holds_until_the_camera_is_touched_and_changes_no_setting() {
    let mut app = TestApp::new("!");
    let text =
        format!("#C [[ X 10 ZOOM 6 TRACK 1/4 1/4 THEME Inverse GRID ]]\nx = 3, y = 3\n{GLIDER}");
    app.send(FileCommand::OpenText(text.as_str().into()));
    app.send(TimeCommand::GoTo(40));
    let expected = Position::from(Point::new(21, 11));
    assert!(app.camera().zoom() == 6.0 && (app.camera().centre() - expected).length() < 0.2);
    let dead_colour = |app: &mut TestApp| {
        app.shell().simulation.frame().picture.as_ref().unwrap().palette.dead().0
    };
    assert_eq!(dead_colour(&mut app), [255; 3]);
    assert!(app.shell().settings == settings());

    app.send(Action::PanLeft);
    let camera = *app.camera();
    app.send(TimeCommand::GoTo(80));
    assert_eq!(*app.camera(), camera);
    app.send(FileCommand::OpenText(GLIDER.into()));
    assert_eq!(dead_colour(&mut app), Look::default().palette.dead().0);
}
