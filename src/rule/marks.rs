//! History and Super rules: a two-state rule whose cells also carry marks. Odd states are alive.

use std::sync::{Arc, LazyLock, OnceLock};

use super::compass::C;
use super::legend::Legend;
use super::local::{LocalRule, bit_of};
use super::tree::DecisionTree;
use crate::geometry::Point;

/// The only state that changes which cells live: a wall is never born, and its neighbours die.
pub(crate) const WALL: u8 = 6;
/// The state of a live cell that is marked, and leaves a mark when it dies.
pub(crate) const MARKED: u8 = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Marks {
    History,
    /// The seven states of History, and nineteen more.
    Super,
}

/// The set of states that a cell's neighbours have, with one bit for each state.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct NeighbourStates(u32);

const ALIVE: NeighbourStates = NeighbourStates(0x02aa_aaaa);
/// The live states that a newborn cell can inherit from its neighbours.
const COLOURED: NeighbourStates = NeighbourStates(ALIVE.0 >> 9 << 9);
/// The coloured states that leave no trail when they die.
const TRACELESS: NeighbourStates = NeighbourStates(ALIVE.0 >> 13 << 13);

impl NeighbourStates {
    pub fn of(states: impl IntoIterator<Item = u8>) -> Self {
        Self(states.into_iter().fold(0, |bits, state| bits | 1 << state))
    }

    pub fn has(self, state: u8) -> bool {
        self.0 >> state & 1 == 1
    }

    fn common_bits(self, others: Self) -> u32 {
        self.0 & others.0
    }

    /// The state of a cell that is born with these neighbours, unless it is born on a mark.
    fn newborn_state(self) -> u8 {
        let colours = self.common_bits(COLOURED);
        let only = colours.is_power_of_two().then(|| colours.ilog2() as u8);
        let leaves_no_trail = colours == self.common_bits(TRACELESS);
        match (only, self.has(3), self.has(7)) {
            _ if self.has(1) || self.has(5) => 1,
            (Some(colour), false, false)
            | (Some(colour @ 13..), true, false)
            | (Some(colour @ ..13), false, true) => colour,
            (_, false, has_7) if leaves_no_trail && (has_7 || colours != 0) => 13,
            _ => 1,
        }
    }

    /// The neighbour states that change a `label`, and the state that the label then becomes.
    fn trigger(label: u8) -> (Self, u8) {
        match label {
            16 => (Self(ALIVE.0 | 1 << 14), 14),
            18 => (Self::of([22]), 22),
            20 => (Self::of([18]), 18),
            22 => (Self::of([20]), 20),
            24 => (Self(ALIVE.0 | 1 << 14 | 1 << 18), 18),
            _ => (Self::default(), label),
        }
    }

    /// A smaller set with the same effect on `centre`, whichever states are added to it later.
    /// Merging such sets keeps the decision tree small.
    fn simplified(self, centre: u8) -> Self {
        let wall = self.0 & 1 << WALL;
        if centre % 2 == 1 || [4, WALL, 8].contains(&centre) {
            return Self(wall);
        }
        let colours = self.common_bits(COLOURED);
        let is_mixed = colours.count_ones() > 1;
        let leaves_trail = colours != self.common_bits(TRACELESS);
        let live = match () {
            () if self.has(1) || self.has(5) || is_mixed && leaves_trail => 1 << 1,
            () if is_mixed => self.common_bits(Self::of([3, 7])) | Self::of([13, 15]).0,
            () => self.common_bits(ALIVE),
        };
        let (trigger, _) = Self::trigger(centre);
        Self(wall | live | self.common_bits(trigger) & !ALIVE.0)
    }
}

impl Marks {
    pub const ALL: [Self; 2] = [Self::History, Self::Super];

