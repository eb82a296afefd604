// Sums the cells of one band into a rectangle of texels.
//
// An invocation fills a run of texels side by side: as many as share a block, up to eight. So each
// block is loaded once, or a few times where the texels are tiny, and loads are most of the cost.

// src/engine/grid/gather.rs adds the constants RUN, PLANES, HASHES, TINTS and STRADDLES.

struct Gather {
    first: vec2i,
    size: vec2i,
    // Unless `is_new`, the texels are right as of this revision.
    seen: u32,
    is_new: u32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> layer: Layer;
@group(0) @binding(2) var<uniform> gather: Gather;
@group(0) @binding(3) var<storage, read> cells: array<vec4u>;
@group(0) @binding(4) var<storage, read> tiles: array<TileView>;
@group(0) @binding(5) var<storage, read_write> texels: array<Texel>;
// Each state's colour, and how much it counts for.
@group(0) @binding(6) var<uniform> tints: array<vec4f, 256>;

fn with_block(hash: u32, block: vec4u) -> u32 {
    let folded = block ^ (block >> vec4u(16u));
    let seed = hash + dot(folded, vec4u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu));
    let mixed = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    return mixed ^ (mixed >> 13u);
}

// The weighted colour of the first or the last of some cells of one row.
fn tint_of(row: array<vec4u, PLANES>, some: vec4u, is_last: bool) -> vec4f {
    let words = vec4u(0u, 1u, 2u, 3u);
    let places = select(firstTrailingBit(some) * 4u + words, 127u - firstLeadingBit(some) * 4u - words, is_last);
    let ranks = select(vec4u(127u), places, some != vec4u());
    let rank = min(min(ranks.x, ranks.y), min(ranks.z, ranks.w));
    let cell = one_cell(i32(select(rank, 127u - rank, is_last)));
    var planes = row;
    var state = 0u;
    for (var plane = 0; plane < PLANES; plane++) {
        state |= u32(has_any(planes[plane] & cell)) << u32(plane);
    }
    return vec4f(tints[state].rgb, 1.0) * tints[state].a;
}

// The summed colours of some cells, going by the two at their ends.
fn tint_sum(row: array<vec4u, PLANES>, some: vec4u) -> vec4f {
    return (tint_of(row, some, false) + tint_of(row, some, true)) * f32(count_cells(some));
}

// Sums the texels of a run whose cells go from `first` up to `end`.
fn sum(first: vec2i, end: vec2i) -> array<Texel, RUN> {
    var run = array<Texel, RUN>();
    var colours = array<vec4f, RUN>();
    for (var column = column_of(first.x); column * BLOCK < end.x; column++) {
        var masks: array<vec4u, RUN>;
        for (var i = 0; i < RUN; i++) {
            let left = first.x + (i << layer.level) - column * BLOCK;
            masks[i] = cells_between(left, min(left + (1 << layer.level), end.x - column * BLOCK));
        }
        for (var row = first.y; row < end.y; row++) {
            var not_dead = vec4u();
            var planes: array<vec4u, PLANES>;
            for (var plane = 0; plane < PLANES; plane++) {
                let block = cells[block_index(band, column, row, plane)];
                let adds_cells = block & ~not_dead;
                not_dead |= block;
                planes[plane] = block;
                for (var i = 0; i < RUN; i++) {
                    let own = block & masks[i];
                    if HASHES {
                        run[i].detail = with_block(run[i].detail, own);
                    }
                    run[i].value += select(count_cells(adds_cells & masks[i]), u32(has_any(own)) << u32(plane), layer.level == 0u);
                }
            }
            // Odd and even states are sampled apart, so that a History rule's live cells are never missed.
            if TINTS {
                for (var i = 0; i < RUN; i++) {
                    colours[i] += tint_sum(planes, planes[0] & masks[i]) + tint_sum(planes, not_dead & ~planes[0] & masks[i]);
                }
            }
        }
    }
    if TINTS {
        for (var i = 0; i < RUN; i++) {
            run[i].detail = pack4x8unorm(colours[i] / max(colours[i].a, 1.0));
        }
    }
    return run;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    // Neighbouring invocations go down a column, as the blocks do.
    let start = vec2i((gather.first.x / RUN + number / gather.size.y) * RUN, gather.first.y + number % gather.size.y);
    if start.x >= gather.first.x + gather.size.x {
        return;
    }
    let first = start << vec2u(layer.level);
    let end = min((start + vec2i(RUN, 1)) << vec2u(layer.level), vec2i(band.width, band.height));

    var is_stale = gather.is_new != 0u;
    var is_occupied = false;
    for (var down = first.y / band.tile_rows; down * band.tile_rows < end.y; down++) {
        for (var column = column_of(first.x); column * BLOCK < end.x; column++) {
            let tile = tiles[down * band.columns + column];
            is_stale |= changed_since(tile, gather.seen);
            is_occupied |= (tile.flags & OCCUPIED) != 0u;
        }
    }
    if !is_stale {
        return;
    }
    var run = array<Texel, RUN>();
    if is_occupied {
        run = sum(vec2i(first.x, max(first.y, band.first_row)), vec2i(end.x, min(end.y, band.end_row)));
    }
    for (var i = 0; i < RUN; i++) {
        if is_within(start + vec2i(i, 0), gather.first, gather.first + gather.size) {
            let slot = slot_of(layer, start + vec2i(i, 0));
            var total = run[i];
            // A texel that starts in a band above goes on from what that band's dispatch left.
            if STRADDLES && first.y < band.first_row {
                let above = texels[slot];
                let share = f32(above.value) / f32(max(above.value + total.value, 1u));
                let tint = mix(unpack4x8unorm(total.detail), unpack4x8unorm(above.detail), share);
                total = Texel(total.value + above.value, select(total.detail + above.detail, pack4x8unorm(tint), TINTS));
            }
            texels[slot] = total;
        }
    }
}
