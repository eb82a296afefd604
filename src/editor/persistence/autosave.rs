//! When the document hands its unsaved cells to the recovery thread.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recovery::{Drawing, Mention, Message, Recovery};
use crate::editor::TabId;
use crate::editor::event::{Event, Events};
use crate::editor::history::{PatternId, Revision, UndoableUniverse};
use crate::engine::EngineError;
use crate::gpu::Bytes;
use crate::progress::{Cancelled, Progress};

/// How long after an edit the cells are handed over. Later edits do not put it off.
const DELAY: Duration = Duration::from_secs(1);
/// Beyond this many packed bytes, a dense 16,384² grid's worth, writing would take minutes.
const LARGEST: Bytes = Bytes::mib(48);
/// A pattern's earlier drawings get files of their own until they have so many packed bytes together.
const MOST_EARLIER: Bytes = Bytes::mib(256);
const TOO_LARGE: &str = "This pattern is too large for a recovery file";
const ONLY_IN_UNDO: &str = "An earlier drawing has no recovery file, and only Undo brings it back";

/// The cells that the open recovery file has been given.
#[derive(Clone, Copy)]
struct Kept {
    /// How many drawings the pattern had left behind by then.
    earlier_drawings: u64,
    bytes: u64,
}

pub(in crate::editor) struct Autosave {
    /// None where there is no folder for it.
    recovery: Option<Arc<Recovery>>,
    pub tab: TabId,
    /// The branch and the revision that were last handed over, or were found too large for that.
    handled: Option<[Revision; 2]>,
    was_too_large: bool,
    kept: Option<Kept>,
    /// The bytes of the earlier drawings of this pattern that have files of their own.
    earlier_bytes: u64,
    /// The patterns of which a drawing has been left behind in no file.
    unheld: HashSet<PatternId>,
    due: Option<Instant>,
    events: Events,
}

/// Changes with the cells, their rule and their description.
fn edition(universe: &UndoableUniverse) -> [Revision; 2] {
    [universe.state().branch, universe.state().revision]
}

impl Autosave {
    pub fn new(recovery: Option<Arc<Recovery>>, tab: TabId, events: Events) -> Self {
        Self {
            recovery,
            tab,
            handled: None,
            was_too_large: false,
            kept: None,
            earlier_bytes: 0,
            unheld: HashSet::new(),
            due: None,
            events,
        }
    }

    /// One for another tab, with the same thread.
    pub fn for_tab(&self, tab: TabId) -> Self {
        Self::new(self.recovery.clone(), tab, self.events.clone())
    }

    fn send(&self, message: Message) {
        if let Some(recovery) = &self.recovery {
            recovery.send(self.tab, message);
        }
    }

    fn is_behind(&self, universe: &UndoableUniverse, is_unsaved: bool) -> bool {
        is_unsaved && self.recovery.is_some() && self.handled != Some(edition(universe))
    }

    /// When to call [`Self::keep`].
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// For after every change.
    pub fn schedule(&mut self, universe: &UndoableUniverse, is_unsaved: bool) {
        let due = self.due.unwrap_or_else(|| Instant::now() + DELAY);
        self.due = self.is_behind(universe, is_unsaved).then_some(due);
    }

    /// Hands over the cells as the last edit left them. Whatever came later can be computed again.
    pub fn keep(
        &mut self,
        universe: &mut UndoableUniverse,
        is_unsaved: bool,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.due = None;
        if !self.is_behind(universe, is_unsaved) {
            return Ok(());
        }
        // Should this fail or be cancelled, it is tried again.
        self.schedule(universe, is_unsaved);
        let cells = universe.edited_cells(LARGEST, progress)?;
        self.handled = Some(edition(universe));
        self.was_too_large = cells.is_none();
        self.due = None;
        let earlier_drawings = universe.state().earlier_drawings;
        if let Some(earlier) = self.kept.take_if(|kept| kept.earlier_drawings < earlier_drawings) {
            self.keep_earlier_drawing(earlier, universe.state().pattern);
        }
        match cells {
            // What was cut or deleted a moment ago is worth more than an empty file.
            Some(cells) if cells.bounds().is_none() => {}
            Some(cells) => {
                self.kept = universe
                    .state()
                    .is_drawing
                    .then(|| Kept { earlier_drawings, bytes: cells.cells.bytes() });
                let info = universe.state().description.info.clone();
                self.send(Message::Keep(Box::new(Drawing { cells, info })));
            }
            None => self.events.notice(format!("{TOO_LARGE}, so save your work yourself")),
        }
        Ok(())
    }

    /// Leaves a drawing in its file, now that the pattern has been changed at a later generation.
    fn keep_earlier_drawing(&mut self, earlier: Kept, pattern: PatternId) {
        self.earlier_bytes += earlier.bytes;
        if self.earlier_bytes <= MOST_EARLIER.0 {
            self.send(Message::SetAside(Mention::Once));
        } else if self.unheld.insert(pattern) {
            self.events.notice(ONLY_IN_UNDO);
        }
    }

    /// Leaves the file of a `pattern` as it is, and goes on with a new one.
    pub fn set_aside(&mut self, pattern: PatternId, mention: Mention) {
        if mention == Mention::Once && (self.was_too_large || self.recovery.is_none()) {
            self.unheld.insert(pattern);
        }
        self.start_new_file(Message::SetAside(mention));
    }

    /// For when the work on a `pattern` has been saved properly, or undone.
    pub fn discard(&mut self, pattern: PatternId) {
        self.unheld.remove(&pattern);
        self.start_new_file(Message::Discard);
    }

    /// For when the user closes the tab although its work may be in no file. Nothing more is written.
    pub fn abandon(&mut self) {
        self.start_new_file(Message::Abandon);
    }

    fn start_new_file(&mut self, for_the_old: Message) {
        self.handled = None;
        self.kept = None;
        self.earlier_bytes = 0;
        self.send(for_the_old);
    }

    /// Waits until this tab's recovery file is written, and says why if it cannot be.
    pub fn confirm(&self, progress: &Progress) -> Result<Result<(), String>, Cancelled> {
        self.recovery.as_ref().map_or(Ok(Ok(())), |recovery| recovery.confirm(self.tab, progress))
    }

    /// The open pattern came from this file of an earlier run, which the next one written replaces.
    pub fn take_over(&self, path: PathBuf) {
        self.send(Message::Replace(path));
    }

    /// Why unsaved work is held nowhere, if it is not. `kept` is how the last [`Self::keep`] went.
    pub fn verdict(&self, is_unsaved: bool, kept: Result<(), EngineError>) -> Result<(), String> {
        match (kept, &self.recovery) {
            _ if !is_unsaved && self.unheld.is_empty() => Ok(()),
            (Err(failure), _) => Err(format!("The cells could not be read: {failure}")),
            (_, None) => Err("There is no home folder for a recovery file".into()),
            _ if is_unsaved && self.was_too_large => Err(TOO_LARGE.into()),
            _ if !self.unheld.is_empty() => Err(ONLY_IN_UNDO.into()),
            _ => Ok(()),
        }
    }

    /// Has [`Event::Closed`] sent once the files of all tabs are written.
    pub fn close(&self, verdict: Result<(), String>) {
        match &self.recovery {
            Some(recovery) => recovery.send(self.tab, Message::Close(verdict)),
            None => self.events.send(Event::Closed(verdict)),
        }
    }
}
