//! The copies of HashLife's plane that counts, pictures and snapshots are made from.

use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::heap::Heap;
use crate::cells::{PlaneCopier, Quadtree};
use crate::sync::lock;

/// A copy of the plane as it stands, which is made when it is first asked for.
pub(super) struct LazyCopy {
    copier: Mutex<PlaneCopier>,
    /// With the time that it took.
    tree: OnceLock<(Quadtree, Duration)>,
}

impl LazyCopy {
    pub fn new(copier: PlaneCopier) -> Self {
        Self { copier: copier.into(), tree: OnceLock::new() }
    }

    pub fn of(&self, heap: &Heap) -> &Quadtree {
        let copy = || {
            let started = Instant::now();
            (lock(&self.copier).copy(&heap.store, heap.root), started.elapsed())
        };
        &self.tree.get_or_init(copy).0
    }

    pub fn if_made(&self) -> Option<&Quadtree> {
        self.tree.get().map(|(tree, _)| tree)
    }

    /// For when the plane has changed. Returns the time that the copy took, if one was made.
    pub fn outdate(&mut self) -> Option<Duration> {
        self.tree.take().map(|(_, took)| took)
    }

    /// For before a leap or a collection, after which the next copy cannot build on the last.
    pub fn forget_ids(&mut self) {
        lock(&self.copier).forget();
    }
}
