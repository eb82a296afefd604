//! Small soups by the thousand: their recipe, a light plane for one at a time on the CPU, and boxes
//! for many at once on the GPU.

mod atlas;
mod boxes;
mod kernel;
mod recipe;
mod sparse_plane;
#[cfg(test)]
mod tests;

pub(crate) use atlas::AtlasGrid;
pub(crate) use boxes::{BatchResult, BoxResult, Boxes};
pub(crate) use recipe::{NamedSymmetry, SoupSeries};
pub(crate) use sparse_plane::SparsePlane;
