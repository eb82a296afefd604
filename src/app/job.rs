//! Work on a thread of its own, which is cancelled when its owner goes.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::thread::{self, JoinHandle};

use crate::engine::EngineError;
use crate::progress::Progress;
use crate::sync::lock;

/// The threads of dropped jobs. One may be stuck in a compiler for seconds, so nobody waits for it then.
static ENDING: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

pub(super) struct Job<T> {
    pub progress: Progress,
    /// None once its result has been taken.
    outcome: Option<mpsc::Receiver<thread::Result<Result<T, EngineError>>>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T, EngineError> + Send + 'static) -> Self {
        let progress = Progress::default();
        let watched = progress.clone();
        let (sender, outcome) = mpsc::channel();
        let thread = thread::spawn(move || {
            _ = sender.send(catch_unwind(AssertUnwindSafe(|| work(&watched))))
        });
        Self { progress, outcome: Some(outcome), thread: Some(thread) }
    }

    pub fn is_running(&self) -> bool {
        self.outcome.is_some()
    }

    /// Its result, once, if it has ended and was not cancelled.
    pub fn take_result(&mut self) -> Option<Result<T, EngineError>> {
        let outcome = self.outcome.as_ref()?.try_recv().ok()?;
        self.outcome = None;
        match outcome {
            Ok(Err(EngineError::Cancelled(_))) => None,
            Ok(result) => Some(result),
            Err(panic) => resume_unwind(panic),
        }
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        let mut ending = lock(&ENDING);
        ending.retain(|thread| !thread.is_finished());
        ending.extend(self.thread.take());
    }
}

/// Waits for the threads of dropped jobs, when asked and when it is dropped itself. Drivers may crash
/// if the process exits under a thread that is using them, and a lost device must be let go of.
pub(super) struct DroppedJobs;

impl DroppedJobs {
    pub fn wait() {
        let ending = std::mem::take(&mut *lock(&ENDING));
        ending.into_iter().for_each(|thread| _ = thread.join());
    }
}

impl Drop for DroppedJobs {
    fn drop(&mut self) {
        Self::wait();
    }
}

#[cfg(test)]
#[test]
fn dropping_a_job_cancels_it_and_does_not_wait() {
    let (release, released) = mpsc::channel();
    let (tell, told) = mpsc::channel();
    drop(Job::start(move |progress| {
        released.recv().unwrap();
        tell.send(progress.is_cancelled()).unwrap();
        Ok(())
    }));
    release.send(()).unwrap();
    assert_eq!(told.recv(), Ok(true));
}
