//! Lets Python's other threads run during long work, and lets Ctrl+C stop that work.
//!
//! Python runs its signal handlers only when its main thread asks it to. So the thread that called
//! into lifescope asks from time to time, whenever the work checks whether it has been cancelled.

use std::cell::Cell;
use std::time::{Duration, Instant};

use pyo3::prelude::*;

use super::error::{Exception, Result};
use crate::progress::Progress;

/// The time between two looks at Python's signals. Each has to wait for the interpreter's lock.
const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);

thread_local! {
    /// Whether Python has called into lifescope on this thread. Rayon's threads leave Python alone.
    static IS_CALLER: Cell<bool> = const { Cell::new(false) };
    static LAST_LOOK: Cell<Option<Instant>> = const { Cell::new(None) };
    /// The exception that a signal handler has raised during the work.
    static RAISED: Cell<Option<PyErr>> = const { Cell::new(None) };
}

fn has_handler_raised() -> bool {
    if !IS_CALLER.get() || LAST_LOOK.get().is_some_and(|at| at.elapsed() < SIGNAL_INTERVAL) {
        return false;
    }
    let outcome = Python::try_attach(|py| py.check_signals());
    LAST_LOOK.set(Some(Instant::now()));
    let Some(Err(exception)) = outcome else { return false };
    RAISED.set(Some(exception));
    true
}

/// A progress that Ctrl+C cancels, for work that runs within [`without_gil`].
pub(super) fn interruptible() -> Progress {
    Progress::polling(has_handler_raised)
}

/// Runs `work` without the interpreter's lock. An exception from a signal replaces its result.
#[inline]
pub(super) fn without_gil<T: Send, E: Into<Exception> + Send>(
    py: Python,
    work: impl FnOnce() -> std::result::Result<T, E> + Send,
) -> Result<T> {
    IS_CALLER.set(true);
    let result = py.detach(work);
    IS_CALLER.set(false);
    match RAISED.take() {
        Some(exception) => Err(exception.into()),
        None => result.map_err(Into::into),
    }
}
