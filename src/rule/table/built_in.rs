//! The tables that need no file. States are numbered and coloured as Golly's patterns expect.

use std::sync::{Arc, OnceLock};

use super::compile::compile;
use super::definition::{Lookup, Table};
use super::table_section::{StateSet, TableSymmetry, TableTransition, TransitionTable};
use super::von_neumann::{self, JvnVariant};
use crate::geometry::Point;
use crate::rule::compass::*;
use crate::rule::icons::{Icons, arrow, diamond, disc, rounded_square};
use crate::rule::legend::Legend;
use crate::rule::names::normalise;
use crate::rule::tree::DecisionTree;

type Definition = fn() -> (DecisionTree, Legend, Icons);

/// Each table's names, with the one that is printed first, and the function that builds it.
const TABLES: [(&[&str], Definition); 6] = [
    (&["WireWorld"], wireworld),
    (&["Langtons-Ant"], langtons_ant),
    (&["Langtons-Loops"], langtons_loops),
    (&["JvN29"], || von_neumann::definition(JvnVariant::Original)),
    (&["Nobili32", "JvN-32"], || von_neumann::definition(JvnVariant::Nobili)),
    (&["Hutton32", "modJvN-32"], || von_neumann::definition(JvnVariant::Hutton)),
];

pub(in crate::rule) fn look_up(name: &str) -> Option<Arc<Table>> {
    static BUILT: [OnceLock<Arc<Table>>; TABLES.len()] = [const { OnceLock::new() }; _];
    let name = normalise(name);
    let is_wanted = |known: &&str| normalise(known) == name;
    let index = TABLES.iter().position(|(names, _)| names.iter().any(is_wanted))?;
    let build = || {
        let (names, define) = TABLES[index];
        let (tree, legend, icons) = define();
        let icons = Some(icons.into());
        Table {
            name: names[0].into(),
            lookup: Lookup::Tree(tree),
            legend,
            icons,
            warning: None,
            text: None,
        }
        .into()
    };
    Some(BUILT[index].get_or_init(build).clone())
}

/// Brian Silverman's WireWorld (1987).
fn wireworld() -> (DecisionTree, Legend, Icons) {
    const HEAD: u8 = 1;
    const TAIL: u8 = 2;
    const WIRE: u8 = 3;
    let count = |&(centre, heads): &(u8, u8), cell, state| match cell {
        C => (state, heads),
        _ => (centre, heads + u8::from(state == HEAD)),
    };
    let next = |summary: &(u8, u8)| match *summary {
        (HEAD, _) => TAIL,
        (WIRE, 1 | 2) => HEAD,
        (TAIL | WIRE, _) => WIRE,
        _ => 0,
    };
    let legend = Legend::of([
        ("empty", 0x303030),
        ("electron head", 0x0080ff),
        ("electron tail", 0xffffff),
        ("wire", 0xff8000),
    ]);
    let icons = Icons::of_shapes(WIRE, |state, point| match state {
        HEAD => disc(point, 1.05),
        TAIL => disc(point, 0.75),
        _ => rounded_square(point),
    });
    (DecisionTree::fold(4, &[C, N, NE, E, SE, S, SW, W, NW], (0, 0), count, next), legend, icons)
}

/// Christopher Langton's ant (1986). It turns right on white and left on black, flips the square,
/// and steps forward. Ants that step onto the same square vanish.
fn langtons_ant() -> (DecisionTree, Legend, Icons) {
    const HEADINGS: [(Point, &str); 4] = [(N, "north"), (E, "east"), (S, "south"), (W, "west")];
    /// The colour under an ant and its heading, or `None` for the bare squares, states 0 and 1.
    fn ant(state: u8) -> Option<(u8, u8)> {
        state.checked_sub(2).map(|ant| (ant / 4, ant % 4))
    }
    // A summary is the centre's next colour, how many ants arrive, and the last one's heading.
    let add_cell = |&(colour, ants, heading): &(u8, u8, u8), cell: Point, state| match ant(state) {
        None if cell == C => (state, ants, heading),
        None => (colour, ants, heading),
        Some((under, _)) if cell == C => (1 - under, ants, heading),
        Some((under, old_heading)) => {
            let turned = (old_heading + 1 + 2 * under) % 4;
            let (step, _) = HEADINGS[usize::from(turned)];
            if step == -cell { (colour, ants + 1, turned) } else { (colour, ants, heading) }
        }
    };
    let next = |&(colour, ants, heading): &(u8, u8, u8)| match ants {
        1 => 2 + 4 * colour + heading,
        _ => colour,
    };
    let squares = [("white".to_owned(), 0xffffff), ("black".to_owned(), 0x000000)];
    let ants = [("white", 0xf03030), ("black", 0xb01010)].into_iter().flat_map(|(square, rgb)| {
        HEADINGS.map(|(_, heading)| (format!("ant on {square}, facing {heading}"), rgb))
    });
    let legend = Legend::of(squares.into_iter().chain(ants));
    let icons = Icons::painted(9, |state, point| match ant(state) {
        Some((_, heading)) if arrow(point, HEADINGS[usize::from(heading)].0, 0.35) => {
            Some([0xf0, 0x30, 0x30])
        }
        Some((0, _)) => None,
        _ => Some([0; 3]),
    });
    (DecisionTree::fold(10, &[C, N, E, S, W], (0, 0, 0), add_cell, next), legend, icons)
}

