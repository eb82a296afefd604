// Counts the small objects of a soup that has settled, and lists its other cells for the CPU.

// The most cells of ash whose objects a box counts. Listing larger ash keeps the loops short.
const MAX_ASH: u32 = 500u;
const MAX_OBJECTS: u32 = 160u;

// How often one object that fits in 4×4 cells was seen. Those 16 bits are its index in the buffer.
struct ObjectCount {
    count: atomic<u32>,
    // The first soup that had the object, with its bits inverted so that zero means none.
    inverted_soup: atomic<u32>,
}

struct SoupRecord {
    // The generation at which the soup was found to have settled, or zero if the box gave up.
    generation: u32,
    period: u32,
    lifespan: u32,
    population: u32,
    // The soup's range of `leftovers.cells`.
    first_leftover: u32,
    end_leftover: u32,
}

struct Leftover {
    // The cell's x and y, in 16 signed bits each.
    position: u32,
    state: u32,
}

struct Leftovers {
    count: atomic<u32>,
    // With this, the count takes the room of one leftover.
    padding: u32,
    cells: array<Leftover>,
}

@group(0) @binding(3) var<storage, read_write> object_counts: array<ObjectCount>;
@group(0) @binding(4) var<storage, read_write> records: array<SoupRecord>;
@group(0) @binding(5) var<storage, read_write> leftovers: Leftovers;

struct SettledSoup {
    soup: u32,
    generation: u32,
    // The number of cells that are still in the box, and the number of gliders that have left it.
    cells: u32,
    gliders: u32,
    has_period_two: bool,
}

// The first generation from which the population has repeated, and the population then.
struct Lifespan {
    generations: u32,
    population: u32,
}

// The populations of the last PERIOD generations, in pairs.
var<workgroup> recent_populations: array<vec2u, PERIOD / 2u>;
// The small objects. Each is the x and the y of its square in 16 bits each, and then its cells.
var<workgroup> objects: array<vec2u, MAX_OBJECTS>;
var<workgroup> object_count: atomic<u32>;
// The index in `leftovers.cells` of this soup's next cell.
var<workgroup> next_leftover: atomic<u32>;

// Updates the lifespan with the populations of an even `generation` and of the generation after it.
fn update_lifespan(lifespan: Lifespan, generation: u32, pair: vec2u) -> Lifespan {
    let index = generation % PERIOD / 2u;
    let earlier = select(pair, recent_populations[index], generation >= PERIOD);
    recent_populations[index] = pair;
    if pair.y != earlier.y {
        return Lifespan(generation + 2u - PERIOD, recent_populations[(index + 1u) % (PERIOD / 2u)].x);
    } else if pair.x != earlier.x {
        return Lifespan(generation + 1u - PERIOD, earlier.y);
    }
    return lifespan;
}

fn packed_position(cell: vec2i) -> u32 {
    return (u32(cell.x) & 0xffffu) | (u32(cell.y) << 16u);
}

// Whether a cell of ash with period two is alive in either phase.
fn is_ever_alive(cell: vec2i) -> bool {
    return is_set(EARLIER, cell);
}

// Adds the object whose first cell in reading order is `first` to `objects`, if it fits in 4×4
// cells and no other cell is within two cells of that square. Nor may an earlier cell be so near
// that its own square could take in this object too.
fn note_object(first: vec2i) {
    var corner = first;
    for (var i = 0; i < 12; i++) {
        let cell = first + vec2i(i % 3 - 3, i / 3);
        corner.x = select(corner.x, min(corner.x, cell.x), is_ever_alive(cell));
    }
    for (var i = 0; i < 90; i++) {
        let at = vec2i(i % 10, i / 10) - 3;
        let is_near = at.y <= 0 || (at.x >= -2 && at.x < 6);
        let is_inside = all(vec2u(at) < vec2u(4u)) && (at.y > 0 || corner.x + at.x >= first.x);
        if is_near && !is_inside && is_ever_alive(corner + at) {
            return;
        }
    }
    let place = atomicAdd(&object_count, 1u);
    if place < MAX_OBJECTS {
        objects[place] = vec2u(packed_position(corner), square_at(corner, 4));
    }
}

