//! Tests what the published frames show.

use super::*;
use crate::view::{Camera, ImageSize, Look, Mode, Offscreen, PictureRequest, Renderer};

const SIZE: ImageSize = ImageSize { width: 64, height: 64 };

/// Stands in for a window onto a simulation, at one pixel to a cell.
struct Viewer {
    simulation: Simulation,
    camera: Camera,
    renderer: Renderer,
    mode: Mode,
}

impl Viewer {
    fn new(simulation: Simulation, mode: Mode) -> Self {
        let mut camera = Camera::new(SIZE.viewport());
        camera.zoom_about(SIZE.viewport() / 2.0, 1.0 / camera.zoom(), 0.0);
        let renderer = Renderer::new(&engine().gpu, Offscreen::FORMAT);
        let mut viewer = Self { simulation, camera, renderer, mode };
        viewer.look_at(Point::ZERO);
        viewer.simulation.settle();
        viewer
    }

    fn look_at(&mut self, cell: Point) {
        self.camera.look_at(cell.into());
        let picture = PictureRequest::with_margin(&self.camera, Look::greyscale(self.mode));
        let view = View::new(self.simulation.status(), picture, Duration::from_millis(1));
        self.simulation.set_view(Some(View { lens: Some(self.camera.visible()), ..view }));
    }

    /// Sends a command, waits for its frame, and returns the cells that are lit in it.
    fn lit_after(&mut self, command: impl Into<Command>) -> Cells {
        self.simulation.send(command);
        self.simulation.settle();
        self.lit()
    }

    /// Draws the frame's picture, and returns the colours of its pixels.
    fn draw(&mut self) -> Vec<[u8; 3]> {
        let target = Offscreen::new(&engine().gpu, SIZE);
        let picture = self.simulation.frame().picture.as_ref().unwrap();
        target.draw(&mut self.renderer, &self.camera, picture).unwrap();
        target.image().unwrap().pixels
    }

    /// The cells whose pixels are not black.
    fn lit(&mut self) -> Cells {
        let states = self.draw().into_iter().map(|colour| u8::from(colour != [0; 3]));
        let pixels = Rect::new(Point::ZERO, SIZE.viewport().as_i64vec2()).cells();
        pixels.map(|pixel| self.camera.cell_at(pixel.as_dvec2())).zip(states).collect()
    }
}

#[test]
fn while_running_the_picture_the_lens_and_the_generation_agree() {
    let rule = rule("B3/S23:T64,64");
    let start = glider_at(0, 0);
    for speed in ["30", "250", "max"] {
        let mut viewer = Viewer::new(simulation("B3/S23:T64,64", start.clone()), Mode::Plain);
        send_all(&mut viewer.simulation, [SetSpeed(speed.parse().unwrap()), Run]);
        for _ in 0..8 {
            let before = viewer.simulation.status().generation;
            eventually(|| {
                viewer.simulation.take_frame();
                viewer.simulation.status().generation > before
            });
            let frame = viewer.simulation.frame().clone();
            let expected = reference::run(&start, &rule, 0, frame.status.generation % 256);
            assert_same(&viewer.lit(), &expected, format_args!("the picture at {speed}"));
            let lens = frame.lens.unwrap();
            let all = rule.topology().extent().cells();
            let marked = all.map(|cell| (cell, lens.cell_change(cell).unwrap().state)).collect();
            assert_same(&marked, &expected, format_args!("the lens at {speed}"));
        }
    }
}

#[test]
fn no_trail_leads_to_cells_that_came_by_a_jump() {
    let mut viewer = Viewer::new(simulation("B3/S23", glider_at(0, 0)), Mode::Trails);
    assert!(viewer.lit_after(GoTo(40)).population() > 5, "stepping leaves a trail");
    viewer.lit_after(click(-9, -9));
    let mut edited = glider_at(10, 10);
    edited.set(Point::splat(-9), 1);
    assert_eq!(viewer.lit_after(Reset), glider_at(0, 0));
    assert_eq!(viewer.lit_after(Undo), edited);
}

/// Reading a named pipe waits for its writer, so the task is stuck for as long as the test likes.
#[test]
#[cfg(target_os = "linux")]
fn the_picture_follows_the_camera_while_a_task_is_stuck() {
    let folder = tempfile::tempdir().unwrap();
    let pipe = folder.path().join("slow.rle");
    rustix::fs::mkfifoat(rustix::fs::CWD, &pipe, rustix::fs::Mode::RWXU).unwrap();
    let far = glider_at(1000, 0);
    let mut viewer = Viewer::new(simulation("B3/S23:T4096,64", far.clone()), Mode::Plain);
    viewer.simulation.send(GoTo(4));
    viewer.simulation.send(FileCommand::Open(pipe.clone()));
    let mut writer = std::fs::File::create(&pipe).unwrap();

    viewer.look_at(Point::new(1000, 0));
    eventually(|| {
        viewer.simulation.take_frame();
        viewer.simulation.is_settled()
    });
    let shown = viewer.lit();
    std::io::Write::write_all(&mut writer, b"o!").unwrap();
    drop(writer);
    assert_eq!(shown, glider_at(1001, 1));
}

#[test]
fn a_paused_simulation_wakes_the_window_only_for_commands() {
    let (sender, wakes) = std::sync::mpsc::channel();
    let setup = SimulationSetup { history_limit: Bytes::mib(8), recovery_folder: None };
    let mut simulation = Simulation::start(&engine(), setup, move || _ = sender.send(())).unwrap();
    simulation.send(click(0, 0));
    simulation.settle();
    assert_eq!(simulation.tick(), None, "no timer is wanted");
    drop(simulation);
    assert_eq!(wakes.iter().count(), 1, "only for the frame of the click");
}

#[test]
fn a_followed_spaceship_stays_in_the_picture_however_far_a_frame_takes_it() {
    let mut viewer = Viewer::new(simulation("B3/S23", glider_at(0, 0)), Mode::Plain);
    let ride = crate::view::Ride(crate::analysis::Cycle { period: 4, displacement: Point::ONE });
    let picture = PictureRequest::with_margin(&viewer.camera, Look::greyscale(Mode::Plain));
    let view = View::new(viewer.simulation.status(), picture, Duration::from_millis(1));
    viewer.simulation.set_view(Some(View { ride: Some((ride, 0)), ..view }));
    viewer.camera.look_at(Point::splat(500).into());
    assert_eq!(viewer.lit_after(GoTo(2000)), glider_at(500, 500));
}

#[test]
fn while_two_equal_tabs_run_no_frame_shows_a_difference() {
    let simulation = simulation_with(random_snapshot("B3/S23:T256,256"), None);
    let mut viewer = Viewer::new(simulation, Mode::Plain);
    viewer.lit_after(TabCommand::Fork);
    send_all(&mut viewer.simulation, [SetSpeed(Speed::MAX), Run]);
    let mut generations = std::collections::BTreeSet::new();
    eventually(|| {
        viewer.simulation.take_frame();
        let generation = viewer.simulation.frame().status.generation;
        let is_the_same = |pixel: &[u8; 3]| [[0; 3], [127; 3]].contains(pixel);
        assert!(viewer.draw().iter().all(is_the_same), "at {generation}");
        generations.insert(generation);
        generations.len() > 12
    });
}
