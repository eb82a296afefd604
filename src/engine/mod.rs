//! The [`Universe`]: cells that can be advanced, counted, captured, edited and looked at.
//!
//! How it holds them is its own affair: as a `grid` on the GPU, as tiles in the `cpu` engine or as a
//! quadtree in `hashlife`. The `switcher` moves them from one to another.

mod backend;
mod circuits;
mod cpu;
mod edit;
mod error;
mod gpu;
mod hashlife;
mod kind;
mod measures;
mod observer;
mod policy;
mod search;
mod simd;
mod snapshot;
mod soup;
mod template;
#[cfg(test)]
pub(crate) mod tests;
mod texels;
mod universe;

pub(crate) use edit::{Edit, Fill, StampMode};
pub(crate) use error::EngineError;
pub(crate) use gpu::{GpuEngine, Shape, Textbook, life_kernels, tune};
pub(crate) use kind::{EngineChoice, EngineKind};
use measures::WorkTime;
pub(crate) use measures::{Count, Extent, Extents, Pace};
pub(crate) use observer::Observer;
pub(crate) use policy::Engines;
pub(crate) use search::{
    AtlasGrid, BatchResult, BoxResult, Boxes, NamedSymmetry, SoupSeries, SparsePlane,
};
pub(crate) use simd::instruction_set_name;
pub(crate) use snapshot::Snapshot;
pub(crate) use soup::{Density, Soup, Symmetry, soup_cell};
pub(crate) use texels::{Detail, FULLEST_LEVEL, LayerUniform, Texels, Version, ints};
pub use universe::{Universe, UniverseError};
