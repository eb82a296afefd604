//! Deals input out to egui's passes.

use egui::{Event, Key};

/// Holds keys and presses back after whatever may have moved the focus.
///
/// egui takes all of a pass's keys to one place. After a slow frame, the `5` that was typed into a
/// field just clicked would otherwise be taken for a shortcut, and fill the grid. Passes are cheap, and
/// a frame has as many as its input needs.
#[derive(Default)]
pub(in crate::app) struct InputQueue {
    waiting: Vec<Event>,
    /// The last pass may have closed a dialog or a menu, which would still catch a press in this one.
    has_just_moved: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum FocusMove {
    Click,
    Key(Key),
}

impl InputQueue {
    /// Leaves in `events` those for this pass. True if more wait for the next.
    pub fn admit(&mut self, events: &mut Vec<Event>, is_typing: bool) -> bool {
        self.waiting.append(events);
        let (mut focus_move, mut has_typed) = (None, false);
        let must_wait = |event: &Event| match *event {
            // A field that loses the focus would lose this pass's text with it.
            Event::Key { key: Key::Tab, pressed: true, .. } if has_typed => true,
            Event::PointerButton { pressed: true, .. } => {
                has_typed || focus_move.is_some() || self.has_just_moved
            }
            Event::PointerButton { pressed: false, .. } => {
                focus_move = Some(FocusMove::Click);
                false
            }
            Event::Text(_) | Event::Paste(_) => {
                has_typed = is_typing;
                focus_move == Some(FocusMove::Click)
            }
            Event::Key { key, pressed: true, .. } => {
                let follows_another =
                    focus_move.is_some_and(|focus_move| focus_move != FocusMove::Key(key));
                if !is_typing || matches!(key, Key::Enter | Key::Tab | Key::Escape) {
                    focus_move = Some(FocusMove::Key(key));
                }
                follows_another
            }
            _ => false,
        };
        let admitted = self.waiting.iter().position(must_wait).unwrap_or(self.waiting.len());
        events.extend(self.waiting.drain(..admitted));
        self.has_just_moved = focus_move.is_some();
        !self.waiting.is_empty()
    }
}
