//! Lets long work report its progress to another thread, and lets that thread cancel it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub(crate) struct Cancelled;

/// Stops long work from another thread. Clones share one flag, which stays set once it is set.
///
/// ```
/// use lifescope::{CancelToken, Universe};
///
/// let mut universe = Universe::new(&"b2o$2o$bo!".parse()?)?;
/// let cancel = CancelToken::new();
/// let handle = cancel.clone();
/// std::thread::spawn(move || handle.cancel()).join().unwrap();
/// assert!(universe.step_cancellable(1 << 40, &cancel).is_err_and(|error| error.is_cancelled()));
/// assert_eq!(universe.population()?, 5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct CancelToken(pub(crate) Progress);

impl CancelToken {
    /// A token that has not been cancelled.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes the work that was given this token, or a clone of it, fail soon.
    pub fn cancel(&self) {
        self.0.cancel();
    }
}

/// A handle that is shared between the thread that works and the thread that watches or cancels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    fraction_bits: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
    /// Says whether to cancel, where no other thread can do so. Each check calls it.
    poll: Option<fn() -> bool>,
    /// The shares of the whole work that come before and after the part that this handle reports.
    other_parts: [f32; 2],
}

impl Progress {
    /// A handle that is cancelled once `should_cancel` returns true.
    #[cfg(feature = "python")]
    pub fn polling(should_cancel: fn() -> bool) -> Self {
        Self { poll: Some(should_cancel), ..Self::default() }
    }

    /// A handle for the work that follows a cancel. It polls as this one does.
    pub fn renewed(&self) -> Self {
        Self { poll: self.poll, ..Self::default() }
    }

    /// Records that `done` of `total` parts are finished. Fails if the work has been cancelled.
    pub fn report(&self, done: u64, total: u64) -> Result<(), Cancelled> {
        let fraction = (done as f32 / total.max(1) as f32).min(1.0);
        self.fraction_bits.store(self.of_whole(fraction).to_bits(), Relaxed);
        self.check()
    }

    fn of_whole(&self, fraction: f32) -> f32 {
        let [before, after] = self.other_parts;
        before + fraction * (1.0 - before - after)
    }

    /// A handle for one stage of the work, whose reports fill the bar from `start` to `end`.
    pub fn part(&self, start: f32, end: f32) -> Self {
        Self { other_parts: [self.of_whole(start), 1.0 - self.of_whole(end)], ..self.clone() }
    }

    /// Fails if the work has been cancelled.
    pub fn check(&self) -> Result<(), Cancelled> {
        if self.poll.is_some_and(|should_cancel| should_cancel()) {
            self.cancel();
        }
        if self.is_cancelled() { Err(Cancelled) } else { Ok(()) }
    }

    pub fn fraction(&self) -> f32 {
        f32::from_bits(self.fraction_bits.load(Relaxed))
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.cancelled.load(Relaxed)
    }

    /// A handle for a small part of the work. It can be cancelled, but moves no progress bar.
    pub fn unreported(&self) -> Self {
        Self { fraction_bits: Arc::default(), ..self.clone() }
    }

    /// A handle that moves the same progress bar, for work that must not stop halfway.
    pub fn uncancellable(&self) -> Self {
        Self { fraction_bits: self.fraction_bits.clone(), ..Self::default() }
    }
}
