//! The undo and redo stacks. Applying an entry of one stack produces an entry for the other.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::RetainedSnapshot;
use super::state::{PatternState, Revision};
use crate::editor::selection::Selection;
use crate::geometry::Rect;

const MAX_ENTRIES: usize = 1000;

/// The user's action that an undo entry takes back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Operation {
    /// Opening another pattern, as opposed to clearing or filling this one.
    Load,
    /// A drag along the timeline. Consecutive drags share one entry.
    Scrub,
    /// Keeping in step with a compared tab. Consecutive moves share one entry.
    Follow,
    /// One run of a script, which has this identity in every tab that it has changed.
    Script(Revision),
    /// Any other action, with its [`Self::name`].
    Other(&'static str),
}

impl Operation {
    /// The noun in "Undo the load".
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Scrub => "scrub",
            Self::Follow => "run",
            Self::Script(_) => "script",
            Self::Other(name) => name,
        }
    }
}

/// A rectangle and the cells to put back in it.
pub(super) struct UndoPatch {
    pub rect: Rect,
    pub cells: Arc<RetainedSnapshot>,
}

pub(super) enum UndoChange {
    /// Puts back some rectangles, from the last to the first, and the state.
    Patches(Vec<UndoPatch>, PatternState),
    /// Puts back the whole universe and the state.
    AllCells(Arc<RetainedSnapshot>, PatternState),
    /// Goes to a generation on the timeline, which costs no memory of its own.
    Generation(u64),
}

impl UndoChange {
    pub fn state(&self) -> Option<&PatternState> {
        let (Self::Patches(_, state) | Self::AllCells(_, state)) = self else { return None };
        Some(state)
    }

    fn state_mut(&mut self) -> Option<&mut PatternState> {
        let (Self::Patches(_, state) | Self::AllCells(_, state)) = self else { return None };
        Some(state)
    }
}

pub(super) struct UndoEntry {
    pub operation: Operation,
    pub change: UndoChange,
    /// The selections `[to, from]`, if applying the entry moves it.
    pub selection: Option<[Selection; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub fn opposite(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

#[derive(Default)]
pub(super) struct UndoStack {
    undo: VecDeque<UndoEntry>,
    redo: VecDeque<UndoEntry>,
    /// Whether older entries have been dropped for lack of memory.
    pub was_cut_short: bool,
}

impl UndoStack {
    fn stack(&mut self, direction: Direction) -> &mut VecDeque<UndoEntry> {
        match direction {
            Direction::Undo => &mut self.undo,
            Direction::Redo => &mut self.redo,
        }
    }

    pub fn next(&self, direction: Direction) -> Option<&UndoEntry> {
        if direction == Direction::Undo { self.undo.back() } else { self.redo.back() }
    }

    pub fn next_operation(&self, direction: Direction) -> Option<Operation> {
        self.next(direction).map(|entry| entry.operation)
    }

    /// Whether the next undo would take back this kind of operation.
    pub fn would_undo(&self, operation: Operation) -> bool {
        self.next_operation(Direction::Undo) == Some(operation)
    }

    pub fn pop(&mut self, direction: Direction) -> Option<UndoEntry> {
        self.stack(direction).pop_back()
    }

    pub fn push(&mut self, direction: Direction, entry: UndoEntry) {
        let stack = self.stack(direction);
        stack.push_back(entry);
        stack.drain(..stack.len().saturating_sub(MAX_ENTRIES));
    }

    pub fn clear(&mut self, direction: Direction) {
        self.stack(direction).clear();
    }

    /// Records that the latest edit moved the selection, so that undoing it moves it back.
    pub fn note_selection(&mut self, before: Selection, after: Selection) {
        if let Some(entry) = self.undo.back_mut() {
            entry.selection = Some([before, after]);
        }
    }

    /// Whether the latest edit has moved, turned, stepped or pasted this `selection`.
    pub fn has_just_landed(&self, selection: &Selection) -> bool {
        let latest = self.undo.back().and_then(|entry| entry.selection.as_ref());
        latest.is_some_and(|[_, after]| after == selection)
    }

    /// Joins the last two undo entries into one, if both consist of patches.
    pub fn join_last_edits(&mut self) {
        if let [.., earlier, later] = self.undo.make_contiguous()
            && let UndoChange::Patches(earlier, _) = &mut earlier.change
            && let UndoChange::Patches(later, _) = &mut later.change
        {
            earlier.append(later);
            self.undo.pop_back();
        }
    }

    fn states(&mut self) -> impl Iterator<Item = &mut PatternState> {
        self.undo.iter_mut().chain(&mut self.redo).filter_map(|entry| entry.change.state_mut())
    }

    /// Drops one checkpoint from the timeline of some entry. Returns false if none can go.
    pub fn thin_timelines(&mut self) -> bool {
        self.states().any(|state| state.timeline.thin())
    }

    /// Drops copies of a whole pattern that exceed `bytes` and that no entry needs, other than
    /// `in_use`. Returns false if there is none. Without this, the undo of one cell could be
    /// crowded out by the timeline that it would bring back.
    pub fn drop_large_copies(
        &mut self,
        bytes: u64,
        in_use: Option<&Arc<RetainedSnapshot>>,
    ) -> bool {
        // An entry's timeline is needed only by older entries, so the oldest entry's is spare.
        let oldest = self.undo.front_mut().and_then(|entry| entry.change.state_mut());
        let is_spare = |cells: &mut Arc<RetainedSnapshot>| {
            cells.bytes > bytes && in_use.is_none_or(|used| !Arc::ptr_eq(used, cells))
        };
        oldest.is_some_and(|state| state.timeline.drop_larger_than(bytes))
            || self.states().any(|state| state.start_cells.take_if(is_spare).is_some())
    }

    /// Drops the oldest undo entry, or else the last redo. Returns false, and drops nothing, if the
    /// two stacks have no more than `min_entries` together.
    pub fn drop_furthest(&mut self, min_entries: usize) -> bool {
        if self.undo.len() + self.redo.len() <= min_entries {
            return false;
        }
        self.was_cut_short |= !self.undo.is_empty();
        self.undo.pop_front().or_else(|| self.redo.pop_front()).is_some()
    }
}
