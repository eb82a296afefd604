//! Lets long work report its progress to another thread, and lets that thread cancel it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

/// The work was stopped on request.
#[derive(Clone, Copy, Debug, thiserror::Error)]
#[error("cancelled")]
pub(crate) struct Cancelled;

/// A handle that is shared between the thread that works and the thread that watches or cancels.
#[derive(Clone, Debug, Default)]
pub(crate) struct Progress {
    fraction_bits: Arc<AtomicU32>,
    cancelled: Arc<AtomicBool>,
}

impl Progress {
    /// Records that `done` of `total` parts are finished. Fails if the work has been cancelled.
    pub fn report(&self, done: u64, total: u64) -> Result<(), Cancelled> {
        let fraction = (done as f32 / total.max(1) as f32).min(1.0);
        self.fraction_bits.store(fraction.to_bits(), Relaxed);
        self.check()
    }

    /// Fails if the work has been cancelled.
    pub fn check(&self) -> Result<(), Cancelled> {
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
        Self { fraction_bits: Arc::default(), cancelled: self.cancelled.clone() }
    }

    /// A handle that moves the same progress bar, for work that must not stop halfway.
    pub fn uncancellable(&self) -> Self {
        Self { fraction_bits: self.fraction_bits.clone(), cancelled: Arc::default() }
    }
}
