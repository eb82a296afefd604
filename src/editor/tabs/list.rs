//! The list of background tabs, and the commands that open, show, close and compare tabs.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::comparison::{Comparison, Obstacle};
use super::memory;
use crate::editor::document::Document;
use crate::editor::event::Event;
use crate::editor::persistence::Mention;
use crate::editor::tab::{Tab, TabCommand, TabId};
use crate::engine::{EngineError, Pace};
use crate::gpu::Bytes;
use crate::progress::Progress;

#[derive(Default)]
pub(in crate::editor) struct Tabs {
    /// The tabs that are not in front. The one that was most recently in front comes last.
    pub background: Vec<Document>,
    /// The order that a script has put the tabs in. Any others follow as they were opened.
    pub order: Vec<TabId>,
    comparison: Option<Comparison>,
    newest: TabId,
}

/// Autosaves at once, since a background tab has no timer. After a failure, closing tries again.
fn autosave_or_report(document: &mut Document) {
    if let Err(error) = document.autosave_now(&Progress::default()) {
        document.events.error(format!("Recovery file: the cells could not be read: {error}"));
    }
}

impl Tabs {
    /// The documents of all the tabs, including `front`, from left to right.
    pub fn in_order<'a>(&'a self, front: &'a Document) -> Vec<&'a Document> {
        let mut documents: Vec<_> = self.background.iter().chain([front]).collect();
        let place = |tab| self.order.iter().take_while(|&&other| other != tab).count();
        documents.sort_by_key(|document| (place(document.tab), document.tab));
        documents
    }

    pub fn list(&self, front: &Document) -> Vec<Tab> {
        self.in_order(front).into_iter().map(Document::as_tab).collect()
    }

    /// Takes an identifier for a tab that is about to be opened.
    pub fn new_id(&mut self) -> TabId {
        self.newest = self.newest.next();
        self.newest
    }

    fn index_of(&self, tab: TabId) -> Option<usize> {
        self.background.iter().position(|document| document.tab == tab)
    }

