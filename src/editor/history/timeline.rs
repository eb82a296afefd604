//! Checkpoints since the last edit. Any generation between them can be computed again.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use super::budget::Retained;

const MOST_CHECKPOINTS: usize = 64;

#[derive(Clone)]
pub(in crate::editor) struct Timeline {
    /// From the generation of the last edit to the furthest that has been reached since.
    pub span: RangeInclusive<u64>,
    checkpoints: BTreeMap<u64, Arc<Retained>>,
}

impl Timeline {
    pub fn starting_at(generation: u64) -> Self {
        Self { span: generation..=generation, checkpoints: BTreeMap::new() }
    }

    pub fn first(&self) -> u64 {
        *self.span.start()
    }

    pub fn reach(&mut self, generation: u64) {
        self.span = self.first()..=generation.max(*self.span.end());
    }

    pub fn add(&mut self, checkpoint: Arc<Retained>) {
        self.checkpoints.insert(checkpoint.generation, checkpoint);
        if self.checkpoints.len() > MOST_CHECKPOINTS {
            self.thin();
        }
    }

    pub fn at(&self, generation: u64) -> Option<&Arc<Retained>> {
        self.checkpoints.get(&generation)
    }

    /// The last checkpoint up to `generation`.
    pub fn before(&self, generation: u64) -> Option<&Arc<Retained>> {
        self.checkpoints.range(..=generation).next_back().map(|(_, checkpoint)| checkpoint)
    }

    /// Drops the checkpoint that leaves the smallest gap, but never the first. False if none is left.
    pub fn thin(&mut self) -> bool {
        let mut generations: Vec<u64> = self.checkpoints.keys().copied().collect();
        generations.push(u64::MAX);
        let least_missed = generations.windows(3).min_by_key(|around| around[2] - around[0]);
        least_missed.is_some_and(|around| self.checkpoints.remove(&around[1]).is_some())
    }

    /// Drops the checkpoints of over so many bytes, the first too. False if there was none.
    pub fn drop_larger_than(&mut self, bytes: u64) -> bool {
        let before = self.checkpoints.len();
        self.checkpoints.retain(|_, checkpoint| checkpoint.bytes <= bytes);
        self.checkpoints.len() < before
    }
}
