//! Rules on the 3×3 neighbourhood, held as a table of all 512 arrangements.
//!
//! An arrangement is nine bits in reading order: north-west is 256, the centre 16, south-east 1.

use crate::geometry::{Orientation, Point, Rect};

/// The bit of the centre cell in an arrangement.
pub(crate) const CENTRE: u16 = 16;
const FULL: u16 = 511;

pub(crate) fn bit_of(offset: Point) -> u16 {
    1 << (4 - 3 * offset.y - offset.x)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Neighbourhood {
    Moore,
    /// The Moore neighbourhood without the north-east and south-west cells.
    Hexagonal,
    VonNeumann,
}

impl Neighbourhood {
    pub const ALL: [Self; 3] = [Self::Moore, Self::Hexagonal, Self::VonNeumann];

    /// The neighbours' bits in an arrangement.
    pub fn mask(self) -> u16 {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    /// The offsets of the neighbours from the centre, in reading order.
    pub fn offsets(self) -> impl Iterator<Item = Point> {
        let nine = Rect::centred(Point::splat(3)).cells();
        nine.filter(move |&offset| self.mask() & bit_of(offset) != 0)
    }

    pub fn size(self) -> u32 {
        self.mask().count_ones()
    }

    /// The number of live neighbours in an arrangement.
    pub fn count(self, arrangement: u16) -> u32 {
        (arrangement & self.mask()).count_ones()
    }
}

/// What empty space does. Cells are stored as their difference from it, so B0 rules never strobe.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Background {
    Dead,
    /// Empty space is always alive: the rule has B0, and survival with every neighbour alive.
    Alive,
    /// Empty space is alive on odd generations: the rule has B0, and a full neighbourhood dies.
    Alternating,
}

impl Background {
    pub fn is_alive(self, generation: u64) -> bool {
        match self {
            Self::Dead => false,
            Self::Alive => true,
            Self::Alternating => generation % 2 == 1,
        }
    }

    /// The number of generations after which empty space is the same again.
    pub fn period(self) -> u64 {
        if self == Self::Alternating { 2 } else { 1 }
    }
}

/// The notation that a rule was written in. Golly prints a rule in that same notation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Spelling {
    Counts,
    Map,
    Wolfram(u8),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct LocalRule {
    neighbourhood: Neighbourhood,
    table: [u64; 8],
    pub(super) spelling: Spelling,
}

impl LocalRule {
    pub(super) fn new(
        neighbourhood: Neighbourhood,
        spelling: Spelling,
        lives: impl Fn(u16) -> bool,
    ) -> Self {
        let mut table = [0; 8];
        for arrangement in (0..=FULL).filter(|&arrangement| lives(arrangement)) {
            table[usize::from(arrangement / 64)] |= 1 << (arrangement % 64);
        }
        Self { neighbourhood, table, spelling }
    }

    /// Makes an outer-totalistic rule. Bit n of `birth` and `survival` stands for n neighbours.
    pub fn totalistic(neighbourhood: Neighbourhood, birth: u16, survival: u16) -> Self {
        Self::new(neighbourhood, Spelling::Counts, |arrangement| {
            let counts = if arrangement & CENTRE == 0 { birth } else { survival };
            counts >> neighbourhood.count(arrangement) & 1 == 1
        })
    }

    pub fn neighbourhood(&self) -> Neighbourhood {
        self.neighbourhood
    }

    /// Whether the two rules behave alike, however they are spelt.
    pub fn is_same_as(&self, other: &Self) -> bool {
        self.table == other.table
    }

    /// Whether the centre of this arrangement is alive in the next generation.
    pub fn lives(&self, arrangement: u16) -> bool {
        self.table[usize::from(arrangement / 64)] >> (arrangement % 64) & 1 == 1
    }

    /// Like [`Self::lives`], for cells stored as their difference from the background.
    pub fn lives_as_stored(&self, arrangement: u16, generation: u64) -> bool {
        let background = self.background();
        let actual = if background.is_alive(generation) { arrangement ^ FULL } else { arrangement };
        self.lives(actual) != background.is_alive(generation.wrapping_add(1))
    }

    pub fn background(&self) -> Background {
        match (self.lives(0), self.lives(FULL)) {
            (false, _) => Background::Dead,
            (true, true) => Background::Alive,
            (true, false) => Background::Alternating,
        }
    }

    /// The birth and survival counts, as for [`Self::totalistic`], if counts are all that matter.
    pub fn counts(&self) -> Option<(u16, u16)> {
        let mut counts = [0, 0];
        for arrangement in (0..=FULL).filter(|&arrangement| self.lives(arrangement)) {
            counts[usize::from(arrangement & CENTRE != 0)] |=
                1 << self.neighbourhood.count(arrangement);
        }
        let [birth, survival] = counts;
        let totalistic = Self::totalistic(self.neighbourhood, birth, survival);
        (totalistic.table == self.table).then_some((birth, survival))
    }

    /// Whether rotating or mirroring a pattern by `orientation` commutes with stepping.
    pub fn is_symmetric(&self, orientation: Orientation) -> bool {
        (0..=FULL).all(|cells| self.lives(cells) == self.lives(oriented(cells, orientation)))
    }
}

pub(super) fn oriented(arrangement: u16, orientation: Orientation) -> u16 {
    (0..9)
        .filter(|bit| arrangement >> bit & 1 == 1)
        .map(|bit| orientation.apply(Point::new(bit % 3, bit / 3), Point::splat(3)))
        .fold(0, |bits, cell| bits | 1 << (cell.y * 3 + cell.x))
}
