//! A universe that records every change in its history, so that the change can be undone.
//!
//! An edit keeps the rectangles that it touched, and a load or a rule change keeps all the cells. A
//! run keeps only a generation, since the timeline can compute the cells again from a checkpoint.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Context;

use super::budget::RetainedSnapshot;
use super::description::{Description, DescriptionEdit};
use super::device_loss::DeviceLoss;
use super::state::{FloatingSelection, PatternId, PatternState, Revision};
use super::store::{CHECKPOINT_DIVISOR, HistoryStore};
use super::undo::{Direction, Operation, UndoChange, UndoEntry, UndoPatch};
use crate::cells::Region;
use crate::editor::event::Events;
use crate::editor::selection::Selection;
use crate::engine::{
    BackgroundCount, Edit, EngineChoice, EngineError, EngineKind, Engines, Extent, Extents, Fill,
    Observer, Pace, Snapshot, StampMode, Universe,
};
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::pattern::{Info, Pattern};
use crate::progress::Progress;
use crate::rule::Rule;

type Result<T> = std::result::Result<T, EngineError>;

/// A long jump leaves a checkpoint this many generations before its goal, to step back quickly.
const STEP_BACK_MARGIN: u64 = 64;

/// An unfinished move forward along the timeline, which is stepped through a portion at a time.
#[derive(Clone, Copy)]
pub(in crate::editor) struct Seek {
    pub from: u64,
    pub goal: u64,
    /// Whether the seek may end early. It may not if undo depends on reaching the goal.
    pub can_stop: bool,
}

/// A universe with its undo stacks and its timeline. Others may read the universe through `Deref`,
/// but only the methods here can change its cells, so that no change escapes the history.
#[derive(derive_more::Deref)]
pub(in crate::editor) struct UndoableUniverse {
    #[deref]
    inner: Universe,
    pub seek: Option<Seek>,
    history: HistoryStore,
    continuity: Revision,
    /// The timeline of the empty plane that a tab starts with. Replacing it is not a step of undo.
    blank_timeline: Revision,
    /// The operation that [`Self::load_or_amend`] was last called for.
    amended: Option<Operation>,
}

impl UndoableUniverse {
    /// Creates an empty plane, whose undo and timeline keep within `limit`.
    pub fn new(engines: Engines, limit: Bytes, events: Events) -> Result<Self> {
        let history = HistoryStore::new(limit, events);
        let inner = Universe::restore(engines, history.latest(), &Progress::default())?;
        let blank_timeline = history.state.timeline_id;
        Ok(Self {
            inner,
            seek: None,
            history,
            continuity: Revision::fresh(),
            blank_timeline,
            amended: None,
        })
    }

    pub fn state(&self) -> &PatternState {
        &self.history.state
    }

    /// The memory that undo and the timeline may take. It is the same for every tab.
    pub fn history_limit(&self) -> Bytes {
        self.history.budget.limit
    }

    /// A revision that changes whenever the cells jump, as at a load or a step back.
    pub fn continuity(&self) -> Revision {
        self.continuity
    }

    /// The pattern that would be open after an undo or a redo.
    pub fn pattern_after(&self, direction: Direction) -> PatternId {
        let entry = self.history.undo.next(direction);
        entry.and_then(|entry| entry.change.state()).unwrap_or(self.state()).pattern
    }

    /// The cells as the last edit left them if there is a copy of those, or else the current cells.
    /// Returns `None` if they take more than `limit`.
    pub fn edited_cells(&mut self, limit: Bytes, progress: &Progress) -> Result<Option<Snapshot>> {
        let timeline = &self.state().timeline;
        let copy = match timeline.at(timeline.first()).filter(|copy| copy.soup.is_none()) {
            Some(copy) => Some(copy.clone()),
            None => self.history.copy(&mut self.inner, limit, progress)?,
        };
        Ok(copy.filter(|copy| copy.cells.bytes() <= limit.0).map(|copy| Snapshot::clone(&copy)))
    }

    /// The current cells, with the pattern's name, author and comments.
    pub fn pattern(&self, progress: &Progress) -> Result<Pattern> {
        let info = Info::clone(&self.state().description.info);
        Ok(Pattern { info, ..self.inner.pattern(progress)? })
    }

