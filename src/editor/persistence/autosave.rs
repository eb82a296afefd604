//! When the document hands its unsaved cells to the recovery thread.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::recovery::{Drawing, Mention, Message, Recovery};
use crate::editor::TabId;
use crate::editor::event::{Event, Events};
use crate::editor::history::{Revision, World};
use crate::engine::Failure;
use crate::gpu::Bytes;
use crate::progress::Progress;

/// How long after an edit the cells are handed over. Later edits do not put it off.
const DELAY: Duration = Duration::from_secs(1);
/// Beyond this many packed bytes, a dense 16,384² grid's worth, writing would take minutes.
const LARGEST: Bytes = Bytes::mib(48);
const TOO_LARGE: &str = "This pattern is too large for a recovery file";

pub(in crate::editor) struct Autosave {
    /// None where there is no folder for it.
    recovery: Option<Arc<Recovery>>,
    pub tab: TabId,
    /// The branch and the revision that were last handed over, or were found too large for that.
    handled: Option<[Revision; 2]>,
    was_too_large: bool,
    due: Option<Instant>,
    events: Events,
}

/// Changes with the cells, their rule and their description.
fn edition(world: &World) -> [Revision; 2] {
    [world.state().branch, world.state().revision]
}

impl Autosave {
    pub fn new(recovery: Option<Arc<Recovery>>, tab: TabId, events: Events) -> Self {
        Self { recovery, tab, handled: None, was_too_large: false, due: None, events }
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

    fn is_behind(&self, world: &World, is_unsaved: bool) -> bool {
        is_unsaved && self.recovery.is_some() && self.handled != Some(edition(world))
    }

    /// When to call [`Self::keep`].
    pub fn due(&self) -> Option<Instant> {
        self.due
    }

    /// For after every change.
    pub fn schedule(&mut self, world: &World, is_unsaved: bool) {
        let due = self.due.unwrap_or_else(|| Instant::now() + DELAY);
        self.due = self.is_behind(world, is_unsaved).then_some(due);
    }

    /// Hands over the cells as the last edit left them. Whatever came later can be computed again.
    pub fn keep(
        &mut self,
        world: &mut World,
        is_unsaved: bool,
        progress: &Progress,
    ) -> Result<(), Failure> {
        self.due = None;
        if !self.is_behind(world, is_unsaved) {
            return Ok(());
        }
        // Should this fail or be cancelled, it is tried again.
        self.schedule(world, is_unsaved);
        let cells = world.edited_cells(LARGEST, progress)?;
        (self.handled, self.was_too_large, self.due) =
            (Some(edition(world)), cells.is_none(), None);
        match cells {
            // What was cut or deleted a moment ago is worth more than an empty file.
            Some(cells) if cells.bounds().is_none() => {}
            Some(cells) => self.send(Message::Keep(Box::new(Drawing {
                cells,
                info: world.state().description.info.clone(),
            }))),
            None => self.events.notice(format!("{TOO_LARGE}, so save your work yourself")),
        }
        Ok(())
    }

    /// Leaves the file as it is, and goes on with a new one.
    pub fn set_aside(&mut self, mention: Mention) {
        self.handled = None;
        self.send(Message::SetAside(mention));
    }

    /// For when the work has been saved properly, or undone.
    pub fn discard(&mut self) {
        self.handled = None;
        self.send(Message::Discard);
    }

    /// The open pattern came from this file of an earlier run, which the next one written replaces.
    pub fn take_over(&self, path: PathBuf) {
        self.send(Message::Replace(path));
    }

    /// Why unsaved work is held nowhere, if it is not. `kept` is how the last [`Self::keep`] went.
    pub fn verdict(&self, is_unsaved: bool, kept: Result<(), Failure>) -> Result<(), String> {
        match (kept, &self.recovery) {
            _ if !is_unsaved => Ok(()),
            (Err(failure), _) => Err(format!("The cells could not be read: {failure}")),
            (_, None) => Err("There is no home folder for a recovery file".into()),
            _ if self.was_too_large => Err(TOO_LARGE.into()),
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
