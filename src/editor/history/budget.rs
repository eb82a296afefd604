//! Accounting for the main memory that undo and the timeline share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::engine::Snapshot;
use crate::gpu::Bytes;

/// A memory limit, and a total that counts each snapshot once for as long as anything holds it.
pub(in crate::editor) struct HistoryBudget {
    pub limit: Bytes,
    used: Arc<AtomicU64>,
}

impl HistoryBudget {
    pub fn new(limit: Bytes) -> Self {
        Self { limit, used: Arc::default() }
    }

    pub fn fraction(&self, divisor: u64) -> Bytes {
        Bytes(self.limit.0 / divisor)
    }

    pub fn retain(&self, snapshot: Snapshot) -> Arc<RetainedSnapshot> {
        let bytes = snapshot.cells.bytes() + size_of::<RetainedSnapshot>() as u64;
        self.used.fetch_add(bytes, Relaxed);
        Arc::new(RetainedSnapshot { snapshot, bytes, used: self.used.clone() })
    }

    pub fn used(&self) -> Bytes {
        Bytes(self.used.load(Relaxed))
    }
}

/// A snapshot that counts against a budget until it is dropped.
#[derive(derive_more::Deref)]
pub(in crate::editor) struct RetainedSnapshot {
    #[deref]
    snapshot: Snapshot,
    pub bytes: u64,
    used: Arc<AtomicU64>,
}

impl Drop for RetainedSnapshot {
    fn drop(&mut self) {
        self.used.fetch_sub(self.bytes, Relaxed);
    }
}
