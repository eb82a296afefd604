//! A script that is running, as the window sees it.

use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, Mutex};

use egui::{Context, Event, Modifiers, PointerButton};

use super::dialog::ScriptDialog;
use super::events::{click_event, parse_key_event};
use super::host::{HostRequest, SharedState, WindowHost};
use crate::app::canvas::Canvas;
use crate::app::job::BackgroundJob;
use crate::editor::{PlaybackCommand, ScriptCommand, Simulation};
use crate::geometry::Point;
use crate::pattern::one_line;
use crate::script::{
    FileQuestion, LayerId, LayerView, Outcome, Question, ScriptLaunch, StepSize, Workspace,
    run_script,
};
use crate::sync::lock;

/// Something that a script needs of the shell.
pub(super) enum ScriptEffect {
    AskForFile(FileQuestion),
    /// Read the clipboard, and pass its text to [`RunningScript::take_clipboard`].
    ReadClipboard,
    /// A key that the script has passed back.
    Key(Event),
    /// One of Golly's options has a new value.
    Option(String, i64),
    /// The script has given the front tab colours of its own.
    NewColours,
    Remark(String),
    /// The script is over. The text is its last message, and the flag says if that was an error.
    End(Outcome, String, bool),
}

pub(in crate::app) struct RunningScript {
    /// The name of the script's file.
    name: String,
    folder: PathBuf,
    job: BackgroundJob<HostRequest>,
    shared: Arc<Mutex<SharedState>>,
    dialog: Option<ScriptDialog>,
    awaits_clipboard: Option<Sender<String>>,
    options: BTreeMap<String, i64>,
    /// The step that the script has chosen for the front tab.
    step: Option<StepSize>,
    /// Whether the window should quit once the script has ended.
    pub quits_afterwards: bool,
}

impl RunningScript {
    /// Starts a script on the tabs, with Golly's `options` as the window has them.
    pub fn start(
        launch: ScriptLaunch,
        options: BTreeMap<String, i64>,
        canvas: &Canvas,
        simulation: &mut Simulation,
        context: &Context,
    ) -> Self {
        let (sender, layers) = mpsc::channel();
        simulation.send(ScriptCommand::Begin(sender));
        let views: BTreeMap<LayerId, LayerView> =
            canvas.views().map(|(tab, view)| (tab.into(), view)).collect();
        let viewport = canvas.navigator.camera().viewport.as_uvec2();
        let shared = Arc::<Mutex<SharedState>>::default();
        let name = launch.script.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let folder = launch.script.with_file_name("");
        let host_state = shared.clone();
        let first_options = options.clone();
        let job = BackgroundJob::streaming(context, move |progress, send| {
            let outcome = layers.recv().map_or(Outcome::Stopped, |workspace| {
                let mut workspace = Workspace { viewport, options: first_options, ..workspace };
                for layer in &mut workspace.layers {
                    layer.view = views.get(&layer.id).copied().unwrap_or_default();
                }
                let mut host =
                    WindowHost { send, shared: host_state, last_update: None, copied: None };
                run_script(&launch, workspace, &mut host, progress)
            });
            send(HostRequest::End(outcome));
            Ok(())
        });
        Self {
            name,
            folder,
            job: job.detached(),
            shared,
            dialog: None,
            awaits_clipboard: None,
            options,
            step: None,
            quits_afterwards: false,
        }
    }

    pub fn stop(&mut self) {
        self.job.progress.cancel();
        self.dialog = None;
    }

    pub fn is_listening(&self) -> bool {
        lock(&self.shared).is_listening
    }

    pub fn awaits_file(&self) -> bool {
        self.dialog.as_ref().is_some_and(|dialog| matches!(dialog.question, Question::File(_)))
    }

    pub fn has_dialog(&self) -> bool {
        self.dialog.is_some()
    }

    /// A line that says what the script is doing.
    pub fn caption(&self) -> String {
        let shared = lock(&self.shared);
        let title = shared.title.as_ref().unwrap_or(&self.name);
        let line = match shared.status.0.trim() {
            _ if self.job.progress.is_cancelled() => format!("Stopping {title}…"),
            "" => format!("Running {title}…"),
            status => format!("{title}: {status}"),
        };
        one_line(&line.chars().take(400).collect::<String>())
    }

    /// Keeps clicks and keys for the script, if it has asked for them.
    pub fn pass_events(&self, events: impl IntoIterator<Item = String>) {
        let mut shared = lock(&self.shared);
        if shared.is_listening {
            shared.input.events.extend(events);
        }
    }

