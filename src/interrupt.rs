//! Ctrl+C and termination signals.

use std::time::{Duration, Instant};

/// The exit status after an interrupt, as shells have it: 128 plus the number of SIGINT.
pub(crate) const INTERRUPTED: u8 = 130;
/// A signal this soon after the first counts as the same request. `timeout`, for one, sends two.
const REPEAT_WINDOW: Duration = Duration::from_secs(1);

/// From now on, a first signal calls `stop`, and a second ends the program without waiting.
pub(crate) fn on_interrupt(stop: impl Fn() + Send + 'static) -> Result<(), ctrlc::Error> {
    let mut first: Option<Instant> = None;
    ctrlc::set_handler(move || {
        if first.get_or_insert_with(Instant::now).elapsed() > REPEAT_WINDOW {
            std::process::exit(INTERRUPTED.into());
        }
        stop();
    })
}
