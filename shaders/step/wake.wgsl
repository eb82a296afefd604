// Lists the tiles that the next step must compute: those within reach of a change.
//
// A tile that is left out needs no work at all. Its surroundings are the same in both buffers, so
// the buffer that the step would write already holds the result.

// Any band will do, since only its fields that describe the whole grid are read here.
@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> edges: Edges;
// The set of lists that is in use. Waking fills the other.
@group(0) @binding(2) var<uniform> parity: u32;
@group(0) @binding(3) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(4) var<storage, read_write> lengths: array<atomic<u32>>;
@group(0) @binding(5) var<storage, read_write> next_entries: array<u32>;

// A step's flags for a tile are `OCCUPIED` and these bits. Bit 3 * (dy + 1) + (dx + 1) is set if
// cells changed within reach of the neighbour at (dx, dy).
const CHANGES: u32 = 0x1ffu;

fn tile_size() -> vec2i {
    return vec2i(BLOCK, band.tile_rows);
}

fn grid_size() -> vec2i {
    return vec2i(band.width, band.height);
}

// Whether a step of the tile at `place` reads cells outside the rows from `top` to `end`,
// or beside the grid.
fn reads_beyond(place: vec2i, top: i32, end: i32) -> bool {
    return any(place * tile_size() - edges.reach < vec2i(0, top))
        || any((place + 1) * tile_size() + edges.reach > vec2i(band.width, end));
}

fn append(band_number: u32, kind: u32, tile: i32) {
    let length = atomicAdd(&lengths[list_number(band_number, 1u - parity, kind)], 1u);
    next_entries[list_start(band, band_number, kind) + length] = u32(tile);
}

fn wake(place: vec2i) {
    let tile = place.y * band.columns + place.x;
    let listed = LISTED << (1u - parity);
    if (atomicOr(&tiles[tile].flags, listed) & listed) == 0u {
        let number = place.y * band.tile_rows / band.band_rows;
        let top = number * band.band_rows;
        append(u32(number), AWAKE, tile);
        if reads_beyond(place, top, min(top + band.band_rows, band.height)) {
            append(u32(number), RIM, tile);
        }
    }
}

// Wakes the tiles that the `CHANGES` bits of `flags` point to. The `lanes` share that work.
fn wake_around(tile: i32, flags: u32, lane: i32, lanes: i32) {
    let place = vec2i(tile % band.columns, tile / band.columns);
    let counts = (grid_size() + tile_size() - 1) / tile_size();
    let wraps = vec2u(edges.wraps_x, edges.wraps_y) != vec2u();
    // A change reaches right across a last tile that is narrower than the reach.
    let narrow = wraps & (grid_size() - (counts - 1) * tile_size() < vec2i(edges.reach));
    let beside_last = narrow & (place == counts - 2);
    let first = select(vec2i(-1), vec2i(-2), narrow & (place == vec2i(0)));
    let last = select(vec2i(1), vec2i(2), beside_last);
    // Where edges are twisted or shifted, the tiles along them stay awake instead.
    let stays_awake = all(vec2(edges.is_twisted != 0u, reads_beyond(place, 0, band.height)));
    let changes = flags | select(0u, 1u << 4u, stays_awake);
    // This is one loop of 16 iterations, so that a workgroup of 16 lanes or more runs all at once.
    for (var i = lane; i < 16; i += lanes) {
        let offset = first + vec2i(i & 3, i >> 2u);
        let near = place + offset;
        let neighbour = select(near, (near + 2 * counts) % counts, wraps);
        let changed = ((changes >> u32(3 * sign(offset.y) + sign(offset.x) + 4)) & 1u) != 0u;
        if changed && all(offset <= last) && all(neighbour >= vec2i(0)) && all(neighbour < counts) {
            wake(neighbour);
        }
    }
}

// Takes a stepped tile off its list, and records whether it is occupied and whether it changed.
fn retire(tile: i32, flags: u32, revision: u32) {
    atomicAnd(&tiles[tile].flags, ~((LISTED << parity) | (OCCUPIED & ~flags)));
    atomicOr(&tiles[tile].flags, OCCUPIED & flags);
    if (flags & CHANGES) != 0u {
        tiles[tile].changed_at = revision;
    }
}
