// Lists the tiles that the next step must compute: those within reach of a change.
//
// A tile that is left out needs no work at all. Its surroundings are the same in both buffers, so
// the buffer that the step would write already holds the result.

@group(0) @binding(0) var<uniform> grid: Band;
@group(0) @binding(1) var<uniform> edges: Edges;
@group(0) @binding(2) var<uniform> job: Job;
// The lists that were just used. This pass fills the others.
@group(0) @binding(3) var<uniform> parity: u32;
@group(0) @binding(4) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(5) var<storage, read_write> lengths: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> entries: array<u32>;

fn tile_size() -> vec2i {
    return vec2i(BLOCK, grid.tile_rows);
}

fn grid_size() -> vec2i {
    return vec2i(grid.width, grid.height);
}

// Whether a step of the tile at `place` reads cells outside the rows from `top` to `end`,
// or beside the grid.
fn reads_beyond(place: vec2i, top: i32, end: i32) -> bool {
    return any(place * tile_size() - edges.reach < vec2i(0, top))
        || any((place + 1) * tile_size() + edges.reach > vec2i(grid.width, end));
}

fn append(list: u32, tile: i32) {
    entries[list_start(grid, list) + atomicAdd(&lengths[list], 1u)] = u32(tile);
}

fn wake(place: vec2i) {
    let tile = place.y * grid.columns + place.x;
    let listed = LISTED << (1u - parity);
    if (atomicOr(&tiles[tile].flags, listed) & listed) == 0u {
        let band = place.y * grid.tile_rows / grid.band_rows;
        let top = band * grid.band_rows;
        append(list_number(u32(band), 1u - parity, AWAKE), tile);
        if reads_beyond(place, top, min(top + grid.band_rows, grid.height)) {
            append(list_number(u32(band), 1u - parity, RIM), tile);
        }
    }
}

// Wakes the tiles that the `CHANGES` bits of `flags` point to.
fn wake_around(tile: i32, flags: u32) {
    let place = vec2i(tile % grid.columns, tile / grid.columns);
    let counts = (grid_size() + tile_size() - 1) / tile_size();
    let wraps = vec2u(edges.wraps_x, edges.wraps_y) != vec2u();
    // A change reaches right across a last tile that is narrower than the reach.
    let narrow = wraps & (grid_size() - (counts - 1) * tile_size() < vec2i(edges.reach));
    let beside_last = narrow & (place == counts - 2);
    let first = select(vec2i(-1), vec2i(-2), narrow & (place == vec2i(0)));
    let last = select(vec2i(1), vec2i(2), beside_last);
    // Where edges are twisted or shifted, the tiles along them stay awake instead.
    let restless = edges.is_twisted != 0u && reads_beyond(place, 0, grid.height);
    let changes = flags | select(0u, 1u << 4u, restless);
    for (var dy = first.y; dy <= last.y; dy++) {
        for (var dx = first.x; dx <= last.x; dx++) {
            let near = place + vec2i(dx, dy);
            let goal = select(near, (near + 2 * counts) % counts, wraps);
            let changed = ((changes >> u32(3 * sign(dy) + sign(dx) + 4)) & 1u) != 0u;
            if changed && all(goal >= vec2i(0)) && all(goal < counts) {
                wake(goal);
            }
        }
    }
}

// After a step: reads what each awake tile reported. The dispatch's y is the band.
@compute @workgroup_size(64)
fn after_step(@builtin(global_invocation_id) id: vec3u) {
    let list = list_number(id.y, parity, AWAKE);
    if id.x >= atomicLoad(&lengths[list]) {
        return;
    }
    let tile = i32(entries[list_start(grid, list) + id.x]);
    let flags = atomicLoad(&tiles[tile].flags);
    let emptied = select(0u, OCCUPIED, (flags & SAW_CELLS) == 0u);
    atomicAnd(&tiles[tile].flags, ~(CHANGES | SAW_CELLS | emptied | (LISTED << parity)));
    if (flags & CHANGES) != 0u {
        tiles[tile].changed_at = job.revision;
    }
    if (flags & FAULT) != 0u {
        atomicStore(&lengths[0], 1u);
    }
    wake_around(tile, flags);
}

// After an edit, or for another kind of step, what was quiet may be so no longer.
// First every tile is taken off the lists...
@compute @workgroup_size(64)
fn unlist(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let tile = u32(invocation_number(id, workgroups));
    if tile < arrayLength(&tiles) && (atomicLoad(&tiles[tile].flags) & ~OCCUPIED) != 0u {
        atomicAnd(&tiles[tile].flags, OCCUPIED);
    }
}

// ...and then every tile that is not empty counts as changed.
@compute @workgroup_size(64)
fn wake_occupied(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let tile = invocation_number(id, workgroups);
    if u32(tile) < arrayLength(&tiles) {
        let occupied = (atomicLoad(&tiles[tile].flags) & OCCUPIED) != 0u;
        if occupied || edges.is_twisted != 0u {
            wake_around(tile, select(0u, CHANGES, occupied));
        }
    }
}
