//! Everything in the window, apart from the window itself, so that tests can drive it.

use std::path::PathBuf;
use std::time::Duration;

use egui::{Context, Ui};

use super::Launch;
use super::action::Action;
use super::atlas::Atlas;
use super::canvas::Canvas;
use super::intent::{Intent, command_for};
use super::keys::Keymap;
use super::panels::{
    ContextBar, Dialog, FileChooser, Notifications, Purpose, QuitDialog, SidePanel, StatusBar,
    legend, tool_rail, toolbar,
};
use super::screenshot::save_screenshot;
use super::settings::Settings;
use super::shortcuts::shortcuts;
use super::state::UiState;
use crate::editor::{Command, Event, Setup, Simulation, Start};
use crate::engine::{Density, Engines, Failure, GridEngine};
use crate::gpu::{Bytes, Gpu};
use crate::view::{Look, Palette};

/// What the shell asks of the window.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Request {
    ToggleFullScreen,
    LeaveFullScreen,
    /// This and the next are answered with [`Shell::use_clipboard`].
    Paste,
    OpenClipboard,
    /// The simulation has closed, or the user has chosen not to wait for that.
    Exit,
    Fail(String),
}

/// The program's own files.
#[derive(Default)]
pub(super) struct Places {
    pub settings_file: Option<PathBuf>,
    pub recovery_folder: Option<PathBuf>,
    pub library_folder: Option<PathBuf>,
}

pub(super) struct Shell {
    pub gpu: Gpu,
    pub simulation: Simulation,
    pub settings: Settings,
    /// The settings', unless the command line has said otherwise.
    pub look: Look,
    pub canvas: Canvas,
    pub notifications: Notifications,
    pub requests: Vec<Request>,
    /// While it is open, it stands in for the canvas.
    atlas: Option<Atlas>,
    keymap: Keymap,
    side_panel: SidePanel,
    files: FileChooser,
    dialog: Dialog,
    quitting: QuitDialog,
    /// A screenshot waits for a frame that shows all that was asked for before it.
    wants_screenshot: bool,
}

