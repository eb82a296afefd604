//! Cells to a quadtree.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, Write};

use super::node::{BITMAP_LEVEL, Content, MAX_LEVEL, QUARTERS, root_corner};
use crate::geometry::{Point, Rect};
use crate::pattern::{CHUNK, Cells, Pattern};

pub(in crate::pattern) fn write(pattern: &Pattern, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "[M2] (lifescope {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    for comment in pattern.info.labelled() {
        writeln!(out, "#C {comment}")?;
    }
    let Some(bounds) = pattern.cells.bounds() else { return Ok(()) };
    let holds =
        |level: &u32| Rect::new(root_corner(*level), Point::splat(1 << level)).encloses(bounds);
    // From level 8 up, a root's corner lines up with chunks that start at (0, 1).
    let root_level = (8..=MAX_LEVEL).find(holds).expect("coordinates are limited");
    let corner = root_corner(root_level);

    let mut writer = Writer { out, numbers: HashMap::new() };
    let mut squares = BTreeMap::new();
    for (at, chunk) in pattern.cells.chunks_from(corner).1 {
        let mut piece = Cells::default();
        piece.insert_chunk(Point::ZERO, chunk);
        // An empty piece may lie outside the root.
        if piece.chunk_count() == 0 {
            continue;
        }
        for x in (0..CHUNK.x).step_by(CHUNK.y as usize) {
            let level = CHUNK.y.ilog2();
            let number = writer.square(&piece, Point::X * x, level, pattern.rule.states() == 2)?;
            squares.insert(((at - corner + Point::X * x) >> level).to_array(), number);
        }
    }
    for level in CHUNK.y.ilog2() + 1..=root_level {
        let mut parents: BTreeMap<[i64; 2], [u32; 4]> = BTreeMap::new();
        for ([x, y], number) in squares {
            parents.entry([x / 2, y / 2]).or_default()[(y % 2 * 2 + x % 2) as usize] = number;
        }
        squares = BTreeMap::new();
        for (place, quarters) in parents {
            squares.insert(place, writer.number(level, Content::Quarters(quarters))?);
        }
    }
    Ok(())
}

/// Writes each node the first time that it is met.
struct Writer<W> {
    out: W,
    numbers: HashMap<Content, u32>,
}

impl<W: Write> Writer<W> {
    fn square(
        &mut self,
        cells: &Cells,
        corner: Point,
        level: u32,
        two_states: bool,
    ) -> io::Result<u32> {
        let content = if two_states && level == BITMAP_LEVEL {
            let row = |y| (0..8).fold(0, |row, x| row | cells.get(corner + Point::new(x, y)) << x);
            Content::Bitmap(std::array::from_fn(|y| row(y as i64)))
        } else if level == 1 {
            Content::States(QUARTERS.map(|at| cells.get(corner + at)))
        } else {
            let mut numbers = [0; 4];
            for (number, at) in numbers.iter_mut().zip(QUARTERS) {
                *number =
                    self.square(cells, corner + (at << (level - 1)), level - 1, two_states)?;
            }
            Content::Quarters(numbers)
        };
        self.number(level, content)
    }

    fn number(&mut self, level: u32, content: Content) -> io::Result<u32> {
        use Content::{Bitmap, Quarters, States};
        if [Bitmap([0; 8]), States([0; 4]), Quarters([0; 4])].contains(&content) {
            return Ok(0);
        } else if let Some(&number) = self.numbers.get(&content) {
            return Ok(number);
        }
        match content {
            Bitmap(rows) => {
                let mut text = Vec::new();
                for row in rows {
                    let width = u8::BITS - row.leading_zeros();
                    text.extend((0..width).map(|x| b".*"[usize::from(row >> x & 1)]));
                    text.push(b'$');
                }
                text.push(b'\n');
                self.out.write_all(&text)?;
            }
            States([nw, ne, sw, se]) => writeln!(self.out, "1 {nw} {ne} {sw} {se}")?,
            Quarters([nw, ne, sw, se]) => writeln!(self.out, "{level} {nw} {ne} {sw} {se}")?,
        }
        let number = self.numbers.len() as u32 + 1;
        self.numbers.insert(content, number);
        Ok(number)
    }
}
