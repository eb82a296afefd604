// How the grid's edges are joined. This must agree with `Topology::resolve` (src/rule/topology.rs).

const KLEIN_X: u32 = 1u;
const KLEIN_Y: u32 = 2u;
const CROSS: u32 = 3u;
const SPHERE: u32 = 4u;

struct Edges {
    shift: vec2i,
    // One of the constants above, or 0 for a plane, a tube or a torus.
    surface: u32,
    wraps_x: u32,
    wraps_y: u32,
    // Whether a cell's neighbour across an edge is anywhere but straight opposite.
    is_twisted: u32,
    // How many cells beyond its tile a step reads.
    reach: i32,
}

// The cell of the grid that a position outside the grid stands for.
struct Resolved {
    is_dead: bool,
    cell: vec2i,
    // How many positions, from this one rightwards, stand for consecutive cells of one row.
    length: i32,
}

fn floor_divide(a: vec2i, b: vec2i) -> vec2i {
    return select(a / b, -((b - 1 - a) / b), a < vec2i(0));
}

fn resolve(edges: Edges, at: vec2i, size: vec2i) -> Resolved {
    let laps = floor_divide(at, size);
    let beyond = laps != vec2i(0);
    let mirror = size - 1 - at;
    var cell = at;
    var is_reversed = false;
    if edges.surface == 0u {
        cell += laps.yx * edges.shift;
    } else if edges.surface == KLEIN_X {
        is_reversed = (laps.y & 1) != 0;
        cell.x = select(at.x, mirror.x - edges.shift.x, is_reversed);
    } else if edges.surface == KLEIN_Y {
        cell.y = select(at.y, mirror.y - edges.shift.y, (laps.x & 1) != 0);
    } else if any(beyond) {
        is_reversed = true;
        let across = select(at, mirror, beyond.yx);
        let round_the_pole = select(at.yx, mirror.yx, beyond.yx);
        cell = select(across, round_the_pole, edges.surface == SPHERE);
        cell = select(cell, clamp(at, vec2i(0), size - 1), all(beyond));
    }
    cell -= floor_divide(cell, size) * size;
    let length = min((laps.x + 1) * size.x - at.x, size.x - cell.x);
    let is_dead = any(beyond & (vec2u(edges.wraps_x, edges.wraps_y) == vec2u()));
    return Resolved(is_dead, cell, select(length, 1, is_reversed));
}
