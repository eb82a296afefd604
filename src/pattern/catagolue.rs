//! Catagolue's soups. A soup's id is a root followed by a number, and its cells are the bits of
//! the id's SHA-256 digest, copied to fill the symmetry.

use sha2::{Digest, Sha256};

use super::draft::{Draft, Placement};
use super::lines::Lines;
use super::{PatternError, Result};
use crate::cells::Cells;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

/// The side of the square that the 256 bits fill.
const SIDE: i64 = 16;
/// The asymmetric soups that are not square, with their widths.
const STRIPS: [(&str, i64); 4] = [("8x32", 32), ("4x64", 64), ("2x128", 128), ("1x256", 256)];

/// What a quadrant of a soup holds, before it is mirrored into its place.
#[derive(Clone, Copy)]
enum Quadrant {
    Empty,
    /// The bits, in reading order.
    Plain,
    Transposed,
    /// The bits on and above the diagonal, and their mirror image below it.
    UpperHalf,
    /// The bits on and below the diagonal, and their mirror image above it.
    LowerHalf,
}

impl Quadrant {
    /// The cell of the digest's square that `cell` copies.
    fn source(self, cell: Point) -> Option<Point> {
        let transposes = match self {
            Self::Empty => return None,
            Self::Plain => false,
            Self::Transposed => true,
            Self::UpperHalf => cell.x < cell.y,
            Self::LowerHalf => cell.x > cell.y,
        };
        Some(if transposes { Point::new(cell.y, cell.x) } else { cell })
    }
}

/// The live cells of the soup with this `id`, or `None` if the `symmetry` is unknown.
pub(crate) fn catagolue_soup(id: &str, symmetry: &str) -> Option<Cells> {
    use Quadrant::*;
    let digest = Sha256::digest(id);
    let is_set = |bit: i64| digest[bit as usize / 8] >> (7 - bit % 8) & 1 == 1;
    if let Some(&(_, width)) = STRIPS.iter().find(|(name, _)| *name == symmetry) {
        let bits = (0..SIDE * SIDE).filter(|&bit| is_set(bit));
        return Some(bits.map(|bit| (Point::new(bit % width, bit / width), 1)).collect());
    }
    // These are the south-east, north-west, north-east and south-west quadrants, and whether the
    // quadrants share their middle column and their middle row.
    let (quadrants, shared) = match symmetry {
        "C1" => ([Plain, Empty, Empty, Empty], [false, false]),
        "C2_1" => ([Plain, Plain, Empty, Empty], [true, true]),
        // One version of apgsearch, whose roots start with `l_`, made this symmetry differently.
        "C2_2" if id.starts_with("l_") => ([Plain, Plain, Empty, Empty], [false, true]),
        "C2_2" => ([Transposed, Transposed, Empty, Empty], [false, true]),
        "C2_4" => ([Plain, Plain, Empty, Empty], [false, false]),
        "C4_1" => ([Plain, Plain, Transposed, Transposed], [true, true]),
        "C4_4" => ([Plain, Plain, Transposed, Transposed], [false, false]),
        "D2_+1" => ([Plain, Empty, Plain, Empty], [false, true]),
        "D2_+2" => ([Plain, Empty, Plain, Empty], [false, false]),
        "D2_x" => ([UpperHalf, Empty, Empty, Empty], [false, false]),
        "D4_+1" => ([Plain; 4], [true, true]),
        "D4_+2" => ([Plain; 4], [false, true]),
        "D4_+4" => ([Plain; 4], [false, false]),
        "D4_x1" => ([UpperHalf, UpperHalf, LowerHalf, LowerHalf], [true, true]),
        "D4_x4" => ([UpperHalf, UpperHalf, LowerHalf, LowerHalf], [false, false]),
        "D8_1" => ([UpperHalf; 4], [true, true]),
        "D8_4" => ([UpperHalf; 4], [false, false]),
        _ => return None,
    };
    let mirror = Point::from(shared.map(|is_shared| i64::from(is_shared) - 1));
    let flips = [[false, false], [true, true], [false, true], [true, false]];
    let mut cells = Cells::default();
    for (quadrant, flip) in quadrants.into_iter().zip(flips) {
        for cell in Rect::new(Point::ZERO, Point::splat(SIDE)).cells() {
            if quadrant.source(cell).is_some_and(|source| is_set(source.y * SIDE + source.x)) {
                cells.set(Point::select(flip.into(), mirror - cell, cell), 1);
            }
        }
    }
    Some(cells)
}

/// A soup as people refer to it.
struct SoupReference<'a> {
    symmetry: &'a str,
    id: &'a str,
    rule: Option<&'a str>,
}

/// Whether `id` looks like one that apgsearch has made up, so that it is no mistyped file name.
fn has_usual_prefix(id: &str) -> bool {
    matches!(id.as_bytes(), [b'k'..=b'n', b'_', rest @ ..] if rest.iter().all(u8::is_ascii_alphanumeric))
}

