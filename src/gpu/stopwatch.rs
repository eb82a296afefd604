//! Times the work of a submission, and not its wait in the queue.
//!
//! On Linux a draw can wait on the GPU for the display's next refresh, with all later submissions
//! behind it. Timed from its submission, a microsecond of work then seems to take 15 ms, and a
//! throttle shrinks the work for ever. The GPU's own timestamps leave the wait out. Without them,
//! timed work is held back until the draw has drained.

use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::GpuError;
use crate::sync::lock;

/// The operations of a GPU's queue that timing needs. Tests implement it with a model of a display.
pub(crate) trait TimedQueue {
    type Commands;
    type Index: Clone;

    fn now(&self) -> Instant;
    fn has_timestamps(&self) -> bool;
    fn submit(&self, commands: Self::Commands) -> Self::Index;
    fn wait(&self, index: Self::Index) -> Result<(), GpuError>;
}

/// The clock's readings for one timed submission.
#[derive(Clone)]
pub(crate) struct Lap {
    started: Instant,
    /// When the work was first seen to have ended.
    ended: Arc<OnceLock<Instant>>,
}

/// The last timed work, and the draw that was submitted after it.
struct LatestSubmissions<Index> {
    work: Option<(Index, Lap)>,
    draw: Option<Index>,
}

/// A queue that all threads submit through, and that times their work.
pub(crate) struct Stopwatch<Q: TimedQueue> {
    pub queue: Q,
    /// The latest submissions. This lock is held while submitting.
    latest: Mutex<LatestSubmissions<Q::Index>>,
    /// When timed work was last seen to end, which is when the work queued behind it began.
    last_end: Mutex<Instant>,
}

impl<Q: TimedQueue> Stopwatch<Q> {
    pub fn new(queue: Q) -> Self {
        let latest = Mutex::new(LatestSubmissions { work: None, draw: None });
        Self { latest, last_end: Mutex::new(queue.now()), queue }
    }

    /// Runs `work` while no other thread can submit anything.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = lock(&self.latest);
        work()
    }

    pub fn submit_draw(&self, commands: Q::Commands) -> Q::Index {
        let mut latest = lock(&self.latest);
        latest.draw.insert(self.queue.submit(commands)).clone()
    }

    /// Submits work that is to be timed.
    pub fn start(&self, commands: Q::Commands) -> Result<(Q::Index, Lap), GpuError> {
        let mut latest = lock(&self.latest);
        // The lock stays held, or a window that draws without pause could keep the work out.
        if let Some(draw) = latest.draw.take().filter(|_| !self.queue.has_timestamps()) {
            // The wait for the draw must not count against the work ahead of it either.
            if let Some((ahead, lap)) = latest.work.take() {
                self.queue.wait(ahead)?;
                lap.ended.get_or_init(|| self.queue.now());
            }
            self.queue.wait(draw)?;
        }
        let lap = Lap { started: self.queue.now(), ended: Arc::default() };
        Ok(latest.work.insert((self.queue.submit(commands), lap)).clone())
    }

    /// The duration of work that has been seen to end: what its timestamps `measured` if that is
    /// plausible, and otherwise the time by the clock.
    pub fn stop(&self, lap: &Lap, measured: Option<Duration>) -> Duration {
        let ended = *lap.ended.get_or_init(|| self.queue.now());
        let last_end = std::mem::replace(&mut *lock(&self.last_end), ended);
        let began = if last_end < ended { lap.started.max(last_end) } else { lap.started };
        let is_possible = |time: &Duration| !time.is_zero() && *time <= ended - lap.started;
        measured.filter(is_possible).unwrap_or(ended - began)
    }
}