impl Shell {
    /// `wake` is called, from any thread, when there is something new to show.
    pub fn new(
        engine: &GridEngine,
        launch: Launch,
        mut settings: Settings,
        places: Places,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, Failure> {
        let mut notifications = Notifications::new(places.recovery_folder.as_deref());
        launch.warnings.into_iter().for_each(|warning| notifications.messages.error(warning));
        launch.path.iter().for_each(|path| settings.add_recent(path));

        let snapshot = launch.snapshot;
        let density =
            snapshot.soup.map(|(_, soup)| soup.density).filter(|density| density.share() > 0.0);
        let is_blank = density.is_none() && snapshot.cells.bounds().is_none();
        let mut side_panel = SidePanel::new(places.settings_file, places.library_folder);
        side_panel.rule.density =
            density.filter(|&density| density != Density::lively(&snapshot.rule));

        let setup = Setup {
            history_limit: Bytes::mib(settings.history_mib),
            recovery_folder: places.recovery_folder,
        };
        let mut simulation = Simulation::start(Engines::with(engine, launch.engine), setup, wake)?;
        simulation.send(Command::SetTables(launch.tables));
        simulation.send(Command::SetSpeed(launch.speed.unwrap_or_default()));
        simulation.send(Command::Load(Box::new(Start {
            snapshot,
            info: launch.info.into(),
            path: launch.path,
        })));
        launch.archive.into_iter().for_each(|path| simulation.send(Command::Open(path)));
        if !launch.paused && !is_blank {
            simulation.send(Command::Run);
        }
        let look = Look {
            palette: launch.palette.unwrap_or(settings.palette),
            mode: launch.mode.unwrap_or(settings.mode),
            overrides_rules: launch.palette.is_some(),
        };
        Ok(Self {
            gpu: engine.gpu.clone(),
            simulation,
            keymap: Keymap::new(&settings.keys),
            settings,
            look,
            canvas: Canvas::new(launch.size_for_adapter),
            notifications,
            requests: Vec::new(),
            atlas: None,
            side_panel,
            files: FileChooser::default(),
            dialog: Dialog::None,
            quitting: QuitDialog::default(),
            wants_screenshot: false,
        })
    }

    /// Moves on to the newest frame, `elapsed` after the last. True if the camera is still gliding.
    pub fn begin_frame(&mut self, elapsed: Duration) -> bool {
        self.simulation.take_frame();
        if self.wants_screenshot && self.simulation.is_settled() {
            self.wants_screenshot = false;
            let messages = &mut self.notifications.messages;
            match save_screenshot(
                &self.gpu,
                self.simulation.frame(),
                self.canvas.navigator.camera(),
            ) {
                Ok(path) => messages.notice(format!("Saved {}", path.display())),
                Err(error) => messages.error(format!("Cannot save the screenshot: {error:#}")),
            }
        }
        self.canvas.navigator.glide(elapsed)
    }

    /// Lays out the controls, and carries out what the input asks for.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        // Before the widgets, which would otherwise have given up their focus to the same keys.
        self.read_keys(context);
        // A press that closes a menu or a dialog is not for the grid.
        let is_blocked = context.any_popup_open() || self.has_dialog();
        let (status, canvas) = (self.simulation.status(), &mut self.canvas);
        let doubling = status.is_doubling.then_some(Action::Doubling);
        let switched_on = canvas
            .switched_on(status)
            .chain(self.side_panel.switched_on())
            .chain(doubling)
            .chain(self.atlas.as_ref().map(|_| Action::Atlas))
            .collect();
        let (settings, keymap) = (&self.settings, &self.keymap);
        let state =
            &UiState { status, settings, keymap, look: self.look, gpu: &self.gpu, switched_on };

        let mut intents = toolbar(ui, state);
        let status_bar =
            StatusBar { zoom: canvas.navigator.camera().zoom(), hovered: canvas.hovered() };
        intents.extend(status_bar.show(ui, state));
        intents.extend(tool_rail(ui, state));
        intents.extend(self.side_panel.show(ui, state));
        let area = ui.available_rect_before_wrap();
        egui::CentralPanel::no_frame().show(ui, |ui| {
            intents.extend(match &mut self.atlas {
                Some(atlas) => atlas.show(ui, state),
                None => canvas.show(ui, state, self.simulation.frame(), is_blocked),
            });
        });
        let is_busy = self.simulation.busy().is_some();
        let bar = ContextBar {
            area,
            brush: canvas.brush(),
            pencil_state: canvas.pencil_state(),
            is_dragging: canvas.is_dragging(),
            is_busy,
        };
        if self.atlas.is_none() {
            intents.extend(bar.show(context, state));
        }
        intents.extend(self.notifications.show(
            context,
            legend(context, state, area),
            &self.simulation,
        ));
        intents.extend(self.files.show(context, status, settings));
        intents.extend(self.dialog.show(context, state));
        intents.extend(self.quitting.show(context));

        for intent in intents {
            self.carry_out(intent, context);
            context.request_repaint();
        }
    }

    /// Tells the simulation what to show, on a display with this `refresh` period; none if hidden.
    ///
    /// Lets the time since the last frame pass for the messages, and says when they next change.
    pub fn end_frame(&mut self, elapsed: Duration, refresh: Option<Duration>) -> Option<Duration> {
        let status = self.simulation.status();
        self.simulation
            .set_view(refresh.map(|refresh| self.canvas.view(status, self.look, refresh)));
        self.notifications.messages.pass(elapsed)
    }

    /// Takes in what the simulation has to tell, which cannot wait for a frame.
    pub fn take_events(&mut self, context: &Context) {
        let messages = &mut self.notifications.messages;
        for event in self.simulation.take_events() {
            match event {
                Event::Notice(text) => messages.notice(text),
                Event::Error(text) => {
                    self.quitting.note_error(&text);
                    messages.error(text);
                }
                Event::Skipped(count) => {
                    let text = Event::describe_skipped(count);
                    if self.quitting.is_open() {
                        log::warn!("{text}");
                    }
                    messages.notice(text);
                }
                Event::Picked(state) => self.canvas.draw_with(state),
                Event::Sampled(sample) => self.atlas = Some(Atlas::new(sample)),
                Event::Choose(archive, choices) => self.dialog = Dialog::Archive(archive, choices),
                Event::Copied(text) => context.copy_text(text),
                Event::Opened(path) | Event::Saved(path) => {
                    messages.dismiss_errors();
                    self.settings.add_recent(&path);
                }
                Event::Closed(verdict) => self
                    .requests
                    .extend(self.quitting.take_answer(verdict).then_some(Request::Exit)),
                Event::Failed(reason) => self.requests.push(Request::Fail(reason)),
            }
        }
    }

