//! A quadtree that knows its size before it is unfolded into cells.

use std::collections::HashMap;

use super::node::{Content, QUARTERS, root_corner};
use crate::geometry::{Point, Rect};
use crate::pattern::chunk::{CHUNK, CHUNK_ROWS, Chunk, chunk_bytes, make_room, planes_for};
use crate::pattern::limits::{MemoryCheck, ReadContext, check_size};
use crate::pattern::{Cells, PatternError};
use crate::progress::{Cancelled, Progress};
use crate::rule::Rule;

/// A square that is one chunk wide is drawn in one go, on a stack of chunks.
const STACK_LEVEL: u32 = CHUNK.x.ilog2();
type Stack = [Chunk; (CHUNK.x / CHUNK.y) as usize];

/// A node with its place in the map of known ones.
const NODE_BYTES: usize = 2 * size_of::<Node>();

struct Node {
    level: u32,
    /// Its quarters count from 1 in [`Tree::nodes`].
    content: Content,
    /// Relative to the node's corner.
    bounds: Option<Rect>,
    /// The most chunks that its cells can take.
    chunks: u64,
}

#[derive(Default)]
pub(super) struct Tree {
    /// Each is kept once, however often a file repeats it.
    nodes: Vec<Node>,
    known: HashMap<(u32, Content), u32>,
    /// The node on each line of the file.
    listed: Vec<u32>,
    highest_state: u8,
    memory: MemoryCheck,
}

impl Tree {
    fn node(&self, number: u32) -> Option<&Node> {
        self.nodes.get((number as usize).checked_sub(1)?)
    }

    /// Takes the file's next node, whose quarters have the file's numbers.
    pub fn add(&mut self, level: u32, mut content: Content) -> Result<(), String> {
        match &mut content {
            Content::Bitmap(_) => self.highest_state = self.highest_state.max(1),
            Content::States(states) => {
                self.highest_state = states.iter().copied().fold(self.highest_state, u8::max);
            }
            Content::Quarters(numbers) => {
                for number in numbers.iter_mut().filter(|number| **number != 0) {
                    *number = self.quarter(*number, level)?;
                }
            }
        }
        let next = self.nodes.len() as u32 + 1;
        let number = *self.known.entry((level, content)).or_insert(next);
        if number == next {
            let (bounds, chunks) = (self.bounds(level, content), self.chunks(level, content));
            self.nodes.push(Node { level, content, bounds, chunks: bounds.map_or(0, |_| chunks) });
        }
        self.listed.push(number);
        self.memory.check((self.nodes.len() * NODE_BYTES + size_of_val(&self.listed[..])) as u64)
    }

    /// Finds the node that the file calls `number`, for a quarter of a square at this `level`.
    fn quarter(&self, number: u32, level: u32) -> Result<u32, String> {
        match self.listed.get(number as usize - 1) {
            Some(&own) if self.node(own).is_some_and(|node| node.level + 1 == level) => Ok(own),
            Some(_) => Err(format!("node {number} is not a quarter of a level {level} square")),
            None => Err(format!("node {number} is not defined yet")),
        }
    }

    fn bounds(&self, level: u32, content: Content) -> Option<Rect> {
        match content {
            Content::Bitmap(rows) => {
                (0..).zip(rows).filter_map(|(y, row)| row_bounds(row, y)).reduce(Rect::union)
            }
            Content::States(states) => (states.into_iter().zip(QUARTERS))
                .filter(|&(state, _)| state != 0)
                .map(|(_, cell)| Rect::spanning(cell, cell))
                .reduce(Rect::union),
            Content::Quarters(numbers) => (numbers.into_iter().zip(QUARTERS))
                .filter_map(|(n, at)| Some(self.node(n)?.bounds?.translated(at << (level - 1))))
                .reduce(Rect::union),
        }
    }

    fn chunks(&self, level: u32, content: Content) -> u64 {
        let Content::Quarters(numbers) = content else { return 1 };
        let quarters = numbers.into_iter().filter_map(|number| self.node(number));
        let sum = quarters.fold(0, |sum, quarter| quarter.chunks.saturating_add(sum));
        match level {
            ..=STACK_LEVEL => sum.min((1_u64 << level).div_ceil(CHUNK.y as u64)),
            _ => sum,
        }
    }

    /// The cells of the last node, which is the root.
    pub fn unfold(&self, rule: &Rule, context: &ReadContext) -> Result<Cells, PatternError> {
        let mut cells = Cells::default();
        let root = self.listed.last().and_then(|&number| self.node(number));
        let Some(root @ Node { bounds: Some(bounds), .. }) = root else { return Ok(cells) };
        let (corner, planes) = (root_corner(root.level), planes_for(self.highest_state));
        let bounds = bounds.translated(corner);
        check_size(bounds).map_err(PatternError::new)?;
        context.admit(rule, bounds, root.chunks.saturating_mul(chunk_bytes(planes)))?;
        self.unfold_node(root, Point::ZERO, &mut cells, root.chunks, &context.progress)?;
        cells.translate(corner);
        Ok(cells)
    }

    fn unfold_node(
        &self,
        node: &Node,
        corner: Point,
        cells: &mut Cells,
        all_chunks: u64,
        progress: &Progress,
    ) -> Result<(), Cancelled> {
        if node.level > STACK_LEVEL {
            return self.quarters(node, corner).try_for_each(|(quarter, corner)| {
                self.unfold_node(quarter, corner, cells, all_chunks, progress)
            });
        }
        let mut stack = Stack::default();
        self.draw(node, Point::ZERO, &mut stack);
        for (down, chunk) in (0..).zip(stack) {
            cells.insert_chunk(corner + Point::Y * CHUNK.y * down, chunk);
        }
        progress.report(cells.chunk_count(), all_chunks)
    }

    /// The quarters that hold cells, each with its corner.
    fn quarters(&self, node: &Node, corner: Point) -> impl Iterator<Item = (&Node, Point)> {
        let numbers = if let Content::Quarters(numbers) = node.content { numbers } else { [0; 4] };
        numbers.into_iter().zip(QUARTERS).filter_map(move |(number, at)| {
            let quarter = self.node(number).filter(|quarter| quarter.bounds.is_some())?;
            Some((quarter, corner + (at << quarter.level)))
        })
    }

    fn draw(&self, node: &Node, corner: Point, stack: &mut Stack) {
        match node.content {
            Content::Bitmap(rows) => {
                (corner.y..).zip(rows).for_each(|(y, row)| put(stack, corner.with_y(y), row, 1));
            }
            Content::States(states) => {
                for (state, at) in states.into_iter().zip(QUARTERS) {
                    put(stack, corner + at, 1, state);
                }
            }
            Content::Quarters(_) => {
                self.quarters(node, corner).for_each(|(quarter, at)| self.draw(quarter, at, stack));
            }
        }
    }
}

/// Gives `state` to the dead cells under `mask`, whose lowest bit lies `at` a cell of the stack.
fn put(stack: &mut Stack, at: Point, mask: u8, state: u8) {
    let chunk = &mut stack[at.y as usize / CHUNK_ROWS];
    make_room(chunk, state);
    for (bit, plane) in chunk.iter_mut().enumerate() {
        plane[at.y as usize % CHUNK_ROWS] |= u128::from(mask * (state >> bit & 1)) << at.x;
    }
}

fn row_bounds(row: u8, y: i64) -> Option<Rect> {
    let last = Point::new(row.checked_ilog2()?.into(), y);
    Some(Rect::spanning(last.with_x(row.trailing_zeros().into()), last))
}
