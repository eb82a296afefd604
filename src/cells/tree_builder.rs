//! Builds and blends whole planes in a store, at a cost in proportion to their distinct nodes.
//!
//! A plane is a node of [`PLANE_LEVEL`] at [`PLANE_CORNER`]. Cells outside it are left out.

use std::array;

use rustc_hash::FxHashMap;

use super::chunk::{CHUNK, CHUNK_ROWS, Chunk};
use super::chunks::Cells;
use super::copier::{CellTransform, Copier};
use super::error::{CellsError, MemoryCheck};
use super::leaf::{LEAF_LEVEL, LEAF_SIDE, Leaf, mask_of, occupied};
use super::nodes::{CHILD_OFFSETS, NodeId, PLANE_CORNER, PLANE_LEVEL, node_rect, part_in_child};
use super::quadtree::Quadtree;
use super::store::Store;
use crate::geometry::{Point, Rect};
use crate::progress::Progress;

type NodeResult = Result<NodeId, CellsError>;

/// What the cells of an upper plane that are not dead do to the cells under them.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Blend {
    Draw,
    Erase,
    /// Dead cells take the upper state, and all others die.
    Invert,
}

pub(crate) struct TreeBuilder<'a> {
    store: &'a mut Store,
    /// The most bytes that the store may grow to.
    limit: u64,
    memory: MemoryCheck,
    progress: &'a Progress,
}

impl<'a> TreeBuilder<'a> {
    pub fn new(store: &'a mut Store, limit: u64, progress: &'a Progress) -> Self {
        let limit = limit.min(Store::MAX_BYTES);
        Self { memory: MemoryCheck::starting_at(store.bytes()), store, limit, progress }
    }

    fn check(&mut self) -> Result<(), CellsError> {
        self.progress.check()?;
        match self.store.bytes() {
            bytes if bytes > self.limit => Err(CellsError::NoRoom { bytes: self.limit }),
            bytes => self.memory.check(bytes),
        }
    }

    fn try_join(&mut self, mut child: impl FnMut(&mut Self, usize) -> NodeResult) -> NodeResult {
        self.check()?;
        let children = [child(self, 0)?, child(self, 1)?, child(self, 2)?, child(self, 3)?];
        Ok(self.store.join(children))
    }

    /// Builds the plane whose cells have `state` within `rect`, and are dead elsewhere.
    pub fn solid(&mut self, rect: Rect, state: u8) -> NodeId {
        let part = rect.translated(-PLANE_CORNER).intersection(node_rect(PLANE_LEVEL));
        self.solid_node(PLANE_LEVEL, part, state, &mut FxHashMap::default())
    }

    fn solid_node(
        &mut self,
        level: u32,
        rect: Option<Rect>,
        state: u8,
        known: &mut FxHashMap<(u32, Rect), NodeId>,
    ) -> NodeId {
        let Some(rect) = rect else { return NodeId::EMPTY };
        if let Some(&id) = known.get(&(level, rect)) {
            return id;
        }
        let id = if level == LEAF_LEVEL {
            let mut leaf = Leaf::default();
            (0..).zip(mask_of(rect)).for_each(|(y, row)| leaf.draw(y, row, state));
            self.store.leaf(&leaf.0)
        } else {
            let children = array::from_fn(|n| {
                self.solid_node(level - 1, part_in_child(n, level, rect), state, known)
            });
            self.store.join(children)
        };
        known.insert((level, rect), id);
        id
    }

    /// Builds the plane that has these cells, translated by `by`.
    pub fn cells(&mut self, cells: &Cells, by: Point) -> NodeResult {
        const LEVEL: u32 = CHUNK_ROWS.ilog2();
        let (total, chunks) = cells.chunks_from(-by);
        let mut nodes = Vec::new();
        for (done, (corner, chunk)) in (0..).zip(chunks) {
            self.progress.report(done, total as u64)?;
            let first = corner + by - PLANE_CORNER;
            if node_rect(PLANE_LEVEL).contains(first) && !chunk.is_empty() {
                for x in (0..CHUNK.x).step_by(CHUNK_ROWS) {
                    let at = |n: usize| Point::X * x + (CHILD_OFFSETS[n] << LEAF_LEVEL);
                    let id = self.try_join(|this, n| Ok(this.leaf_in(&chunk, at(n))))?;
                    nodes.push(((first + Point::X * x) >> LEVEL, id));
                }
            }
        }
        for _ in LEVEL..PLANE_LEVEL {
            let mut parents: FxHashMap<Point, [NodeId; 4]> = FxHashMap::default();
            for (at, id) in nodes.drain(..).filter(|&(_, id)| id != NodeId::EMPTY) {
                parents.entry(at >> 1).or_default()[(at.y % 2 * 2 + at.x % 2) as usize] = id;
            }
            nodes.extend(parents.into_iter().map(|(at, children)| (at, self.store.join(children))));
        }
        Ok(nodes.pop().map_or(NodeId::EMPTY, |(_, root)| root))
    }