    /// Lets go of a lost device, and moves to the one that `open` then makes.
    pub fn revive(
        mut self,
        open: impl FnOnce() -> anyhow::Result<GridEngine>,
    ) -> anyhow::Result<Self> {
        self.side_panel.release_gpu();
        self.canvas.drop_textures();
        self.atlas = None;
        drop(self.gpu);
        let mut opened = None;
        let simulation = self.simulation.revive(|| Ok(opened.insert(open()?).clone()))?;
        Ok(Self { gpu: opened.expect("reviving has opened one").gpu, simulation, ..self })
    }

    /// Starts to quit. [`Request::Exit`] follows unless work would be lost.
    pub fn quit(&mut self) {
        self.simulation.close();
        self.quitting.wait();
    }

    pub fn use_clipboard(&mut self, text: Option<String>, command: fn(String) -> Command) {
        match text.filter(|text| !text.trim().is_empty()) {
            Some(text) => self.simulation.send(command(text)),
            None => self.notifications.messages.notice("There is no text on the clipboard"),
        }
    }

    fn has_dialog(&self) -> bool {
        self.files.is_asking() || self.dialog != Dialog::None || self.quitting.is_open()
    }

    /// Keys act at once, so that a click later in the same pass finds the game paused.
    fn read_keys(&mut self, context: &Context) {
        let dropped =
            context.input(|input| Some(input.raw.dropped_files.first()?.path().to_owned()));
        dropped.into_iter().for_each(|path| self.carry_out(Intent::Open(path), context));
        let intents = shortcuts(context, &self.keymap, self.files.awaits_desktop());
        if self.has_dialog() {
            // The help's own keys close it again.
            let is_help = |intent: &Intent| matches!(intent, Intent::Action(Action::Help));
            if self.dialog == Dialog::Help && intents.iter().any(is_help) {
                self.dialog = Dialog::None;
            }
            return;
        }
        for intent in intents {
            self.carry_out(intent, context);
            // What a key has started, such as following the pattern, goes on in the next frame.
            context.request_repaint();
            if self.has_dialog() {
                // The letter that opened a dialog is not for its text field.
                let is_text = |event: &egui::Event| matches!(event, egui::Event::Text(_));
                return context.input_mut(|input| input.events.retain(|event| !is_text(event)));
            }
        }
    }

    pub fn carry_out(&mut self, intent: Intent, context: &Context) {
        let (navigator, settings) = (&mut self.canvas.navigator, &mut self.settings);
        match intent {
            Intent::Action(action) => self.act(action, context),
            Intent::Command(command) => {
                self.atlas.take_if(|_| !matches!(command, Command::SetRule(_)));
                self.simulation.send(command);
            }
            Intent::Open(path) => {
                self.atlas = None;
                self.files.latest = std::path::absolute(&path).ok();
                self.simulation.send(Command::Open(path));
            }
            Intent::Paste(text) => self.use_clipboard(text, Command::Paste),
            Intent::Notice(text) => self.notifications.messages.notice(text),
            Intent::Error(text) => self.notifications.messages.error(text),
            Intent::HintToPause => self.notifications.messages.hint_to_pause(),
            Intent::PauseAndZoomIn => {
                navigator.come_close();
                self.act(Action::Pencil, context);
            }
            Intent::LookAt(point) => navigator.look_at(point),
            Intent::FlyTo(rect) => navigator.flight = Some(rect),
            Intent::SetBrush(size) => self.canvas.set_brush(size),
            Intent::DrawWith(state) => self.canvas.draw_with(state),
            Intent::UseRuleColours(is_on) => self.look.overrides_rules = !is_on,
            Intent::SetMode(mode) => (self.look.mode, settings.mode) = (mode, mode),
            Intent::SetPalette(palette) => {
                self.look.overrides_rules |=
                    self.look.uses_colours_of(&self.simulation.status().rule);
                (self.look.palette, settings.palette) = (palette, palette)
            }
            Intent::SetOwnColours(own) => {
                settings.own_colours = Some(own);
                self.carry_out(Intent::SetPalette(own), context);
            }
            Intent::SetTextSize(size) => settings.text_size = size,
            Intent::QuitAnyway => self.requests.push(Request::Exit),
        }
    }

