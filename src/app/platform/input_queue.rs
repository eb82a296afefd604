//! Spreads the input of one frame over several passes of egui.

use egui::{Event, Key};

/// The number of passes that a dialog needs to find its size and give its field the focus. A dialog
/// that has closed still catches presses for one more pass.
const SETTLING_PASSES: u8 = 2;

/// Holds back keys and presses after any event that may move the focus, until the controls settle.
///
/// egui sends all the keys of one pass to the same widget. After a slow frame, a `5` typed into a
/// field that was just clicked would be taken for a shortcut, and fill the grid. Passes are cheap,
/// so a frame runs as many as its input needs.
#[derive(Default)]
pub(in crate::app) struct InputQueue {
    waiting: Vec<Event>,
    passes_to_settle: u8,
    /// Each key that is down: the physical key, and the logical key that it was pressed as.
    held: Vec<(Key, Key)>,
}

/// An event that may change where the next keys go.
#[derive(Clone, Copy, PartialEq)]
enum FocusMove {
    Click,
    /// A paste onto the grid, after which keys are for the ghost.
    Paste,
    Key(Key),
}

impl InputQueue {
    /// Queues an event. A key that went down as `}` comes up as `]` if Shift was released first.
    /// egui would then think that `}` is still held, and take every later press for a repeat. So a
    /// release is added for the logical key that was pressed.
    fn push(&mut self, event: Event) {
        if let Event::Key { key, physical_key: Some(physical), pressed, modifiers, .. } = event {
            let physical_key = Some(physical);
            let release =
                |key| Event::Key { key, physical_key, pressed: false, repeat: false, modifiers };
            for (_, pressed_as) in self.held.extract_if(.., |(held, _)| *held == physical) {
                self.waiting.extend((pressed_as != key).then(|| release(pressed_as)));
            }
            self.held.extend(pressed.then_some((physical, key)));
        }
        self.waiting.push(event);
    }

    /// Queues `events`, and refills it with the events for this pass. Returns whether more wait.
    pub fn admit(&mut self, events: &mut Vec<Event>, is_typing: bool) -> bool {
        events.drain(..).for_each(|event| self.push(event));
        let is_settling = self.passes_to_settle > 0;
        let mut focus_move = None;
        let mut has_typed = false;
        let must_wait = |event: &Event| {
            let is_unsettled = is_settling || focus_move.is_some();
            let (waits, moves) = match *event {
                // A field that loses the focus would lose this pass's text with it.
                Event::Key { key: Key::Tab, pressed: true, .. } if has_typed => (true, None),
                Event::PointerButton { pressed: true, .. } => (has_typed || is_unsettled, None),
                Event::PointerButton { pressed: false, .. } => (false, Some(FocusMove::Click)),
                // Text goes with the key that typed it.
                Event::Text(_) => {
                    (is_unsettled && !matches!(focus_move, Some(FocusMove::Key(_))), None)
                }
                Event::Paste(_) => (is_unsettled, (!is_typing).then_some(FocusMove::Paste)),
                Event::Key { key, pressed: true, .. } => {
                    let moves = !is_typing || matches!(key, Key::Enter | Key::Tab | Key::Escape);
                    let own = FocusMove::Key(key);
                    (is_unsettled && focus_move != Some(own), moves.then_some(own))
                }
                _ => (false, None),
            };
            if !waits {
                focus_move = moves.or(focus_move);
                has_typed |= is_typing && matches!(event, Event::Text(_) | Event::Paste(_));
            }
            waits
        };
        let admitted = self.waiting.iter().position(must_wait).unwrap_or(self.waiting.len());
        events.extend(self.waiting.drain(..admitted));
        self.passes_to_settle = match focus_move {
            Some(_) => SETTLING_PASSES,
            None => self.passes_to_settle.saturating_sub(1),
        };
        !self.waiting.is_empty()
    }
}

#[cfg(test)]
#[test]
fn a_key_is_released_even_if_shift_is_let_go_first() {
    let context = egui::Context::default();
    let mut queue = InputQueue::default();
    for (key, pressed) in [(Key::CloseCurlyBracket, true), (Key::CloseBracket, false)] {
        let physical_key = Some(Key::CloseBracket);
        let modifiers = egui::Modifiers::NONE;
        let mut events = vec![Event::Key { key, physical_key, pressed, repeat: false, modifiers }];
        queue.admit(&mut events, false);
        let mut output = context.run_ui(egui::RawInput { events, ..Default::default() }, |_| {});
        output.textures_delta.clear();
        assert_eq!(context.input(|input| input.key_down(Key::CloseCurlyBracket)), pressed);
    }
}