    fn leaf_in(&mut self, chunk: &Chunk, at: Point) -> NodeId {
        let row = |plane: usize, y| (chunk[plane][at.y as usize + y] >> at.x) as u16;
        self.store.leaf(&Leaf::from_rows(chunk.len(), row).0)
    }

    /// Builds the plane that has this tree's cells, translated by `by`.
    pub fn tree(&mut self, tree: &Quadtree, by: Point) -> NodeResult {
        let (arena, root, level, corner) = tree.parts();
        let offset = PLANE_CORNER - (corner + by);
        let side = 1 << PLANE_LEVEL;
        if root == NodeId::EMPTY || offset.abs().max_element() >= side {
            return Ok(NodeId::EMPTY);
        }
        let mut id = Copier::new(arena, self.store, CellTransform::Identity).copy(root);
        for _ in level..PLANE_LEVEL {
            id = self.store.join([id, NodeId::EMPTY, NodeId::EMPTY, NodeId::EMPTY]);
        }
        let mut around = [NodeId::EMPTY; 4];
        around[2 * usize::from(offset.y < 0) + usize::from(offset.x < 0)] = id;
        self.window(around, PLANE_LEVEL, offset & (side - 1), &mut FxHashMap::default())
    }

    /// Builds the node of `level` at `offset` within the 2×2 nodes `around`, of the same level.
    fn window(
        &mut self,
        around: [NodeId; 4],
        level: u32,
        offset: Point,
        known: &mut FxHashMap<[NodeId; 4], NodeId>,
    ) -> NodeResult {
        if offset == Point::ZERO || around == [NodeId::EMPTY; 4] {
            return Ok(around[0]);
        } else if let Some(&id) = known.get(&around) {
            return Ok(id);
        }
        let id = if level == LEAF_LEVEL {
            let row = |plane: usize, y| {
                let y = y + offset.y as usize;
                let half =
                    |n| self.store.bitmaps(around[y / LEAF_SIDE * 2 + n])[plane][y % LEAF_SIDE];
                ((u32::from(half(1)) << LEAF_SIDE | u32::from(half(0))) >> offset.x) as u16
            };
            let leaf = Leaf::from_rows(self.store.planes, row);
            self.store.leaf(&leaf.0)
        } else {
            let children = around.map(|id| self.store.children(id));
            let child_at = |at: Point| {
                children[(at.y & 2 | at.x >> 1) as usize][((at.y & 1) << 1 | at.x & 1) as usize]
            };
            let first = offset >> (level - 1);
            let rest = offset & ((1 << (level - 1)) - 1);
            self.try_join(|this, n| {
                let around = CHILD_OFFSETS.map(|at| child_at(first + CHILD_OFFSETS[n] + at));
                this.window(around, level - 1, rest, known)
            })?
        };
        known.insert(around, id);
        Ok(id)
    }

    /// Builds the plane that results from blending `over` onto `under`.
    pub fn blend(&mut self, under: NodeId, over: NodeId, blend: Blend) -> NodeResult {
        self.blend_nodes([under, over], blend, &mut FxHashMap::default())
    }

    fn blend_nodes(
        &mut self,
        pair @ [under, over]: [NodeId; 2],
        blend: Blend,
        known: &mut FxHashMap<[NodeId; 2], NodeId>,
    ) -> NodeResult {
        if over == NodeId::EMPTY || under == NodeId::EMPTY {
            return Ok(if over == NodeId::EMPTY || blend == Blend::Erase { under } else { over });
        } else if let Some(&id) = known.get(&pair) {
            return Ok(id);
        }
        let id = if under.is_leaf() {
            let [under, over] = pair.map(|id| self.store.bitmaps(id));
            let taken = occupied(under);
            let covered = occupied(over);
            let leaf = Leaf::from_rows(under.len(), |plane, y| {
                let added = match blend {
                    Blend::Draw => over[plane][y],
                    Blend::Erase => 0,
                    Blend::Invert => over[plane][y] & !taken[y],
                };
                under[plane][y] & !covered[y] | added
            });
            self.store.leaf(&leaf.0)
        } else {
            let [under, over] = pair.map(|id| self.store.children(id));
            self.try_join(|this, n| this.blend_nodes([under[n], over[n]], blend, known))?
        };
        known.insert(pair, id);
        Ok(id)
    }

    /// A copy of the cells of a `plane` that lie in `rect`.
    pub fn excerpt(&self, plane: NodeId, rect: Rect) -> Quadtree {
        Quadtree::of_part(self.store, plane, PLANE_LEVEL, PLANE_CORNER, rect)
    }
}
