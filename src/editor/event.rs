//! One-off messages from the editor to the window. Lasting state goes in the frames instead.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use super::tab::TabId;
use crate::analysis::{AtlasSample, Cycle};
use crate::engine::Snapshot;
use crate::geometry::Rect;

/// What the cells of an [`Event::Excerpted`] have been asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ExcerptUse {
    Target,
    Piece,
}

pub(crate) enum Event {
    Notice(String),
    Error(String),
    /// Text for the clipboard.
    Copied(String),
    /// The state of the cell that was picked.
    Picked(u8),
    /// The cells for an atlas, unless there were none.
    Sampled(Option<AtlasSample>),
    /// The selection or the pattern, for a sweep of collisions.
    Excerpted(ExcerptUse, Snapshot),
    /// The cells for an export of `generation`. They may be from an earlier generation.
    Captured {
        past: Snapshot,
        generation: u64,
    },
    /// The selection or the pattern moves with this cycle.
    MovementFound(Cycle),
    /// This tab is still open, because its unsaved work has no recovery file for this reason.
    CannotClose(TabId, String),
    /// The tab has not been saved, because the file's format would lose what `loss` says.
    WouldLose {
        tab: TabId,
        path: PathBuf,
        loss: &'static str,
    },
    /// This archive holds several patterns, at these paths, and the user must choose one.
    ChooseFromArchive(PathBuf, Vec<String>),
    /// The user should see these cells, which have made a command fail.
    BringIntoView(Rect),
    /// A file of the user's library has been renamed or deleted.
    LibraryChanged,
    Opened(PathBuf),
    Saved(PathBuf),
    /// The number of commands that were dropped because a cancel or a close went ahead of them.
    Skipped(usize),
    /// The answer to closing: either all work is on disk, or the reason why some is not.
    Closed(Result<(), String>),
    /// The editor has stopped for good, for this reason.
    Failed(String),
}

impl Event {
    pub fn describe_skipped(count: usize) -> String {
        let commands =
            if count == 1 { "1 command was".into() } else { format!("{count} commands were") };
        format!("Cancelled: {commands} not carried out")
    }
}

/// The sending end of the channel of events, for use on any thread.
#[derive(Clone)]
pub(super) struct Events {
    sender: mpsc::Sender<Event>,
    wake: Arc<dyn Fn() + Send + Sync>,
}

impl Events {
    /// `wake` is called whenever there is something new for the window.
    pub fn channel(wake: impl Fn() + Send + Sync + 'static) -> (Self, mpsc::Receiver<Event>) {
        let (sender, receiver) = mpsc::channel();
        (Self { sender, wake: Arc::new(wake) }, receiver)
    }

    pub fn send(&self, event: Event) {
        _ = self.sender.send(event);
        self.wake();
    }

    pub fn notice(&self, text: impl Into<String>) {
        self.send(Event::Notice(text.into()));
    }

    pub fn error(&self, text: impl Into<String>) {
        self.send(Event::Error(text.into()));
    }

    pub fn wake(&self) {
        (self.wake)();
    }
}
