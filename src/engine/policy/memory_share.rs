//! One limit on the memory of several universes, such as the tabs and the exports of a window.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// One universe's bytes within a shared total. A clone is for another universe, and starts at 0.
#[derive(Default)]
pub(super) struct MemoryShare {
    total: Arc<AtomicU64>,
    own: u64,
}

impl MemoryShare {
    pub fn record_memory_use(&mut self, bytes: u64) {
        self.total.fetch_add(bytes.wrapping_sub(self.own), Relaxed);
        self.own = bytes;
    }

    pub fn held_by_others(&self) -> u64 {
        self.total.load(Relaxed) - self.own
    }
}

impl Clone for MemoryShare {
    fn clone(&self) -> Self {
        Self { total: self.total.clone(), own: 0 }
    }
}

impl Drop for MemoryShare {
    fn drop(&mut self) {
        self.record_memory_use(0);
    }
}
