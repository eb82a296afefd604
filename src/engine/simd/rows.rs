//! One bit plane of 32×32 cells in vector registers.
//!
//! Everything here is inlined, so that it is compiled for each instruction set that callers use.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use fearless_simd::prelude::*;
use fearless_simd::{u16x16, u32x16};

use super::life::{add, life};
use super::routine::Register;
use crate::cells::{Bitmap, NodeId, StoreHandle};

/// [`SimdRows`] stored in memory: the even rows, and then the odd rows.
pub(in crate::engine) type SpilledRows = Register<2>;

/// 32×32 bits with a row in each lane. Even and odd rows are in separate vectors, so half of all
/// vertical neighbours need no shuffle.
///
/// Neighbours beyond the edges are wrong, and the error creeps one cell inwards each generation.
#[derive(Clone, Copy)]
pub(in crate::engine) struct SimdRows<S: Simd> {
    pub even: u32x16<S>,
    pub odd: u32x16<S>,
}

#[inline(always)]
fn side_by_side<S: Simd>(simd: S, west: &Bitmap, east: &Bitmap) -> u32x16<S> {
    let west = u16x16::load_array_ref(simd, west);
    let east = u16x16::load_array_ref(simd, east);
    let (upper, lower) = west.interleave(east);
    upper.combine(lower).bitcast()
}

impl<S: Simd> SimdRows<S> {
    #[inline(always)]
    pub fn of_plane(simd: S, store: &StoreHandle, leaves: [NodeId; 4], bit: usize) -> Self {
        let bitmap = |n: usize| store.bitmap(leaves[n], bit);
        let nw = &bitmap(0);
        let ne = &bitmap(1);
        let sw = &bitmap(2);
        let se = &bitmap(3);
        let (even, odd) = side_by_side(simd, nw, ne).deinterleave(side_by_side(simd, sw, se));
        Self { even, odd }
    }

    /// The middle 16×16 cells.
    #[inline(always)]
    pub fn centre(self) -> Bitmap {
        let (top, bottom) = self.even.interleave(self.odd);
        let (upper, lower) = (top.slide::<8>(bottom) >> 8).split();
        upper.narrow(lower).to_array()
    }

    #[inline(always)]
    pub fn load(simd: S, Register([even, odd]): &SpilledRows) -> Self {
        Self { even: u32x16::load_array_ref(simd, even), odd: u32x16::load_array_ref(simd, odd) }
    }

    #[inline(always)]
    pub fn spill(self) -> SpilledRows {
        Register([self.even.to_array(), self.odd.to_array()])
    }

    /// Each cell's western neighbour. `east`, `above` and `below` give the other neighbours.
    #[inline(always)]
    pub fn west(self) -> Self {
        Self { even: self.even << 1, odd: self.odd << 1 }
    }

    #[inline(always)]
    pub fn east(self) -> Self {
        Self { even: self.even >> 1, odd: self.odd >> 1 }
    }

    #[inline(always)]
    pub fn above(self) -> Self {
        Self { even: self.odd.slide::<15>(self.odd), odd: self.even }
    }

    #[inline(always)]
    pub fn below(self) -> Self {
        Self { even: self.odd, odd: self.even.slide::<1>(self.even) }
    }

    /// The next generation under B3/S23.
    #[inline(always)]
    pub fn life(self) -> Self {
        let [low, high] = add(self.west(), self, self.east());
        life([[low.above(), high.above()], [low, high], [low.below(), high.below()]], self)
    }
}

macro_rules! operators {
    ($($name:ident $method:ident),*) => {$(
        impl<S: Simd> $name for SimdRows<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self { even: self.even.$method(other.even), odd: self.odd.$method(other.odd) }
            }
        }
    )*};
}

operators!(BitAnd bitand, BitOr bitor, BitXor bitxor);

impl<S: Simd> Not for SimdRows<S> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { even: !self.even, odd: !self.odd }
    }
}
