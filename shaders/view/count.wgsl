// Finds the population and the bounding box. Only tiles that changed are read again.

struct Tally {
    population: u32,
    // The first and last column and row within the tile, the last in the high half.
    columns: u32,
    rows: u32,
}

// The tiles of one dispatch.
struct Batch {
    first: i32,
    count: i32,
    counted_at: u32,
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

fn tally(column: i32, top: i32) -> Tally {
    let valid = cells_in_grid(band, column);
    var population = 0u;
    var columns = vec4u();
    var rows = vec2u(0xffffu, 0u);
    for (var row = top; row < min(top + band.tile_rows, band.end_row); row++) {
        var block = vec4u();
        for (var plane = 0; plane < band.planes; plane++) {
            block |= cells[block_index(band, column, row, plane)] & valid;
        }
        population += count_cells(block);
        columns |= block;
        rows = select(rows, vec2u(min(rows.x, u32(row - top)), u32(row - top)), has_any(block));
    }
    let words = vec4u(0u, 1u, 2u, 3u);
    let first = select(vec4u(127u), firstTrailingBit(columns) * 4u + words, columns != vec4u());
    let last = select(vec4u(), firstLeadingBit(columns) * 4u + words, columns != vec4u());
    let left = min(min(first.x, first.y), min(first.z, first.w));
    let right = max(max(last.x, last.y), max(last.z, last.w));
    return Tally(population, left | (right << 16u), rows.x | (rows.y << 16u));
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    if number >= batch.count {
        return;
    }
    let tile = batch.first + number;
    let column = tile % band.columns;
    let top = tile / band.columns * band.tile_rows;
    if changed_since(tiles[tile], batch.counted_at) {
        tallies[tile] = tally(column, top);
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
