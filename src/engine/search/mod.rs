//! Runs small patterns by the thousand, for the soup search and the rule atlas.
//!
//! A [`SoupSeries`] says what each soup starts with. [`SoupBoxes`] runs many soups on the GPU, and
//! a [`SparsePlane`] runs one on the CPU. An [`AtlasGrid`] runs one pattern under many rules.

mod atlas;
mod boxes;
mod kernel;
mod series;
mod sparse_plane;
#[cfg(test)]
mod tests;

pub(crate) use atlas::AtlasGrid;
pub(crate) use boxes::{BatchResult, BoxResult, BoxTask, SoupBoxes, SoupCells};
pub(crate) use series::{NamedSymmetry, SoupSeries, SoupSource};
pub(crate) use sparse_plane::SparsePlane;
