//! Work on a thread of its own, which ends when its owner does.

use std::thread::JoinHandle;

use crate::engine::Failure;
use crate::progress::Progress;

pub(super) struct Job<T> {
    pub progress: Progress,
    thread: Option<JoinHandle<Result<T, Failure>>>,
}

impl<T: Send + 'static> Job<T> {
    pub fn start(work: impl FnOnce(&Progress) -> Result<T, Failure> + Send + 'static) -> Self {
        let progress = Progress::default();
        let watched = progress.clone();
        Self { progress, thread: Some(std::thread::spawn(move || work(&watched))) }
    }

    pub fn is_running(&self) -> bool {
        self.thread.is_some()
    }

    /// Its result, once, if it has ended and was not cancelled.
    pub fn take_result(&mut self) -> Option<Result<T, Failure>> {
        match self.thread.take_if(|thread| thread.is_finished())?.join() {
            Ok(Err(Failure::Cancelled(_))) => None,
            Ok(result) => Some(result),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }
}

impl<T> Drop for Job<T> {
    /// Drivers may crash if the process exits under a thread that is using them.
    fn drop(&mut self) {
        self.progress.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}
