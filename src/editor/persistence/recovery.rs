//! The thread that writes recovery files, so that no disk can hold up a command.
//!
//! It sleeps until a message comes, takes all that have come, and writes what is unwritten. If
//! that fails it says so once, keeps the cells, and tries again every few seconds.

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

const RETRY: Duration = Duration::from_secs(3);
const CANCEL_CHECK: Duration = Duration::from_millis(20);

pub(in crate::editor) struct Drawing {
    pub cells: Snapshot,
    pub info: Arc<Info>,
}

/// Whether the next start is to speak of a file.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Mention {
    Once,
    /// The user knows of it, or has saved what it became.
    Never,
}

/// Each tab has one open file.
pub(in crate::editor) enum Message {
    /// The open file is to hold this.
    Keep(Box<Drawing>),
    /// The open file is left as it is, and a new one takes its place.
    SetAside(Mention),
    /// The open file is no longer needed.
    Discard,
    /// The open file is left as it is, even if it lacks the latest drawing.
    Abandon,
    /// Asks whether the open file has its drawing, once that has been tried.
    Confirm(Sender<Result<(), String>>),
    /// The open file stands for this one of an earlier run.
    Replace(PathBuf),
    /// Asks for [`Event::Closed`], with this verdict unless a file cannot be written.
    Close(Result<(), String>),
}

/// The sending end. Dropping it waits for what has been sent.
pub(in crate::editor) struct Recovery {
    sender: Option<Sender<(TabId, Message)>>,
    thread: Option<JoinHandle<()>>,
}

impl Recovery {
    pub fn start(folder: &Path, events: Events) -> Self {
        let (sender, receiver) = mpsc::channel();
        let writer = Writer {
            folder: folder.into(),
            open: HashMap::new(),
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
    pub fn stalled() -> (Self, Receiver<(TabId, Message)>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender: Some(sender), thread: None }, receiver)
    }

    pub(super) fn send(&self, tab: TabId, message: Message) {
        let is_sent =
            self.sender.as_ref().is_some_and(|sender| sender.send((tab, message)).is_ok());
        assert!(is_sent, "the recovery thread has panicked");
    }

    /// Waits until a tab's open file has its drawing, and says why if it cannot be written.
    pub(super) fn confirm(
        &self,
        tab: TabId,
        progress: &Progress,
    ) -> Result<Result<(), String>, Cancelled> {
        let (sender, answer) = mpsc::channel();
        self.send(tab, Message::Confirm(sender));
        loop {
            match answer.recv_timeout(CANCEL_CHECK) {
                Err(RecvTimeoutError::Timeout) => progress.check()?,
                answer => return Ok(answer.expect("the recovery thread has not panicked")),
            }
        }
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

/// What is answered once the files have been tried.
enum Question {
    /// With the verdict of the editor, which stands unless a file cannot be written.
    CanQuit(Result<(), String>),
    IsWritten(TabId, Sender<Result<(), String>>),
}

struct Writer {
    folder: PathBuf,
    open: HashMap<TabId, Slot>,
    /// Those of other drawings, until they are written.
    set_aside: Vec<(Slot, Mention)>,
    /// Why the last attempt failed, while there is something to try again.
    failure: Option<String>,
    events: Events,
}

impl Writer {
    fn run(mut self, messages: &Receiver<(TabId, Message)>) {
        loop {
            let first = match messages.recv_timeout(if self.failure.is_some() {
                RETRY
            } else {
                Duration::MAX
            }) {
                Err(RecvTimeoutError::Disconnected) => return,
                received => received.ok(),
            };
            let questions: Vec<_> = first
                .into_iter()
                .chain(messages.try_iter())
                .filter_map(|(tab, message)| self.take(tab, message))
                .collect();
            self.write();
            questions.into_iter().for_each(|question| self.answer(question));
        }
    }

    /// Returns the question that a message asks, if it asks one.
    fn take(&mut self, tab: TabId, message: Message) -> Option<Question> {
        let mut slot = self.open.remove(&tab).unwrap_or_else(|| Slot::new(&self.folder));
        let mut question = None;
        match message {
            Message::SetAside(mention) => {
                self.set_aside.push((slot, mention));
                return None;
            }
            Message::Abandon => {
                slot.file.release(true);
                return None;
            }
            Message::Discard => {
                slot.file.discard();
                return None;
            }
            Message::Keep(drawing) => slot.unwritten = Some(drawing),
            Message::Replace(path) => slot.file.replaces = Some(path),
            Message::Confirm(reply) => question = Some(Question::IsWritten(tab, reply)),
            Message::Close(verdict) => question = Some(Question::CanQuit(verdict)),
        }
        self.open.insert(tab, slot);
        question
    }

    fn answer(&self, question: Question) {
        let failure = self.failure.clone();
        match question {
            Question::CanQuit(verdict) => {
                self.events.send(Event::Closed(failure.map_or(verdict, Err)))
            }
            Question::IsWritten(tab, reply) => {
                let is_behind = self.open.get(&tab).is_some_and(|slot| slot.unwritten.is_some());
                _ = reply.send(failure.filter(|_| is_behind).map_or(Ok(()), Err));
            }
        }
    }

    fn write(&mut self) {
        let slots = self.set_aside.iter_mut().map(|(slot, _)| slot).chain(self.open.values_mut());
        let results: Vec<_> =
            slots.filter(|slot| slot.unwritten.is_some()).map(Slot::write).collect();
        for (slot, mention) in self.set_aside.extract_if(.., |(slot, _)| slot.unwritten.is_none()) {
            slot.file.release(mention == Mention::Never);
        }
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
