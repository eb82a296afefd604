//! The history of one universe: its undo stacks and timeline, kept in main memory within a budget.

use std::sync::Arc;

use anyhow::ensure;

use super::budget::{HistoryBudget, RetainedSnapshot};
use super::description::{Description, DescriptionEdit};
use super::state::{FloatingSelection, PatternState, Revision};
use super::undo::{Direction, Operation, UndoChange, UndoEntry, UndoStack};
use crate::editor::event::Events;
use crate::engine::{EngineError, Snapshot, Universe};
use crate::gpu::Bytes;
use crate::progress::Progress;

/// A checkpoint is worth its memory only if it takes at most the budget divided by this.
pub(super) const CHECKPOINT_DIVISOR: u64 = 8;

pub(super) struct HistoryStore {
    pub state: PatternState,
    pub undo: UndoStack,
    pub budget: HistoryBudget,
    /// The latest copy of all the cells. After the GPU is lost, the universe is restored from it.
    latest: Arc<RetainedSnapshot>,
    /// The identity of the timeline on which `latest` was copied.
    latest_timeline: Revision,
    pub events: Events,
}

impl HistoryStore {
    /// Creates the history of an empty plane.
    pub fn new(limit: Bytes, events: Events) -> Self {
        let budget = HistoryBudget::new(limit);
        let latest = budget.retain(Snapshot::default());
        let state = PatternState::starting_with(latest.clone(), Description::default());
        let undo = UndoStack::default();
        Self { latest, latest_timeline: state.timeline_id, state, undo, budget, events }
    }

    pub fn latest(&self) -> &Arc<RetainedSnapshot> {
        &self.latest
    }

    /// Makes `cells` the latest copy. They must belong to the current timeline.
    pub fn set_latest(&mut self, cells: Arc<RetainedSnapshot>) {
        self.latest = cells;
        self.latest_timeline = self.state.timeline_id;
    }

    /// Starts a new timeline at `generation`, and returns the previous state.
    pub fn start_timeline(&mut self, generation: u64) -> PatternState {
        let state = self.state.with_new_timeline(generation);
        std::mem::replace(&mut self.state, state)
    }

    /// Gives the current cells a revision that no undo entry has, and returns it.
    pub fn new_revision(&mut self) -> Revision {
        self.state.revision = Revision::fresh();
        self.state.revision
    }

    /// A copy of the current cells, or `None` if making one would take more than `limit`.
    pub fn copy(
        &mut self,
        universe: &mut Universe,
        limit: Bytes,
        progress: &Progress,
    ) -> Result<Option<Arc<RetainedSnapshot>>, EngineError> {
        let is_current = self.latest.generation == universe.generation()
            && self.latest_timeline == self.state.timeline_id;
        if !is_current || self.latest.soup.is_some() {
            if !universe.copy_fits(universe.loose_bounds(), limit)? {
                return Ok(None);
            }
            self.set_latest(self.budget.retain(universe.snapshot(progress)?));
        }
        Ok(Some(self.latest.clone()))
    }

    /// Makes a checkpoint of the current cells and returns it, unless they exceed the whole budget.
    pub fn checkpoint(
        &mut self,
        universe: &mut Universe,
        progress: &Progress,
    ) -> Result<Option<Arc<RetainedSnapshot>>, EngineError> {
        let generation = universe.generation();
        if let Some(checkpoint) = self.state.timeline.at(generation).cloned() {
            self.set_latest(checkpoint.clone());
            return Ok(Some(checkpoint));
        }
        let cells = self.copy(universe, self.budget.limit, progress)?;
        if generation == self.state.start {
            self.state.start_cells = cells.clone();
        }
        if let Some(cells) = &cells {
            self.state.timeline.add(cells.clone());
        }
        Ok(cells)
    }

    /// The copies that are needed even without undo: for resetting, and in case the GPU is lost.
    /// They are outside the budget, so that a large pattern has as much for undo as a small one.
    fn exempt(&self) -> impl Iterator<Item = &Arc<RetainedSnapshot>> {
        let start = self.state.start_cells.iter().filter(|start| !Arc::ptr_eq(start, &self.latest));
        start.chain([&self.latest])
    }

    /// The memory that undo and the timeline take of the budget.
    pub fn memory(&self) -> Bytes {
        Bytes(self.budget.used().0 - self.exempt().map(|cells| cells.bytes).sum::<u64>())
    }

