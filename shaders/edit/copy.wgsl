// Copies a rectangle from another grid, and can turn or mirror it.

// These match `KeptStates` in src/engine/gpu/edit/copy.rs.
const STATE_ONE: u32 = 1u;
const LOWEST_BIT: u32 = 2u;

struct Copy {
    // The source cell of the region's first cell.
    start: vec2i,
    // How far the source cell moves for one step right, and for one step down.
    right: vec2i,
    down: vec2i,
    // The part of each state to keep: 0 for all of it, or one of the constants above.
    kept: u32,
}

@group(0) @binding(4) var<uniform> copy: Copy;
@group(0) @binding(5) var<uniform> source_band: Band;
@group(0) @binding(6) var<storage, read> source: array<vec4u>;

fn row_from(cell: vec2i, plane: i32) -> vec4u {
    let left = source[block_index(source_band, column_of(cell.x), cell.y, plane)];
    let right = source[block_index(source_band, column_of(cell.x) + 1, cell.y, plane)];
    return cells_from(left, right, cell.x);
}

// One plane of the source cells that belong at `place`.
fn gather(place: Place, plane: i32) -> vec4u {
    let left = place.column * BLOCK;
    let first = copy.start + copy.right * (left - region.first.x) + copy.down * (place.row - region.first.y);
    if copy.right.y == 0 {
        let mirrored = copy.right.x < 0;
        let block = row_from(first - vec2i(select(0, BLOCK - 1, mirrored), 0), plane);
        return select(block, reverseBits(block).wzyx, mirrored);
    }
    var block = vec4u();
    for (var x = max(region.first.x - left, 0); x < min(region.end.x - left, BLOCK); x++) {
        let cell = first + copy.right * x;
        if has_any(source[block_index(source_band, column_of(cell.x), cell.y, plane)] & one_cell(cell.x)) {
            block |= one_cell(x);
        }
    }
    return block;
}

fn edit(place: Place) {
    var dying = vec4u();
    for (var plane = select(source_band.planes - 1, 0, copy.kept == LOWEST_BIT); plane >= 0; plane--) {
        let block = gather(place, plane);
        if copy.kept == STATE_ONE && plane > 0 {
            dying |= block;
        } else {
            write_block(place, plane, block & ~dying);
        }
    }
}
