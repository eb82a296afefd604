//! The [`Universe`]: cells that can be advanced, counted, captured, edited and looked at.
//!
//! How it holds them is its own affair. Today that is always a grid on the GPU, in `grid`.

mod edit;
mod failure;
mod grid;
mod measures;
mod observer;
mod snapshot;
mod soup;
#[cfg(test)]
pub(crate) mod tests;
mod texels;
mod universe;

pub(crate) use edit::{Edit, Fill, Ink};
pub(crate) use failure::Failure;
pub(crate) use grid::{Engine, Shape, Textbook, life_kernels, tune};
pub(crate) use measures::{Count, Extent, Pace};
pub(crate) use observer::Observer;
pub(crate) use snapshot::Snapshot;
pub(crate) use soup::{Density, Soup, Symmetry, soup_cell};
pub(crate) use texels::{MAX_LEVEL, Texels, Version, ints};
pub use universe::{Universe, UniverseError};
