// Finds the population and the bounding box, for the GPU engine. Only changed tiles are read again.

// The invocations in a workgroup, which share the rows of one tile.
const LANES: i32 = 64;

// The population and the bounding box of one tile.
struct Tally {
    population: u32,
    // The first and last column and row within the tile, the last in the high half.
    columns: u32,
    rows: u32,
}

// The part of a tile's tally that one lane finds. `columns` is the bitwise OR of the lane's rows.
struct Share {
    columns: vec4u,
    population: u32,
    first_row: u32,
    last_row: u32,
}

// The tiles of one dispatch.
struct Batch {
    first: i32,
    count: i32,
    // The revision that `tallies` describe.
    counted_at: u32,
    // The number of planes to read, from the lowest.
    planes: i32,
}

// Minima are kept inverted, so that a buffer of zeros is the empty total.
struct Total {
    population_low: atomic<u32>,
    population_high: atomic<u32>,
    inverted_left: atomic<u32>,
    inverted_top: atomic<u32>,
    right: atomic<u32>,
    bottom: atomic<u32>,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> batch: Batch;
@group(0) @binding(2) var<storage, read> cells: array<vec4u>;
@group(0) @binding(3) var<storage, read> tiles: array<TileView>;
@group(0) @binding(4) var<storage, read_write> tallies: array<Tally>;
@group(0) @binding(5) var<storage, read_write> total: Total;

var<workgroup> shares: array<Share, LANES>;

// Counts every LANES-th row of a tile, starting `first` rows below its `top`.
fn count_share(column: i32, top: i32, first: i32) -> Share {
    let valid = cells_in_grid(band, column);
    var population = 0u;
    var columns = vec4u();
    var rows = vec2u(0xffffu, 0u);
    for (var row = top + first; row < min(top + band.tile_rows, band.end_row); row += LANES) {
        var block = vec4u();
        for (var plane = 0; plane < batch.planes; plane++) {
            block |= cells[block_index(band, column, row, plane)] & valid;
        }
        population += count_cells(block);
        columns |= block;
        rows = select(rows, vec2u(min(rows.x, u32(row - top)), u32(row - top)), has_any(block));
    }
    return Share(columns, population, rows.x, rows.y);
}

fn sum_shares() -> Tally {
    var sum = shares[0];
    for (var i = 1u; i < u32(LANES); i++) {
        let next = shares[i];
        sum = Share(
            sum.columns | next.columns,
            sum.population + next.population,
            min(sum.first_row, next.first_row),
            max(sum.last_row, next.last_row),
        );
    }
    let columns = sum.columns;
    let words = vec4u(0u, 1u, 2u, 3u);
    let lefts = select(vec4u(127u), firstTrailingBit(columns) * 4u + words, columns != vec4u());
    let rights = select(vec4u(), firstLeadingBit(columns) * 4u + words, columns != vec4u());
    let left = min(min(lefts.x, lefts.y), min(lefts.z, lefts.w));
    let right = max(max(rights.x, rights.y), max(rights.z, rights.w));
    return Tally(sum.population, left | (right << 16u), sum.first_row | (sum.last_row << 16u));
}

@compute @workgroup_size(LANES)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    let lane = number % LANES;
    let is_in_batch = number / LANES < batch.count;
    let tile = batch.first + min(number / LANES, batch.count - 1);
    let column = tile % band.columns;
    let top = tile / band.columns * band.tile_rows;
    let is_stale = is_in_batch && changed_since(tiles[tile], batch.counted_at);
    if is_stale {
        shares[lane] = count_share(column, top, lane);
    }
    workgroupBarrier();
    if !is_in_batch || lane != 0 {
        return;
    }
    if is_stale {
        tallies[tile] = sum_shares();
    }
    let found = tallies[tile];
    if found.population > 0u {
        if atomicAdd(&total.population_low, found.population) > ~found.population {
            atomicAdd(&total.population_high, 1u);
        }
        atomicMax(&total.inverted_left, ~(u32(column * BLOCK) + (found.columns & 0xffffu)));
        atomicMax(&total.inverted_top, ~(u32(top) + (found.rows & 0xffffu)));
        atomicMax(&total.right, u32(column * BLOCK) + (found.columns >> 16u));
        atomicMax(&total.bottom, u32(top) + (found.rows >> 16u));
    }
}
