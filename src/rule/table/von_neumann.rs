//! John von Neumann's automaton of 29 states, and two extensions of it to 32.
//!
//! Arrows carry pulses, and confluent cells join and delay them. An arrow that fires at empty
//! ground sensitises it, and the pulses that follow spell out what it becomes. Renato Nobili's
//! extension lets wires cross and holds a bit in a confluent cell that has no exit. Tim Hutton's
//! builds relative to the arrow that is writing, and has that arrow retract by itself.
//!
//! Where the publications leave a case open, the result is the one that Golly's patterns rely on.

use glam::Vec2;

use self::ArrowKind::{Ordinary, Special};
use self::JvnVariant::{Hutton, Nobili, Original};
use crate::geometry::Point;
use crate::rule::compass::*;
use crate::rule::icons::{self, Icons, diamond, disc};
use crate::rule::legend::Legend;
use crate::rule::tree::DecisionTree;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum JvnVariant {
    Original,
    Nobili,
    Hutton,
}

/// The directions that an arrow can point in, each a quarter turn to the left of the last.
const HEADINGS: [Point; 4] = [E, N, W, S];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum ArrowKind {
    Ordinary,
    Special,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Arrow {
    kind: ArrowKind,
    heading: usize,
    is_excited: bool,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Cell {
    /// The pulses received so far as a binary number, the first in the top bit. 0 is empty ground.
    Sensitised(u8),
    /// A transmission cell, which passes a pulse to the cell that it points at.
    Arrow(Arrow),
    /// A cell that joins pulses and delays them by a generation.
    Confluent { fires: bool, fires_next: bool },
    /// A confluent cell that is crossed by a horizontal pulse, a vertical pulse, or both.
    Crossing([bool; 2]),
}

const GROUND: Cell = Cell::Sensitised(0);
const IDLE: Cell = Cell::Confluent { fires: false, fires_next: false };

fn arrow(kind: ArrowKind, heading: usize, is_excited: bool) -> Cell {
    Cell::Arrow(Arrow { kind, heading: heading % 4, is_excited })
}

impl Cell {
    fn of(state: u8) -> Self {
        let bit = |first: u8, bit: u8| (state - first) >> bit & 1 == 1;
        match state {
            0..9 => Self::Sensitised(state),
            9..17 => arrow(Ordinary, usize::from(state - 9), bit(9, 2)),
            17..25 => arrow(Special, usize::from(state - 17), bit(17, 2)),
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

    /// Whether such a neighbour can affect this cell. Ignoring the others speeds up the build.
    fn is_affected_by(self, role: Role) -> bool {
        match (self, role) {
            (Self::Confluent { .. } | Self::Crossing(_), _) => true,
            (_, Role::Entry(_, true)) | (Self::Arrow(_), Role::Firing) => true,
            (Self::Arrow(own), Role::Entry(Ordinary, false)) => own.kind == Special,
            _ => false,
        }
    }

    /// The cell's icon. Whatever carries a pulse is drawn heavier, and a special arrow has a gap.
    fn icon_covers(self, point: Vec2) -> bool {
        match self {
            Self::Sensitised(pulses) => disc(point, 0.45 + 0.15 * pulses.max(1).ilog2() as f32),
            Self::Arrow(Arrow { kind, heading, is_excited }) => {
                let is_gap = kind == Special
                    && (-0.45..-0.15).contains(&point.dot(HEADINGS[heading].as_vec2()));
                icons::arrow(point, HEADINGS[heading], if is_excited { 0.45 } else { 0.2 })
                    && !is_gap
            }
            Self::Confluent { fires, fires_next } => {
                diamond(point, 1.1)
                    && (fires || !diamond(point, 0.6) || (fires_next && disc(point, 0.25)))
            }
            Self::Crossing([across, down]) => {
                let half_width = |has_pulse| if has_pulse { 0.4 } else { 0.15 };
                point.y.abs() <= half_width(across) || point.x.abs() <= half_width(down)
            }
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

/// What a neighbour does to the cell in the centre.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Role {
    Nothing,
    /// An arrow that points at the centre, and whether the arrow is excited.
    Entry(ArrowKind, bool),
    /// Any other arrow.
    Exit,
    /// A confluent cell that fires at the centre.
    Firing,
}

/// A cell, with all that matters of its neighbours.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Site {
    centre: Cell,
    /// The neighbours, in the order of [`HEADINGS`].
    roles: [Role; 4],
    /// The cell that an arrow in the centre points at. Only Hutton's variant needs it.
    target: Option<Cell>,
}

impl Site {
    fn with(mut self, place: Point, cell: Cell, variant: JvnVariant) -> Self {
        let Some(side) = HEADINGS.iter().position(|&heading| heading == place) else {
            return Self { centre: cell, ..self };
        };
        let seen = match cell {
            Cell::Arrow(arrow) if arrow.heading == side ^ 2 => {
                Role::Entry(arrow.kind, arrow.is_excited)
            }
            Cell::Arrow(_) => Role::Exit,
            Cell::Confluent { fires: true, .. } => Role::Firing,
            Cell::Crossing(axes) if axes[side % 2] => Role::Firing,
            _ => Role::Nothing,
        };
        if self.centre.is_affected_by(seen) {
            self.roles[side] = seen;
        }
        let is_ahead = matches!(self.centre, Cell::Arrow(arrow) if arrow.heading == side);
        if is_ahead && variant == Hutton {
            self.target = Some(cell);
        }
        self
    }

    fn has(self, role: Role) -> bool {
        self.roles.contains(&role)
    }

    /// Whether an excited arrow of that kind points at the centre.
    fn is_hit_by(self, kind: ArrowKind) -> bool {
        self.has(Role::Entry(kind, true))
    }

    /// Whether a neighbour with this `role` is behind or beside `arrow`, where it can feed it.
    fn feeds(self, arrow: Arrow, role: Role) -> bool {
        (0..4).any(|heading| heading != arrow.heading && self.roles[heading] == role)
    }

    fn excites(self, arrow: Arrow) -> bool {
        self.feeds(arrow, Role::Entry(arrow.kind, true)) || self.feeds(arrow, Role::Firing)
    }

    fn on_each_axis(self, test: impl Fn(Role) -> bool) -> [bool; 2] {
        [0, 1].map(|axis| test(self.roles[axis]) || test(self.roles[axis + 2]))
    }

    fn next(self, variant: JvnVariant) -> Cell {
        let is_hit = self.is_hit_by(Ordinary) || self.is_hit_by(Special);
        match self.centre {
            Cell::Sensitised(pulses) if variant == Hutton => self.huttons_sensitised(pulses),
            Cell::Sensitised(pulses) => match 2 * pulses + u8::from(is_hit) {
                pulses @ 0..9 => Cell::Sensitised(pulses),
                code @ (9 | 10) => arrow(Ordinary, usize::from(code - 7), false),
                code @ 11..15 => arrow(Special, usize::from(code - 11), false),
                15 => IDLE,
                code => arrow(Ordinary, usize::from(code - 16), false),
            },
            Cell::Arrow(own) => match (own.kind, self.target) {
                (Ordinary, _) if self.is_hit_by(Special) => GROUND,
                (Ordinary, Some(target)) => self.huttons_ordinary(own, target),
                (Special, Some(target)) => self.huttons_special(own, target),
                (Special, None) if self.is_hit_by(Ordinary) => GROUND,
                (kind, None) => arrow(kind, own.heading, self.excites(own)),
            },
            _ if self.is_hit_by(Special) => GROUND,
            _ if self.is_crossing(variant) => {
                Cell::Crossing(self.on_each_axis(|role| role == Role::Entry(Ordinary, true)))
            }
            _ => self.confluent(variant),
        }
    }

    fn is_crossing(self, variant: JvnVariant) -> bool {
        let count = |test: fn(&&Role) -> bool| self.roles.iter().filter(test).count();
        match (variant, self.centre) {
            (Nobili, _) => {
                let has_entry = self.on_each_axis(|role| matches!(role, Role::Entry(Ordinary, _)));
                let has_exit = self.on_each_axis(|role| role == Role::Exit);
                has_entry == [true; 2] && has_exit == [true; 2]
            }
            (Hutton, IDLE) => {
                count(|role| matches!(role, Role::Entry(..))) == 2
                    && count(|role| **role == Role::Exit) == 2
            }
            (Hutton, Cell::Crossing(_)) => true,
            _ => false,
        }
    }

    /// The next state of a confluent cell, which fires two generations after all of the ordinary
    /// arrows that point at it were excited.
    fn confluent(self, variant: JvnVariant) -> Cell {
        let fires_next = self.is_hit_by(Ordinary) && !self.has(Role::Entry(Ordinary, false));
        let remembers = variant == Nobili && !fires_next && !self.has(Role::Exit);
        match self.centre {
            Cell::Confluent { .. } if remembers => self.centre,
            Cell::Confluent { fires_next: fires, .. } => Cell::Confluent { fires, fires_next },
            _ => Cell::Confluent { fires: false, fires_next },
        }
    }

    /// The next state of a sensitised cell in Hutton's variant. Only ordinary pulses count, and the
    /// arrow that they spell out is rotated by the heading of the arrow that writes it.
    fn huttons_sensitised(self, pulses: u8) -> Cell {
        let writer = [2, 3, 0, 1].into_iter().find_map(|side| match self.roles[side] {
            Role::Entry(kind, true) => Some((kind, side ^ 2)),
            _ => None,
        });
        match (2 * pulses + u8::from(self.is_hit_by(Ordinary)), writer) {
            (0, Some((_, ahead))) => arrow(Ordinary, ahead, false),
            (pulses @ 0..9, _) => Cell::Sensitised(pulses),
            (15, _) => IDLE,
            (code @ (9 | 10), Some((_, ahead))) => {
                arrow(Ordinary, ahead + usize::from(code - 7), false)
            }
            (11, Some((Special, ahead))) => Cell::of(IDLE.state() + ahead as u8),
            (code @ 11..15, Some((_, ahead))) => {
                arrow(Special, ahead + usize::from(code - 11), false)
            }
            (code, Some((_, ahead))) => arrow(Ordinary, ahead + usize::from(code - 16), false),
            // With no writer there is nothing to be relative to.
            (10, None) => Cell::Sensitised(7),
            (12, None) => arrow(Special, 0, false),
            (14, None) => arrow(Ordinary, 2, true),
            (_, None) => self.centre,
        }
    }

    /// The next state of an ordinary arrow in Hutton's variant. While the tip of a wire writes a 0,
    /// it turns special and excited, so that it can still be recognised as the writer.
    fn huttons_ordinary(self, own: Arrow, target: Cell) -> Cell {
        let code = match target {
            Cell::Sensitised(pulses) => Some(2 * pulses + u8::from(own.is_excited)),
            _ => None,
        };
        let is_at_special =
            matches!(target, Cell::Arrow(Arrow { kind: Special, is_excited: false, .. }));
        match (self.excites(own), code) {
            (true, Some(9 | 10 | 16 | 17)) | (false, Some(15)) => GROUND,
            (true, Some(15)) => Cell::Sensitised(1),
            (true, _) if is_at_special => GROUND,
            (false, Some(1 | 3 | 5 | 7)) => arrow(Special, own.heading, true),
            (is_excited, _) => arrow(Ordinary, own.heading, is_excited),
        }
    }

    fn huttons_special(self, own: Arrow, target: Cell) -> Cell {
        let is_hit = self.is_hit_by(Ordinary);
        let has_wire = is_hit || self.has(Role::Entry(Ordinary, false));
        let is_tip = own.is_excited && has_wire;
        match target {
            GROUND if own.is_excited => {
                arrow(Special, own.heading, self.feeds(own, Role::Entry(Special, true)))
            }
            Cell::Sensitised(..5) if is_tip && is_hit => arrow(Ordinary, own.heading, true),
            Cell::Sensitised(..5) if is_tip => self.centre,
            _ if is_hit => GROUND,
            Cell::Sensitised(_) if is_tip => arrow(Ordinary, own.heading, false),
            _ => arrow(Special, own.heading, self.excites(own)),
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

pub(super) fn definition(variant: JvnVariant) -> (DecisionTree, Legend, Icons) {
    let states: u8 = if variant == Original { 29 } else { 32 };
    let tree = DecisionTree::fold(
        states.into(),
        &[C, E, N, W, S],
        Site { centre: GROUND, roles: [Role::Nothing; 4], target: None },
        |site, place, state| site.with(place, Cell::of(state), variant),
        |site| site.next(variant).state(),
    );
    let legend = Legend::of((0..states).map(|state| Cell::of(state).name()).zip(COLOURS));
    (tree, legend, Icons::of_shapes(states - 1, |state, point| Cell::of(state).icon_covers(point)))
}
