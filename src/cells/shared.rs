//! A store while HashLife's threads read it and add to it, with no locks.
//!
//! A square is written in a place that only one thread has, and then published, by the index or by
//! a memo. Both release and acquire, so whoever knows an id sees its square whole.

use std::array;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use prefetch_index::prefetch_index;
use zerocopy::FromBytes;

use super::index::{Index, hash_of_leaf, hash_of_node};
use super::leaf::Bitmap;
use super::nodes::{Amount, Id, Memo, NodeArena};

/// A thread takes so many free places at a time. Those that it does not use stay empty.
const LOT: usize = 32;

/// The places that no thread has yet.
#[repr(align(128))]
struct FreePlaces {
    next: AtomicUsize,
    end: usize,
}

impl FreePlaces {
    /// Makes sure that a thread's `lot` has so many places. None if there are no more.
    #[inline]
    fn supply(&self, lot: &mut Range<usize>, places: usize) -> Option<()> {
        if lot.len() < places {
            let start = self.next.fetch_add(LOT, Relaxed);
            *lot = Some(start..start + LOT).filter(|lot| lot.end <= self.end)?;
        }
        Some(())
    }

    fn first(&self) -> usize {
        self.next.load(Relaxed).min(self.end)
    }
}

#[derive(Clone, Copy)]
struct Tables<'a> {
    planes: usize,
    bitmaps: &'a [[AtomicU64; 4]],
    /// Two words of quarters, and the memo.
    nodes: &'a [[AtomicU64; 3]],
    leaf_index: &'a Index,
    node_index: &'a Index,
}

pub(crate) struct SharedStore<'a> {
    tables: Tables<'a>,
    leaves: FreePlaces,
    nodes: FreePlaces,
}

/// One thread's way into a [`SharedStore`]. What adds squares returns None once there is no room.
pub(crate) struct StoreHandle<'a> {
    tables: Tables<'a>,
    store: &'a SharedStore<'a>,
    leaves: Range<usize>,
    nodes: Range<usize>,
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
    /// The squares beyond those that are `used` are free.
    pub(super) fn new(
        squares: &'a mut NodeArena,
        used: Amount,
        leaf_index: &'a Index,
        node_index: &'a Index,
    ) -> Self {
        let all = squares.amount();
        let planes = squares.planes;
        let bitmaps = atomic(&mut squares.bitmaps);
        let nodes = atomic(&mut squares.nodes);
        Self {
            tables: Tables { planes, bitmaps, nodes, leaf_index, node_index },
            leaves: FreePlaces { next: used.leaves.into(), end: all.leaves },
            nodes: FreePlaces { next: used.nodes.into(), end: all.nodes },
        }
    }

    pub(super) fn amount(&self) -> Amount {
        Amount { leaves: self.leaves.first(), nodes: self.nodes.first() }
    }

    pub fn handle(&self) -> StoreHandle<'_> {
        StoreHandle { tables: self.tables, store: self, leaves: 0..0, nodes: 0..0 }
    }
}

impl StoreHandle<'_> {
    #[inline(always)]
    fn key(&self, node: u32) -> [u64; 2] {
        read(&self.tables.nodes[node as usize])
    }

    #[inline(always)]
    pub fn quarters(&self, node: Id) -> [Id; 4] {
        bytemuck::cast(self.key(node.0))
    }

    #[inline(always)]
    pub fn memo(&self, node: Id) -> Memo {
        bytemuck::cast(self.tables.nodes[node.0 as usize][2].load(Acquire))
    }

    #[inline(always)]
    pub fn remember(&self, node: Id, memo: Memo) {
        self.tables.nodes[node.0 as usize][2].store(bytemuck::cast(memo), Release);
    }

    #[inline(always)]
    fn words(&self, leaf: usize, plane: usize) -> &[AtomicU64; 4] {
        &self.tables.bitmaps[leaf * self.tables.planes + plane]
    }

    #[inline(always)]
    pub fn bitmap(&self, leaf: Id, plane: usize) -> Bitmap {
        bytemuck::cast(read::<4>(self.words(leaf.index(), plane)))
    }

    /// The leaf with a bitmap for each plane.
    #[inline(always)]
    pub fn leaf(&mut self, bitmaps: &[Bitmap]) -> Option<Id> {
        let planes =
            || bitmaps.iter().map(|&bitmap| bytemuck::cast::<_, [u64; 4]>(bitmap)).enumerate();
        if planes().all(|(_, words)| words == [0; 4]) {
            return Some(Id::EMPTY);
        }
        self.store.leaves.supply(&mut self.leaves, 1)?;
        let new = self.leaves.start;
        planes().for_each(|(plane, words)| write(self.words(new, plane), words));
        let is_it =
            |leaf| planes().all(|(plane, words)| read(self.words(leaf as usize, plane)) == words);
        let number =
            self.tables.leaf_index.find_or_insert(hash_of_leaf(bitmaps), new as u32, is_it);
        if number == new as u32 {
            self.leaves.start += 1;
        } else {
            planes().for_each(|(plane, _)| write(self.words(new, plane), [0; 4]));
        }
        Some(Id(Id::LEAF | number))
    }

    /// The nodes with these quarters. They are looked up in stages, so that their waits for memory overlap.
    #[inline(always)]
    pub fn join<const N: usize>(&mut self, nodes: [[Id; 4]; N]) -> Option<[Id; N]> {
        let Tables { nodes: table, node_index: index, .. } = self.tables;
        let mut hashes = [0; N];
        let mut ids = [Id::EMPTY; N];
        for n in 0..N {
            hashes[n] = hash_of_node(nodes[n]);
            index.prefetch(hashes[n]);
        }
        self.store.nodes.supply(&mut self.nodes, N)?;
        for n in 0..N {
            ids[n] = Id(index.guess(hashes[n]));
            prefetch_index(table, ids[n].index());
        }
        for n in 0..N {
            let key = bytemuck::cast(nodes[n]);
            if self.key(ids[n].0) != key {
                // A node that is new will be worked out next, from its quarters.
                nodes[n].iter().for_each(|quarter| prefetch_index(table, quarter.index()));
                ids[n] = self.insert(key, hashes[n]);
            }
        }
        Some(ids)
    }

    #[inline(always)]
    fn insert(&mut self, key: [u64; 2], hash: u32) -> Id {
        if key == [0; 2] {
            return Id::EMPTY;
        }
        let new = self.nodes.start as u32;
        let words = &self.tables.nodes[self.nodes.start];
        write(words, key);
        let number = self.tables.node_index.find_or_insert(hash, new, |node| self.key(node) == key);
        if number == new {
            self.nodes.start += 1;
        } else {
            write(words, [0; 2]);
        }
        Id(number)
    }
}
