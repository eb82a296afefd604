//! Cells in main memory: as chunks, which list them, or as a quadtree, which may stand for far
//! more than any memory could list. A [`Region`] is either.

mod arena;
mod chunk;
mod chunks;
mod collector;
mod copier;
mod error;
mod index;
mod leaf;
mod nodes;
mod plane_copier;
mod quadtree;
mod region;
mod shared;
mod store;
mod summary;
mod tally;
#[cfg(test)]
mod tests;
mod tree_builder;

pub(crate) use chunk::{CHUNK, CHUNK_ROWS, Chunk, Plane, Run, bit_span, chunk_bytes, planes_for};
pub(crate) use chunks::Cells;
pub(crate) use collector::{Keep, collect};
pub(crate) use error::{CellsError, MemoryCheck, UNCHECKED_BYTES};
pub(crate) use index::{THREADS, mix};
pub(crate) use leaf::{Bitmap, LEAF_LEVEL, Leaf};
pub(crate) use nodes::{Amount, Id, Memo, PLANE_CORNER, PLANE_LEVEL, QUARTERS};
pub(crate) use plane_copier::PlaneCopier;
pub(crate) use quadtree::Quadtree;
pub(crate) use region::Region;
pub(crate) use shared::StoreHandle;
pub(crate) use store::Store;
pub(crate) use tally::for_each_sum;
pub(crate) use tree_builder::{Blend, TreeBuilder};
