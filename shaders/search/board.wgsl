// The board: a copy of a box in workgroup memory, where single cells can be read and erased. The
// soup's starting cells are generated here too.

struct Batch {
    size: vec2i,
    seed: vec2u,
    // The probability that a cell is alive, out of 2^24.
    density: u32,
    // Bit n is set if the nth orientation leaves the soup unchanged.
    symmetries: u32,
}

@group(0) @binding(0) var<uniform> batch: Batch;
// The number of each workgroup's soup.
@group(0) @binding(1) var<storage, read> soups: array<u32>;

const ROW_WORDS: i32 = 4 * BLOCKS;
const WORDS: i32 = SIDE * ROW_WORDS;

var<workgroup> board: array<atomic<u32>, WORDS>;

fn word_of(cell: vec2i) -> i32 {
    return cell.y * ROW_WORDS + (cell.x >> 7u) * 4 + (cell.x & 3);
}

fn bit_of(cell: vec2i) -> u32 {
    return 1u << u32((cell.x >> 2u) & 31);
}

fn cell_of(word: i32, bit: u32) -> vec2i {
    return vec2i((word % ROW_WORDS / 4) * 128 + i32(bit) * 4 + word % 4, word / ROW_WORDS);
}

fn is_in_box(cell: vec2i) -> bool {
    return all(vec2u(cell) < vec2u(u32(SIDE)));
}

fn is_alive(cell: vec2i) -> bool {
    return is_in_box(cell) && (atomicLoad(&board[word_of(cell)]) & bit_of(cell)) != 0u;
}

// The live cells of a square, in reading order from the lowest bit, with four bits to a row.
fn square_at(corner: vec2i, side: i32) -> u32 {
    var cells = 0u;
    for (var i = 0; i < side * side; i++) {
        cells |= u32(is_alive(corner + vec2i(i % side, i / side))) << u32(i / side * 4 + i % side);
    }
    return cells;
}

// Clears the `cells` of a square, which are given as `square_at` returns them.
fn erase(corner: vec2i, cells: u32) {
    for (var left = cells; left != 0u; left &= left - 1u) {
        let i = i32(firstTrailingBit(left));
        let cell = corner + vec2i(i % 4, i / 4);
        atomicAnd(&board[word_of(cell)], ~bit_of(cell));
    }
}

fn store_block(block: i32, y: i32, cells: vec4u) {
    let at = y * ROW_WORDS + block * 4;
    atomicStore(&board[at], cells.x);
    atomicStore(&board[at + 1], cells.y);
    atomicStore(&board[at + 2], cells.z);
    atomicStore(&board[at + 3], cells.w);
}

fn load_block(block: i32, y: i32) -> vec4u {
    let at = y * ROW_WORDS + block * 4;
    return vec4u(atomicLoad(&board[at]), atomicLoad(&board[at + 1]), atomicLoad(&board[at + 2]), atomicLoad(&board[at + 3]));
}

// Generates a soup in the middle of the board. It must agree with `SoupSeries::cells`.
fn place_soup(slot: u32, lane: i32) {
    for (var word = lane; word < WORDS; word += LANES) {
        atomicStore(&board[word], 0u);
    }
    workgroupBarrier();
    let soup = soups[slot];
    for (var i = lane; i < batch.size.x * batch.size.y; i += LANES) {
        let at = vec2i(i % batch.size.x, i / batch.size.x);
        var first = at;
        if batch.symmetries > 1u {
            first = representative(at, batch.size, batch.symmetries);
        }
        if (hashed(vec4u(u32((first.y << 16u) | first.x), soup, batch.seed)).x >> 8u) < batch.density {
            let cell = at + (SIDE - batch.size) / 2;
            atomicOr(&board[word_of(cell)], bit_of(cell));
        }
    }
    workgroupBarrier();
}
