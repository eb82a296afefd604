//! Everything in the window, apart from the window itself, so that tests can drive it.

use std::path::PathBuf;
use std::time::Duration;

use egui::Ui;
use glam::{DVec2, UVec2};

use super::action::Action;
use super::canvas::Canvas;
use super::files::Files;
use super::keys::Keymap;
use super::messages::Messages;
use super::minimap::Minimap;
use super::offers::Offer;
use super::panels::Panels;
use super::settings::Settings;
use super::{Launch, theme};
use crate::editor::{Command, Editor, Event, Recovery, Start, Viewer};
use crate::engine::{Density, Engine, Failure, Symmetry};
use crate::geometry::Rect;
use crate::gpu::{Bytes, Gpu, GpuError};
use crate::view::{Look, Renderer};

/// The zoom that a soup opens at: near enough to see the creatures in it.
const SOUP_ZOOM: f64 = 3.0;

/// What the shell asks of the window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Request {
    ToggleFullScreen,
    LeaveFullScreen,
    /// This and the next are answered with [`Shell::use_clipboard`].
    Paste,
    OpenClipboard,
    Quit,
}

/// How to frame the next pattern that is loaded.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Framing {
    Fit,
    Soup,
}

pub(super) struct Shell {
    pub gpu: Gpu,
    pub format: wgpu::TextureFormat,
    pub editor: Editor,
    pub viewer: Viewer,
    pub settings: Settings,
    pub settings_path: Option<PathBuf>,
    pub keymap: Keymap,
    pub canvas: Canvas,
    pub minimap: Minimap,
    pub panels: Panels,
    pub files: Files,
    pub messages: Messages,
    /// None leaves it to the rule.
    pub density: Option<Density>,
    pub symmetry: Symmetry,
    pub follows: bool,
    /// What the camera is gliding to.
    pub flight: Option<Rect>,
    pub shows_lens: bool,
    pub requests: Vec<Request>,
    /// Those that have not been answered, the newest first.
    pub offers: Vec<Offer>,
    /// Actions of this frame's keys and buttons.
    pub(super) actions: Vec<Action>,
    framing: Framing,
    /// A pattern has been loaded, and the camera has yet to find it.
    is_unframed: bool,
}

impl Shell {
    pub fn new(
        engine: &Engine,
        format: wgpu::TextureFormat,
        launch: Launch,
        settings: Settings,
        recovery: Option<PathBuf>,
    ) -> Result<Self, Failure> {
        let offers = recovery
            .iter()
            .flat_map(|folder| Recovery::abandoned(folder))
            .map(Offer::new)
            .collect();
        let mut editor = Editor::new(
            engine,
            Bytes::mib(settings.history_mib),
            recovery.as_deref().map(Recovery::new),
        )?;
        let soup = launch
            .snapshot
            .soup
            .map(|(_, soup)| soup.density)
            .filter(|density| density.share() > 0.0);
        let is_blank = soup.is_none() && launch.snapshot.cells.bounds().is_none();
        let density = soup.filter(|&density| density != Density::lively(&launch.snapshot.rule));
        let mut settings = settings;
        launch.path.iter().for_each(|path| settings.add_recent(path));
        editor.handle(Command::Load(Box::new(Start {
            snapshot: launch.snapshot,
            info: launch.info.into(),
            path: launch.path,
        })));
        editor.handle(Command::SetSpeed(launch.speed.unwrap_or_default()));
        editor.handle(if launch.paused || is_blank { Command::Pause } else { Command::Run });

        let look = Look {
            palette: launch.palette.unwrap_or(settings.palette),
            mode: launch.mode.unwrap_or(settings.mode),
        };
        let mut messages = Messages::default();
        launch.warnings.into_iter().for_each(|warning| messages.error(warning));
        Ok(Self {
            gpu: engine.gpu.clone(),
            format,
            editor,
            viewer: Viewer::new(&engine.gpu, format, DVec2::splat(512.0), look),
            keymap: Keymap::new(&settings.keys),
            settings,
            settings_path: None,
            canvas: Canvas::default(),
            minimap: Minimap::new(&engine.gpu, format),
            panels: Panels::default(),
            files: Files::default(),
            messages,
            density,
            symmetry: Symmetry::None,
            follows: false,
            flight: None,
            shows_lens: false,
            requests: Vec::new(),
            offers,
            actions: Vec::new(),
            framing: if launch.size_for_adapter { Framing::Soup } else { Framing::Fit },
            is_unframed: false,
        })
    }

