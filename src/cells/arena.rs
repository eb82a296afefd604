//! A growable array for random access, which keeps zeroed items ready beyond its end.

use std::ops::{Deref, DerefMut};

use bytemuck::Pod;

use super::error::CellsError;
use crate::main_memory::{free_bytes, prefer_huge_pages};

/// An arena of this size moves into `RESERVATION_BYTES` of address space, which take no memory
/// until they are used. It then keeps its huge pages as it grows, and each thread waits only for
/// its own page faults.
const SMALL_BYTES: usize = 2 << 20;
const RESERVATION_BYTES: usize = 256 << 20;

pub(super) struct Arena<T> {
    /// The `length` items in use, followed by zeros.
    items: Vec<T>,
    length: usize,
}

impl<T: Pod> Arena<T> {
    pub fn zeroed(length: usize) -> Self {
        Self { items: bytemuck::zeroed_vec(length), length }
    }

    /// Appends `more` zeroed items.
    #[inline]
    pub fn lengthen(&mut self, more: usize) {
        if self.length + more > self.items.len() {
            self.grow(self.length + more).expect("the caller has checked the free memory");
        }
        self.length += more;
    }

    /// Allocates room for `more` items, unless the system refuses the memory.
    pub fn reserve(&mut self, more: usize) -> Result<(), CellsError> {
        if self.length + more > self.items.len() { self.grow(self.length + more) } else { Ok(()) }
    }

    /// Drops the items from `length` on, which must still be zero.
    pub fn shorten_to(&mut self, length: usize) {
        self.length = length;
    }

    #[cold]
    fn grow(&mut self, min_length: usize) -> Result<(), CellsError> {
        let bytes = min_length * size_of::<T>();
        // Some systems count address space as memory, so a reservation must leave plenty free.
        let wants_reservation = (SMALL_BYTES..RESERVATION_BYTES).contains(&bytes)
            && free_bytes() > 8 * RESERVATION_BYTES as u64;
        if wants_reservation
            && let Ok(mut items) =
                bytemuck::try_zeroed_vec(RESERVATION_BYTES.div_ceil(size_of::<T>()))
        {
            prefer_huge_pages(&items);
            items[..self.length].copy_from_slice(self);
            self.items = items;
        } else {
            let length = min_length + min_length / 16;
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

    /// Keeps the items whose indices `kept` accepts, and closes the gaps between them.
    pub fn retain(&mut self, kept: impl Fn(usize) -> bool) {
        let mut length = 0;
        for index in (0..self.length).filter(|&index| kept(index)) {
            self.items[length] = self.items[index];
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
