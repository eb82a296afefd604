//! Conway's rule as bitwise operations on any kind of vector.

use std::ops::{BitAnd, BitOr, BitXor};

/// A word or a vector that holds one bit for each of many cells.
pub(in crate::engine) trait Bits:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + BitXor<Output = Self>
{
}

impl<T: Copy + BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T>> Bits for T {}

/// A full adder, which returns the low and the high bit of `a + b + c`.
#[inline(always)]
pub(in crate::engine) fn add<T: Bits>(a: T, b: T, c: T) -> [T; 2] {
    let odd = a ^ b;
    [odd ^ c, (a & b) | (odd & c)]
}

/// The next generation under B3/S23, from the sums of the three rows or of the three columns around
/// each cell. The middle sum includes the `centre`.
///
/// This is the circuit that `conways_life` in `synthesis.rs` builds for the GPU.
#[inline(always)]
pub(in crate::engine) fn life<T: Bits>([before, middle, after]: [[T; 2]; 3], centre: T) -> T {
    let odd = middle[0] ^ before[0] ^ after[0];
    let upper_twos = before[1] ^ middle[1] ^ (middle[0] | odd);
    let carry = before[0] & after[0];
    let odd_twos = after[1] ^ carry ^ upper_twos;
    let ruled_out = (before[1] & upper_twos) | (carry & after[1]) | odd_twos;
    (centre | odd | ruled_out) ^ ruled_out
}
