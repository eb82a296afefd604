//! The checkpoints since the last edit, from which any later generation can be computed again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::budget::RetainedSnapshot;

const MAX_CHECKPOINTS: usize = 64;

#[derive(Clone)]
pub(in crate::editor) struct Timeline {
    /// The generations from the last edit to the furthest that has been reached since.
    pub span: RangeInclusive<u64>,
    checkpoints: BTreeMap<u64, Arc<RetainedSnapshot>>,
}

impl Timeline {
    pub fn starting_at(generation: u64) -> Self {
        Self { span: generation..=generation, checkpoints: BTreeMap::new() }
    }

    pub fn first(&self) -> u64 {
        *self.span.start()
    }

    pub fn extend_to(&mut self, generation: u64) {
        self.span = self.first()..=generation.max(*self.span.end());
    }

    pub fn add(&mut self, checkpoint: Arc<RetainedSnapshot>) {
        self.checkpoints.insert(checkpoint.generation, checkpoint);
        if self.checkpoints.len() > MAX_CHECKPOINTS {
            self.thin();
        }
    }

    pub fn at(&self, generation: u64) -> Option<&Arc<RetainedSnapshot>> {
        self.checkpoints.get(&generation)
    }

    pub fn at_or_before(&self, generation: u64) -> Option<&Arc<RetainedSnapshot>> {
        self.checkpoints.range(..=generation).next_back().map(|(_, checkpoint)| checkpoint)
    }

    /// Drops the checkpoint whose removal leaves the smallest gap, but never the first. Returns
    /// false if there is no other.
    pub fn thin(&mut self) -> bool {
        let generations: Vec<u64> = self.checkpoints.keys().copied().chain([u64::MAX]).collect();
        let closest_three = generations.windows(3).min_by_key(|three| three[2] - three[0]);
        closest_three.is_some_and(|three| self.checkpoints.remove(&three[1]).is_some())
    }

    /// Drops all checkpoints that exceed `bytes`, even the first. Returns false if there are none.
    pub fn drop_larger_than(&mut self, bytes: u64) -> bool {
        let before = self.checkpoints.len();
        self.checkpoints.retain(|_, checkpoint| checkpoint.bytes <= bytes);
        self.checkpoints.len() < before
    }
}

#[cfg(test)]
#[test]
fn a_full_timeline_thins_its_checkpoints_evenly_and_keeps_both_ends() {
    let budget = super::budget::HistoryBudget::new(crate::gpu::Bytes::mib(1));
    let mut timeline = Timeline::starting_at(0);
    for generation in 0..=1000 {
        timeline.add(budget.retain(crate::engine::Snapshot { generation, ..Default::default() }));
    }
    let kept: Vec<u64> = timeline.checkpoints.into_keys().collect();
    assert_eq!((kept.len(), kept[0], kept[kept.len() - 1]), (MAX_CHECKPOINTS, 0, 1000));
    assert!(kept.windows(2).all(|pair| pair[1] - pair[0] <= 32), "{kept:?}");
}
