//! The numbered series of random soups that a search goes through, and their symmetries.

use std::fmt;
use std::str::FromStr;

use crate::engine::soup::hashed;
use crate::engine::{Density, SoupSymmetry};
use crate::geometry::{Point, Rect};

/// A symmetry as Catagolue names it. The name also says if the centre is on a cell or between two.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct NamedSymmetry {
    name: &'static str,
    pub symmetry: SoupSymmetry,
    /// The required remainders of the width and the height modulo two, or `None` if either will do.
    parities: [Option<i64>; 2],
}

const ODD: Option<i64> = Some(1);
const EVEN: Option<i64> = Some(0);

impl NamedSymmetry {
    pub const ALL: [Self; 16] = [
        Self::new("C1", SoupSymmetry::None, [None, None]),
        Self::new("C2_1", SoupSymmetry::HalfTurn, [ODD, ODD]),
        Self::new("C2_2", SoupSymmetry::HalfTurn, [ODD, EVEN]),
        Self::new("C2_4", SoupSymmetry::HalfTurn, [EVEN, EVEN]),
        Self::new("C4_1", SoupSymmetry::QuarterTurn, [ODD, ODD]),
        Self::new("C4_4", SoupSymmetry::QuarterTurn, [EVEN, EVEN]),
        Self::new("D2_+1", SoupSymmetry::TopBottom, [None, ODD]),
        Self::new("D2_+2", SoupSymmetry::TopBottom, [None, EVEN]),
        Self::new("D2_x", SoupSymmetry::Diagonal, [None, None]),
        Self::new("D4_+1", SoupSymmetry::BothMirrors, [ODD, ODD]),
        Self::new("D4_+2", SoupSymmetry::BothMirrors, [ODD, EVEN]),
        Self::new("D4_+4", SoupSymmetry::BothMirrors, [EVEN, EVEN]),
        Self::new("D4_x1", SoupSymmetry::BothDiagonals, [ODD, ODD]),
        Self::new("D4_x4", SoupSymmetry::BothDiagonals, [EVEN, EVEN]),
        Self::new("D8_1", SoupSymmetry::Full, [ODD, ODD]),
        Self::new("D8_4", SoupSymmetry::Full, [EVEN, EVEN]),
    ];

    const fn new(name: &'static str, symmetry: SoupSymmetry, parities: [Option<i64>; 2]) -> Self {
        Self { name, symmetry, parities }
    }

    /// The default size of a soup: 16 cells, or 32 along an axis whose parity the symmetry fixes.
    fn usual_size(self) -> Point {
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

/// An endless series of soups. A soup's cells depend only on the series and on the soup's number.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SoupSeries {
    pub seed: u64,
    pub density: Density,
    pub symmetry: NamedSymmetry,
    size: Point,
}

impl SoupSeries {
    pub const MAX_SIDE: i64 = 256;

    /// Makes a series. The size is trimmed to suit the symmetry.
    pub fn new(seed: u64, density: Density, symmetry: NamedSymmetry, size: Option<Point>) -> Self {
        let area = symmetry.area_in(Rect::new(Point::ZERO, size.unwrap_or(symmetry.usual_size())));
        Self { seed, density, symmetry, size: area.size() }
    }

    pub fn size(&self) -> Point {
        self.size
    }

    /// The live cells of a soup, in reading order from (0, 0). `place_soup` in WGSL must agree.
    pub fn cells(&self, soup: u32) -> Vec<(Point, u8)> {
        let symmetry = self.symmetry.symmetry;
        let density = self.density.fixed_point();
        let is_alive = |&cell: &Point| {
            let cell = match symmetry {
                SoupSymmetry::None => cell,
                _ => symmetry.representative(cell, self.size),
            };
            let key =
                [(cell.y << 16 | cell.x) as u32, soup, self.seed as u32, (self.seed >> 32) as u32];
            hashed(key)[0] >> 8 < density
        };
        Rect::new(Point::ZERO, self.size).cells().filter(is_alive).map(|cell| (cell, 1)).collect()
    }
}
