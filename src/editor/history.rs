//! Undo and redo. Applying an entry gives the entry that takes it back.

use std::collections::VecDeque;
use std::sync::Arc;

use super::Event;
use super::budget::Held;
use super::document::{Context, Document};
use crate::engine::{Failure, Fill, Ink, Snapshot};
use crate::geometry::Rect;
use crate::progress::Progress;

const MOST_ENTRIES: usize = 1000;

/// What an entry takes back.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Deed {
    /// Opening another pattern, as against clearing or filling this one.
    Load,
    /// A drag along the timeline, a series of which is one entry.
    Scrub,
    Other(&'static str),
}

impl Deed {
    /// The noun in "Undo the load".
    pub fn name(self) -> &'static str {
        match self {
            Self::Load => "load",
            Self::Scrub => "scrub",
            Self::Other(name) => name,
        }
    }
}

/// A rectangle and the cells to put back in it.
pub(super) type Patch = (Rect, Arc<Held>);

pub(super) enum Change {
    /// To be applied from the last to the first.
    Patches(Vec<Patch>, Context),
    Everything(Arc<Held>, Context),
    /// A generation on the timeline, which costs no memory of its own.
    Time(u64),
}

pub(super) struct Entry {
    pub deed: Deed,
    pub change: Change,
    /// If it moved the selection: where applying the entry puts it, and where it then was.
    pub selection: Option<[Rect; 2]>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Undo,
    Redo,
}

#[derive(Default)]
pub(super) struct History {
    pub undo: VecDeque<Entry>,
    pub redo: VecDeque<Entry>,
}

impl History {
    pub fn contexts(&mut self) -> impl Iterator<Item = &mut Context> {
        self.undo.iter_mut().chain(&mut self.redo).filter_map(|entry| match &mut entry.change {
            Change::Patches(_, context) | Change::Everything(_, context) => Some(context),
            Change::Time(_) => None,
        })
    }

    /// The stack to take from, and the one to put the inverse on.
    fn stacks(&mut self, direction: Direction) -> (&mut VecDeque<Entry>, &mut VecDeque<Entry>) {
        match direction {
            Direction::Undo => (&mut self.undo, &mut self.redo),
            Direction::Redo => (&mut self.redo, &mut self.undo),
        }
    }
}

impl Document {
    /// Records a change that has been made. Without one, nothing before it can be undone either.
    pub(super) fn record(&mut self, deed: Deed, change: Option<Change>) {
        self.history.redo.clear();
        match change {
            Some(change) => self.history.undo.push_back(Entry { deed, change, selection: None }),
            None => {
                self.history.undo.clear();
                self.notify(format!(
                    "This {} cannot be undone: that would take over {}",
                    deed.name(),
                    self.budget.limit
                ));
            }
        }
        self.trim();
    }

    /// Frees memory down to the budget: checkpoints first, since they only save time.
    pub(super) fn trim(&mut self) {
        while self.budget.is_exceeded() || self.history.undo.len() > MOST_ENTRIES {
            let mut contexts = self.history.contexts().chain([&mut self.context]);
            let thinned =
                self.budget.is_exceeded() && contexts.any(|context| context.timeline.thin());
            drop(contexts);
            if !thinned
                && self.history.undo.pop_front().or_else(|| self.history.redo.pop_front()).is_none()
            {
                break;
            }
        }
    }

    /// The cells of `rect`, unless they would not fit the budget.
    pub(super) fn patch(
        &mut self,
        rect: Rect,
        progress: &Progress,
    ) -> Result<Option<Patch>, Failure> {
        if !self.can_afford(rect, 1)? {
            return Ok(None);
        }
        let cells = self.universe.read(rect, progress)?;
        Ok(Some((rect, self.budget.hold(Snapshot { cells: cells.into(), ..Snapshot::default() }))))
    }

    pub(super) fn travel(
        &mut self,
        direction: Direction,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let Some(entry) = self.history.stacks(direction).0.pop_back() else {
            self.notify(if direction == Direction::Undo {
                "Nothing to undo"
            } else {
                "Nothing to redo"
            });
            return Ok(());
        };
        let applied = self.apply(&entry.change, progress);
        let (from, to) = self.history.stacks(direction);
        match applied {
            Ok(Some(change)) => {
                let selection = entry.selection.map(|[goal, start]| [start, goal]);
                to.push_back(Entry { change, selection, ..entry });
            }
            Ok(None) => to.clear(),
            Err(failure) => {
                from.push_back(entry);
                return Err(failure);
            }
        }
        self.events.extend(entry.selection.map(|[goal, _]| Event::Selected(Some(goal))));
        self.trim();
        Ok(())
    }

    /// Either makes the whole change or fails and changes nothing. Returns the inverse if it fits.
    fn apply(&mut self, change: &Change, progress: &Progress) -> Result<Option<Change>, Failure> {
        Ok(match change {
            Change::Time(generation) => {
                let before = self.universe.generation();
                self.jump(*generation, progress)?;
                Some(Change::Time(before))
            }
            Change::Everything(snapshot, context) => {
                let before = self.current(progress)?;
                if !context.is_akin(&self.context) {
                    self.set_work_aside(progress)?;
                }
                self.universe.replace(snapshot, progress)?;
                self.last_held = snapshot.clone();
                let context = self.replace_context(context.clone());
                before.map(|before| Change::Everything(before, context))
            }
            Change::Patches(patches, context) => {
                let inverse: Vec<_> = patches
                    .iter()
                    .map(|(rect, _)| self.patch(*rect, progress))
                    .collect::<Result<_, _>>()?;
                // With room made first, no patch can fail after another has been applied.
                if let Some(all) =
                    patches.iter().filter_map(|(_, held)| held.cells.bounds()).reduce(Rect::union)
                {
                    self.universe.make_room(all, progress)?;
                }
                for (rect, held) in patches.iter().rev() {
                    self.universe.fill(*rect, Fill::Clear, progress)?;
                    self.universe.stamp(&held.cells, Ink::Draw, progress)?;
                }
                let context = self.replace_context(context.clone());
                if context.is_edited && !self.is_unsaved() {
                    self.events.push(Event::Reverted);
                }
                inverse
                    .into_iter()
                    .collect::<Option<_>>()
                    .map(|inverse| Change::Patches(inverse, context))
            }
        })
    }
}
