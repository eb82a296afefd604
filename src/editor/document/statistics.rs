//! The measurements of a document's cells: population counts, and the results of analysis.

use std::sync::Arc;

use super::Populations;
use crate::analysis::{Census, Identity};
use crate::editor::history::UndoableUniverse;
use crate::editor::selection::Selection;
use crate::engine::{EngineError, Extents};

/// The cells that an analysis was of.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct AnalysisSubject {
    /// The selection, or `None` for the whole pattern.
    pub selection: Option<Selection>,
    pub generation: u64,
}

pub(crate) struct Answer<T> {
    pub subject: AnalysisSubject,
    pub result: Arc<T>,
}

#[derive(Clone, Default)]
pub(crate) struct AnalysisResults {
    pub identity: Option<Arc<Answer<Identity>>>,
    pub census: Option<Arc<Answer<Census>>>,
}

impl AnalysisResults {
    /// The results that still hold at `generation`. Once the pattern has moved in time, a selection
    /// may hold another object. A census leads back to its own generation.
    pub(in crate::editor) fn at(&self, generation: u64) -> Self {
        let holds = |answer: &Arc<Answer<Identity>>| {
            answer.subject.selection.is_none() || answer.subject.generation == generation
        };
        Self { identity: self.identity.clone().filter(holds), census: self.census.clone() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct SelectionCount {
    pub selection: Selection,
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

    /// Counts the cells of the `selection`, unless the latest count is still valid.
    pub fn count_within(
        &mut self,
        universe: &mut UndoableUniverse,
        selection: &Selection,
    ) -> Result<(), EngineError> {
        let generation = universe.generation();
        let counted = self.selection_count.as_ref().map(|(count, at)| (&count.selection, *at));
        if counted != Some((selection, generation)) {
            let rects = selection.rects_on(universe.rule().topology()).into_iter();
            let population =
                rects.map(|rect| universe.population_within(rect)).sum::<Result<_, _>>()?;
            let count = SelectionCount { selection: selection.clone(), population };
            self.selection_count = Some((count, generation));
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
