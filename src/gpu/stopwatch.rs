//! Times the work of a submission, and not its wait in the queue.
//!
//! On Linux a draw can wait on the GPU for the display's next refresh, with all later submissions
//! behind it. Timed from its submission, a microsecond of work then seems to take 15 ms, and a
//! throttle shrinks the work for ever. The GPU's own timestamps leave the wait out. Without them,
//! timed work is held back until the draw has drained.

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::GpuError;
use crate::sync::lock;

/// What timing needs of a GPU's queue. Tests put a model of a display behind it.
pub(crate) trait Queue {
    type Commands;
    type Index: Clone;

    fn now(&self) -> Instant;
    fn has_timestamps(&self) -> bool;
    fn submit(&self, commands: Self::Commands) -> Self::Index;
    fn wait(&self, index: Self::Index) -> Result<(), GpuError>;
}

/// The way into a queue, for all threads.
pub(crate) struct Stopwatch<Q: Queue> {
    pub queue: Q,
    /// The last draw, until it is known to have drained. The lock is held while submitting.
    draw: Mutex<Option<Q::Index>>,
    /// When timed work was last seen to end. Work that was queued behind it began then.
    last_end: Mutex<Instant>,
}

impl<Q: Queue> Stopwatch<Q> {
    pub fn new(queue: Q) -> Self {
        Self { draw: Mutex::new(None), last_end: Mutex::new(queue.now()), queue }
    }

    /// Runs `work` while no other thread can submit anything.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = lock(&self.draw);
        work()
    }

    pub fn submit_draw(&self, commands: Q::Commands) {
        let mut draw = lock(&self.draw);
        *draw = Some(self.queue.submit(commands));
    }

    /// Submits work that is to be timed. The instant is for [`Self::stop`].
    pub fn start(&self, commands: Q::Commands) -> Result<(Q::Index, Instant), GpuError> {
        let mut draw = lock(&self.draw);
        // The lock stays held, or a window that draws without pause could keep the work out.
        if let Some(draw) = draw.take().filter(|_| !self.queue.has_timestamps()) {
            self.queue.wait(draw)?;
        }
        let started = self.queue.now();
        Ok((self.queue.submit(commands), started))
    }

    /// The time of work that has just been seen to end, given what its timestamps `measured`.
    pub fn stop(&self, started: Instant, measured: Option<Duration>) -> Duration {
        let now = self.queue.now();
        let last_end = std::mem::replace(&mut *lock(&self.last_end), now);
        let is_possible = |time: &Duration| !time.is_zero() && *time <= now - started;
        measured.filter(is_possible).unwrap_or(now - started.max(last_end))
    }
}