    /// The current cells, taken from a checkpoint if this generation has one.
    pub fn snapshot(&self, progress: &Progress) -> Result<Snapshot> {
        let checkpoint = self.state().timeline.at(self.inner.generation());
        checkpoint.map_or_else(|| self.inner.snapshot(progress), |cells| Ok(Snapshot::clone(cells)))
    }

    /// The cells from at least `generations` ago, or from as far back as the timeline goes.
    pub fn past(&self, generations: u64, progress: &Progress) -> Result<Snapshot> {
        let timeline = &self.state().timeline;
        let then = self.inner.generation().saturating_sub(generations).max(timeline.first());
        let checkpoint = timeline.at_or_before(then).filter(|_| generations > 0);
        checkpoint.map_or_else(|| self.snapshot(progress), |cells| Ok(Snapshot::clone(cells)))
    }

    /// The cells of `rect`, unless they would take more than the budget divided by `divisor`.
    pub fn read_within_budget(
        &mut self,
        rect: Rect,
        divisor: u64,
        progress: &Progress,
    ) -> Result<Option<Region>> {
        let fits = self.inner.copy_fits(rect, self.history.budget.fraction(divisor))?;
        fits.then(|| self.inner.read(rect, progress)).transpose()
    }

    /// Counts `cells` against the history's budget for as long as the result is held.
    pub fn retain(&self, cells: Region) -> Arc<RetainedSnapshot> {
        self.history.budget.retain(Snapshot { cells: cells.into(), ..Snapshot::default() })
    }

    /// Copies the cells of `rects` for undo. Returns `None` if any copy would exceed the budget.
    fn read_patches(
        &mut self,
        rects: impl Iterator<Item = Rect>,
        progress: &Progress,
    ) -> Result<Option<Vec<UndoPatch>>> {
        let read_patch = |rect| {
            let cells = self.read_within_budget(rect, 1, progress)?;
            Ok(cells.map(|cells| UndoPatch { rect, cells: self.retain(cells) }))
        };
        rects.map(read_patch).collect()
    }

    /// Applies `edits` as one step of undo, named `label`. They must not reach outside `rects`.
    pub fn edit(
        &mut self,
        label: &'static str,
        rects: &[Rect],
        edits: &[Edit],
        progress: &Progress,
    ) -> Result<()> {
        let patches = self.read_patches(rects.iter().copied(), progress)?;
        self.inner.apply(edits, progress)?;
        let before = self.history.start_timeline(self.inner.generation());
        self.history.state.edited_at = self.inner.generation();
        self.history.state.starts_with_drawing = true;
        self.history.new_revision();
        self.history.withdraw_credit();
        let change = patches.map(|patches| UndoChange::Patches(patches, before));
        self.history.record(Operation::Other(label), change);
        Ok(())
    }

    /// Replaces the pattern. A failure leaves the old one untouched.
    pub fn load(
        &mut self,
        operation: Operation,
        snapshot: &Snapshot,
        description: Description,
        progress: &Progress,
    ) -> Result<()> {
        let old_cells = self.history.checkpoint(&mut self.inner, progress)?;
        self.inner.replace(snapshot, progress)?;
        let start = self.history.budget.retain(snapshot.clone());
        let state = PatternState::starting_with(start.clone(), description);
        let before = self.replace_state(state, start);
        if before.timeline_id == self.blank_timeline {
            self.history.undo = Default::default();
        } else {
            let change = old_cells.map(|cells| UndoChange::AllCells(cells, before));
            self.history.record(operation, change);
        }
        Ok(())
    }

    /// Like [`Self::load`], but a series of calls for one `operation` is one step of undo, and
    /// counts as one pattern.
    pub fn load_or_amend(
        &mut self,
        operation: Operation,
        snapshot: &Snapshot,
        description: Description,
        progress: &Progress,
    ) -> Result<()> {
        if self.amended != Some(operation) {
            self.load(operation, snapshot, description, progress)?;
            self.amended = Some(operation);
            return Ok(());
        }
        self.inner.replace(snapshot, progress)?;
        let start = self.history.budget.retain(snapshot.clone());
        let state = PatternState::starting_with(start.clone(), description);
        self.replace_state(PatternState { pattern: self.state().pattern, ..state }, start);
        Ok(())
    }

