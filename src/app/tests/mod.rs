//! Tests of the window's controls. They drive a `Shell` with no window, and find controls by label.

mod building;
mod bursts;
mod camera;
mod collisions;
mod controls;
mod discovery;
mod editing;
mod files;
mod keys;
mod library;
mod presentation;
mod states;

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Launch;
use super::action::Action;
use super::canvas::Canvas;
use super::intent::Intent;
use super::places::Places;
use super::platform::InputQueue;
use super::settings::Settings;
use super::shell::{Shell, WindowRequest};
use crate::cells::Cells;
use crate::editor::{ClipboardCommand, DrawCommand, FileCommand, SelectionCommand};
use crate::engine::GpuEngine;
use crate::engine::tests::*;
use crate::geometry::{Point, Rect};
use crate::view::{Camera, ImageSize, Look, Mode, Offscreen, PictureRequest, Renderer, theme};

/// A shell in egui's test harness, with methods that act as a user would.
struct TestApp {
    harness: Harness<'static, Shell>,
}

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.system_dialogs = false;
    settings.show_welcome = false;
    settings.gliding = false;
    settings
}

impl TestApp {
    /// Starts paused in Life, with the cells of this RLE at the origin.
    fn new(rle: &str) -> Self {
        Self::with_rule("B3/S23", cells_of(&format!("x = 0, y = 0\n{rle}"), (0, 0)))
    }

    fn with_rule(rule_text: &str, cells: Cells) -> Self {
        Self::on_engine(&engine(), rule_text, cells, 1.0)
    }

    /// Starts paused, on a display with `scale` pixels to a point.
    fn on_engine(engine: &GpuEngine, rule_text: &str, cells: Cells, scale: f32) -> Self {
        let pattern = snapshot(rule_text, cells).into();
        let launch = Launch { pattern, paused: true, ..Launch::default() };
        let shell = Shell::new(engine, launch, settings(), Places::default(), || {});
        Self::from_shell(shell.unwrap(), scale)
    }

    /// Starts on an empty plane, with the library and the recovered drawings under `home`.
    fn at_home(home: &std::path::Path) -> Self {
        let recovery_folder = Some(home.join("recovery"));
        let library_folder = Some(home.join("library"));
        Self::empty(settings(), Places { recovery_folder, library_folder, ..Places::default() })
    }

    fn empty(settings: Settings, places: Places) -> Self {
        let shell = Shell::new(&engine(), Launch::default(), settings, places, || {});
        Self::from_shell(shell.unwrap(), 1.0)
    }

    fn from_shell(shell: Shell, scale: f32) -> Self {
        let builder = Harness::builder().with_size([840.0, 600.0]).with_pixels_per_point(scale);
        let harness = builder.build_ui_state(|ui, shell: &mut Shell| shell.show(ui), shell);
        theme::install(&harness.ctx);
        let mut app = Self { harness };
        app.run_frames();
        app
    }

    /// Runs enough frames for input to take effect and be shown.
    fn run_frames(&mut self) {
        for _ in 0..4 {
            self.harness.step();
            let context = self.harness.ctx.clone();
            let shell = self.shell();
            shell.end_frame(Duration::ZERO, Some(Duration::from_millis(16)));
            shell.simulation.settle();
            shell.take_events(&context);
            shell.begin_frame(Duration::ZERO);
        }
    }

    fn shell(&mut self) -> &mut Shell {
        self.harness.state_mut()
    }

    fn canvas(&mut self) -> &mut Canvas {
        &mut self.shell().main_area.canvas
    }

    fn camera(&mut self) -> &Camera {
        self.canvas().navigator.camera()
    }

