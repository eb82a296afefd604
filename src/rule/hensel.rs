//! Hensel notation: a letter for each arrangement of neighbours, up to rotation and reflection.

use std::sync::LazyLock;

use super::local::{Neighbourhood, oriented};
use crate::geometry::Orientation;

const NW: u16 = 256;
const N: u16 = 128;
const NE: u16 = 64;
const W: u16 = 32;
const E: u16 = 8;
const SW: u16 = 4;
const S: u16 = 2;
const SE: u16 = 1;

/// Alan Hensel's letters, each with one example arrangement of up to four neighbours. An
/// arrangement of five to seven neighbours has the letter of its complement.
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

/// Paul Callahan's letters for hexagonal rules: ortho, meta and para, as for benzene.
#[rustfmt::skip]
const HEXAGONAL_EXAMPLES: [(char, u16); 6] = [
    ('o', N | E), ('m', N | SE), ('p', N | S),
    ('o', N | E | SE), ('m', N | E | S), ('p', N | SE | W),
];

fn examples(neighbourhood: Neighbourhood) -> &'static [(char, u16)] {
    match neighbourhood {
        Neighbourhood::Moore => &EXAMPLES,
        Neighbourhood::Hexagonal => &HEXAGONAL_EXAMPLES,
        Neighbourhood::VonNeumann => &[],
    }
}

/// The letters that may follow a count, in the order that they are written in.
pub(super) fn letters(neighbourhood: Neighbourhood, count: u32) -> impl Iterator<Item = char> {
    let fewer = count.min(neighbourhood.size() - count);
    let with_count =
        move |&(letter, cells): &(char, u16)| (cells.count_ones() == fewer).then_some(letter);
    examples(neighbourhood).iter().filter_map(with_count)
}

/// The letter of an arrangement's neighbours, or `None` if their count takes no letters.
pub(super) fn letter(neighbourhood: Neighbourhood, arrangement: u16) -> Option<char> {
    static LETTERS: LazyLock<[[Option<char>; 512]; 3]> =
        LazyLock::new(|| Neighbourhood::ALL.map(letters_by_arrangement));
    LETTERS[neighbourhood as usize][usize::from(arrangement & neighbourhood.mask())]
}

fn letters_by_arrangement(neighbourhood: Neighbourhood) -> [Option<char>; 512] {
    let mut letters = [None; 512];
    for &(letter, example) in examples(neighbourhood) {
        for cells in images(neighbourhood, example) {
            letters[usize::from(cells)] = Some(letter);
            if 2 * cells.count_ones() < neighbourhood.size() {
                letters[usize::from(cells ^ neighbourhood.mask())] = Some(letter);
            }
        }
    }
    letters
}

/// Every rotation and reflection of the arrangement `cells`.
fn images(neighbourhood: Neighbourhood, cells: u16) -> Vec<u16> {
    const RING: [u16; 6] = [N, E, SE, S, W, NW];
    if neighbourhood != Neighbourhood::Hexagonal {
        return Orientation::all().map(|orientation| oriented(cells, orientation)).collect();
    }
    // A stride of 1 goes round the ring clockwise, and a stride of 5 anticlockwise.
    let image = |first: usize, stride: usize| {
        let places = (0..6).filter(|&place| cells & RING[place] != 0);
        places.map(|place| RING[(first + stride * place) % 6]).sum::<u16>()
    };
    (0..6).flat_map(|first| [image(first, 1), image(first, 5)]).collect()
}
