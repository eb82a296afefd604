// Copies the rows of some chunks that lie in this band out of the grid.

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<storage, read> cells: array<vec4u>;
// The column and first row of each chunk.
@group(0) @binding(2) var<storage, read> corners: array<vec2i>;
@group(0) @binding(3) var<storage, read_write> chunks: array<vec4u>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let invocation = invocation_number(id, workgroups);
    if u32(invocation / CHUNK_ROWS) >= arrayLength(&corners) {
        return;
    }
    let corner = corners[invocation / CHUNK_ROWS];
    let row = corner.y + invocation % CHUNK_ROWS;
    if holds_row(band, row) {
        for (var plane = 0; plane < band.planes; plane++) {
            let block = cells[block_index(band, corner.x, row, plane)] & cells_in_grid(band, corner.x);
            chunks[chunk_index(band, invocation, plane)] = deinterleave(block);
        }
    }
}
