//! John von Neumann's automaton of 29 states, and two extensions of it to 32.
//!
//! Arrows carry pulses, and confluent cells join and delay them. An arrow that fires at empty ground
//! sensitises it, and the pulses that follow spell out what it becomes. Renato Nobili's extension
//! lets wires cross and holds a bit in a confluent cell that has no exit. Tim Hutton's builds
//! relative to the arrow that is writing, and has that arrow retract by itself.
//!
//! Where the publications leave a case open, the result is the one that Golly's patterns rely on.

use crate::geometry::Point;
use crate::rule::compass::*;
use crate::rule::legend::Legend;
use crate::rule::tree::Tree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Variant {
    Original,
    Nobili,
    Hutton,
}

/// A quarter turn to the left for each step.
const HEADINGS: [Point; 4] = [E, N, W, S];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Kind {
    Ordinary,
    Special,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    kind: Kind,
    heading: usize,
    is_excited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    /// The pulses so far as a binary number, which starts with the first. 0 is empty ground.
    Sensitised(u8),
    Arrow(Arrow),
    Confluent {
        fires: bool,
        fires_next: bool,
    },
    /// A confluent cell with pulses crossing it: east to west or back, and north to south or back.
    Crossing([bool; 2]),
}

const GROUND: Cell = Cell::Sensitised(0);
const IDLE: Cell = Cell::Confluent { fires: false, fires_next: false };

fn arrow(kind: Kind, heading: usize, is_excited: bool) -> Cell {
    Cell::Arrow(Arrow { kind, heading: heading % 4, is_excited })
}

impl Cell {
    fn of(state: u8) -> Self {
        let bit = |first: u8, bit: u8| (state - first) >> bit & 1 == 1;
        match state {
            0..9 => Self::Sensitised(state),
            9..17 => arrow(Kind::Ordinary, usize::from(state - 9), bit(9, 2)),
            17..25 => arrow(Kind::Special, usize::from(state - 17), bit(17, 2)),
            25..29 => Self::Confluent { fires: bit(25, 1), fires_next: bit(25, 0) },
            _ => Self::Crossing([bit(28, 0), bit(28, 1)]),
        }
    }

    fn state(self) -> u8 {
        match self {
            Self::Sensitised(pulses) => pulses,
            Self::Arrow(Arrow { kind, heading, is_excited }) => {
                9 + 8 * kind as u8 + 4 * u8::from(is_excited) + heading as u8
            }
            Self::Confluent { fires, fires_next } => {
                25 + 2 * u8::from(fires) + u8::from(fires_next)
            }
            Self::Crossing([false, false]) => IDLE.state(),
            Self::Crossing([across, down]) => 28 + u8::from(across) + 2 * u8::from(down),
        }
    }

    /// Whether such a neighbour can affect this cell. Ignoring the others makes the tree quicker to build.
    fn heeds(self, side: Side) -> bool {
        match (self, side) {
            (Self::Confluent { .. } | Self::Crossing(_), _) => true,
            (_, Side::Entry(_, true)) | (Self::Arrow(_), Side::Firing) => true,
            (Self::Arrow(own), Side::Entry(Kind::Ordinary, false)) => own.kind == Kind::Special,
            _ => false,
        }
    }

    fn name(self) -> String {
        match self {
            GROUND => "ground".into(),
            Self::Sensitised(pulses) => format!("sensitised by {pulses:b}"),
            Self::Arrow(Arrow { kind, heading, is_excited }) => format!(
                "{}{} arrow {}",
                if is_excited { "excited " } else { "" },
                ["ordinary", "special"][kind as usize],
                ["east", "north", "west", "south"][heading]
            ),
            Self::Confluent { fires, fires_next } => {
                format!("confluent {}{}", u8::from(fires), u8::from(fires_next))
            }
            Self::Crossing([true, true]) => "crossing both ways".into(),
            Self::Crossing([across, _]) => {
                format!("crossing {}", if across { "east-west" } else { "north-south" })
            }
        }
    }
}

/// What a neighbour is to the cell in the centre.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Nothing,
    /// An arrow that points at it, and whether that is excited.
    Entry(Kind, bool),
    /// Any other arrow.
    Exit,
    /// A confluent cell that fires this way.
    Firing,
}

/// A cell, with all that matters of its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    centre: Cell,
    /// In the order of the headings.
    sides: [Side; 4],
    /// What an arrow in the centre points at, where that matters.
    target: Option<Cell>,
}

