//! The tabs behind the one in front, and the memory that they all share.

use std::time::Duration;

use anyhow::{Context, Result};

use super::comparison::{Comparison, Obstacle};
use super::document::Document;
use super::event::{Event, Events};
use super::persistence::Mention;
use super::tab::{Tab, TabCommand, TabId};
use crate::engine::{Failure, Pace};
use crate::gpu::Bytes;
use crate::progress::Progress;

pub(super) struct Tabs {
    /// The one that was last in front comes last.
    pub behind: Vec<Document>,
    comparison: Option<Comparison>,
    newest: TabId,
    /// For the undo and the timelines of all tabs together.
    history_limit: Bytes,
    events: Events,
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
        while self.lags(front) && !matches!(command, TabCommand::ToggleComparison) {
            self.catch_up(front, Pace::FASTEST, progress)?;
        }
        match command {
            TabCommand::New => self.add(
                front.sibling(self.newest.next(), self.history_limit, progress)?,
                front,
                progress,
            )?,
            TabCommand::Fork => {
                let (original, fork) =
                    (front.tab, front.forked(self.newest.next(), self.history_limit, progress));
                self.add(fork.context("Cannot fork")?, front, progress)?;
                self.compare(front, original);
            }
            TabCommand::Show(tab) => self.show(tab, front, progress)?,
            TabCommand::Cycle(places) => {
                let tabs = self.list(front);
                let here = tabs.iter().take_while(|tab| tab.id != front.tab).count() as isize;
                self.show(
                    tabs[(here + places).rem_euclid(tabs.len() as isize) as usize].id,
                    front,
                    progress,
                )?;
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
        document: Document,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<(), Failure> {
        self.newest = document.tab;
        self.behind.push(document);
        self.show(self.newest, front, progress)
    }

    /// Brings a tab to the front. A comparison goes on only between its own two.
    pub fn show(
        &mut self,
        tab: TabId,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let Some(place) = self.place_of(tab) else { return Ok(()) };
        // No time passes for a tab that is behind, so its work cannot wait.
        front.keep_work(&progress.uncancellable())?;
        let comparison = self.comparison.filter(|comparison| comparison.other == tab);
        self.comparison = comparison.map(|comparison| comparison.reversed(front.tab));
        let mut leaving = std::mem::replace(front, self.behind.remove(place));
        (front.habits, front.ghost) = (leaving.habits.clone(), leaving.ghost.take());
        if comparison.is_none() {
            // If there is no room to do so, the caches stay.
            _ = leaving.world.universe.drop_caches(&progress.unseen());
        }
        self.behind.push(leaving);
        Ok(())
    }

    fn close(
        &mut self,
        tab: TabId,
        is_forced: bool,
        front: &mut Document,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let document = match self.place_of(tab) {
            Some(place) => &mut self.behind[place],
            None if tab == front.tab => &mut *front,
            None => return Ok(()),
        };
        let (is_unsaved, verdict) = (document.is_unsaved(), document.secure_work());
        match verdict {
            Err(reason) if !is_forced => {
                self.events.send(Event::CannotClose(tab, reason));
                return self.show(tab, front, progress);
            }
            Ok(()) if is_unsaved => {
                self.events.notice("That tab was not saved, so the Library has it under Recovered")
            }
            _ => {}
        }
        match self.behind.last() {
            _ if tab != front.tab => {}
            Some(last) => self.show(last.tab, front, progress)?,
            None => self.add(
                front.sibling(self.newest.next(), self.history_limit, progress)?,
                front,
                progress,
            )?,
        }
        self.comparison.take_if(|comparison| comparison.other == tab);
        for mut closed in self.behind.extract_if(.., |document| document.tab == tab) {
            closed.autosave.set_aside(Mention::Never);
        }
        Ok(())
    }

    fn compare(&mut self, front: &Document, tab: TabId) {
        self.comparison =
            self.place_of(tab).map(|place| Comparison::between(front, &self.behind[place]));
    }

    pub fn stop_comparing(&mut self) {
        self.compared_mut().into_iter().for_each(|other| other.world.seek = None);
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
        self.pair().map(|(comparison, place)| {
            (comparison.other, comparison.goal(front, &self.behind[place]).err())
        })
    }

    /// Whether a compared tab has yet to catch up with the front.
    pub fn lags(&self, front: &Document) -> bool {
        self.pair().is_some_and(|(comparison, place)| comparison.lags(front, &self.behind[place]))
    }

    /// Does one portion of that. A failure ends the comparison.
    pub fn catch_up(
        &mut self,
        front: &Document,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration> {
        let Some((comparison, place)) = self.pair() else { return Ok(Duration::ZERO) };
        let work = comparison.catch_up(front, &mut self.behind[place], pace, progress);
        if work.is_err() && !progress.is_cancelled() {
            self.stop_comparing();
        }
        work.context("The other tab cannot keep in step")
    }

    /// What undo and the timelines take in all.
    pub fn memory(&self, front: &Document) -> Bytes {
        Bytes(self.behind.iter().chain([front]).map(|document| document.world.memory().0).sum())
    }

    /// For after every change to the front. Frees memory down to the limit: all checkpoints first,
    /// and then the oldest steps of whichever tab holds the most.
    pub fn review(&mut self, front: &mut Document) {
        if let Some((mut comparison, place)) = self.pair() {
            comparison.review(front, &self.behind[place]);
            self.comparison = Some(comparison);
        }
        let mut has_shed = !self.behind.is_empty();
        while has_shed && self.memory(front) > self.history_limit {
            let behind = self.behind.iter_mut().map(|document| (&mut document.world, 0));
            let mut worlds: Vec<_> = behind.chain([(&mut front.world, 1)]).collect();
            has_shed = worlds.iter_mut().any(|(world, _)| world.shed_checkpoint());
            worlds.sort_by_key(|(world, _)| std::cmp::Reverse(world.memory()));
            has_shed = has_shed || worlds.into_iter().any(|(world, spare)| world.shed_undo(spare));
        }
    }
}
