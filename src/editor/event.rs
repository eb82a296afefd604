//! What the editor has to tell the window, apart from what its frames show.

use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use super::tab::TabId;
use crate::analysis::{Cycle, Sample};
use crate::engine::Snapshot;

pub(crate) enum Event {
    Notice(String),
    Error(String),
    /// Text for the clipboard.
    Copied(String),
    /// The state of the cell that was picked.
    Picked(u8),
    /// The cells for an atlas, unless there were none.
    Sampled(Option<Sample>),
    /// For an export of this generation: its cells, or earlier ones.
    Captured {
        past: Snapshot,
        generation: u64,
    },
    /// The selection or the pattern moves with this cycle.
    Moves(Cycle),
    /// This tab is still open, because its work is held nowhere for this reason.
    CannotClose(TabId, String),
    /// This tab has not been saved, because the file would have this `loss`.
    WouldLose {
        tab: TabId,
        path: PathBuf,
        loss: &'static str,
    },
    /// This archive has several patterns, with these paths in it.
    Choose(PathBuf, Vec<String>),
    Opened(PathBuf),
    Saved(PathBuf),
    /// So many commands were not carried out, because a cancel or a close went ahead of them.
    Skipped(usize),
    /// The answer to closing: all work is on disk, or why some is held nowhere.
    Closed(Result<(), String>),
    /// It cannot go on.
    Failed(String),
}

impl Event {
    pub fn describe_skipped(count: usize) -> String {
        let commands =
            if count == 1 { "1 command was".into() } else { format!("{count} commands were") };
        format!("Cancelled: {commands} not carried out")
    }
}

/// The sending end, for any thread.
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
