// Larger than Life, first pass: how each cell's count differs from that of the cell above it.

// A rectangle of the neighbourhood whose columns start in the same block. Each of its cells that
// belongs to `source` adds 2 to the power `bit` to the count, or subtracts it if `is_negative`.
struct Span {
    first_dx: i32,
    length: i32,
    top: i32,
    bottom: i32,
    source: i32,
    bit: i32,
    is_negative: i32,
}

@group(0) @binding(0) var<uniform> band: Band;
@group(0) @binding(1) var<uniform> strips: Strips;
@group(0) @binding(2) var<storage, read> source: array<vec4u>;
@group(0) @binding(3) var<storage, read> spans: array<Span>;
@group(0) @binding(4) var<storage, read_write> differences: array<Difference>;

// A window of 128 cells of one source, and the cells to its right that will slide into it.
struct SlidingWindow {
    cells: vec4u,
    ahead: vec4u,
}

fn cells_at(span: Span, column: i32, row: i32) -> vec4u {
    // Words 0 and 2 of a block hold its even columns.
    let points_up = select(vec4u(0u, ~0u, 0u, ~0u), vec4u(~0u, 0u, ~0u, 0u), ((row + strips.corner_points_up) & 1) == 1);
    return source_cells(span.source, load_state(block_index(band, column, row, 0)), points_up);
}

fn window_at(strip: Strip, span: Span, row: i32) -> SlidingWindow {
    if row < strip.first_row - RANGE {
        return SlidingWindow();
    }
    let dx = span.first_dx;
    let column = strip.column + column_of(dx);
    let right = cells_at(span, column + 1, row);
    return SlidingWindow(cells_from(cells_at(span, column, row), right, dx), cells_from(right, vec4u(), dx));
}

// Moves the window one cell to the right.
fn slide(window: SlidingWindow) -> SlidingWindow {
    return SlidingWindow(
        vec4u(window.cells.yzw, (window.cells.x >> 1u) | (window.ahead.x << 31u)),
        vec4u(window.ahead.yzw, window.ahead.x >> 1u),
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
    if strips.resumes == 1 {
        difference = differences[item];
    }
    for (var i = 0u; i < arrayLength(&spans); i++) {
        let span = spans[i];
        let ends = row + vec2i(span.bottom, span.top - 1);
        let rows = select(ends, ends.yx, span.is_negative == 1);
        var entering = window_at(strip, span, rows.x);
        var leaving = window_at(strip, span, rows.y);
        // Empty or solid space changes no count.
        let differ = has_any((entering.cells ^ leaving.cells) | (entering.ahead ^ leaving.ahead));
        for (var remaining = select(0, span.length, differ); remaining > 0; remaining--) {
            difference = count_up_or_down(difference, span.bit, entering.cells, leaving.cells);
            entering = slide(entering);
            leaving = slide(leaving);
        }
    }
    differences[item] = difference;
}
