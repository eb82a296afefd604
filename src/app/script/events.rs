//! Translates clicks and keys between egui's events and Golly's words for them.

use egui::{Event, Key, Modifiers, PointerButton};

use crate::geometry::Point;

/// The keys that have a word for a name. The letters and the function keys have egui's names.
const NAMED_KEYS: [(Key, &str); 14] = [
    (Key::Space, "space"),
    (Key::Home, "home"),
    (Key::End, "end"),
    (Key::PageUp, "pageup"),
    (Key::PageDown, "pagedown"),
    (Key::Insert, "insert"),
    (Key::Delete, "delete"),
    (Key::Backspace, "delete"),
    (Key::Tab, "tab"),
    (Key::Enter, "return"),
    (Key::ArrowLeft, "left"),
    (Key::ArrowRight, "right"),
    (Key::ArrowUp, "up"),
    (Key::ArrowDown, "down"),
];

fn modifier_words(modifiers: Modifiers) -> String {
    let Modifiers { alt, mac_cmd, ctrl, shift, .. } = modifiers;
    let held = [(alt, "alt"), (mac_cmd, "cmd"), (ctrl, "ctrl"), (shift, "shift")];
    let words: String =
        held.into_iter().filter(|&(is_held, _)| is_held).map(|(_, word)| word).collect();
    if words.is_empty() { "none".into() } else { words }
}

fn name_of(key: Key) -> Option<String> {
    if let Some((_, name)) = NAMED_KEYS.iter().find(|&&(named, _)| named == key) {
        return Some((*name).into());
    }
    let symbol = if key == Key::Minus { "-" } else { key.symbol_or_name() };
    let is_function_key =
        symbol.strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok());
    (symbol.len() == 1 || is_function_key).then(|| symbol.to_lowercase())
}

fn is_symbol(name: &str) -> bool {
    matches!(name.as_bytes(), [byte] if byte.is_ascii_graphic() && !byte.is_ascii_alphabetic())
}

/// Golly's words for a key event. A digit or a punctuation mark is taken from the text that it
/// types, whichever keys the layout needs for that.
fn key_event(event: &Event, command: Modifiers) -> Option<String> {
    let (name, modifiers) = match *event {
        Event::Text(ref text) if is_symbol(text) => (text.clone(), Modifiers::NONE),
        Event::Key { key, pressed: false, .. } => return Some(format!("kup {}", name_of(key)?)),
        Event::Key { key, modifiers, .. } => {
            let types_text = !(modifiers.ctrl || modifiers.mac_cmd);
            (name_of(key).filter(|name| !(types_text && is_symbol(name)))?, modifiers)
        }
        Event::Cut => ("x".into(), command),
        Event::Copy => ("c".into(), command),
        Event::Paste(_) => ("v".into(), command),
        _ => return None,
    };
    Some(format!("key {name} {}", modifier_words(modifiers)))
}

pub(super) fn key_events(events: &[Event]) -> Vec<String> {
    let command = if cfg!(target_os = "macos") { Modifiers::MAC_CMD } else { Modifiers::CTRL };
    events.iter().filter_map(|event| key_event(event, command)).collect()
}

/// Golly's words for a press on a `cell`, or without one for a release.
pub(super) fn click_event(
    cell: Option<Point>,
    button: PointerButton,
    modifiers: Modifiers,
) -> Option<String> {
    let button = match button {
        PointerButton::Primary => "left",
        PointerButton::Middle => "middle",
        PointerButton::Secondary => "right",
        PointerButton::Extra1 | PointerButton::Extra2 => return None,
    };
    Some(match cell {
        Some(Point { x, y }) => format!("click {x} {y} {button} {}", modifier_words(modifiers)),
        None => format!("mup {button}"),
    })
}

/// The event of egui's that a script means by `key NAME MODIFIERS`.
pub(super) fn parse_key_event(text: &str) -> Option<Event> {
    let ["key", name, held] = text.split(' ').collect::<Vec<_>>()[..] else { return None };
    if is_symbol(name) && held == "none" {
        return Some(Event::Text(name.into()));
    }
    let key = Key::ALL.iter().copied().find(|&key| name_of(key).as_deref() == Some(name))?;
    let modifiers = Modifiers {
        alt: held.contains("alt"),
        shift: held.contains("shift"),
        command: held.contains("cmd") || held.contains("ctrl"),
        ..Modifiers::NONE
    };
    Some(Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers })
}

#[cfg(test)]
#[test]
fn keys_become_gollys_words_and_come_back() {
    let key = |key, pressed, modifiers| Event::Key {
        key,
        physical_key: None,
        pressed,
        repeat: false,
        modifiers,
    };
    let typed = [
        key(Key::M, true, Modifiers::SHIFT),
        Event::Text("M".into()),
        key(Key::Num1, true, Modifiers::SHIFT),
        Event::Text("!".into()),
        key(Key::Comma, true, Modifiers::CTRL | Modifiers::ALT),
        key(Key::F11, true, Modifiers::NONE),
        key(Key::ArrowLeft, false, Modifiers::NONE),
        key(Key::Escape, true, Modifiers::NONE),
    ];
    let words = ["key m shift", "key ! none", "key , altctrl", "key f11 none", "kup left"];
    assert_eq!(key_events(&typed), words);
    let back = [words[0], words[1], words[3]].map(|text| parse_key_event(text).unwrap());
    assert_eq!(back, [0, 3, 5].map(|index| typed[index].clone()));
}
