// Removes gliders as they reach the edge of a box, and checks that nothing would have hit them.
//
// The check runs once a round: every four generations, in which a glider moves one cell diagonally.

const GLIDER_CELLS: u32 = 5u;
const MAX_GLIDERS: u32 = 32u;
// The number of rounds after which a removed glider is out of reach of every cell in the box.
const ROUNDS_WATCHED: u32 = 7u;
// No other cell may come this near a watched glider. In a round, cells spread by 3 and the glider by 1.
const CLEARANCE: i32 = 6;
// Two gliders with the same heading never touch if their squares are this far apart on one axis.
const SAFE_OFFSET: i32 = 6;
// What each cell that is examined, and each glider that is watched, add to the work of a round.
const WORK_OF_A_CELL: u32 = 150u;
const WORK_OF_A_GLIDER: u32 = 10u;

struct Glider {
    // Where the glider's 3×3 square would have been in round 0.
    origin: vec2i,
    heading: vec2i,
    cells: u32,
    removed_in: u32,
}

struct GliderWatch {
    gliders: u32,
    // The first round in which no glider is being watched.
    until: u32,
    // The work of the last round, as MAX_WORK counts it.
    work: u32,
    has_failed: u32,
}

var<workgroup> gliders: array<Glider, MAX_GLIDERS>;
var<workgroup> shared_watch: GliderWatch;
// Cells that the lanes have found, for lane 0 to examine. The third number of a cell near a watched
// glider is that glider's index.
var<workgroup> found_cells: array<vec3i, MAX_GLIDERS>;
var<workgroup> found_count: atomic<u32>;

// The corner of the 3×3 square of a removed glider, had it flown on until `round`.
fn corner_in(glider: Glider, round: u32) -> vec2i {
    return glider.origin + glider.heading * i32(round);
}

// Whether two removed gliders might collide. Only gliders at right angles can, and those keep their
// distance along one axis.
fn may_meet(a: Glider, b: Glider, round: u32) -> bool {
    let gap = corner_in(b, round) - corner_in(a, round);
    let is_alike = a.heading == b.heading;
    let is_closing = gap * a.heading > vec2i();
    return is_alike.x != is_alike.y && all((abs(gap) < vec2i(8)) | (is_closing & !is_alike));
}

// The glider that `cell` belongs to. Its heading is zero if the cells there are no glider.
fn glider_at(cell: vec2i, round: u32) -> Glider {
    var corner = cell;
    for (var i = 0; i < 25; i++) {
        let near = cell + vec2i(i % 5, i / 5) - 2;
        corner = select(corner, min(corner, near), is_occupied(near));
    }
    let cells = square_at(corner, 3);
    var table = GLIDER_TABLE;
    var heading = vec2i();
    for (var phase = 0u; phase < GLIDER_PHASES; phase++) {
        heading = select(heading, table[phase].yz, u32(table[phase].x) == cells);
    }
    return Glider(corner - heading * i32(round), heading, cells, round);
}

fn are_close(a: Glider, b: Glider, round: u32) -> bool {
    return all(abs(corner_in(a, round) - corner_in(b, round)) < vec2i(SAFE_OFFSET));
}

// Removes the glider that `cell` belongs to, if it does belong to a glider that is leaving the box.
fn remove_glider(cell: vec2i, round: u32, before: GliderWatch) -> GliderWatch {
    var watch = before;
    let glider = glider_at(cell, round);
    let corner = corner_in(glider, round);
    let is_leaving = ((corner == vec2i(1)) & (glider.heading < vec2i())) | ((corner == vec2i(SIDE - 4)) & (glider.heading > vec2i()));
    if is_occupied(cell) && any(is_leaving) && watch.gliders < MAX_GLIDERS {
        for (var other = 0u; other < watch.gliders; other++) {
            // A glider that was removed in this same round is no longer on the board to be seen.
            watch.has_failed |= u32(may_meet(gliders[other], glider, round) || are_close(gliders[other], glider, round));
        }
        erase(corner, glider.cells);
        gliders[watch.gliders] = glider;
        watch.gliders++;
        watch.until = round + ROUNDS_WATCHED;
    }
    return watch;
}

// Whether `cell` belongs to a lone glider that flies beside the `watched` one, and so is harmless.
fn is_companion(cell: vec2i, watched: Glider, round: u32) -> bool {
    let glider = glider_at(cell, round);
    var cells_around = 0u;
    for (var i = 0; i < 81; i++) {
        cells_around += u32(is_occupied(corner_in(glider, round) + vec2i(i % 9, i / 9) - 3));
    }
    return all(glider.heading == watched.heading) && cells_around == GLIDER_CELLS && !are_close(glider, watched, round);
}

fn note_if_occupied(cell: vec2i, glider: u32) {
    if is_occupied(cell) {
        found_cells[atomicAdd(&found_count, 1u) % MAX_GLIDERS] = vec3i(cell, i32(glider));
    }
}

// Runs one round: removes the gliders at the edge, and fails if a cell could harm a watched glider.
fn check_gliders(lane: i32, round: u32, has_arrivals: bool, before: GliderWatch) -> GliderWatch {
    if lane == 0 {
        atomicStore(&found_count, 0u);
    }
    workgroupBarrier();
    for (var i = lane; i < select(0, 4 * SIDE, has_arrivals); i += LANES) {
        let along = vec2i(i / 4, select(1, SIDE - 2, (i & 1) == 1));
        note_if_occupied(select(along, along.yx, (i & 2) == 2), 0u);
    }
    workgroupBarrier();
    if lane == 0 {
        var watch = before;
        let arrivals = min(atomicExchange(&found_count, 0u), MAX_GLIDERS);
        for (var i = 0u; i < arrivals; i++) {
            watch = remove_glider(found_cells[i].xy, round, watch);
        }
        watch.work = WORK_OF_A_CELL * arrivals;
        shared_watch = watch;
    }
    synchronise();
    var watch = workgroupUniformLoad(&shared_watch);

    // The gliders that are still watched are the last that were removed.
    let across = 3 + 2 * CLEARANCE;
    for (var n = watch.gliders; n > 0u && round < gliders[n - 1u].removed_in + ROUNDS_WATCHED; n--) {
        let corner = corner_in(gliders[n - 1u], round) - CLEARANCE;
        for (var i = lane; i < across * across; i += LANES) {
            note_if_occupied(corner + vec2i(i % across, i / across), n - 1u);
        }
        watch.work += WORK_OF_A_GLIDER;
    }
    workgroupBarrier();
    if lane == 0 {
        let near = atomicLoad(&found_count);
        watch.has_failed |= u32(near > MAX_GLIDERS);
        for (var i = 0u; i < near && watch.has_failed == 0u; i++) {
            watch.has_failed = u32(!is_companion(found_cells[i].xy, gliders[found_cells[i].z], round));
            watch.work += WORK_OF_A_CELL;
        }
        shared_watch = watch;
    }
    return workgroupUniformLoad(&shared_watch);
}
