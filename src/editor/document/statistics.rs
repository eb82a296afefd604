//! What has been found out about the cells: counts, and the results of analysis.

use std::sync::Arc;

use super::Populations;
use crate::analysis::{Census, Identity};
use crate::engine::Extents;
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

    /// For after an edit, which changes all that follows.
    pub(super) fn forget_from(&mut self, generation: u64) {
        Arc::make_mut(&mut self.populations).forget_from(generation);
        (self.findings, self.selected) = Default::default();
    }
}
