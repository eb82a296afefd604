//! The hash table that finds a node by its contents. Threads can add to it at the same time.
//!
//! A lookup in a large table mostly waits for memory. So a slot is small, and holds part of the
//! hash beside the node's number: a node is read only if it almost surely matches. Unlike a general
//! hash table, this one lets several lookups wait at once, saving a quarter of HashLife's time.

use std::num::NonZero;
use std::sync::LazyLock;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::thread;

use prefetch_index::prefetch_index;

use super::error::CellsError;
use super::leaf::Bitmap;
use super::nodes::NodeId;
use crate::main_memory::prefer_huge_pages;

/// The most threads that share a store. Each runs the whole leap, so more threads would
/// increasingly repeat each other's work.
pub(crate) static MAX_THREADS: LazyLock<usize> =
    LazyLock::new(|| thread::available_parallelism().map_or(1, NonZero::get).min(8));

/// The table keeps at least this many slots for each entry.
const SLOTS_PER_ENTRY: usize = 2;
/// The most memory that an entry costs, which is just after the table has doubled.
pub(super) const BYTES_PER_ENTRY: usize = 2 * SLOTS_PER_ENTRY * size_of::<u32>();

/// Mixes two words so that each bit of either reaches the top of the result.
#[inline]
pub(crate) fn mix([a, b]: [u64; 2]) -> u64 {
    let product = u128::from(a ^ 0x9e37_79b9_7f4a_7c15) * u128::from(b ^ 0xd1b5_4a32_d192_ed03);
    (product as u64 ^ (product >> 64) as u64).wrapping_mul(0xaef1_7502_108e_f2d9)
}

#[inline]
pub(super) fn hash_of_branch(children: [NodeId; 4]) -> u32 {
    (mix(bytemuck::cast(children)) >> 32) as u32
}

#[inline]
pub(super) fn hash_of_leaf(bitmaps: &[Bitmap]) -> u32 {
    let hash = bitmaps.iter().fold(0, |hash, &bitmap| {
        let [top, bottom]: [[u64; 2]; 2] = bytemuck::cast(bitmap);
        mix([mix(top) ^ hash, mix(bottom)])
    });
    (hash >> 32) as u32
}

/// A hash table with linear probing. Its entries are node numbers, from 1 up.
#[derive(Default)]
pub(super) struct NodeIndex {
    /// Each slot is 0, or has a number in the bits of `mask` and part of its hash in the others.
    slots: Vec<AtomicU32>,
    mask: u32,
}

impl NodeIndex {
    /// Makes room for `more` entries. The existing entries are the numbers below `count` for which
    /// `hash_of` returns a hash.
    #[inline]
    pub fn reserve(
        &mut self,
        count: usize,
        more: usize,
        hash_of: impl Fn(u32) -> Option<u32> + Sync,
    ) -> Result<(), CellsError> {
        let slots = (count + more) * SLOTS_PER_ENTRY;
        if slots > self.slots.len() { self.rebuild(count as u32, slots, hash_of) } else { Ok(()) }
    }

    #[cold]
    fn rebuild(
        &mut self,
        count: u32,
        slots: usize,
        hash_of: impl Fn(u32) -> Option<u32> + Sync,
    ) -> Result<(), CellsError> {
        const PREFETCH_AHEAD: u32 = 16;
        /// The number of entries that is worth starting a thread for.
        const BATCH: u32 = 1 << 17;
        // Free the old table before allocating the new one.
        *self = Self::default();
        self.slots = bytemuck::try_zeroed_vec(slots.next_power_of_two())
            .map_err(|()| CellsError::NoRoom { bytes: (slots * size_of::<u32>()) as u64 })?;
        self.mask = (self.slots.len() - 1) as u32;
        prefer_huge_pages(&self.slots);

        let index = &*self;
        let next = AtomicU32::new(0);
        let fill = || {
            let batches = std::iter::repeat_with(|| next.fetch_add(BATCH, Relaxed));
            for first in batches.take_while(|&first| first < count) {
                for number in first..count.min(first + BATCH) {
                    let ahead = (number + PREFETCH_AHEAD).min(count - 1);
                    hash_of(ahead).inspect(|&hash| index.prefetch(hash));
                    hash_of(number).map(|hash| index.find_or_insert(hash, number, |_| false));
                }
            }
        };
        thread::scope(|scope| {
            for _ in (1..count / BATCH).take(*MAX_THREADS - 1) {
                _ = thread::Builder::new().spawn_scoped(scope, fill);
            }
            fill();
        });
        Ok(())
    }

    /// Starts to fetch the slot for a hash into the cache, without waiting for it.
    #[inline]
    pub fn prefetch(&self, hash: u32) {
        prefetch_index(&self.slots, (hash & self.mask) as usize);
    }

    /// Returns the slot and number of the first matching entry, or else an empty slot and 0.
    #[inline(always)]
    fn probe(&self, hash: u32, is_match: impl Fn(u32) -> bool) -> (&AtomicU32, u32) {
        let mut at = hash;
        loop {
            let slot = &self.slots[(at & self.mask) as usize];
            let entry = slot.load(Acquire);
            if entry == 0 || ((entry ^ hash) & !self.mask == 0 && is_match(entry & self.mask)) {
                return (slot, entry & self.mask);
            }
            at = at.wrapping_add(1);
        }
    }

    /// The first entry whose stored hash bits match, without reading its node. 0 if there is none.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        self.probe(hash, |_| true).1
    }

    /// Returns the matching entry, or else inserts `new`, which other threads can then find.
    #[inline(always)]
    pub fn find_or_insert(&self, hash: u32, new: u32, is_match: impl Fn(u32) -> bool) -> u32 {
        loop {
            let (slot, found) = self.probe(hash, &is_match);
            if found != 0 {
                return found;
            } else if slot.compare_exchange(0, hash & !self.mask | new, Release, Relaxed).is_ok() {
                return new;
            }
        }
    }
}
