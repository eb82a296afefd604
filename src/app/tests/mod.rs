//! What the tests of the window share. They find controls by their labels, with no window.

mod bursts;
mod controls;
mod discovery;
mod files;
mod keys;
mod library;
mod showing;
mod states;
mod workbench;

use std::time::Duration;

use egui::{Event, Key, Modifiers, PointerButton, Pos2, Role};
use egui_kittest::Harness;
use egui_kittest::kittest::Queryable;

use super::Launch;
use super::intent::Intent;
use super::places::Places;
use super::platform::InputQueue;
use super::settings::Settings;
use super::shell::{Request, Shell};
use crate::cells::Cells;
use crate::editor::Command;
use crate::engine::tests::{cells_of, engine, rule};
use crate::engine::{EngineChoice, GpuEngine, Snapshot};
use crate::geometry::Point;
use crate::view::{Camera, ImageSize, Look, Mode, Offscreen, PictureRequest, Renderer, theme};

struct Bench(Harness<'static, Shell>);

fn settings() -> Settings {
    let mut settings = Settings::default();
    settings.system_dialogs = false;
    settings.show_welcome = false;
    settings
}

impl Bench {
    fn on(engine: &GpuEngine, rule_text: &str, cells: Cells, scale: f32) -> Self {
        let snapshot = Snapshot::of_cells(rule(rule_text), 0, cells);
        let launch = Launch { pattern: snapshot.into(), paused: true, ..Launch::default() };
        Self::of(Shell::new(engine, launch, settings(), Places::default(), || {}).unwrap(), scale)
    }

    /// One on an empty plane, with its own files in this folder.
    fn at_home(home: &std::path::Path) -> Self {
        let [recovery_folder, library_folder] =
            ["recovery", "library"].map(|name| Some(home.join(name)));
        let places = Places { recovery_folder, library_folder, ..Places::default() };
        Self::of(Shell::new(&engine(), Launch::default(), settings(), places, || {}).unwrap(), 1.0)
    }

    fn of(shell: Shell, scale: f32) -> Self {
        let builder = Harness::builder().with_size([840.0, 600.0]).with_pixels_per_point(scale);
        let mut bench = Self(builder.build_ui_state(|ui, shell: &mut Shell| shell.show(ui), shell));
        theme::install(&bench.0.ctx);
        bench.frames();
        bench
    }

    fn new(cells: &str) -> Self {
        Self::on(&engine(), "B3/S23", cells_of(&format!("x = 0, y = 0\n{cells}"), (0, 0)), 1.0)
    }

    /// Enough frames for input to take effect and be shown.
    fn frames(&mut self) {
        for _ in 0..4 {
            self.0.step();
            let context = self.0.ctx.clone();
            let shell = self.shell();
            shell.end_frame(Duration::ZERO, Some(Duration::from_millis(16)));
            shell.simulation.settle();
            shell.take_events(&context);
            shell.begin_frame(Duration::ZERO);
        }
    }

    fn shell(&mut self) -> &mut Shell {
        self.0.state_mut()
    }

    fn camera(&mut self) -> &Camera {
        self.shell().stage.canvas.navigator.camera()
    }

    /// Those within 128 of the origin, as a frame shows them.
    fn cells(&mut self) -> Cells {
        let shell = self.shell();
        let size = ImageSize { width: 256, height: 256 };
        let mut camera = Camera::new(size.viewport());
        camera.zoom_about(size.viewport() / 2.0, 1.0 / camera.zoom(), 0.0);
        let look = Look::measurable(Mode::Plain);
        let view =
            shell.stage.canvas.view(shell.simulation.status(), look, Duration::from_millis(16));
        let picture = PictureRequest::exactly(&camera, look);
        shell.simulation.set_view(Some(crate::editor::View { picture, ..view }));
        shell.simulation.settle();
        let target = Offscreen::new(&shell.gpu, size, Offscreen::FORMAT);
        let picture = shell.simulation.frame().picture.as_ref().unwrap();
        target.draw(&mut Renderer::new(&shell.gpu, Offscreen::FORMAT), &camera, picture).unwrap();
        let is_alive =
            target.image().unwrap().pixels.into_iter().map(|colour| u8::from(colour == [255; 3]));
        let cells: Cells = crate::Rect::centred(Point::splat(256)).cells().zip(is_alive).collect();
        assert_eq!(
            u128::from(cells.population()),
            shell.simulation.status().extents.live.population
        );
        cells
    }

    fn click(&mut self, label: &str) {
        self.0.get_by_role_and_label(Role::Button, label).click();
        self.frames();
    }

    fn scroll_to(&mut self, label: &str) {
        self.0.get_by_label(label).scroll_to_me();
        (0..5).for_each(|_| self.frames());
    }

    fn key(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.frames();
    }

    /// Replaces the text of the one field that is showing.
    fn fill_in(&mut self, text: &str) {
        self.0.get_by_role(Role::TextInput).focus();
        self.frames();
        self.key(Modifiers::COMMAND, Key::A);
        self.0.event(Event::Text(text.into()));
        self.frames();
    }

    fn shows(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Waits for what another thread is sure to bring.
    #[track_caller]
    fn wait_for(&mut self, text: &str) {
        let started = std::time::Instant::now();
        while !self.shows(text) {
            assert!(started.elapsed() < Duration::from_secs(120), "{text:?} never came");
            self.frames();
        }
    }

    fn send(&mut self, intent: impl Into<Intent>) {
        let context = self.0.ctx.clone();
        self.shell().carry_out(intent.into(), &context);
        self.frames();
    }

    fn status(&mut self) -> &crate::editor::Status {
        self.shell().simulation.status()
    }

    fn type_text(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.frames();
    }

    fn position_of(&mut self, cell: (i64, i64)) -> Pos2 {
        self.shell().stage.canvas.navigator.projection.middle_of(cell.into())
    }

    fn click_on(&mut self, cell: (i64, i64)) -> Vec<Event> {
        let pos = self.position_of(cell);
        let button = PointerButton::Primary;
        let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers: NONE };
        vec![Event::PointerMoved(pos), event(true), event(false)]
    }

    /// Deals out input that has piled up during one slow frame, as the window does.
    fn burst(&mut self, mut events: Vec<Event>) {
        let mut queue = InputQueue::default();
        let mut has_more = true;
        while has_more {
            has_more = queue.admit(&mut events, self.0.ctx.text_edit_focused());
            self.0.input_mut().events.append(&mut events);
            self.0.step();
        }
        self.frames();
    }

    /// Presses on the first cell, moves through the others and lets go, all within one frame.
    fn drag(&mut self, modifiers: Modifiers, cells: &[(i64, i64)]) {
        let path: Vec<Pos2> = cells.iter().map(|&cell| self.position_of(cell)).collect();
        let button = |pos, pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers,
        };
        let events = &mut self.0.input_mut().events;
        events.extend([Event::PointerMoved(path[0]), button(path[0], true)]);
        events.extend(path.iter().map(|&pos| Event::PointerMoved(pos)));
        events.push(button(path[path.len() - 1], false));
        self.frames();
    }
}

const NONE: Modifiers = Modifiers::NONE;

fn press(key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers: NONE }
}
