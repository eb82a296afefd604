// Counts the small objects of a soup that has settled, and lists its other cells for the CPU.
// src/engine/search/kernel.rs adds the constant LEFTOVER_WORDS.

// The most cells of ash that a box examines. Leaving larger ash to the CPU keeps the loops short.
const MAX_ASH: u32 = 500u;
const MAX_OBJECTS: u32 = 160u;

// How often one object that fits in 4×4 cells was seen. Those 16 bits are its index in the buffer.
struct ObjectCount {
    count: atomic<u32>,
    // The first soup that had the object, with its bits inverted so that zero means none.
    inverted_soup: atomic<u32>,
}

struct SoupRecord {
    has_settled: u32,
    lifespan: u32,
    population: u32,
    leftover_count: u32,
    // Each entry is the index of a word on the board, and the cells of that word.
    leftovers: array<vec2u, LEFTOVER_WORDS>,
}

@group(0) @binding(2) var<storage, read_write> object_counts: array<ObjectCount>;
@group(0) @binding(3) var<storage, read_write> records: array<SoupRecord>;

// The cells that are alive in either of the ash's two phases.
var<workgroup> either_phase: array<u32, WORDS>;
var<workgroup> objects: array<u32, MAX_OBJECTS>;
var<workgroup> object_count: atomic<u32>;
var<workgroup> leftover_count: atomic<u32>;

// The first generation from which the population has had period two, and the population then.
struct Lifespan {
    generations: u32,
    population: u32,
    // The populations of the last two generations.
    latest: vec2u,
}

// Updates the lifespan with the populations of `generation` and of the generation after it.
fn update_lifespan(lifespan: Lifespan, generation: u32, populations: vec2u) -> Lifespan {
    if generation == 0u {
        return Lifespan(0u, populations.x, populations);
    } else if populations.y != lifespan.latest.y {
        return Lifespan(generation, populations.x, populations);
    } else if populations.x != lifespan.latest.x {
        return Lifespan(generation - 1u, lifespan.latest.y, populations);
    }
    return lifespan;
}

fn store_either_phase(block: i32, y: i32, cells: vec4u) {
    let at = y * ROW_WORDS + block * 4;
    either_phase[at] = cells.x;
    either_phase[at + 1] = cells.y;
    either_phase[at + 2] = cells.z;
    either_phase[at + 3] = cells.w;
}

fn is_ever_alive(cell: vec2i) -> bool {
    return is_in_box(cell) && (either_phase[word_of(cell)] & bit_of(cell)) != 0u;
}

// Moves the object whose first cell in reading order is `first` from the board to `objects`, if it
// fits in 4×4 cells and no other cell is within two cells of that square.
fn remove_object(first: vec2i) {
    var corner = first;
    for (var i = 0; i < 12; i++) {
        let cell = first + vec2i(i % 3 - 3, i / 3);
        corner.x = select(corner.x, min(corner.x, cell.x), is_ever_alive(cell));
    }
    for (var i = 0; i < 64; i++) {
        let at = vec2i(i % 8, i / 8) - 2;
        let is_inside = all(vec2u(at) < vec2u(4u)) && (at.y > 0 || corner.x + at.x >= first.x);
        if !is_inside && is_ever_alive(corner + at) {
            return;
        }
    }
    let place = atomicAdd(&object_count, 1u);
    if place < MAX_OBJECTS {
        objects[place] = square_at(corner, 4);
        erase(corner, objects[place]);
    }
}

fn count_object(cells: u32, soup: u32) {
    atomicAdd(&object_counts[cells].count, 1u);
    atomicMax(&object_counts[cells].inverted_soup, ~soup);
}

// Counts the ash and the removed gliders, and fills in the soup's record. If any limit is exceeded,
// nothing is counted and the soup is not marked as settled.
fn count_ash(slot: u32, lane: i32, lifespan: Lifespan, cells: u32, glider_count: u32) {
    if lane == 0 {
        atomicStore(&object_count, 0u);
        atomicStore(&leftover_count, 0u);
    }
    workgroupBarrier();
    for (var word = lane; word < select(0, WORDS, cells <= MAX_ASH); word += LANES) {
        for (var left = either_phase[word]; left != 0u; left &= left - 1u) {
            let cell = cell_of(word, firstTrailingBit(left));
            let is_first = !is_ever_alive(cell - vec2i(1, 0)) && !is_ever_alive(cell - vec2i(1, 1))
                && !is_ever_alive(cell - vec2i(0, 1)) && !is_ever_alive(cell - vec2i(-1, 1));
            if is_first {
                remove_object(cell);
            }
        }
    }
    workgroupBarrier();
    for (var word = lane; word < WORDS; word += LANES) {
        let left = atomicLoad(&board[word]);
        if left != 0u {
            let place = atomicAdd(&leftover_count, 1u);
            if place < LEFTOVER_WORDS {
                records[slot].leftovers[place] = vec2u(u32(word), left);
            }
        }
    }
    workgroupBarrier();
    let found = atomicLoad(&object_count);
    let leftovers = atomicLoad(&leftover_count);
    if lane == 0 && cells <= MAX_ASH && found <= MAX_OBJECTS && leftovers <= LEFTOVER_WORDS {
        for (var i = 0u; i < found; i++) {
            count_object(objects[i], soups[slot]);
        }
        for (var i = 0u; i < glider_count; i++) {
            count_object(gliders[i].cells, soups[slot]);
        }
        records[slot].has_settled = 1u;
        records[slot].lifespan = lifespan.generations;
        records[slot].population = lifespan.population;
        records[slot].leftover_count = leftovers;
    }
}
