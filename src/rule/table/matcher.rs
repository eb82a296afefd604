//! Finds a cell's next state by trying a table's lines in turn, where a decision tree would be too
//! large. A pattern meets few of all possible neighbourhoods, so the answers are cached.

use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::FxBuildHasher;

use super::table_section::{StateSet, TableSymmetry, TableTransition, TransitionTable};
use crate::geometry::Point;

/// The number of entries in a new cache, which grows up to [`LARGEST_CACHE`].
const SMALLEST_CACHE: usize = 1 << 10;
const LARGEST_CACHE: usize = 1 << 19;

/// The states of a table's cells, in the order of [`Matcher::inputs`]. Any further entries are 0.
type InputStates = [u8; 9];

#[derive(Debug, PartialEq, Eq)]
pub(crate) struct Matcher {
    table: TransitionTable,
    /// For each state, the indices of the lines that match a centre in that state.
    lines_by_centre: Vec<Vec<usize>>,
}

impl Matcher {
    pub(super) fn new(table: TransitionTable) -> Self {
        let mut lines_by_centre = vec![Vec::new(); table.states.into()];
        for (index, line) in table.lines.iter().enumerate() {
            for state in line.unbound.inputs[0].iter() {
                lines_by_centre[usize::from(state)].push(index);
            }
        }
        Self { table, lines_by_centre }
    }

    pub fn states(&self) -> u16 {
        self.table.states
    }

    /// The offsets of the table's cells: the centre, and then its neighbours clockwise.
    pub fn inputs(&self) -> &[Point] {
        self.table.cells
    }

    pub(super) fn next(&self, cells: InputStates) -> u8 {
        let count = self.inputs().len();
        let present = StateSet::of(cells[..count].iter().copied());
        let arrangements = self.table.symmetry.arrangements(cells, count - 1);
        let matches = |transition: &TableTransition| {
            let inputs = &transition.inputs[..count];
            if self.table.symmetry == TableSymmetry::Permute {
                inputs[0].has(cells[0]) && can_be_paired(&inputs[1..], &cells[1..count])
            } else {
                arrangements
                    .iter()
                    .any(|cells| inputs.iter().zip(cells).all(|(states, &state)| states.has(state)))
            }
        };
        let candidates = &self.lines_by_centre[usize::from(cells[0])];
        let possible = candidates.iter().map(|&index| &self.table.lines[index]).filter(|line| {
            line.unbound.inputs[1..count].iter().all(|states| states.intersects(present))
                && matches(&line.unbound)
        });
        let first_match = possible.flat_map(|line| line.transitions(present)).find(matches);
        first_match.map_or(cells[0], |transition| transition.output)
    }
}

/// Whether each of the `conditions` can be given a neighbour of its own that meets it.
fn can_be_paired(conditions: &[StateSet], neighbours: &[u8]) -> bool {
    let mut partners = [None; 8];
    (0..conditions.len())
        .all(|condition| pair(condition, conditions, neighbours, &mut partners, &mut [false; 8]))
}

/// Finds a neighbour for one condition, moving other conditions out of its way: the augmenting
/// path of bipartite matching. `partners` holds the condition that each neighbour is paired with.
fn pair(
    condition: usize,
    conditions: &[StateSet],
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
    /// A direct-mapped cache. Empty space stays empty, so an entry that is all zero is valid.
    entries: Vec<(InputStates, u8)>,
    misses: usize,
}

impl CachedMatcher {
    pub fn new(matcher: &Arc<Matcher>) -> Self {
        let entries = vec![Default::default(); SMALLEST_CACHE];
        Self { matcher: matcher.clone(), entries, misses: 0 }
    }

    pub fn inputs(&self) -> &[Point] {
        self.matcher.inputs()
    }

    #[inline]
    pub fn next(&mut self, cells: InputStates) -> u8 {
        match self.entries[self.slot_of(cells)] {
            (known, next) if known == cells => next,
            _ => self.match_and_remember(cells),
        }
    }

    #[inline]
    fn slot_of(&self, [centre, neighbours @ ..]: InputStates) -> usize {
        FxBuildHasher.hash_one((centre, u64::from_le_bytes(neighbours))) as usize
            & (self.entries.len() - 1)
    }

    #[cold]
    fn match_and_remember(&mut self, cells: InputStates) -> u8 {
        self.misses += 1;
        if self.misses > self.entries.len() && self.entries.len() < LARGEST_CACHE {
            self.entries = vec![Default::default(); 8 * self.entries.len()];
        }
        let next = self.matcher.next(cells);
        let slot = self.slot_of(cells);
        self.entries[slot] = (cells, next);
        next
    }
}
