// Stamps chunks onto the grid. Their dead cells leave the grid as it is.

@group(0) @binding(5) var<storage, read> chunks: array<vec4u>;
// Whether the chunks' other cells kill what they land on, instead of replacing it.
@group(0) @binding(6) var<uniform> erases: u32;

fn carry(invocation: i32, column: i32, row: i32) {
    var place = place_at(column, row);
    var inked = vec4u();
    for (var plane = 0; plane < band.planes; plane++) {
        inked |= chunks[chunk_index(band, invocation, plane)];
    }
    place.mask &= interleave(inked);
    if has_any(place.mask) {
        for (var plane = 0; plane < band.planes; plane++) {
            let block = interleave(chunks[chunk_index(band, invocation, plane)]);
            write_block(place, plane, select(block, vec4u(), erases != 0u));
        }
    }
}
