//! One limit on the undo and the timelines of all tabs.

use std::cmp::Reverse;

use crate::editor::document::Document;
use crate::gpu::Bytes;

pub(super) fn total(front: &Document, behind: &[Document]) -> Bytes {
    Bytes(behind.iter().chain([front]).map(|document| document.world.memory().0).sum())
}

/// Frees memory down to the limit: all checkpoints first, and then the oldest steps of whichever tab
/// holds the most. The front keeps its last step.
pub(super) fn trim(front: &mut Document, behind: &mut [Document], limit: Bytes) {
    while !behind.is_empty() && total(front, behind) > limit {
        let worlds = behind.iter_mut().map(|document| (&mut document.world, 0));
        let mut worlds: Vec<_> = worlds.chain([(&mut front.world, 1)]).collect();
        if worlds.iter_mut().any(|(world, _)| world.shed_checkpoint()) {
            continue;
        }
        worlds.sort_by_key(|(world, _)| Reverse(world.memory()));
        if !worlds.into_iter().any(|(world, spared)| world.shed_undo(spared)) {
            return;
        }
    }
}
