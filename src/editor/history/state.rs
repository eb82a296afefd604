//! The facts about a pattern that undo restores along with its cells.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use super::budget::RetainedSnapshot;
use super::description::Description;
use super::timeline::Timeline;
use crate::editor::selection::Selection;

/// A unique identifier for one version of something. Revisions are equal or not, but have no order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Revision(u64);

impl Revision {
    pub(in crate::editor) fn fresh() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Relaxed))
    }
}

/// The identity of a pattern through all its edits, from when it was opened or started afresh.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct PatternId(Revision);

/// A selection that was just moved or pasted onto other cells. If it moves on, they stay behind.
#[derive(Clone)]
pub(in crate::editor) struct FloatingSelection {
    pub selection: Selection,
    /// The cells that the grid had under the selection before it landed there.
    pub covered: Arc<RetainedSnapshot>,
    /// The selection's own cells, counted from the corner of its bounds.
    pub own: Arc<RetainedSnapshot>,
}

#[derive(Clone)]
pub(in crate::editor) struct PatternState {
    pub pattern: PatternId,
    /// The version that saving goes by: the pattern is saved if its file has the same revision.
    /// It changes with every edit, and with the rule.
    pub revision: Revision,
    /// The identity of `timeline`. An edit, a new rule or a reset starts a new one.
    pub timeline_id: Revision,
    pub timeline: Timeline,
    /// The generation that resetting returns to.
    pub start: u64,
    /// The cells that generation `start` last had, unless they were too many to keep.
    pub start_cells: Option<Arc<RetainedSnapshot>>,
    pub description: Description,
    pub edited_at: u64,
    pub floating: Option<FloatingSelection>,
    /// The number of this pattern's drawings that the current timeline no longer leads back to.
    pub earlier_drawings: u64,
    /// Whether the timeline starts with a drawing: cells that were opened or edited, not run to.
    pub starts_with_drawing: bool,
}

impl PatternState {
    pub(super) fn starting_with(cells: Arc<RetainedSnapshot>, description: Description) -> Self {
        let revision = Revision::fresh();
        let mut timeline = Timeline::starting_at(cells.generation);
        timeline.add(cells.clone());
        Self {
            pattern: PatternId(revision),
            revision,
            timeline_id: revision,
            timeline,
            start: cells.generation,
            start_cells: Some(cells),
            description,
            edited_at: 0,
            floating: None,
            earlier_drawings: 0,
            starts_with_drawing: true,
        }
    }

    /// Counts the current drawing, if any, as an earlier one that the timeline no longer holds.
    pub(super) fn leave_drawing(&mut self) {
        self.earlier_drawings += u64::from(self.starts_with_drawing);
        self.starts_with_drawing = false;
    }

    /// Whether the pattern has been neither edited nor saved since it was opened.
    pub fn is_as_opened(&self) -> bool {
        self.revision == self.pattern.0
    }

    /// Whether the pattern is a random soup or an empty grid that has never been edited.
    pub(super) fn is_untouched_soup_or_blank(&self) -> bool {
        let has_own_cells =
            self.start_cells.as_ref().is_some_and(|start| start.cells.bounds().is_some());
        self.is_as_opened() && !has_own_cells
    }

    pub(super) fn with_new_timeline(&self, generation: u64) -> Self {
        let timeline = Timeline::starting_at(generation);
        let mut state =
            Self { timeline_id: Revision::fresh(), timeline, floating: None, ..self.clone() };
        if generation > self.timeline.first() {
            state.leave_drawing();
        }
        state
    }
}
