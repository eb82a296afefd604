//! One limit on the undo and the timelines of all tabs.

use std::cmp::Reverse;

use crate::editor::document::Document;
use crate::gpu::Bytes;

pub(super) fn total(front: &Document, behind: &[Document]) -> Bytes {
    Bytes(behind.iter().chain([front]).map(|document| document.universe.memory().0).sum())
}

/// Frees memory down to the limit: all checkpoints first, and then the oldest steps of whichever tab
/// holds the most. The front keeps its last step.
pub(super) fn trim(front: &mut Document, behind: &mut [Document], limit: Bytes) {
    while !behind.is_empty() && total(front, behind) > limit {
        let worlds = behind.iter_mut().map(|document| (&mut document.universe, 0));
        let mut worlds: Vec<_> = worlds.chain([(&mut front.universe, 1)]).collect();
        if worlds.iter_mut().any(|(universe, _)| universe.shed_checkpoint()) {
            continue;
        }
        worlds.sort_by_key(|(universe, _)| Reverse(universe.memory()));
        if !worlds.into_iter().any(|(universe, spared)| universe.shed_undo(spared)) {
            return;
        }
    }
}
