//! What a search has found so far. It does not depend on the order in which soups were finished.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::{Ash, Ending, Species};

/// So many of the longest-lived soups are kept.
const LONGEST_KEPT: usize = 10;

#[derive(Clone, Debug)]
pub(crate) struct Find {
    pub species: Arc<Species>,
    pub count: u64,
    /// The first soup that had it.
    pub soup: u32,
}

/// Soups of one kind: how many, and the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Strays {
    pub count: u64,
    pub first: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Methuselah {
    pub soup: u32,
    pub lifespan: u64,
    pub population: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Findings {
    /// Those with lower numbers are all done.
    pub soups: u32,
    /// Those that were run on the CPU.
    pub on_cpu: u32,
    pub exploded: Strays,
    pub unsettled: Strays,
    /// The longest-lived first.
    pub longest: Vec<Methuselah>,
    finds: FxHashMap<String, Find>,
}

impl Findings {
    pub(super) fn add(&mut self, find: Find) {
        match self.finds.get_mut(find.species.key()) {
            Some(known) if find.soup < known.soup => {
                *known = Find { count: known.count + find.count, ..find }
            }
            Some(known) => known.count += find.count,
            None => _ = self.finds.insert(find.species.key().into(), find),
        }
    }

    /// Takes in the objects of another, and empties that.
    pub(super) fn absorb(&mut self, other: &mut Self) {
        self.on_cpu += std::mem::take(&mut other.on_cpu);
        other.finds.drain().for_each(|(_, find)| self.add(find));
    }

    /// Takes the ending of the next soup.
    pub(super) fn record(&mut self, ending: &Ending) {
        let soup = self.soups;
        self.soups += 1;
        let strays = match *ending {
            Ending::Explodes => &mut self.exploded,
            Ending::Unsettled => &mut self.unsettled,
            Ending::Settles(Ash { lifespan, population, .. }) => {
                let place = self.longest.partition_point(|longer| longer.lifespan >= lifespan);
                self.longest.insert(place, Methuselah { soup, lifespan, population });
                return self.longest.truncate(LONGEST_KEPT);
            }
        };
        *strays = Strays { count: strays.count + 1, first: strays.first.or(Some(soup)) };
    }

    /// The commonest first.
    pub fn finds(&self) -> Vec<&Find> {
        let mut finds: Vec<&Find> = self.finds.values().collect();
        finds.sort_by_key(|find| (Reverse(find.count), find.species.key()));
        finds
    }

    pub fn objects(&self) -> u64 {
        self.finds.values().map(|find| find.count).sum()
    }
}
