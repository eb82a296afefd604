//! A rule's icons as pixels, in up to three sizes.

use glam::{UVec4, Vec2};

use crate::rule::legend::Rgb;

/// Golly's sides of an icon, in pixels. With a grid line, each fills a cell at a power of two.
pub(super) const SIDES: [usize; 3] = [7, 15, 31];
/// A drawn icon takes this many samples along each side of a pixel, to smooth its edges.
const SAMPLES: usize = 4;

/// The icons of one size, from that of state 1 on. Any further states have the last one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct IconSet {
    pub side: usize,
    /// The rows of all the icons, as red, green, blue and premultiplied alpha.
    pub pixels: Vec<[u8; 4]>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Icons {
    /// At least one set, from the smallest to the largest.
    pub(super) sets: Vec<IconSet>,
    /// Whether the icons are only shapes, whose alpha says where each state's own colour shows.
    pub is_grey: bool,
}

impl IconSet {
    /// A pixel of an icon that has an empty row above it and an empty column on its left.
    fn padded_pixel(&self, state: u8, [x, y]: [usize; 2]) -> [u8; 4] {
        if state == 0 || x == 0 || y == 0 {
            return [0; 4];
        }
        let icon = usize::from(state).min(self.pixels.len() / self.side.pow(2)) - 1;
        self.pixels[(icon * self.side + y - 1) * self.side + x - 1]
    }
}

impl Icons {
    /// Draws grey icons for the states from 1 to `count`. `is_inside` says whether a state's shape
    /// covers a point. Points reach from -1 to 1 on each axis, and y points down.
    pub(in crate::rule) fn of_shapes(count: u8, is_inside: impl Fn(u8, Vec2) -> bool) -> Self {
        Self {
            is_grey: true,
            ..Self::painted(count, |state, point| is_inside(state, point).then_some([255; 3]))
        }
    }

    /// Like [`Self::of_shapes`], for icons that have colours of their own.
    pub(in crate::rule) fn painted(count: u8, colour_at: impl Fn(u8, Vec2) -> Option<Rgb>) -> Self {
        let pixel = |state: u8, side: usize, index: usize| {
            let sample = |number: usize| {
                let fine = [
                    index % side * SAMPLES + number % SAMPLES,
                    index / side * SAMPLES + number / SAMPLES,
                ];
                let point =
                    Vec2::from(fine.map(|at| (2 * at + 1) as f32 / (side * SAMPLES) as f32 - 1.0));
                colour_at(state, point).map_or([0; 4], |[red, green, blue]| [red, green, blue, 255])
            };
            mean((0..SAMPLES * SAMPLES).map(sample))
        };
        let set = |side: usize| {
            let places =
                (1..=count).flat_map(|state| (0..side * side).map(move |index| (state, index)));
            IconSet {
                side,
                pixels: places.map(|(state, index)| pixel(state, side, index)).collect(),
            }
        };
        Self { sets: SIDES.map(set).into(), is_grey: false }
    }

    /// A pixel of a state's icon in a square of `pitch` pixels a side, which is 8, 16 or 32. The
    /// square's top row and left column are empty. A missing size is scaled from another.
    pub fn pixel(&self, state: u8, pitch: usize, at: [usize; 2]) -> [u8; 4] {
        let large_enough = self.sets.iter().find(|set| set.side + 1 >= pitch);
        let set = large_enough.or(self.sets.last()).expect("there is a set");
        let first = at.map(|at| at * (set.side + 1) / pitch);
        let span = (set.side + 1).div_ceil(pitch);
        mean((0..span * span).map(|index| {
            set.padded_pixel(state, [first[0] + index % span, first[1] + index / span])
        }))
    }
}

fn mean(pixels: impl ExactSizeIterator<Item = [u8; 4]>) -> [u8; 4] {
    let count = pixels.len() as u32;
    let sum: UVec4 = pixels.map(|pixel| UVec4::from(pixel.map(u32::from))).sum();
    (sum / count).to_array().map(|channel| channel as u8)
}
