//! Sends a tab's unsaved cells to the recovery thread, shortly after each edit.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recovery::{Drawing, Mention, RecoveryMessage, RecoveryThread};
use crate::editor::TabId;
use crate::editor::event::{Event, Events};
use crate::editor::history::{PatternId, Revision, UndoableUniverse};
use crate::engine::EngineError;
use crate::gpu::Bytes;
use crate::progress::{Cancelled, Progress};

/// The time from an edit to its autosave. Later edits do not postpone the autosave.
const DELAY: Duration = Duration::from_secs(1);
/// The limit on a drawing's packed cells: a dense 16,384² grid. More would take minutes to write.
const MAX_DRAWING_BYTES: Bytes = Bytes::mib(48);
/// A pattern's earlier drawings get files of their own until their packed cells total this much.
const MAX_EARLIER_BYTES: Bytes = Bytes::mib(256);
const TOO_LARGE: &str = "This pattern is too large for a recovery file";
const ONLY_IN_UNDO: &str = "An earlier drawing has no recovery file, and only Undo brings it back";

/// The drawing that was last sent to the tab's current recovery file.
#[derive(Clone, Copy)]
struct SentDrawing {
    /// The number of the pattern's drawings that came before this one.
    earlier_drawings: u64,
    bytes: u64,
}

pub(in crate::editor) struct Autosave {
    /// The recovery thread, unless there is no folder for recovery files.
    recovery: Option<Arc<RecoveryThread>>,
    pub tab: TabId,
    /// The [`version`] that was last sent, or was found too large to send.
    handled: Option<[Revision; 2]>,
    was_too_large: bool,
    sent: Option<SentDrawing>,
    /// The total bytes of this pattern's earlier drawings that have files of their own.
    earlier_bytes: u64,
    /// The patterns that have an earlier drawing which is in no file.
    unrecoverable: HashSet<PatternId>,
    due: Option<Instant>,
    events: Events,
}

/// Two revisions that together change with the cells, the rule and the description.
fn version(universe: &UndoableUniverse) -> [Revision; 2] {
    [universe.state().timeline_id, universe.state().revision]
}

impl Autosave {
    pub fn new(recovery: Option<Arc<RecoveryThread>>, tab: TabId, events: Events) -> Self {
        Self {
            recovery,
            tab,
            handled: None,
            was_too_large: false,
            sent: None,
            earlier_bytes: 0,
            unrecoverable: HashSet::new(),
            due: None,
            events,
        }
    }

    /// Creates the autosave of another tab, which shares the recovery thread.
    pub fn for_tab(&self, tab: TabId) -> Self {
        Self::new(self.recovery.clone(), tab, self.events.clone())
    }

    fn send(&self, message: RecoveryMessage) {
        if let Some(recovery) = &self.recovery {
            recovery.send(self.tab, message);
        }
    }

    fn is_behind(&self, universe: &UndoableUniverse, is_unsaved: bool) -> bool {
        is_unsaved && self.recovery.is_some() && self.handled != Some(version(universe))
    }

    /// The time at which to call [`Self::send_cells`].
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// Sets or clears the time of the next autosave. Call this after every change.
    pub fn schedule(&mut self, universe: &UndoableUniverse, is_unsaved: bool) {
        let due = self.due.unwrap_or_else(|| Instant::now() + DELAY);
        self.due = self.is_behind(universe, is_unsaved).then_some(due);
    }

