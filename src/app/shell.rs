//! The whole user interface, apart from the operating system's window, so that tests can drive it.
//!
//! For each frame the window calls [`Shell::begin_frame`], then [`Shell::show`] once for each pass
//! of egui, and then [`Shell::end_frame`].

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use egui::{Context, Ui};

use super::Launch;
use super::action::Action;
use super::appearance::Appearance;
use super::canvas::Canvas;
use super::exporter::Exporter;
use super::full_screen::FullScreen;
use super::intent::{Intent, command_for};
use super::job::DroppedJobs;
use super::keys::Keymap;
use super::main_area::MainArea;
use super::panels::{
    Dialog, DialogParent, Dialogs, FileChooser, FilePurpose, Messages, QuitDialog, SidePanel,
    notifications, status_bar, tab_strip, tool_rail, toolbar, welcome,
};
use super::places::Places;
use super::screenshot::Screenshots;
use super::script::{ScriptTargets, Scripts};
use super::settings::Settings;
use super::shortcuts::shortcuts;
use super::state::UiState;
use crate::editor::{
    ClipboardCommand, ClipboardText, Command, DescriptionEdit, DrawCommand, Event, FileCommand,
    FillCommand, QueryCommand, SettingCommand, Simulation, SimulationSetup, mark_all_known,
};
use crate::engine::{EngineError, Engines, GpuEngine};
use crate::gpu::{Bytes, Gpu};
use crate::script::Language;
use crate::view::{Ride, StateColours};

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum WindowRequest {
    ToggleFullScreen,
    LeaveFullScreen,
    /// Read the clipboard, to paste it. The window answers with [`Shell::use_clipboard`].
    Paste,
    /// Read the clipboard, to open it as a file. The window answers with [`Shell::use_clipboard`].
    OpenClipboard,
    /// Read the clipboard, to tile with it. The window answers with [`Shell::use_clipboard`].
    TileWithClipboard,
    /// Read the clipboard, and give its text to the running script.
    ClipboardForScript,
    /// End the program. The simulation has closed, or the user has chosen not to wait for that.
    Exit,
    /// End the program with this error.
    Fail(String),
}

pub(super) struct Shell {
    pub gpu: Gpu,
    pub simulation: Simulation,
    pub settings: Settings,
    pub appearance: Appearance,
    pub main_area: MainArea,
    pub messages: Messages,
    pub full_screen: FullScreen,
    pub requests: Vec<WindowRequest>,
    pub scripts: Scripts,
    /// A file or folder from the command line, which is opened once the window has its size.
    to_open: Option<PathBuf>,
    keymap: Keymap,
    places: Places,
    side_panel: SidePanel,
    files: FileChooser,
    dialogs: Dialogs,
    quitting: QuitDialog,
    exporter: Exporter,
    shows_welcome: bool,
    screenshots: Screenshots,
    /// Waits for background threads. It comes last, to be dropped after every field that has jobs.
    _dropped_jobs: DroppedJobs,
}

