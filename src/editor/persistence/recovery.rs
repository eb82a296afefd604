//! The thread that writes recovery files, so that a slow disk cannot hold up a command.
//!
//! The thread sleeps until a message comes, takes all waiting messages, and writes every file that
//! is out of date. If a write fails, it reports that once and tries again every few seconds.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::recovery_file::RecoveryFile;
use crate::cells::Region;
use crate::editor::TabId;
use crate::editor::event::{Event, Events};
use crate::engine::Snapshot;
use crate::pattern::{Info, Pattern, PatternError};
use crate::progress::{Cancelled, Progress};

const RETRY_INTERVAL: Duration = Duration::from_secs(3);
const CANCEL_CHECK_INTERVAL: Duration = Duration::from_millis(20);

pub(in crate::editor) struct Drawing {
    pub cells: Snapshot,
    pub info: Arc<Info>,
}

/// Whether the user should be told of a recovery file when the program next starts.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Mention {
    Once,
    /// The user knows of the file, or has saved a later generation of its drawing.
    Never,
}

/// A request to the recovery thread about a tab's current recovery file. Each tab has one.
pub(in crate::editor) enum RecoveryMessage {
    Write(Box<Drawing>),
    /// Leaves the file on disk once it is written, and starts a new one.
    SetAside(Mention),
    Discard,
    /// Leaves the file as it is, even if it lacks the latest drawing.
    Abandon,
    /// Asks for the result of writing the file, once that has been tried.
    Confirm(Sender<Result<(), String>>),
    /// Deletes this file of an earlier process, once the tab's file is written or discarded.
    Replace(PathBuf),
    /// Asks for [`Event::Closed`], with this result unless a file cannot be written.
    Close(Result<(), String>),
}

/// A handle to the recovery thread. Dropping it waits until all messages have been handled.
pub(in crate::editor) struct RecoveryThread {
    sender: Option<Sender<(TabId, RecoveryMessage)>>,
    thread: Option<JoinHandle<()>>,
}

impl RecoveryThread {
    pub fn start(folder: &Path, events: Events) -> Self {
        let (sender, receiver) = mpsc::channel();
        let writer = RecoveryWriter {
            folder: folder.into(),
            open: HashMap::new(),
            set_aside: Vec::new(),
            failure: None,
            events,
        };
        let builder = std::thread::Builder::new().name("recovery".into());
        let thread = builder.spawn(move || writer.run(&receiver));
        Self { sender: Some(sender), thread: Some(thread.expect("a thread can be started")) }
    }

    /// Creates a handle whose messages are never handled, as if the disk had hung.
    #[cfg(test)]
    pub fn stalled() -> (Self, Receiver<(TabId, RecoveryMessage)>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender: Some(sender), thread: None }, receiver)
    }

    pub(super) fn send(&self, tab: TabId, message: RecoveryMessage) {
        let is_sent =
            self.sender.as_ref().is_some_and(|sender| sender.send((tab, message)).is_ok());
        assert!(is_sent, "the recovery thread has panicked");
    }

    /// Waits until a tab's recovery file is written. The inner error says why it cannot be.
    pub(super) fn confirm(
        &self,
        tab: TabId,
        progress: &Progress,
    ) -> Result<Result<(), String>, Cancelled> {
        let (sender, answer) = mpsc::channel();
        self.send(tab, RecoveryMessage::Confirm(sender));
        loop {
            match answer.recv_timeout(CANCEL_CHECK_INTERVAL) {
                Err(RecvTimeoutError::Timeout) => progress.check()?,
                answer => return Ok(answer.expect("the recovery thread has not panicked")),
            }
        }
    }
}