impl<'a> SoupReference<'a> {
    /// Parses the address of a soup's page, the part of it from the symmetry on, or a bare id with
    /// one of apgsearch's prefixes such as `k_`.
    fn parse(text: &'a str) -> Option<Self> {
        let page = text.split_once("/hashsoup/").map(|(_, path)| path);
        let parts: Vec<&str> = page.unwrap_or(text).trim_end_matches('/').split('/').collect();
        let (symmetry, id, rule) = match parts[..] {
            [id] if has_usual_prefix(id) => ("C1", id, None),
            [symmetry, id] => (symmetry, id, None),
            [symmetry, id, rule] => (symmetry, id, Some(rule)),
            _ => return None,
        };
        let soup = Self { symmetry, id, rule };
        let is_id = id.ends_with(|c: char| c.is_ascii_digit()) && !text.contains([' ', '\t']);
        (is_id && (page.is_some() || soup.cells().is_some())).then_some(soup)
    }

    fn cells(&self) -> Option<Cells> {
        // A search on a GPU has the same soups, under a name that starts with G or H.
        let symmetry = self.symmetry.replace("%2B", "+").replace('G', "C").replace('H', "D");
        catagolue_soup(self.id, &symmetry)
    }
}

pub(crate) fn is_soup_id(text: &str) -> bool {
    SoupReference::parse(text).is_some()
}

pub(super) fn read(lines: &mut Lines, _: &Progress) -> Result<Draft> {
    let mut draft = Draft::placed(Placement::Floating(None));
    let mut has_id = false;
    while let Some(line) = lines.next()? {
        let text = line.text();
        if text.starts_with('#') {
            draft.info_for(&line)?.add_tagged(&text);
        } else if !text.is_empty() {
            let soup = SoupReference::parse(&text).filter(|_| !has_id);
            let soup = soup.ok_or_else(|| line.error("expected one soup id, and nothing more"))?;
            let unknown = || format!("soups of the symmetry {} cannot be made", soup.symmetry);
            let mut cells = soup.cells().ok_or_else(|| PatternError::new(unknown()))?;
            cells.translate(-cells.bounds().map_or(Point::ZERO, Rect::min));
            draft.cells = cells.into();
            if let Some(rule) = soup.rule {
                draft.set_rule(rule, &line)?;
            }
            if draft.info.name().is_none() {
                draft.info.add_name(&format!("soup {}/{}", soup.symmetry, soup.id));
            }
            has_id = true;
        }
    }
    Ok(draft)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    fn cells_of(text: &str) -> Vec<(Point, u8)> {
        text.parse::<Pattern>().unwrap().cells.listed(&Progress::default()).unwrap().to_vec()
    }

    #[test]
    fn a_row_is_two_bytes_of_the_digest_with_the_high_bit_first() {
        // The digest of "abc" starts with ba78 and ends with 15ad.
        let cells = catagolue_soup("abc", "C1").unwrap();
        let row = |y| (0..SIDE).fold(0, |row, x| row << 1 | u16::from(cells.get(Point::new(x, y))));
        assert_eq!((row(0), row(15)), (0xba78, 0x15ad));
    }

    /// The sums are those of the soups that lifelib 2.5.6 makes, which it holds as mirror images.
    #[test]
    fn each_symmetry_has_the_cells_that_catagolue_gives_it() {
        for (symmetry, expected) in [
            ("C1", 116717),
            ("C2_1", 1951072),
            ("C2_2", 2095645),
            ("C2_4", 2192586),
            ("C4_1", 2777696),
            ("C4_4", 3168594),
            ("D2_+1", 414096),
            ("D2_+2", 442827),
            ("D2_x", 115497),
            ("D4_+1", 2702624),
            ("D4_+2", 2970656),
            ("D4_+4", 3182124),
            ("D4_x1", 2769504),
            ("D4_x4", 3161532),
            ("D8_1", 2720992),
            ("D8_4", 3211362),
            ("8x32", 226654),
            ("1x256", 3073707),
        ] {
            let weight = |&(cell, _): &(Point, u8)| (cell.x + 1).pow(2) * (cell.y + 1);
            let sum: i64 = cells_of(&format!("{symmetry}/k_test7")).iter().map(weight).sum();
            assert_eq!(sum, expected, "{symmetry}");
        }
    }

    #[test]
    fn a_soup_is_read_from_its_id_or_the_address_of_its_page() {
        let page = "https://catagolue.hatsya.com/hashsoup/G1/k_test7/b36s23";
        for text in ["k_test7", "\u{feff} k_test7\r\n\r\n", page, &format!("[code]{page}[/code]")] {
            assert_eq!(cells_of(text), cells_of("C1/k_test7"), "{text}");
        }
        assert_eq!(page.parse::<Pattern>().unwrap().rule.to_string(), "B36/S23");
        let error = page.replace("G1", "D12").parse::<Pattern>().unwrap_err();
        assert!(error.to_string().contains("symmetry D12"), "{error}");
        assert!(
            !["k_test", "notes/day7", "3o2", "k_ is 7", "a_gun2", "m_gun.v2"]
                .into_iter()
                .any(is_soup_id)
        );
    }
}
