//! Errors from work on cells in main memory, and a check that stops it before memory runs out.

use crate::main_memory;
use crate::progress::Cancelled;

/// Up to this much memory is taken unchecked, since asking what is free is slower than filling it.
pub(crate) const UNCHECKED_BYTES: u64 = 16 << 20;

#[derive(Clone, Copy, Debug, thiserror::Error)]
pub(crate) enum CellsError {
    #[error("the pattern needs over {} MiB, which is more than there is for it", .bytes >> 20)]
    NoRoom { bytes: u64 },
    #[error("{population} cells are too many to list one by one")]
    TooManyToList { population: u128 },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Fails unless there is memory for a list of `population` cells, with so many bytes for each.
pub(crate) fn check_room_for_list(population: u128, bytes_each: usize) -> Result<(), CellsError> {
    let bytes = population.saturating_mul(bytes_each as u128).try_into().unwrap_or(u64::MAX);
    MemoryCheck::default().check(bytes).map_err(|_| CellsError::TooManyToList { population })
}

/// Checks a growing structure against the free memory, once for every [`UNCHECKED_BYTES`].
#[derive(Default)]
pub(crate) struct MemoryCheck {
    checked: u64,
}

impl MemoryCheck {
    /// A check for a structure that already takes `bytes`.
    pub fn starting_at(bytes: u64) -> Self {
        Self { checked: bytes }
    }

    /// Fails unless as many `bytes` again are free, without which the pattern could not be used.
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
