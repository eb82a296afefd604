//! Moving the document forwards and backwards.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Event;
use super::document::Document;
use super::history::{Change, Deed};
use crate::engine::{Failure, Universe};
use crate::progress::Progress;

/// Going back recomputes about so much stepping at most, unless checkpoints are slow to take.
const CHECKPOINT_INTERVAL: Duration = Duration::from_millis(250);
/// Counts and checkpoints each take at most one part in so many of the time.
const CHORE_SHARE: u32 = 16;
/// One checkpoint may take this part of the budget.
const CHECKPOINT_PART: u64 = 8;
/// Going back leaves a checkpoint this much earlier, so that the next steps back are quick.
const BACKLOG: u64 = 64;

/// How long something that is done now and then took, and how much time has gone by since.
#[derive(Clone, Copy, Default)]
pub(super) struct Chore {
    took: Duration,
    since: Duration,
}

impl Chore {
    fn is_due(&mut self, stepped: Duration, least: Duration) -> bool {
        self.since += stepped;
        // A chore that no one would notice need not wait for its share.
        let share = if self.took < Duration::from_millis(2) {
            Duration::ZERO
        } else {
            self.took * CHORE_SHARE
        };
        self.since >= share.max(least)
    }

    fn done(started: Instant) -> Self {
        Self { took: started.elapsed(), since: Duration::ZERO }
    }
}

impl Document {
    /// Notes, before the generation changes, how to come back.
    pub(super) fn depart(&mut self, deed: Deed, progress: &Progress) -> Result<(), Failure> {
        let generation = self.universe.generation();
        let is_first = generation == self.context.timeline.first();
        if is_first {
            self.current(progress)?;
        }
        let can_return = self.context.timeline.before(generation).is_some();
        if can_return || is_first {
            self.record(deed, can_return.then_some(Change::Time(generation)));
        }
        self.stroke = None;
        Ok(())
    }

    /// Steps towards `goal` for about `time`, with counts and checkpoints on the way.
    pub(super) fn advance(
        &mut self,
        goal: u64,
        time: Duration,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let (before, started) = (self.universe.generation(), Instant::now());
        let result = self.universe.advance(goal, time, progress);
        let (generation, stepped) = (self.universe.generation(), started.elapsed());
        let since_last = std::mem::replace(&mut self.last_advance, Instant::now()).elapsed();
        self.context.timeline.reach(generation);
        self.events.push(Event::Advanced(generation - before));
        result?;
        if self.counting.is_due(since_last, Duration::ZERO) && generation > before {
            let started = Instant::now();
            self.recount()?;
            self.counting = Chore::done(started);
        }
        if self.checkpointing.is_due(stepped, CHECKPOINT_INTERVAL) && generation > before {
            let started = Instant::now();
            self.checkpoint(progress)?;
            self.checkpointing = Chore::done(started);
        }
        Ok(())
    }

    fn checkpoint(&mut self, progress: &Progress) -> Result<(), Failure> {
        if self.can_afford(self.universe.grid().area(), CHECKPOINT_PART)? {
            self.current(progress)?;
            self.trim();
        }
        Ok(())
    }

    /// Goes to any generation from the last edit on. Cancelling stops at the one reached.
    pub(super) fn go_to(&mut self, deed: Deed, goal: u64, progress: &Progress) -> Result<()> {
        let (now, timeline) = (self.universe.generation(), &self.context.timeline);
        if goal < now && timeline.before(goal).is_none() {
            let reason = match timeline.first() {
                first if goal >= first => format!(
                    "The past of a pattern this large would take over {}",
                    self.budget.limit
                ),
                first if first == self.context.start => {
                    format!("The pattern starts at generation {first}")
                }
                first => format!(
                    "The timeline starts with the edit at generation {first}; undo it to go further back"
                ),
            };
            self.notify(reason);
            return Ok(());
        } else if goal == now {
            return Ok(());
        }
        let continues =
            deed == Deed::Scrub && self.history.undo.back().is_some_and(|entry| entry.deed == deed);
        if continues {
            self.history.redo.clear();
        } else {
            self.depart(deed, progress)?;
        }
        if goal < now
            || self
                .context
                .timeline
                .before(goal)
                .is_some_and(|checkpoint| checkpoint.generation > now)
        {
            return Ok(self.jump(goal, progress)?);
        }
        while self.universe.generation() < goal {
            progress.report(self.universe.generation() - now, goal - now)?;
            self.advance(goal, Duration::from_millis(100), &progress.unseen())?;
        }
        Ok(())
    }

    /// Computes `goal` from the checkpoint before it. A failure changes nothing.
    pub(super) fn jump(&mut self, goal: u64, progress: &Progress) -> Result<(), Failure> {
        let checkpoint = self
            .context
            .timeline
            .before(goal)
            .expect("only generations on the timeline are jumped to")
            .clone();
        let can_keep = self.can_afford(self.universe.grid().area(), CHECKPOINT_PART)?;
        let old = self.universe.replace(&checkpoint, progress)?;
        // With no old universe to return to, there is no stopping halfway.
        let progress = &if old.is_some() { progress.clone() } else { progress.uncancellable() };
        let mut recompute = || {
            if can_keep && goal - checkpoint.generation > 2 * BACKLOG {
                self.universe.run_to(goal - BACKLOG, progress)?;
                self.context.timeline.add(self.budget.hold(self.universe.snapshot(progress)?));
            }
            self.universe.run_to(goal, progress)
        };
        if let Err(failure) = recompute() {
            old.into_iter().for_each(|old| self.universe = old);
            return Err(failure);
        }
        self.stroke = None;
        self.events.push(Event::Jumped);
        self.trim();
        Ok(())
    }

    pub(super) fn reset(&mut self, progress: &Progress) -> Result<()> {
        let generation = self.context.start;
        if self.context.timeline.first() == generation {
            return self.go_to(Deed::Other("reset"), generation, progress);
        }
        let start = self.context.start_cells.clone().context("The start was too large to keep")?;
        let before = self.current(progress)?;
        let drops_edits = self.context.edited_at > generation;
        if drops_edits {
            self.set_work_aside(progress)?;
        }
        if start.rule == *self.universe.rule() {
            self.universe.replace(&start, progress)?;
        } else {
            let mut universe = Universe::restore(self.universe.engine(), &start, progress)?;
            universe.set_rule(self.universe.rule(), progress)?;
            self.universe = universe;
        }
        let context = self.branch();
        if drops_edits {
            self.context.edited_at = generation;
            self.notify(format!(
                "The edits after generation {generation} are gone; Undo brings them back"
            ));
        }
        self.record(Deed::Other("reset"), before.map(|before| Change::Everything(before, context)));
        self.events.push(Event::Jumped);
        Ok(())
    }
}