    /// Whether [`Self::load_or_amend`] has last been called for this `operation`.
    pub fn is_amending(&self, operation: Operation) -> bool {
        self.amended == Some(operation)
    }

    /// The cells that resetting returns to, unless they were too many to keep.
    pub fn start_snapshot(&self, progress: &Progress) -> Result<Option<Snapshot>> {
        let with_cells = |start: &Arc<RetainedSnapshot>| match start.soup {
            Some(_) => Universe::restore(self.inner.engines(), start, progress)?.snapshot(progress),
            None => Ok(Snapshot::clone(start)),
        };
        self.state().start_cells.as_ref().map(with_cells).transpose()
    }

    /// Switches to `state` after the universe has been replaced by `cells`. Returns the old state.
    fn replace_state(&mut self, state: PatternState, cells: Arc<RetainedSnapshot>) -> PatternState {
        let before = std::mem::replace(&mut self.history.state, state);
        self.history.set_latest(cells);
        self.continuity = Revision::fresh();
        before
    }

    /// Changes the rule or its grid as one step of undo, and tells the user if that drops cells.
    pub fn set_rule(&mut self, rule: &Rule, progress: &Progress) -> Result<()> {
        let old = self.inner.rule();
        if rule == old {
            return Ok(());
        }
        let changes_behaviour = old.unmarked().without_grid() != rule.unmarked().without_grid();
        let had_marks = old.marks().is_some();
        let is_resize = rule.topology() != old.topology();
        let label = if is_resize { "resize" } else { "rule change" };
        let was_untouched = self.state().is_untouched_soup_or_blank();
        let old_cells = self.history.checkpoint(&mut self.inner, progress)?;
        let population = self.inner.extent()?.population;
        self.inner.set_rule(rule, progress)?;
        let before = self.history.start_timeline(self.inner.generation());
        let change = old_cells.map(|cells| UndoChange::AllCells(cells, before));
        if changes_behaviour {
            self.history.withdraw_credit();
        }
        let lost = population - self.inner.extent()?.population;
        if lost > 0 || !was_untouched {
            self.history.new_revision();
        }
        if lost > 0 {
            self.history.state.leave_drawing();
            let what = match had_marks && !is_resize {
                true => format!("{lost} marks"),
                false => format!("{lost} of {population} cells"),
            };
            let notice = format!("This {label} has dropped {what}; Undo brings them back");
            self.history.events.notice(notice);
        }
        self.history.record(Operation::Other(label), change);
        Ok(())
    }

    /// Undoes or redoes one step. If the step moves the selection, returns the new one.
    pub fn undo_or_redo(
        &mut self,
        direction: Direction,
        progress: &Progress,
    ) -> Result<Option<Selection>> {
        let Some(entry) = self.history.undo.pop(direction) else {
            self.history.report_empty_stack(direction);
            return Ok(None);
        };
        let inverse = match self.apply(&entry.change, progress) {
            Ok(inverse) => inverse.filter(|change| self.history.can_keep(change)),
            Err(error) => {
                self.history.undo.push(direction, entry);
                return Err(error);
            }
        };
        if let Some(change) = inverse {
            let selection = entry.selection.clone().map(|[to, from]| [from, to]);
            self.history.undo.push(direction.opposite(), UndoEntry { change, selection, ..entry });
        } else {
            self.history.undo.clear(direction.opposite());
        }
        let selection = entry.selection.clone().map(|[to, _]| to);
        // The entry's cells count against the budget until it is dropped.
        drop(entry);
        self.history.trim();
        Ok(selection)
    }

    /// Makes the whole change, or fails and changes nothing. Returns the inverse change if it fits.
    fn apply(&mut self, change: &UndoChange, progress: &Progress) -> Result<Option<UndoChange>> {
        Ok(match change {
            UndoChange::Generation(generation) => {
                let before = self.inner.generation();
                self.jump(*generation, progress)?;
                Some(UndoChange::Generation(before))
            }
            UndoChange::AllCells(snapshot, state) => {
                let old_cells = self.history.checkpoint(&mut self.inner, progress)?;
                self.inner.replace(snapshot, progress)?;
                let before = self.replace_state(state.clone(), snapshot.clone());
                old_cells.map(|cells| UndoChange::AllCells(cells, before))
            }
            UndoChange::Patches(patches, state) => {
                let rects = patches.iter().map(|patch| patch.rect);
                let inverse = self.read_patches(rects, progress)?;
                let edits = patches.iter().rev().flat_map(|UndoPatch { rect, cells: copy }| {
                    [Edit::Fill(*rect, Fill::Clear), Edit::Stamp(&copy.cells, StampMode::Draw)]
                });
                self.inner.apply(&edits.collect::<Vec<_>>(), progress)?;
                let before = std::mem::replace(&mut self.history.state, state.clone());
                inverse.map(|inverse| UndoChange::Patches(inverse, before))
            }
        })
    }

