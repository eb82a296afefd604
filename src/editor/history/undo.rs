//! The stacks of undo and redo. Applying an entry gives the entry that takes it back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::budget::Retained;
use super::state::State;
use crate::geometry::Rect;

const MOST_ENTRIES: usize = 1000;

/// What an entry takes back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Operation {
    /// Opening another pattern, as against clearing or filling this one.
    Load,
    /// A drag along the timeline, a series of which is one entry.
    Scrub,
    /// Keeping in step with a compared tab, a series of which is one entry too.
    Follow,
    Other(&'static str),
}

impl Operation {
    /// The noun in "Undo the load".
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Scrub => "scrub",
            Self::Follow => "run",
            Self::Other(name) => name,
        }
    }
}

/// A rectangle and the cells to put back in it.
pub(super) type Patch = (Rect, Arc<Retained>);

pub(super) enum Change {
    /// To be applied from the last to the first.
    Patches(Vec<Patch>, State),
    Everything(Arc<Retained>, State),
    /// A generation on the timeline, which costs no memory of its own.
    Time(u64),
}

pub(super) struct Entry {
    pub operation: Operation,
    pub change: Change,
    /// If it moved the selection: where applying the entry puts it, and where it then was.
    pub selection: Option<[Rect; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::editor) enum Direction {
    Undo,
    Redo,
}

impl Direction {
    pub(super) fn opposite(self) -> Self {
        if self == Self::Undo { Self::Redo } else { Self::Undo }
    }
}

impl Change {
    pub fn state(&self) -> Option<&State> {
        match self {
            Self::Patches(_, state) | Self::Everything(_, state) => Some(state),
            Self::Time(_) => None,
        }
    }

    fn state_mut(&mut self) -> Option<&mut State> {
        match self {
            Self::Patches(_, state) | Self::Everything(_, state) => Some(state),
            Self::Time(_) => None,
        }
    }
}

#[derive(Default)]
pub(super) struct UndoStack {
    undo: VecDeque<Entry>,
    redo: VecDeque<Entry>,
    /// Older entries have been dropped for want of memory.
    pub was_cut_short: bool,
}

impl UndoStack {
    fn stack(&mut self, direction: Direction) -> &mut VecDeque<Entry> {
        match direction {
            Direction::Undo => &mut self.undo,
            Direction::Redo => &mut self.redo,
        }
    }

    pub fn next(&self, direction: Direction) -> Option<&Entry> {
        if direction == Direction::Undo { self.undo.back() } else { self.redo.back() }
    }

    pub fn pop(&mut self, direction: Direction) -> Option<Entry> {
        self.stack(direction).pop_back()
    }

    pub fn push(&mut self, direction: Direction, entry: Entry) {
        let stack = self.stack(direction);
        stack.push_back(entry);
        stack.drain(..stack.len().saturating_sub(MOST_ENTRIES));
    }

    pub fn clear(&mut self, direction: Direction) {
        self.stack(direction).clear();
    }

    /// Notes that the last edit moved the selection.
    pub fn note_selection(&mut self, from: Rect, to: Rect) {
        self.undo.back_mut().into_iter().for_each(|entry| entry.selection = Some([from, to]));
    }

    /// Makes one entry of the last two, if both are edits of some rectangles.
    pub fn join_last_edits(&mut self) {
        if let [
            ..,
            Entry { change: Change::Patches(earlier, _), .. },
            Entry { change: Change::Patches(later, _), .. },
        ] = self.undo.make_contiguous()
        {
            earlier.append(later);
            self.undo.pop_back();
        }
    }

    fn states(&mut self) -> impl Iterator<Item = &mut State> {
        self.undo.iter_mut().chain(&mut self.redo).filter_map(|entry| entry.change.state_mut())
    }

    /// Drops a checkpoint that only saves time. False if there is none.
    pub fn thin_timelines(&mut self) -> bool {
        self.states().any(|state| state.timeline.thin())
    }

    /// Drops copies of a whole pattern, of over so many bytes, that no entry needs. Otherwise the
    /// undo of one cell could be crowded out by the timeline that it would bring back.
    pub fn drop_large_copies(&mut self, bytes: u64, in_use: Option<&Arc<Retained>>) -> bool {
        // Only the entries before it could go back along its timeline.
        let oldest = self.undo.front_mut().and_then(|entry| entry.change.state_mut());
        let is_spare = |cells: &mut Arc<Retained>| {
            cells.bytes > bytes && in_use.is_none_or(|used| !Arc::ptr_eq(used, cells))
        };
        oldest.is_some_and(|state| state.timeline.drop_larger_than(bytes))
            || self.states().any(|state| state.start_cells.take_if(is_spare).is_some())
    }

    /// Drops the entry that is furthest from the present, unless no more are left than it must `spare`.
    pub fn drop_furthest(&mut self, spare: usize) -> bool {
        if self.undo.len() + self.redo.len() <= spare {
            return false;
        }
        self.was_cut_short |= !self.undo.is_empty();
        self.undo.pop_front().or_else(|| self.redo.pop_front()).is_some()
    }
}
