//! Alan Hensel's letters for the arrangements of neighbours, up to rotation and reflection.

use std::sync::LazyLock;

use super::local::{CENTRE, Neighbourhood, turned};
use crate::geometry::Orientation;

const NW: u16 = 256;
const N: u16 = 128;
const NE: u16 = 64;
const W: u16 = 32;
const E: u16 = 8;
const SW: u16 = 4;
const S: u16 = 2;
const SE: u16 = 1;

/// One example of each class of up to four neighbours. Five to seven are their complements.
#[rustfmt::skip]
const EXAMPLES: [(char, u16); 31] = [
    ('c', NE), ('e', N),
    ('a', N | NE), ('c', NE | SE), ('e', N | E), ('i', N | S), ('k', N | SE), ('n', NE | SW),
    ('a', N | NE | E), ('c', NE | SE | SW), ('e', N | E | S), ('i', NW | N | NE),
    ('j', N | NE | W), ('k', N | E | SW), ('n', N | NE | SE), ('q', N | NE | SW),
    ('r', N | NE | S), ('y', N | SE | SW),
    ('a', N | NE | E | SE), ('c', NW | NE | SE | SW), ('e', N | E | S | W), ('i', N | NE | SE | S),
    ('j', N | NE | S | W), ('k', N | NE | SE | W), ('n', NW | N | NE | SE), ('q', N | NE | E | SW),
    ('r', N | NE | E | S), ('t', NW | N | NE | S), ('w', N | NE | SW | W), ('y', N | NE | SE | SW),
    ('z', N | NE | S | SW),
];

/// The letters that may follow a count, in alphabetical order.
pub(super) fn letters(count: u32) -> impl Iterator<Item = char> {
    let fewer = count.min(8 - count);
    EXAMPLES.iter().filter(move |(_, cells)| cells.count_ones() == fewer).map(|&(letter, _)| letter)
}

/// The letter of an arrangement's neighbours; none for 0 and 8 neighbours.
pub(super) fn letter(arrangement: u16) -> Option<char> {
    static LETTERS: LazyLock<[Option<char>; 512]> = LazyLock::new(|| {
        let mut letters = [None; 512];
        for (letter, example) in EXAMPLES {
            for cells in Orientation::all().map(|orientation| turned(example, orientation)) {
                letters[usize::from(cells)] = Some(letter);
                if cells.count_ones() < 4 {
                    letters[usize::from(cells ^ Neighbourhood::Moore.mask())] = Some(letter);
                }
            }
        }
        letters
    });
    LETTERS[usize::from(arrangement & !CENTRE)]
}
