//! The tabs behind the one in front, and what commands do to them.

use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result};

use super::comparison::{Comparison, Obstacle};
use super::memory;
use crate::editor::document::Document;
use crate::editor::event::{Event, Events};
use crate::editor::persistence::Mention;
use crate::editor::tab::{Tab, TabCommand, TabId};
use crate::engine::{EngineError, Pace};
use crate::gpu::Bytes;
use crate::progress::Progress;

pub(in crate::editor) struct Tabs {
    /// The one that was last in front comes last.
    pub behind: Vec<Document>,
    comparison: Option<Comparison>,
    newest: TabId,
    /// For the undo and the timelines of all tabs together.
    history_limit: Bytes,
    events: Events,
}

/// No time passes for a tab that is behind, so its work cannot wait. Closing it tries again.
fn keep_work_now(document: &mut Document, events: &Events) {
    if let Err(failure) = document.keep_work(&Progress::default()) {
        events.error(format!("Recovery file: the cells could not be read: {failure}"));
    }
}

impl Tabs {
    pub fn new(history_limit: Bytes, events: Events) -> Self {
        Self {
            behind: Vec::new(),
            comparison: None,
            newest: TabId::default(),
            history_limit,
            events,
        }
    }

    /// All of them, in order.
    pub fn list(&self, front: &Document) -> Vec<Tab> {
        let mut tabs: Vec<Tab> = self.behind.iter().chain([front]).map(Document::as_tab).collect();
        tabs.sort_by_key(|tab| tab.id);
        tabs
    }

