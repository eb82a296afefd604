//! Deals input out to egui's passes.

use egui::{Event, Key};

/// A dialog takes so many passes to find its size and give its field the focus. One that has closed
/// catches presses for one more.
const SETTLING_PASSES: u8 = 2;

/// Holds keys and presses back until the controls have settled after whatever may have moved the focus.
///
/// egui takes all of a pass's keys to one place. After a slow frame, the `5` that was typed into a
/// field just clicked would otherwise be taken for a shortcut, and fill the grid. Passes are cheap, and
/// a frame has as many as its input needs.
#[derive(Default)]
pub(in crate::app) struct InputQueue {
    waiting: Vec<Event>,
    passes_to_settle: u8,
    /// Each key that is down: its place on the keyboard, and what it was pressed as.
    held: Vec<(Key, Key)>,
}

#[derive(Clone, Copy, PartialEq)]
enum FocusMove {
    Click,
    /// The next keys are for its ghost.
    Paste,
    Key(Key),
}

impl InputQueue {
    /// A key that went down as `}` comes up as `]` if Shift was let go first. egui would then take
    /// `}` for held, and every later press for a repeat. So each is released as what it was pressed as.
    fn push(&mut self, event: Event) {
        if let Event::Key { key, physical_key: Some(place), pressed, modifiers, .. } = event {
            let physical_key = Some(place);
            let earlier = self.held.extract_if(.., |held| held.0 == place);
            let release = |(_, key)| Event::Key {
                key,
                physical_key,
                pressed: false,
                repeat: false,
                modifiers,
            };
            self.waiting.extend(earlier.filter(|held| held.1 != key).map(release));
            self.held.extend(pressed.then_some((place, key)));
        }
        self.waiting.push(event);
    }

    /// Leaves in `events` those for this pass. True if more wait for the next.
    pub fn admit(&mut self, events: &mut Vec<Event>, is_typing: bool) -> bool {
        events.drain(..).for_each(|event| self.push(event));
        let is_settling = self.passes_to_settle > 0;
        let mut focus_move = None;
        let mut has_typed = false;
        let must_wait = |event: &Event| {
            let is_in_flux = is_settling || focus_move.is_some();
            let (waits, moves) = match *event {
                // A field that loses the focus would lose this pass's text with it.
                Event::Key { key: Key::Tab, pressed: true, .. } if has_typed => (true, None),
                Event::PointerButton { pressed: true, .. } => (has_typed || is_in_flux, None),
                Event::PointerButton { pressed: false, .. } => (false, Some(FocusMove::Click)),
                // Text goes with the key that typed it.
                Event::Text(_) => {
                    (is_in_flux && !matches!(focus_move, Some(FocusMove::Key(_))), None)
                }
                Event::Paste(_) => (is_in_flux, (!is_typing).then_some(FocusMove::Paste)),
                Event::Key { key, pressed: true, .. } => {
                    let moves = !is_typing || matches!(key, Key::Enter | Key::Tab | Key::Escape);
                    let own = FocusMove::Key(key);
                    (is_in_flux && focus_move != Some(own), moves.then_some(own))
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
        let mut events = vec![Event::Key {
            key,
            physical_key,
            pressed,
            repeat: false,
            modifiers: egui::Modifiers::NONE,
        }];
        queue.admit(&mut events, false);
        let mut output = context.run_ui(egui::RawInput { events, ..Default::default() }, |_| {});
        output.textures_delta.clear();
        assert_eq!(context.input(|input| input.key_down(Key::CloseCurlyBracket)), pressed);
    }
}
