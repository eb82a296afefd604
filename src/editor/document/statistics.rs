//! What has been found out about the cells: counts, and the results of analysis.

use std::sync::Arc;

use super::Populations;
use crate::analysis::{Census, Identity};
use crate::editor::history::UndoableUniverse;
use crate::engine::{EngineError, Extents};
use crate::geometry::Rect;

#[derive(Clone, Default)]
pub(crate) struct Findings {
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
    /// The last count.
    pub extents: Extents,
    pub populations: Arc<Populations>,
    pub findings: Findings,
    /// The last count of a selection, with its generation.
    pub selected: Option<(SelectionCount, u64)>,
}

impl Statistics {
    pub fn add_count(&mut self, generation: u64, extents: Extents) {
        self.extents = extents;
        Arc::make_mut(&mut self.populations).add(generation, extents.live.population);
    }

    pub fn count(&mut self, universe: &mut UndoableUniverse) -> Result<(), EngineError> {
        self.add_count(universe.generation(), universe.extents()?);
        Ok(())
    }

    /// Counts a selection, unless its last count still holds.
    pub fn count_within(
        &mut self,
        universe: &mut UndoableUniverse,
        rect: Rect,
    ) -> Result<(), EngineError> {
        let generation = universe.generation();
        if self.selected.is_none_or(|(count, then)| (count.rect, then) != (rect, generation)) {
            self.selected = Some((
                SelectionCount { rect, population: universe.population_within(rect)? },
                generation,
            ));
        }
        Ok(())
    }

    /// For after an edit, which changes all that follows.
    pub fn forget_from(&mut self, generation: u64) {
        Arc::make_mut(&mut self.populations).forget_from(generation);
        (self.findings, self.selected) = Default::default();
    }
}