    /// An action may have a part for the shell, the canvas, the side panel and the editor each.
    fn act(&mut self, action: Action, context: &Context) {
        if self.atlas.as_mut().is_some_and(|atlas| atlas.act(action)) {
            return;
        }
        let closes_atlas = self.atlas.take_if(|_| !action.suits_atlas()).is_some();
        if closes_atlas && matches!(action, Action::Atlas | Action::Cancel) {
            return;
        }
        for intent in self.own_part(action, context) {
            self.carry_out(intent, context);
        }
        self.canvas.act(action);
        self.side_panel.act(action);
        if let Some(command) = command_for(action, self.simulation.status()) {
            self.simulation.send(command);
        }
    }

    /// Does the shell's part of an action, and returns what follows from it.
    fn own_part(&mut self, action: Action, context: &Context) -> Vec<Intent> {
        let (status, settings) = (self.simulation.status(), &self.settings);
        match action {
            Action::Cancel => {
                let is_for_editor = self.simulation.busy().is_some()
                    || status.ghost.is_some()
                    || status.selection.is_some();
                if !self.notifications.messages.dismiss_errors() && !is_for_editor {
                    self.requests.push(Request::LeaveFullScreen);
                }
            }
            Action::Undo | Action::Redo => self.files.latest = None,
            Action::Randomise => {
                return vec![Command::Randomise(self.side_panel.rule.soup(&status.rule)).into()];
            }
            Action::Palette => {
                // A rule's own colours come after the last palette.
                let palette = match self.look.uses_colours_of(&status.rule) {
                    true => self.look.palette,
                    false => self.look.palette.next(settings.own_colours),
                };
                let own = Look { overrides_rules: false, ..self.look };
                if own != self.look
                    && own.uses_colours_of(&status.rule)
                    && palette == Palette::default()
                {
                    let notice = Intent::Notice("Palette: the rule's own colours".into());
                    return vec![Intent::SetPalette(palette), Intent::UseRuleColours(true), notice];
                }
                let name = palette.name().unwrap_or("your own");
                return vec![
                    Intent::SetPalette(palette),
                    Intent::Notice(format!("Palette: {name}")),
                ];
            }
            Action::Mode => {
                let mode = self.look.mode.next();
                return vec![
                    Intent::SetMode(mode),
                    Intent::Notice(format!("Colour mode: {mode:?}").to_lowercase()),
                ];
            }
            Action::PreviousState | Action::NextState => {
                let (drawable, now) =
                    (status.rule.states() - 1, u16::from(self.canvas.pencil_state()));
                let later = if action == Action::NextState { now } else { now + 2 * drawable - 2 };
                return vec![Intent::DrawWith((later % drawable + 1) as u8)];
            }
            Action::PreviousFile => return vec![self.files.neighbour(-1, status, settings)],
            Action::NextFile => return vec![self.files.neighbour(1, status, settings)],
            Action::Open => self.files.ask(Purpose::Open, context, status, settings),
            Action::Save => self.files.ask(Purpose::Save, context, status, settings),
            Action::Paste => self.requests.push(Request::Paste),
            Action::OpenClipboard => self.requests.push(Request::OpenClipboard),
            Action::FullScreen => self.requests.push(Request::ToggleFullScreen),
            Action::Screenshot => self.wants_screenshot = true,
            Action::GoTo => self.dialog = Dialog::GoTo(String::new()),
            Action::Help => self.dialog = Dialog::Help,
            Action::Quit => self.quit(),
            _ => {}
        }
        Vec::new()
    }
}