    /// Records a step of undo that returns to the current generation. Call it before stepping.
    pub fn record_generation(&mut self, operation: Operation, progress: &Progress) -> Result<()> {
        let generation = self.inner.generation();
        let is_first = generation == self.state().timeline.first();
        if is_first {
            self.history.checkpoint(&mut self.inner, progress)?;
        }
        let can_return = self.state().timeline.at_or_before(generation).is_some();
        if can_return || is_first {
            let change = can_return.then_some(UndoChange::Generation(generation));
            self.history.record(operation, change);
        } else {
            // The user was told that there is no undo when the first generation was left. The
            // remaining entries apply only to the current generation.
            self.history.undo = Default::default();
        }
        Ok(())
    }

    /// Does one portion of work, as [`Universe::advance`] does, and extends the timeline to match.
    pub fn advance(&mut self, goal: u64, pace: Pace, progress: &Progress) -> Result<Duration> {
        let result = self.inner.advance(goal, pace, progress);
        self.history.state.timeline.extend_to(self.inner.generation());
        result
    }

    /// Makes a checkpoint of the current cells, if they take only a small share of the budget.
    pub fn checkpoint(&mut self, progress: &Progress) -> Result<()> {
        if self.can_afford_checkpoint()? {
            self.history.checkpoint(&mut self.inner, progress)?;
            self.history.trim();
        }
        Ok(())
    }

    fn can_afford_checkpoint(&mut self) -> Result<bool> {
        let limit = self.history.budget.fraction(CHECKPOINT_DIVISOR);
        self.inner.copy_fits(self.inner.loose_bounds(), limit)
    }

    pub fn can_go_to(&self, goal: u64) -> bool {
        goal >= self.inner.generation() || self.state().timeline.at_or_before(goal).is_some()
    }

    /// Moves to any generation from the last edit on. Going forward may only start a [`Seek`].
    pub fn go_to(&mut self, operation: Operation, goal: u64, progress: &Progress) -> Result<()> {
        let now = self.inner.generation();
        if !self.can_go_to(goal) {
            self.history.report_unreachable(goal);
            return Ok(());
        } else if goal == now {
            return Ok(());
        }
        let checkpoint = self.state().timeline.at_or_before(goal);
        let has_shortcut = checkpoint.is_some_and(|checkpoint| checkpoint.generation > now);
        if matches!(operation, Operation::Scrub | Operation::Follow) && self.would_undo(operation) {
            self.history.undo.clear(Direction::Redo);
        } else {
            self.record_generation(operation, progress)?;
        }
        if goal < now || has_shortcut {
            return self.jump(goal, progress);
        }
        self.seek = Some(Seek { from: now, goal, can_stop: true });
        Ok(())
    }

    /// Computes the generation `goal` from the checkpoint before it. A failure changes nothing.
    fn jump(&mut self, goal: u64, progress: &Progress) -> Result<()> {
        let checkpoint = self.state().timeline.at_or_before(goal).cloned();
        let checkpoint = checkpoint.expect("only generations on the timeline are jumped to");
        let can_keep = self.can_afford_checkpoint()?;
        // The old universe stays on the screen, and is put back after a failure.
        if let Some(old) = self.inner.replace(&checkpoint, progress)? {
            let mut recompute = || {
                if can_keep && goal - checkpoint.generation > 2 * STEP_BACK_MARGIN {
                    self.inner.run_to(goal - STEP_BACK_MARGIN, progress)?;
                    let cells = self.history.budget.retain(self.inner.snapshot(progress)?);
                    self.history.state.timeline.add(cells);
                }
                self.inner.run_to(goal, progress)
            };
            if let Err(error) = recompute() {
                self.inner = old;
                return Err(error);
            }
        } else {
            // There was no room for two universes, so the old one is gone.
            self.seek = Some(Seek { from: checkpoint.generation, goal, can_stop: false });
        }
        self.continuity = Revision::fresh();
        self.history.trim();
        Ok(())
    }

