//! Lends the document to a thread for each task, so that no task can hold up a frame.

use std::collections::VecDeque;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::Event;
use super::document::Document;
use crate::engine::Failure;
use crate::progress::{Cancelled, Progress};

pub(super) trait Work:
    FnOnce(&mut Document, &Progress) -> anyhow::Result<()> + Send + 'static
{
}

impl<F: FnOnce(&mut Document, &Progress) -> anyhow::Result<()> + Send + 'static> Work for F {}

struct Task {
    label: &'static str,
    /// It puts the user's work on disk, so it is not dropped with the others.
    saves: bool,
    work: Box<dyn Work>,
}

struct Job {
    label: &'static str,
    saves: bool,
    progress: Progress,
    started: Instant,
    /// Nothing is sent: it disconnects when the thread ends.
    ended: Receiver<()>,
    thread: JoinHandle<Box<Document>>,
}

/// A task that is taking a while.
pub(crate) struct Busy {
    pub label: &'static str,
    pub(super) saves: bool,
    pub fraction: f32,
    pub elapsed: Duration,
}

pub(super) struct Worker {
    /// None while a job has it.
    document: Option<Box<Document>>,
    job: Option<Job>,
    waiting: VecDeque<Task>,
}

impl Worker {
    pub fn new(document: Document) -> Self {
        Self { document: Some(document.into()), job: None, waiting: VecDeque::new() }
    }

    pub fn document(&self) -> Option<&Document> {
        self.document.as_deref()
    }

    pub fn document_mut(&mut self) -> Option<&mut Document> {
        self.document.as_deref_mut()
    }

    pub fn is_idle(&self) -> bool {
        self.job.is_none() && self.waiting.is_empty()
    }

    pub fn busy(&self) -> Option<Busy> {
        let Job { label, saves, progress, started, .. } = self.job.as_ref()?;
        Some(Busy {
            label,
            saves: *saves,
            fraction: progress.fraction(),
            elapsed: started.elapsed(),
        })
    }

    pub fn push(&mut self, label: &'static str, work: impl Work) {
        self.waiting.push_back(Task { label, saves: false, work: Box::new(work) });
    }

    pub fn push_saving(&mut self, label: &'static str, work: impl Work) {
        self.waiting.push_back(Task { label, saves: true, work: Box::new(work) });
    }

    /// Drops the waiting tasks with this label. True if there were any.
    pub fn withdraw(&mut self, label: &'static str) -> bool {
        let before = self.waiting.len();
        self.waiting.retain(|task| task.label != label);
        self.waiting.len() < before
    }

    /// Asks the job to stop, and drops the tasks that were to follow it, but for those that save.
    pub fn cancel(&mut self) {
        self.waiting.retain(|task| task.saves);
        self.job.iter().for_each(|job| job.progress.cancel());
    }

    /// Waits up to `deadline` for the job, after starting the next if there is none. True if it ended.
    pub fn finish_one(&mut self, deadline: Instant) -> bool {
        if self.job.is_none()
            && let Some(task) = self.waiting.pop_front()
        {
            let document = self.document.take().expect("with no job, the document is here");
            self.job = Some(Job::start(task, document));
        }
        let time = deadline.saturating_duration_since(Instant::now());
        let Some(job) =
            self.job.take_if(|job| job.ended.recv_timeout(time) != Err(RecvTimeoutError::Timeout))
        else {
            return false;
        };
        self.document =
            Some(job.thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        true
    }
}

impl Job {
    fn start(Task { label, saves, work }: Task, mut document: Box<Document>) -> Self {
        let (running, ended) = mpsc::channel();
        let progress = Progress::default();
        let shared = progress.clone();
        let thread = std::thread::spawn(move || {
            let _running = running;
            if let Err(error) = work(&mut document, &shared) {
                let was_cancelled = shared.is_cancelled() || error.is::<Cancelled>();
                // A lost device is reported once, when the editor has a new one.
                if !error.downcast_ref().is_some_and(Failure::is_device_fault) {
                    document.events.push(if was_cancelled {
                        Event::Notice("Cancelled".into())
                    } else {
                        Event::Error(format!("{error:#}"))
                    });
                }
            }
            document
        });
        Self { label, saves, progress, started: Instant::now(), ended, thread }
    }
}
