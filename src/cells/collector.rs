//! Garbage collection: marking the squares that are needed, and closing the gaps between them.

use super::nodes::{Id, Memo, NodeArena};
use super::store::Store;

/// Which of HashLife's results are needed, beside the roots' own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Keep {
    /// That of every node that is kept.
    Results,
    /// Only those that happen to be kept anyway.
    CellsOnly,
}

/// A bit for each leaf, or for each node.
struct Marks {
    words: Vec<u64>,
    /// The marks before each word, once they are counted.
    before: Vec<u32>,
}

impl Marks {
    /// With the empty square marked.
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

    /// The place that an item has once the unmarked ones are gone.
    fn rank(&self, index: usize) -> u32 {
        self.before[index / 64]
            + (self.words[index / 64] & !(u64::MAX << (index % 64))).count_ones()
    }
}

struct Survivors {
    leaves: Marks,
    nodes: Marks,
}

impl Survivors {
    fn mark(&mut self, squares: &NodeArena, id: Id, keep: Keep) {
        if id.is_leaf() {
            self.leaves.set(id.index());
        } else if !self.nodes.has(id.index()) {
            self.nodes.set(id.index());
            squares.quarters(id).into_iter().for_each(|quarter| self.mark(squares, quarter, keep));
            if keep == Keep::Results {
                self.mark(squares, squares.memo(id).result, keep);
            }
        }
    }

    fn new_id(&self, id: Id) -> Option<Id> {
        let marks = if id.is_leaf() { &self.leaves } else { &self.nodes };
        marks.has(id.index()).then(|| Id(id.0 & Id::LEAF | marks.rank(id.index())))
    }
}

/// Drops all that the `roots`, which are nodes, do not need. They get their new ids.
pub(crate) fn collect(store: &mut Store, roots: &mut [Id], keep: Keep) {
    let mut squares = std::mem::replace(store, Store::new(1)).into_squares();
    let leaves = Marks::new(squares.leaves().len());
    let nodes = Marks::new(squares.nodes.len());
    let mut survivors = Survivors { leaves, nodes };
    for &root in &*roots {
        survivors.mark(&squares, root, keep);
        survivors.mark(&squares, squares.memo(root).result, keep);
    }
    survivors.leaves.count();
    survivors.nodes.count();

    let moved = |id| survivors.new_id(id).expect("it was marked");
    squares.bitmaps.retain(|place| survivors.leaves.has(place / squares.planes));
    squares.nodes.retain(|place| survivors.nodes.has(place));
    for node in squares.nodes.iter_mut() {
        let result = survivors.new_id(node.memo.result);
        node.memo = result.map_or(Memo::default(), |result| Memo { result, ..node.memo });
        node.quarters = node.quarters.map(moved);
    }
    roots.iter_mut().for_each(|root| *root = moved(*root));
    *store = Store::of(squares);
}