impl Drop for RecoveryThread {
    fn drop(&mut self) {
        self.sender = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A recovery file, and the drawing that has yet to be written to it.
struct PendingFile {
    file: RecoveryFile,
    unwritten: Option<Box<Drawing>>,
}

impl PendingFile {
    fn new(folder: &Path) -> Self {
        Self { file: RecoveryFile::new(folder), unwritten: None }
    }

    fn write(&mut self) -> Result<(), PatternError> {
        if let Some(Drawing { cells, info }) = self.unwritten.as_deref() {
            self.file.write(&Pattern {
                cells: Region::clone(&cells.cells),
                rule: cells.rule.clone(),
                generation: cells.generation,
                info: Info::clone(info),
                warnings: Vec::new(),
            })?;
        }
        self.unwritten = None;
        Ok(())
    }
}

/// A message that is answered only after the thread has tried to write the files.
enum Question {
    /// Whether it is safe to quit. This is the answer, unless a file cannot be written.
    CanQuit(Result<(), String>),
    IsWritten(TabId, Sender<Result<(), String>>),
}

struct RecoveryWriter {
    folder: PathBuf,
    /// The current recovery file of each tab.
    open: HashMap<TabId, PendingFile>,
    /// The files of earlier drawings, which are kept here until they are written.
    set_aside: Vec<(PendingFile, Mention)>,
    /// Why the last write failed, for as long as there is something to try again.
    failure: Option<String>,
    events: Events,
}

impl RecoveryWriter {
    fn run(mut self, messages: &Receiver<(TabId, RecoveryMessage)>) {
        loop {
            let timeout = if self.failure.is_some() { RETRY_INTERVAL } else { Duration::MAX };
            let first = match messages.recv_timeout(timeout) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            let mut questions = Vec::new();
            for (tab, message) in first.into_iter().chain(messages.try_iter()) {
                questions.extend(self.handle(tab, message));
            }
            self.write();
            questions.into_iter().for_each(|question| self.answer(question));
        }
    }

    /// Acts on a message, and returns the question that it asks, if any.
    fn handle(&mut self, tab: TabId, message: RecoveryMessage) -> Option<Question> {
        let new_file = || PendingFile::new(&self.folder);
        let mut take_file = || self.open.remove(&tab).unwrap_or_else(new_file);
        match message {
            RecoveryMessage::SetAside(mention) => self.set_aside.push((take_file(), mention)),
            RecoveryMessage::Abandon => take_file().file.release(true),
            RecoveryMessage::Discard => take_file().file.discard(),
            RecoveryMessage::Write(drawing) => {
                self.open.entry(tab).or_insert_with(new_file).unwritten = Some(drawing)
            }
            RecoveryMessage::Replace(path) => {
                self.open.entry(tab).or_insert_with(new_file).file.replaces = Some(path)
            }
            RecoveryMessage::Confirm(reply) => return Some(Question::IsWritten(tab, reply)),
            RecoveryMessage::Close(result) => return Some(Question::CanQuit(result)),
        }
        None
    }

    fn answer(&self, question: Question) {
        let failure = self.failure.clone();
        match question {
            Question::CanQuit(result) => {
                self.events.send(Event::Closed(failure.map_or(result, Err)))
            }
            Question::IsWritten(tab, reply) => {
                let is_behind = self.open.get(&tab).is_some_and(|file| file.unwritten.is_some());
                _ = reply.send(failure.filter(|_| is_behind).map_or(Ok(()), Err));
            }
        }
    }

    /// Writes all unwritten drawings, and tells the user when writes start or stop failing.
    fn write(&mut self) {
        let files = self.set_aside.iter_mut().map(|(file, _)| file).chain(self.open.values_mut());
        let unwritten = files.filter(|file| file.unwritten.is_some());
        let results: Vec<_> = unwritten.map(PendingFile::write).collect();
        let written = self.set_aside.extract_if(.., |(file, _)| file.unwritten.is_none());
        for (pending, mention) in written {
            pending.file.release(mention == Mention::Never);
        }
        let error = results.iter().find_map(|result| result.as_ref().err());
        let failure = error.map(|error| format!("Recovery file: cannot be written: {error}"));
        match (&self.failure, &failure) {
            (None, Some(failure)) => {
                self.events.error(format!("{failure}. It will be tried again"))
            }
            (Some(_), None) if !results.is_empty() => {
                self.events.notice("Recovery file: written now")
            }
            _ => {}
        }
        self.failure = failure;
    }
}
