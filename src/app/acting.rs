//! What each [`Action`] does.

use std::path::PathBuf;
use std::time::Duration;

use glam::DVec2;

use super::action::Action;
use super::canvas::Tool;
use super::files::Purpose;
use super::panels::{Dialog, Tab};
use super::shell::{Request, Shell};
use crate::atomic_file::AtomicFile;
use crate::editor::{Command, Pen};
use crate::engine::{Density, Soup};
use crate::folders;
use crate::geometry::{Orientation, Point, Rect};
use crate::view::{ImageSize, Mode, Offscreen, Palette};

/// Points to a cell at which it is easy to draw.
pub(super) const DRAWING_ZOOM: f64 = 24.0;
/// Following closes most of the gap in so long.
const GLIDE_TIME: f64 = 0.2;

impl Shell {
    pub(super) fn act(&mut self, action: Action, context: &egui::Context) {
        match self.command_for(action) {
            Some(command) => self.editor.handle(command),
            None => self.act_on_window(action, context),
        }
        // Near enough to aim at, since an empty grid is for drawing on.
        if action == Action::Clear {
            self.come_close();
            self.canvas.tool = Tool::Pencil;
        } else if action == Action::SelectAll {
            self.canvas.tool = Tool::Select;
        }
    }

    fn command_for(&self, action: Action) -> Option<Command> {
        let turn = |flip_x, flip_y| Command::Turn(Orientation { transpose: true, flip_x, flip_y });
        Some(match action {
            Action::RunOrPause if self.editor.is_running() => Command::Pause,
            Action::RunOrPause => Command::Run,
            Action::Step => Command::Step,
            Action::StepBack => Command::StepBack,
            Action::Slower => Command::SetSpeed(self.editor.speed().slower()),
            Action::Faster => Command::SetSpeed(self.editor.speed().faster()),
            Action::Reset => Command::Reset,
            Action::Clear => Command::Clear,
            Action::Randomise => Command::Randomise(Soup {
                density: self.density(),
                seed: rand::random(),
                symmetry: self.symmetry,
            }),
            Action::Undo => Command::Undo,
            Action::Redo => Command::Redo,
            Action::SelectAll => Command::SelectAll,
            Action::Cancel => Command::Cancel,
            Action::Cut => Command::Cut,
            Action::Copy => Command::Copy,
            Action::Delete => Command::Delete,
            Action::Invert => Command::Invert,
            Action::RotateLeft => turn(false, true),
            Action::RotateRight => turn(true, false),
            Action::FlipX => Command::Turn(Orientation::FLIP_X),
            Action::FlipY => Command::Turn(Orientation::FLIP_Y),
            Action::MoveLeft => Command::MoveSelection(Point::NEG_X),
            Action::MoveRight => Command::MoveSelection(Point::X),
            Action::MoveUp => Command::MoveSelection(Point::NEG_Y),
            Action::MoveDown => Command::MoveSelection(Point::Y),
            _ => return None,
        })
    }

    fn act_on_window(&mut self, action: Action, context: &egui::Context) {
        let (look, pointer) =
            (self.viewer.look, self.canvas.pointer.unwrap_or(self.viewer.camera.viewport / 2.0));
        let stride = (self.viewer.camera.viewport.min_element() / 10.0).round();
        match action {
            Action::Pencil => self.pick_tool(Tool::Pencil),
            Action::Eraser => self.pick_tool(Tool::Eraser),
            Action::Select => self.pick_tool(Tool::Select),
            Action::Pan => self.canvas.tool = Tool::Pan,
            Action::SmallerBrush => self.canvas.brush = (self.canvas.brush - 1).max(1),
            Action::LargerBrush => self.canvas.brush = (self.canvas.brush + 1).min(Pen::MAX_SIZE),
            Action::Paste => self.requests.push(Request::ReadClipboard),
            Action::ZoomIn => self.zoom_about(pointer, 2.0),
            Action::ZoomOut => self.zoom_about(pointer, 0.5),
            Action::PanLeft => self.pan(DVec2::X * stride),
            Action::PanRight => self.pan(DVec2::NEG_X * stride),
            Action::PanUp => self.pan(DVec2::Y * stride),
            Action::PanDown => self.pan(DVec2::NEG_Y * stride),
            Action::Fit => self.fit(),
            Action::Follow => self.follows = !self.follows,
            Action::Palette => {
                self.set_palette(look.palette.next(self.settings.own_colours));
                self.messages.notice(format!(
                    "Palette: {}",
                    self.viewer.look.palette.name().unwrap_or("your own")
                ));
            }
            Action::Mode => {
                self.set_mode(look.mode.next());
                self.messages.notice(format!(
                    "Colour mode: {}",
                    format!("{:?}", look.mode.next()).to_lowercase()
                ));
            }
            Action::Lens => {
                self.shows_lens = !self.shows_lens;
                if self.shows_lens {
                    self.come_close();
                }
            }
            Action::FullScreen => self.requests.push(Request::ToggleFullScreen),
            Action::Screenshot => match self.screenshot() {
                Ok(path) => self.messages.notice(format!("Saved {}", path.display())),
                Err(error) => self.messages.error(format!("Cannot save the screenshot: {error:#}")),
            },
            Action::Open => self.ask_for_file(Purpose::Open, context),
            Action::Save => self.ask_for_file(Purpose::Save, context),
            Action::Identify | Action::Census => {
                self.panels.tab = Some(Tab::Analyse);
                self.editor.handle(if action == Action::Census {
                    Command::Census
                } else {
                    Command::Identify
                });
            }
            Action::GoTo => self.panels.dialog = Some(Dialog::go_to()),
            Action::Help => self.panels.dialog = Some(Dialog::Help),
            Action::Quit => self.requests.push(Request::Quit),
            _ => self
                .panels
                .toggle(Tab::of(action).expect("every other action is a command or a panel")),
        }
    }

