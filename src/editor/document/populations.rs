//! The populations that have been counted along the timeline, for the plot.

use std::collections::BTreeMap;

const MOST_POINTS: usize = 4096;

#[derive(Clone, Default)]
pub(crate) struct Populations(BTreeMap<u64, u128>);

impl Populations {
    pub(super) fn add(&mut self, generation: u64, population: u128) {
        self.0.insert(generation, population);
        if self.0.len() > MOST_POINTS {
            let mut keeps = false;
            self.0.retain(|_, _| {
                keeps = !keeps;
                keeps
            });
        }
    }

    /// For after an edit, which changes all that follows.
    pub(super) fn forget_from(&mut self, generation: u64) {
        self.0.split_off(&generation);
    }

    /// Generations and their populations.
    pub fn up_to(&self, generation: u64) -> impl Iterator<Item = (u64, u128)> {
        self.0.range(..=generation).map(|(&generation, &population)| (generation, population))
    }
}