    /// Reads the live cells back from a rendered picture. They must lie within 128 of the origin.
    fn cells(&mut self) -> Cells {
        let shell = self.shell();
        let size = ImageSize { width: 256, height: 256 };
        let mut camera = Camera::new(size.viewport());
        camera.zoom_about(size.viewport() / 2.0, 1.0 / camera.zoom(), 0.0);
        let look = Look::greyscale(Mode::Plain);
        let view =
            shell.main_area.canvas.view(shell.simulation.status(), look, Duration::from_millis(16));
        let picture = PictureRequest::exactly(&camera, look);
        shell.simulation.set_view(Some(crate::editor::View { picture, ..view }));
        shell.simulation.settle();
        let target = Offscreen::new(&shell.gpu, size);
        let picture = shell.simulation.frame().picture.as_ref().unwrap();
        target.draw(&mut Renderer::new(&shell.gpu, Offscreen::FORMAT), &camera, picture).unwrap();
        let is_alive =
            target.image().unwrap().pixels.into_iter().map(|colour| u8::from(colour == [255; 3]));
        let cells: Cells = Rect::centred(Point::splat(256)).cells().zip(is_alive).collect();
        assert_eq!(u128::from(cells.population()), self.status().extents.live.population);
        cells
    }

    fn click(&mut self, label: &str) {
        self.harness.get_by_role_and_label(Role::Button, label).click();
        self.run_frames();
    }

    fn scroll_to(&mut self, label: &str) {
        self.harness.get_by_label(label).scroll_to_me();
        (0..5).for_each(|_| self.run_frames());
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.harness.key_press_modifiers(modifiers, key);
        self.run_frames();
    }

    /// Replaces the text of the one field that is showing.
    fn fill_in(&mut self, text: &str) {
        self.harness.get_by_role(Role::TextInput).focus();
        self.run_frames();
        self.key(Modifiers::COMMAND, Key::A);
        self.type_text(text);
    }

    fn shows(&self, text: &str) -> bool {
        self.harness.query_all_by_label_contains(text).next().is_some()
    }

    /// Runs frames until a label contains `text`, which another thread is about to bring.
    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let started = std::time::Instant::now();
        while !self.shows(text) {
            assert!(started.elapsed() < Duration::from_secs(120), "{text:?} never came");
            self.run_frames();
        }
    }

    fn send(&mut self, intent: impl Into<Intent>) {
        let context = self.harness.ctx.clone();
        self.shell().carry_out(intent.into(), &context);
        self.run_frames();
    }

    fn status(&mut self) -> &crate::editor::Status {
        self.shell().simulation.status()
    }

    fn rule_text(&mut self) -> String {
        self.status().rule.to_string()
    }

    fn type_text(&mut self, text: &str) {
        self.harness.event(Event::Text(text.into()));
        self.run_frames();
    }

    fn position_of(&mut self, cell: (i64, i64)) -> Pos2 {
        self.canvas().navigator.projection.middle_of(cell.into())
    }

    /// Sends input that has piled up during one slow frame, in the same way as the window does.
    fn burst(&mut self, mut events: Vec<Event>) {
        let mut queue = InputQueue::default();
        let mut has_more = true;
        while has_more {
            has_more = queue.admit(&mut events, self.harness.ctx.text_edit_focused());
            self.harness.input_mut().events.append(&mut events);
            self.harness.step();
        }
        self.run_frames();
    }

    /// Presses on the first cell, moves through the others and lets go, all within one frame.
    fn drag(&mut self, modifiers: Modifiers, cells: &[(i64, i64)]) {
        let path: Vec<Pos2> = cells.iter().map(|&cell| self.position_of(cell)).collect();
        let events = &mut self.harness.input_mut().events;
        events.extend([Event::PointerMoved(path[0]), button(path[0], true, modifiers)]);
        events.extend(path.iter().map(|&pos| Event::PointerMoved(pos)));
        events.push(button(path[path.len() - 1], false, modifiers));
        self.run_frames();
    }
}

const NONE: Modifiers = Modifiers::NONE;

/// A press or a release of the primary mouse button.
fn button(pos: Pos2, pressed: bool, modifiers: Modifiers) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers }
}

fn tap(pos: Pos2) -> Vec<Event> {
    vec![Event::PointerMoved(pos), button(pos, true, NONE), button(pos, false, NONE)]
}

fn press(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: NONE }
}
