//! Checks that new tiles will fit in main memory before they are allocated.

use super::tile::{TILE, Tile};
use super::tiles::Tiles;
use crate::cells::{CellsError, UNCHECKED_BYTES};
use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::main_memory;

#[derive(Clone, Copy)]
pub(super) struct TileBudget {
    pub max_memory: Option<Bytes>,
    /// The number of bytes that tiles may use before the system is asked again how much is free.
    granted: u64,
}

impl TileBudget {
    pub fn new(max_memory: Option<Bytes>) -> Self {
        let granted = max_memory.map_or(UNCHECKED_BYTES, |max| max.0.min(UNCHECKED_BYTES));
        Self { max_memory, granted }
    }

    /// Checks that `more` tiles fit beside those of the pattern, given that `spare` of them are
    /// already allocated. The error is the memory limit that they would exceed.
    fn reserve(&mut self, tiles: &Tiles, more: u64, spare: u64) -> Result<(), Bytes> {
        let tile_bytes = Tile::bytes(tiles.planes);
        let needed = tiles.count().saturating_add(more).saturating_mul(tile_bytes);
        if needed <= self.granted {
            return Ok(());
        }
        let available =
            main_memory::free_bytes().saturating_add((tiles.count() + spare) * tile_bytes);
        let limit = self.max_memory.map_or(available, |max| max.0.min(available));
        if needed > limit {
            return Err(Bytes(limit));
        }
        self.granted = (needed + UNCHECKED_BYTES).min(limit);
        Ok(())
    }

    /// Fails unless `more` tiles fit beside the pattern's, given `spare` allocated tiles to reuse.
    pub fn check(&mut self, tiles: &Tiles, more: u64, spare: u64) -> Result<(), EngineError> {
        Ok(self.reserve(tiles, more, spare).map_err(|Bytes(bytes)| CellsError::NoRoom { bytes })?)
    }

    /// Fails unless `area` can be filled with cells and then stepped, which takes two copies.
    pub fn check_filled(&mut self, tiles: &Tiles, area: Rect) -> Result<(), EngineError> {
        let both_copies = tiles.keys_over(area).area().saturating_mul(2);
        let present = tiles.within(area).len() as u64;
        self.reserve(tiles, both_copies - present, 0).map_err(|limit| {
            let tile_bytes = Tile::bytes(tiles.planes);
            let needed = Bytes(both_copies.saturating_mul(tile_bytes));
            // A square that does not line up with the tiles overlaps one more along each axis.
            let tiles_a_side = (limit.0 / tile_bytes / 2).isqrt().saturating_sub(1);
            EngineError::TooLarge {
                size: area.size(),
                reason: format!("it needs {needed}, and {limit} can be used"),
                fitting_side: tiles_a_side as i64 * TILE.x,
            }
        })
    }
}
