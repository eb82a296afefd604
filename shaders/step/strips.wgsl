// The code that the two passes of Larger than Life share.
//
// A cell's count is that of the cell above it, plus the neighbourhood's lower outline, less its
// upper one. The first pass finds these differences in parallel, at a cost in proportion to that
// outline; the second adds them up down each strip, which is a run of rows of one column. Counters
// are bit-sliced: element n holds bit n of 128 counts.
//
// src/engine/gpu/step/ltl_kernels.rs adds the constants and the circuits.

// naga makes each alias a type of its own in SPIR-V and HLSL, so a value of an alias must not be
// mixed with the plain array type. The circuits therefore return these names.
alias Difference = array<vec4u, DIFFERENCE_BITS>;
alias Count = array<vec4u, COUNT_BITS>;
alias State = array<vec4u, PLANES>;

// The strips of one dispatch.
struct Strips {
    first: i32,
    count: i32,
    rows: i32,
    // On triangles, 1 if the grid's top-left cell points up.
    corner_points_up: i32,
    // 1 if this dispatch adds to the differences that an earlier batch of spans has left.
    resumes: i32,
}

// A strip starts this many rows early, where a count over the rows that it reads is still zero.
const LEAD: i32 = 2 * RANGE;

struct Strip {
    column: i32,
    first_row: i32,
    end_row: i32,
}

fn strip_at(band: Band, strips: Strips, number: i32) -> Strip {
    let strip = strips.first + number;
    let first_row = band.first_row + strip / band.columns * strips.rows;
    return Strip(strip % band.columns, first_row, min(first_row + strips.rows, band.end_row));
}