impl Site {
    fn with(mut self, place: Point, cell: Cell, variant: Variant) -> Self {
        let Some(side) = HEADINGS.iter().position(|&heading| heading == place) else {
            return Self { centre: cell, ..self };
        };
        let seen = match cell {
            Cell::Arrow(arrow) if arrow.heading == side ^ 2 => {
                Side::Entry(arrow.kind, arrow.is_excited)
            }
            Cell::Arrow(_) => Side::Exit,
            Cell::Confluent { fires: true, .. } => Side::Firing,
            Cell::Crossing(axes) if axes[side % 2] => Side::Firing,
            _ => Side::Nothing,
        };
        if self.centre.heeds(seen) {
            self.sides[side] = seen;
        }
        let is_ahead = matches!(self.centre, Cell::Arrow(arrow) if arrow.heading == side);
        if is_ahead && variant == Variant::Hutton {
            self.target = Some(cell);
        }
        self
    }

    fn has(self, side: Side) -> bool {
        self.sides.contains(&side)
    }

    /// Whether an excited arrow of that kind points at the centre.
    fn is_hit_by(self, kind: Kind) -> bool {
        self.has(Side::Entry(kind, true))
    }

    /// Whether there is such a neighbour anywhere but ahead of an arrow, which takes no pulses there.
    fn feeds(self, arrow: Arrow, side: Side) -> bool {
        (0..4).any(|heading| heading != arrow.heading && self.sides[heading] == side)
    }

    fn excites(self, arrow: Arrow) -> bool {
        self.feeds(arrow, Side::Entry(arrow.kind, true)) || self.feeds(arrow, Side::Firing)
    }

    fn on_each_axis(self, is_it: impl Fn(Side) -> bool) -> [bool; 2] {
        [0, 1].map(|axis| is_it(self.sides[axis]) || is_it(self.sides[axis + 2]))
    }

    fn next(self, variant: Variant) -> Cell {
        let is_hit = self.is_hit_by(Kind::Ordinary) || self.is_hit_by(Kind::Special);
        match self.centre {
            Cell::Sensitised(pulses) if variant == Variant::Hutton => self.built_by_hutton(pulses),
            Cell::Sensitised(pulses) => match 2 * pulses + u8::from(is_hit) {
                pulses @ 0..9 => Cell::Sensitised(pulses),
                code @ (9 | 10) => arrow(Kind::Ordinary, usize::from(code - 7), false),
                code @ 11..15 => arrow(Kind::Special, usize::from(code - 11), false),
                15 => IDLE,
                code => arrow(Kind::Ordinary, usize::from(code - 16), false),
            },
            Cell::Arrow(own) => match (own.kind, self.target) {
                (Kind::Ordinary, _) if self.is_hit_by(Kind::Special) => GROUND,
                (Kind::Ordinary, Some(target)) => self.huttons_ordinary(own, target),
                (Kind::Special, Some(target)) => self.huttons_special(own, target),
                (Kind::Special, None) if self.is_hit_by(Kind::Ordinary) => GROUND,
                (kind, None) => arrow(kind, own.heading, self.excites(own)),
            },
            _ if self.is_hit_by(Kind::Special) => GROUND,
            _ if self.is_crossing(variant) => {
                Cell::Crossing(self.on_each_axis(|side| side == Side::Entry(Kind::Ordinary, true)))
            }
            _ => self.confluent(variant),
        }
    }

    fn is_crossing(self, variant: Variant) -> bool {
        let count = |is_it: fn(&&Side) -> bool| self.sides.iter().filter(is_it).count();
        match (variant, self.centre) {
            (Variant::Nobili, _) => {
                self.on_each_axis(|side| matches!(side, Side::Entry(Kind::Ordinary, _)))
                    == [true; 2]
                    && self.on_each_axis(|side| side == Side::Exit) == [true; 2]
            }
            (Variant::Hutton, IDLE) => {
                count(|side| matches!(side, Side::Entry(..))) == 2
                    && count(|side| **side == Side::Exit) == 2
            }
            (Variant::Hutton, Cell::Crossing(_)) => true,
            _ => false,
        }
    }

    /// It fires two generations after all of its ordinary entries were excited.
    fn confluent(self, variant: Variant) -> Cell {
        let fires_next =
            self.is_hit_by(Kind::Ordinary) && !self.has(Side::Entry(Kind::Ordinary, false));
        let remembers = variant == Variant::Nobili && !fires_next && !self.has(Side::Exit);
        match self.centre {
            Cell::Confluent { .. } if remembers => self.centre,
            Cell::Confluent { fires_next: fires, .. } => Cell::Confluent { fires, fires_next },
            _ => Cell::Confluent { fires: false, fires_next },
        }
    }

