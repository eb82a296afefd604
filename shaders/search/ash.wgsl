// Counts the small objects of a soup that has settled, and leaves its other cells for the CPU.

// src/engine/search/kernel.rs adds the constants MOST_GENERATIONS, MOST_CELLS and LEFTOVER_WORDS.

// Larger ash is left to the CPU. That keeps the loops short.
const MOST_ASH: u32 = 500u;
const MOST_OBJECTS: u32 = 160u;

// The objects that fit in 4×4 cells are known by those cells.
struct Sighting {
    count: atomic<u32>,
    // The first soup that had it, with its bits inverted so that zero is none.
    inverted_soup: atomic<u32>,
}

struct Record {
    has_settled: u32,
    lifespan: u32,
    population: u32,
    leftover_count: u32,
    // Where a word is on the board, and its cells.
    leftovers: array<vec2u, LEFTOVER_WORDS>,
}

@group(0) @binding(2) var<storage, read_write> sightings: array<Sighting>;
@group(0) @binding(3) var<storage, read_write> records: array<Record>;

// The cells of both phases together.
var<workgroup> either: array<u32, WORDS>;
var<workgroup> objects: array<u32, MOST_OBJECTS>;
var<workgroup> object_count: atomic<u32>;
var<workgroup> leftover_count: atomic<u32>;

// The first generation from which the population has had period two, and the population then.
struct Life {
    span: u32,
    population: u32,
    // Those of the last two generations.
    latest: vec2u,
}

// Takes in the populations of a generation and the next.
fn lived(life: Life, generation: u32, populations: vec2u) -> Life {
    if generation == 0u {
        return Life(0u, populations.x, populations);
    } else if populations.y != life.latest.y {
        return Life(generation, populations.x, populations);
    } else if populations.x != life.latest.x {
        return Life(generation - 1u, life.latest.y, populations);
    }
    return life;
}

fn put_either(block: i32, y: i32, cells: vec4u) {
    let at = y * ROW_WORDS + block * 4;
    either[at] = cells.x;
    either[at + 1] = cells.y;
    either[at + 2] = cells.z;
    either[at + 3] = cells.w;
}

fn is_ever_alive(cell: vec2i) -> bool {
    return is_in_box(cell) && (either[word_of(cell)] & bit_of(cell)) != 0u;
}

// Takes off the board what starts at this cell, if that fits in 4×4 cells and nothing else is near.
fn take_object(first: vec2i) {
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
    if place < MOST_OBJECTS {
        objects[place] = square_at(corner, 4);
        erase(corner, objects[place]);
    }
}

fn sight(cells: u32, soup: u32) {
    atomicAdd(&sightings[cells].count, 1u);
    atomicMax(&sightings[cells].inverted_soup, ~soup);
}

fn count_ash(slot: u32, lane: i32, life: Life, cells: u32, glider_count: u32) {
    if lane == 0 {
        atomicStore(&object_count, 0u);
        atomicStore(&leftover_count, 0u);
    }
    workgroupBarrier();
    for (var word = lane; word < select(0, WORDS, cells <= MOST_ASH); word += LANES) {
        for (var left = either[word]; left != 0u; left &= left - 1u) {
            let cell = cell_of(word, firstTrailingBit(left));
            let is_first = !is_ever_alive(cell - vec2i(1, 0)) && !is_ever_alive(cell - vec2i(1, 1))
                && !is_ever_alive(cell - vec2i(0, 1)) && !is_ever_alive(cell - vec2i(-1, 1));
            if is_first {
                take_object(cell);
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
    if lane == 0 && cells <= MOST_ASH && found <= MOST_OBJECTS && leftovers <= LEFTOVER_WORDS {
        for (var i = 0u; i < found; i++) {
            sight(objects[i], soups[slot]);
        }
        for (var i = 0u; i < glider_count; i++) {
            sight(gliders[i].cells, soups[slot]);
        }
        records[slot].has_settled = 1u;
        records[slot].lifespan = life.span;
        records[slot].population = life.population;
        records[slot].leftover_count = leftovers;
    }
}