// Fills `objects` from ash with period two. The earlier board is reused for both phases together.
fn note_small_objects(lane: i32) {
    for (var tile = lane; tile < TILES; tile += LANES) {
        boards[entry_of(EARLIER, 0, tile)] |= boards[entry_of(ODD, 0, tile)];
    }
    synchronise();
    for (var word = lane; word < 4 * TILES; word += LANES) {
        for (var left = boards[entry_of(EARLIER, 0, word / 4)][word % 4]; left != 0u; left &= left - 1u) {
            let cell = corner_of(word / 4) + vec2i(i32(firstTrailingBit(left)), word % 4);
            let is_first = !is_ever_alive(cell - vec2i(1, 0)) && !is_ever_alive(cell - vec2i(1, 1))
                && !is_ever_alive(cell - vec2i(0, 1)) && !is_ever_alive(cell - vec2i(-1, 1));
            if is_first {
                note_object(cell);
            }
        }
    }
}

fn count_object(cells: u32, soup: u32) {
    atomicAdd(&object_counts[cells].count, 1u);
    atomicMax(&object_counts[cells].inverted_soup, ~soup);
}

fn list_leftover(cell: vec2i, state: u32) {
    let place = atomicAdd(&next_leftover, 1u);
    if place < arrayLength(&leftovers.cells) {
        leftovers.cells[place] = Leftover(packed_position(cell), state);
    }
}

fn list_board(lane: i32) {
    for (var word = lane; word < 4 * TILES; word += LANES) {
        var cells = load_tile(EVEN, word / 4);
        for (var left = occupied(cells)[word % 4]; left != 0u; left &= left - 1u) {
            let x = firstTrailingBit(left);
            var state = 0u;
            for (var plane = 0; plane < PLANES; plane++) {
                state |= ((cells[plane][word % 4] >> x) & 1u) << u32(plane);
            }
            list_leftover(corner_of(word / 4) + vec2i(i32(x), word % 4), state);
        }
    }
}

// Reserves room for the leftovers, and fills in the soup's record. Then it counts the objects in
// `objects` and erases them, and counts or lists the gliders. Without room, nothing is counted.
fn write_record(slot: u32, soup: SettledSoup, lifespan: Lifespan) {
    let counts_gliders = batch.counts_small_objects != 0u;
    let found = min(atomicLoad(&object_count), MAX_OBJECTS);
    var listed = soup.cells + select(GLIDER_CELLS * soup.gliders, 0u, counts_gliders);
    for (var n = 0u; n < found; n++) {
        listed -= countOneBits(objects[n].y);
    }
    let first = atomicAdd(&leftovers.count, listed);
    atomicStore(&next_leftover, first);
    if first + listed > arrayLength(&leftovers.cells) {
        return;
    }
    let period = select(PERIOD, 2u, soup.has_period_two);
    records[slot] = SoupRecord(soup.generation, period, lifespan.generations, lifespan.population, first, first + listed);
    for (var n = 0u; n < found; n++) {
        count_object(objects[n].y, soup.soup);
        erase(vec2i(i32(objects[n].x << 16u), i32(objects[n].x)) >> vec2u(16u), objects[n].y);
    }
    for (var n = 0u; n < soup.gliders; n++) {
        if counts_gliders {
            count_object(gliders[n].cells, soup.soup);
            continue;
        }
        for (var left = gliders[n].cells; left != 0u; left &= left - 1u) {
            list_leftover(first_cell(corner_in(gliders[n], soup.generation / 4u), left), 1u);
        }
    }
}

fn record_ash(slot: u32, lane: i32, soup: SettledSoup, lifespan: Lifespan) {
    if lane == 0 {
        atomicStore(&object_count, 0u);
    }
    if batch.counts_small_objects != 0u && soup.has_period_two && soup.cells <= MAX_ASH {
        note_small_objects(lane);
    }
    synchronise();
    if lane == 0 {
        write_record(slot, soup, lifespan);
    }
    synchronise();
    list_board(lane);
}
