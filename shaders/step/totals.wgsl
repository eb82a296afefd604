// Larger than Life, second pass: adds up the differences down a strip, and applies the rule.

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> strips: Strips;
@group(0) @binding(2) var<storage, read> source: array<vec4u>;
@group(0) @binding(3) var<storage, read> differences: array<Difference>;
@group(0) @binding(4) var<storage, read_write> destination: array<vec4u>;
@group(0) @binding(5) var<storage, read_write> tiles: array<Tile>;
@group(0) @binding(6) var<uniform> revision: u32;
@group(0) @binding(7) var<uniform> background: u32;

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let number = invocation_number(id, workgroups);
    if number >= strips.count {
        return;
    }
    let strip = strip_at(band, strips, number);
    let valid = cells_in_grid(band, strip.column);
    var item = number * (strips.rows + LEAD);
    var count = Count();
    var marked = -1;
    for (var row = strip.first_row - LEAD; row < strip.end_row; row++) {
        count = add_difference(count, differences[item]);
        item++;
        if row >= strip.first_row {
            let index = block_index(band, strip.column, row, 0);
            let before = load_state(index);
            let after = next_state(count, before, background, valid);
            store_state(index, after);
            let tile = tile_index(band, strip.column, row);
            if tile != marked && has_any((not_dead(before) | not_dead(after)) & valid) {
                atomicOr(&tiles[tile].flags, OCCUPIED);
                tiles[tile].changed_at = revision;
                marked = tile;
            }
        }
    }
}
