//! Where each cell of a grid lies in memory. `shaders/common/grid.wgsl` describes the blocks.

use std::ops::Range;

use crate::engine::EngineError;
use crate::geometry::{Point, Rect};
use crate::gpu::{Bytes, GpuMemoryLimits, mirror};
use crate::pattern::{MAX_AREA, MAX_SIDE, is_too_large};

/// The number of cells in a block.
pub(super) const BLOCK: i64 = 128;
pub(super) const BLOCK_BYTES: u64 = 16;
/// The tile lists of each band: awake tiles and rim tiles, for this step and for the next.
pub(super) const LISTS: u64 = 4;
/// The bytes of one tile's entries on the lists. No other data of a tile but its cells is larger,
/// so this is what is checked against the limit on a buffer's size.
const LIST_BYTES: u64 = LISTS * size_of::<u32>() as u64;
/// The bytes that a tile takes besides its cells.
const TILE_BYTES: u64 = (size_of::<GpuTile>() + size_of::<GpuTileTally>()) as u64 + LIST_BYTES;

mirror! {
    pub(super) struct GpuTile as Tile {
        pub flags: u32,
        changed_at: u32,
    }

    pub(super) struct GpuTileTally as Tally {
        population: u32,
        columns: u32,
        rows: u32,
    }
}

/// The properties that a stepper requires of a grid, whatever its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct TileSpec {
    pub planes: u32,
    pub tile_rows: u32,
    /// The width, in cells, of the border that must be readable on every side of a band.
    pub margin: u32,
}

impl TileSpec {
    fn margin_columns(self) -> u32 {
        self.margin / BLOCK as u32 + 1
    }
}

/// The way in which a grid is cut into bands and tiles.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Layout {
    pub area: Rect,
    pub spec: TileSpec,
    /// The height of a band, which is a multiple of a tile's. The last band may use fewer rows.
    pub band_rows: u32,
}

mirror! {
    pub(super) struct BandUniform as Band {
        width: u32,
        height: u32,
        columns: u32,
        planes: u32,
        margin_columns: u32,
        margin_rows: u32,
        band_rows: u32,
        tile_rows: u32,
        number: u32,
        first_row: u32,
        end_row: u32,
        stride: u32,
    }
}

impl Layout {
    /// Cuts `area` into the fewest equal bands that fit the limits. The error says what would fit.
    pub fn new(
        area: Rect,
        spec: TileSpec,
        limits: GpuMemoryLimits,
        memory: Bytes,
    ) -> Result<Self, EngineError> {
        let fitting = |area| Self::plan(area, spec, limits).filter(|plan| plan.bytes() <= memory);
        fitting(area).ok_or_else(|| {
            let square = |side: i64| Rect::centred(Point::splat(side));
            let sides: Vec<i64> = (1..=MAX_SIDE / BLOCK).map(|n| n * BLOCK).collect();
            let fitting_side =
                sides.partition_point(|&side| fitting(square(side)).is_some()) as i64 * BLOCK;
            let reason = match Self::plan(area, spec, limits) {
                Some(plan) => format!("it needs {}, and {memory} can be used", plan.bytes()),
                None if is_too_large(area) => {
                    format!("the limits are {MAX_SIDE} cells a side and {MAX_AREA} in all")
                }
                None => "it is beyond this adapter's limits".into(),
            };
            EngineError::TooLarge { size: area.size(), reason, fitting_side }
        })
    }

    fn plan(area: Rect, spec: TileSpec, limits: GpuMemoryLimits) -> Option<Self> {
        if is_too_large(area) {
            return None;
        }
        let thinnest = Self { area, spec, band_rows: spec.tile_rows };
        let rows_that_fit = (limits.band.0 / thinnest.row_bytes()) as u32;
        let most_down = (rows_that_fit.saturating_sub(2 * spec.margin) / spec.tile_rows).max(1);
        let tiles_down = thinnest.bands() as u32;
        let bands = tiles_down.div_ceil(most_down);
        let band_rows = tiles_down.div_ceil(bands) * spec.tile_rows;
        let layout = Self { band_rows, ..thinnest };
        let largest = layout.band_bytes().max(layout.list_capacity() * LIST_BYTES);
        (largest <= limits.buffer.0).then_some(layout)
    }

    pub fn columns(&self) -> u32 {
        (self.area.width as u32).div_ceil(BLOCK as u32)
    }

    pub fn bands(&self) -> usize {
        (self.area.height as u32).div_ceil(self.band_rows) as usize
    }

    /// A band's rows, counted from the grid's top.
    pub fn rows(&self, band: usize) -> Range<u32> {
        let first = band as u32 * self.band_rows;
        first..(first + self.band_rows).min(self.area.height as u32)
    }

    pub fn band_area(&self, band: usize) -> Rect {
        let rows = self.rows(band);
        Rect { y: self.area.y + i64::from(rows.start), height: rows.len() as i64, ..self.area }
    }

    /// The numbers of the tiles that hold these rows.
    pub fn tiles_of(&self, rows: Range<u32>) -> Range<u32> {
        let tile_rows = self.spec.tile_rows;
        rows.start / tile_rows * self.columns()..rows.end.div_ceil(tile_rows) * self.columns()
    }

    pub fn tiles(&self) -> u64 {
        self.tiles_of(0..self.area.height as u32).end.into()
    }

    /// The number of tiles that the grid would have if its last band were as high as the others.
    pub fn list_capacity(&self) -> u64 {
        self.bands() as u64 * self.tiles_of(0..self.band_rows).len() as u64
    }

    /// The number of rows in a band's buffer, including both margins.
    fn stride(&self) -> u32 {
        self.band_rows + 2 * self.spec.margin
    }

    fn row_bytes(&self) -> u64 {
        u64::from((self.columns() + 2 * self.spec.margin_columns()) * self.spec.planes)
            * BLOCK_BYTES
    }

    pub fn band_bytes(&self) -> u64 {
        self.row_bytes() * u64::from(self.stride())
    }

    /// The total memory that the grid takes on the GPU.
    pub fn bytes(&self) -> Bytes {
        Bytes(2 * self.band_bytes() * self.bands() as u64 + self.list_capacity() * TILE_BYTES)
    }

    pub fn uniform(&self, band: usize) -> BandUniform {
        let rows = self.rows(band);
        BandUniform {
            width: self.area.width as u32,
            height: self.area.height as u32,
            columns: self.columns(),
            planes: self.spec.planes,
            margin_columns: self.spec.margin_columns(),
            margin_rows: self.spec.margin,
            band_rows: self.band_rows,
            tile_rows: self.spec.tile_rows,
            number: band as u32,
            first_row: rows.start,
            end_row: rows.end,
            stride: self.stride(),
        }
    }
}
