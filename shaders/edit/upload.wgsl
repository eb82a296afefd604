// Stamps chunks onto the grid. Their dead cells leave the grid as it is.

// These match `StampMode` in src/engine/edit.rs.
const ERASE: u32 = 1u;
const TOGGLE: u32 = 2u;

@group(0) @binding(5) var<storage, read> chunks: array<vec4u>;
@group(0) @binding(6) var<uniform> stamp_mode: u32;

fn transfer_row(invocation: i32, column: i32, row: i32) {
    var place = place_at(column, row);
    var stamped = vec4u();
    for (var plane = 0; plane < band.planes; plane++) {
        stamped |= chunks[chunk_index(band, invocation, plane)];
    }
    place.mask &= interleave(stamped);
    if has_any(place.mask) {
        var killed = select(vec4u(), ALL, stamp_mode == ERASE);
        for (var plane = 0; stamp_mode == TOGGLE && plane < band.planes; plane++) {
            killed |= cells[block_index(band, column, row, plane)];
        }
        for (var plane = 0; plane < band.planes; plane++) {
            write_block(place, plane, interleave(chunks[chunk_index(band, invocation, plane)]) & ~killed);
        }
    }
}
