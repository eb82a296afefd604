//! The neighbourhoods of Larger than Life: what each cell around a centre adds to its count.

use std::fmt;
use std::sync::Arc;

use super::lattice::Lattice;
use super::parsing::Parsed;
use crate::geometry::{Orientation, Point};

pub(super) const MAX_RANGE: u32 = 500;
/// The largest range of a weighted neighbourhood. It keeps counts well within 31 bits.
const MAX_WEIGHTED_RANGE: u32 = 50;

/// A neighbourhood that a rule names with one character after its `N`.
struct NamedStencil {
    letter: char,
    lattice: Lattice,
    /// Whether the cell at (x, y) is a neighbour. Among triangles, the centre points down.
    contains: fn(x: i64, y: i64, range: i64) -> bool,
}

#[rustfmt::skip]
static NAMED: [NamedStencil; 14] = {
    use Lattice::{Hexagonal, Square};
    const fn named(letter: char, lattice: Lattice, contains: fn(i64, i64, i64) -> bool) -> NamedStencil {
        NamedStencil { letter, lattice, contains }
    }
    [
        named('M', Square, |_, _, _| true),
        named('N', Square, |x, y, r| x.abs() + y.abs() <= r),
        named('C', Square, |x, y, r| x * x + y * y <= r * r + r),
        named('2', Square, |x, y, r| x * x + y * y <= r * r),
        named('B', Square, |x, y, _| (x + y) % 2 != 0),
        named('D', Square, |x, y, _| (x + y) % 2 == 0),
        named('+', Square, |x, y, _| x == 0 || y == 0),
        named('X', Square, |x, y, _| x.abs() == y.abs()),
        named('*', Square, |x, y, _| x == 0 || y == 0 || x.abs() == y.abs()),
        named('#', Square, |x, y, _| x.abs() == 1 || y.abs() == 1),
        named('H', Hexagonal, |x, y, r| (x - y).abs() <= r),
        named('A', Hexagonal, |x, y, _| x == 0 || y == 0 || x == y),
        named('3', Hexagonal, |x, y, _| (x == 0 && y < 0) || (y == 0 && x < 0) || (x == y && x > 0)),
        named('L', Lattice::TRIANGULAR, |x, y, r| y.abs() <= r && x.abs() <= 2 * r - y.max(-1 - y)),
    ]
};

#[derive(Clone, Debug, PartialEq, Eq)]
enum StencilShape {
    /// An index into [`NAMED`].
    Named(usize),
    /// Weights that fall off towards the edge of the square.
    Gaussian,
    /// For each cell of the square in reading order, 1 if it is a neighbour.
    Mask(Arc<[i8]>),
    /// The weight of each cell of the square, and optionally a factor for each state.
    Weighted { cells: Arc<[i8]>, states: Option<Arc<[i8]>> },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Stencil {
    /// The number after the rule's `R`. The distance in cells is [`Self::reach`].
    pub(super) range: u32,
    shape: StencilShape,
    pub lattice: Lattice,
}

impl Stencil {
    /// The distance in cells to the furthest neighbour along either axis. The named triangular
    /// neighbourhood reaches twice its range, since triangles overlap by half along a row.
    pub fn reach(&self) -> u32 {
        let is_doubled =
            matches!(self.shape, StencilShape::Named(_)) && self.lattice.is_triangular();
        self.range << u32::from(is_doubled)
    }

    /// Whether a rule may leave the centre out of the count. Listed weights are taken as they are.
    pub(super) fn has_optional_centre(&self) -> bool {
        !matches!(self.shape, StencilShape::Weighted { .. })
    }

    pub fn has_weights(&self) -> bool {
        matches!(self.shape, StencilShape::Weighted { .. } | StencilShape::Gaussian)
    }

    /// The weight of the cell at `offset`, which must be within reach. The stencil is upside down
    /// if the centre is a triangle that `points_up`.
    pub fn weight(&self, offset: Point, points_up: bool) -> i64 {
        let x = offset.x;
        let y = if points_up { -offset.y } else { offset.y };
        let range = i64::from(self.range);
        let is_centre = offset == Point::ZERO;
        match &self.shape {
            StencilShape::Named(index) => {
                i64::from(is_centre || (NAMED[*index].contains)(x, y, range))
            }
            StencilShape::Gaussian => {
                (range + 1 - x.abs()) * (range + 1 - y.abs()) + i64::from(is_centre)
            }
            StencilShape::Mask(cells) | StencilShape::Weighted { cells, .. } => {
                cells[((y + range) * (2 * range + 1) + x + range) as usize].into()
            }
        }
    }

    /// The factor by which the weight of a cell in `state` is multiplied.
    pub fn state_weight(&self, state: u8) -> i64 {
        match &self.shape {
            StencilShape::Weighted { states: Some(states), .. } => {
                states[usize::from(state)].into()
            }
            _ => i64::from(state == 1),
        }
    }

    pub fn offsets(&self) -> impl Iterator<Item = Point> + use<> {
        let reach = i64::from(self.reach());
        (-reach..=reach).flat_map(move |y| (-reach..=reach).map(move |x| Point::new(x, y)))
    }

    /// The sum of the positive weights, and the sum of the negative weights.
    pub fn weight_sums(&self) -> [i64; 2] {
        let weights = self.offsets().map(|offset| self.weight(offset, false));
        weights.fold([0, 0], |[plus, minus], weight| [plus + weight.max(0), minus + weight.min(0)])
    }

