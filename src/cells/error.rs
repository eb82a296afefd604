//! Why work on cells in main memory stops, and the check that comes before memory runs out.

use crate::main_memory;
use crate::progress::Cancelled;

/// So much memory is taken without a check of what is free, which takes longer than filling it.
pub(crate) const UNCHECKED_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum CellsError {
    #[error("the pattern needs over {} MiB, which is more than there is for it", .bytes >> 20)]
    NoRoom { bytes: u64 },
    #[error("{population} cells are too many to list one by one")]
    Vast { population: u128 },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Watches the memory of something that grows.
#[derive(Default)]
pub(crate) struct MemoryCheck {
    checked: u64,
}

impl MemoryCheck {
    /// For something that takes so many bytes already.
    pub fn starting_at(bytes: u64) -> Self {
        Self { checked: bytes }
    }

    /// There must be room for as much again, or the pattern could not be put to any use.
    pub fn check(&mut self, bytes: u64) -> Result<(), CellsError> {
        if bytes >= self.checked + UNCHECKED_BYTES {
            if bytes > main_memory::free_bytes() {
                return Err(CellsError::NoRoom { bytes });
            }
            self.checked = bytes;
        }
        Ok(())
    }
}
