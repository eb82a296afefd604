//! What each [`Action`] does.

use std::path::PathBuf;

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
use crate::geometry::{Orientation, Point};
use crate::view::{ImageSize, Mode, Offscreen, Palette};

impl Shell {
    pub(super) fn act(&mut self, action: Action, context: &egui::Context) {
        if action == Action::Cancel {
            self.back_out();
        }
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
        } else if matches!(action, Action::Undo | Action::Redo) {
            self.files.latest = None;
        }
    }

    /// The window's part in cancelling.
    fn back_out(&mut self) {
        let editor = &self.editor;
        let is_for_editor =
            editor.busy().is_some() || editor.ghost().is_some() || editor.selection().is_some();
        if !self.messages.dismiss_errors() && !is_for_editor {
            self.requests.push(Request::LeaveFullScreen);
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
            Action::StepSelection => Command::AdvanceSelection,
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
            Action::Paste => self.requests.push(Request::Paste),
            Action::OpenClipboard => self.requests.push(Request::OpenClipboard),
            Action::PreviousFile => self.open_neighbour(-1),
            Action::NextFile => self.open_neighbour(1),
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
                self.messages.notice(format!("Colour mode: {:?}", look.mode.next()).to_lowercase());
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
