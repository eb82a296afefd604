//! Turns key events into intents, leaving out the events that belong to a widget.

use egui::text_selection::LabelSelectionState;
use egui::{Context, Event, Key};

use super::action::Action;
use super::intent::Intent;
use super::keys::Keymap;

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

/// The intents of the keys in this pass of egui, in order.
///
/// `awaits_desktop` means that the desktop's file dialog has been asked for. It is slow to take the
/// focus, so keys that arrive meanwhile are meant for it and mostly do nothing here.
pub(super) fn shortcuts(
    context: &Context,
    keymap: &Keymap,
    is_pasting: bool,
    awaits_desktop: bool,
) -> Vec<Intent> {
    let mut is_held = false;
    let intent = |event: Event| {
        if let Event::Key { repeat, .. } = event {
            is_held = repeat;
        }
        let action = keymap.action_for(&event, is_held);
        match event {
            _ if is_for_widget(context, &event, action) => None,
            _ if awaits_desktop && !action.is_some_and(Action::works_anywhere) => {
                action.map(|_| Intent::Notice("A file dialog is open".into()))
            }
            Event::Paste(text) => Some(Intent::Paste(Some(text))),
            Event::PasteImage(_) => Some(Intent::Paste(None)),
            Event::Key { key: Key::Enter, .. }
                if is_pasting && action == Some(Action::RunOrPause) =>
            {
                Some(Action::Place.into())
            }
            _ if is_pasting => action.map(|action| action.while_pasting().into()),
            _ => action.map(Intent::Action),
        }
    };
    context.input(|input| input.events.clone()).into_iter().filter_map(intent).collect()
}
