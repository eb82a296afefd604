// For reading: the whole step kernel for B3/S23, as a real GPU gets it before tuning.
// scripts/expand-kernel makes this from step.wgsl.jinja, and a test checks that it is fresh.

// Advances one awake tile by up to DEPTH generations without leaving registers.
//
// The workgroup's lanes are stacked from top to bottom. Each holds ROWS rows of one block, and a
// halo of 16 cells from either side. In each generation a lane exchanges its top and bottom rows
// with its neighbours. Wrong cells creep in from the outside, one cell a generation, so the
// workgroup starts DEPTH rows above the tile and only the middle is stored. Last, it wakes the
// tiles that its changes can reach.
//
// The code for each row is written out, since only named values stay in registers.

const LANES: i32 = 64;
const ROWS: i32 = 8;
const DEPTH: i32 = 16;
const PLANES: i32 = 1;
// The bit planes in a row: the state's, and under a History rule one for the cells beside a wall.
const HELD: i32 = 1;
const HAS_DEAD_EDGES: bool = false;
const BACKGROUND_ALTERNATES: bool = false;

// Bindings 0 to 5 are in wake.wgsl.
@group(0) @binding(6) var<uniform> job: Job;
@group(0) @binding(7) var<storage, read> source: array<vec4u>;
@group(0) @binding(8) var<storage, read_write> destination: array<vec4u>;
@group(0) @binding(9) var<storage, read> slices: array<ListSlice>;
@group(0) @binding(10) var<storage, read> entries: array<u32>;

// One bit of each of 160 cells. The halo is in plain order: its low half continues from the block's
// right end, and its high half leads up to the block's left end.
struct Bits {
    block: vec4u,
    halo: u32,
}

// All bits of the states of 160 cells.
struct Row {
    block: array<vec4u, HELD>,
    halo: array<u32, HELD>,
}

// Live cells, their neighbours on either side, and the two bits of the sum of all three.
struct NearBlock { west: vec4u, centre: vec4u, east: vec4u, low: vec4u, high: vec4u }
struct NearHalo { west: u32, centre: u32, east: u32, low: u32, high: u32 }
struct Near { block: NearBlock, halo: NearHalo }

// The data about its top or bottom row that a lane passes to its neighbour.
struct Border { bits: array<Bits, BORDER_BITS> }

fn halo_of(left: vec4u, right: vec4u) -> u32 {
    var bits = (right & vec4u(0xfu)) | ((left >> vec4u(28u)) << vec4u(16u));
    bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
    bits = (bits | (bits << vec4u(3u))) & vec4u(0x11111111u);
    return bits.x | (bits.y << 1u) | (bits.z << 2u) | (bits.w << 3u);
}

fn load_halo(index: i32, background: u32) -> u32 {
    let beside = band.stride * PLANES;
    return halo_of(source[index - beside], source[index + beside]) ^ background;
}

fn near(live: Bits) -> Near {
    let block = live.block;
    let halo = live.halo;
    let west = vec4u((block.w << 1u) | (halo >> 31u), block.xyz);
    let east = vec4u(block.yzw, (block.x >> 1u) | (halo << 31u));
    // Two neighbouring words share the sum of their own pair.
    let odd = block.xxzz ^ block.yyww;
    let third = vec4u(west.x, block.zy, east.w);
    let high = (odd & third) | (block.xxzz & block.yyww);

    let halo_west = (halo << 1u) | (block.w >> 31u);
    let halo_east = (halo >> 1u) | (block.x << 31u);
    let halo_odd = halo_west ^ halo_east;
    let halo_high = (halo_odd & halo) | (halo_west & halo_east);
    return Near(
        NearBlock(west, block, east, odd ^ third, high),
        NearHalo(halo_west, halo, halo_east, halo_odd ^ halo, halo_high),
    );
}

// This rule needs only the sums of the rows above and below, so no lane works them out twice.
const BORDER_BITS: u32 = 2u;

fn border_of(cells: Bits) -> Border {
    let row = near(cells);
    return Border(array(Bits(row.block.low, row.halo.low), Bits(row.block.high, row.halo.high)));
}

fn near_of(border: Border) -> Near {
    let low = border.bits[0];
    let high = border.bits[1];
    return Near(
        NearBlock(vec4u(), vec4u(), vec4u(), low.block, high.block),
        NearHalo(0u, 0u, 0u, low.halo, high.halo),
    );
}

