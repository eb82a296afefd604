//! Keys and the settings that bind them, which need no GPU.

use egui::{Event, Key, Pos2};

use super::{NONE, button, press};
use crate::app::action::{ACTIONS, Action};
use crate::app::keys::Keymap;
use crate::app::platform::InputQueue;
use crate::app::settings::{Settings, SettingsFile};
use crate::view::Mode;

#[test]
fn keys_wait_for_the_focus_to_move() {
    let click = button(Pos2::ZERO, false, NONE);
    let text = |text: &str| Event::Text(text.into());
    let mut events =
        vec![click, press(Key::Num5), text("5"), press(Key::Num1), text("1"), press(Key::Enter)];
    events.extend([press(Key::N), text("n"), press(Key::N), text("n"), press(Key::G)]);
    let mut queue = InputQueue::default();
    let mut next_pass = |is_typing| loop {
        let has_more = queue.admit(&mut events, is_typing);
        if !events.is_empty() {
            return (std::mem::take(&mut events).len(), has_more);
        }
    };
    let passes = [false, true, false, false].map(&mut next_pass);
    assert_eq!(passes, [(1, true), (5, true), (4, true), (1, false)]);
    queue = InputQueue::default();
    events = vec![press(Key::Num5), text("5"), press(Key::Tab)];
    assert!(queue.admit(&mut events, true) && events.len() == 2, "the field gets its text first");
}

#[test]
fn settings_are_kept_and_a_broken_file_is_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("settings.toml");
    let version_1 = "version = 1\npalette = \"paper\"\nown-colours = \"#000000,#ff0000\"\nmode = \"age\"\n\
        text-size = 1.5\nhistory-mib = 9\nsystem-dialogs = false\nrecent-files = [\"a.rle\"]\n\
        [window]\nwidth = 900\nheight = 700\nmaximised = true\n[keys]\nstep = [\"Space\", \"Ctrl+Right\"]\n";
    std::fs::write(&path, version_1).unwrap();
    let (mut file, mut settings, problem) = SettingsFile::load(path.clone());
    assert_eq!(problem, None);
    assert_eq!(settings.palette.name(), Some("paper"));
    assert_eq!(settings.mode, Mode::Age);
    assert_eq!(settings.window.width, 900);
    let keymap = Keymap::new(&settings.keys);
    assert_eq!(keymap.keys_of(Action::Step).len(), 2);
    assert_eq!(keymap.keys_of(Action::RunOrPause), ["Enter"]);
    settings.mode = Mode::Trails;
    file.store(&settings).unwrap();
    assert_eq!(SettingsFile::load(path.clone()).1, settings);

    let (mut other_window, mut theirs, _) = SettingsFile::load(path.clone());
    theirs.history_mib = 77;
    other_window.store(&theirs).unwrap();
    settings.mode = Mode::Plain;
    theirs.mode = Mode::Plain;
    file.store(&settings).unwrap();
    assert_eq!(SettingsFile::load(path.clone()).1, theirs, "the changes of both are kept");
    assert!(Settings::parse("[keys]\nstep = [\"shift+ctrl+right\", \"Ctrl++\", \"f5\"]").is_ok());

    for (text, reason) in [
        ("mode = ", "line 1"),
        ("\npalette = \"plaid\"", "line 2: the palettes are"),
        ("[keys]\nstep = [\"Hyper+Q\"]", "not a key"),
        ("text-size = nan", "text-size"),
        ("version = 2\nnovelty = 1", "newer"),
    ] {
        std::fs::write(&path, text).unwrap();
        let (mut file, defaults, problem) = SettingsFile::load(path.clone());
        assert!(problem.as_ref().is_some_and(|problem| problem.contains(reason)), "{problem:?}");
        assert_eq!(defaults, Settings::default());
        file.store(&settings).unwrap();
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}

#[test]
fn on_a_mac_no_action_loses_a_key_or_has_one_that_the_system_reserves() {
    let reserved = ["Space", "Tab", "H", "M", "W", "`", "Shift+3", "Shift+4", "Shift+5", "Shift+Q"];
    let keymap = Keymap::for_system(&Default::default(), true);
    for action in ACTIONS {
        let keys = keymap.keys_of(action.action);
        assert_eq!(keys.len(), action.keys.len(), "{}", action.label);
        for key in keys {
            let with_command = key.strip_prefix("Ctrl+").or(key.strip_prefix("Cmd+"));
            let is_taken = with_command.is_some_and(|rest| reserved.contains(&rest))
                || ["F11", "F12"].contains(&&*key);
            assert!(!is_taken, "{key}");
        }
    }
}

#[test]
fn every_action_has_its_own_keys_and_the_manual_lists_them() {
    let manual = include_str!("../../../docs/window.md");
    let keymap = Keymap::for_system(&Default::default(), false);
    for action in ACTIONS {
        let bound = keymap.keys_of(action.action);
        assert_eq!(bound.len(), action.keys.len(), "{} shares a key", action.label);
        let keys: Vec<String> = action.keys.iter().map(|key| format!("`{key}`")).collect();
        let name = serde_json::to_string(&action.action).unwrap().replace('"', "`");
        let row = format!("| {} | {} | {name} |", keys.join(" "), action.about);
        assert!(manual.contains(&row), "docs/window.md lacks the row\n{row}");
    }
    let (_, tables) = manual.split_once("## Keys").unwrap();
    let rows = tables.lines().filter(|line| line.starts_with("| `") && line.ends_with("` |"));
    assert_eq!(rows.count(), ACTIONS.len());
}