    /// Sends the cells as the last edit left them. Later generations can be computed from those.
    pub fn send_cells(
        &mut self,
        universe: &mut UndoableUniverse,
        is_unsaved: bool,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.due = None;
        if !self.is_behind(universe, is_unsaved) {
            return Ok(());
        }
        // Schedule another attempt, in case reading the cells fails or is cancelled.
        self.schedule(universe, is_unsaved);
        let cells = universe.edited_cells(MAX_DRAWING_BYTES, progress)?;
        self.handled = Some(version(universe));
        self.was_too_large = cells.is_none();
        self.due = None;
        let state = universe.state();
        let earlier_drawings = state.earlier_drawings;
        if let Some(earlier) = self.sent.take_if(|sent| sent.earlier_drawings < earlier_drawings) {
            self.keep_earlier_drawing(earlier, state.pattern);
        }
        match cells {
            // Cells that were cut or deleted a moment ago are worth more than an empty file.
            Some(cells) if cells.bounds().is_none() => {}
            Some(cells) => {
                let sent = || SentDrawing { earlier_drawings, bytes: cells.cells.bytes() };
                self.sent = state.starts_with_drawing.then(sent);
                let info = state.description.info.clone();
                self.send(RecoveryMessage::Write(Box::new(Drawing { cells, info })));
            }
            None => self.events.notice(format!("{TOO_LARGE}, so save your work yourself")),
        }
        Ok(())
    }

    /// Leaves a drawing in its file, now that the pattern has been changed at a later generation.
    fn keep_earlier_drawing(&mut self, earlier: SentDrawing, pattern: PatternId) {
        self.earlier_bytes += earlier.bytes;
        if self.earlier_bytes <= MAX_EARLIER_BYTES.0 {
            self.send(RecoveryMessage::SetAside(Mention::Once));
        } else if self.unrecoverable.insert(pattern) {
            self.events.notice(ONLY_IN_UNDO);
        }
    }

    /// Leaves the recovery file of `pattern` on disk, and starts a new one.
    pub fn set_aside(&mut self, pattern: PatternId, mention: Mention) {
        if mention == Mention::Once && (self.was_too_large || self.recovery.is_none()) {
            self.unrecoverable.insert(pattern);
        }
        self.start_new_file(RecoveryMessage::SetAside(mention));
    }

    /// Deletes the recovery file, once the work on `pattern` has been saved or undone.
    pub fn discard(&mut self, pattern: PatternId) {
        self.unrecoverable.remove(&pattern);
        self.start_new_file(RecoveryMessage::Discard);
    }

    /// Stops writing, for a tab that the user closes although its work may be in no file.
    pub fn abandon(&mut self) {
        self.start_new_file(RecoveryMessage::Abandon);
    }

    fn start_new_file(&mut self, message_for_old_file: RecoveryMessage) {
        self.handled = None;
        self.sent = None;
        self.earlier_bytes = 0;
        self.send(message_for_old_file);
    }

    /// Waits until this tab's recovery file is written. The inner error says why it cannot be.
    pub fn confirm(&self, progress: &Progress) -> Result<Result<(), String>, Cancelled> {
        self.recovery.as_ref().map_or(Ok(Ok(())), |recovery| recovery.confirm(self.tab, progress))
    }

    /// Makes the tab's next recovery file replace `path`, the one that the pattern was opened from.
    pub fn take_over(&self, path: PathBuf) {
        self.send(RecoveryMessage::Replace(path));
    }

    /// Returns the reason if some unsaved work has no recovery file. `sent` is the result of the
    /// last call of [`Self::send_cells`].
    pub fn check_recoverable(
        &self,
        is_unsaved: bool,
        sent: Result<(), EngineError>,
    ) -> Result<(), String> {
        match (sent, &self.recovery) {
            _ if !is_unsaved && self.unrecoverable.is_empty() => Ok(()),
            (Err(error), _) => Err(format!("The cells could not be read: {error}")),
            (_, None) => Err("There is no home folder for a recovery file".into()),
            _ if is_unsaved && self.was_too_large => Err(TOO_LARGE.into()),
            _ if !self.unrecoverable.is_empty() => Err(ONLY_IN_UNDO.into()),
            _ => Ok(()),
        }
    }

    /// Has [`Event::Closed`] sent with `result`, once the files of all tabs are written.
    pub fn close(&self, result: Result<(), String>) {
        match &self.recovery {
            Some(recovery) => recovery.send(self.tab, RecoveryMessage::Close(result)),
            None => self.events.send(Event::Closed(result)),
        }
    }
}
