//! The controls, found by their labels, with no window.

mod bursts;
mod discovery;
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
use super::widgets::theme;
use crate::cells::Cells;
use crate::editor::Command;
use crate::engine::tests::{cells_of, engine, rule};
use crate::engine::{EngineChoice, GridEngine, Snapshot};
use crate::geometry::Point;
use crate::view::{Camera, ImageSize, Look, Mode, Offscreen, PictureRequest, Renderer};

struct Bench(Harness<'static, Shell>);

fn settings() -> Settings {
    let mut settings = Settings::default();
    (settings.system_dialogs, settings.show_welcome) = (false, false);
    settings
}

impl Bench {
    fn on(engine: &GridEngine, rule_text: &str, cells: Cells, scale: f32) -> Self {
        let snapshot = Snapshot::of_cells(rule(rule_text), 0, cells);
        let launch = Launch { snapshot, paused: true, ..Launch::default() };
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
        let (shell, size) = (self.shell(), ImageSize { width: 256, height: 256 });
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
        let (pos, button) = (self.position_of(cell), PointerButton::Primary);
        let event = |pressed| Event::PointerButton { pos, button, pressed, modifiers: NONE };
        vec![Event::PointerMoved(pos), event(true), event(false)]
    }

    /// Deals out input that has piled up during one slow frame, as the window does.
    fn burst(&mut self, mut events: Vec<Event>) {
        let (mut queue, mut has_more) = (InputQueue::default(), true);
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

#[test]
fn drawing_is_exact_at_every_zoom_and_display_scale() {
    for (scale, zoom) in [(1.0, 1.0), (1.25, 3.0), (1.5, 7.3), (2.0, 64.0)] {
        let mut bench = Bench::on(&engine(), "B3/S23:T4096,4096", Cells::default(), scale);
        bench.shell().stage.canvas.navigator.zoom_to(zoom);
        bench.drag(NONE, &[(-2, -1), (2, -1), (2, 1)]);
        bench.drag(NONE, &[(0, -1)]);
        bench.drag(Modifiers::SHIFT, &[(-2, 1), (-1, 3), (0, 1)]);
        assert_eq!(
            bench.cells(),
            cells_of("2ob2o$4bo$3obo!", (-2, -1)),
            "scale {scale}, zoom {zoom}"
        );
    }
}

#[test]
fn while_running_a_click_hints_and_a_drag_pans() {
    let mut bench = Bench::new("2o$2o!");
    bench.click("Run");
    bench.drag(NONE, &[(4, 4)]);
    assert!(bench.shows("Pause to draw"));
    let before = bench.camera().centre();
    bench.drag(NONE, &[(4, 4), (-1, 4)]);
    assert!(((bench.camera().centre() - before).x - 5.0).abs() < 0.01);
    assert_eq!(bench.cells(), cells_of("2o$2o!", (0, 0)));
}

#[test]
fn a_click_on_a_control_over_the_grid_never_reaches_it() {
    let mut bench = Bench::new("3o!");
    bench.shell().messages.error("Something went wrong");
    bench.frames();
    bench.click("OK");
    bench.click("Help");
    bench.drag(NONE, &[(0, 0)]);
    bench.click("Close");
    assert!(!bench.shows("Something went wrong"));
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn the_toolbar_steps_changes_speed_and_undoes() {
    let mut bench = Bench::new("3o!");
    for label in ["Step", "Step", "Step back", "Faster", "Faster", "Slower"] {
        bench.click(label);
    }
    assert_eq!(bench.cells(), cells_of("o$o$o!", (1, -1)));
    assert!(bench.shows("60/s"));
    bench.click("Clear");
    assert_eq!(bench.cells().population(), 0);
    bench.click("Undo");
    bench.click("Reset");
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
}

#[test]
fn a_tap_on_the_timeline_goes_there_and_the_plot_keeps_its_points() {
    let mut bench = Bench::new("3o!");
    (0..10).for_each(|_| bench.click("Step"));
    let pos = bench.0.get_by_label("Timeline").rect().center();
    let button = |pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: NONE,
    };
    bench.0.input_mut().events.extend([Event::PointerMoved(pos), button(true), button(false)]);
    bench.frames();
    assert_eq!(bench.shell().simulation.status().generation, 5);
    assert!(
        bench
            .shell()
            .simulation
            .status()
            .populations
            .up_to(10)
            .map(|span| (span.last, span.greatest))
            .eq((0..=10).map(|generation| (generation, 3)))
    );
}

#[test]
fn a_selection_is_turned_and_dragged() {
    let mut bench = Bench::new("3o$o!");
    bench.click("Select");
    bench.drag(NONE, &[(0, 0), (2, 2)]);
    bench.click("Rotate right");
    assert_eq!(bench.cells(), cells_of("2o$bo$bo!", (1, 0)));
    bench.drag(NONE, &[(1, 1), (-4, 3)]);
    assert_eq!(bench.cells(), cells_of("2o$bo$bo!", (-4, 2)));
}

#[test]
fn the_rule_page_explains_mistakes_and_changes_the_rule() {
    let mut bench = Bench::new("3o!");
    let rule_is = |bench: &mut Bench, text: &str| {
        assert_eq!(bench.shell().simulation.status().rule.to_string(), text)
    };
    bench.click("Rule");
    bench.0.get_by_label("Birth on 6").click();
    bench.frames();
    rule_is(&mut bench, "B36/S23");
    bench.fill_in("B39/S2");
    assert!(bench.shows("B9 cannot happen"));
    bench.key(NONE, Key::Enter);
    assert!(bench.0.ctx.text_edit_focused(), "the field waits for the correction");
    bench.fill_in("brians brain:T40,30");
    bench.key(NONE, Key::Enter);
    rule_is(&mut bench, "/2/3:T40,30");
    assert!(!bench.shell().simulation.status().is_running, "typing is not taken for keys");
    bench.scroll_to("Use Life");
    bench.click("Use Life");
    rule_is(&mut bench, "B3/S23:T40,30");
}

#[test]
fn the_library_is_searched_and_its_patterns_placed() {
    let mut bench = Bench::new("!");
    bench.click("Library");
    bench.fill_in("period 3");
    assert!(bench.shows("Pick pulsar") && !bench.shows("Pick Gosper glider gun"));
    bench.fill_in("gosper GUN 30");
    assert!(!bench.shows("Pick glider"));
    bench.click("Pick Gosper glider gun");
    assert!(bench.shows("A click or Enter places"));
    bench.drag(NONE, &[(0, 0)]);
    assert_eq!(bench.cells().population(), 36);
}

#[test]
fn the_analysis_page_identifies_counts_and_flies() {
    let mut bench = Bench::new("3o97b2o$100b2o!");
    bench.click("Analyse");
    bench.click("Identify the pattern");
    assert!(bench.shows("oscillator, period 2"));
    bench.click("Count the objects in the pattern");
    bench.scroll_to("Show block");
    bench.click("Show block");
    while bench.shell().stage.canvas.navigator.glide(Duration::from_millis(100)) {}
    assert!((bench.camera().centre() - Point::new(101, 1).into()).length() < 0.1);
}

#[test]
fn going_to_a_generation_or_a_cell() {
    let mut bench = Bench::new("bo$2bo$3o!");
    for text in ["1,000", "-600", "-20, 35"] {
        bench.key(NONE, Key::G);
        bench.fill_in(text);
        bench.key(NONE, Key::Enter);
    }
    assert_eq!(bench.cells(), cells_of("bo$2bo$3o!", (100, 100)));
    assert_eq!(bench.camera().centre(), crate::view::Position::middle_of_cell(Point::new(-20, 35)));
}

#[test]
fn files_are_saved_and_opened_without_a_dialog_service() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("blinker.rle");
    std::fs::write(&path, "old").unwrap();
    let mut bench = Bench::new("3o!");
    bench.click("Save");
    bench.fill_in(path.to_str().unwrap());
    bench.click("Save file");
    assert_eq!(std::fs::read_to_string(&path).unwrap(), "old", "it asks first");
    bench.click("Replace");
    bench.click("Clear");
    bench.key(Modifiers::COMMAND, Key::O);
    bench.fill_in("blinker.rle");
    bench.click("Open file");
    assert_eq!(bench.cells(), cells_of("3o!", (0, 0)));
    assert_eq!(bench.shell().settings.recent_files, [path]);
}

#[test]
fn paging_through_a_folder_goes_on_past_a_refused_file() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [("a.rle", "o!"), ("B.rle", "?"), ("b.png", ""), ("c.cells", "OO")] {
        std::fs::write(folder.path().join(name), text).unwrap();
    }
    let mut bench = Bench::new("3o!");
    bench.send(Intent::Open(folder.path().join("a.rle")));
    for (key, population, has_error) in [
        (Key::PageDown, 1, true),
        (Key::PageDown, 2, false),
        (Key::PageDown, 2, false),
        (Key::PageUp, 2, true),
        (Key::Escape, 2, false),
    ] {
        bench.key(NONE, key);
        assert_eq!(
            (bench.cells().population(), bench.shows("Cannot open")),
            (population, has_error)
        );
    }
    std::fs::write(folder.path().join("a.rle"), "4o!").unwrap();
    for (key, population) in [(Key::PageUp, 4), (Key::PageDown, 2)] {
        bench.send(Intent::Open(folder.path().join("bb.rle")));
        _ = std::fs::remove_file(folder.path().join("B.rle"));
        bench.key(NONE, key);
        assert_eq!(bench.cells().population(), population, "from a file that has gone");
    }
}

#[test]
fn a_focused_button_takes_only_its_own_keys_and_a_field_lets_saving_through() {
    let mut bench = Bench::new("3o!");
    bench.key(NONE, Key::Tab);
    bench.key(NONE, Key::N);
    assert_eq!(bench.shell().simulation.status().generation, 1);
    bench.click("Library");
    bench.fill_in("gun");
    bench.key(NONE, Key::N);
    bench.key(Modifiers::COMMAND, Key::S);
    assert!(bench.shell().simulation.status().generation == 1 && bench.shows("Save a pattern"));
}

#[test]
fn a_dropped_file_is_opened() {
    #[derive(Debug)]
    struct Dropped(tempfile::NamedTempFile);
    impl egui::DroppedFile for Dropped {
        fn path(&self) -> &std::path::Path {
            self.0.path()
        }
        fn bytes(&self) -> Result<Vec<u8>, String> {
            unreachable!("files are read by their path")
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "#N Domino\n#O Ann\n2o!").unwrap();
    let (mut bench, dropped) = (Bench::new("3o!"), std::sync::Arc::new(Dropped(file)));
    bench.0.input_mut().dropped_files.push(dropped.clone());
    bench.frames();
    assert!(bench.shows("Domino — Ann"));
    assert_eq!(bench.cells().population(), 2);
}

#[test]
fn the_shell_outlives_its_device() {
    let on_new_device =
        || GridEngine::with_shape(engine().gpu.sibling().unwrap(), engine().shape());
    let mut bench = Bench::on(&on_new_device(), "B3/S23", cells_of("3o!", (0, 0)), 1.0);
    bench.shell().simulation.send(Command::SetEngine(EngineChoice::Gpu));
    bench.click("Step");
    let lost = bench.shell().gpu.clone();
    lost.device.destroy();
    let open = || {
        assert!(lost.is_unshared(), "Direct3D needs the old device to be released first");
        Ok(on_new_device())
    };
    let mut bench = Bench::of(bench.0.into_state().revive(open).unwrap(), 1.0);
    assert!(bench.shows("goes on from generation 0"));
    bench.click("Step");
    assert_eq!(bench.cells(), cells_of("o$o$o!", (1, -1)));
}

#[test]
fn quitting_asks_only_about_work_that_is_held_nowhere() {
    let mut bench = Bench::new("3o!");
    bench.key(Modifiers::COMMAND, Key::Q);
    assert_eq!(bench.shell().requests, [Request::Exit]);

    let mut bench = Bench::new("3o!");
    bench.drag(NONE, &[(0, 2)]);
    bench.key(Modifiers::COMMAND, Key::Q);
    assert!(bench.shows("Your work is not saved"));
    bench.click("Try again");
    bench.click("Go back");
    bench.drag(NONE, &[(1, 2)]);
    assert_eq!((bench.cells().population(), bench.shell().requests.len()), (5, 0));
    bench.key(Modifiers::COMMAND, Key::Q);
    bench.click("Save it…");
    assert!(bench.shows("Save a pattern"));
    bench.click("Close");
    bench.key(Modifiers::COMMAND, Key::Q);
    bench.click("Quit anyway");
    assert_eq!(bench.shell().requests, [Request::Exit]);
}
