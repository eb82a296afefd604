// Sums the cells of one band into a rectangle of texels, for the GPU engine.
//
// An invocation fills a run of texels side by side: as many as share a block, up to eight. So each
// block is loaded once, or a few times where the texels are tiny, and loads are most of the cost.

// src/engine/gpu/gather.rs adds the constants RUN, PLANES, HASHES, TINTS, STRADDLES and WRAPS.

struct Gather {
    first: vec2i,
    size: vec2i,
    // The top-left cell of the run that holds the texel `first`.
    corner: vec2i,
    // The revision that the texels already show, unless `is_new` is set.
    seen: u32,
    is_new: u32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> layer: Layer;
@group(0) @binding(2) var<uniform> gather: Gather;
@group(0) @binding(3) var<storage, read> cells: array<vec4u>;
@group(0) @binding(4) var<storage, read> tiles: array<TileView>;
@group(0) @binding(5) var<storage, read_write> texels: array<Texel>;
// Each state's colour, followed by its weight in a texel's mean colour.
@group(0) @binding(6) var<uniform> tints: array<vec4f, 256>;

// A block's term in a texel's hash, given its `place` in the texel. The terms are added up and an
// empty block's is zero, so the hash does not depend on where bands end or which tiles are skipped.
fn hash_of(block: vec4u, place: u32) -> u32 {
    let folded = block ^ (block >> vec4u(16u));
    let seed = place * 0x632be5abu + dot(folded, vec4u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu));
    let mixed = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    return select(0u, mixed ^ (mixed >> 13u), has_any(block));
}

// The weighted colour of the first or the last of the cells of `row` that are set in `mask`.
fn tint_of(row: array<vec4u, PLANES>, mask: vec4u, is_last: bool) -> vec4f {
    let words = vec4u(0u, 1u, 2u, 3u);
    let places = select(firstTrailingBit(mask) * 4u + words, 127u - firstLeadingBit(mask) * 4u - words, is_last);
    let ranks = select(vec4u(127u), places, mask != vec4u());
    let rank = min(min(ranks.x, ranks.y), min(ranks.z, ranks.w));
    let cell = one_cell(i32(select(rank, 127u - rank, is_last)));
    var planes = row;
    var state = 0u;
    for (var plane = 0; plane < PLANES; plane++) {
        state |= u32(has_any(planes[plane] & cell)) << u32(plane);
    }
    return vec4f(tints[state].rgb, 1.0) * tints[state].a;
}

// Estimates the summed colours of the cells that are set in `mask`, from the first and the last.
fn tint_sum(row: array<vec4u, PLANES>, mask: vec4u) -> vec4f {
    return (tint_of(row, mask, false) + tint_of(row, mask, true)) * f32(count_cells(mask));
}

// The width and height of a run, in cells.
fn run_size() -> vec2i {
    return vec2i(RUN, 1) << vec2u(layer.level);
}

// Sums the part of a run that lies in the band. `corner` may be above or left of the grid.
fn sum_run(corner: vec2i) -> array<Texel, RUN> {
    let first = max(corner, vec2i(0, band.first_row));
    let end = min(corner + run_size(), vec2i(band.width, band.end_row));
    var run = array<Texel, RUN>();
    var colours = array<vec4f, RUN>();
    for (var column = column_of(first.x); column * BLOCK < end.x; column++) {
        var masks: array<vec4u, RUN>;
        for (var i = 0; i < RUN; i++) {
            let left = corner.x + (i << layer.level) - column * BLOCK;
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
                let place = u32((((column - column_of(corner.x)) << 9u) + row - corner.y) * 8 + plane);
                for (var i = 0; i < RUN; i++) {
                    let own = block & masks[i];
                    if HASHES {
                        run[i].detail += hash_of(own, place);
                    }
                    run[i].value += select(count_cells(adds_cells & masks[i]), u32(has_any(own)) << u32(plane), layer.level == 0u);
                }
            }
            // Odd and even states are sampled apart, so as not to miss a History rule's live cells.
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

// Combines the sums of two parts of one texel.
fn joined(a: Texel, b: Texel) -> Texel {
    let share = f32(b.value) / f32(max(a.value + b.value, 1u));
    let tint = mix(unpack4x8unorm(a.detail), unpack4x8unorm(b.detail), share);
    return Texel(a.value + b.value, select(a.detail + b.detail, pack4x8unorm(tint), TINTS));
}

// Whether any tile under a run has changed since the texels were filled (x), and whether any has
// cells (y).
fn stale_and_occupied(corner: vec2i) -> vec2<bool> {
    let first = max(corner, vec2i());
    let end = min(corner + run_size(), vec2i(band.width, band.height));
    var found = vec2(gather.is_new != 0u, false);
    for (var down = first.y / band.tile_rows; down * band.tile_rows < end.y; down++) {
        for (var column = column_of(first.x); column * BLOCK < end.x; column++) {
            let tile = tiles[down * band.columns + column];
            found |= vec2(changed_since(tile, gather.seen), (tile.flags & OCCUPIED) != 0u);
        }
    }
    return found;
}

// Stores a run. If it `started_above`, in an earlier band, it is added to that band's result.
fn store(start: vec2i, sums: array<Texel, RUN>, started_above: bool) {
    var run = sums;
    for (var i = 0; i < RUN; i++) {
        if is_within(start + vec2i(i, 0), gather.first, gather.first + gather.size) {
            let slot = slot_of(layer, start + vec2i(i, 0));
            if STRADDLES && started_above {
                run[i] = joined(run[i], texels[slot]);
            }
            texels[slot] = run[i];
        }
    }
}

fn fill(start: vec2i, corner: vec2i) {
    let found = stale_and_occupied(corner);
    if found.x {
        var run = array<Texel, RUN>();
        if found.y {
            run = sum_run(corner);
        }
        store(start, run, corner.y < band.first_row);
    }
}

// Like `fill`, for a run that may cross the edges of a torus and so overlap several copies of it.
fn fill_wrapping(start: vec2i, corner: vec2i) {
    let size = vec2i(band.width, band.height);
    let copies = (corner + run_size() - 1) / size + 1;
    let bottom = corner.y + run_size().y;
    let meets_band = (corner.y < band.end_row && bottom > band.first_row) || bottom - size.y > band.first_row;
    var found = vec2(false);
    for (var copy = 0; meets_band && copy < copies.x * copies.y; copy++) {
        found |= stale_and_occupied(corner - vec2i(copy % copies.x, copy / copies.x) * size);
    }
    if found.x {
        var run = array<Texel, RUN>();
        for (var copy = 0; found.y && copy < copies.x * copies.y; copy++) {
            var part = sum_run(corner - vec2i(copy % copies.x, copy / copies.x) * size);
            for (var i = 0; i < RUN; i++) {
                run[i] = joined(run[i], part[i]);
            }
        }
        store(start, run, corner.y < band.first_row || copies.y > 1);
    }
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    // Neighbouring invocations go down a column, as the blocks do.
    let runs = vec2i(number / gather.size.y, number % gather.size.y);
    let start = vec2i((gather.first.x / RUN + runs.x) * RUN, gather.first.y + runs.y);
    let corner = gather.corner + runs * run_size();
    if start.x >= gather.first.x + gather.size.x {
        return;
    } else if WRAPS {
        fill_wrapping(start, corner % vec2i(band.width, band.height));
    } else {
        fill(start, corner);
    }
}