impl Shell {
    /// `wake` is called, from any thread, when there is something new to show.
    pub fn new(
        engine: &GpuEngine,
        mut launch: Launch,
        mut settings: Settings,
        places: Places,
        wake: impl Fn() + Send + Sync + 'static,
    ) -> Result<Self, EngineError> {
        let mut messages = Messages::default();
        // A warning would replace the message about recovered drawings. So if there are warnings,
        // that message is left for a later start.
        if let Some(folder) = &places.recovery_folder
            && launch.pattern.warnings.is_empty()
        {
            messages.mention_recovered(mark_all_known(folder));
        }
        launch.pattern.warnings.drain(..).for_each(|warning| messages.error(warning));
        launch.pattern.path.iter().for_each(|path| settings.add_recent(path));

        let setup = SimulationSetup {
            history_limit: Bytes::mib(settings.history_mib),
            recovery_folder: places.recovery_folder.clone(),
        };
        let mut shell = Self {
            gpu: engine.gpu.clone(),
            simulation: Simulation::start(Engines::with(engine, launch.engine), setup, wake)?,
            appearance: Appearance::new(launch.look(&settings)),
            main_area: MainArea::new(Canvas::new(launch.pattern.has_default_size)),
            messages,
            full_screen: FullScreen::default(),
            requests: Vec::new(),
            scripts: Scripts::new(launch.scripts.clone()),
            to_open: launch.to_open.take(),
            keymap: Keymap::new(&settings.keys),
            places,
            side_panel: SidePanel::default(),
            files: FileChooser::default(),
            dialogs: Dialogs::default(),
            quitting: QuitDialog::default(),
            exporter: Exporter::default(),
            shows_welcome: std::mem::take(&mut settings.show_welcome),
            screenshots: Screenshots::default(),
            _dropped_jobs: DroppedJobs,
            settings,
        };
        shell.side_panel.rule.density = launch.chosen_density();
        shell.simulation.send(SettingCommand::Author(shell.settings.author.clone()));
        launch.into_commands().into_iter().for_each(|command| shell.simulation.send(command));
        Ok(shell)
    }

    pub fn set_window(&mut self, window: Arc<dyn DialogParent>) {
        self.files.parent = Some(window);
    }

    /// Takes the simulation's newest frame, and animates the camera by the time since the last
    /// frame. Returns whether another frame should follow at once.
    pub fn begin_frame(&mut self, elapsed: Duration) -> bool {
        self.simulation.take_frame();
        let status = self.simulation.status();
        let colours = status.scripted_look.colours.as_deref();
        self.appearance.look.scripted_colours =
            colours.and_then(|colours| StateColours::new(colours, &status.rule));
        let camera = self.main_area.canvas.navigator.picture_camera();
        self.screenshots.start_if_due(&self.gpu, &self.simulation, camera);
        self.main_area.canvas.navigator.glide(elapsed) | self.screenshots.is_saving()
    }

    /// Lays out the controls, and carries out what the input asks for.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = &ui.ctx().clone();
        // Keys are read first. Otherwise a key such as Enter would already have taken the focus
        // from its widget, and would be mistaken for a shortcut.
        self.read_keys(context);
        // A press that closes a menu or a dialog is not for the grid.
        let is_blocked = context.any_popup_open() || self.has_dialog();
        let in_use =
            is_blocked || context.text_edit_focused() || self.is_pointer_on_controls(context);
        let has_controls = self.full_screen.shows_controls(context, in_use);

        let status = self.simulation.status();
        let canvas = &self.main_area.canvas;
        let switched_on = self.main_area.switched_on(status).chain(self.side_panel.switched_on());
        let switched_on = switched_on
            .chain(self.settings.preview.then_some(Action::Preview))
            .chain(status.is_doubling.then_some(Action::Doubling))
            .chain(status.compared.is_some().then_some(Action::Compare));
        let state = &UiState {
            status,
            settings: &self.settings,
            places: &self.places,
            keymap: &self.keymap,
            look: self.appearance.shown(status),
            camera: *canvas.navigator.camera(),
            ride: canvas.navigator.ride(),
            gpu: &self.gpu,
            is_running: self.main_area.is_running(status),
            is_exporting: self.exporter.progress().is_some(),
            is_script_listening: self
                .scripts
                .running
                .as_ref()
                .is_some_and(|script| script.is_listening()),
            switched_on: switched_on.collect(),
        };

