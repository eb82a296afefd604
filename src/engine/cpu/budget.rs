//! How many tiles there is memory for.

use super::tile::{TILE, Tile};
use super::tiles::Tiles;
use crate::cells::{CellsError, UNCHECKED_BYTES};
use crate::engine::EngineError;
use crate::geometry::Rect;
use crate::gpu::Bytes;
use crate::main_memory;

#[derive(Clone, Copy)]
pub(super) struct Budget {
    pub max_memory: Option<Bytes>,
    /// So many bytes may be used before the system is asked again what is free.
    granted: u64,
}

impl Budget {
    pub fn new(max_memory: Option<Bytes>) -> Self {
        let granted = max_memory.map_or(UNCHECKED_BYTES, |most| most.0.min(UNCHECKED_BYTES));
        Self { max_memory, granted }
    }

    /// Makes sure that there is room for so many `more` tiles beside the pattern's own. So many
    /// `spare` ones are allocated already. The error holds the bytes that there are.
    fn reserve(&mut self, tiles: &Tiles, more: u64, spare: u64) -> Result<(), Bytes> {
        let tile_bytes = Tile::bytes(tiles.planes);
        let needed = tiles.count().saturating_add(more).saturating_mul(tile_bytes);
        if needed <= self.granted {
            return Ok(());
        }
        let available =
            main_memory::free_bytes().saturating_add((tiles.count() + spare) * tile_bytes);
        let limit = self.max_memory.map_or(available, |most| most.0.min(available));
        if needed > limit {
            return Err(Bytes(limit));
        }
        self.granted = (needed + UNCHECKED_BYTES).min(limit);
        Ok(())
    }

    /// Refuses so many `more` tiles if they would not fit, given so many `spare` ones to reuse.
    pub fn check(&mut self, tiles: &Tiles, more: u64, spare: u64) -> Result<(), EngineError> {
        Ok(self.reserve(tiles, more, spare).map_err(|Bytes(bytes)| CellsError::NoRoom { bytes })?)
    }

    /// Refuses an area that could not be filled with cells and then stepped, which takes two copies.
    pub fn check_filled(&mut self, tiles: &Tiles, area: Rect) -> Result<(), EngineError> {
        let both_copies = tiles.keys_over(area).area().saturating_mul(2);
        let present = tiles.within(area).len() as u64;
        self.reserve(tiles, both_copies - present, 0).map_err(|limit| {
            let tile_bytes = Tile::bytes(tiles.planes);
            let needed = Bytes(both_copies.saturating_mul(tile_bytes));
            // A square that does not line up with the tiles meets one more each way.
            let tiles_a_side = (limit.0 / tile_bytes / 2).isqrt().saturating_sub(1);
            EngineError::TooLarge {
                size: area.size(),
                reason: format!("it needs {needed}, and {limit} can be used"),
                fitting_side: tiles_a_side as i64 * TILE.x,
            }
        })
    }
}