    /// Whether an action's button shows as switched on.
    pub(super) fn is_on(&self, action: Action) -> bool {
        match action {
            Action::RunOrPause => self.editor.is_running(),
            Action::Pencil => self.canvas.tool == Tool::Pencil && !self.editor.is_running(),
            Action::Eraser => self.canvas.tool == Tool::Eraser && !self.editor.is_running(),
            Action::Select => self.canvas.tool == Tool::Select && !self.editor.is_running(),
            Action::Pan => self.canvas.tool == Tool::Pan || self.editor.is_running(),
            Action::Follow => self.follows,
            Action::Lens => self.shows_lens,
            _ => self.panels.tab.is_some() && self.panels.tab == Tab::of(action),
        }
    }

    pub(super) fn density(&self) -> Density {
        self.density.unwrap_or(Density::lively(&self.editor.status().rule))
    }

    fn pick_tool(&mut self, tool: Tool) {
        self.canvas.tool = tool;
        self.editor.handle(Command::Pause);
    }

    pub(super) fn set_palette(&mut self, palette: Palette) {
        (self.viewer.look.palette, self.settings.palette) = (palette, palette);
    }

    pub(super) fn set_mode(&mut self, mode: Mode) {
        (self.viewer.look.mode, self.settings.mode) = (mode, mode);
    }

    /// The pattern with a border; with no cells, the grid or a patch to draw on.
    fn subject(&self) -> Rect {
        let status = self.editor.status();
        let grid = status.rule.topology().bounded();
        let Some(bounds) = status.count.1.bounds else {
            return grid.unwrap_or(Rect::centred(Point::splat(32)));
        };
        let framed = bounds.expanded((bounds.size() / 24 + 1).max((24 - bounds.size()) / 2));
        // A grid that is not much larger than its pattern is shown whole.
        grid.filter(|grid| grid.area() <= 4 * framed.area())
            .map_or(framed, |grid| grid.expanded(grid.size() / 64))
    }

    pub(super) fn fit(&mut self) {
        self.viewer.camera.fit(self.subject());
    }

    /// Moves the camera on its flight, or after the pattern. True while it has some way to go.
    pub(super) fn glide(&mut self, elapsed: Duration) -> bool {
        let share = 1.0 - (-elapsed.as_secs_f64().min(0.1) / GLIDE_TIME).exp();
        let subject = self.subject();
        self.follows &= self.flight.is_none();
        let goal = self.flight.or(self.follows.then(|| subject.expanded(subject.size() / 16)));
        let is_on_its_way = goal.is_some_and(|goal| self.viewer.camera.glide_towards(goal, share));
        self.flight = self.flight.filter(|_| is_on_its_way);
        is_on_its_way
    }

    /// For when the user takes the camera over.
    pub(super) fn stop_gliding(&mut self) {
        (self.follows, self.flight) = (false, None);
    }

    pub(super) fn pan(&mut self, pixels: DVec2) {
        self.stop_gliding();
        self.viewer.camera.pan(pixels);
    }

    pub(super) fn zoom_about(&mut self, pixel: DVec2, factor: f64) {
        self.stop_gliding();
        let status = self.editor.status();
        let whole = status
            .rule
            .topology()
            .bounded()
            .unwrap_or(status.area.expanded(status.area.size() / 2));
        let camera = &mut self.viewer.camera;
        camera.zoom_about(pixel, factor, 0.8 * camera.zoom_to_fit(whole));
    }

    pub(super) fn zoom_to(&mut self, zoom: f64) {
        self.zoom_about(self.viewer.camera.viewport / 2.0, zoom / self.viewer.camera.zoom());
    }

    /// Zooms in, if need be, until single cells are easy to see.
    pub(super) fn come_close(&mut self) {
        let zoom = (DRAWING_ZOOM * f64::from(self.canvas.pixels_per_point)).round();
        self.zoom_to(zoom.max(self.viewer.camera.zoom()));
    }

    fn screenshot(&mut self) -> anyhow::Result<PathBuf> {
        let viewport = self.viewer.camera.viewport.as_uvec2();
        let target = Offscreen::new(
            &self.gpu,
            ImageSize { width: viewport.x, height: viewport.y },
            self.format,
        );
        target.draw(&mut self.viewer.renderer, &self.viewer.camera, self.viewer.look.palette)?;
        let (folder, generation) = (folders::pictures(), self.editor.status().generation);
        let path = (1..)
            .map(|n| folder.join(format!("lifescope-{generation}-{n}.png")))
            .find(|path| !path.exists());
        let path = path.expect("some number is free");
        let mut png = Vec::new();
        target.image()?.write_png(&mut png)?;
        AtomicFile::store(&path, &png)?;
        Ok(path)
    }
}
