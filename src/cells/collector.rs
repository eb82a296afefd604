//! Garbage collection for a store: marks the nodes that are needed, then compacts the arena.

use super::nodes::{Memo, NodeArena, NodeId};
use super::store::Store;

/// Which of HashLife's memoised results survive a collection. The roots' own results always do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// The result of every surviving branch.
    Results,
    /// Only the results whose nodes survive for another reason.
    NoExtraNodes,
}

struct MarkBits {
    words: Vec<u64>,
    /// The number of marks before each word, once `count` has run.
    before: Vec<u32>,
}

impl MarkBits {
    /// Bits for `length` nodes, with only the empty node marked.
    fn new(length: usize) -> Self {
        let mut marks = Self { words: vec![0; length.div_ceil(64)], before: Vec::new() };
        marks.set(0);
        marks
    }

    fn has(&self, index: usize) -> bool {
        self.words[index / 64] >> (index % 64) & 1 == 1
    }

    fn set(&mut self, index: usize) {
        self.words[index / 64] |= 1 << (index % 64);
    }

    fn count(&mut self) {
        let running =
            |sum: &mut u32, word: &u64| Some(std::mem::replace(sum, *sum + word.count_ones()));
        self.before = self.words.iter().scan(0, running).collect();
    }

    /// The index that a node has once the unmarked nodes are gone.
    fn rank(&self, index: usize) -> u32 {
        self.before[index / 64]
            + (self.words[index / 64] & !(u64::MAX << (index % 64))).count_ones()
    }
}

struct Survivors {
    leaves: MarkBits,
    branches: MarkBits,
}

impl Survivors {
    fn mark(&mut self, arena: &NodeArena, id: NodeId, keep: Keep) {
        if id.is_leaf() {
            self.leaves.set(id.index());
        } else if !self.branches.has(id.index()) {
            self.branches.set(id.index());
            arena.children(id).into_iter().for_each(|child| self.mark(arena, child, keep));
            if keep == Keep::Results {
                self.mark(arena, arena.memo(id).result, keep);
            }
        }
    }

    fn new_id(&self, id: NodeId) -> Option<NodeId> {
        let marks = if id.is_leaf() { &self.leaves } else { &self.branches };
        marks.has(id.index()).then(|| NodeId(id.0 & NodeId::LEAF | marks.rank(id.index())))
    }
}

/// Drops every node that the `roots`, which must be branches, do not need, and updates their ids.
pub(crate) fn collect(store: &mut Store, roots: &mut [NodeId], keep: Keep) {
    let mut arena = std::mem::replace(store, Store::new(1)).into_arena();
    let mut survivors = Survivors {
        leaves: MarkBits::new(arena.leaves().len()),
        branches: MarkBits::new(arena.branches.len()),
    };
    for &root in &*roots {
        survivors.mark(&arena, root, keep);
        survivors.mark(&arena, arena.memo(root).result, keep);
    }
    survivors.leaves.count();
    survivors.branches.count();

    let moved = |id| survivors.new_id(id).expect("it was marked");
    arena.bitmaps.retain(|index| survivors.leaves.has(index / arena.planes));
    arena.branches.retain(|index| survivors.branches.has(index));
    for branch in arena.branches.iter_mut() {
        let result = survivors.new_id(branch.memo.result);
        branch.memo = result.map_or(Memo::default(), |result| Memo { result, ..branch.memo });
        branch.children = branch.children.map(moved);
    }
    roots.iter_mut().for_each(|root| *root = moved(*root));
    *store = Store::of(arena);
}
