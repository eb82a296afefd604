// Sums the cells of one band into a rectangle of texels.

// Matches `GatherUniform` in src/view/layer.rs.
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

fn scramble(seed: u32) -> u32 {
    let mixed = (seed ^ (seed >> 15u)) * 0x2c1b3c6du;
    return mixed ^ (mixed >> 13u);
}

// Sums the cells from `first` up to `end`.
fn sum(first: vec2i, end: vec2i) -> Texel {
    var texel = Texel();
    for (var column = column_of(first.x); column * BLOCK < end.x; column++) {
        let mask = cells_between(first.x - column * BLOCK, end.x - column * BLOCK);
        for (var row = first.y; row < end.y; row++) {
            var not_dead = vec4u();
            var state = 0u;
            for (var plane = 0; plane < band.planes; plane++) {
                let block = cells[block_index(band, column, row, plane)] & mask;
                not_dead |= block;
                state |= u32(has_any(block)) << u32(plane);
                let folded = block ^ (block >> vec4u(16u));
                texel.hash = scramble(texel.hash + dot(folded, vec4u(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du, 0x27d4eb2fu)));
            }
            texel.value += select(count_cells(not_dead), state, layer.level == 0u);
        }
    }
    return texel;
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    if number >= gather.size.x * gather.size.y {
        return;
    }
    // Neighbouring invocations go down a column, as the blocks do.
    let texel = gather.first + vec2i(number / gather.size.y, number % gather.size.y);
    let first = texel << vec2u(layer.level);
    let end = min(first + (1 << layer.level), vec2i(band.width, band.height));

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
    var total = Texel();
    if is_occupied {
        total = sum(vec2i(first.x, max(first.y, band.first_row)), vec2i(end.x, min(end.y, band.end_row)));
    }
    // A texel that starts in a band above goes on from what that band's dispatch left.
    let slot = slot_of(layer, texel);
    if first.y < band.first_row {
        total = Texel(total.value + texels[slot].value, total.hash + texels[slot].hash);
    }
    texels[slot] = total;
}
