//! A universe in which every change has a way back.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, ensure};

use super::archive::{Archive, CHECKPOINT_PART};
use super::budget::Retained;
use super::description::{Description, Rewording};
use super::state::{FloatingSelection, PatternId, Revision, State};
use super::undo::{Change, Direction, Entry, Operation, Patch};
use crate::cells::Region;
use crate::editor::event::Events;
use crate::engine::{
    BackgroundCount, Edit, EngineChoice, EngineError, EngineKind, Engines, Extent, Extents, Fill,
    Observer, Pace, Snapshot, StampMode, Universe,
};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::{Info, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;

/// Going back leaves a checkpoint this much earlier, so that the next steps back are quick.
const BACKLOG: u64 = 64;

/// The rest of a move along the timeline, which is stepped through a portion at a time.
#[derive(Clone, Copy)]
pub(in crate::editor) struct Seek {
    pub from: u64,
    pub goal: u64,
    /// False if undo depends on reaching the goal.
    pub can_stop: bool,
}

/// What a world needs to know to go on, once it has let go of a lost device.
#[derive(Clone, Copy)]
pub(in crate::editor) struct Released {
    choice: EngineChoice,
    pub has_lost_cells: bool,
}

/// A universe with its undo steps and its timeline. Others may read the universe through `Deref`,
/// but only the methods here can change its cells, so that no change escapes the history.
#[derive(derive_more::Deref)]
pub(in crate::editor) struct UndoableUniverse {
    #[deref]
    inner: Universe,
    pub seek: Option<Seek>,
    archive: Archive,
    continuity: Revision,
    /// Nothing has been loaded or changed yet, so there is nothing to come back to.
    blank: Revision,
    events: Events,
}

impl UndoableUniverse {
    /// An empty plane.
    pub fn new(
        engines: Engines,
        history_limit: Bytes,
        events: Events,
    ) -> Result<Self, EngineError> {
        let archive = Archive::new(history_limit);
        let inner = Universe::restore(engines, archive.latest(), &Progress::default())?;
        let continuity = Revision::fresh();
        let blank = archive.state.branch;
        Ok(Self { inner, seek: None, archive, continuity, blank, events })
    }

    pub fn state(&self) -> &State {
        &self.archive.state
    }

    /// Changes whenever the cells are no continuation of those before.
    pub fn continuity(&self) -> Revision {
        self.continuity
    }

    pub fn memory(&self) -> Bytes {
        self.archive.memory()
    }

    /// Frees memory that only saves time, for another tab. False if there is none.
    pub fn shed_checkpoint(&mut self) -> bool {
        self.archive.shed_checkpoint()
    }

    /// Gives up the furthest step of undo, unless no more are left than it must `spare`.
    pub fn shed_undo(&mut self, spare: usize) -> bool {
        self.archive.undo.drop_furthest(spare)
    }

    pub fn next_operation(&self, direction: Direction) -> Option<Operation> {
        self.archive.undo.next(direction).map(|entry| entry.operation)
    }

    /// The pattern that would be open after an undo or a redo.
    pub fn pattern_after(&self, direction: Direction) -> PatternId {
        let entry = self.archive.undo.next(direction);
        entry.and_then(|entry| entry.change.state()).unwrap_or(self.state()).pattern
    }

    /// Gives the present cells a revision that no entry of undo has, and returns it.
    pub fn new_revision(&mut self) -> Revision {
        self.archive.state.revision = Revision::fresh();
        self.state().revision
    }

    /// The cells as the last edit left them, or else as they are; none if over `limit`.
    pub fn edited_cells(
        &mut self,
        limit: Bytes,
        progress: &Progress,
    ) -> Result<Option<Snapshot>, EngineError> {
        let timeline = &self.state().timeline;
        let cells = match timeline.at(timeline.first()).filter(|cells| cells.soup.is_none()) {
            Some(cells) => Some(cells.clone()),
            None => self.archive.copy(&mut self.inner, limit, progress)?,
        };
        Ok(cells
            .filter(|cells| cells.cells.bytes() <= limit.0)
            .map(|cells| Snapshot::clone(&cells)))
    }

    /// The cells as they are, with what is said about them.
    pub fn pattern(&self, progress: &Progress) -> Result<Pattern, EngineError> {
        Ok(Pattern {
            info: Info::clone(&self.state().description.info),
            ..self.inner.pattern(progress)?
        })
    }

    /// The cells as they are, from a checkpoint if there is one.
    pub fn snapshot(&self, progress: &Progress) -> Result<Snapshot, EngineError> {
        let checkpoint = self.state().timeline.at(self.inner.generation());
        checkpoint.map_or_else(|| self.inner.snapshot(progress), |cells| Ok(Snapshot::clone(cells)))
    }

    /// The cells at least so many `generations` ago, or as far back as the timeline goes.
    pub fn past(&self, generations: u64, progress: &Progress) -> Result<Snapshot, EngineError> {
        let timeline = &self.state().timeline;
        let then = self.inner.generation().saturating_sub(generations).max(timeline.first());
        let checkpoint = timeline.before(then).filter(|_| generations > 0);
        checkpoint.map_or_else(|| self.snapshot(progress), |cells| Ok(Snapshot::clone(cells)))
    }

    /// The cells of `rect`, unless they would take more than one `part` of the budget.
    pub fn read_within_budget(
        &mut self,
        rect: Rect,
        part: u64,
        progress: &Progress,
    ) -> Result<Option<Region>, EngineError> {
        let is_small = self.inner.copy_fits(rect, self.archive.part_of_budget(part))?;
        is_small.then(|| self.inner.read(rect, progress)).transpose()
    }

    pub fn retain(&self, cells: Region) -> Arc<Retained> {
        self.archive.budget.retain(Snapshot { cells: cells.into(), ..Snapshot::default() })
    }

    /// The cells of the `rects`, unless they would not fit the budget.
    fn patches(
        &mut self,
        rects: impl Iterator<Item = Rect>,
        progress: &Progress,
    ) -> Result<Option<Vec<Patch>>, EngineError> {
        let patch = |rect| {
            Ok(self.read_within_budget(rect, 1, progress)?.map(|cells| (rect, self.retain(cells))))
        };
        rects.map(patch).collect()
    }

    /// Makes edits that change nothing outside `rects`.
    pub fn edit(
        &mut self,
        label: &'static str,
        rects: &[Rect],
        edits: &[Edit],
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let patches = self.patches(rects.iter().copied(), progress)?;
        self.inner.apply(edits, progress)?;
        let before = self.archive.branch(self.inner.generation());
        self.archive.state.edited_at = self.inner.generation();
        self.archive.state.is_drawing = true;
        self.new_revision();
        self.withdraw_credit();
        let change = patches.map(|patches| Change::Patches(patches, before));
        self.archive.record(Operation::Other(label), change, &self.events);
        Ok(())
    }

    fn withdraw_credit(&mut self) {
        let description = &mut self.archive.state.description;
        if description.withdraw_credit() {
            let author = description.former_author().unwrap_or_default();
            self.events.notice(format!(
                "Edited, so the credit to {author} is now a comment. Info can put it back"
            ));
        }
    }

    /// Changes what is said about the pattern. The timeline stays as it is.
    pub fn reword(&mut self, rewording: &Rewording) -> anyhow::Result<()> {
        let before = self.state().clone();
        let operation = Operation::Other(rewording.name());
        let description = before.description.reworded(rewording);
        ensure!(description.info.fits_a_file(), "The comments are too long for a file to hold");
        if description.info != before.description.info {
            let goes_on =
                rewording.is_typed() && self.next_operation(Direction::Undo) == Some(operation);
            self.archive.state.description = description;
            self.new_revision();
            self.archive.record(operation, Some(Change::Patches(Vec::new(), before)), &self.events);
            if goes_on {
                self.join_last_edits();
            }
        }
        Ok(())
    }

    /// Has edits leave the pattern's author as it is.
    pub fn settle_credit(&mut self) {
        self.archive.state.description.settle_credit();
    }

    /// Has the last two edits undone as one.
    pub fn join_last_edits(&mut self) {
        self.archive.undo.join_last_edits();
    }

    /// Notes that the edit just made took the selection `from` one place to another.
    pub fn float(&mut self, from: Rect, floating: FloatingSelection) {
        self.archive.undo.note_selection(from, floating.rect);
        self.archive.state.floating = Some(floating);
        self.archive.trim();
    }

    /// Replaces the pattern. A failure leaves the old one untouched.
    pub fn load(
        &mut self,
        operation: Operation,
        snapshot: &Snapshot,
        description: Description,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let cells = self.archive.checkpoint(&mut self.inner, progress)?;
        self.inner.replace(snapshot, progress)?;
        let start = self.archive.budget.retain(snapshot.clone());
        let before = self.replace_state(State::starting_with(start.clone(), description), start);
        if before.branch == self.blank {
            self.archive.undo = Default::default();
        } else {
            let change = cells.map(|cells| Change::Everything(cells, before));
            self.archive.record(operation, change, &self.events);
        }
        Ok(())
    }

    /// For when the universe has been replaced by these `cells`. Returns the state before.
    fn replace_state(&mut self, state: State, cells: Arc<Retained>) -> State {
        let before = std::mem::replace(&mut self.archive.state, state);
        self.archive.set_latest(cells);
        self.continuity = Revision::fresh();
        before
    }

    pub fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<(), EngineError> {
        if rule == self.inner.rule() {
            return Ok(());
        }
        let [old, new] = [self.inner.rule(), rule].map(|rule| rule.unmarked().without_grid());
        let had_marks = self.inner.rule().marks().is_some();
        let is_resize = rule.topology() != self.inner.rule().topology();
        let label = if is_resize { "resize" } else { "rule change" };
        let is_scratch = self.state().is_scratch();
        let cells = self.archive.checkpoint(&mut self.inner, progress)?;
        let population = self.inner.extent()?.population;
        self.inner.set_rule(rule, progress)?;
        let before = self.archive.branch(self.inner.generation());
        let change = cells.map(|cells| Change::Everything(cells, before));
        if old != new {
            self.withdraw_credit();
        }
        let lost = population - self.inner.extent()?.population;
        if lost > 0 || !is_scratch {
            self.new_revision();
        }
        if lost > 0 {
            self.archive.state.leave_drawing();
            self.events.notice(match had_marks && !is_resize {
                true => format!("This {label} has dropped {lost} marks; Undo brings them back"),
                false => format!(
                    "This {label} has dropped {lost} of {population} cells; Undo brings them back"
                ),
            });
        }
        self.archive.record(Operation::Other(label), change, &self.events);
        Ok(())
    }

    /// Undoes or redoes. Returns where that puts the selection, if it moves it.
    pub fn travel(
        &mut self,
        direction: Direction,
        progress: &Progress,
    ) -> Result<Option<Rect>, EngineError> {
        let Some(entry) = self.archive.undo.pop(direction) else {
            self.events.notice(match direction {
                Direction::Undo if self.archive.undo.was_cut_short => {
                    format!(
                        "Nothing to undo: older steps did not fit in {}",
                        self.archive.budget.limit
                    )
                }
                Direction::Undo => "Nothing to undo".into(),
                Direction::Redo => "Nothing to redo".into(),
            });
            return Ok(None);
        };
        match self
            .apply(&entry.change, progress)
            .map(|inverse| inverse.filter(|change| self.archive.can_keep(change)))
        {
            Ok(Some(change)) => {
                let selection = entry.selection.map(|[goal, start]| [start, goal]);
                self.archive.undo.push(direction.opposite(), Entry { change, selection, ..entry });
            }
            Ok(None) => self.archive.undo.clear(direction.opposite()),
            Err(failure) => {
                self.archive.undo.push(direction, entry);
                return Err(failure);
            }
        }
        let selection = entry.selection.map(|[goal, _]| goal);
        drop(entry);
        self.archive.trim();
        Ok(selection)
    }

    /// Either makes the whole change or fails and changes nothing. Returns the inverse if it fits.
    fn apply(
        &mut self,
        change: &Change,
        progress: &Progress,
    ) -> Result<Option<Change>, EngineError> {
        Ok(match change {
            Change::Time(generation) => {
                let before = self.inner.generation();
                self.jump(*generation, progress)?;
                Some(Change::Time(before))
            }
            Change::Everything(snapshot, state) => {
                let cells = self.archive.checkpoint(&mut self.inner, progress)?;
                self.inner.replace(snapshot, progress)?;
                let before = self.replace_state(state.clone(), snapshot.clone());
                cells.map(|cells| Change::Everything(cells, before))
            }
            Change::Patches(patches, state) => {
                let inverse = self.patches(patches.iter().map(|patch| patch.0), progress)?;
                let edits = patches.iter().rev().flat_map(|(rect, kept)| {
                    [Edit::Fill(*rect, Fill::Clear), Edit::Stamp(&kept.cells, StampMode::Draw)]
                });
                self.inner.apply(&edits.collect::<Vec<_>>(), progress)?;
                let before = std::mem::replace(&mut self.archive.state, state.clone());
                inverse.map(|inverse| Change::Patches(inverse, before))
            }
        })
    }

    /// Notes, before the generation changes, how to come back.
    pub fn depart(&mut self, operation: Operation, progress: &Progress) -> Result<(), EngineError> {
        let generation = self.inner.generation();
        let is_first = generation == self.state().timeline.first();
        if is_first {
            self.archive.checkpoint(&mut self.inner, progress)?;
        }
        let can_return = self.state().timeline.before(generation).is_some();
        if can_return || is_first {
            self.archive.record(
                operation,
                can_return.then_some(Change::Time(generation)),
                &self.events,
            );
        } else {
            // The user was told at the first departure. What is left belongs to this generation.
            self.archive.undo = Default::default();
        }
        Ok(())
    }

    /// See [`Universe::advance`].
    pub fn advance(
        &mut self,
        goal: u64,
        pace: Pace,
        progress: &Progress,
    ) -> Result<Duration, EngineError> {
        let worked = self.inner.advance(goal, pace, progress);
        self.archive.state.timeline.reach(self.inner.generation());
        worked
    }

    /// Keeps the present cells for going back to, if they are small beside the budget.
    pub fn checkpoint(&mut self, progress: &Progress) -> Result<(), EngineError> {
        if self.can_afford_checkpoint()? {
            self.archive.checkpoint(&mut self.inner, progress)?;
            self.archive.trim();
        }
        Ok(())
    }

    fn can_afford_checkpoint(&mut self) -> Result<bool, EngineError> {
        let loose_bounds = self.inner.loose_bounds();
        self.inner.copy_fits(loose_bounds, self.archive.part_of_budget(CHECKPOINT_PART))
    }

    pub fn can_go_to(&self, goal: u64) -> bool {
        goal >= self.inner.generation() || self.state().timeline.before(goal).is_some()
    }

    /// Sets out for any generation from the last edit on. Going forward leaves a [`Seek`].
    pub fn go_to(
        &mut self,
        operation: Operation,
        goal: u64,
        progress: &Progress,
    ) -> Result<(), EngineError> {
        let now = self.inner.generation();
        let state = self.state();
        let checkpoint = state.timeline.before(goal).map(|checkpoint| checkpoint.generation);
        if !self.can_go_to(goal) {
            self.events.notice(match state.timeline.first() {
                first if goal >= first => format!("The past of a pattern this large would take over {}", self.archive.budget.limit),
                first if first == state.start => format!("The pattern starts at generation {first}"),
                first => format!("The timeline starts with the edit at generation {first}; undo it to go further back"),
            });
            return Ok(());
        } else if goal == now {
            return Ok(());
        }
        if matches!(operation, Operation::Scrub | Operation::Follow)
            && self.next_operation(Direction::Undo) == Some(operation)
        {
            self.archive.undo.clear(Direction::Redo);
        } else {
            self.depart(operation, progress)?;
        }
        if goal < now || checkpoint.is_some_and(|generation| generation > now) {
            return self.jump(goal, progress);
        }
        self.seek = Some(Seek { from: now, goal, can_stop: true });
        Ok(())
    }

    /// Computes `goal` from the checkpoint before it. A failure changes nothing.
    fn jump(&mut self, goal: u64, progress: &Progress) -> Result<(), EngineError> {
        let checkpoint = self.state().timeline.before(goal);
        let checkpoint =
            checkpoint.expect("only generations on the timeline are jumped to").clone();
        let can_keep = self.can_afford_checkpoint()?;
        // The old universe stays on the screen, and is returned to on a failure.
        if let Some(old) = self.inner.replace(&checkpoint, progress)? {
            let mut recompute = || {
                if can_keep && goal - checkpoint.generation > 2 * BACKLOG {
                    self.inner.run_to(goal - BACKLOG, progress)?;
                    let cells = self.archive.budget.retain(self.inner.snapshot(progress)?);
                    self.archive.state.timeline.add(cells);
                }
                self.inner.run_to(goal, progress)
            };
            if let Err(failure) = recompute() {
                self.inner = old;
                return Err(failure);
            }
        } else {
            self.seek = Some(Seek { from: checkpoint.generation, goal, can_stop: false });
        }
        self.continuity = Revision::fresh();
        self.archive.trim();
        Ok(())
    }

    /// Whether resetting would drop work by hand.
    pub fn has_later_edits(&self) -> bool {
        self.state().edited_at > self.state().start
    }

    pub fn reset(&mut self, progress: &Progress) -> anyhow::Result<()> {
        let generation = self.state().start;
        let operation = Operation::Other("reset");
        if self.state().timeline.first() == generation {
            return Ok(self.go_to(operation, generation, progress)?);
        }
        let start = self.state().start_cells.clone().context("The start was too large to keep")?;
        let cells = self.archive.checkpoint(&mut self.inner, progress)?;
        if start.rule == *self.inner.rule() {
            self.inner.replace(&start, progress)?;
        } else {
            let mut universe = Universe::restore(self.inner.engines(), &start, progress)?;
            universe.set_rule(self.inner.rule(), progress)?;
            self.inner = universe;
        }
        let before = self.archive.branch(generation);
        if self.has_later_edits() {
            self.archive.state.edited_at = generation;
            self.events.notice(format!(
                "The edits after generation {generation} are gone; Undo brings them back"
            ));
        }
        self.continuity = Revision::fresh();
        let change = cells.map(|cells| Change::Everything(cells, before));
        self.archive.record(operation, change, &self.events);
        Ok(())
    }

    /// Lets go of a lost device, and takes engines that have none open. [`Self::revive`] must follow.
    pub fn release(&mut self, unopened: &Engines) -> Result<Released, EngineError> {
        let choice = self.inner.engines().choice;
        let has_lost_cells = self.inner.engine() == EngineKind::Gpu;
        self.seek = None;
        if !has_lost_cells {
            self.inner.set_engines(unopened.clone());
            return Ok(Released { choice, has_lost_cells });
        }
        let generation = self.inner.generation();
        let timeline = &self.state().timeline;
        match timeline.before(generation).cloned() {
            Some(checkpoint) => self.archive.set_latest(checkpoint),
            None => {
                self.archive.undo.clear(Direction::Undo);
                self.archive.branch(self.archive.latest().generation);
            }
        }
        self.archive.undo.clear(Direction::Redo);
        let without_gpu = unopened.with_choice(EngineChoice::HashLife);
        self.inner = Universe::restore(without_gpu, &Snapshot::default(), &Progress::default())?;
        self.continuity = Revision::fresh();
        Ok(Released { choice, has_lost_cells })
    }

    /// Goes on with a new device. Cells that were lost go back to the last ones kept in main memory.
    pub fn revive(&mut self, engines: &Engines, released: Released) -> Result<(), EngineError> {
        if !released.has_lost_cells {
            self.inner.set_engines(engines.with_choice(released.choice));
            return Ok(());
        }
        let restore = |choice| {
            Universe::restore(
                engines.with_choice(choice),
                self.archive.latest(),
                &Progress::default(),
            )
        };
        self.inner = restore(released.choice).or_else(|failure| {
            failure.ignore_out_of_room()?;
            restore(EngineChoice::Auto)
        })?;
        Ok(())
    }
}

/// The methods of [`Universe`] that need `&mut` and yet leave every cell as it is.
impl UndoableUniverse {
    delegate::delegate! {
        to self.inner {
            pub fn extent(&mut self) -> Result<Extent, EngineError>;
            pub fn extents(&mut self) -> Result<Extents, EngineError>;
            pub fn population_within(&mut self, rect: Rect) -> Result<u128, EngineError>;
            pub fn start_count(&mut self) -> Result<Option<Extents>, EngineError>;
            pub fn take_count(&mut self) -> Result<Option<BackgroundCount>, EngineError>;
            pub fn observer(&mut self) -> Observer;
            pub fn choose_engine(&mut self, choice: EngineChoice, progress: &Progress) -> Result<(), EngineError>;
            pub fn move_to(&mut self, kind: EngineKind, progress: &Progress) -> Result<(), EngineError>;
            pub fn drop_caches(&mut self, progress: &Progress) -> Result<(), EngineError>;
            pub fn adopt_tuning(&mut self, progress: &Progress) -> Result<(), EngineError>;
        }
    }

    #[cfg(test)]
    pub fn use_up_memory(&mut self) {
        crate::engine::tests::use_up_memory(&mut self.inner);
    }
}
