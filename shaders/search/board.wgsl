// The boards that hold a box's cells, and the lists of the tiles that are awake.

struct Batch {
    max_generations: u32,
    // Whether small objects are counted, or else all cells of the ash are listed.
    counts_small_objects: u32,
}

// A soup's first generation.
struct Start {
    soup: u32,
    population: u32,
    // The soup's range of `start_tiles`.
    first_tile: u32,
    end_tile: u32,
}

// One bit plane of one tile.
struct StartTile {
    cells: vec4u,
    plane: i32,
    tile: i32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
@group(0) @binding(1) var<storage, read> starts: array<Start>;
@group(0) @binding(2) var<storage, read> start_tiles: array<StartTile>;

// The bit planes of 32×4 cells. A word is a row, whose lowest bit is the leftmost cell.
alias Tile = array<vec4u, PLANES>;

// Tiles are numbered in reading order.
const COLUMNS: i32 = SIDE / 32;
const ROWS: i32 = SIDE / 4;
const TILES: i32 = COLUMNS * ROWS;

// A box has three boards: its latest even generation, the odd one before that, and the last
// generation that was a multiple of PERIOD.
const EVEN: i32 = 0;
const ODD: i32 = 1;
const EARLIER: i32 = 2;
const BOX_ENTRIES: i32 = 3 * PLANES * TILES;

const MAX_AWAKE: u32 = u32(min(TILES, 512));

// The index in `boards` of this box's first entry.
var<private> first_entry: i32;
// Two lists of tiles. One is being stepped, and the one at `next_list` collects those that wake.
var<workgroup> awake: array<i32, 2u * MAX_AWAKE>;
var<private> next_list: u32;
var<workgroup> next_awake_count: atomic<u32>;
// For each row of tiles, a bit for each tile that is in the next list.
var<workgroup> woken: array<atomic<u32>, ROWS>;
var<workgroup> changed_tiles: atomic<u32>;
var<workgroup> has_repeated: u32;

// The tiles beyond an edge wrap round to those of the opposite edge, whose outer cells are dead.
fn entry_of(board: i32, plane: i32, tile: i32) -> i32 {
    return first_entry + (board * PLANES + plane) * TILES + (tile & (TILES - 1));
}

fn row_of(tile: i32) -> i32 {
    return i32(u32(tile) / u32(COLUMNS)) & (ROWS - 1);
}

fn corner_of(tile: i32) -> vec2i {
    return vec2i(32 * (tile & (COLUMNS - 1)), 4 * row_of(tile));
}

fn tile_of(cell: vec2i) -> i32 {
    return (cell.y >> 2u) * COLUMNS + (cell.x >> 5u);
}

// A mask of one cell in its tile.
fn mask_of(cell: vec2i) -> vec4u {
    return select(vec4u(), vec4u(1u << u32(cell.x & 31)), vec4i(0, 1, 2, 3) == vec4i(cell.y & 3));
}

// A mask of the cells of a tile that lie exactly `inset` cells inside the box's outermost ring.
fn ring(inset: i32, tile: i32) -> vec4u {
    let corner = corner_of(tile);
    let sides = select(0u, 1u << u32(inset), corner.x == 0) | select(0u, 1u << u32(31 - inset), corner.x == SIDE - 32);
    let y = corner.y + vec4i(0, 1, 2, 3);
    return select(vec4u(sides), vec4u(0xffffffffu), (y == vec4i(inset)) | (y == vec4i(SIDE - 1 - inset)));
}

fn population_of(cells: Tile) -> u32 {
    return dot(countOneBits(occupied(cells)), vec4u(1u));
}

// Whether the lowest bit of a cell's state is set.
fn is_set(board: i32, cell: vec2i) -> bool {
    let is_in_box = all(vec2u(cell) < vec2u(u32(SIDE)));
    return is_in_box && any((boards[entry_of(board, 0, tile_of(cell))] & mask_of(cell)) != vec4u());
}

fn is_occupied(cell: vec2i) -> bool {
    let is_in_box = all(vec2u(cell) < vec2u(u32(SIDE)));
    return is_in_box && any((occupied(load_tile(EVEN, tile_of(cell))) & mask_of(cell)) != vec4u());
}

// The occupied cells of a square, in reading order from the lowest bit, with four bits to a row.
fn square_at(corner: vec2i, side: i32) -> u32 {
    var cells = 0u;
    for (var i = 0; i < side * side; i++) {
        cells |= u32(is_occupied(corner + vec2i(i % side, i / side))) << u32(i / side * 4 + i % side);
    }
    return cells;
}

// The first of the `cells` of a square, which are given as `square_at` returns them.
fn first_cell(corner: vec2i, cells: u32) -> vec2i {
    let i = i32(firstTrailingBit(cells));
    return corner + vec2i(i % 4, i / 4);
}

// Clears the live `cells` of a square. Only one lane may do this at a time.
fn erase(corner: vec2i, cells: u32) {
    for (var left = cells; left != 0u; left &= left - 1u) {
        let cell = first_cell(corner, left);
        boards[entry_of(EVEN, 0, tile_of(cell))] &= ~mask_of(cell);
        wake_around(tile_of(cell), mask_of(cell));
    }
    atomicSub(&populations, countOneBits(cells) << 16u);
}

// Marks the tiles of a row that some `changed` cells can reach in two generations. Returns a bit for
// each of the three around `column` that was not marked before.
fn mark_woken(row: i32, column: u32, changed: u32) -> u32 {
    if changed == 0u || u32(row) >= u32(ROWS) {
        return 0u;
    }
    let around = u32((changed & 3u) != 0u) | 2u | (u32(changed >= 1u << 30u) << 2u);
    let tiles = ((around << column) >> 1u) & ((1u << u32(COLUMNS)) - 1u);
    return ((tiles & ~atomicOr(&woken[row], tiles)) << 1u) >> column;
}

// Wakes the tiles that the `changed` cells of `tile` can reach in two generations.
fn wake_around(tile: i32, changed: vec4u) {
    let row = row_of(tile);
    let column = u32(tile & (COLUMNS - 1));
    let upper = changed.x | changed.y;
    let lower = changed.z | changed.w;
    let above = mark_woken(row - 1, column, upper);
    let beside = mark_woken(row, column, upper | lower);
    let below = mark_woken(row + 1, column, lower);
    list_tiles(tile, above | (beside << 3u) | (below << 6u));
}

// Empties the box, and puts a soup in it.
fn place_soup(start: Start, lane: i32) {
    for (var entry = lane; entry < BOX_ENTRIES; entry += LANES) {
        boards[first_entry + entry] = vec4u();
    }
    for (var row = lane; row < ROWS; row += LANES) {
        atomicStore(&woken[row], 0u);
    }
    if lane == 0 {
        atomicStore(&next_awake_count, 0u);
        atomicStore(&changed_tiles, 0u);
    }
    synchronise();
    for (var n = start.first_tile + u32(lane); n < start.end_tile; n += u32(LANES)) {
        let part = start_tiles[n];
        boards[entry_of(EVEN, part.plane, part.tile)] = part.cells;
        boards[entry_of(EARLIER, part.plane, part.tile)] = part.cells;
        wake_around(part.tile, part.cells);
    }
}

// Whether the even board equals the earlier one. The even board then becomes the earlier one.
fn compare_with_earlier(lane: i32) -> bool {
    for (var tile = lane; tile < TILES; tile += LANES) {
        let cells = load_tile(EVEN, tile);
        if any(difference(cells, load_tile(EARLIER, tile)) != vec4u()) {
            store_tile(EARLIER, tile, cells);
            atomicAdd(&changed_tiles, 1u);
        }
    }
    synchronise();
    if lane == 0 {
        has_repeated = u32(atomicExchange(&changed_tiles, 0u) == 0u);
    }
    return workgroupUniformLoad(&has_repeated) != 0u;
}
