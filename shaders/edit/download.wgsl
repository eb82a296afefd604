// Copies chunks out of the grid. One dispatch copies the rows that lie in one band.

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(2) var<storage, read> cells: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> chunks: array<vec4u>;

fn transfer_row(invocation: i32, column: i32, row: i32) {
    if holds_row(band, row) {
        for (var plane = 0; plane < band.planes; plane++) {
            let block = cells[block_index(band, column, row, plane)] & cells_in_grid(band, column);
            chunks[chunk_index(band, invocation, plane)] = deinterleave(block);
        }
    }
}
