//! The main memory that undo and the timeline share.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::Snapshot;
use crate::gpu::Bytes;

/// Counts each snapshot once, for as long as anything holds it.
#[derive(Clone)]
pub(super) struct Budget {
    pub limit: Bytes,
    used: Arc<AtomicU64>,
}

impl Budget {
    pub fn new(limit: Bytes) -> Self {
        Self { limit, used: Arc::default() }
    }

    pub fn hold(&self, snapshot: Snapshot) -> Arc<Held> {
        let bytes = snapshot.cells.bytes() + size_of::<Held>() as u64;
        self.used.fetch_add(bytes, Relaxed);
        Arc::new(Held { snapshot, bytes, used: self.used.clone() })
    }

    pub fn used(&self) -> Bytes {
        Bytes(self.used.load(Relaxed))
    }

    pub fn is_exceeded(&self) -> bool {
        self.used() > self.limit
    }
}

pub(super) struct Held {
    snapshot: Snapshot,
    bytes: u64,
    used: Arc<AtomicU64>,
}

impl Deref for Held {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

impl Drop for Held {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}
