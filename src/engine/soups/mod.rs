//! Small soups by the thousand: their recipe, a light plane for one at a time on the CPU, and boxes
//! for many at once on the GPU.

mod boxes;
mod kernel;
mod patchwork;
mod recipe;
#[cfg(test)]
mod tests;

pub(crate) use boxes::{BatchResult, BoxResult, Boxes};
pub(crate) use patchwork::Patchwork;
pub(crate) use recipe::{NamedSymmetry, Recipe};
