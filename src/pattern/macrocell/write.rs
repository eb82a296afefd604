//! Writes a pattern as a macrocell file.

use std::io::{self, Write};

use rustc_hash::FxHashMap;

use super::node::{BITMAP_LEVEL, Content};
use crate::cells::{
    Bitmap, CHILD_OFFSETS, LEAF_LEVEL, Leaf, NodeId, PLANE_LEVEL, Store, TreeBuilder,
};
use crate::geometry::Point;
use crate::pattern::rule_text::{self, MACROCELL_PREFIX};
use crate::pattern::{Pattern, Result};
use crate::progress::Progress;

pub(in crate::pattern) fn write(
    pattern: &Pattern,
    out: &mut impl Write,
    progress: &Progress,
) -> Result<()> {
    let mut arena = Store::new(pattern.rule.planes() as usize);
    let mut builder = TreeBuilder::new(&mut arena, u64::MAX, progress);
    // The centre of a file's root is at (0, 1), but the centre of the plane is at (0, 0).
    let plane = pattern.cells.build_plane(&mut builder, Point::NEG_Y)?;
    let (root, level) = arena.trimmed(plane, PLANE_LEVEL);

    writeln!(out, "[M2] (lifescope {})\n#R {}", env!("CARGO_PKG_VERSION"), pattern.rule)?;
    if pattern.generation > 0 {
        writeln!(out, "#G {}", pattern.generation)?;
    }
    for comment in pattern.info.plain_comments() {
        writeln!(out, "#C {comment}")?;
    }
    rule_text::write(&pattern.rule, MACROCELL_PREFIX, out)?;
    // Golly reads bitmaps only in its algorithms for two states, which run no table.
    let has_bitmaps = pattern.rule.states() == 2 && pattern.rule.table().is_none();
    NodeWriter { out, has_bitmaps, by_content: FxHashMap::default(), by_id: FxHashMap::default() }
        .node(&arena, root, level)?;
    Ok(())
}

/// Writes each node the first time that it is met. Every method returns the node's number.
struct NodeWriter<W> {
    out: W,
    has_bitmaps: bool,
    by_content: FxHashMap<Content, u32>,
    by_id: FxHashMap<NodeId, u32>,
}

impl<W: Write> NodeWriter<W> {
    fn node(&mut self, arena: &Store, id: NodeId, level: u32) -> io::Result<u32> {
        if id == NodeId::EMPTY {
            return Ok(0);
        } else if let Some(&number) = self.by_id.get(&id) {
            return Ok(number);
        }
        let number = match level {
            LEAF_LEVEL => self.part_of_leaf(arena.bitmaps(id), Point::ZERO, level),
            _ => self.quarters(level, |this, n| this.node(arena, arena.children(id)[n], level - 1)),
        }?;
        self.by_id.insert(id, number);
        Ok(number)
    }

    fn part_of_leaf(&mut self, leaf: &[Bitmap], corner: Point, level: u32) -> io::Result<u32> {
        if self.has_bitmaps && level == BITMAP_LEVEL {
            let rows = std::array::from_fn(|y| (leaf[0][corner.y as usize + y] >> corner.x) as u8);
            self.write_once(level, Content::Bitmap(rows))
        } else if level == 1 {
            let states = CHILD_OFFSETS.map(|at| Leaf::state_at(leaf, corner + at));
            self.write_once(level, Content::States(states))
        } else {
            let corner_of = |n: usize| corner + (CHILD_OFFSETS[n] << (level - 1));
            self.quarters(level, |this, n| this.part_of_leaf(leaf, corner_of(n), level - 1))
        }
    }

    fn quarters(
        &mut self,
        level: u32,
        quarter: impl Fn(&mut Self, usize) -> io::Result<u32>,
    ) -> io::Result<u32> {
        let numbers = [quarter(self, 0)?, quarter(self, 1)?, quarter(self, 2)?, quarter(self, 3)?];
        self.write_once(level, Content::Quarters(numbers))
    }

    fn write_once(&mut self, level: u32, content: Content) -> io::Result<u32> {
        use Content::{Bitmap, Quarters, States};
        if [Bitmap([0; 8]), States([0; 4]), Quarters([0; 4])].contains(&content) {
            return Ok(0);
        } else if let Some(&number) = self.by_content.get(&content) {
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
        let number = self.by_content.len() as u32 + 1;
        self.by_content.insert(content, number);
        Ok(number)
    }
}
