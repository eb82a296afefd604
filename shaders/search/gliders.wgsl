// Removes gliders as they reach the edge of a box, and checks that nothing would have hit them.
//
// The check runs once a round: every four generations, in which a glider moves one cell diagonally.

const GLIDER_CELLS: u32 = 5u;
const MAX_GLIDERS: u32 = 32u;
// The number of rounds after which a removed glider is out of reach of every cell in the box.
const ROUNDS_WATCHED: u32 = 7u;
// No cell may come this near a watched glider. In a round, cells spread by 3 and the glider by 1.
const CLEARANCE: i32 = 6;
// The most that a round, or a cell that arrives in it, counts towards MAX_WORK.
const WORK_OF_A_CHECK: u32 = 100u;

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
    checks: u32,
    has_failed: u32,
}

var<workgroup> gliders: array<Glider, MAX_GLIDERS>;
var<workgroup> shared_watch: GliderWatch;
// The cells that are next to the outermost ring.
var<workgroup> arrivals: array<vec2i, MAX_GLIDERS>;
var<workgroup> arrival_count: atomic<u32>;
var<workgroup> is_crowded: atomic<u32>;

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

// Removes the glider that `cell` belongs to, if it does belong to a glider that is leaving the box.
fn remove_glider(cell: vec2i, round: u32, before: GliderWatch) -> GliderWatch {
    var watch = before;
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
    let is_leaving = ((corner == vec2i(1)) & (heading < vec2i())) | ((corner == vec2i(SIDE - 4)) & (heading > vec2i()));
    if is_occupied(cell) && any(is_leaving) && watch.gliders < MAX_GLIDERS {
        let glider = Glider(corner - heading * i32(round), heading, cells, round);
        for (var other = 0u; other < watch.gliders; other++) {
            let gap = abs(corner_in(gliders[other], round) - corner);
            // A glider that was removed in this same round is no longer on the board to be seen.
            watch.has_failed |= u32(may_meet(gliders[other], glider, round) || all(gap < vec2i(5)));
        }
        erase(corner, cells);
        gliders[watch.gliders] = glider;
        watch.gliders++;
        watch.until = round + ROUNDS_WATCHED;
    }
    return watch;
}

// Runs one round: removes the gliders at the edge, and fails if a cell is near a watched glider.
fn check_gliders(lane: i32, round: u32, has_arrivals: bool, before: GliderWatch) -> GliderWatch {
    if lane == 0 {
        atomicStore(&arrival_count, 0u);
        atomicStore(&is_crowded, 0u);
    }
    workgroupBarrier();
    for (var i = lane; i < select(0, 4 * SIDE, has_arrivals); i += LANES) {
        let along = vec2i(i / 4, select(1, SIDE - 2, (i & 1) == 1));
        let cell = select(along, along.yx, (i & 2) == 2);
        if is_occupied(cell) {
            let place = atomicAdd(&arrival_count, 1u);
            if place < MAX_GLIDERS {
                arrivals[place] = cell;
            }
        }
    }
    workgroupBarrier();
    if lane == 0 {
        var watch = before;
        for (var i = 0u; i < min(atomicLoad(&arrival_count), MAX_GLIDERS); i++) {
            watch = remove_glider(arrivals[i], round, watch);
            watch.checks++;
        }
        watch.checks++;
        shared_watch = watch;
    }
    synchronise();
    let watch = workgroupUniformLoad(&shared_watch);
    let across = 3 + 2 * CLEARANCE;
    for (var n = 0u; n < watch.gliders; n++) {
        if round < gliders[n].removed_in + ROUNDS_WATCHED {
            let corner = corner_in(gliders[n], round) - CLEARANCE;
            for (var i = lane; i < across * across; i += LANES) {
                if is_occupied(corner + vec2i(i % across, i / across)) {
                    atomicStore(&is_crowded, 1u);
                }
            }
        }
    }
    workgroupBarrier();
    if lane == 0 {
        shared_watch.has_failed |= atomicLoad(&is_crowded);
    }
    return workgroupUniformLoad(&shared_watch);
}