        let mut intents = Vec::from_iter(self.exporter.take_outcome());
        intents.extend(self.screenshots.take_outcome());
        if has_controls {
            intents.extend(toolbar(ui, state));
            intents.extend(status_bar(
                ui,
                state,
                canvas.hovered_cell(),
                self.simulation.frame().probed,
            ));
            intents.extend(tool_rail(ui, state));
            intents.extend(self.side_panel.show(ui, state, &self.messages.log));
            intents.extend(tab_strip(ui, state));
        }
        let mut area = ui.available_rect_before_wrap();
        self.main_area.canvas.offered_piece = self.side_panel.hovered_piece();
        intents.extend(self.main_area.show(ui, state, &self.simulation, is_blocked));
        if has_controls {
            intents.extend(self.main_area.show_cards(context, state, &mut area, &self.simulation));
            self.shows_welcome = self.shows_welcome && welcome(context, state, area);
        } else {
            context.set_cursor_icon(egui::CursorIcon::None);
        }
        let export = self.exporter.progress();
        let caption = self.scripts.running.as_ref().map(|script| script.caption());
        intents.extend(notifications(
            context,
            area,
            &mut self.messages,
            &self.simulation,
            export,
            caption,
            self.main_area.preview_summary().filter(|_| has_controls),
        ));
        intents.extend(self.files.show(context, state));
        intents.extend(self.dialogs.show(context, state));
        intents.extend(self.quitting.show(context));
        intents.extend(self.to_open.take().map(Intent::Open));
        for intent in intents {
            self.carry_out(intent, context);
            context.request_repaint();
        }
        if let Some(script) = &mut self.scripts.running {
            if !self.files.is_open() {
                script.answer_with_file(None);
            }
            script.show_dialog(context);
            script.note_view(&self.main_area.canvas, &self.simulation);
        }
    }

    fn scripts_and_targets(&mut self) -> (&mut Scripts, ScriptTargets<'_>) {
        let Self {
            scripts, simulation, main_area, appearance, messages, keymap, full_screen, ..
        } = self;
        let look = &mut appearance.look;
        let canvas = &mut main_area.canvas;
        let is_full_screen = full_screen.is_on;
        (scripts, ScriptTargets { simulation, canvas, look, messages, keymap, is_full_screen })
    }

    /// Whether the pointer is over the controls, as they were last laid out.
    fn is_pointer_on_controls(&self, context: &Context) -> bool {
        context.pointer_hover_pos().is_some() && self.main_area.canvas.hovered_cell().is_none()
    }

    /// Tells the simulation what to show, and ages the messages by `elapsed`. `refresh` is the
    /// display's period, or `None` if the window is hidden. Returns how soon the messages change.
    pub fn end_frame(&mut self, elapsed: Duration, refresh: Option<Duration>) -> Option<Duration> {
        self.simulation.note_events_handled();
        let status = self.simulation.status();
        let look = self.appearance.shown(status);
        let view = refresh.map(|refresh| self.main_area.canvas.view(status, look, refresh));
        self.simulation.set_view(view);
        self.messages.advance_time(elapsed)
    }

    /// Handles the simulation's events. This is also called between frames, as events cannot wait.
    pub fn take_events(&mut self, context: &Context) {
        let (scripts, targets) = self.scripts_and_targets();
        scripts
            .poll(targets, context)
            .into_iter()
            .for_each(|intent| self.carry_out(intent, context));
        let messages = &mut self.messages;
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
                Event::Picked(state) => self.main_area.canvas.draw_with(state),
                Event::Sampled(sample) => self.main_area.open_atlas(sample),
                Event::Excerpted(purpose, cells) => {
                    self.side_panel.collisions.receive(purpose, cells)
                }
                Event::Captured { past, generation } => {
                    self.exporter.start(past, generation, self.simulation.engines())
                }
                Event::MovementFound(cycle) => {
                    let speed = cycle.speed().unwrap_or_default();
                    messages.notice(format!("Riding along at {speed}"));
                    let navigator = &mut self.main_area.canvas.navigator;
                    navigator.start_riding(Ride(cycle), self.simulation.status());
                }
                Event::CannotClose(tab, reason) => {
                    self.dialogs.open = Some(Dialog::CloseTab(tab, reason))
                }
                Event::WouldLose { tab, path, loss } => {
                    self.dialogs.open = Some(Dialog::SaveWithLoss(tab, path, loss))
                }
                Event::ChooseFromArchive(archive, choices) => {
                    self.dialogs.open = Some(Dialog::Archive(archive, choices))
                }
                Event::BringIntoView(rect) => self.main_area.canvas.navigator.bring_into_view(rect),
                Event::LibraryChanged => self.side_panel.read_library_again(),
                Event::Copied(text) => context.copy_text(text),
                Event::Opened(path) | Event::Saved(path) => {
                    messages.dismiss_error();
                    self.settings.add_recent(&path);
                }
                Event::Closed(answer) => {
                    let can_exit = self.quitting.take_answer(answer);
                    self.requests.extend(can_exit.then_some(WindowRequest::Exit));
                }
                Event::Failed(reason) => self.requests.push(WindowRequest::Fail(reason)),
            }
        }
    }

    /// Drops everything that holds the lost device, and then moves to the device that `open` makes.
    pub fn replace_lost_device(
        mut self,
        open: impl FnOnce() -> anyhow::Result<GpuEngine>,
    ) -> anyhow::Result<Self> {
        self.side_panel.release_gpu();
        self.main_area.release_gpu();
        if self.exporter.progress().is_some() {
            self.messages.error("The export was stopped, because the GPU was reset");
        }
        self.exporter = Exporter::default();
        self.screenshots = Screenshots::default();
        DroppedJobs::wait();
        drop(self.gpu);
        let mut opened = None;
        let simulation =
            self.simulation.replace_lost_device(|| Ok(opened.insert(open()?).clone()))?;
        Ok(Self { gpu: opened.expect("reviving has opened one").gpu, simulation, ..self })
    }

    /// Starts to quit. [`WindowRequest::Exit`] follows unless work would be lost.
    pub fn quit(&mut self) {
        if self.exporter.progress().is_some() {
            self.dialogs.open = Some(Dialog::QuitDuringExport);
            return;
        }
        if let Some(script) = &mut self.scripts.running {
            script.quits_afterwards = true;
            return script.stop();
        }
        self.simulation.close();
        self.quitting.start_waiting();
    }

    /// Sends the clipboard's `text` to the simulation in a `command`. If our own copy has not
    /// reached the clipboard yet, that copy is used instead.
    pub fn use_clipboard<C: Into<Command>>(
        &mut self,
        text: Option<String>,
        command: fn(ClipboardText) -> C,
    ) {
        let text = match text.filter(|text| !text.trim().is_empty()) {
            _ if self.simulation.is_copying() => ClipboardText::LatestCopy,
            Some(text) => text.into(),
            None => return self.messages.notice("There is no text on the clipboard"),
        };
        self.simulation.send(command(text));
    }

    fn has_dialog(&self) -> bool {
        let is_asked = self.scripts.running.as_ref().is_some_and(|script| script.has_dialog());
        is_asked
            || self.files.is_browser_open()
            || self.dialogs.open.is_some()
            || self.quitting.is_open()
    }

    /// Opens dropped files and carries out shortcuts. Keys act at once, so that a click later in
    /// the same pass finds the game paused.
    fn read_keys(&mut self, context: &Context) {
        let dropped: Vec<_> = context.input(|input| {
            input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect()
        });
        for (index, path) in dropped.into_iter().enumerate() {
            let needs_tab = index > 0 && Language::of(&path).is_none() && !path.is_dir();
            let open = if needs_tab { Intent::OpenInNewTab } else { Intent::OpenWithCare };
            self.carry_out(open(path), context);
        }
        if !self.has_dialog() && self.scripts.take_keys(context, &self.keymap) {
            return;
        }
        let is_pasting = self.simulation.status().is_pasting();
        let intents =
            shortcuts(context, &self.keymap, is_pasting, self.files.is_desktop_dialog_open());
        if self.has_dialog() {
            // The keys that open the help also close it.
            let is_help = intents.iter().any(|each| matches!(each, Intent::Action(Action::Help)));
            self.dialogs.open.take_if(|dialog| is_help && matches!(dialog, Dialog::Help));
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
        if self.scripts.intercept(&intent, &mut self.messages) || self.main_area.intercept(&intent)
        {
            return;
        }
        let canvas = &mut self.main_area.canvas;
        let status = self.simulation.status();
        let settings = &mut self.settings;
        match intent {
            Intent::Action(action) => self.act(action, context),
            Intent::Command(command) => {
                if let Command::File(FileCommand::EditDescription(edit)) = &command
                    && let DescriptionEdit::Author(author) = edit
                {
                    let author = author.trim();
                    settings.author = (!author.is_empty()).then(|| author.to_owned());
                }
                self.simulation.send(command);
            }
            Intent::OpenWithCare(path) if Language::of(&path).is_some() => {
                self.dialogs.open = Some(Dialog::RunScript(path))
            }
            Intent::Open(path) | Intent::OpenWithCare(path) => self.open(path, context),
            Intent::OpenInNewTab(path) => {
                self.simulation.send(Command::InNewTab(FileCommand::Open(path)))
            }
            Intent::AskFileForScript(question) => {
                let purpose = FilePurpose::Script(question.wanted);
                self.files.scripts_question = Some(question);
                self.files.ask(purpose, context, status, settings);
            }
            Intent::ReadClipboardForScript => self.requests.push(WindowRequest::ClipboardForScript),
            // The script that these were for has ended.
            Intent::ClickForScript(..) | Intent::FileForScript(_) => {}
            Intent::AskForFolder => {
                self.files.ask(FilePurpose::LibraryFolder, context, status, settings)
            }
            Intent::ForgetFolder(folder) => {
                settings.pattern_folders.retain(|other| *other != folder)
            }
            Intent::ShowRecovered => self.side_panel.show_recovered(),
            Intent::AddToLibrary(name) => match self.places.library_folder.clone() {
                Some(folder) => self.simulation.send(FileCommand::AddToLibrary { folder, name }),
                None => self.messages.error("Cannot keep it: there is no home folder"),
            },
            Intent::AskToRename(path, name) => {
                self.dialogs.open = Some(Dialog::for_renaming(path, &name))
            }
            Intent::AskToDelete(path) => self.dialogs.open = Some(Dialog::Delete(path)),
            Intent::EditLabel(label) => self.dialogs.open = Some(Dialog::for_label(label)),
            Intent::Export(request, format) => {
                self.exporter.set_request(*request, format);
                self.files.ask(FilePurpose::Export(format), context, status, settings);
            }
            Intent::ExportTo(tab, path) => {
                if let Some(capture) = self.exporter.set_path(tab, path) {
                    self.simulation.send(capture);
                }
            }
            Intent::Paste(text) => self.use_clipboard(text, ClipboardCommand::Paste),
            Intent::Notice(text) => self.messages.notice(text),
            Intent::Error(text) => self.messages.error(text),
            Intent::HintToPause => self.messages.hint_to_pause(),
            Intent::PauseAndZoomIn => {
                canvas.navigator.zoom_in_to_draw();
                self.act(Action::Pencil, context);
            }
            Intent::LookAt(point) => canvas.navigator.look_at(point),
            Intent::GlideTo(rect) => canvas.navigator.glide_to(rect),
            Intent::SetBrushSize(size) => canvas.set_brush_size(size),
            Intent::DrawWith(state) => canvas.draw_with(state),
            Intent::Restyle(change) => self.appearance.restyle(change, settings, status),
            Intent::StopExportAndQuit => {
                self.exporter = Exporter::default();
                self.quit();
            }
            Intent::QuitAnyway => self.requests.push(WindowRequest::Exit),
        }
    }

    /// Opens a pattern, runs a script, or shows a folder in the Library.
    fn open(&mut self, path: PathBuf, context: &Context) {
        let absolute = std::path::absolute(&path).ok();
        if let Some(folder) = absolute.clone().filter(|path| path.is_dir()) {
            self.settings.add_pattern_folder(&folder);
            self.side_panel.show_folder(folder);
        } else if Language::of(&path).is_some() {
            let (scripts, targets) = self.scripts_and_targets();
            scripts.start(&path, targets, context);
        } else {
            self.files.last_opened = absolute.map(|path| (self.simulation.status().tab, path));
            self.simulation.send(FileCommand::Open(path));
        }
    }

    /// Offers an action to each part of the program in turn. Several may respond: `Pencil` both
    /// selects the canvas's tool and pauses the editor.
    fn act(&mut self, action: Action, context: &Context) {
        let export = self.exporter.progress().filter(|_| self.simulation.busy().is_none());
        if let Some(export) =
            export.filter(|export| action == Action::Cancel && !export.is_cancelled())
        {
            return export.cancel();
        }
        if let Some(intent) = self.act_on_shell(action, context) {
            self.carry_out(intent, context);
        }
        let status = self.simulation.status();
        let page = self.side_panel.switched_on();
        let notice = self.appearance.act(action, &mut self.settings, status);
        notice.into_iter().for_each(|text| self.messages.notice(text));
        self.main_area.canvas.act(action, status);
        self.side_panel.act(action);
        if self.side_panel.switched_on() != page {
            self.full_screen.wake(context);
        }
        self.dialogs.open =
            Dialog::for_action(action, status, self.main_area.canvas.ghost_anchor())
                .or(self.dialogs.open.take());
        if let Some(command) = command_for(action, status) {
            self.simulation.send(command);
        }
    }

    /// Does the shell's own part of an action, and returns any intent that follows from it.
    fn act_on_shell(&mut self, action: Action, context: &Context) -> Option<Intent> {
        let status = self.simulation.status();
        let settings = &self.settings;
        let canvas = &mut self.main_area.canvas;
        match action {
            Action::Cancel => {
                let is_for_editor = self.simulation.busy().is_some()
                    || status.ghost.is_some()
                    || status.selection.is_some();
                let had_card =
                    self.messages.prompt.take().is_some() | std::mem::take(&mut self.shows_welcome);
                if !had_card && !is_for_editor {
                    self.requests.push(WindowRequest::LeaveFullScreen);
                }
            }
            Action::Undo | Action::Redo => self.files.last_opened = None,
            Action::Randomise => {
                let soup = self.side_panel.rule.soup(&status.rule);
                return Some(FillCommand::Randomise(soup).into());
            }
            Action::Fill => return Some(FillCommand::FillWith(canvas.pencil_state()).into()),
            Action::TileWithClipboard => self.requests.push(WindowRequest::TileWithClipboard),
            Action::Place => return Some(DrawCommand::Place(canvas.ghost_anchor()).into()),
            Action::Ride if canvas.navigator.ride().is_some() => canvas.navigator.stop_riding(),
            Action::Ride => return Some(QueryCommand::FindMovement.into()),
            Action::PreviousFile => return Some(self.files.open_neighbour(-1, status, settings)),
            Action::NextFile => return Some(self.files.open_neighbour(1, status, settings)),
            Action::Open => self.files.ask(FilePurpose::Open, context, status, settings),
            Action::Save => self.files.ask(FilePurpose::Save, context, status, settings),
            Action::Paste => self.requests.push(WindowRequest::Paste),
            Action::OpenClipboard => self.requests.push(WindowRequest::OpenClipboard),
            Action::FullScreen => self.requests.push(WindowRequest::ToggleFullScreen),
            Action::Screenshot => self.screenshots.is_wanted = true,
            Action::Quit => self.quit(),
            _ => {}
        }
        None
    }
}
