//! Hides the controls in full screen while the pointer is at rest.

use std::time::Duration;

use egui::{Context, Event};

/// How long the controls stay after the pointer has moved.
const LINGER_SECONDS: f64 = 2.0;

#[derive(Default)]
pub(super) struct FullScreen {
    pub is_on: bool,
    /// The time at which the controls hide, in seconds on egui's clock.
    shown_until: f64,
}

impl FullScreen {
    /// Shows the controls for a while.
    pub fn wake(&mut self, context: &Context) {
        self.shown_until = context.time() + LINGER_SECONDS;
    }

    /// Whether to show the controls in this pass of egui. They stay while they are `in_use`.
    pub fn shows_controls(&mut self, context: &Context, in_use: bool) -> bool {
        let is_pointer =
            |event: &Event| matches!(event, Event::PointerMoved(_) | Event::PointerButton { .. });
        if !self.is_on {
            self.shown_until = 0.0;
            return true;
        } else if in_use || context.input(|input| input.events.iter().any(is_pointer)) {
            self.wake(context);
        }
        let left = Duration::try_from_secs_f64(self.shown_until - context.time()).ok();
        let left = left.filter(|left| !left.is_zero());
        left.inspect(|&left| context.request_repaint_after(left)).is_some()
    }
}
