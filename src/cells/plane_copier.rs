//! Copies the plane out of a store repeatedly, at a cost in proportion to the edits in between.
//!
//! The first copy takes every node. A later copy compares the plane with the one copied then. Where
//! the two share a node, it points into the first copy, so it adds only the nodes that differ.

use std::sync::Arc;

use super::copier::CellTransform;
use super::leaf::{Bitmap, LEAF_LEVEL};
use super::nodes::{Branch, Memo, NodeArena, NodeId, PLANE_CORNER, PLANE_LEVEL};
use super::quadtree::{Quadtree, TreeData, copy_nodes};
use super::summary::{NodeDigest, NodeSummary, digest_of, summary_of};

/// Every later copy adds the edited nodes again, so beyond this many a new whole copy is made.
const MAX_ADDED_NODES: usize = 4096;

struct WholeCopy {
    /// The plane's id in the store.
    original: NodeId,
    /// The plane's id in `arena`.
    root: NodeId,
    arena: Arc<NodeArena>,
    digests: Arc<Vec<NodeDigest>>,
    summaries: Vec<NodeSummary>,
}

#[derive(Default)]
pub(crate) struct PlaneCopier {
    is_lowest_plane_only: bool,
    whole: Option<WholeCopy>,
}

impl PlaneCopier {
    /// A copier that keeps only the cells with odd states, as state 1.
    pub fn for_odd_cells() -> Self {
        Self { is_lowest_plane_only: true, whole: None }
    }

    /// Forgets the last whole copy. It must be called when the store's nodes get new ids.
    pub fn forget(&mut self) {
        self.whole = None;
    }

    pub fn copy(&mut self, store: &NodeArena, plane: NodeId) -> Quadtree {
        if let Some(tree) = self.whole.as_ref().and_then(|whole| whole.with_edits(store, plane)) {
            return tree;
        }
        self.forget();
        let transform = if self.is_lowest_plane_only {
            CellTransform::LowestPlane
        } else {
            CellTransform::Identity
        };
        let (data, summaries) = copy_nodes(store, transform, |copier| copier.copy(plane));
        let TreeData { arena, digests, root, .. } = data.clone();
        self.whole = Some(WholeCopy { original: plane, root, arena, digests, summaries });
        Quadtree::from_data(data, PLANE_CORNER)
    }
}

impl WholeCopy {
    /// Copies `plane` as additions to this copy. None if the two differ in too many nodes.
    fn with_edits(&self, store: &NodeArena, plane: NodeId) -> Option<Quadtree> {
        let arena = NodeArena::added_to(self.arena.clone());
        let mut added = Additions { store, whole: self, arena, digests: Vec::new(), visited: 0 };
        let root = added.copy_node(plane, self.original, self.root, PLANE_LEVEL)?;
        let data = TreeData {
            arena: added.arena.into(),
            digests: self.digests.clone(),
            added_digests: added.digests,
            root: root.id,
            summary: root.summary,
        };
        Some(Quadtree::from_data(data, PLANE_CORNER))
    }
}

struct Additions<'a> {
    store: &'a NodeArena,
    whole: &'a WholeCopy,
    arena: NodeArena,
    digests: Vec<NodeDigest>,
    visited: usize,
}

#[derive(Clone, Copy, Default)]
struct CopiedNode {
    id: NodeId,
    digest: NodeDigest,
    summary: NodeSummary,
}

impl Additions<'_> {
    /// Copies the store's node `now`. In its place was `before`, which was copied as `copy`.
    fn copy_node(
        &mut self,
        now: NodeId,
        before: NodeId,
        copy: NodeId,
        level: u32,
    ) -> Option<CopiedNode> {
        let WholeCopy { arena: older, digests, summaries, .. } = self.whole;
        if now == NodeId::EMPTY {
            return Some(CopiedNode::default());
        } else if now == before {
            let digest = digest_of(older, digests, copy);
            let summary = summary_of(older, summaries, copy);
            return Some(CopiedNode { id: copy, digest, summary });
        }
        self.visited += 1;
        if self.visited > MAX_ADDED_NODES {
            return None;
        } else if level == LEAF_LEVEL {
            return Some(self.add_leaf(&self.store.bitmaps(now)[..older.planes]));
        }
        let [now, before] = [now, before].map(|branch| self.store.children(branch));
        let copy = older.children(copy);
        let mut child = |n: usize| self.copy_node(now[n], before[n], copy[n], level - 1);
        let children = [child(0)?, child(1)?, child(2)?, child(3)?];
        Some(self.add_branch(children))
    }

    fn add_leaf(&mut self, bitmaps: &[Bitmap]) -> CopiedNode {
        let digest = NodeDigest::of_leaf(bitmaps);
        if digest.population == 0 {
            return CopiedNode::default();
        }
        let number = self.whole.arena.counts().leaves + self.arena.counts().leaves;
        bitmaps.iter().for_each(|&bitmap| self.arena.bitmaps.push(bytemuck::cast(bitmap)));
        let summary = NodeSummary::of_leaf(bitmaps);
        CopiedNode { id: NodeId(NodeId::LEAF | number as u32), digest, summary }
    }

    fn add_branch(&mut self, children: [CopiedNode; 4]) -> CopiedNode {
        let digest = NodeDigest::of_children(children.map(|child| child.digest));
        if digest.population == 0 {
            return CopiedNode::default();
        }
        let number = self.whole.arena.branches.len() + self.arena.branches.len();
        let ids = children.map(|child| child.id);
        self.arena.branches.push(Branch { children: ids, memo: Memo::default() });
        self.digests.push(digest);
        let summary = NodeSummary::of_children(children.map(|child| child.summary));
        CopiedNode { id: NodeId(number as u32), digest, summary }
    }
}