    /// Whether `change` would fit in the budget if nothing else were kept.
    pub fn can_keep(&self, change: &UndoChange) -> bool {
        let is_exempt = |cells| self.exempt().any(|exempt| Arc::ptr_eq(exempt, cells));
        let bytes = match change {
            UndoChange::Patches(patches, _) => patches.iter().map(|patch| patch.cells.bytes).sum(),
            UndoChange::AllCells(cells, _) if !is_exempt(cells) => cells.bytes,
            UndoChange::AllCells(..) | UndoChange::Generation(_) => 0,
        };
        bytes <= self.budget.limit.0
    }

    /// Records an operation that has just been done, with the `change` that undoes it. If there is
    /// none or it does not fit, no earlier operation can be undone either, and the user is told.
    pub fn record(&mut self, operation: Operation, change: Option<UndoChange>) {
        self.undo.clear(Direction::Redo);
        if let Some(change) = change.filter(|change| self.can_keep(change)) {
            self.undo.push(Direction::Undo, UndoEntry { operation, change, selection: None });
        } else {
            self.undo.clear(Direction::Undo);
            let name = operation.name();
            let limit = self.budget.limit;
            let notice = format!("This {name} cannot be undone: that would take over {limit}");
            self.events.notice(notice);
        }
        self.trim();
    }

    /// Adds a step that changes nothing here, for an operation whose effects are in other tabs.
    pub fn add_empty_step(&mut self, direction: Direction, operation: Operation) {
        let change = UndoChange::Patches(Vec::new(), self.state.clone());
        match direction {
            Direction::Undo => self.record(operation, Some(change)),
            Direction::Redo => {
                self.undo.push(direction, UndoEntry { operation, change, selection: None })
            }
        }
    }

    /// Makes `start` the cells that resetting returns to. They must be of an earlier generation.
    pub fn set_start(&mut self, start: Snapshot) {
        self.state.start = start.generation;
        self.state.start_cells = Some(self.budget.retain(start));
    }

    /// Records what the selection covers after the latest edit.
    pub fn set_floating_selection(&mut self, floating: FloatingSelection) {
        self.state.floating = Some(floating);
        self.trim();
    }

    /// Changes the pattern's description, as a step of undo. The timeline stays as it is.
    pub fn edit_description(&mut self, edit: &DescriptionEdit) -> anyhow::Result<()> {
        let before = self.state.clone();
        let operation = Operation::Other(edit.name());
        let description = before.description.edited(edit);
        ensure!(description.info.fits_a_file(), "The comments are too long for a file to hold");
        if description.info != before.description.info {
            let continues_typing = edit.is_typed() && self.undo.would_undo(operation);
            self.state.description = description;
            self.new_revision();
            self.record(operation, Some(UndoChange::Patches(Vec::new(), before)));
            if continues_typing {
                self.undo.join_last_edits();
            }
        }
        Ok(())
    }

    /// Moves another person's credit to a comment after an edit, and tells the user so.
    pub fn withdraw_credit(&mut self) {
        if self.state.description.withdraw_credit() {
            let author = self.state.description.former_author().unwrap_or_default();
            self.events.notice(format!(
                "Edited, so the credit to {author} is now a comment. Info can put it back"
            ));
        }
    }

    pub fn report_empty_stack(&self, direction: Direction) {
        self.events.notice(match direction {
            Direction::Undo if self.undo.was_cut_short => {
                format!("Nothing to undo: older steps did not fit in {}", self.budget.limit)
            }
            Direction::Undo => "Nothing to undo".into(),
            Direction::Redo => "Nothing to redo".into(),
        });
    }

    /// Tells the user why the timeline cannot go back to the generation `goal`.
    pub fn report_unreachable(&self, goal: u64) {
        let first = self.state.timeline.first();
        self.events.notice(if goal >= first {
            format!("The past of a pattern this large would take over {}", self.budget.limit)
        } else if first == self.state.start {
            format!("The pattern starts at generation {first}")
        } else {
            format!(
                "The timeline starts with the edit at generation {first}; \
                 undo it to go further back"
            )
        });
    }

    /// Frees memory down to the budget. Checkpoints go first, since they only save time.
    pub fn trim(&mut self) {
        while self.memory() > self.budget.limit
            && (self.drop_spare_copy() || self.undo.drop_furthest(1))
        {}
    }

    /// Drops a copy of the cells that no undo entry depends on. Returns false if there is none.
    pub fn drop_spare_copy(&mut self) -> bool {
        let max_bytes = self.budget.fraction(CHECKPOINT_DIVISOR).0;
        self.undo.thin_timelines()
            || self.state.timeline.thin()
            || self.undo.drop_large_copies(max_bytes, self.state.start_cells.as_ref())
    }
}
