//! Lock-free access to a store, for HashLife's threads to read it and add to it at the same time.
//!
//! A thread writes a new node into a slot that only it owns, and then publishes the id through the
//! index or a memo. Both use release and acquire, so a thread that knows an id sees the whole node.

use std::array;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use prefetch_index::prefetch_index;
use zerocopy::FromBytes;

use super::index::{NodeIndex, hash_of_branch, hash_of_leaf};
use super::leaf::Bitmap;
use super::nodes::{Memo, NodeArena, NodeCounts, NodeId};

/// The number of free slots that a thread claims at a time. Slots that it does not use stay empty.
const BATCH: usize = 32;

/// The slots of an arena that no thread has claimed yet.
#[repr(align(128))]
struct FreeSlots {
    next: AtomicUsize,
    end: usize,
}

impl FreeSlots {
    /// Claims a new `batch` for a thread if it has fewer than `needed` slots. None if none is left.
    #[inline]
    fn supply(&self, batch: &mut Range<usize>, needed: usize) -> Option<()> {
        if batch.len() < needed {
            let start = self.next.fetch_add(BATCH, Relaxed);
            *batch = Some(start..start + BATCH).filter(|batch| batch.end <= self.end)?;
        }
        Some(())
    }

    fn first(&self) -> usize {
        self.next.load(Relaxed).min(self.end)
    }
}

#[derive(Clone, Copy)]
struct SharedTables<'a> {
    planes: usize,
    bitmaps: &'a [[AtomicU64; 4]],
    /// Each branch as three words: two for the children, and one for the memo.
    branches: &'a [[AtomicU64; 3]],
    leaf_index: &'a NodeIndex,
    branch_index: &'a NodeIndex,
}

pub(crate) struct SharedStore<'a> {
    tables: SharedTables<'a>,
    leaves: FreeSlots,
    branches: FreeSlots,
}

/// One thread's access to a [`SharedStore`]. Methods that add nodes return None once it is full.
pub(crate) struct StoreHandle<'a> {
    tables: SharedTables<'a>,
    store: &'a SharedStore<'a>,
    leaves: Range<usize>,
    branches: Range<usize>,
}

fn atomic<T: bytemuck::Pod, const N: usize>(items: &mut [T]) -> &[[AtomicU64; N]] {
    <[_]>::mut_from_bytes(bytemuck::cast_slice_mut(items)).expect("they are whole, aligned words")
}

#[inline(always)]
fn read<const N: usize>(words: &[AtomicU64]) -> [u64; N] {
    array::from_fn(|n| words[n].load(Relaxed))
}

#[inline(always)]
fn write<const N: usize>(words: &[AtomicU64], values: [u64; N]) {
    words.iter().zip(values).for_each(|(word, value)| word.store(value, Relaxed));
}

impl<'a> SharedStore<'a> {
    /// Shares an arena whose slots beyond the `used` ones are free.
    pub(super) fn new(
        arena: &'a mut NodeArena,
        used: NodeCounts,
        leaf_index: &'a NodeIndex,
        branch_index: &'a NodeIndex,
    ) -> Self {
        let all = arena.counts();
        let planes = arena.planes;
        let bitmaps = atomic(&mut arena.bitmaps);
        let branches = atomic(&mut arena.branches);
        Self {
            tables: SharedTables { planes, bitmaps, branches, leaf_index, branch_index },
            leaves: FreeSlots { next: used.leaves.into(), end: all.leaves },
            branches: FreeSlots { next: used.branches.into(), end: all.branches },
        }
    }

    pub(super) fn counts(&self) -> NodeCounts {
        NodeCounts { leaves: self.leaves.first(), branches: self.branches.first() }
    }

    pub fn handle(&self) -> StoreHandle<'_> {
        StoreHandle { tables: self.tables, store: self, leaves: 0..0, branches: 0..0 }
    }
}

