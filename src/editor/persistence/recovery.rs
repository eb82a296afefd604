//! The thread that writes recovery files, so that no disk can hold up a command.
//!
//! It sleeps until a message comes, takes all that have come, and writes what is unwritten. If
//! that fails it says so once, keeps the cells, and tries again every few seconds.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread::JoinHandle;
use std::time::Duration;

use super::recovery_file::RecoveryFile;
use crate::cells::Region;
use crate::editor::event::{Event, Events};
use crate::engine::Snapshot;
use crate::pattern::{Info, Pattern, PatternError};

const RETRY: Duration = Duration::from_secs(3);

pub(in crate::editor) struct Drawing {
    pub cells: Snapshot,
    pub info: Arc<Info>,
}

pub(in crate::editor) enum Message {
    /// The open file is to hold this.
    Keep(Box<Drawing>),
    /// The open file is left for the next start, and a new one takes its place.
    SetAside,
    /// The open file is no longer needed.
    Discard,
    /// The open file stands for this one of an earlier run.
    Replace(PathBuf),
    /// Asks for [`Event::Closed`], with this verdict unless a file cannot be written.
    Close(Result<(), String>),
}

/// The sending end. Dropping it waits for what has been sent.
pub(in crate::editor) struct Recovery {
    sender: Option<Sender<Message>>,
    thread: Option<JoinHandle<()>>,
}

impl Recovery {
    pub fn start(folder: &Path, events: Events) -> Self {
        let (sender, receiver) = mpsc::channel();
        let writer = Writer {
            folder: folder.into(),
            open: Slot::new(folder),
            set_aside: Vec::new(),
            failure: None,
            events,
        };
        let thread = std::thread::Builder::new()
            .name("recovery".into())
            .spawn(move || writer.run(&receiver));
        Self { sender: Some(sender), thread: Some(thread.expect("a thread can be started")) }
    }

    /// One whose thread never gets to its messages, as behind a disk that hangs.
    #[cfg(test)]
    pub fn stalled() -> (Self, Receiver<Message>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender: Some(sender), thread: None }, receiver)
    }

    pub(super) fn send(&self, message: Message) {
        let is_sent = self.sender.as_ref().is_some_and(|sender| sender.send(message).is_ok());
        assert!(is_sent, "the recovery thread has panicked");
    }
}

impl Drop for Recovery {
    fn drop(&mut self) {
        self.sender = None;
        _ = self.thread.take().map(JoinHandle::join);
    }
}

/// A file, and the drawing that it should hold but does not.
struct Slot {
    file: RecoveryFile,
    unwritten: Option<Box<Drawing>>,
}

impl Slot {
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

struct Writer {
    folder: PathBuf,
    open: Slot,
    /// Those of other drawings, until they are written.
    set_aside: Vec<Slot>,
    /// Why the last attempt failed, while there is something to try again.
    failure: Option<String>,
    events: Events,
}

impl Writer {
    fn run(mut self, messages: &Receiver<Message>) {
        loop {
            let first = match messages.recv_timeout(if self.failure.is_some() {
                RETRY
            } else {
                Duration::MAX
            }) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            let verdicts: Vec<_> = first
                .into_iter()
                .chain(messages.try_iter())
                .filter_map(|message| self.take(message))
                .collect();
            self.write();
            for verdict in verdicts {
                self.events.send(Event::Closed(self.failure.clone().map_or(verdict, Err)));
            }
        }
    }

    /// Returns the verdict of a [`Message::Close`].
    fn take(&mut self, message: Message) -> Option<Result<(), String>> {
        let mut take_open = || std::mem::replace(&mut self.open, Slot::new(&self.folder));
        match message {
            Message::SetAside => self.set_aside.push(take_open()),
            Message::Discard => take_open().file.discard(),
            Message::Keep(drawing) => self.open.unwritten = Some(drawing),
            Message::Replace(path) => self.open.file.replaces = Some(path),
            Message::Close(verdict) => return Some(verdict),
        }
        None
    }

    fn write(&mut self) {
        let slots = self
            .set_aside
            .iter_mut()
            .chain([&mut self.open])
            .filter(|slot| slot.unwritten.is_some());
        let results: Vec<_> = slots.map(Slot::write).collect();
        self.set_aside.retain(|slot| slot.unwritten.is_some());
        let error = results.iter().find_map(|result| result.as_ref().err());
        let failure = error.map(|error| format!("Recovery file: cannot be written: {error}"));
        match (&self.failure, &failure) {
            (None, Some(failure)) => {
                self.events.error(format!("{failure}. It will be tried again"))
            }
            (Some(_), None) if !results.is_empty() => {
                self.events.notice("Recovery file: written now");
            }
            _ => {}
        }
        self.failure = failure;
    }
}
