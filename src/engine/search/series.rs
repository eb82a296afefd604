//! The numbered series of random soups that a search goes through, and their symmetries.

use std::fmt;
use std::str::FromStr;

use crate::engine::soup::hashed;
use crate::engine::{Density, SoupSymmetry};
use crate::geometry::{Point, Rect};
use crate::pattern::catagolue_soup;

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

/// Where the cells of a series of soups come from.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum SoupSource {
    Seed {
        seed: u64,
        density: Density,
        size: Point,
    },
    /// Catagolue's soups. The id of each is this root followed by the soup's number.
    Root(String),
}

/// An endless series of soups. A soup's cells depend only on the series and on the soup's number.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct SoupSeries {
    pub source: SoupSource,
    pub symmetry: NamedSymmetry,
}

impl SoupSeries {
    pub const MAX_SIDE: i64 = 256;

    /// Makes the series of a seed. The size is trimmed to suit the symmetry.
    pub fn new(seed: u64, density: Density, symmetry: NamedSymmetry, size: Option<Point>) -> Self {
        let area = symmetry.area_in(Rect::new(Point::ZERO, size.unwrap_or(symmetry.usual_size())));
        Self { source: SoupSource::Seed { seed, density, size: area.size() }, symmetry }
    }

    /// The number of cells, live or dead, that a soup has at most.
    pub fn area(&self) -> u64 {
        let size = match self.source {
            SoupSource::Seed { size, .. } => size,
            SoupSource::Root(_) => self.symmetry.usual_size(),
        };
        size.element_product() as u64
    }

    /// Catagolue's id of a soup, if it has one.
    pub fn id(&self, soup: u32) -> Option<String> {
        let SoupSource::Root(root) = &self.source else { return None };
        Some(format!("{root}{soup}"))
    }

    /// The live cells of a soup.
    pub fn cells(&self, soup: u32) -> Vec<(Point, u8)> {
        let SoupSource::Seed { seed, density, size } = self.source else {
            let cells = self.id(soup).and_then(|id| catagolue_soup(&id, self.symmetry.name));
            return cells.expect("Catagolue has every named symmetry").to_vec();
        };
        let symmetry = self.symmetry.symmetry;
        let density = density.fixed_point();
        // Each cell is written to the end of the list, which then grows only if the cell is alive.
        // That takes no branch, which the processor would guess wrong for half of the cells.
        let mut cells = vec![(Point::ZERO, 1); self.area() as usize];
        let mut population = 0;
        Rect::new(Point::ZERO, size).cells().for_each(|cell| {
            let first = match symmetry {
                SoupSymmetry::None => cell,
                _ => symmetry.representative(cell, size),
            };
            let key = [(first.y << 16 | first.x) as u32, soup, seed as u32, (seed >> 32) as u32];
            cells[population].0 = cell;
            population += usize::from(hashed(key)[0] >> 8 < density);
        });
        cells.truncate(population);
        cells
    }
}