    /// Lays out the controls, and turns the input into commands.
    pub fn show(&mut self, ui: &mut Ui) {
        // Before the widgets, which would otherwise have given up their focus to the same keys.
        self.read_keys(ui.ctx());
        let had_popup = ui.ctx().any_popup_open();
        egui::Panel::top("toolbar").frame(theme::bar()).show(ui, |ui| self.toolbar(ui));
        egui::Panel::bottom("status").frame(theme::bar()).show(ui, |ui| self.status_bar(ui));
        egui::Panel::left("tools").frame(theme::bar()).resizable(false).exact_size(42.0).show(
            ui,
            |ui| {
                let rail = egui::ScrollArea::vertical()
                    .scroll_bar_visibility(egui::scroll_area::ScrollBarVisibility::AlwaysHidden);
                rail.show(ui, |ui| self.tool_rail(ui));
            },
        );
        self.side_panel(ui);
        egui::CentralPanel::no_frame().show(ui, |ui| self.canvas(ui, had_popup));
        self.dialogs(ui.ctx());
        for action in std::mem::take(&mut self.actions) {
            self.act(action, ui.ctx());
            ui.ctx().request_repaint();
        }
    }

    /// Does the frame's stepping and brings the picture up to date. Says how soon to come again.
    pub fn update(
        &mut self,
        context: &egui::Context,
        elapsed: Duration,
    ) -> Result<Option<Duration>, GpuError> {
        let before = self.editor.status().clone();
        let is_gliding = self.glide(elapsed);
        self.viewer.update(&mut self.editor, elapsed)?;
        let events = self.editor.take_events();
        let status = self.editor.status();
        // The controls were laid out before this, so they need one more frame.
        let has_news = !events.is_empty()
            || (status.generation, status.extent, status.undo)
                != (before.generation, before.extent, before.undo);
        if status.edits != before.edits {
            self.panels.analysis = Default::default();
        }
        events.into_iter().for_each(|event| self.take_in(event, context));
        let (grid, view) = (self.editor.status().rule.topology(), self.viewer.camera.visible());
        if grid != before.rule.topology() && grid.extent().intersection(view).is_none() {
            self.fit();
        }
        if std::mem::take(&mut self.is_unframed) {
            self.frame_new_pattern();
            self.viewer.update(&mut self.editor, Duration::ZERO)?;
        }
        let is_map_behind = self.minimap.refresh(&self.editor, elapsed)?;
        let now = (has_news || is_gliding || is_map_behind || self.viewer.is_behind())
            .then_some(Duration::ZERO);
        Ok([now, self.editor.next_update(), self.messages.pass(elapsed)]
            .into_iter()
            .flatten()
            .min())
    }

    fn take_in(&mut self, event: Event, context: &egui::Context) {
        match event {
            Event::Notice(text) => self.messages.notice(text),
            Event::Error(text) => self.messages.error(text),
            Event::Copied(text) => context.copy_text(text),
            Event::Opened(path) | Event::Saved(path) => {
                self.messages.dismiss_errors();
                self.settings.add_recent(&path);
            }
            Event::Jumped => self.viewer.renderer.forget(),
            Event::Loaded => {
                self.viewer.renderer.forget();
                self.is_unframed = true;
            }
            Event::Identified(identity) => self.panels.analysis.identity = Some(identity),
            Event::Counted(census) => self.panels.analysis.set_census(census),
            _ => {}
        }
    }

    fn frame_new_pattern(&mut self) {
        self.viewer.camera.hexagonal = self.editor.status().rule.is_hexagonal();
        self.fit();
        if std::mem::replace(&mut self.framing, Framing::Fit) == Framing::Soup {
            self.zoom_to(SOUP_ZOOM * f64::from(self.canvas.pixels_per_point).round());
        } else if let Some(name) = self.editor.status().info.name() {
            let author = self
                .editor
                .status()
                .info
                .author()
                .map_or(String::new(), |author| format!(" — {author}"));
            self.messages.notice(format!("{name}{author}"));
        } else if let Some(name) = self.editor.status().file_name() {
            self.messages.notice(format!("Opened: {name}"));
        }
    }

    /// Draws the grid and the minimap on a target of this `size`. The controls go over them.
    pub fn draw(&mut self, pass: &mut wgpu::RenderPass, size: UVec2) {
        // The window may have shrunk since the controls were laid out. Another frame follows.
        if (self.canvas.corner + self.viewer.camera.viewport).cmpgt(size.as_dvec2()).any() {
            return;
        }
        let Viewer { renderer, camera, look, .. } = &mut self.viewer;
        renderer.draw(pass, self.canvas.corner, camera, look.palette);
        self.minimap.draw(pass, look.palette);
    }

    /// Moves to a new device after the old one was lost.
    pub fn revive(&mut self, engine: &Engine, format: wgpu::TextureFormat) -> Result<(), Failure> {
        (self.gpu, self.format) = (engine.gpu.clone(), format);
        self.viewer.renderer = Renderer::new(&self.gpu, format);
        self.minimap = Minimap::new(&self.gpu, format);
        // These hold textures of the old device.
        (self.panels, self.canvas.overlay) = Default::default();
        self.editor.revive(engine)
    }
}
