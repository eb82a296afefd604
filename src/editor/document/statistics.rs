//! The measurements of a document's cells: population counts, and the results of analysis.

use std::sync::Arc;

use super::Populations;
use crate::analysis::{Census, Identity};
use crate::editor::history::UndoableUniverse;
use crate::engine::{EngineError, Extents};
use crate::geometry::Rect;

#[derive(Clone, Default)]
pub(crate) struct AnalysisResults {
    pub identity: Option<Arc<Identity>>,
    pub census: Option<Arc<Census>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct SelectionCount {
    pub rect: Rect,
    pub population: u128,
}

#[derive(Default)]
pub(in crate::editor) struct Statistics {
    /// The latest population and bounding box.
    pub extents: Extents,
    pub populations: Arc<Populations>,
    pub findings: AnalysisResults,
    /// The latest count of a selection, with the generation at which it was made.
    pub selection_count: Option<(SelectionCount, u64)>,
}

impl Statistics {
    pub fn add_count(&mut self, generation: u64, extents: Extents) {
        self.extents = extents;
        Arc::make_mut(&mut self.populations).add(generation, extents.live.population);
    }

    /// Counts the cells of the selection `rect`, unless the latest count is still valid.
    pub fn count_within(
        &mut self,
        universe: &mut UndoableUniverse,
        rect: Rect,
    ) -> Result<(), EngineError> {
        let generation = universe.generation();
        let counted = self.selection_count.map(|(count, generation)| (count.rect, generation));
        if counted != Some((rect, generation)) {
            let population = universe.population_within(rect)?;
            self.selection_count = Some((SelectionCount { rect, population }, generation));
        }
        Ok(())
    }

    /// Forgets the results that an edit at `generation` has made wrong.
    pub fn forget_from(&mut self, generation: u64) {
        Arc::make_mut(&mut self.populations).forget_from(generation);
        self.findings = AnalysisResults::default();
        self.selection_count = None;
    }
}
