//! Random soups, given by a density, a seed and a symmetry.
//!
//! A soup's cells are a hash of its seed and their position. The code here and the shader
//! `shaders/edit/fill.wgsl` compute the same hash, so that a seed gives one soup on every engine.

use std::str::FromStr;

use crate::cells::{CHUNK, CHUNK_ROWS, Cells, CellsError, Chunk, MemoryCheck, planes_for};
use crate::geometry::{Orientation, Point, Rect};
use crate::progress::Progress;
use crate::rule::Rule;

/// The share of cells that are alive, from 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Density(f64);

impl Density {
    pub const HALF: Self = Self(0.5);

    /// Clamps `share` to the range from 0 to 1.
    pub const fn new(share: f64) -> Self {
        Self(if share > 0.0 { share.min(1.0) } else { 0.0 })
    }

    /// A density at which soups of most rules of this family stay active for a good while.
    pub fn default_for(rule: &Rule) -> Self {
        if rule.local().is_some() { Self(0.35) } else { Self::HALF }
    }

    pub fn share(self) -> f64 {
        self.0
    }

    /// The density as a fraction of 2²⁴, rounded to ten significant bits, because each bit down to
    /// the lowest that is set costs a hash.
    pub(super) fn fixed_point(self) -> u32 {
        let exact = (self.0 * f64::from(1 << 24)).round() as u32;
        let unit = 1 << exact.min((1 << 24) - exact).checked_ilog2().unwrap_or(0).saturating_sub(9);
        (exact + unit / 2) / unit * unit
    }
}

impl FromStr for Density {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let share = text.parse().ok().filter(|share| (0.0..=1.0).contains(share));
        share.map(Self).ok_or("a density is a number from 0 to 1, such as 0.35")
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum SoupSymmetry {
    #[default]
    None,
    LeftRight,
    TopBottom,
    BothMirrors,
    HalfTurn,
    QuarterTurn,
    Diagonal,
    BothDiagonals,
    Full,
}

impl SoupSymmetry {
    /// Bit n is set if the nth of `Orientation::all` leaves the soup unchanged.
    pub(super) fn orientations(self) -> u32 {
        match self {
            Self::None => 0b0000_0001,
            Self::LeftRight => 0b0000_0011,
            Self::TopBottom => 0b0000_0101,
            Self::BothMirrors => 0b0000_1111,
            Self::HalfTurn => 0b0000_1001,
            Self::QuarterTurn => 0b0110_1001,
            Self::Diagonal => 0b0001_0001,
            Self::BothDiagonals => 0b1001_1001,
            Self::Full => 0b1111_1111,
        }
    }

    /// The first in reading order of `cell`'s images under the symmetry, in a soup of this `size`.
    pub(super) fn representative(self, cell: Point, size: Point) -> Point {
        let turns =
            (0..).zip(Orientation::all()).filter(|(n, _)| self.orientations() >> n & 1 == 1);
        let images = turns.map(|(_, turn)| turn.apply(cell, size));
        images.min_by_key(|image| (image.y, image.x)).unwrap_or(cell)
    }