    /// Only ordinary pulses spell, and what they spell is turned to suit the arrow that writes it.
    fn built_by_hutton(self, pulses: u8) -> Cell {
        let writer = [2, 3, 0, 1].into_iter().find_map(|side| match self.sides[side] {
            Side::Entry(kind, true) => Some((kind, side ^ 2)),
            _ => None,
        });
        match (2 * pulses + u8::from(self.is_hit_by(Kind::Ordinary)), writer) {
            (0, Some((_, ahead))) => arrow(Kind::Ordinary, ahead, false),
            (pulses @ 0..9, _) => Cell::Sensitised(pulses),
            (15, _) => IDLE,
            (code @ (9 | 10), Some((_, ahead))) => {
                arrow(Kind::Ordinary, ahead + usize::from(code - 7), false)
            }
            (11, Some((Kind::Special, ahead))) => Cell::of(IDLE.state() + ahead as u8),
            (code @ 11..15, Some((_, ahead))) => {
                arrow(Kind::Special, ahead + usize::from(code - 11), false)
            }
            (code, Some((_, ahead))) => {
                arrow(Kind::Ordinary, ahead + usize::from(code - 16), false)
            }
            // With no writer there is nothing to be relative to.
            (10, None) => Cell::Sensitised(7),
            (12, None) => arrow(Kind::Special, 0, false),
            (14, None) => arrow(Kind::Ordinary, 2, true),
            (_, None) => self.centre,
        }
    }

    /// While it writes a 0, the tip of a wire turns special and excited, and so stays known as the writer.
    fn huttons_ordinary(self, own: Arrow, target: Cell) -> Cell {
        let code = match target {
            Cell::Sensitised(pulses) => Some(2 * pulses + u8::from(own.is_excited)),
            _ => None,
        };
        let is_at_special =
            matches!(target, Cell::Arrow(Arrow { kind: Kind::Special, is_excited: false, .. }));
        match (self.excites(own), code) {
            (true, Some(9 | 10 | 16 | 17)) | (false, Some(15)) => GROUND,
            (true, Some(15)) => Cell::Sensitised(1),
            (true, _) if is_at_special => GROUND,
            (false, Some(1 | 3 | 5 | 7)) => arrow(Kind::Special, own.heading, true),
            (is_excited, _) => arrow(Kind::Ordinary, own.heading, is_excited),
        }
    }

    fn huttons_special(self, own: Arrow, target: Cell) -> Cell {
        let has_wire =
            self.is_hit_by(Kind::Ordinary) || self.has(Side::Entry(Kind::Ordinary, false));
        let is_tip = own.is_excited && has_wire;
        let is_hit = self.is_hit_by(Kind::Ordinary);
        match target {
            GROUND if own.is_excited => {
                arrow(Kind::Special, own.heading, self.feeds(own, Side::Entry(Kind::Special, true)))
            }
            Cell::Sensitised(..5) if is_tip && is_hit => arrow(Kind::Ordinary, own.heading, true),
            Cell::Sensitised(..5) if is_tip => self.centre,
            _ if is_hit => GROUND,
            Cell::Sensitised(_) if is_tip => arrow(Kind::Ordinary, own.heading, false),
            _ => arrow(Kind::Special, own.heading, self.excites(own)),
        }
    }
}

#[rustfmt::skip]
const COLOURS: [u32; 32] = [
    0x303030, 0xff0000, 0xff7d00, 0xff9619, 0xffaf32, 0xffc84b, 0xffe164, 0xfffa7d, 0xfbff00,
    0x5959ff, 0x6a6aff, 0x7a7aff, 0x8b8bff, 0x1bb01b, 0x24c824, 0x49ff49, 0x6aff6a,
    0xeb2424, 0xff3838, 0xff4949, 0xff5959, 0xb938ff, 0xbf49ff, 0xc559ff, 0xcb6aff,
    0x00ff80, 0xff8040, 0xffff80, 0x21d7d7, 0x1bb0b0, 0x189c9c, 0x158989,
];

pub(super) fn definition(variant: Variant) -> (Tree, Legend) {
    let states: u8 = if variant == Variant::Original { 29 } else { 32 };
    let tree = Tree::fold(
        states.into(),
        &[C, E, N, W, S],
        Site { centre: GROUND, sides: [Side::Nothing; 4], target: None },
        |site, place, state| site.with(place, Cell::of(state), variant),
        |site| site.next(variant).state(),
    );
    (tree, Legend::of((0..states).map(|state| Cell::of(state).name()).zip(COLOURS)))
}
