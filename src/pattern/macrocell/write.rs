//! Cells to the lines of a macrocell file.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::node::{BITMAP_LEVEL, Content};
use crate::cells::{Bitmap, Id, LEAF_LEVEL, Leaf, PLANE_LEVEL, QUARTERS, Store, TreeBuilder};
use crate::geometry::Point;
use crate::pattern::rule_text::{self, MACROCELL_PREFIX};
use crate::pattern::{Pattern, PatternError};
use crate::progress::Progress;

pub(in crate::pattern) fn write(
    pattern: &Pattern,
    out: &mut impl Write,
    progress: &Progress,
) -> Result<(), PatternError> {
    // The middle of a file's root is at (0, 1), and that of a plane at (0, 0).
    let mut store = Store::new(pattern.rule.planes() as usize);
    let plane = pattern
        .cells
        .compose(&mut TreeBuilder::new(&mut store, u64::MAX, progress), Point::NEG_Y)?;
    let (root, level) = store.trimmed(plane, PLANE_LEVEL);

    writeln!(out, "[M2] (lifescope {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    for comment in pattern.info.labelled() {
        writeln!(out, "#C {comment}")?;
    }
    rule_text::write(&pattern.rule, MACROCELL_PREFIX, out)?;
    // Golly reads bitmaps only in its algorithms for two states, which run no table.
    let has_bitmaps = pattern.rule.states() == 2 && pattern.rule.table().is_none();
    let (numbers, written) = Default::default();
    Writer { out, has_bitmaps, numbers, written }.node(&store, root, level)?;
    Ok(())
}

/// Writes each node the first time that it is met.
struct Writer<W> {
    out: W,
    has_bitmaps: bool,
    numbers: FxHashMap<Content, u32>,
    written: FxHashMap<Id, u32>,
}

impl<W: Write> Writer<W> {
    fn node(&mut self, store: &Store, id: Id, level: u32) -> io::Result<u32> {
        if id == Id::EMPTY {
            return Ok(0);
        } else if let Some(&number) = self.written.get(&id) {
            return Ok(number);
        }
        let number = match level {
            LEAF_LEVEL => self.part_of_leaf(store.bitmaps(id), Point::ZERO, level),
            _ => self.quarters(level, |this, n| this.node(store, store.quarters(id)[n], level - 1)),
        }?;
        self.written.insert(id, number);
        Ok(number)
    }

    fn part_of_leaf(&mut self, leaf: &[Bitmap], corner: Point, level: u32) -> io::Result<u32> {
        if self.has_bitmaps && level == BITMAP_LEVEL {
            let rows = std::array::from_fn(|y| (leaf[0][corner.y as usize + y] >> corner.x) as u8);
            self.number(level, Content::Bitmap(rows))
        } else if level == 1 {
            self.number(
                level,
                Content::States(QUARTERS.map(|at| Leaf::state_at(leaf, corner + at))),
            )
        } else {
            let corner_of = |n: usize| corner + (QUARTERS[n] << (level - 1));
            self.quarters(level, |this, n| this.part_of_leaf(leaf, corner_of(n), level - 1))
        }
    }

    fn quarters(
        &mut self,
        level: u32,
        quarter: impl Fn(&mut Self, usize) -> io::Result<u32>,
    ) -> io::Result<u32> {
        let numbers = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.number(level, Content::Quarters(numbers))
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
