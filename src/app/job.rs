//! Background work for the window. Each job has a thread of its own.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, mpsc};
use std::thread::{self, JoinHandle};

use egui::Context;

use crate::engine::EngineError;
use crate::progress::Progress;
use crate::sync::lock;

/// The threads of dropped jobs. A thread may be stuck in a shader compiler for seconds, so dropping
/// a job does not wait for it.
static DROPPED_THREADS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());

enum JobMessage<T> {
    Partial(T),
    /// The work has ended with a last result, with no result, with an error or with a panic.
    Ended(thread::Result<Result<Option<T>, EngineError>>),
}

/// Work that gives results of type `T`. Dropping the job cancels the work.
pub(super) struct BackgroundJob<T> {
    pub progress: Progress,
    /// The channel from the thread, or `None` once `Ended` has been received.
    messages: Option<mpsc::Receiver<JobMessage<T>>>,
    thread: Option<JoinHandle<()>>,
}

impl<T: Send + 'static> BackgroundJob<T> {
    /// Starts work that has one result.
    pub fn start(work: impl FnOnce(&Progress) -> Result<T, EngineError> + Send + 'static) -> Self {
        Self::spawn(None, |progress, _| work(progress).map(Some))
    }

    /// Starts work that sends results as it goes. Each result, and the end, wakes the window.
    pub fn streaming(
        context: &Context,
        work: impl FnOnce(&Progress, &dyn Fn(T)) -> Result<(), EngineError> + Send + 'static,
    ) -> Self {
        Self::spawn(Some(context.clone()), |progress, send| work(progress, send).map(|()| None))
    }

    fn spawn(
        context: Option<Context>,
        work: impl FnOnce(&Progress, &dyn Fn(T)) -> Result<Option<T>, EngineError> + Send + 'static,
    ) -> Self {
        let progress = Progress::default();
        let watched = progress.clone();
        let (sender, messages) = mpsc::channel();
        let thread = thread::spawn(move || {
            let send = |message| {
                _ = sender.send(message);
                context.iter().for_each(Context::request_repaint);
            };
            let work = || work(&watched, &|result| send(JobMessage::Partial(result)));
            send(JobMessage::Ended(catch_unwind(AssertUnwindSafe(work))));
        });
        Self { progress, messages: Some(messages), thread: Some(thread) }
    }

    /// Lets the program exit without waiting for this job. That suits work that may hang on a disk
    /// or on the desktop, and is safe only for work that does not use the GPU.
    pub fn detached(mut self) -> Self {
        self.thread = None;
        self
    }

    /// Whether there may be more results to take.
    pub fn is_running(&self) -> bool {
        self.messages.is_some()
    }

    /// The next result, if one is ready. Being cancelled does not count as an error.
    pub fn take_result(&mut self) -> Option<Result<T, EngineError>> {
        match self.messages.as_ref()?.try_recv().ok()? {
            JobMessage::Partial(result) => Some(Ok(result)),
            JobMessage::Ended(outcome) => {
                self.messages = None;
                match outcome.unwrap_or_else(|panic| resume_unwind(panic)) {
                    Err(EngineError::Cancelled(_)) => None,
                    result => result.transpose(),
                }
            }
        }
    }
}

impl<T> Drop for BackgroundJob<T> {
    fn drop(&mut self) {
        self.progress.cancel();
        let mut threads = lock(&DROPPED_THREADS);
        threads.retain(|thread| !thread.is_finished());
        threads.extend(self.thread.take());
    }
}

/// Waits for the threads of dropped jobs, in [`Self::wait`] and when it is dropped itself. A driver
/// may crash if the process exits while a thread is using it, and a lost device must be released.
pub(super) struct DroppedJobs;

impl DroppedJobs {
    pub fn wait() {
        let threads = std::mem::take(&mut *lock(&DROPPED_THREADS));
        threads.into_iter().for_each(|thread| _ = thread.join());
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
    let (report, reported) = mpsc::channel();
    drop(BackgroundJob::start(move |progress| {
        released.recv().unwrap();
        report.send(progress.is_cancelled()).unwrap();
        Ok(())
    }));
    release.send(()).unwrap();
    assert_eq!(reported.recv(), Ok(true));
}