    /// Keeps a press on a `cell`, or without one a release.
    pub fn pass_click(&self, cell: Option<Point>, button: PointerButton, modifiers: Modifiers) {
        self.pass_events(click_event(cell, button, modifiers));
    }

    /// Lets the script know where the pointer is and what is in view. Call it after each layout.
    pub fn note_view(&self, canvas: &Canvas, simulation: &Simulation) {
        let input = &mut lock(&self.shared).input;
        input.pointer = canvas.hovered_cell();
        // Until the script's last update is on the screen, the camera may have yet to move.
        if simulation.has_caught_up() {
            let navigator = &canvas.navigator;
            input.view = Some((navigator.layer_view(), navigator.camera().viewport.as_uvec2()));
        }
    }

    pub fn take_clipboard(&mut self, text: Option<String>) {
        if let Some(reply) = self.awaits_clipboard.take() {
            _ = reply.send(text.unwrap_or_default());
        }
    }

    /// Answers the script's question for a file, if it has one. Without a `path`, cancels it.
    pub fn answer_with_file(&mut self, path: Option<&Path>) {
        let awaits_file = self.awaits_file();
        let dialog = self.dialog.take_if(|_| awaits_file);
        if let Some((dialog, path)) = dialog.zip(path) {
            _ = dialog.reply.send(path.display().to_string());
        }
    }

    pub fn show_dialog(&mut self, context: &Context) {
        if !self.awaits_file() {
            self.dialog.take_if(|dialog| !dialog.show(context, &self.name));
        }
    }

    /// Serves the script's requests, and returns those that are for the shell.
    pub(super) fn poll(
        &mut self,
        simulation: &mut Simulation,
        context: &Context,
    ) -> Vec<ScriptEffect> {
        let mut effects = Vec::new();
        while let Some(Ok(request)) = self.job.take_result() {
            match request {
                HostRequest::Look => {
                    let mut shared = lock(&self.shared);
                    shared.has_news = false;
                    shared
                        .for_clipboard
                        .take()
                        .into_iter()
                        .for_each(|text| context.copy_text(text));
                }
                HostRequest::Remark(text) => effects.push(ScriptEffect::Remark(text)),
                HostRequest::Ask(question, reply) => {
                    if let Question::File(question) = &question {
                        effects.push(ScriptEffect::AskForFile(question.clone()));
                    }
                    self.dialog = Some(ScriptDialog::new(question, reply));
                }
                HostRequest::Clipboard(reply) => {
                    self.awaits_clipboard = Some(reply);
                    effects.push(ScriptEffect::ReadClipboard);
                }
                HostRequest::Update(workspace, done) => {
                    effects.extend(self.note_update(&workspace, simulation));
                    simulation.send(ScriptCommand::Update(workspace, done));
                }
                HostRequest::HandleEvent(text) => {
                    effects.extend(parse_key_event(&text).map(ScriptEffect::Key))
                }
                HostRequest::End(outcome) => effects.push(self.end(outcome, simulation)),
            }
            context.request_repaint();
        }
        effects
    }

    fn note_update(&mut self, workspace: &Workspace, simulation: &Simulation) -> Vec<ScriptEffect> {
        lock(&self.shared).input.view = None;
        let layer = &workspace.layers[workspace.current];
        self.step = layer.step;
        let old = std::mem::replace(&mut self.options, workspace.options.clone());
        let changed = self.options.iter().filter(|&(name, value)| old.get(name) != Some(value));
        let shown_colours = simulation.status().scripted_look.colours.as_deref();
        let has_new_colours =
            layer.colours.as_deref().is_some_and(|new| Some(new) != shown_colours);
        let options = changed.map(|(name, &value)| ScriptEffect::Option(name.clone(), value));
        options.chain(has_new_colours.then_some(ScriptEffect::NewColours)).collect()
    }

    fn end(&mut self, outcome: Outcome, simulation: &mut Simulation) -> ScriptEffect {
        simulation.send(ScriptCommand::End);
        let step = self.step.filter(|step| step.exponent > 0);
        if let Some(generations) = step.and_then(StepSize::generations).and_then(NonZeroU64::new) {
            simulation.send(PlaybackCommand::SetStepSize(generations));
        }
        let outcome = match outcome {
            // The user knows the script's folder, and the message has little room.
            Outcome::Failed(reason) => {
                Outcome::Failed(reason.replace(&*self.folder.to_string_lossy(), ""))
            }
            outcome => outcome,
        };
        let (message, is_error) = std::mem::take(&mut lock(&self.shared).status);
        ScriptEffect::End(outcome, message, is_error)
    }
}
