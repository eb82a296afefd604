//! All that is kept of a universe in main memory, and the limit on it.

use std::sync::Arc;

use super::budget::{Budget, Retained};
use super::description::Description;
use super::state::{Revision, State};
use super::undo::{Change, Direction, Entry, Operation, UndoStack};
use crate::editor::event::Events;
use crate::engine::{EngineError, Snapshot, Universe};
use crate::gpu::Bytes;
use crate::progress::Progress;

/// One checkpoint may take this part of the budget.
pub(super) const CHECKPOINT_PART: u64 = 8;

pub(super) struct Archive {
    pub state: State,
    pub undo: UndoStack,
    pub budget: Budget,
    /// The last copy of all the cells, and its branch. A lost GPU is recovered from it.
    latest: (Arc<Retained>, Revision),
}

impl Archive {
    /// That of an empty plane.
    pub fn new(limit: Bytes) -> Self {
        let budget = Budget::new(limit);
        let empty = budget.retain(Snapshot::default());
        let state = State::starting_with(empty.clone(), Description::default());
        Self { latest: (empty, state.branch), state, undo: UndoStack::default(), budget }
    }

    pub fn latest(&self) -> &Arc<Retained> {
        &self.latest.0
    }

    /// Notes that these are the cells of the present branch at their generation.
    pub fn set_latest(&mut self, cells: Arc<Retained>) {
        self.latest = (cells, self.state.branch);
    }

    pub fn part_of_budget(&self, part: u64) -> Bytes {
        Bytes(self.budget.limit.0 / part)
    }

    /// Starts a new timeline at `generation`, and returns the state before.
    pub fn branch(&mut self, generation: u64) -> State {
        let branched = self.state.branched_at(generation);
        std::mem::replace(&mut self.state, branched)
    }

    /// All the cells as they are now; none if a new copy would take more than `limit`.
    pub fn copy(
        &mut self,
        universe: &mut Universe,
        limit: Bytes,
        progress: &Progress,
    ) -> Result<Option<Arc<Retained>>, EngineError> {
        let (latest, branch) = &self.latest;
        if (latest.generation, *branch) != (universe.generation(), self.state.branch)
            || latest.soup.is_some()
        {
            if !universe.copy_fits(universe.loose_bounds(), limit)? {
                return Ok(None);
            }
            self.set_latest(self.budget.retain(universe.snapshot(progress)?));
        }
        Ok(Some(self.latest().clone()))
    }

    /// All the cells as they are now, which also become a checkpoint; none if they do not fit.
    pub fn checkpoint(
        &mut self,
        universe: &mut Universe,
        progress: &Progress,
    ) -> Result<Option<Arc<Retained>>, EngineError> {
        let generation = universe.generation();
        if let Some(checkpoint) = self.state.timeline.at(generation).cloned() {
            self.set_latest(checkpoint.clone());
            return Ok(Some(checkpoint));
        }
        let cells = self.copy(universe, self.budget.limit, progress)?;
        if generation == self.state.start {
            self.state.start_cells = cells.clone();
        }
        cells.iter().for_each(|cells| self.state.timeline.add(cells.clone()));
        Ok(cells)
    }

    /// The copies that the open pattern needs whatever is undone: for resetting, and for a lost GPU.
    /// They are outside the budget, so that a large pattern leaves its undo as much as a small one.
    fn exempt(&self) -> impl Iterator<Item = &Arc<Retained>> {
        let start =
            self.state.start_cells.iter().filter(|start| !Arc::ptr_eq(start, self.latest()));
        start.chain([self.latest()])
    }

    /// What undo and the timeline take of the budget.
    pub fn memory(&self) -> Bytes {
        Bytes(self.budget.used().0 - self.exempt().map(|cells| cells.bytes).sum::<u64>())
    }

    /// Whether the change alone is within the budget.
    pub fn can_keep(&self, change: &Change) -> bool {
        let bytes = match change {
            Change::Patches(patches, _) => patches.iter().map(|(_, cells)| cells.bytes).sum(),
            Change::Everything(cells, _) if self.exempt().any(|kept| Arc::ptr_eq(kept, cells)) => 0,
            Change::Everything(cells, _) => cells.bytes,
            Change::Time(_) => 0,
        };
        bytes <= self.budget.limit.0
    }

    /// Records a change that has been made. Without one, nothing before it can be undone either.
    pub fn record(&mut self, operation: Operation, change: Option<Change>, events: &Events) {
        self.undo.clear(Direction::Redo);
        match change.filter(|change| self.can_keep(change)) {
            Some(change) => {
                self.undo.push(Direction::Undo, Entry { operation, change, selection: None })
            }
            None => {
                self.undo.clear(Direction::Undo);
                let name = operation.name();
                let limit = self.budget.limit;
                events
                    .notice(format!("This {name} cannot be undone: that would take over {limit}"));
            }
        }
        self.trim();
    }

    /// Frees memory down to the budget: checkpoints first, since they only save time.
    pub fn trim(&mut self) {
        while self.memory() > self.budget.limit
            && (self.shed_checkpoint() || self.undo.drop_furthest(1))
        {}
    }

    /// Drops a copy that only saves time. False if there is none.
    pub fn shed_checkpoint(&mut self) -> bool {
        let large = self.part_of_budget(CHECKPOINT_PART).0;
        self.undo.thin_timelines()
            || self.state.timeline.thin()
            || self.undo.drop_large_copies(large, self.state.start_cells.as_ref())
    }
}
