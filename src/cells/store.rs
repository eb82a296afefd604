//! The store, which keeps each distinct node once (hash consing), so equal cells have equal ids.

use std::ops::Deref;

use super::error::CellsError;
use super::index::{BYTES_PER_ENTRY, NodeIndex, hash_of_branch, hash_of_leaf};
use super::leaf::{Bitmap, LEAF_LEVEL};
use super::nodes::{Branch, Memo, NodeArena, NodeCounts, NodeId};
use super::shared::SharedStore;

/// Code that adds nodes one at a time watches the free memory, and stops long before it runs out.
const CHECKED: &str = "the caller has checked the free memory";

pub(crate) struct Store {
    arena: NodeArena,
    leaves: NodeIndex,
    branches: NodeIndex,
}

fn is_empty(bitmaps: &[Bitmap]) -> bool {
    bitmaps.iter().all(|bitmap| *bitmap == Bitmap::default())
}

impl Store {
    /// The largest store whose nodes are sure to fit 32-bit ids.
    pub const MAX_BYTES: u64 = 1 << 36;

    /// An empty store for cells whose states have `planes` bits.
    pub fn new(planes: usize) -> Self {
        Self::of(NodeArena::new(planes.max(1)))
    }

    pub(super) fn of(arena: NodeArena) -> Self {
        Self { arena, leaves: NodeIndex::default(), branches: NodeIndex::default() }
    }

    pub(super) fn into_arena(self) -> NodeArena {
        self.arena
    }

    /// An upper bound on the store's memory, until another node is added.
    pub fn bytes(&self) -> u64 {
        self.bytes_of(self.counts())
    }

    /// An upper bound on the memory that these nodes take, with their entries in the index.
    pub fn bytes_of(&self, NodeCounts { leaves, branches }: NodeCounts) -> u64 {
        let leaf = self.planes * size_of::<Bitmap>();
        let branch = size_of::<Branch>();
        (leaves * (leaf + BYTES_PER_ENTRY) + branches * (branch + BYTES_PER_ENTRY)) as u64
    }

    fn reserve_leaves(&mut self, more: usize) -> Result<(), CellsError> {
        let arena = &self.arena;
        let is_used = |leaf: &&[Bitmap]| !is_empty(leaf);
        let hash_of =
            |number| Some(arena.bitmaps(NodeId(number))).filter(is_used).map(hash_of_leaf);
        self.leaves.reserve(arena.counts().leaves, more, hash_of)
    }

    fn reserve_branches(&mut self, more: usize) -> Result<(), CellsError> {
        let arena = &self.arena;
        let is_used = |children: &[NodeId; 4]| *children != [NodeId::EMPTY; 4];
        let hash_of =
            |number| Some(arena.children(NodeId(number))).filter(is_used).map(hash_of_branch);
        self.branches.reserve(arena.branches.len(), more, hash_of)
    }

    /// Finds or adds the leaf with these bitmaps. Bitmaps beyond the store's planes are ignored.
    pub fn leaf(&mut self, bitmaps: &[Bitmap]) -> NodeId {
        let bitmaps = &bitmaps[..self.planes];
        if is_empty(bitmaps) {
            return NodeId::EMPTY;
        }
        self.reserve_leaves(1).expect(CHECKED);
        let new = self.counts().leaves as u32;
        let is_match = |number| self.bitmaps(NodeId(number)) == bitmaps;
        let number = self.leaves.find_or_insert(hash_of_leaf(bitmaps), new, is_match);
        if number == new {
            bitmaps.iter().for_each(|&bitmap| self.arena.bitmaps.push(bytemuck::cast(bitmap)));
        }
        NodeId(NodeId::LEAF | number)
    }

    /// Finds or adds the branch with these children.
    pub fn join(&mut self, children: [NodeId; 4]) -> NodeId {
        if children == [NodeId::EMPTY; 4] {
            return NodeId::EMPTY;
        }
        self.reserve_branches(1).expect(CHECKED);
        let new = self.arena.branches.len() as u32;
        let is_match = |number| self.children(NodeId(number)) == children;
        let number = self.branches.find_or_insert(hash_of_branch(children), new, is_match);
        if number == new {
            self.arena.branches.push(Branch { children, memo: Memo::default() });
        }
        NodeId(number)
    }

    /// Lends the store to `work`, whose threads may add up to `room` nodes between them.
    pub fn share<T>(
        &mut self,
        room: NodeCounts,
        work: impl FnOnce(&SharedStore) -> T,
    ) -> Result<T, CellsError> {
        self.reserve_leaves(room.leaves)?;
        self.reserve_branches(room.branches)?;
        let before = self.counts();
        let arena = &mut self.arena;
        arena.bitmaps.reserve(room.leaves * arena.planes)?;
        arena.branches.reserve(room.branches)?;
        arena.bitmaps.lengthen(room.leaves * arena.planes);
        arena.branches.lengthen(room.branches);
        let shared = SharedStore::new(arena, before, &self.leaves, &self.branches);
        let result = work(&shared);
        let after = shared.counts();
        arena.bitmaps.shorten_to(after.leaves * arena.planes);
        arena.branches.shorten_to(after.branches);
        Ok(result)
    }

    /// Surrounds a branch with empty space, so that it is the centre of a node of `to_level`.
    pub fn padded(&mut self, mut node: NodeId, level: u32, to_level: u32) -> NodeId {
        for _ in level..to_level {
            let [nw, ne, sw, se] = self.children(node);
            let o = NodeId::EMPTY;
            let around = [[o, o, o, nw], [o, o, ne, o], [o, sw, o, o], [se, o, o, o]]
                .map(|children| self.join(children));
            node = self.join(around);
        }
        node
    }

    /// The smallest branch with the same centre and all the cells of `node`, and its level.
    pub fn trimmed(&mut self, node: NodeId, mut level: u32) -> (NodeId, u32) {
        let mut children = self.children(node);
        let is_all_inside = |children: [NodeId; 4]| {
            (0..4).all(|n| {
                let grandchildren = self.children(children[n]);
                (0..4).all(|m| m == 3 - n || grandchildren[m] == NodeId::EMPTY)
            })
        };
        while level > LEAF_LEVEL + 1 && is_all_inside(children) {
            children = self.centre_nodes(children);
            level -= 1;
        }
        (self.join(children), level)
    }
}

impl Deref for Store {
    type Target = NodeArena;

    fn deref(&self) -> &NodeArena {
        &self.arena
    }
}
