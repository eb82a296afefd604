//! Keys, the clipboard and dropped files, on their way to becoming actions.

use egui::text_selection::LabelSelectionState;
use egui::{Context, Event, Key};

use super::action::Action;
use super::shell::Shell;
use crate::editor::Command;

/// Holds keys back for a frame after whatever may have moved the focus.
///
/// egui takes all of a frame's keys to one place. After a slow frame, the `5` that was typed into a
/// field just clicked would otherwise be taken for a shortcut, and fill the grid.
#[derive(Default)]
pub(super) struct Turnstile {
    waiting: Vec<Event>,
}

#[derive(Clone, Copy, PartialEq)]
enum Mover {
    Click,
    Key(Key),
}

impl Turnstile {
    /// Leaves in `events` those for this frame. True if more wait for the next.
    pub fn admit(&mut self, events: &mut Vec<Event>, is_typing: bool) -> bool {
        self.waiting.append(events);
        let (mut mover, mut has_typed) = (None, false);
        let must_wait = |event: &Event| match *event {
            // A field that loses the focus would lose this frame's text with it.
            Event::Key { key: Key::Tab, pressed: true, .. }
            | Event::PointerButton { pressed: true, .. }
                if has_typed =>
            {
                true
            }
            Event::PointerButton { pressed: false, .. } => {
                mover = Some(Mover::Click);
                false
            }
            Event::Text(_) | Event::Paste(_) => {
                has_typed = is_typing;
                mover == Some(Mover::Click)
            }
            Event::Key { key, pressed: true, .. } => {
                let follows_another = mover.is_some_and(|mover| mover != Mover::Key(key));
                if !is_typing || matches!(key, Key::Enter | Key::Tab | Key::Escape) {
                    mover = Some(Mover::Key(key));
                }
                follows_another
            }
            _ => false,
        };
        let admitted = self.waiting.iter().position(must_wait).unwrap_or(self.waiting.len());
        events.extend(self.waiting.drain(..admitted));
        !self.waiting.is_empty()
    }
}

/// Whether the event is for the widget that has the focus, and so is no shortcut.
fn is_for_widget(context: &Context, event: &Event, action: Option<Action>) -> bool {
    use Key::{ArrowDown, ArrowLeft, ArrowRight, ArrowUp, Enter, Space};
    let is_typing = context.text_edit_focused();
    match event {
        Event::Key { modifiers, .. } if is_typing => {
            !modifiers.command || !action.is_some_and(Action::works_anywhere)
        }
        _ if is_typing => true,
        Event::Key {
            key: Space | Enter | ArrowLeft | ArrowRight | ArrowUp | ArrowDown, ..
        } => context.egui_wants_keyboard_input(),
        Event::Copy => context.plugin::<LabelSelectionState>().lock().has_selection(),
        _ => false,
    }
}

impl Shell {
    pub(super) fn read_keys(&mut self, context: &Context) {
        let (events, dropped) = context.input(|input| {
            (
                input.events.clone(),
                input.raw.dropped_files.first().map(|file| file.path().to_owned()),
            )
        });
        dropped.into_iter().for_each(|path| self.open(path));
        if events.iter().any(|event| self.closes_help(event)) {
            return self.panels.dialog = None;
        } else if self.has_dialog() {
            return;
        }
        let mut is_held = false;
        for event in events {
            if let Event::Key { repeat, .. } = event {
                is_held = repeat;
            }
            let action = self.keymap.action_for(&event, is_held);
            match event {
                _ if is_for_widget(context, &event, action) => {}
                // These are meant for the desktop's dialog, which is slow to take the focus.
                _ if self.files.awaits_desktop() && !action.is_some_and(Action::works_anywhere) => {
                    action.iter().for_each(|_| self.messages.notice("A file dialog is open"));
                }
                Event::Paste(text) => self.use_clipboard(Some(text), Command::Paste),
                Event::PasteImage(_) => self.use_clipboard(None, Command::Paste),
                // Done at once, so that a click later in the same frame finds the game paused.
                _ => action.into_iter().for_each(|action| self.act(action, context)),
            }
            if self.has_dialog() {
                // The letter that opened a dialog is not for its text field.
                return context.input_mut(|input| {
                    input.events.retain(|event| !matches!(event, Event::Text(_)))
                });
            }
        }
    }

    pub(super) fn has_dialog(&self) -> bool {
        self.files.is_asking() || self.panels.dialog.is_some()
    }

    pub(super) fn use_clipboard(&mut self, text: Option<String>, command: fn(String) -> Command) {
        match text.filter(|text| !text.trim().is_empty()) {
            Some(text) => self.editor.handle(command(text)),
            None => self.messages.notice("There is no text on the clipboard"),
        }
    }
}
