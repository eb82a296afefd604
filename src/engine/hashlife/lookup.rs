//! Steps 8×8 cells by a rule's decision tree or matcher, looking up only the cells near a change.

use crate::geometry::Point;
use crate::rule::{CachedMatcher, DecisionTree, Rule};

/// Where a thread looks up the next state of a cell.
pub(super) enum StateLookup {
    Tree(Rule),
    Matcher(CachedMatcher),
}

impl StateLookup {
    pub fn of(rule: &Rule) -> Self {
        match rule.matcher() {
            Some(matcher) => Self::Matcher(CachedMatcher::new(matcher)),
            None => Self::Tree(rule.clone()),
        }
    }
}

/// Four bit planes of 4×4 cells. Each row takes 16 bits, four for each plane.
pub(super) type Quad = u64;

/// The cells that the result loses on each side, and so the most generations in one call.
pub(super) const BORDER: usize = 2;
/// The mask of the lowest bit plane of a [`Quad`].
pub(super) const ONE_PLANE: Quad = 0x000f_000f_000f_000f;

/// The states of the four cells in one row of a quad, a byte to each.
fn unpacked(row: u16) -> u32 {
    (0..4).fold(0, |states, plane| {
        let bits = u32::from(row >> (4 * plane) & 0xf);
        states | ((bits * 0x0020_4081) & 0x0101_0101) << plane
    })
}

/// The reverse of [`unpacked`]. It keeps the low four bits of each state.
fn packed(states: u32) -> u64 {
    (0..4).fold(0, |row, plane| {
        let bits = (states >> plane & 0x0101_0101).wrapping_mul(0x1020_4080) >> 28;
        row | u64::from(bits) << (4 * plane)
    })
}

/// Returns the central 4×4 cells of 8×8 after `generations`. Each of the four `quarters` has one
/// quad for every four bit planes.
#[inline(never)]
pub(super) fn step_8x8<const QUADS: usize>(
    lookup: &mut StateLookup,
    quarters: &[[Quad; QUADS]; 4],
    generations: usize,
) -> [Quad; QUADS] {
    let mut cells = [0; 64];
    for (n, four) in cells.as_chunks_mut().0.iter_mut().enumerate() {
        let y = n / 2;
        let quads = quarters[n / 8 * 2 + n % 2].iter().rev();
        *four = quads
            .fold(0, |high, quad| high << 4 | unpacked((quad >> (16 * (y % 4))) as u16))
            .to_le_bytes();
    }
    match lookup {
        StateLookup::Tree(rule) => {
            let tree = rule.tree().expect("a rule without a matcher has a tree");
            match tree.inputs().len() {
                3 => step_by_tree::<3>(tree, &mut cells, generations),
                5 => step_by_tree::<5>(tree, &mut cells, generations),
                7 => step_by_tree::<7>(tree, &mut cells, generations),
                _ => step_by_tree::<9>(tree, &mut cells, generations),
            }
        }
        StateLookup::Matcher(matcher) => step_by_matching(matcher, &mut cells, generations),
    }
    let row = |y: usize| {
        u32::from_le_bytes(std::array::from_fn(|x| cells[8 * (BORDER + y) + BORDER + x]))
    };
    std::array::from_fn(|quad| {
        (0..4).fold(0, |rows, y| rows | packed(row(y) >> (4 * quad)) << (16 * y))
    })
}

/// What to add to a cell's index, modulo 64, to reach the neighbour at `input`.
fn index_offset(input: Point) -> usize {
    (8 * input.y + input.x).rem_euclid(64) as usize
}

fn step_by_tree<const INPUTS: usize>(
    tree: &DecisionTree,
    cells: &mut [u8; 64],
    generations: usize,
) {
    let levels: [(&[u32], usize); INPUTS] =
        std::array::from_fn(|n| (&tree.levels()[n][..], index_offset(tree.inputs()[n])));
    step(cells, generations, INPUTS, |before, at| {
        levels.iter().fold(0, |node, &(level, offset)| {
            level[node as usize + usize::from(before[(at + offset) % 64])]
        }) as u8
    });
}

fn step_by_matching(matcher: &mut CachedMatcher, cells: &mut [u8; 64], generations: usize) {
    let inputs = matcher.inputs();
    let offsets: [Option<usize>; 9] =
        std::array::from_fn(|n| inputs.get(n).copied().map(index_offset));
    step(cells, generations, inputs.len(), |before, at| {
        matcher.next(offsets.map(|offset| offset.map_or(0, |offset| before[(at + offset) % 64])))
    });
}

/// Steps the cells by a rule that reads `inputs` cells. `next(cells, index)` gives a next state.
#[inline(always)]
fn step(
    cells: &mut [u8; 64],
    generations: usize,
    inputs: usize,
    mut next: impl FnMut(&[u8; 64], usize) -> u8,
) {
    /// The cells that can still affect the result, with one generation to come and with none.
    const NEEDED: [u64; BORDER] = [0x007e_7e7e_7e7e_7e00, 0x0000_3c3c_3c3c_0000];
    // Empty space stays empty, so it counts as unchanged.
    let mut changed = cells.iter().rev().fold(0, |bits, &state| bits << 1 | u64::from(state != 0));
    for needed in &NEEDED[BORDER - generations..] {
        let before = *cells;
        let column = changed | changed << 8 | changed >> 8;
        let row = if inputs > 5 { column } else { changed };
        let mut due = (column | row << 1 | row >> 1) & needed;
        changed = 0;
        while due != 0 {
            let at = due.trailing_zeros() as usize;
            cells[at] = next(&before, at);
            changed |= u64::from(cells[at] != before[at]) << at;
            due &= due - 1;
        }
    }
}