/// Table I of Christopher Langton's "Self-reproduction in cellular automata" (Physica D 10, 1984):
/// a state, its next state, and the neighbours that cause the change, clockwise from any side.
#[rustfmt::skip]
const LOOP_CHANGES: [(u8, u8, &str); 33] = [
    (0, 1, "0007 1232 1242 1262 1272 1275 1422 1432 1442 1472 1625 1722 1752 1762 1772 2527"),
    (0, 2, "0001 0011 0012 0013 0021 0026 0027 0062 0072 0102 0232 0522"),
    (0, 3, "0006"),
    (0, 5, "0052 0212 1252 1725"),
    (1, 0, "0271"),
    (1, 2, "1152"),
    (1, 3, "0226"),
    (1, 4, "0024 0124 0224 0242 0264 1124 1224 1242 2224 2243 2324"),
    (1, 5, "2425 2527"),
    (1, 6, "0202 0262"),
    (1, 7, "0007 0027 0127 0227 0232 0267 0272 0542 1127 1227 1272 2227 2254 2327 2426"),
    (2, 0, "0025 0252"),
    (2, 1, "0007 0232 0552 1126"),
    (2, 3, "0042 0207"),
    (2, 5, "0057 0572"),
    (2, 6, "0032 0321 0322"),
    (2, 7, "0051"),
    (3, 0, "0122"),
    (3, 1, "0004 0042 0102 0251"),
    (3, 2, "0002 0062"),
    (3, 6, "0007"),
    (4, 0, "0112 0122 0125 0212 0252"),
    (4, 1, "0222 0322"),
    (4, 6, "0232"),
    (5, 0, "0052 0222 1222"),
    (5, 2, "0002 0023 0027 0202 0212 0215 0272 1212 1242 1272"),
    (5, 4, "0224"),
    (6, 0, "0212"),
    (6, 1, "0001 0002 1213"),
    (6, 5, "1212 1222"),
    (7, 0, "0112 0122 0125 0212 0272"),
    (7, 1, "0222 0225 0232"),
    (7, 5, "0252"),
];

fn langtons_loops() -> (DecisionTree, Legend, Icons) {
    let transitions = LOOP_CHANGES.iter().flat_map(|&(state, output, rings)| {
        rings.split(' ').map(move |ring| {
            let mut states = [state].into_iter().chain(ring.bytes().map(|digit| digit - b'0'));
            let inputs = std::array::from_fn(|_| StateSet::of(states.next()));
            TableTransition { inputs, output }.into()
        })
    });
    let symmetry = TableSymmetry::Ring { turns: 4, reflects: false };
    let lines = transitions.collect();
    let table = TransitionTable { states: 8, cells: &[C, N, E, S, W], symmetry, lines };
    let legend = Legend::of([
        ("empty", 0x303030),
        ("core", 0x0000ff),
        ("sheath", 0xff0000),
        ("turn marker", 0x00ff00),
        ("signal to turn left", 0xffff00),
        ("signal to part", 0xff00ff),
        ("signal to sprout", 0xffffff),
        ("signal to grow", 0x00ffff),
    ]);
    let icons = Icons::of_shapes(4, |state, point| match state {
        1 | 2 => rounded_square(point),
        3 => diamond(point, 1.1),
        _ => disc(point, 1.0),
    });
    (compile(&table).expect("built-in rules are small"), legend, icons)
}
