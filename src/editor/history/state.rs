//! What belongs to the cells as they stand, and so is undone with them.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::budget::Retained;
use super::description::Description;
use super::timeline::Timeline;
use crate::geometry::Rect;

/// A name for one state of something. Two are only ever compared for equality.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(in crate::editor) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// Names a pattern through all its edits, from when it was opened or started afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PatternId(Revision);

/// A selection that has been moved, and may move on.
#[derive(Clone)]
pub(in crate::editor) struct FloatingSelection {
    pub rect: Rect,
    /// The cells of `rect` that were there before it came.
    pub covered: Arc<Retained>,
    /// Its own cells, if the covered ones show among them.
    pub own: Option<Arc<Retained>>,
}

#[derive(Clone)]
pub(in crate::editor) struct State {
    pub pattern: PatternId,
    /// Changes with all work by hand, and with the rule. The pattern is saved if its file has the same.
    pub revision: Revision,
    /// Changes with the timeline: at work by hand, and at a new rule or a reset too.
    pub branch: Revision,
    pub timeline: Timeline,
    /// The generation that resetting returns to.
    pub start: u64,
    /// The cells that it last had, unless they were too many to keep.
    pub start_cells: Option<Arc<Retained>>,
    pub description: Description,
    /// The generation of the last work by hand.
    pub edited_at: u64,
    pub floating: Option<FloatingSelection>,
    /// How many drawings have been left behind on the way here, which these cells do not lead back to.
    pub earlier_drawings: u64,
    /// Whether the timeline starts with cells that were opened or edited, and not merely run to.
    pub is_drawing: bool,
}

impl State {
    /// That of a new pattern.
    pub(super) fn starting_with(cells: Arc<Retained>, description: Description) -> Self {
        let revision = Revision::fresh();
        let mut timeline = Timeline::starting_at(cells.generation);
        timeline.add(cells.clone());
        Self {
            pattern: PatternId(revision),
            revision,
            branch: revision,
            timeline,
            start: cells.generation,
            start_cells: Some(cells),
            description,
            edited_at: 0,
            floating: None,
            earlier_drawings: 0,
            is_drawing: true,
        }
    }

    /// For when the cells that the timeline started with can no longer be had from those that it starts with.
    pub(super) fn leave_drawing(&mut self) {
        self.earlier_drawings += u64::from(std::mem::take(&mut self.is_drawing));
    }

    /// Whether it is a random soup or an empty grid that nobody has worked on.
    pub(super) fn is_scratch(&self) -> bool {
        let has_own_cells =
            self.start_cells.as_ref().is_some_and(|start| start.cells.bounds().is_some());
        self.revision == self.pattern.0 && !has_own_cells
    }

    /// The same pattern, with a new timeline from `generation` on.
    pub(super) fn branched_at(&self, generation: u64) -> Self {
        let timeline = Timeline::starting_at(generation);
        let mut state =
            Self { branch: Revision::fresh(), timeline, floating: None, ..self.clone() };
        if generation > self.timeline.first() {
            state.leave_drawing();
        }
        state
    }
}
