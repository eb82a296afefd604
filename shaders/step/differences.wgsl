// Larger than Life, first pass: how each cell's count differs from that of the cell above it.

// Neighbouring columns of the neighbourhood that are equally tall and start in the same block.
struct Span {
    first_dx: i32,
    length: i32,
    reach: i32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> strips: Strips;
@group(0) @binding(2) var<storage, read> source: array<vec4u>;
@group(0) @binding(3) var<storage, read> spans: array<Span>;
@group(0) @binding(4) var<storage, read_write> differences: array<Difference>;

// 128 live cells, and those that follow them.
struct Slider {
    cells: vec4u,
    ahead: vec4u,
}

fn live_at(column: i32, row: i32) -> vec4u {
    return live_block(load_state(block_index(band, column, row, 0)));
}

fn slider_at(strip: Strip, dx: i32, row: i32) -> Slider {
    if row < strip.first_row - RANGE {
        return Slider();
    }
    let column = strip.column + column_of(dx);
    let right = live_at(column + 1, row);
    return Slider(cells_from(live_at(column, row), right, dx), cells_from(right, vec4u(), dx));
}

fn slid(slider: Slider) -> Slider {
    return Slider(
        vec4u(slider.cells.yzw, (slider.cells.x >> 1u) | (slider.ahead.x << 31u)),
        vec4u(slider.ahead.yzw, slider.ahead.x >> 1u),
    );
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) workgroups: vec3u) {
    let item = invocation_number(id, workgroups);
    let length = strips.rows + LEAD;
    let strip = strip_at(band, strips, item / length);
    let row = strip.first_row - LEAD + item % length;
    if item / length >= strips.count || row >= strip.end_row {
        return;
    }
    var difference = Difference();
    for (var i = 0u; i < arrayLength(&spans); i++) {
        let span = spans[i];
        var entering = slider_at(strip, span.first_dx, row + span.reach);
        var leaving = slider_at(strip, span.first_dx, row - span.reach - 1);
        // Empty or solid space changes no count.
        let differ = has_any((entering.cells ^ leaving.cells) | (entering.ahead ^ leaving.ahead));
        for (var left = select(0, span.length, differ); left > 0; left--) {
            difference = count_up_or_down(difference, entering.cells, leaving.cells);
            entering = slid(entering);
            leaving = slid(leaving);
        }
    }
    differences[item] = difference;
}
