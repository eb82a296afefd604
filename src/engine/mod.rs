//! The [`Universe`]: cells that can be advanced, counted, captured, edited and looked at.
//!
//! How it holds them is its own affair: as a `grid` on the GPU, as tiles in the `cpu` engine or as a
//! quadtree in `hashlife`. The `handover` moves them from one to another.

mod atlas;
mod backend;
mod chaos;
mod circuit;
mod cpu;
mod edit;
mod engines;
mod failure;
mod forecast;
mod gpu_access;
mod grid;
mod handover;
#[cfg(test)]
mod handover_tests;
mod hashlife;
mod kind;
mod measures;
mod memory_share;
mod observer;
mod referee;
mod rule_circuit;
mod snapshot;
mod soup;
mod soups;
mod stages;
mod synthesis;
mod template;
#[cfg(test)]
pub(crate) mod tests;
mod texel_image;
mod texels;
mod universe;
mod vectors;

pub(crate) use atlas::AtlasGrid;
pub(crate) use edit::{Edit, Fill, Ink};
pub(crate) use engines::Engines;
pub(crate) use failure::Failure;
pub(crate) use grid::{GridEngine, Shape, Textbook, life_kernels, tune};
pub(crate) use kind::{EngineChoice, EngineKind};
use measures::WorkTime;
pub(crate) use measures::{Count, Extent, Extents, Pace};
pub(crate) use observer::Observer;
pub(crate) use snapshot::Snapshot;
pub(crate) use soup::{Density, Soup, Symmetry, soup_cell};
pub(crate) use soups::{BatchResult, BoxResult, Boxes, NamedSymmetry, Patchwork, Recipe};
pub(crate) use texels::{Detail, FULLEST_LEVEL, LayerUniform, Texels, Version, ints};
pub use universe::{Universe, UniverseError};
pub(crate) use vectors::instruction_set_name;
