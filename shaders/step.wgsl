// Advances one awake tile by up to DEPTH generations without leaving registers.
//
// The workgroup's lanes are stacked from top to bottom. Each holds ROWS rows of one block, and a
// halo of 16 cells from either side. In each generation a lane trades its top and bottom rows with
// its neighbours. Wrong cells creep in from the outside, one cell a generation, so the workgroup
// starts DEPTH rows above the tile and only the middle is stored.
//
// src/engine/kernel.rs adds the constants, the rule's circuit and `trade`, and repeats the lines
// that start with //@ for each row, since only named values stay in registers.

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> job: Job;
@group(0) @binding(2) var<storage, read> source: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> destination: array<vec4u>;
@group(0) @binding(4) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(5) var<storage, read> windows: array<Window>;
@group(0) @binding(6) var<storage, read> entries: array<u32>;

// One bit of 160 cells. The halo is in plain order: its low half goes on from the block's right
// end, and its high half leads up to the block's left end.
struct Bits {
    block: vec4u,
    halo: u32,
}

// Every bit of those cells' states.
struct Row {
    block: array<vec4u, PLANES>,
    halo: array<u32, PLANES>,
}

// Live cells, their neighbours on either side, and the two bits of the sum of all three.
struct NearBlock { west: vec4u, centre: vec4u, east: vec4u, low: vec4u, high: vec4u }
struct NearHalo { west: u32, centre: u32, east: u32, low: u32, high: u32 }
struct Near { block: NearBlock, halo: NearHalo }

// The live cells just above and below a lane's rows.
struct Traded { above: Bits, below: Bits }

fn halo_of(left: vec4u, right: vec4u) -> u32 {
    var bits = (right & vec4u(0xfu)) | (left >> vec4u(28u) << vec4u(16u));
    bits = (bits | (bits << vec4u(6u))) & vec4u(0x03030303u);
    bits = (bits | (bits << vec4u(3u))) & vec4u(0x11111111u);
    return bits.x | (bits.y << 1u) | (bits.z << 2u) | (bits.w << 3u);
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

fn live(row: Row) -> Bits {
    return Bits(live_block(row.block), live_halo(row.halo));
}

fn all_if(condition: bool) -> vec4u {
    return vec4u(select(0u, ALL.x, condition));
}

// `inside` marks the columns that lie in the grid, and `y` is the row.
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

// What a lane found while it stored its rows: changes anywhere, those within reach of the tiles
// above and below, and any cell at all.
struct Findings { changed: vec4u, near_top: vec4u, near_bottom: vec4u, seen: vec4u }

// Stores row `y` if it is one of the tile's `rows`. Only the store itself is in a branch, since a
// software driver pays for each value that a branch changes.
fn store(y: i32, rows: i32, index: i32, block: vec4u, findings: ptr<function, Findings>) {
    let is_in_tile = u32(y) < u32(rows);
    let before = source[index];
    if is_in_tile {
        destination[index] = block;
    }
    let changed = (before ^ block) & all_if(is_in_tile);
    (*findings).changed |= changed;
    (*findings).near_top |= changed & all_if(y < DEPTH);
    (*findings).near_bottom |= changed & all_if(y >= rows - DEPTH);
    (*findings).seen |= (before | block) & all_if(is_in_tile);
}

// Three of the `CHANGES` bits, for changes in a tile so many cells wide.
fn sideways(changed: vec4u, width: i32) -> u32 {
    return u32(has_any(changed & cells_between(0, min(DEPTH, width))))
        | (u32(has_any(changed & cells_between(0, width))) << 1u)
        | (u32(has_any(changed & cells_between(width - DEPTH, width))) << 2u);
}

fn flags_for(findings: Findings, width: i32) -> u32 {
    return sideways(findings.near_top, width)
        | (sideways(findings.changed, width) << 3u)
        | (sideways(findings.near_bottom, width) << 6u)
        | select(0u, SAW_CELLS | OCCUPIED, has_any(findings.seen & cells_between(0, width)));
}

@compute @workgroup_size(LANES)
fn main(@builtin(workgroup_id) group: vec3u, lane: Lane) {
    let window = windows[band.number];
    let tile = i32(entries[entry_of(window.awake_first, window.awake_count, group)]);
    let column = tile % band.columns;
    let tile_top = tile / band.columns * band.tile_rows;
    let size = vec2i(min(BLOCK, band.width - column * BLOCK), min(band.tile_rows, band.end_row - tile_top));
    let y = i32(lane.index) * ROWS - DEPTH;
    let top = tile_top + y;
    let at = block_index(band, column, top, 0);
    let beside = band.stride * PLANES;
    let inside = Bits(
        cells_in_grid(band, column),
        halo_of(select(ALL, vec4u(), column == 0), cells_in_grid(band, column + 1)),
    );

    // Under a rule whose empty space flashes, registers hold true cells and buffers the difference.
    var background = select(0u, job.background, BACKGROUND_ALTERNATES);
    //@row   var row$r: Row;
    //@plane row$r.block[$p] = source[at + $p * band.stride + $r] ^ vec4u(background);
    //@plane row$r.halo[$p] = halo_of(source[at + $p * band.stride + $r - beside], source[at + $p * band.stride + $r + beside]) ^ background;

    for (var generation = 0u; generation < window.generations; generation++) {
        background = select(0u, ~background, BACKGROUND_ALTERNATES);
        //@once  let traded = trade(live(row0), live(row$last), lane.index);
        //@once  let near0 = near(traded.above);
        //@once  let near1 = near(live(row0));
        //@row   let near$r2 = near($below);
        //@row   row$r = advance(row$r, near$r, near$r1, near$r2, inside, top + $r, background);
    }

    var findings = Findings();
    //@plane store(y + $r, size.y, at + $p * band.stride + $r, (row$r.block[$p] ^ vec4u(background)) & inside.block, &findings);
    let flags = flags_for(findings, size.x) | select(FAULT, 0u, is_in_order(lane));
    if flags != 0u {
        atomicOr(&tiles[tile].flags, flags);
    }
}
