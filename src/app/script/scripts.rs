//! Starts scripts, and carries out what they ask of the window.

use std::collections::BTreeMap;
use std::path::Path;

use egui::{Context, Event, Key};

use super::events::key_events;
use super::running::{RunningScript, ScriptEffect};
use crate::app::action::Action;
use crate::app::canvas::Canvas;
use crate::app::intent::Intent;
use crate::app::keys::Keymap;
use crate::app::panels::Messages;
use crate::editor::{PlaybackCommand, Simulation};
use crate::script::{Outcome, ScriptLaunch};
use crate::view::{GridLines, Look};

/// The parts of the window that a script can read and change.
pub(in crate::app) struct ScriptTargets<'a> {
    pub simulation: &'a mut Simulation,
    pub canvas: &'a mut Canvas,
    pub look: &'a mut Look,
    pub messages: &'a mut Messages,
    pub keymap: &'a Keymap,
    pub is_full_screen: bool,
}

impl ScriptTargets<'_> {
    /// Those of Golly's options that mean something here.
    fn options(&self) -> BTreeMap<String, i64> {
        let options = [
            ("autofit", self.canvas.navigator.follows.into()),
            ("drawingstate", self.canvas.pen_state().into()),
            ("fullscreen", self.is_full_screen.into()),
            ("hyperspeed", self.simulation.status().is_doubling.into()),
            ("showgrid", (self.look.grid_lines != GridLines::Off).into()),
        ];
        options.map(|(name, value)| (name.to_owned(), value)).into()
    }

    fn set_option(&mut self, name: &str, value: i64) -> Option<Intent> {
        let is_on = value != 0;
        match name {
            "autofit" => self.canvas.navigator.follows = is_on,
            "drawingstate" => self.canvas.draw_with(value as u8),
            "fullscreen" if is_on != self.is_full_screen => return Some(Action::FullScreen.into()),
            "hyperspeed" => self.simulation.send(PlaybackCommand::SetDoubling(is_on)),
            "showgrid" => {
                self.look.grid_lines = if is_on { GridLines::Auto } else { GridLines::Off }
            }
            _ => {}
        }
        None
    }

    fn report(&mut self, outcome: Outcome, last_message: &str, was_error: bool) {
        match outcome {
            Outcome::Failed(reason) => self.messages.error(format!("The script failed: {reason}")),
            Outcome::Stopped => self.messages.notice("The script was stopped"),
            Outcome::Finished if last_message.trim().is_empty() => {}
            Outcome::Finished if was_error => {
                self.messages.error(format!("Script: {last_message}"))
            }
            Outcome::Finished => self.messages.keep_from_script(last_message),
        }
    }
}

pub(in crate::app) struct Scripts {
    /// How every script is started. It names no script itself.
    launch: ScriptLaunch,
    pub running: Option<RunningScript>,
}

impl Scripts {
    pub fn new(launch: ScriptLaunch) -> Self {
        Self { launch, running: None }
    }

    pub fn start(&mut self, script: &Path, targets: ScriptTargets, context: &Context) {
        let script = std::path::absolute(script).unwrap_or(script.into());
        let launch = ScriptLaunch { script, ..self.launch.clone() };
        let options = targets.options();
        targets.messages.prompt = None;
        let running =
            RunningScript::start(launch, options, targets.canvas, targets.simulation, context);
        self.running = Some(running);
    }

    /// Takes the intents that a running script has a use for, and those that would disturb it.
    /// Returns whether the intent has been fully handled.
    pub fn intercept(&mut self, intent: &Intent, messages: &mut Messages) -> bool {
        let Some(script) = &mut self.running else { return false };
        match *intent {
            Intent::Action(Action::Cancel) => script.stop(),
            Intent::ClickForScript(cell, button, modifiers) => {
                script.pass_click(cell, button, modifiers)
            }
            Intent::FileForScript(ref path) => script.answer_with_file(Some(path)),
            Intent::Open(ref path) | Intent::OpenWithCare(ref path) if script.is_listening() => {
                script.pass_events([format!("file {}", path.display())]);
            }
            Intent::Action(action) if action.works_during_script() => return false,
            Intent::AskFileForScript(_) | Intent::ReadClipboardForScript => return false,
            Intent::Notice(_) | Intent::Error(_) | Intent::Restyle(_) => return false,
            Intent::LookAt(_) | Intent::GlideTo(_) => return false,
            Intent::StopExportAndQuit | Intent::QuitAnyway => return false,
            _ => messages.notice("A script is running. Escape stops it"),
        }
        true
    }

    /// Gives this pass's keys to a script that has asked for them, and returns whether one has.
    /// Escape stops it all the same, and the key that quits is never given to it.
    pub fn take_keys(&mut self, context: &Context, keymap: &Keymap) -> bool {
        let Some(script) = self.running.as_mut().filter(|script| script.is_listening()) else {
            return false;
        };
        let events = context.input(|input| input.events.clone());
        if events.iter().any(|event| keymap.action_for(event, false) == Some(Action::Quit)) {
            return false;
        } else if events
            .iter()
            .any(|event| matches!(event, Event::Key { key: Key::Escape, pressed: true, .. }))
        {
            script.stop();
        }
        script.pass_events(key_events(&events));
        true
    }

    /// Serves the running script. Returns what the shell has still to do for it.
    pub fn poll(&mut self, mut targets: ScriptTargets, context: &Context) -> Vec<Intent> {
        let Some(script) = &mut self.running else { return Vec::new() };
        let quits_afterwards = script.quits_afterwards;
        let mut intents = Vec::new();
        for effect in script.poll(targets.simulation, context) {
            match effect {
                ScriptEffect::AskForFile(question) => {
                    intents.push(Intent::AskFileForScript(question))
                }
                ScriptEffect::ReadClipboard => intents.push(Intent::ReadClipboardForScript),
                ScriptEffect::Key(event) => {
                    let action = targets.keymap.action_for(&event, false);
                    intents.extend(
                        action.filter(|action| action.works_during_script()).map(Intent::Action),
                    );
                }
                ScriptEffect::Option(name, value) => {
                    intents.extend(targets.set_option(&name, value))
                }
                ScriptEffect::NewColours => targets.look.overrides_rule_colours = false,
                ScriptEffect::Remark(text) => targets.messages.error(text),
                ScriptEffect::End(outcome, last_message, was_error) => {
                    self.running = None;
                    targets.report(outcome, &last_message, was_error);
                    intents.extend(quits_afterwards.then_some(Action::Quit.into()));
                }
            }
        }
        intents
    }
}
