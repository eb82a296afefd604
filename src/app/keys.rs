//! The key map: parses shortcuts such as `Ctrl+Z`, and finds the action for a key event.

use std::collections::BTreeMap;

use egui::{Event, Key};

use super::action::{ACTIONS, Action};

/// The default keys that macOS reserves, each with its replacement there. Cmd+Space is Spotlight,
/// Cmd+Tab and Cmd+W are for windows, F11 shows the desktop, and F12 changes the volume.
const MAC_REPLACEMENTS: [(&str, &str); 5] = [
    ("Ctrl+Space", "Alt+Space"),
    ("Ctrl+Tab", "Ctrl+Alt+Right"),
    ("Ctrl+W", "Ctrl+Shift+W"),
    ("F11", "Ctrl+Shift+F"),
    ("F12", "Ctrl+Shift+P"),
];
const MODIFIERS: [&str; 3] = ["Ctrl", "Alt", "Shift"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trigger {
    /// A digit or punctuation. It matches the character typed, whichever keys a layout needs.
    Character(char),
    /// `command` is Ctrl, or Cmd on a Mac.
    Key { key: Key, command: bool, shift: bool, alt: bool },
}

/// A key as the settings write it, such as `Ctrl+Shift+Z` or `]`.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(try_from = "String", into = "String")]
pub(super) struct Shortcut {
    text: String,
    trigger: Trigger,
}

impl TryFrom<String> for Shortcut {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        if let [c] = text.chars().collect::<Vec<_>>()[..]
            && !c.is_ascii_alphabetic()
        {
            return Ok(Self { text, trigger: Trigger::Character(c) });
        }
        let mut rest = text.as_str();
        let mut held = [false; 3];
        while let Some((word, after)) = rest.split_once('+')
            && let Some(index) = MODIFIERS.iter().position(|name| name.eq_ignore_ascii_case(word))
        {
            rest = after;
            held[index] = true;
        }
        let in_any_case = Key::ALL.iter().find(|key| key.name().eq_ignore_ascii_case(rest));
        let key = Key::from_name(rest).or(in_any_case.copied()).ok_or_else(|| {
            format!("{text:?} is not a key such as N, F5, ] or Ctrl+Alt+Shift+Left")
        })?;
        let [command, alt, shift] = held;
        Ok(Self { text, trigger: Trigger::Key { key, command, shift, alt } })
    }
}

impl From<Shortcut> for String {
    fn from(shortcut: Shortcut) -> Self {
        shortcut.text
    }
}

pub(super) struct Keymap(Vec<(Action, Shortcut)>);

impl Keymap {
    /// The user's `custom` keys, and the default keys of the other actions unless they are taken.
    pub fn new(custom: &BTreeMap<Action, Vec<Shortcut>>) -> Self {
        Self::for_system(custom, cfg!(target_os = "macos"))
    }

    pub fn for_system(custom: &BTreeMap<Action, Vec<Shortcut>>, is_mac: bool) -> Self {
        let mut keys = Vec::new();
        for (&action, shortcuts) in custom {
            keys.extend(shortcuts.iter().map(|key| (action, key.clone())));
        }
        for default in ACTIONS.iter().filter(|default| !custom.contains_key(&default.action)) {
            for &key in default.keys {
                let on_mac =
                    MAC_REPLACEMENTS.iter().find(|(reserved, _)| is_mac && *reserved == key);
                let key = on_mac.map_or(key, |(_, replacement)| replacement);
                let key = Shortcut::try_from(key.to_owned()).expect("the default keys are valid");
                if keys.iter().all(|(_, taken)| taken.trigger != key.trigger) {
                    keys.push((default.action, key));
                }
            }
        }
        Self(keys)
    }

    /// An action's keys, as they are shown to the user.
    pub fn keys_of(&self, action: Action) -> Vec<String> {
        let command = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
        let bindings = self.0.iter().filter(|(bound, _)| *bound == action);
        bindings.map(|(_, key)| key.text.replace("Ctrl+", command)).collect()
    }

    /// The action that an event triggers. A text event does not say whether it comes from a held
    /// key repeating, so the caller passes that as `is_held`.
    pub fn action_for(&self, event: &Event, is_held: bool) -> Option<Action> {
        let (trigger, is_repeat) = match *event {
            Event::Cut => return Some(Action::Cut),
            Event::Copy => return Some(Action::Copy),
            Event::Text(ref text) => (Trigger::Character(text.chars().next()?), is_held),
            Event::Key { key, pressed: true, repeat, modifiers, .. } => {
                let egui::Modifiers { command, shift, alt, .. } = modifiers;
                (Trigger::Key { key, command, shift, alt }, repeat)
            }
            _ => return None,
        };
        let &(action, _) = self.0.iter().find(|(_, key)| key.trigger == trigger)?;
        (!is_repeat || action.repeats()).then_some(action)
    }
}