fn live(row: Row) -> Bits {
    return Bits(live_block(row.block), live_halo(row.halo));
}

// Computes a row's next generation. `inside` masks the columns in the grid, and `y` is the row.
fn advance(row: Row, above: Near, here: Near, below: Near, inside: Bits, y: i32, background: u32) -> Row {
    var next = Row(
        next_block(above.block, here.block, below.block, row.block),
        next_halo(above.halo, here.halo, below.halo, row.halo),
    );
    if HAS_DEAD_EDGES {
        let row_inside = all_if(u32(y) < u32(band.height));
        let empty = vec4u(background);
        next.block[0] = (((next.block[0] ^ empty) & inside.block) & row_inside) ^ empty;
        next.halo[0] = (((next.halo[0] ^ background) & inside.halo) & row_inside.x) ^ background;
    }
    return next;
}

// Stores row `y` and records its changes, unless it is outside the tile, which is `rows` high.
fn store(y: i32, rows: i32, index: i32, before: vec4u, block: vec4u, changes: ptr<function, Changes>) {
    if u32(y) < u32(rows) {
        destination[index] = block;
    }
    record_changes(y, rows, before, block, changes);
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, lane: Lane) {
    let slice = slices[band.number];
    let tile = i32(entries[entry_of(slice.awake_first, slice.awake_count, group)]);
    let column = tile % band.columns;
    let tile_top = tile / band.columns * band.tile_rows;
    let size = vec2i(min(BLOCK, band.width - column * BLOCK), min(band.tile_rows, band.end_row - tile_top));
    let y = i32(lane.index) * ROWS - DEPTH;
    let top = tile_top + y;
    let at = block_index(band, column, top, 0);
    let inside = Bits(
        cells_in_grid(band, column),
        halo_of(select(ALL, vec4u(), column == 0), cells_in_grid(band, column + 1)),
    );

    // If the background alternates, registers hold the true cells, and buffers the cells XOR it.
    var background = select(0u, job.background, BACKGROUND_ALTERNATES);
    var row0: Row;
    let loaded0_0 = source[at + 0 * band.stride + 0];
    row0.block[0] = loaded0_0 ^ vec4u(background);
    row0.halo[0] = load_halo(at + 0 * band.stride + 0, background);
    var row1: Row;
    let loaded1_0 = source[at + 0 * band.stride + 1];
    row1.block[0] = loaded1_0 ^ vec4u(background);
    row1.halo[0] = load_halo(at + 0 * band.stride + 1, background);
    var row2: Row;
    let loaded2_0 = source[at + 0 * band.stride + 2];
    row2.block[0] = loaded2_0 ^ vec4u(background);
    row2.halo[0] = load_halo(at + 0 * band.stride + 2, background);
    var row3: Row;
    let loaded3_0 = source[at + 0 * band.stride + 3];
    row3.block[0] = loaded3_0 ^ vec4u(background);
    row3.halo[0] = load_halo(at + 0 * band.stride + 3, background);
    var row4: Row;
    let loaded4_0 = source[at + 0 * band.stride + 4];
    row4.block[0] = loaded4_0 ^ vec4u(background);
    row4.halo[0] = load_halo(at + 0 * band.stride + 4, background);
    var row5: Row;
    let loaded5_0 = source[at + 0 * band.stride + 5];
    row5.block[0] = loaded5_0 ^ vec4u(background);
    row5.halo[0] = load_halo(at + 0 * band.stride + 5, background);
    var row6: Row;
    let loaded6_0 = source[at + 0 * band.stride + 6];
    row6.block[0] = loaded6_0 ^ vec4u(background);
    row6.halo[0] = load_halo(at + 0 * band.stride + 6, background);
    var row7: Row;
    let loaded7_0 = source[at + 0 * band.stride + 7];
    row7.block[0] = loaded7_0 ^ vec4u(background);
    row7.halo[0] = load_halo(at + 0 * band.stride + 7, background);

    for (var generation = 0u; generation < slice.generations; generation++) {
        background = select(0u, ~background, BACKGROUND_ALTERNATES);
        let top_border = border_of(live(row0));
        // `near1` describes `row0`, and so on. Each is computed before its row is overwritten.
        let near0 = near_of(from_above(top_border, border_of(live(row7)), lane.index));
        let near1 = near(live(row0));
        let near2 = near(live(row1));
        row0 = advance(row0, near0, near1, near2, inside, top + 0, background);
        let near3 = near(live(row2));
        row1 = advance(row1, near1, near2, near3, inside, top + 1, background);
        let near4 = near(live(row3));
        row2 = advance(row2, near2, near3, near4, inside, top + 2, background);
        let near5 = near(live(row4));
        row3 = advance(row3, near3, near4, near5, inside, top + 3, background);
        let near6 = near(live(row5));
        row4 = advance(row4, near4, near5, near6, inside, top + 4, background);
        let near7 = near(live(row6));
        row5 = advance(row5, near5, near6, near7, inside, top + 5, background);
        let near8 = near(live(row7));
        row6 = advance(row6, near6, near7, near8, inside, top + 6, background);
        let near9 = near_of(from_below(top_border, lane.index));
        row7 = advance(row7, near7, near8, near9, inside, top + 7, background);
    }

    // The source is read again, from the cache, as there are too few registers to keep it.
    var changes = Changes();
    store(y + 0, size.y, at + 0 * band.stride + 0, source[at + 0 * band.stride + 0], (row0.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 1, size.y, at + 0 * band.stride + 1, source[at + 0 * band.stride + 1], (row1.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 2, size.y, at + 0 * band.stride + 2, source[at + 0 * band.stride + 2], (row2.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 3, size.y, at + 0 * band.stride + 3, source[at + 0 * band.stride + 3], (row3.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 4, size.y, at + 0 * band.stride + 4, source[at + 0 * band.stride + 4], (row4.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 5, size.y, at + 0 * band.stride + 5, source[at + 0 * band.stride + 5], (row5.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 6, size.y, at + 0 * band.stride + 6, source[at + 0 * band.stride + 6], (row6.block[0] ^ vec4u(background)) & inside.block, &changes);
    store(y + 7, size.y, at + 0 * band.stride + 7, source[at + 0 * band.stride + 7], (row7.block[0] ^ vec4u(background)) & inside.block, &changes);
    let flags = or_across_lanes(flags_for(changes, size.x), lane.index);
    if lane.index == 0u {
        retire(tile, flags, job.revision);
    }
    wake_around(tile, flags, i32(lane.index), LANES);
    if !is_in_order(lane) {
        atomicStore(&lengths[FAULT], 1u);
    }
}

// The rule as a Boolean circuit, on the block and on the halo.
fn live_block(state: array<vec4u, HELD>) -> vec4u {
    let g2 = state[0];
    return g2;
}
fn next_block(above: NearBlock, here: NearBlock, below: NearBlock, state: array<vec4u, HELD>) -> array<vec4u, HELD> {
    let g3 = above.low;
    let g4 = above.high;
    let g5 = here.low;
    let g6 = here.high;
    let g7 = below.low;
    let g8 = below.high;
    let g9 = here.centre;
    let g10 = g3 ^ g5;
    let g11 = g7 ^ g10;
    let g12 = g5 | g11;
    let g13 = g4 ^ g6;
    let g14 = g12 ^ g13;
    let g15 = g3 & g7;
    let g16 = g8 ^ g15;
    let g17 = g14 ^ g16;
    let g18 = g8 & g15;
    let g19 = g17 | g18;
    let g20 = g4 & g14;
    let g21 = g19 | g20;
    let g22 = g9 | g11;
    let g23 = g21 | g22;
    let g24 = g21 ^ g23;
    return array<vec4u, HELD>(g24);
}
fn live_halo(state: array<u32, HELD>) -> u32 {
    let g2 = state[0];
    return g2;
}
fn next_halo(above: NearHalo, here: NearHalo, below: NearHalo, state: array<u32, HELD>) -> array<u32, HELD> {
    let g3 = above.low;
    let g4 = above.high;
    let g5 = here.low;
    let g6 = here.high;
    let g7 = below.low;
    let g8 = below.high;
    let g9 = here.centre;
    let g10 = g3 ^ g5;
    let g11 = g7 ^ g10;
    let g12 = g5 | g11;
    let g13 = g4 ^ g6;
    let g14 = g12 ^ g13;
    let g15 = g3 & g7;
    let g16 = g8 ^ g15;
    let g17 = g14 ^ g16;
    let g18 = g8 & g15;
    let g19 = g17 | g18;
    let g20 = g4 & g14;
    let g21 = g19 | g20;
    let g22 = g9 | g11;
    let g23 = g21 | g22;
    let g24 = g21 ^ g23;
    return array<u32, HELD>(g24);
}

// Summarises a step's changes to a tile as the flags that wake.wgsl reads.

fn all_if(condition: bool) -> vec4u {
    return vec4u(select(0u, ALL.x, condition));
}

// The masks that a lane gathers while it stores its rows: all changed cells, those within reach of
// the tile above, those within reach of the tile below, and all cells that are or were not dead.
struct Changes { changed: vec4u, near_top: vec4u, near_bottom: vec4u, occupied: vec4u }

// Adds one block of row `y` to `changes`, unless `y` is outside the tile, which is `rows` high.
fn record_changes(y: i32, rows: i32, before: vec4u, block: vec4u, changes: ptr<function, Changes>) {
    let is_in_tile = u32(y) < u32(rows);
    let changed = (before ^ block) & all_if(is_in_tile);
    (*changes).changed |= changed;
    (*changes).near_top |= changed & all_if(y < DEPTH);
    (*changes).near_bottom |= changed & all_if(y >= rows - DEPTH);
    (*changes).occupied |= (before | block) & all_if(is_in_tile);
}

// Three of the `CHANGES` bits: near the left edge, anywhere, and near the right edge of the tile.
fn horizontal_flags(changed: vec4u, width: i32) -> u32 {
    return u32(has_any(changed & cells_between(0, min(DEPTH, width))))
        | (u32(has_any(changed & cells_between(0, width))) << 1u)
        | (u32(has_any(changed & cells_between(width - DEPTH, width))) << 2u);
}

fn flags_for(changes: Changes, width: i32) -> u32 {
    return horizontal_flags(changes.near_top, width)
        | (horizontal_flags(changes.changed, width) << 3u)
        | (horizontal_flags(changes.near_bottom, width) << 6u)
        | select(0u, OCCUPIED, has_any(changes.occupied & cells_between(0, width)));
}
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
// The lists of tiles that a step works on.
//
// Each band has a list of awake tiles, and a list of rim tiles: the awake tiles that read its
// margin. There are two sets of lists; a step reads one, and its changes fill the other.

// One submission's work.
struct Job {
    generations: u32,
    // All bits are set if empty space is alive at the start of a step.
    background: u32,
    // The slice of the awake tiles to step, counting through all bands.
    first: u32,
    count: u32,
    revision: u32,
}

// Where one band's lists start in `entries`, and how much of each to work on now.
struct ListSlice {
    awake_first: u32,
    awake_count: u32,
    rim_first: u32,
    rim_count: u32,
    // A copy of `job.generations`. If the loop's bound were a uniform, Mesa's software driver would
    // compile the step again.
    generations: u32,
}

const AWAKE: u32 = 0u;
const RIM: u32 = 1u;

// This element of `lengths` is set if the step kernel's lanes were not laid out as it needs.
const FAULT: u32 = 0u;

// The index of a list's length in `lengths`.
fn list_number(band_number: u32, parity: u32, kind: u32) -> u32 {
    return 1u + band_number * 4u + parity * 2u + kind;
}

// The index of a list's first entry among the entries of its set.
fn list_start(grid: Band, band_number: u32, kind: u32) -> u32 {
    return (band_number * 2u + kind) * u32(grid.band_rows / grid.tile_rows * grid.columns);
}

// The size of a 2D dispatch that has at least `workgroups`, within the limit for each axis.
fn spread(workgroups: u32) -> vec4u {
    let rows = workgroups / 65535u + 1u;
    return vec4u((workgroups + rows - 1u) / rows, rows, 1u, 0u);
}

// The list entry that a workgroup takes. A 2D dispatch's few spare workgroups repeat the last
// entry, which is harmless and keeps the control flow uniform for barriers. The width is worked out
// again because Direct3D gives an indirect dispatch no `num_workgroups`.
fn entry_of(first: u32, count: u32, group: vec3u) -> u32 {
    return first + min(group.y * spread(count).x + group.x, count - 1u);
}
// How the grid's edges are joined. This must agree with `Topology::resolve` (src/rule/topology.rs).

const KLEIN_X: u32 = 1u;
const KLEIN_Y: u32 = 2u;
const CROSS: u32 = 3u;
const SPHERE: u32 = 4u;

struct Edges {
    shift: vec2i,
    // One of the constants above, or 0 for a plane, a tube or a torus.
    surface: u32,
    wraps_x: u32,
    wraps_y: u32,
    // Whether a cell's neighbour across an edge is anywhere but straight opposite.
    is_twisted: u32,
    // How many cells beyond its tile a step reads.
    reach: i32,
}

// The cell of the grid that a position outside the grid stands for.
struct Resolved {
    is_dead: bool,
    cell: vec2i,
    // How many positions, from this one rightwards, stand for consecutive cells of one row.
    length: i32,
}

fn floor_divide(a: vec2i, b: vec2i) -> vec2i {
    return select(a / b, -((b - 1 - a) / b), a < vec2i(0));
}

fn resolve(edges: Edges, at: vec2i, size: vec2i) -> Resolved {
    let laps = floor_divide(at, size);
    let beyond = laps != vec2i(0);
    let mirror = size - 1 - at;
    var cell = at;
    var is_reversed = false;
    if edges.surface == 0u {
        cell += laps.yx * edges.shift;
    } else if edges.surface == KLEIN_X {
        is_reversed = (laps.y & 1) != 0;
        cell.x = select(at.x, mirror.x - edges.shift.x, is_reversed);
    } else if edges.surface == KLEIN_Y {
        cell.y = select(at.y, mirror.y - edges.shift.y, (laps.x & 1) != 0);
    } else if any(beyond) {
        is_reversed = true;
        let across = select(at, mirror, beyond.yx);
        let round_the_pole = select(at.yx, mirror.yx, beyond.yx);
        cell = select(across, round_the_pole, edges.surface == SPHERE);
        cell = select(cell, clamp(at, vec2i(0), size - 1), all(beyond));
    }
    cell -= floor_divide(cell, size) * size;
    let length = min((laps.x + 1) * size.x - at.x, size.x - cell.x);
    let is_dead = any(beyond & (vec2u(edges.wraps_x, edges.wraps_y) == vec2u()));
    return Resolved(is_dead, cell, select(length, 1, is_reversed));
}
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

// Lanes exchange rows through workgroup memory, which every adapter has.

struct Lane {
    @builtin(local_invocation_index) index: u32,
}

// The slots hold each lane's top border, and then each lane's bottom border.
const SLOTS = 2u * u32(LANES);
var<workgroup> shared_blocks: array<vec4u, SLOTS * BORDER_BITS>;
var<workgroup> shared_halos: array<u32, SLOTS * BORDER_BITS>;
var<workgroup> shared_flags: atomic<u32>;

fn is_in_order(lane: Lane) -> bool {
    return true;
}

fn put_border(slot: u32, border: Border) {
    var bits = border.bits;
    for (var i = 0u; i < BORDER_BITS; i++) {
        shared_blocks[i * SLOTS + slot] = bits[i].block;
        shared_halos[i * SLOTS + slot] = bits[i].halo;
    }
}

fn take_border(slot: u32) -> Border {
    var border: Border;
    for (var i = 0u; i < BORDER_BITS; i++) {
        border.bits[i] = Bits(shared_blocks[i * SLOTS + slot], shared_halos[i * SLOTS + slot]);
    }
    return border;
}

// Starts a generation's exchange, and returns the bottom border of the lane above.
fn from_above(top: Border, bottom: Border, lane: u32) -> Border {
    let lanes = u32(LANES);
    put_border(lane, top);
    put_border(lanes + lane, bottom);
    workgroupBarrier();
    return take_border(lanes + (lane - 1u) % lanes);
}

// Ends the exchange, and returns the top border of the lane below. It is called as late as
// possible, so that the border waits in memory and not in registers. Two sets of slots would save
// this barrier, but a quarter fewer workgroups would fit on a core.
fn from_below(top: Border, lane: u32) -> Border {
    let border = take_border((lane + 1u) % u32(LANES));
    workgroupBarrier();
    return border;
}

fn or_across_lanes(flags: u32, lane: u32) -> u32 {
    if lane == 0u {
        atomicStore(&shared_flags, 0u);
    }
    workgroupBarrier();
    atomicOr(&shared_flags, flags);
    workgroupBarrier();
    return atomicLoad(&shared_flags);
}
