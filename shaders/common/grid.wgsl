// The layout of cells in a buffer. Every pass that touches a grid's cells includes this file.
//
// A block is 128 cells of one row in a vec4u, interleaved: cell x is bit x / 4 of word x % 4. The
// neighbours of most words are then simply the words beside them, with no shift. The blocks of one
// column are contiguous, top to bottom. Coordinates count from the grid's top-left cell.

const BLOCK: i32 = 128;
const ALL = vec4u(0xffffffffu);

// One horizontal slice of the grid.
struct Band {
    // These fields describe the whole grid. Columns are counted in blocks.
    width: i32,
    height: i32,
    columns: i32,
    planes: i32,
    margin_columns: i32,
    margin_rows: i32,
    band_rows: i32,
    tile_rows: i32,
    // These fields describe this band.
    number: i32,
    first_row: i32,
    end_row: i32,
    // The distance, in blocks, from one plane of a column to the next.
    stride: i32,
}

// A tile is one block wide and `tile_rows` high. This bit of its `flags` is set if either buffer
// may hold a cell that is not dead. It matches `OCCUPIED` in src/engine/gpu/buffers.rs.
const OCCUPIED: u32 = 0x400u;
// This bit is set while the tile is on awake list 0. The next higher bit is for list 1.
const LISTED: u32 = 0x1000u;

struct Tile {
    flags: atomic<u32>,
    // The grid's revision when a cell here last changed.
    changed_at: u32,
}

// A `Tile` without the atomic, for passes that only read.
struct TileView {
    flags: u32,
    changed_at: u32,
}

// Whether a tile changed after revision `seen`. Revisions wrap, which at worst repeats some work.
fn changed_since(tile: TileView, seen: u32) -> bool {
    return i32(tile.changed_at - seen) > 0;
}

fn block_index(band: Band, column: i32, row: i32, plane: i32) -> i32 {
    let strip = (column + band.margin_columns) * band.planes + plane;
    return strip * band.stride + row - band.first_row + band.margin_rows;
}

fn tile_index(band: Band, column: i32, row: i32) -> i32 {
    return row / band.tile_rows * band.columns + column;
}

fn holds_row(band: Band, row: i32) -> bool {
    return row >= band.first_row && row < band.end_row;
}

// These two shifts allow a distance of 32, which WGSL's operators would take as 0.
fn shift_down(words: vec4u, by: vec4u) -> vec4u {
    return (words >> (by / 2u)) >> (by - by / 2u);
}

fn shift_up(words: vec4u, by: vec4u) -> vec4u {
    return (words << (by / 2u)) << (by - by / 2u);
}

// A mask of a block's cells from `first` up to `end`, both of which are clamped to the block.
fn cells_between(first: i32, end: i32) -> vec4u {
    let rounding = vec4u(3u, 2u, 1u, 0u);
    let from_first = shift_up(ALL, (u32(clamp(first, 0, BLOCK)) + rounding) / 4u);
    return from_first & ~shift_up(ALL, (u32(clamp(end, 0, BLOCK)) + rounding) / 4u);
}

// A mask of the cells of a column that lie in the grid. The rest of the last block is margin.
fn cells_in_grid(band: Band, column: i32) -> vec4u {
    return cells_between(0, band.width - column * BLOCK);
}

fn rotate_words(block: vec4u, by: u32) -> vec4u {
    let odd = select(block, block.yzwx, (by & 1u) != 0u);
    return select(odd, odd.zwxy, (by & 2u) != 0u);
}

// The 128 cells that start at cell `x % 128` of `left` and continue into `right`.
fn cells_from(left: vec4u, right: vec4u, x: i32) -> vec4u {
    let offset = u32(x & (BLOCK - 1));
    let bits = (offset + vec4u(0u, 1u, 2u, 3u)) / 4u;
    return shift_down(rotate_words(left, offset), bits)
        | shift_up(rotate_words(right, offset), 32u - bits);
}

// A mask of cell `x % 128` alone.
fn one_cell(x: i32) -> vec4u {
    let word = vec4i(x & 3) == vec4i(0, 1, 2, 3);
    return select(vec4u(), vec4u(1u << u32((x & (BLOCK - 1)) / 4)), word);
}

fn has_any(block: vec4u) -> bool {
    return (block.x | block.y | block.z | block.w) != 0u;
}

fn count_cells(block: vec4u) -> u32 {
    return dot(countOneBits(block), vec4u(1u));
}

// The column that holds cell x, rounding down for margins too.
fn column_of(x: i32) -> i32 {
    return x >> 7u;
}

// Numbers the invocations of a dispatch that `Call::dispatch` laid out, 64 to a workgroup.
fn invocation_number(id: vec3u, workgroups: vec3u) -> i32 {
    return i32(id.y * workgroups.x * 64u + id.x);
}
