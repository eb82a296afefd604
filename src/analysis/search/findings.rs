//! What a search has found so far. It does not depend on the order in which soups were finished.

use std::cmp::Reverse;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::analysis::{Ash, Ending, ObjectClass};

/// How many of the longest-lived soups are kept.
const MAX_METHUSELAHS: usize = 10;

/// A class of object that a search has found, and how often.
#[derive(Clone, Debug)]
pub(crate) struct Find {
    pub class: Arc<ObjectClass>,
    pub count: u64,
    /// The number of the first soup that left such an object.
    pub soup: u32,
}

/// The number of soups that had a certain ending, and which of them came first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SoupCount {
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
pub(crate) struct SearchFindings {
    /// The number of soups that are done. They are the soups numbered from 0 up to this.
    pub soups: u32,
    /// The number of soups that were run on the CPU.
    pub on_cpu: u32,
    pub exploded: SoupCount,
    pub unsettled: SoupCount,
    /// The soups that took longest to settle, with the longest first.
    pub longest_lived: Vec<Methuselah>,
    finds: FxHashMap<String, Find>,
}

impl SearchFindings {
    pub(super) fn add(&mut self, find: Find) {
        match self.finds.get_mut(find.class.key()) {
            Some(known) if find.soup < known.soup => {
                *known = Find { count: known.count + find.count, ..find }
            }
            Some(known) => known.count += find.count,
            None => _ = self.finds.insert(find.class.key().into(), find),
        }
    }

    /// Adds the finds of `other` to these findings.
    pub(super) fn absorb(&mut self, other: Self) {
        other.finds.into_values().for_each(|find| self.add(find));
    }

    /// Records the ending of the next soup in order.
    pub(super) fn record(&mut self, ending: &Ending) {
        let soup = self.soups;
        self.soups += 1;
        let counter = match *ending {
            Ending::Explodes => &mut self.exploded,
            Ending::Unsettled => &mut self.unsettled,
            Ending::Settles(Ash { lifespan, population, .. }) => {
                let place =
                    self.longest_lived.partition_point(|longer| longer.lifespan >= lifespan);
                self.longest_lived.insert(place, Methuselah { soup, lifespan, population });
                return self.longest_lived.truncate(MAX_METHUSELAHS);
            }
        };
        counter.count += 1;
        counter.first.get_or_insert(soup);
    }

    /// Every find, with the commonest first.
    pub fn finds(&self) -> Vec<&Find> {
        let mut finds: Vec<&Find> = self.finds.values().collect();
        finds.sort_by_key(|find| (Reverse(find.count), find.class.key()));
        finds
    }

    pub fn objects(&self) -> u64 {
        self.finds.values().map(|find| find.count).sum()
    }
}