    pub fn execute(
        &mut self,
        command: TabCommand,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<()> {
        match command {
            TabCommand::New => self.add(false, front, progress)?,
            TabCommand::Fork => {
                let original = front.tab;
                self.add(true, front, progress).context("Cannot fork")?;
                self.compare(front, original);
            }
            TabCommand::Show(tab) => self.show(tab, front, progress),
            TabCommand::Cycle(offset) => {
                let tabs = self.list(front);
                let here = tabs.iter().take_while(|tab| tab.id != front.tab).count() as isize;
                let next = (here + offset).rem_euclid(tabs.len() as isize) as usize;
                self.show(tabs[next].id, front, progress);
            }
            TabCommand::Close(tab) => {
                self.close(tab.unwrap_or(front.tab), false, front, progress)?
            }
            TabCommand::ForceClose(tab) => self.close(tab, true, front, progress)?,
            TabCommand::CompareWith(tab) => self.compare(front, tab),
            TabCommand::ToggleComparison => match (self.comparison, self.background.last()) {
                (Some(_), _) => self.stop_comparing(),
                (None, Some(last)) => self.compare(front, last.tab),
                (None, None) => {
                    front.events.notice("There is no other tab to compare with. Fork makes one")
                }
            },
        }
        Ok(())
    }

    /// Opens a new tab in front, which is empty or a `fork` of the front tab.
    fn add(&mut self, fork: bool, front: &mut Document, progress: &Progress) -> Result<()> {
        let tab = self.newest.next();
        self.background.push(front.for_tab(tab, fork, progress)?);
        self.newest = tab;
        self.show(tab, front, progress);
        Ok(())
    }

    /// Brings a tab to the front, if it is open. A comparison ends unless `tab` is part of it.
    pub fn show(&mut self, tab: TabId, front: &mut Document, progress: &Progress) {
        let Some(index) = self.index_of(tab) else { return };
        autosave_or_report(front);
        let comparison = self.comparison.filter(|comparison| comparison.other == tab);
        self.comparison = comparison.map(|comparison| comparison.reversed(front.tab));
        let mut leaving = std::mem::replace(front, self.background.remove(index));
        front.preferences = leaving.preferences.clone();
        front.tools.ghost = leaving.tools.ghost.take();
        if let Some(ghost) = &front.tools.ghost
            && let Some(warning) = ghost.warning_under(front.universe.rule())
        {
            front.events.notice(warning);
        }
        if comparison.is_none() {
            // Dropping the caches can fail for lack of room, and then they stay.
            _ = leaving.universe.drop_caches(&progress.unreported());
        }
        self.background.push(leaving);
    }

    /// Records that the front tab was saved over `path`, which may be a background tab's file too.
    pub fn note_replaced(&mut self, path: &Path) {
        for document in &mut self.background {
            document.storage.sources.note_replaced(path);
            autosave_or_report(document);
        }
    }

    /// Closes a tab. Unless `is_forced`, it stays open if its unsaved work has no recovery file.
    fn close(
        &mut self,
        tab: TabId,
        is_forced: bool,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<()> {
        let document = match self.index_of(tab) {
            Some(index) => &mut self.background[index],
            None if tab == front.tab => &mut *front,
            None => return Ok(()),
        };
        let is_unsaved = document.is_unsaved();
        let mut autosaved = document.storage.autosave_and_check(&mut document.universe);
        if is_unsaved && autosaved.is_ok() {
            autosaved = document.storage.autosave.confirm(progress)?;
        }
        let is_recoverable = autosaved.is_ok();
        match autosaved {
            Err(reason) if !is_forced => {
                front.events.send(Event::CannotClose(tab, reason));
                self.show(tab, front, progress);
                return Ok(());
            }
            Ok(()) if is_unsaved => {
                front.events.notice("That tab was not saved, so the Library has it under Recovered")
            }
            _ => {}
        }
        match self.background.last() {
            _ if tab != front.tab => {}
            Some(last) => self.show(last.tab, front, progress),
            None => self.add(false, front, progress)?,
        }
        self.comparison.take_if(|comparison| comparison.other == tab);
        for mut closed in self.background.extract_if(.., |document| document.tab == tab) {
            let pattern = closed.universe.state().pattern;
            match is_recoverable {
                true => closed.storage.autosave.set_aside(pattern, Mention::Never),
                false => closed.storage.autosave.abandon(),
            }
        }
        Ok(())
    }

    fn compare(&mut self, front: &Document, tab: TabId) {
        self.comparison =
            self.index_of(tab).map(|index| Comparison::between(front, &self.background[index]));
    }

    pub fn stop_comparing(&mut self) {
        self.comparison = None;
    }

    /// The current comparison, with the index of its other tab in `background`.
    fn indexed_comparison(&self) -> Option<(Comparison, usize)> {
        let comparison = self.comparison?;
        Some((comparison, self.index_of(comparison.other)?))
    }

    pub fn compared_mut(&mut self) -> Option<&mut Document> {
        self.indexed_comparison().map(|(_, index)| &mut self.background[index])
    }

    /// The tab that `front` is compared with, and why the differences cannot be shown, if so.
    pub fn compared(&self, front: &Document) -> Option<(TabId, Option<Obstacle>)> {
        let (comparison, index) = self.indexed_comparison()?;
        let obstacle = comparison.goal(front, &self.background[index]).err();
        Some((comparison.other, obstacle.or(self.lags(front).then_some(Obstacle::Lag))))
    }

    /// Whether a compared tab has yet to catch up with the front tab.
    pub fn lags(&self, front: &Document) -> bool {
        let Some((comparison, index)) = self.indexed_comparison() else { return false };
        comparison.lags(front, &self.background[index])
    }

    /// Submits one portion of a lagging compared tab's work, and returns its expected duration.
    /// Cancelling only postpones the work, but any other failure ends the comparison.
    pub fn catch_up(&mut self, front: &Document, pace: Pace, progress: &Progress) -> Duration {
        let lagging = self.indexed_comparison().filter(|_| self.lags(front));
        let Some((comparison, index)) = lagging else { return Duration::ZERO };
        match comparison.catch_up(front, &mut self.background[index], pace, progress) {
            Ok(duration) => return duration,
            Err(EngineError::Cancelled(_)) => {}
            Err(error) => {
                self.stop_comparing();
                front.events.error(format!("The other tab cannot keep in step: {error}"));
            }
        }
        Duration::ZERO
    }

    /// The memory that undo and the timelines take in all tabs together.
    pub fn memory(&self, front: &Document) -> Bytes {
        memory::total(front, &self.background)
    }

    /// Updates the comparison and applies the memory limit. Call it after every change to `front`.
    pub fn update_after_change(&mut self, front: &mut Document) {
        let indexed = self.indexed_comparison();
        self.comparison = indexed.map(|(old, index)| old.updated(front, &self.background[index]));
        memory::trim(front, &mut self.background);
    }
}