    /// Whether there are edits after the first generation, which resetting would drop.
    pub fn has_later_edits(&self) -> bool {
        self.state().edited_at > self.state().start
    }

    /// Goes back to the pattern's first generation, under the current rule.
    pub fn reset(&mut self, progress: &Progress) -> anyhow::Result<()> {
        let generation = self.state().start;
        let operation = Operation::Other("reset");
        if self.state().timeline.first() == generation {
            return Ok(self.go_to(operation, generation, progress)?);
        }
        let start = self.state().start_cells.clone().context("The start was too large to keep")?;
        let old_cells = self.history.checkpoint(&mut self.inner, progress)?;
        if start.rule == *self.inner.rule() {
            self.inner.replace(&start, progress)?;
        } else {
            let mut universe = Universe::restore(self.inner.engines(), &start, progress)?;
            universe.set_rule(self.inner.rule(), progress)?;
            self.inner = universe;
        }
        let before = self.history.start_timeline(generation);
        if self.has_later_edits() {
            self.history.state.edited_at = generation;
            self.history.events.notice(format!(
                "The edits after generation {generation} are gone; Undo brings them back"
            ));
        }
        self.continuity = Revision::fresh();
        self.history.record(operation, old_cells.map(|cells| UndoChange::AllCells(cells, before)));
        Ok(())
    }

    /// Lets go of a lost device, for `engines` that have none. [`Self::recover`] must follow.
    pub fn release_device(&mut self, engines: &Engines) -> Result<DeviceLoss> {
        self.seek = None;
        let loss = DeviceLoss::release(&mut self.inner, &mut self.history, engines)?;
        if loss.has_lost_cells {
            self.continuity = Revision::fresh();
        }
        Ok(loss)
    }

    /// Continues after a lost device, with `engines` that have a new one.
    pub fn recover(&mut self, loss: DeviceLoss, engines: &Engines) -> Result<()> {
        loss.restore(&mut self.inner, self.history.latest(), engines)
    }

    // These methods are passed on as they are, since none of them changes a cell.
    delegate::delegate! {
        to self.history {
            pub fn memory(&self) -> Bytes;
            pub fn drop_spare_copy(&mut self) -> bool;
            pub fn add_empty_step(&mut self, direction: Direction, operation: Operation);
            pub fn set_start(&mut self, start: Snapshot);
            pub fn new_revision(&mut self) -> Revision;
            pub fn edit_description(&mut self, edit: &DescriptionEdit) -> anyhow::Result<()>;
            pub fn set_floating_selection(&mut self, floating: FloatingSelection);
        }
        to self.history.undo {
            pub fn next_operation(&self, direction: Direction) -> Option<Operation>;
            pub fn would_undo(&self, operation: Operation) -> bool;
            pub fn has_just_landed(&self, selection: &Selection) -> bool;
            pub fn join_last_edits(&mut self);
            pub fn note_selection(&mut self, before: Selection, after: Selection);
            #[call(drop_furthest)]
            pub fn drop_furthest_undo(&mut self, min_entries: usize) -> bool;
        }
        to self.history.state.description {
            pub fn settle_credit(&mut self);
        }
        to self.inner {
            pub fn extent(&mut self) -> Result<Extent>;
            pub fn extents(&mut self) -> Result<Extents>;
            pub fn population_within(&mut self, rect: Rect) -> Result<u128>;
            pub fn start_count(&mut self) -> Result<Option<Extents>>;
            pub fn take_count(&mut self) -> Result<Option<BackgroundCount>>;
            pub fn observer(&mut self) -> Observer;
            pub fn choose_engine(&mut self, choice: EngineChoice, progress: &Progress) -> Result<()>;
            pub fn move_to(&mut self, kind: EngineKind, progress: &Progress) -> Result<()>;
            pub fn drop_caches(&mut self, progress: &Progress) -> Result<()>;
            pub fn adopt_tuning(&mut self, progress: &Progress) -> Result<()>;
        }
    }

    #[cfg(test)]
    pub fn use_up_memory(&mut self) {
        crate::engine::tests::use_up_memory(&mut self.inner);
    }
}