impl StoreHandle<'_> {
    #[inline(always)]
    fn key(&self, branch: u32) -> [u64; 2] {
        read(&self.tables.branches[branch as usize])
    }

    #[inline(always)]
    pub fn children(&self, branch: NodeId) -> [NodeId; 4] {
        bytemuck::cast(self.key(branch.0))
    }

    #[inline(always)]
    pub fn memo(&self, branch: NodeId) -> Memo {
        bytemuck::cast(self.tables.branches[branch.0 as usize][2].load(Acquire))
    }

    #[inline(always)]
    pub fn remember(&self, branch: NodeId, memo: Memo) {
        self.tables.branches[branch.0 as usize][2].store(bytemuck::cast(memo), Release);
    }

    #[inline(always)]
    fn words(&self, leaf: usize, plane: usize) -> &[AtomicU64; 4] {
        &self.tables.bitmaps[leaf * self.tables.planes + plane]
    }

    #[inline(always)]
    pub fn bitmap(&self, leaf: NodeId, plane: usize) -> Bitmap {
        bytemuck::cast(read::<4>(self.words(leaf.index(), plane)))
    }

    /// Finds or adds the leaf with these bitmaps, one for each bit plane.
    #[inline(always)]
    pub fn leaf(&mut self, bitmaps: &[Bitmap]) -> Option<NodeId> {
        let planes =
            || bitmaps.iter().map(|&bitmap| bytemuck::cast::<_, [u64; 4]>(bitmap)).enumerate();
        if planes().all(|(_, words)| words == [0; 4]) {
            return Some(NodeId::EMPTY);
        }
        self.store.leaves.supply(&mut self.leaves, 1)?;
        let new = self.leaves.start;
        planes().for_each(|(plane, words)| write(self.words(new, plane), words));
        let is_match =
            |leaf| planes().all(|(plane, words)| read(self.words(leaf as usize, plane)) == words);
        let number =
            self.tables.leaf_index.find_or_insert(hash_of_leaf(bitmaps), new as u32, is_match);
        if number == new as u32 {
            self.leaves.start += 1;
        } else {
            planes().for_each(|(plane, _)| write(self.words(new, plane), [0; 4]));
        }
        Some(NodeId(NodeId::LEAF | number))
    }

    /// Finds or adds `N` branches, each given by its children. The lookups go in stages, so that
    /// their waits for memory overlap.
    #[inline(always)]
    pub fn join<const N: usize>(&mut self, branches: [[NodeId; 4]; N]) -> Option<[NodeId; N]> {
        let SharedTables { branches: table, branch_index: index, .. } = self.tables;
        let mut hashes = [0; N];
        let mut ids = [NodeId::EMPTY; N];
        for n in 0..N {
            hashes[n] = hash_of_branch(branches[n]);
            index.prefetch(hashes[n]);
        }
        self.store.branches.supply(&mut self.branches, N)?;
        for n in 0..N {
            ids[n] = NodeId(index.guess(hashes[n]));
            prefetch_index(table, ids[n].index());
        }
        for n in 0..N {
            let key = bytemuck::cast(branches[n]);
            if self.key(ids[n].0) != key {
                // The result of a new branch is computed next, which reads its children.
                branches[n].iter().for_each(|child| prefetch_index(table, child.index()));
                ids[n] = self.insert(key, hashes[n]);
            }
        }
        Some(ids)
    }

    #[inline(always)]
    fn insert(&mut self, key: [u64; 2], hash: u32) -> NodeId {
        if key == [0; 2] {
            return NodeId::EMPTY;
        }
        let new = self.branches.start as u32;
        let words = &self.tables.branches[self.branches.start];
        write(words, key);
        let number =
            self.tables.branch_index.find_or_insert(hash, new, |branch| self.key(branch) == key);
        if number == new {
            self.branches.start += 1;
        } else {
            write(words, [0; 2]);
        }
        NodeId(number)
    }
}
