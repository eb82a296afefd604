//! Commands that read the user's clicks and keys.

use std::time::{Duration, Instant};

use crate::script::error::{Result, fail};
use crate::script::session::Session;

/// A script that asks for events for this long, and changes no cell, is taken to be waiting.
const PATIENCE: Duration = Duration::from_secs(3);

/// Golly's older commands give these keys as single characters.
const KEY_CODES: [(&str, char); 8] = [
    ("space", ' '),
    ("delete", '\x08'),
    ("tab", '\t'),
    ("return", '\r'),
    ("left", '\x1c'),
    ("right", '\x1d'),
    ("up", '\x1e'),
    ("down", '\x1f'),
];

/// The next click or key, or an empty string. If the script `is_listening` no more, the window
/// handles them again.
pub(super) fn next(session: &mut Session, is_listening: bool) -> Result<String> {
    session.input.is_listening = is_listening;
    session.poll_input();
    if !is_listening {
        session.input.events.clear();
    } else if !session.host.has_window() {
        remark_on_waiting(session);
    }
    Ok(session.input.events.pop_front().unwrap_or_default())
}

fn remark_on_waiting(session: &mut Session) {
    let revision = session.cells().0.revision();
    session.input.waiting_since.take_if(|&mut (_, earlier)| earlier != revision);
    let (since, _) = session.input.waiting_since.get_or_insert_with(|| (Instant::now(), revision));
    if since.elapsed() > PATIENCE {
        session.remark_once(
            "the script seems to be waiting for a click or a key, which only the window can give; Ctrl+C ends it",
        );
    }
}

pub(super) fn pass_back(session: &mut Session, event: String) -> Result {
    match event.split(' ').next().unwrap_or_default() {
        "key" => session.host.handle_event(event),
        // The window pans and zooms by itself, and a click that is passed back must not edit.
        "" | "click" | "kup" | "mup" | "zoomin" | "zoomout" | "file" => {}
        "oclick" | "ozoomin" | "ozoomout" => {}
        _ => return fail(format!("{event:?} is no event")),
    }
    Ok(())
}

pub(super) fn next_key(session: &mut Session) -> Result<String> {
    let event = next(session, true)?;
    let ["key", name, modifiers] = event.split(' ').collect::<Vec<_>>()[..] else {
        return Ok(String::new());
    };
    Ok(match KEY_CODES.iter().find(|&&(known, _)| known == name) {
        Some((_, code)) => code.to_string(),
        None if name.len() > 1 => String::new(),
        None if modifiers == "shift" => name.to_uppercase(),
        None => name.into(),
    })
}

pub(super) fn pass_key_back(session: &mut Session, key: String) -> Result {
    let Some(code) = key.chars().next() else { return Ok(()) };
    let name = KEY_CODES.iter().find(|&&(_, known)| known == code);
    let name = name.map_or(code.to_ascii_lowercase().to_string(), |&(name, _)| name.into());
    let modifiers = if code.is_ascii_uppercase() { "shift" } else { "none" };
    pass_back(session, format!("key {name} {modifiers}"))
}

pub(super) fn pointer(session: &mut Session) -> Result<String> {
    session.poll_input();
    let grid = session.cells().0.grid();
    let cell = session.input.pointer.filter(|&cell| grid.contains(cell));
    Ok(cell.map(|cell| format!("{} {}", cell.x, cell.y)).unwrap_or_default())
}
