//! Finds a cell's next state by trying a table's lines in turn, for tables whose decision tree would
//! be too large. A pattern meets few of all possible neighbourhoods, so the answers are cached.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::transitions::{States, Symmetry, Transition, Transitions};
use crate::geometry::Point;

/// The entries of a cache at first, and at most.
const SMALLEST_CACHE: usize = 1 << 10;
const LARGEST_CACHE: usize = 1 << 19;

/// The states of a table's cells, in the order of [`Matcher::inputs`]. Any further entries are 0.
type Neighbourhood = [u8; 9];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Matcher {
    table: Transitions,
    /// For each state, the numbers of the lines that take a centre in it.
    lines_by_centre: Vec<Vec<usize>>,
}

impl Matcher {
    pub(super) fn new(table: Transitions) -> Self {
        let mut lines_by_centre = vec![Vec::new(); table.states.into()];
        for (number, line) in table.lines.iter().enumerate() {
            line.unbound.inputs[0]
                .iter()
                .for_each(|state| lines_by_centre[usize::from(state)].push(number));
        }
        Self { table, lines_by_centre }
    }

    pub fn states(&self) -> u16 {
        self.table.states
    }

    /// The centre, and then its neighbours clockwise.
    pub fn inputs(&self) -> &[Point] {
        self.table.cells
    }

    pub(super) fn next(&self, cells: Neighbourhood) -> u8 {
        let count = self.inputs().len();
        let present = States::of(cells[..count].iter().copied());
        let arrangements = self.table.symmetry.arrangements(cells, count - 1);
        let matches = |transition: &Transition| {
            let inputs = &transition.inputs[..count];
            if self.table.symmetry == Symmetry::Permute {
                inputs[0].has(cells[0]) && can_be_paired(&inputs[1..], &cells[1..count])
            } else {
                arrangements
                    .iter()
                    .any(|cells| inputs.iter().zip(cells).all(|(states, &state)| states.has(state)))
            }
        };
        let lines = self.lines_by_centre[usize::from(cells[0])]
            .iter()
            .map(|&number| &self.table.lines[number]);
        let possible = lines.filter(|line| {
            line.unbound.inputs[1..count].iter().all(|states| states.meets(present))
                && matches(&line.unbound)
        });
        possible
            .flat_map(|line| line.transitions(present))
            .find(matches)
            .map_or(cells[0], |found| found.output)
    }
}

/// Whether each of the `conditions` can be given a neighbour of its own that meets it.
fn can_be_paired(conditions: &[States], neighbours: &[u8]) -> bool {
    let mut partners = [None; 8];
    (0..conditions.len())
        .all(|condition| pair(condition, conditions, neighbours, &mut partners, &mut [false; 8]))
}

/// Finds a neighbour for one condition, moving the conditions that are in its way to others. This is
/// the augmenting path of bipartite matching. `partners` holds the condition that has each neighbour.
fn pair(
    condition: usize,
    conditions: &[States],
    neighbours: &[u8],
    partners: &mut [Option<usize>; 8],
    tried: &mut [bool; 8],
) -> bool {
    for (place, &state) in neighbours.iter().enumerate() {
        if conditions[condition].has(state)
            && !std::mem::replace(&mut tried[place], true)
            && partners[place]
                .is_none_or(|other| pair(other, conditions, neighbours, partners, tried))
        {
            partners[place] = Some(condition);
            return true;
        }
    }
    false
}

/// A matcher with one thread's cache of its answers.
#[derive(Clone)]
pub(crate) struct CachedMatcher {
    matcher: Arc<Matcher>,
    /// Empty space stays empty, so an entry that is all zero is true as it is.
    entries: Vec<(Neighbourhood, u8)>,
    misses: usize,
}

impl CachedMatcher {
    pub fn new(matcher: &Arc<Matcher>) -> Self {
        Self {
            matcher: matcher.clone(),
            entries: vec![Default::default(); SMALLEST_CACHE],
            misses: 0,
        }
    }

    pub fn inputs(&self) -> &[Point] {
        self.matcher.inputs()
    }

    #[inline]
    pub fn next(&mut self, cells: Neighbourhood) -> u8 {
        match self.entries[self.place_of(cells)] {
            (known, next) if known == cells => next,
            _ => self.match_and_remember(cells),
        }
    }

    #[inline]
    fn place_of(&self, [centre, neighbours @ ..]: Neighbourhood) -> usize {
        FxBuildHasher.hash_one((centre, u64::from_le_bytes(neighbours))) as usize
            & (self.entries.len() - 1)
    }

    #[cold]
    fn match_and_remember(&mut self, cells: Neighbourhood) -> u8 {
        self.misses += 1;
        if self.misses > self.entries.len() && self.entries.len() < LARGEST_CACHE {
            self.entries = vec![Default::default(); 8 * self.entries.len()];
        }
        let next = self.matcher.next(cells);
        let place = self.place_of(cells);
        self.entries[place] = (cells, next);
        next
    }
}
