//! Copies a plane out of a store again and again, at a cost that follows the edits in between.
//!
//! The first copy takes every square. A later one walks the plane beside the one that was copied
//! then. Where the two have the same square, it points into the first copy, and it adds only the rest.

use std::sync::Arc;

use super::copier::Change;
use super::leaf::{Bitmap, LEAF_LEVEL};
use super::nodes::{Id, Memo, Node, NodeArena, PLANE_CORNER, PLANE_LEVEL};
use super::quadtree::{Quadtree, copy_squares};
use super::summary::{Patch, Summaries, Summary, patch_of, summary_of};

/// Every later copy adds the edited squares again, so beyond so many a new whole copy is made.
const MOST_ADDED: usize = 4096;

/// A copy of every square of a plane.
struct WholeCopy {
    /// The plane's id in the store, and in the copy.
    original: Id,
    root: Id,
    squares: Arc<NodeArena>,
    patches: Arc<Vec<Patch>>,
    summaries: Vec<Summary>,
}

#[derive(Default)]
pub(crate) struct PlaneCopier {
    /// Whether only the lowest bit of each state is copied.
    is_for_lowest_bit: bool,
    whole: Option<WholeCopy>,
}

impl PlaneCopier {
    /// One whose copies have only the cells of odd states, as state 1.
    pub fn for_odd_cells() -> Self {
        Self { is_for_lowest_bit: true, whole: None }
    }

    /// Must be called when the store's squares have been given new ids.
    pub fn forget(&mut self) {
        self.whole = None;
    }

    pub fn copy(&mut self, store: &NodeArena, plane: Id) -> Quadtree {
        if let Some(tree) = self.whole.as_ref().and_then(|whole| whole.edited_into(store, plane)) {
            return tree;
        }
        self.forget();
        let change = if self.is_for_lowest_bit { Change::LowestPlane } else { Change::Nothing };
        let (squares, root) = copy_squares(store, change, |copier| copier.copy(plane));
        let Summaries { patches, summaries } = Summaries::new(&squares);
        let squares = Arc::new(squares);
        let patches = Arc::new(patches);
        let summary = summary_of(&squares, &summaries, root);
        let tree = Quadtree::assemble(
            squares.clone(),
            patches.clone(),
            Vec::new(),
            root,
            summary,
            PLANE_CORNER,
        );
        self.whole = Some(WholeCopy { original: plane, root, squares, patches, summaries });
        tree
    }
}

impl WholeCopy {
    /// None if the `plane` differs in too many squares.
    fn edited_into(&self, store: &NodeArena, plane: Id) -> Option<Quadtree> {
        let squares = NodeArena::added_to(self.squares.clone());
        let mut added = Additions { store, whole: self, squares, patches: Vec::new(), visited: 0 };
        let (root, _, summary) = added.square(plane, self.original, self.root, PLANE_LEVEL)?;
        let Additions { squares, patches, .. } = added;
        Some(Quadtree::assemble(
            squares.into(),
            self.patches.clone(),
            patches,
            root,
            summary,
            PLANE_CORNER,
        ))
    }
}

struct Additions<'a> {
    store: &'a NodeArena,
    whole: &'a WholeCopy,
    squares: NodeArena,
    /// One for each node that has been added.
    patches: Vec<Patch>,
    visited: usize,
}

type Copied = (Id, Patch, Summary);

impl Additions<'_> {
    /// Copies the store's square `now`. In its place was `before`, which was copied as `copy`.
    fn square(&mut self, now: Id, before: Id, copy: Id, level: u32) -> Option<Copied> {
        let WholeCopy { squares: older, patches, summaries, .. } = self.whole;
        if now == Id::EMPTY {
            return Some(Copied::default());
        } else if now == before {
            return Some((
                copy,
                patch_of(older, patches, copy),
                summary_of(older, summaries, copy),
            ));
        }
        self.visited += 1;
        if self.visited > MOST_ADDED {
            return None;
        } else if level == LEAF_LEVEL {
            return Some(self.add_leaf(&self.store.bitmaps(now)[..older.planes]));
        }
        let [now, before] = [now, before].map(|node| self.store.quarters(node));
        let copy = older.quarters(copy);
        let mut quarter = |n: usize| self.square(now[n], before[n], copy[n], level - 1);
        let parts = [quarter(0)?, quarter(1)?, quarter(2)?, quarter(3)?];
        Some(self.add_node(parts))
    }

    fn add_leaf(&mut self, bitmaps: &[Bitmap]) -> Copied {
        let patch = Patch::of_leaf(bitmaps);
        if patch.population == 0 {
            return Copied::default();
        }
        let number = self.whole.squares.amount().leaves + self.squares.amount().leaves;
        bitmaps.iter().for_each(|&bitmap| self.squares.bitmaps.push(bytemuck::cast(bitmap)));
        (Id(Id::LEAF | number as u32), patch, Summary::of_leaf(bitmaps))
    }

    fn add_node(&mut self, parts: [Copied; 4]) -> Copied {
        let patch = Patch::of_quarters(parts.map(|part| part.1));
        if patch.population == 0 {
            return Copied::default();
        }
        let number = self.whole.squares.nodes.len() + self.squares.nodes.len();
        self.squares.nodes.push(Node { quarters: parts.map(|part| part.0), memo: Memo::default() });
        self.patches.push(patch);
        (Id(number as u32), patch, Summary::of_quarters(parts.map(|part| part.2)))
    }
}
