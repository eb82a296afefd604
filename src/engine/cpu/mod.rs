//! The CPU engine: cells as a sparse set of tiles in main memory, stepped with vector instructions
//! on every core.

mod budget;
mod buffer;
mod edit;
mod kernel;
mod paint;
mod plan;
mod read;
mod schedule;
mod step;
#[cfg(test)]
mod tests;
mod tile;
mod tiles;
mod universe;

pub(super) use paint::paint;
pub(super) use read::read;
pub(super) use tiles::Tiles;
pub(super) use universe::CpuUniverse;
