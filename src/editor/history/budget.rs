//! The main memory that undo and the timeline share.

use std::ops::Deref;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::Snapshot;
use crate::gpu::Bytes;

/// Counts each snapshot once, for as long as anything holds it.
#[derive(Clone)]
pub(in crate::editor) struct Budget {
    pub limit: Bytes,
    used: Arc<AtomicU64>,
}

impl Budget {
    pub fn new(limit: Bytes) -> Self {
        Self { limit, used: Arc::default() }
    }

    pub fn retain(&self, snapshot: Snapshot) -> Arc<Retained> {
        let bytes = snapshot.cells.bytes() + size_of::<Retained>() as u64;
        self.used.fetch_add(bytes, Relaxed);
        Arc::new(Retained { snapshot, bytes, used: self.used.clone() })
    }

    pub fn used(&self) -> Bytes {
        Bytes(self.used.load(Relaxed))
    }
}

/// A snapshot that counts against a budget.
pub(in crate::editor) struct Retained {
    snapshot: Snapshot,
    pub bytes: u64,
    used: Arc<AtomicU64>,
}

impl Deref for Retained {
    type Target = Snapshot;

    fn deref(&self) -> &Snapshot {
        &self.snapshot
    }
}

impl Drop for Retained {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}
