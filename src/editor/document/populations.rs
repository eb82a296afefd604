//! The populations that have been counted along the timeline, for the plot.

use std::collections::BTreeMap;

/// With more spans than this, they are merged into at most about a quarter as many.
const MAX_SPANS: usize = 4096;

/// The least and the greatest population that were counted from generation `first` to `last`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct PopulationSpan {
    pub first: u64,
    pub last: u64,
    pub least: u128,
    pub greatest: u128,
}

impl PopulationSpan {
    fn merge(&mut self, later: Self) {
        self.last = self.last.max(later.last);
        self.least = self.least.min(later.least);
        self.greatest = self.greatest.max(later.greatest);
    }
}

/// Spans that do not overlap, keyed by their first generations.
#[derive(Clone, Default)]
pub(crate) struct Populations(BTreeMap<u64, PopulationSpan>);

impl Populations {
    pub(super) fn add(&mut self, generation: u64, population: u128) {
        let count = PopulationSpan {
            first: generation,
            last: generation,
            least: population,
            greatest: population,
        };
        match self.0.range_mut(..=generation).next_back() {
            Some((_, span)) if span.last >= generation && span.last > span.first => {
                span.merge(count)
            }
            _ => _ = self.0.insert(generation, count),
        }
        if self.0.len() > MAX_SPANS {
            let spans = Vec::from_iter(std::mem::take(&mut self.0).into_values());
            let generations = spans[MAX_SPANS].last - spans[0].first;
            let length = (generations / (MAX_SPANS as u64 / 4)).next_power_of_two();
            for group in spans.chunk_by(|a, b| a.first / length == b.first / length) {
                let merged = self.0.entry(group[0].first).or_insert(group[0]);
                group.iter().for_each(|&span| merged.merge(span));
            }
        }
    }

    /// Forgets the counts from `generation` on, which an edit there has made wrong.
    pub(super) fn forget_from(&mut self, generation: u64) {
        self.0.retain(|_, span| span.last < generation);
    }

    pub fn up_to(&self, generation: u64) -> impl Iterator<Item = PopulationSpan> {
        self.0.range(..=generation).map(|(_, &span)| span)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_run_keeps_its_extremes_and_its_early_history_evenly() {
        let mut populations = Populations::default();
        for generation in 0..100_000 {
            let population = if generation == 7 { 900 } else { 10 + u128::from(generation % 2) };
            populations.add(generation, population);
        }
        let spans: Vec<PopulationSpan> = populations.up_to(u64::MAX).collect();
        assert_eq!((spans[0].first, spans[0].least, spans[0].greatest), (0, 10, 900));
        assert_eq!(spans[spans.len() - 1].last, 99_999);
        assert!(spans.len() <= MAX_SPANS && spans.iter().all(|span| span.last - span.first < 200));
        assert!(spans.windows(2).all(|pair| pair[0].last + 1 == pair[1].first));
    }
}
