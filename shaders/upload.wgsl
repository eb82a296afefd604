// Stamps chunks onto the grid. Their dead cells leave the grid as it is.

// The column and first row of each chunk.
@group(0) @binding(4) var<storage, read> corners: array<vec2i>;
@group(0) @binding(5) var<storage, read> chunks: array<vec4u>;
// Whether the chunks' other cells kill what they land on, instead of replacing it.
@group(0) @binding(6) var<uniform> erases: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let invocation = invocation_number(id, workgroups);
    if u32(invocation / CHUNK_ROWS) >= arrayLength(&corners) {
        return;
    }
    let corner = corners[invocation / CHUNK_ROWS];
    var place = place_at(corner.x, corner.y + invocation % CHUNK_ROWS);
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