    pub fn suffix(self) -> &'static str {
        if self == Self::History { "History" } else { "Super" }
    }

    pub fn states(self) -> u16 {
        if self == Self::History { 7 } else { 26 }
    }

    /// The state that follows `centre`, given whether the two-state rule says the cell `lives`.
    pub fn next(centre: u8, lives: bool, seen: NeighbourStates) -> u8 {
        let is_alive = centre % 2 == 1;
        let (trigger, triggered) = NeighbourStates::trigger(centre);
        match centre {
            WALL => WALL,
            _ if Self::yields_to_walls(centre) && seen.has(WALL) => 0,
            _ if is_alive && lives && !seen.has(WALL) => centre,
            5 => 4,
            ..=12 if is_alive => centre + 1,
            _ if is_alive => 0,
            4 | 8 if lives => centre - 1,
            _ if lives => seen.newborn_state(),
            14 => 0,
            _ if seen.common_bits(trigger) != 0 => triggered,
            _ => centre,
        }
    }

    /// Whether a wall beside a cell of this state empties it, even if it would have been born.
    pub fn yields_to_walls(state: u8) -> bool {
        matches!(state, 7 | 8 | 13..)
    }

    /// Whether a state records only that a cell was once alive.
    pub fn is_trail(state: u8) -> bool {
        matches!(state, 2 | 10 | 12)
    }

    /// The History state that is most like a `state` of Super.
    pub(super) fn as_history(state: u8) -> u8 {
        match state {
            0..=WALL => state,
            7 | 8 => state - 4,
            10 | 12 => 2,
            _ => state % 2,
        }
    }

    pub(super) fn legend(self) -> &'static Legend {
        #[rustfmt::skip]
        const STATES: [(&str, u32); 26] = [
            ("dead", 0x303030), ("alive", 0x00ff00), ("envelope", 0x0000a0),
            ("marked, alive", 0xffd8ff), ("marked, dead", 0xff0000), ("alive from the start", 0xffff00),
            ("wall", 0x606060), ("end of trails, alive", 0xff69b4), ("end of trails, dead", 0x800080),
            ("alive, second trail", 0x00bfff), ("second trail", 0x004080),
            ("alive, third trail", 0x40e0d0), ("third trail", 0x008040),
            ("alive, white", 0xffffff), ("vanishing label", 0xff6347),
            ("alive, salmon", 0xfa8072), ("label that a touch removes", 0xdb7093),
            ("alive, orange", 0xffa500), ("first cycling label", 0xf5deb3),
            ("alive, cyan", 0x00ffff), ("second cycling label", 0xc0c0c0),
            ("alive, lime", 0xc0ff80), ("third cycling label", 0xffb6c1),
            ("alive, spring green", 0x00ff7f), ("label that a touch shows", 0x010101),
            ("alive, rose", 0xff007f),
        ];
        static LEGENDS: LazyLock<[Legend; 2]> = LazyLock::new(|| {
            let mut history = STATES[..7].to_vec();
            history[2] = ("envelope", 0x000080);
            history[3] = ("marked, alive", 0xd8ffd8);
            [Legend::of(history), Legend::of(STATES)]
        });
        &LEGENDS[self as usize]
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Marked {
    pub base: LocalRule,
    pub marks: Marks,
    /// The decision tree, which is built when an engine first asks for it.
    tree: Arc<OnceLock<DecisionTree>>,
}

impl PartialEq for Marked {
    fn eq(&self, other: &Self) -> bool {
        (&self.base, self.marks) == (&other.base, other.marks)
    }
}

impl Eq for Marked {}

impl Marked {
    pub(super) fn new(base: LocalRule, marks: Marks) -> Self {
        Self { base, marks, tree: Arc::default() }
    }

    pub fn tree(&self) -> &DecisionTree {
        self.tree.get_or_init(|| self.build_tree())
    }

    fn build_tree(&self) -> DecisionTree {
        /// The centre's state, the node reached in `base_tree`, and the states seen so far.
        type Summary = (u8, u32, NeighbourStates);
        let cells: Vec<Point> =
            [C].into_iter().chain(self.base.neighbourhood().offsets()).collect();
        let base_tree = DecisionTree::fold(
            2,
            &cells,
            0,
            |arrangement, cell, state| arrangement | (bit_of(cell) * u16::from(state)),
            |&arrangement| self.base.lives_as_stored(arrangement, 0).into(),
        );
        let add_cell = |&(centre, node, seen): &Summary, cell: Point, state: u8| {
            let level = cells.iter().position(|&other| other == cell).unwrap_or_default();
            let node = base_tree.levels()[level][node as usize + usize::from(state % 2)];
            match cell {
                C => (state, node, seen),
                _ => (centre, node, NeighbourStates(seen.0 | 1 << state).simplified(centre)),
            }
        };
        let next = |&(centre, lives, seen): &Summary| Marks::next(centre, lives == 1, seen);
        DecisionTree::fold(self.marks.states(), &cells, Summary::default(), add_cell, next)
    }
}
