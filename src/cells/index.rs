//! The hash table that finds a square by its contents.
//!
//! A lookup in a large table is mostly the wait for memory. So a slot has the hash beside the id,
//! and a square is touched only if it is almost surely the one. General tables do not let several
//! lookups wait at once, which is worth a fifth of HashLife's time.

use super::squares::Id;
use crate::main_memory::prefer_huge_pages;

/// At most five slots in eight are in use.
const LOAD: (usize, usize) = (5, 8);
/// The most that an entry costs: at the moment of doubling, it has slots in both tables.
pub(super) const BYTES_PER_ENTRY: u64 = (3 * size_of::<u64>() * LOAD.1 / LOAD.0) as u64;

/// Mixes two words so that each bit of either reaches the top of the result.
#[inline]
pub(super) fn mix([a, b]: [u64; 2]) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xaef1_7502_108e_f2d9)
}

/// Linear probing from the hash's top bits, so that doubling goes through memory in order.
pub(super) struct Index {
    /// A hash in the high half and an id in the low, or 0.
    slots: Vec<u64>,
    shift: u32,
    /// So many more entries fit.
    room: usize,
}

impl Index {
    pub fn with_room(entries: usize) -> Self {
        let slots = vec![0; (entries * LOAD.1 / LOAD.0 + 64).next_power_of_two()];
        prefer_huge_pages(&slots);
        Self { shift: 64 - slots.len().ilog2(), room: slots.len() / LOAD.1 * LOAD.0, slots }
    }

    /// Has the memory of a lookup fetched, without waiting for it.
    #[inline]
    pub fn prefetch(&self, hash: u64) {
        std::hint::black_box(self.slots[(hash >> self.shift) as usize]);
    }

    /// The entry that `is_it`. If there is none, `new` becomes it.
    #[inline]
    pub fn find_or_insert(&mut self, hash: u64, new: Id, is_it: impl Fn(Id) -> bool) -> Id {
        let mut at = (hash >> self.shift) as usize;
        while self.slots[at] != 0 {
            let slot = self.slots[at];
            if (slot ^ hash) >> 32 == 0 && is_it(Id(slot as u32)) {
                return Id(slot as u32);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
        self.slots[at] = hash >> 32 << 32 | u64::from(new.0);
        self.room -= 1;
        if self.room == 0 {
            self.double();
        }
        new
    }

    /// For an entry that is not there yet.
    pub fn insert(&mut self, hash: u64, id: Id) {
        self.find_or_insert(hash, id, |_| false);
    }

    #[cold]
    fn double(&mut self) {
        let old = std::mem::replace(self, Self::with_room(self.slots.len() / LOAD.1 * LOAD.0));
        for slot in old.slots.into_iter().filter(|&slot| slot != 0) {
            self.insert(slot, Id(slot as u32));
        }
    }
}