    /// The part of `rect` that can have this symmetry: the square in its middle if the symmetry
    /// swaps the axes, and otherwise all of it.
    pub(super) fn area_in(self, rect: Rect) -> Rect {
        let transposes = self.orientations() >> 4 != 0;
        let size = if transposes { Point::splat(rect.size().min_element()) } else { rect.size() };
        Rect::new(rect.min() + (rect.size() - size) / 2, size)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Soup {
    pub density: Density,
    pub seed: u64,
    pub symmetry: SoupSymmetry,
}

impl Soup {
    pub fn new(density: Density, seed: u64) -> Self {
        Self { density, seed, symmetry: SoupSymmetry::None }
    }

    /// The highest state in a rule's soups. A table has no one live state, so its soups use all.
    pub(super) fn highest_state(rule: &Rule) -> u8 {
        if rule.table().is_some() { (rule.states() - 1) as u8 } else { 1 }
    }

    /// The chunk whose top-left cell is `corner`, relative to the soup's top-left cell, with states
    /// up to `highest`. The symmetry is not applied.
    pub(super) fn chunk_at(self, corner: Point, highest: u8) -> Chunk {
        let mut chunk = vec![[0; CHUNK_ROWS]; planes_for(highest)];
        let skipped = corner.x.rem_euclid(CHUNK.x) as u32;
        for y in 0..CHUNK_ROWS {
            let first = corner + Point::new(-i64::from(skipped), y as i64);
            let left = state_words(self, first, highest);
            let next = first + CHUNK * Point::X;
            let right = if skipped == 0 { [0; 8] } else { state_words(self, next, highest) };
            for (bit, plane) in chunk.iter_mut().enumerate() {
                plane[y] = left[bit] >> skipped | right[bit].unbounded_shl(128 - skipped);
            }
        }
        chunk
    }

    /// The cells that `shaders/edit/fill.wgsl` would give `rect`.
    pub fn cells(self, rule: &Rule, rect: Rect, progress: &Progress) -> Result<Cells, CellsError> {
        let rect = self.symmetry.area_in(rect);
        let highest = Self::highest_state(rule);
        let bytes = Cells::max_bytes(rect, u64::MAX, planes_for(highest) as u32);
        MemoryCheck::default().check(bytes).map_err(|_| CellsError::TooManyToList {
            population: rect.width as u128 * rect.height as u128,
        })?;
        let mut cells = Cells::aligned_with(rect.min());
        for y in (0..rect.height).step_by(CHUNK_ROWS) {
            progress.report(y as u64, rect.height as u64)?;
            for corner in (0..rect.width).step_by(CHUNK.x as usize).map(|x| Point::new(x, y)) {
                cells.insert_chunk(rect.min() + corner, self.chunk_at(corner, highest));
            }
        }
        cells.crop(rect);
        if self.symmetry == SoupSymmetry::None {
            return Ok(cells);
        }
        let mut symmetric = Cells::aligned_with(rect.min());
        for cell in rect.cells() {
            progress.check()?;
            let first = self.symmetry.representative(cell - rect.min(), rect.size());
            symmetric.set(cell, cells.get(rect.min() + first));
        }
        Ok(symmetric)
    }
}

/// Whether a cell of a soup is alive, before any symmetry is applied.
pub(crate) fn soup_cell(soup: Soup, cell: Point) -> bool {
    soup_word(soup, cell) >> (cell.x % CHUNK.x) & 1 == 1
}

/// The states of the 128 cells from `first` rightwards, as one word for each bit of the state.
/// It must match `write_states` in `shaders/edit/fill.wgsl`.
#[inline]
fn state_words(soup: Soup, first: Point, highest: u8) -> [u128; 8] {
    let mut words = [0; 8];
    let present = soup_word(soup, first);
    if highest == 1 {
        words[0] = present;
        return words;
    }
    let planes = planes_for(highest);
    let mut is_too_high = 0;
    for (plane, word) in words[..planes].iter_mut().enumerate() {
        *word = deinterleave(random_block(soup, first, 24 + plane as u32));
        is_too_high =
            if highest >> plane & 1 == 1 { *word & is_too_high } else { *word | is_too_high };
    }
    // A state that is too high loses its top bit, and state 0 becomes state 1.
    words[planes - 1] &= !is_too_high;
    words[0] |= !words[1..].iter().fold(0, |above_one, word| above_one | word);
    words.map(|word| word & present)
}

/// Which cells are alive in the block of 128 that contains `cell`. It must match `soup_block` in
/// `shaders/edit/fill.wgsl`.
fn soup_word(soup: Soup, cell: Point) -> u128 {
    let density = soup.density.fixed_point();
    let full = [if density >> 24 != 0 { u32::MAX } else { 0 }; 4];
    deinterleave((density.trailing_zeros()..24).fold(full, |alive, digit| {
        let random = random_block(soup, cell, digit);
        std::array::from_fn(|n| {
            if density >> digit & 1 == 1 { alive[n] | random[n] } else { alive[n] & random[n] }
        })
    }))
}

fn random_block(soup: Soup, cell: Point, draw: u32) -> [u32; 4] {
    let column = cell.x as u32 / 128;
    hashed([column * 32 + draw, cell.y as u32, soup.seed as u32, (soup.seed >> 32) as u32])
}

/// The pcg4d hash with one more round. It must match `hashed` in `shaders/common/random.wgsl`.
#[inline]
pub(crate) fn hashed(key: [u32; 4]) -> [u32; 4] {
    let stir = |[mut x, mut y, mut z, mut w]: [u32; 4]| {
        x = x.wrapping_add(y.wrapping_mul(w));
        y = y.wrapping_add(z.wrapping_mul(x));
        z = z.wrapping_add(x.wrapping_mul(y));
        w = w.wrapping_add(y.wrapping_mul(z));
        [x, y, z, w].map(|word| word ^ word >> 16)
    };
    stir(stir(stir(key.map(|k| k.wrapping_mul(1_664_525).wrapping_add(1_013_904_223)))))
}

/// Reorders one of the GPU's interleaved blocks so that bit x is the cell x from the left.
fn deinterleave(block: [u32; 4]) -> u128 {
    // Moves bit n of 16 to bit 4n.
    let spread = |bits: u16| {
        let stages = [
            (24, 0x0000_00ff_0000_00ff),
            (12, 0x000f_000f_000f_000f),
            (6, 0x0303_0303_0303_0303),
            (3, 0x1111_1111_1111_1111),
        ];
        stages
            .into_iter()
            .fold(u64::from(bits), |bits, (shift, mask)| (bits | bits << shift) & mask)
    };
    let half =
        |shift: u32| (0..4).fold(0, |half, n| half | spread((block[n] >> shift) as u16) << n);
    u128::from(half(16)) << 64 | u128::from(half(0))
}
