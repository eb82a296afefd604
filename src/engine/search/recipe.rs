//! Which cells each soup of a search starts with.

use std::fmt;
use std::str::FromStr;

use crate::engine::soup::hashed;
use crate::engine::{Density, Symmetry};
use crate::geometry::{Point, Rect};

/// A symmetry as Catagolue names it, which also says whether its centre is on a cell or between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NamedSymmetry {
    name: &'static str,
    pub symmetry: Symmetry,
    /// What the width and the height must leave when they are halved, if that matters.
    parities: [Option<i64>; 2],
}

const ODD: Option<i64> = Some(1);
const EVEN: Option<i64> = Some(0);

const fn named(
    name: &'static str,
    symmetry: Symmetry,
    parities: [Option<i64>; 2],
) -> NamedSymmetry {
    NamedSymmetry { name, symmetry, parities }
}

impl NamedSymmetry {
    pub const ALL: [Self; 16] = [
        named("C1", Symmetry::None, [None, None]),
        named("C2_1", Symmetry::HalfTurn, [ODD, ODD]),
        named("C2_2", Symmetry::HalfTurn, [ODD, EVEN]),
        named("C2_4", Symmetry::HalfTurn, [EVEN, EVEN]),
        named("C4_1", Symmetry::QuarterTurn, [ODD, ODD]),
        named("C4_4", Symmetry::QuarterTurn, [EVEN, EVEN]),
        named("D2_+1", Symmetry::TopBottom, [None, ODD]),
        named("D2_+2", Symmetry::TopBottom, [None, EVEN]),
        named("D2_x", Symmetry::Diagonal, [None, None]),
        named("D4_+1", Symmetry::BothMirrors, [ODD, ODD]),
        named("D4_+2", Symmetry::BothMirrors, [ODD, EVEN]),
        named("D4_+4", Symmetry::BothMirrors, [EVEN, EVEN]),
        named("D4_x1", Symmetry::BothDiagonals, [ODD, ODD]),
        named("D4_x4", Symmetry::BothDiagonals, [EVEN, EVEN]),
        named("D8_1", Symmetry::Full, [ODD, ODD]),
        named("D8_4", Symmetry::Full, [EVEN, EVEN]),
    ];

    /// 16 cells a side, or twice that along an axis that the symmetry folds.
    pub fn usual_size(self) -> Point {
        self.parities.map(|parity| if parity.is_some() { 32 } else { 16 }).into()
    }

    /// The largest part of `rect` that can have this symmetry.
    pub fn area_in(self, rect: Rect) -> Rect {
        let rect = self.symmetry.area_in(rect);
        let side = |axis: usize| {
            let side = rect.size()[axis];
            (side - i64::from(self.parities[axis].is_some_and(|parity| parity != side % 2))).max(1)
        };
        Rect::new(rect.min(), Point::new(side(0), side(1)))
    }
}

impl Default for NamedSymmetry {
    fn default() -> Self {
        Self::ALL[0]
    }
}

impl fmt::Display for NamedSymmetry {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl FromStr for NamedSymmetry {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|known| known.name.eq_ignore_ascii_case(text));
        found.ok_or_else(|| {
            format!("the symmetries are {}", Self::ALL.map(|known| known.name).join(", "))
        })
    }
}

/// A soup depends only on this and on its number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SoupSeries {
    pub seed: u64,
    pub density: Density,
    pub symmetry: NamedSymmetry,
    size: Point,
}

impl SoupSeries {
    pub const MAX_SIDE: i64 = 256;

    /// The size is trimmed to suit the symmetry.
    pub fn new(seed: u64, density: Density, symmetry: NamedSymmetry, size: Option<Point>) -> Self {
        let area = symmetry.area_in(Rect::new(Point::ZERO, size.unwrap_or(symmetry.usual_size())));
        Self { seed, density, symmetry, size: area.size() }
    }

    pub fn size(&self) -> Point {
        self.size
    }

    /// The live cells of a soup, in reading order from (0, 0). `sow` in the shader is its twin.
    pub fn cells(&self, soup: u32) -> Vec<(Point, u8)> {
        let symmetry = self.symmetry.symmetry;
        let density = self.density.fixed_point();
        let is_alive = |&cell: &Point| {
            let cell = if symmetry == Symmetry::None {
                cell
            } else {
                symmetry.representative(cell, self.size)
            };
            let key =
                [(cell.y << 16 | cell.x) as u32, soup, self.seed as u32, (self.seed >> 32) as u32];
            hashed(key)[0] >> 8 < density
        };
        Rect::new(Point::ZERO, self.size).cells().filter(is_alive).map(|cell| (cell, 1)).collect()
    }
}
