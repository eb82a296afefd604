//! Which keys do which actions.

use std::collections::BTreeMap;

use egui::{Event, Key};

use super::action::{ACTIONS, Action};

/// The usual keys that macOS keeps for itself, and those that take their place there. Cmd+Space is
/// Spotlight's, Cmd+Tab and Cmd+W are for windows, F11 shows the desktop, and F12 is the volume's.
const ON_A_MAC: [(&str, &str); 5] = [
    ("Ctrl+Space", "Alt+Space"),
    ("Ctrl+Tab", "Ctrl+Alt+Right"),
    ("Ctrl+W", "Ctrl+Shift+W"),
    ("F11", "Ctrl+Shift+F"),
    ("F12", "Ctrl+Shift+P"),
];
const MODIFIERS: [&str; 3] = ["Ctrl", "Alt", "Shift"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Trigger {
    /// Punctuation goes by the character that is typed, whichever keys a layout needs for it.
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
    /// The usual keys, less those that the user's `own` replace or take away.
    pub fn new(own: &BTreeMap<Action, Vec<Shortcut>>) -> Self {
        Self::for_system(own, cfg!(target_os = "macos"))
    }

    pub fn for_system(own: &BTreeMap<Action, Vec<Shortcut>>, is_mac: bool) -> Self {
        let mut keys: Vec<_> = own
            .iter()
            .flat_map(|(&action, keys)| keys.iter().map(move |key| (action, key.clone())))
            .collect();
        for usual in ACTIONS.iter().filter(|usual| !own.contains_key(&usual.action)) {
            for &key in usual.keys {
                let instead = ON_A_MAC.iter().find(|(taken, _)| is_mac && *taken == key);
                let key = instead.map_or(key, |(_, free)| free);
                let key = Shortcut::try_from(key.to_owned()).expect("the usual keys are valid");
                if keys.iter().all(|(_, taken)| taken.trigger != key.trigger) {
                    keys.push((usual.action, key));
                }
            }
        }
        Self(keys)
    }

    /// An action's keys, for showing.
    pub fn keys_of(&self, action: Action) -> Vec<String> {
        let command = if cfg!(target_os = "macos") { "Cmd+" } else { "Ctrl+" };
        self.0
            .iter()
            .filter(|binding| binding.0 == action)
            .map(|(_, key)| key.text.replace("Ctrl+", command))
            .collect()
    }

    /// Text does not say whether its key is being held, so the caller does.
    pub fn action_for(&self, event: &Event, is_held: bool) -> Option<Action> {
        let (trigger, is_repeat) = match *event {
            Event::Cut => return Some(Action::Cut),
            Event::Copy => return Some(Action::Copy),
            Event::Text(ref text) => (Trigger::Character(text.chars().next()?), is_held),
            Event::Key { key, pressed: true, repeat, modifiers, .. } => (
                Trigger::Key {
                    key,
                    command: modifiers.command,
                    shift: modifiers.shift,
                    alt: modifiers.alt,
                },
                repeat,
            ),
            _ => return None,
        };
        let action = self.0.iter().find(|(_, key)| key.trigger == trigger)?.0;
        (!is_repeat || action.repeats()).then_some(action)
    }
}
