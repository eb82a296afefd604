// Counts the live cells of a rectangle that lies in one band, for the GPU engine.

struct Area {
    first: vec2i,
    end: vec2i,
    // The number of planes to read, from the lowest. A cell counts if it has a bit in any of them.
    planes: i32,
    // The number of rows, in one column of blocks, that each invocation counts.
    rows: i32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> area: Area;
@group(0) @binding(2) var<storage, read> cells: array<vec4u>;
@group(0) @binding(3) var<storage, read_write> sums: array<atomic<u32>>;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    let columns = column_of(area.end.x - 1) - column_of(area.first.x) + 1;
    let column = column_of(area.first.x) + number % columns;
    let top = area.first.y + number / columns * area.rows;
    let mask = cells_between(area.first.x - column * BLOCK, area.end.x - column * BLOCK);
    var sum = 0u;
    for (var row = top; row < min(top + area.rows, area.end.y); row++) {
        var live = vec4u();
        for (var plane = 0; plane < area.planes; plane++) {
            live |= cells[block_index(band, column, row, plane)];
        }
        sum += count_cells(live & mask);
    }
    if sum > 0u {
        atomicAdd(&sums[u32(number) % arrayLength(&sums)], sum);
    }
}
