//! Chooses the square of a torus that an atlas's tile shows, so that a small object fills the tile.

use crate::engine::AtlasGrid;

const SIDE: usize = AtlasGrid::SIDE;
/// The side of the smallest square, in cells.
const MIN_SIDE: usize = 16;
/// The empty cells that are kept in view on each side of the pattern.
const MARGIN: usize = 2;

/// A square of a torus, which may cross its seams.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TileCrop {
    pub corner: [usize; 2],
    pub side: usize,
}

impl TileCrop {
    pub const WHOLE: Self = Self { corner: [0; 2], side: SIDE };

    /// The square to show next, for a torus with these `states`. It stays while it still suits the
    /// cells, so that a spaceship is seen to move.
    pub fn following(self, states: &[u8]) -> Self {
        let mut occupied = [[false; SIDE]; 2];
        for (index, _) in states.iter().enumerate().filter(|&(_, &state)| state != 0) {
            occupied[0][index % SIDE] = true;
            occupied[1][index / SIDE] = true;
        }
        let [Some(across), Some(down)] = occupied.map(|line| shortest_span(&line)) else {
            return self;
        };
        let spans = [across, down];
        let side = (across.1.max(down.1) + 2 * MARGIN).next_power_of_two().max(MIN_SIDE);
        let is_inside = |axis: usize| {
            let (start, length) = spans[axis];
            (start + SIDE - self.corner[axis]) % SIDE + length <= self.side
        };
        if side >= SIDE {
            Self::WHOLE
        } else if self.side <= 2 * side && self.side < SIDE && is_inside(0) && is_inside(1) {
            self
        } else {
            let corner = spans.map(|(start, length)| (start + SIDE - (side - length) / 2) % SIDE);
            Self { corner, side }
        }
    }
}

/// The start and the length of the shortest stretch of a ring that holds all its `occupied` places.
fn shortest_span(occupied: &[bool; SIDE]) -> Option<(usize, usize)> {
    let places: Vec<usize> = (0..SIDE).filter(|&place| occupied[place]).collect();
    let next = places.iter().cycle().skip(1);
    let gaps =
        places.iter().zip(next).map(|(place, &next)| ((next + SIDE - place - 1) % SIDE, next));
    gaps.max().map(|(gap, start)| (start, SIDE - gap))
}

#[cfg(test)]
#[test]
fn a_tile_closes_in_on_a_small_object_even_across_the_seam_and_opens_for_a_large_one() {
    let torus = |cells: &[(usize, usize)]| {
        let mut states = vec![0; SIDE * SIDE];
        cells.iter().for_each(|(x, y)| states[y * SIDE + x] = 1);
        states
    };
    let close = TileCrop::WHOLE.following(&torus(&[(127, 60), (0, 61)]));
    assert_eq!(close, TileCrop { corner: [120, 53], side: 16 });
    assert_eq!(close.following(&torus(&[(3, 64), (4, 65)])), close);
    assert_eq!(close.following(&torus(&[(8, 64), (9, 65)])).corner, [1, 57]);
    assert_eq!(close.following(&torus(&[(0, 0), (40, 0), (80, 0)])), TileCrop::WHOLE);
}
