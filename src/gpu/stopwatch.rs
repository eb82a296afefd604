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

/// What timing needs of a GPU's queue. Tests put a model of a display behind it.
pub(crate) trait Queue {
    type Commands;
    type Index: Clone;

    fn now(&self) -> Instant;
    fn has_timestamps(&self) -> bool;
    fn submit(&self, commands: Self::Commands) -> Self::Index;
    fn wait(&self, index: Self::Index) -> Result<(), GpuError>;
}

/// The clock's readings for one piece of work.
#[derive(Clone)]
pub(crate) struct Lap {
    started: Instant,
    /// When it was first seen to have ended.
    ended: Arc<OnceLock<Instant>>,
}

/// The last timed work, and the draw that was submitted after it.
struct Tail<Index> {
    work: Option<(Index, Lap)>,
    draw: Option<Index>,
}

/// The way into a queue, for all threads.
pub(crate) struct Stopwatch<Q: Queue> {
    pub queue: Q,
    /// Its lock is held while submitting.
    tail: Mutex<Tail<Q::Index>>,
    /// When timed work was last seen to end. Work that was queued behind it began then.
    last_end: Mutex<Instant>,
}

impl<Q: Queue> Stopwatch<Q> {
    pub fn new(queue: Q) -> Self {
        Self {
            tail: Mutex::new(Tail { work: None, draw: None }),
            last_end: Mutex::new(queue.now()),
            queue,
        }
    }

    /// Runs `work` while no other thread can submit anything.
    pub fn exclusively<T>(&self, work: impl FnOnce() -> T) -> T {
        let _held = lock(&self.tail);
        work()
    }

    pub fn submit_draw(&self, commands: Q::Commands) -> Q::Index {
        let mut tail = lock(&self.tail);
        tail.draw.insert(self.queue.submit(commands)).clone()
    }

    /// Submits work that is to be timed.
    pub fn start(&self, commands: Q::Commands) -> Result<(Q::Index, Lap), GpuError> {
        let mut tail = lock(&self.tail);
        // The lock stays held, or a window that draws without pause could keep the work out.
        if let Some(draw) = tail.draw.take().filter(|_| !self.queue.has_timestamps()) {
            // The wait for the draw must not count against the work ahead of it either.
            if let Some((ahead, lap)) = tail.work.take() {
                self.queue.wait(ahead)?;
                lap.ended.get_or_init(|| self.queue.now());
            }
            self.queue.wait(draw)?;
        }
        let lap = Lap { started: self.queue.now(), ended: Arc::default() };
        Ok(tail.work.insert((self.queue.submit(commands), lap)).clone())
    }

    /// The time of work that has been seen to end, given what its timestamps `measured`.
    pub fn stop(&self, lap: &Lap, measured: Option<Duration>) -> Duration {
        let ended = *lap.ended.get_or_init(|| self.queue.now());
        let last_end = std::mem::replace(&mut *lock(&self.last_end), ended);
        let began = if last_end < ended { lap.started.max(last_end) } else { lap.started };
        let is_possible = |time: &Duration| !time.is_zero() && *time <= ended - lap.started;
        measured.filter(is_possible).unwrap_or(ended - began)
    }
}
