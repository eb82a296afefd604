//! When the document hands its unsaved cells to the recovery thread.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use super::recovery::{Drawing, Message, Recovery};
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
    recovery: Option<Recovery>,
    /// The branch whose cells were last handed over, or were found too large for that.
    handled: Option<Revision>,
    was_too_large: bool,
    due: Option<Instant>,
    events: Events,
}

impl Autosave {
    pub fn new(recovery: Option<Recovery>, events: Events) -> Self {
        Self { recovery, handled: None, was_too_large: false, due: None, events }
    }

    fn send(&self, message: Message) {
        if let Some(recovery) = &self.recovery {
            recovery.send(message);
        }
    }

    fn is_behind(&self, world: &World, is_unsaved: bool) -> bool {
        is_unsaved && self.recovery.is_some() && self.handled != Some(world.state().branch)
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
            (Some(world.state().branch), cells.is_none(), None);
        match cells {
            // What was cut or deleted a moment ago is worth more than an empty file.
            Some(cells) if cells.bounds().is_none() => {}
            Some(cells) => self
                .send(Message::Keep(Box::new(Drawing { cells, info: world.state().info.clone() }))),
            None => self.events.notice(format!("{TOO_LARGE}, so save your work yourself")),
        }
        Ok(())
    }

    /// Leaves the file for the next start to offer, and goes on with a new one.
    pub fn set_aside(&mut self) {
        self.handled = None;
        self.send(Message::SetAside);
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

    /// Has [`Event::Closed`] sent once all is written. `kept` is how the last [`Self::keep`] went.
    pub fn close(&self, is_unsaved: bool, kept: Result<(), Failure>) {
        let verdict = match (kept, &self.recovery) {
            _ if !is_unsaved => Ok(()),
            (Err(failure), _) => Err(format!("The cells could not be read: {failure}")),
            (_, None) => Err("There is no home folder for a recovery file".into()),
            _ if self.was_too_large => Err(TOO_LARGE.into()),
            _ => Ok(()),
        };
        match &self.recovery {
            Some(recovery) => recovery.send(Message::Close(verdict)),
            None => self.events.send(Event::Closed(verdict)),
        }
    }
}
