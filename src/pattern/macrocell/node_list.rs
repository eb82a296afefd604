//! Checks the nodes of a macrocell file, and converts them to a [`Quadtree`] with larger leaves.

use super::node::{Content, root_corner};
use crate::cells::{
    CHILD_OFFSETS, CellsError, LEAF_LEVEL, Leaf, MemoryCheck, NodeId, Quadtree, Store, planes_for,
};
use crate::geometry::Point;
use crate::progress::Progress;

#[derive(Default)]
pub(super) struct NodeList {
    /// The level and the content of the node on each line.
    nodes: Vec<(u32, Content)>,
    highest_state: u8,
    memory: MemoryCheck,
}

impl NodeList {
    /// Adds the file's next node. Its children must be earlier nodes, one level down.
    pub fn add(&mut self, level: u32, content: Content) -> Result<(), String> {
        match content {
            Content::Bitmap(_) => {}
            Content::States(states) => {
                self.highest_state = states.into_iter().fold(self.highest_state, u8::max);
            }
            Content::Quarters(numbers) => {
                let mut numbers = numbers.into_iter().filter(|&number| number != 0);
                numbers.try_for_each(|number| self.check_quarter(number, level))?;
            }
        }
        self.nodes.push((level, content));
        let bytes = size_of_val(&self.nodes[..]) as u64;
        self.memory.check(bytes).map_err(|error| error.to_string())
    }

    fn check_quarter(&self, number: u32, level: u32) -> Result<(), String> {
        match self.nodes.get(number as usize - 1) {
            Some((child_level, _)) if child_level + 1 == level => Ok(()),
            Some(_) => Err(format!("node {number} is not a quarter of a level {level} square")),
            None => Err(format!("node {number} is not defined yet")),
        }
    }

    /// Whether any node but the last is the child of no other node.
    pub fn has_unused_nodes(&self) -> bool {
        let mut is_used = vec![false; self.nodes.len() + 1];
        for (_, content) in &self.nodes {
            if let Content::Quarters(numbers) = content {
                numbers.iter().for_each(|&number| is_used[number as usize] = true);
            }
        }
        (1..self.nodes.len()).any(|number| !is_used[number])
    }

    /// Builds the quadtree whose root is the file's last node.
    pub fn to_quadtree(&self, progress: &Progress) -> Result<Quadtree, CellsError> {
        let mut arena = Store::new(planes_for(self.highest_state));
        let mut memory = MemoryCheck::default();
        let mut ids = vec![NodeId::EMPTY];
        let last = self.nodes.len();
        for (number, &(level, content)) in (1..).zip(&self.nodes) {
            progress.check()?;
            memory.check(arena.bytes())?;
            ids.push(match content {
                Content::Quarters(numbers) if level > LEAF_LEVEL => {
                    arena.join(numbers.map(|number| ids[number as usize]))
                }
                // A node smaller than a leaf is drawn only as part of one, unless it is the root.
                _ if level < LEAF_LEVEL && number < last => NodeId::EMPTY,
                _ => {
                    let mut leaf = Leaf::default();
                    self.draw(number, Point::ZERO, &mut leaf);
                    arena.leaf(&leaf.0)
                }
            });
        }
        let corner = self.nodes.last().map_or(Point::ZERO, |&(level, _)| root_corner(level));
        Ok(Quadtree::new(&arena, ids[last], corner))
    }

    /// Draws node `number` into `leaf`, with its top-left cell at `corner`.
    fn draw(&self, number: usize, corner: Point, leaf: &mut Leaf) {
        match self.nodes[number - 1] {
            (_, Content::Bitmap(rows)) => {
                for (y, row) in (corner.y..).zip(rows) {
                    leaf.draw(y, u16::from(row) << corner.x, 1);
                }
            }
            (_, Content::States(states)) => {
                for (state, at) in states.into_iter().zip(CHILD_OFFSETS) {
                    leaf.draw(corner.y + at.y, 1 << (corner.x + at.x), state);
                }
            }
            (level, Content::Quarters(numbers)) => {
                for (number, at) in numbers.into_iter().zip(CHILD_OFFSETS).filter(|&(n, _)| n != 0)
                {
                    self.draw(number as usize, corner + (at << (level - 1)), leaf);
                }
            }
        }
    }
}