    pub(super) fn is_symmetric(&self, orientation: Orientation) -> bool {
        let keeps = |offset| {
            self.weight(offset, false) == self.weight(orientation.apply(offset, Point::ONE), false)
        };
        orientation == Orientation::IDENTITY
            || (!self.lattice.is_triangular() && self.offsets().all(keeps))
    }

    /// Parses what follows the `N`, in upper case.
    pub(super) fn parse(text: &str, range: u32, states: u16) -> Parsed<Self> {
        let (digits, lattice) = match (text.strip_suffix('H'), text.strip_suffix('L')) {
            (Some(digits), _) => (digits, Lattice::Hexagonal),
            (_, Some(digits)) => (digits, Lattice::TRIANGULAR),
            _ => (text, Lattice::Square),
        };
        let (shape, lattice) = if let Some(digits) = digits.strip_prefix('@') {
            (parse_mask(digits, range)?, lattice)
        } else if let Some(digits) = digits.strip_prefix('W') {
            (parse_weights(digits, range, states)?, lattice)
        } else if let Some(index) = NAMED.iter().position(|named| text.chars().eq([named.letter])) {
            (StencilShape::Named(index), NAMED[index].lattice)
        } else if text == "G" {
            (StencilShape::Gaussian, Lattice::Square)
        } else {
            let letters: String = NAMED.iter().map(|named| named.letter).collect();
            return Err(format!(
                "after N comes one of {letters}G, or @ with a mask, or W with weights"
            ));
        };
        let stencil = Self { range, shape, lattice };
        let most_unweighted = MAX_RANGE * range / stencil.reach();
        let most = if stencil.has_weights() { MAX_WEIGHTED_RANGE } else { most_unweighted };
        if range > most {
            return Err(format!("this neighbourhood has a range of {most} at most"));
        }
        Ok(stencil)
    }
}

fn hexadecimal(text: &str) -> Parsed<Vec<i8>> {
    let digit = |c: char| {
        c.to_digit(16).map(|digit| digit as i8).ok_or(format!("{c:?} is no hexadecimal digit"))
    };
    text.chars().map(digit).collect()
}

/// Parses a hexadecimal mask with a bit for each cell but the centre, the highest bit first.
fn parse_mask(text: &str, range: u32) -> Parsed<StencilShape> {
    let digits = hexadecimal(text)?;
    let length = (range * (range + 1)) as usize;
    if digits.len() != length {
        return Err(format!("at range {range}, N@ takes {length} digits, not {}", digits.len()));
    }
    let mut cells: Vec<i8> =
        digits.iter().flat_map(|digit| [3, 2, 1, 0].map(|bit| digit >> bit & 1)).collect();
    cells.insert(2 * length, 1);
    Ok(StencilShape::Mask(cells.into()))
}

/// Parses one or two hexadecimal digits for each cell, whose top bit is the sign. A comma and one
/// digit for each state may follow.
fn parse_weights(text: &str, range: u32, states: u16) -> Parsed<StencilShape> {
    let (cells, state_weights) =
        text.split_once(',').map_or((text, None), |(cells, states)| (cells, Some(states)));
    let digits = hexadecimal(cells)?;
    let area = (2 * range as usize + 1).pow(2);
    let length = digits.len();
    if length != area && length != 2 * area {
        let wide = 2 * area;
        return Err(format!("at range {range}, NW takes {area} or {wide} digits, not {length}"));
    }
    let weight = |digits: &[i8]| {
        let size = digits[1..].iter().fold(digits[0] & 7, |size, digit| size * 16 + digit);
        if digits[0] >= 8 { -size } else { size }
    };
    let state_weights = state_weights.map(hexadecimal).transpose()?;
    if state_weights.as_ref().is_some_and(|weights| weights.len() != usize::from(states)) {
        return Err(format!("the {states} states take one weight each"));
    }
    let cells = digits.chunks(length / area).map(weight).collect();
    Ok(StencilShape::Weighted { cells, states: state_weights.map(Arc::from) })
}

/// Prints what follows the `N` in a rule.
impl fmt::Display for Stencil {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.shape {
            StencilShape::Named(index) => return write!(f, "{}", NAMED[*index].letter),
            StencilShape::Gaussian => return f.write_str("G"),
            StencilShape::Mask(cells) => {
                f.write_str("@")?;
                let (before, from_centre) = cells.split_at(cells.len() / 2);
                for bits in [before, &from_centre[1..]].concat().chunks(4) {
                    write!(f, "{:X}", bits.iter().fold(0, |digit, bit| 2 * digit + bit))?;
                }
            }
            StencilShape::Weighted { cells, states } => {
                f.write_str("W")?;
                let (digits, sign) =
                    if cells.iter().all(|weight| weight.abs() < 8) { (1, 0x8) } else { (2, 0x80) };
                for &weight in cells.iter() {
                    let encoded = weight.unsigned_abs() + sign * u8::from(weight < 0);
                    write!(f, "{encoded:0digits$X}")?;
                }
                if let Some(states) = states {
                    f.write_str(",")?;
                    states.iter().try_for_each(|weight| write!(f, "{weight:X}"))?;
                }
            }
        }
        f.write_str(match self.lattice {
            Lattice::Square => "",
            Lattice::Hexagonal => "H",
            Lattice::Triangular { .. } => "L",
        })
    }
}
