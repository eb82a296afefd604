//! The [`Universe`]: cells that can be advanced, counted, copied, edited and observed, whichever
//! of three engines holds them. The files in this folder are the universe and the types of its
//! interface. The subfolders are:
//!
//! - `gpu/`: the GPU engine, a dense grid stepped by compute shaders.
//! - `cpu/`: the CPU engine, a sparse set of tiles stepped on every core.
//! - `hashlife/`: the HashLife engine, a quadtree that remembers each node's future.
//! - `policy/`: decides which engine holds the cells, and moves them.
//! - `texels/`: the copy of the visible cells that each engine fills for the view.
//! - `circuits/`: rules compiled to Boolean circuits and look-up tables.
//! - `simd/`: the vector code that the CPU engine, HashLife and the search share.
//! - `search/`: runs many small soups or rules at once, without a universe.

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
mod universe_api;

pub(crate) use edit::{Edit, Fill, StampMode};
pub(crate) use error::EngineError;
pub(crate) use gpu::{GpuEngine, KernelShape, TextbookKernel, life_kernels, tune};
pub(crate) use kind::EngineChoice;
pub use kind::EngineKind;
use measures::WorkTime;
pub(crate) use measures::{BackgroundCount, Extent, Extents, Pace};
pub(crate) use observer::Observer;
pub(crate) use policy::Engines;
pub(crate) use search::{
    AtlasGrid, BatchResult, BoxResult, BoxTask, NamedSymmetry, SoupBoxes, SoupCells, SoupSeries,
    SoupSource, SparsePlane,
};
pub(crate) use simd::instruction_set_name;
pub(crate) use snapshot::Snapshot;
pub(crate) use soup::{Density, Soup, SoupSymmetry, hashed, soup_cell};
pub(crate) use texels::{LayerUniform, MAX_UNSCALED_LEVEL, TexelDetail, Texels, Version, to_vec2i};
pub use universe::Universe;
pub use universe_api::UniverseError;