    fn place_of(&self, tab: TabId) -> Option<usize> {
        self.behind.iter().position(|document| document.tab == tab)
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
            TabCommand::Cycle(places) => {
                let tabs = self.list(front);
                let here = tabs.iter().take_while(|tab| tab.id != front.tab).count() as isize;
                self.show(
                    tabs[(here + places).rem_euclid(tabs.len() as isize) as usize].id,
                    front,
                    progress,
                );
            }
            TabCommand::Close(tab) => {
                self.close(tab.unwrap_or(front.tab), false, front, progress)?
            }
            TabCommand::Abandon(tab) => self.close(tab, true, front, progress)?,
            TabCommand::CompareWith(tab) => self.compare(front, tab),
            TabCommand::ToggleComparison => match (self.comparison, self.behind.last()) {
                (Some(_), _) => self.stop_comparing(),
                (None, Some(last)) => self.compare(front, last.tab),
                (None, None) => {
                    self.events.notice("There is no other tab to compare with. Fork makes one")
                }
            },
        }
        Ok(())
    }

    fn add(
        &mut self,
        fork: bool,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        self.behind.push(front.for_tab(self.newest.next(), self.history_limit, fork, progress)?);
        self.newest = self.newest.next();
        self.show(self.newest, front, progress);
        Ok(())
    }

    /// Brings a tab to the front, if it is open. A comparison goes on only between its own two.
    pub fn show(&mut self, tab: TabId, front: &mut Document, progress: &Progress) {
        let Some(place) = self.place_of(tab) else { return };
        keep_work_now(front, &self.events);
        let comparison = self.comparison.filter(|comparison| comparison.other == tab);
        self.comparison = comparison.map(|comparison| comparison.reversed(front.tab));
        let mut leaving = std::mem::replace(front, self.behind.remove(place));
        front.preferences = leaving.preferences.clone();
        front.tools.ghost = leaving.tools.ghost.take();
        let warning =
            front.tools.ghost.as_ref().and_then(|ghost| ghost.warning_under(front.universe.rule()));
        warning.into_iter().for_each(|warning| self.events.notice(warning));
        if comparison.is_none() {
            // If there is no room to do so, the caches stay.
            _ = leaving.universe.drop_caches(&progress.unreported());
        }
        self.behind.push(leaving);
    }

    /// For when the front has been saved over a file, which a tab behind may have stood on.
    pub fn note_replaced(&mut self, path: &Path) {
        for document in &mut self.behind {
            document.storage.files.note_replaced(path);
            keep_work_now(document, &self.events);
        }
    }

    fn close(
        &mut self,
        tab: TabId,
        is_forced: bool,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let document = match self.place_of(tab) {
            Some(place) => &mut self.behind[place],
            None if tab == front.tab => &mut *front,
            None => return Ok(()),
        };
        let is_unsaved = document.is_unsaved();
        let mut verdict = document.storage.secure_work(&mut document.universe);
        if is_unsaved && verdict.is_ok() {
            verdict = document.storage.autosave.confirm(progress)?;
        }
        let is_held = verdict.is_ok();
        match verdict {
            Err(reason) if !is_forced => {
                self.events.send(Event::CannotClose(tab, reason));
                self.show(tab, front, progress);
                return Ok(());
            }
            Ok(()) if is_unsaved => {
                self.events.notice("That tab was not saved, so the Library has it under Recovered")
            }
            _ => {}
        }
        match self.behind.last() {
            _ if tab != front.tab => {}
            Some(last) => self.show(last.tab, front, progress),
            None => self.add(false, front, progress)?,
        }
        self.comparison.take_if(|comparison| comparison.other == tab);
        for mut closed in self.behind.extract_if(.., |document| document.tab == tab) {
            match is_held {
                true => closed
                    .storage
                    .autosave
                    .set_aside(closed.universe.state().pattern, Mention::Never),
                false => closed.storage.autosave.abandon(),
            }
        }
        Ok(())
    }

    fn compare(&mut self, front: &Document, tab: TabId) {
        self.comparison =
            self.place_of(tab).map(|place| Comparison::between(front, &self.behind[place]));
    }

    pub fn stop_comparing(&mut self) {
        self.comparison = None;
    }

    fn pair(&self) -> Option<(Comparison, usize)> {
        self.comparison.and_then(|comparison| Some((comparison, self.place_of(comparison.other)?)))
    }

    pub fn compared_mut(&mut self) -> Option<&mut Document> {
        self.pair().map(|(_, place)| &mut self.behind[place])
    }

    /// The tab that the front is compared with, and what keeps the differences from being shown.
    pub fn compared(&self, front: &Document) -> Option<(TabId, Option<Obstacle>)> {
        let (comparison, place) = self.pair()?;
        let obstacle = comparison.goal(front, &self.behind[place]).err();
        Some((comparison.other, obstacle.or(self.lags(front).then_some(Obstacle::Lag))))
    }

    /// Whether a compared tab has yet to catch up with the front.
    pub fn lags(&self, front: &Document) -> bool {
        self.pair().is_some_and(|(comparison, place)| comparison.lags(front, &self.behind[place]))
    }

    /// Does one portion of that, and returns the time that it should take. Being cancelled only puts
    /// it off; any other failure ends the comparison.
    pub fn catch_up(&mut self, front: &Document, pace: Pace, progress: &Progress) -> Duration {
        let Some((comparison, place)) = self.pair().filter(|_| self.lags(front)) else {
            return Duration::ZERO;
        };
        comparison.catch_up(front, &mut self.behind[place], pace, progress).unwrap_or_else(
            |failure| {
                if !matches!(failure, EngineError::Cancelled(_)) {
                    self.stop_comparing();
                    self.events.error(format!("The other tab cannot keep in step: {failure}"));
                }
                Duration::ZERO
            },
        )
    }

    /// What undo and the timelines take in all.
    pub fn memory(&self, front: &Document) -> Bytes {
        memory::total(front, &self.behind)
    }

    /// For after every change to the front.
    pub fn review(&mut self, front: &mut Document) {
        self.comparison =
            self.pair().map(|(comparison, place)| comparison.reviewed(front, &self.behind[place]));
        memory::trim(front, &mut self.behind, self.history_limit);
    }
}
