//! Cells in main memory, in two forms: bit-packed chunks, which list every cell, and a quadtree,
//! which can describe far more cells than any memory could list. A [`Region`] holds either form.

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
mod silhouette;
mod store;
mod summary;
mod sums;
#[cfg(test)]
mod tests;
mod tree_builder;

pub(crate) use chunk::{
    CHUNK, CHUNK_ROWS, CellRun, Chunk, ChunkPlane, bit_span, chunk_bytes, planes_for, set_state_at,
    state_at,
};
pub(crate) use chunks::Cells;
pub(crate) use collector::{Keep, collect};
pub(crate) use error::{CellsError, MemoryCheck, UNCHECKED_BYTES, check_room_for_list};
pub(crate) use index::{MAX_THREADS, mix};
pub(crate) use leaf::{Bitmap, LEAF_LEVEL, Leaf, set_bits};
pub(crate) use nodes::{CHILD_OFFSETS, Memo, NodeCounts, NodeId, PLANE_CORNER, PLANE_LEVEL};
pub(crate) use plane_copier::PlaneCopier;
pub(crate) use quadtree::Quadtree;
pub(crate) use region::Region;
pub(crate) use shared::StoreHandle;
pub(crate) use silhouette::Silhouette;
pub(crate) use store::Store;
pub(crate) use sums::for_each_sum;
pub(crate) use tree_builder::{Blend, TreeBuilder};
