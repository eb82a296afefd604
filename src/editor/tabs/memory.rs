//! The memory limit on the undo and the timelines of all tabs together.

use std::cmp::Reverse;

use crate::editor::document::Document;
use crate::gpu::Bytes;

pub(super) fn total(front: &Document, background: &[Document]) -> Bytes {
    Bytes(background.iter().chain([front]).map(|document| document.universe.memory().0).sum())
}

/// Frees memory down to the limit. Checkpoints go first, and then the oldest undo entries of
/// whichever tab holds the most. The front tab keeps its last entry.
pub(super) fn trim(front: &mut Document, background: &mut [Document]) {
    while !background.is_empty() && total(front, background) > front.universe.history_limit() {
        // Each universe is paired with the number of undo entries that it keeps in any case.
        let tabs = background.iter_mut().map(|document| (&mut document.universe, 0));
        let mut tabs: Vec<_> = tabs.chain([(&mut front.universe, 1)]).collect();
        if tabs.iter_mut().any(|(universe, _)| universe.drop_spare_copy()) {
            continue;
        }
        tabs.sort_by_key(|(universe, _)| Reverse(universe.memory()));
        if !tabs.into_iter().any(|(universe, kept)| universe.drop_furthest_undo(kept)) {
            return;
        }
    }
}
