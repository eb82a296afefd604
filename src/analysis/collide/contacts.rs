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
                _ => (live >> (3 * (at.y + 1) + at.x + 1) & 1) as u8,
            };
            reference::next_state(rule, generation, Point::ZERO, seen)
        };
        let of_state = |state: u16| std::array::from_fn(|live| next(state as u8, live));
        Self((0..rule.states()).map(of_state).collect())
    }

    fn after(&self, seen: Surroundings) -> u16 {
        self.0[usize::from(seen.state)][usize::from(seen.live)].into()
    }

    /// Calls `visit` at least once with each displacement of `piece` at which it overlaps `target`,
    /// or at which the two affect each other.
    pub fn for_each_contact(&self, target: &Halo, piece: &Halo, mut visit: impl FnMut(Point)) {
        for &(piece_cell, b) in &piece.0 {
            for &(target_cell, a) in &target.0 {
                let both = Surroundings { state: a.state.max(b.state), live: a.live | b.live };
                let overlaps = a.state != 0 && b.state != 0;
                if overlaps || self.after(both) != self.after(a) + self.after(b) {
                    visit(target_cell - piece_cell);
                }
            }
        }
    }
}
