//! The copies of HashLife's plane that counts, pictures and snapshots are made from.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::heap::Heap;
use crate::cells::{PlaneCopier, Quadtree};
use crate::sync::lock;

/// A copy of the current plane, which is made when it is first asked for.
pub(super) struct LazyCopy {
    copier: Mutex<PlaneCopier>,
    /// The copy, and the time that it took to make.
    tree: OnceLock<(Quadtree, Duration)>,
}

impl LazyCopy {
    pub fn new(copier: PlaneCopier) -> Self {
        Self { copier: copier.into(), tree: OnceLock::new() }
    }

    pub fn of(&self, heap: &Heap) -> &Quadtree {
        let (tree, _) = self.tree.get_or_init(|| {
            let started = Instant::now();
            (lock(&self.copier).copy(&heap.store, heap.root), started.elapsed())
        });
        tree
    }

    pub fn cached(&self) -> Option<&Quadtree> {
        self.tree.get().map(|(tree, _)| tree)
    }

    /// Drops the copy after the plane has changed. Returns the time that it took, if it was made.
    pub fn invalidate(&mut self) -> Option<Duration> {
        self.tree.take().map(|(_, took)| took)
    }

    /// Makes the next copy a whole one. It must be called before a leap or a garbage collection.
    pub fn forget_ids(&mut self) {
        lock(&self.copier).forget();
    }
}
