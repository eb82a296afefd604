//! A list that is read at random, and has zeros ready beyond its end.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::error::CellsError;
use crate::main_memory::{free_bytes, prefer_huge_pages};

/// A list of more than so many bytes moves to a long stretch of addresses, which take no memory
/// until they are used. So it keeps its huge pages, and each thread waits for its own new ones.
const SMALL: usize = 2 << 20;
const STRETCH: usize = 256 << 20;

pub(super) struct Arena<T> {
    /// The list, and then zeros.
    items: Vec<T>,
    length: usize,
}

impl<T: Pod> Arena<T> {
    pub fn zeroed(length: usize) -> Self {
        Self { items: bytemuck::zeroed_vec(length), length }
    }

    /// Takes in so many `more` of the zeros.
    #[inline]
    pub fn lengthen(&mut self, more: usize) {
        if self.length + more > self.items.len() {
            self.grow(self.length + more).expect("the caller has checked the free memory");
        }
        self.length += more;
    }

    /// Has so many `more` zeros ready, unless the system refuses the memory.
    pub fn reserve(&mut self, more: usize) -> Result<(), CellsError> {
        if self.length + more > self.items.len() { self.grow(self.length + more) } else { Ok(()) }
    }

    /// Gives back those that are still zero.
    pub fn shorten_to(&mut self, length: usize) {
        self.length = length;
    }

    #[cold]
    fn grow(&mut self, least: usize) -> Result<(), CellsError> {
        let bytes = least * size_of::<T>();
        // Some systems count addresses as memory, and there a stretch must not crowd out all else.
        let wants_stretch = (SMALL..STRETCH).contains(&bytes) && free_bytes() > 8 * STRETCH as u64;
        if wants_stretch
            && let Ok(mut items) = bytemuck::try_zeroed_vec(STRETCH.div_ceil(size_of::<T>()))
        {
            prefer_huge_pages(&items);
            items[..self.length].copy_from_slice(self);
            self.items = items;
        } else {
            let length = least + least / 16;
            let more = length - self.items.len();
            // The usual doubling saves copies, but may be refused where a little more is not.
            let reserved =
                self.items.try_reserve(more).or_else(|_| self.items.try_reserve_exact(more));
            reserved.map_err(|_| CellsError::NoRoom { bytes: bytes as u64 })?;
            self.items.resize(length, T::zeroed());
            prefer_huge_pages(&self.items);
        }
        Ok(())
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.lengthen(1);
        self.items[self.length - 1] = item;
    }

    /// Closes the gaps between the items whose places are `kept`.
    pub fn retain(&mut self, kept: impl Fn(usize) -> bool) {
        let mut length = 0;
        for place in (0..self.length).filter(|&place| kept(place)) {
            self.items[length] = self.items[place];
            length += 1;
        }
        self.items[length..self.length].fill(T::zeroed());
        self.length = length;
    }

    pub fn shrink_to_fit(&mut self) {
        self.items.truncate(self.length);
        self.items.shrink_to_fit();
    }
}

impl<T> Deref for Arena<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.length]
    }
}

impl<T> DerefMut for Arena<T> {
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.length]
    }
}
