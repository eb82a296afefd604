// Fills a band's margin from its neighbours and across the grid's edges, so that the step kernels
// know nothing of bands, topologies or widths that end inside a block.
//
// Several invocations may fill one block. They all write the same words.

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> edges: Edges;
@group(0) @binding(2) var<storage, read_write> cells: array<vec4u>;
// Two other bands to read from. Cells of any further band are left for a dispatch that binds it.
@group(0) @binding(3) var<uniform> band_a: Band;
@group(0) @binding(4) var<storage, read> cells_a: array<vec4u>;
@group(0) @binding(5) var<uniform> band_b: Band;
@group(0) @binding(6) var<storage, read> cells_b: array<vec4u>;
@group(0) @binding(7) var<storage, read> slices: array<ListSlice>;
@group(0) @binding(8) var<storage, read> entries: array<u32>;

fn fill_block(column: i32, row: i32, plane: i32) {
    let left = column * BLOCK;
    let end = min(left + BLOCK, band.width + edges.reach);
    var x = max(left, select(-edges.reach, band.width, column >= 0 && holds_row(band, row)));
    let index = block_index(band, column, row, plane);
    var block = cells[index];
    while x < end {
        let resolved = resolve(edges, vec2i(x, row), vec2i(band.width, band.height));
        let length = min(min(resolved.length, end - x), BLOCK - resolved.cell.x % BLOCK);
        var mask = select(cells_between(x - left, x - left + length), vec4u(), resolved.is_dead);
        var source = vec4u();
        if holds_row(band, resolved.cell.y) {
            source = cells[block_index(band, column_of(resolved.cell.x), resolved.cell.y, plane)];
        } else if holds_row(band_a, resolved.cell.y) {
            source = cells_a[block_index(band_a, column_of(resolved.cell.x), resolved.cell.y, plane)];
        } else if holds_row(band_b, resolved.cell.y) {
            source = cells_b[block_index(band_b, column_of(resolved.cell.x), resolved.cell.y, plane)];
        } else {
            mask = vec4u();
        }
        block = (block & ~mask) | (cells_from(source, source, resolved.cell.x - x) & mask);
        x += length;
    }
    cells[index] = block;
}

// Fills the margin blocks within reach of the cells from `first` up to `end`. Invocations share the
// work: this one takes block `start`, and every `step`th after it.
fn fill_around(first: vec2i, end: vec2i, start: i32, step: i32) {
    let low = vec2i(column_of(first.x - edges.reach), first.y - edges.reach);
    let high = vec2i(column_of(end.x + edges.reach - 1) + 1, end.y + edges.reach);
    let inner_low = max(low, vec2i(0, band.first_row));
    let inner = min(high, vec2i(band.width / BLOCK, band.end_row)) - inner_low;
    let outer = high - low - inner;
    // The whole rows above and below the band are numbered first, then the blocks beside it.
    let in_rows = outer.y * (high.x - low.x);
    let blocks = in_rows + outer.x * inner.y;
    for (var item = start; item < blocks * band.planes; item += step) {
        let i = item % blocks;
        var at: vec2i;
        if i < in_rows {
            at = low + vec2i(i / outer.y, i % outer.y);
            at.y += select(0, inner.y, at.y >= inner_low.y);
        } else {
            at = vec2i(low.x + (i - in_rows) / inner.y, inner_low.y + (i - in_rows) % inner.y);
            at.x += select(0, inner.x, at.x >= inner_low.x);
        }
        fill_block(at.x, at.y, item / blocks);
    }
}

// Fills the margin around the tiles on the band's rim list, with one workgroup for each.
@compute @workgroup_size(64)
fn around_tiles(@builtin(workgroup_id) group: vec3u, @builtin(local_invocation_index) lane: u32) {
    let slice = slices[band.number];
    let tile = i32(entries[entry_of(slice.rim_first, slice.rim_count, group)]);
    let size = vec2i(BLOCK, band.tile_rows);
    let first = vec2i(tile % band.columns, tile / band.columns) * size;
    fill_around(first, min(first + size, vec2i(band.width, band.end_row)), i32(lane), 64);
}

// Fills the band's whole margin.
@compute @workgroup_size(64)
fn around_band(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let invocations = i32(workgroups.x * workgroups.y) * 64;
    let end = vec2i(band.width, band.end_row);
    fill_around(vec2i(0, band.first_row), end, invocation_number(id, workgroups), invocations);
}
