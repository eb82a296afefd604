//! Finds the offsets at which two shapes affect each other in the next generation.
//!
//! They do so if some cell sees both of them, and becomes something else than it would with each
//! alone. So each shape is reduced to what the cells in and around it see of it.

use rustc_hash::FxHashMap;

use crate::analysis::cell_list::CellList;
use crate::geometry::Point;
use crate::reference;
use crate::rule::Rule;

/// What one cell sees of a shape.
#[derive(Clone, Copy, Default)]
struct Surroundings {
    state: u8,
    /// A bit for each live cell of the 3×3 square around the cell, in reading order.
    live: u16,
}

/// The cells in and around a shape, with what each sees of it.
pub(super) struct Halo(Vec<(Point, Surroundings)>);

fn offset_of(bit: i64) -> Point {
    Point::new(bit % 3 - 1, bit / 3 - 1)
}

fn bit_of(offset: Point) -> i64 {
    3 * (offset.y + 1) + offset.x + 1
}

impl Halo {
    pub fn of(cells: &CellList) -> Self {
        let mut halo = FxHashMap::<Point, Surroundings>::default();
        for &(cell, state) in cells.iter() {
            halo.entry(cell).or_default().state = state;
            for bit in (0..9).filter(|_| state == 1) {
                halo.entry(cell - offset_of(bit)).or_default().live |= 1 << bit;
            }
        }
        Self(halo.into_iter().collect())
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }
}

/// A rule's next state for each state and each arrangement of live cells, in one generation.
pub(super) struct NextStates(Vec<[u8; 512]>);

impl NextStates {
    pub fn new(rule: &Rule, generation: u64) -> Self {
        let next = |state: u8, live: usize| {
            let seen = |at: Point| match at {
                Point::ZERO => state,
                _ => (live >> bit_of(at) & 1) as u8,
            };
            reference::next_state(rule, generation, Point::ZERO, seen)
        };
        let of_state = |state: u16| std::array::from_fn(|live| next(state as u8, live));
        Self((0..rule.states()).map(of_state).collect())
    }

    /// Whether the rule is the same after a `turn` of each cell's neighbours. A cell that the turn
    /// takes out of the 3×3 square must be no neighbour.
    pub fn is_same_under(&self, turn: impl Fn(Point) -> Point) -> bool {
        let turned = |live: usize| {
            let is_live = |&bit: &i64| {
                let from = turn(offset_of(bit));
                from.abs().max_element() <= 1 && live >> bit_of(from) & 1 == 1
            };
            (0..9).filter(is_live).map(|bit| 1 << bit).sum::<usize>()
        };
        (0..512).all(|live| self.0.iter().all(|next| next[live] == next[turned(live)]))
    }

    fn after(&self, seen: Surroundings) -> u8 {
        self.0[usize::from(seen.state)][usize::from(seen.live)]
    }

    /// Calls `visit` at least once with each displacement of `piece` at which it overlaps `target`,
    /// or at which the two affect each other.
    pub fn for_each_contact(&self, target: &Halo, piece: &Halo, mut visit: impl FnMut(Point)) {
        for &(piece_cell, b) in &piece.0 {
            for &(target_cell, a) in &target.0 {
                let both = Surroundings { state: a.state.max(b.state), live: a.live | b.live };
                let [next_a, next_b] = [a, b].map(|seen| self.after(seen));
                let overlaps = a.state.min(b.state) != 0 || next_a.min(next_b) != 0;
                if overlaps || self.after(both) != next_a.max(next_b) {
                    visit(target_cell - piece_cell);
                }
            }
        }
    }
}
