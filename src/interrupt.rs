//! Ctrl+C and termination signals.

use std::time::{Duration, Instant};

/// The exit status after one.
pub(crate) const INTERRUPTED: u8 = 130;
/// A signal this soon after the first is the same request: `timeout`, for one, sends two.
const ECHO: Duration = Duration::from_secs(1);

/// From now on, a first signal calls `stop`, and a second ends the program without waiting.
pub(crate) fn on_interrupt(stop: impl Fn() + Send + 'static) -> Result<(), ctrlc::Error> {
    let mut first: Option<Instant> = None;
    ctrlc::set_handler(move || {
        if first.get_or_insert_with(Instant::now).elapsed() > ECHO {
            std::process::exit(INTERRUPTED.into());
        }
        stop();
    })
}
