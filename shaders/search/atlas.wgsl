// Steps many small tori by one generation, each under its own rule. The rules are lookup tables.
//
// An invocation computes one word: 32 cells of a row, with the lowest bit leftmost.

const SIDE: i32 = 128;
const ROW_WORDS: i32 = SIDE / 32;
const PLANE_WORDS: i32 = SIDE * ROW_WORDS;

struct Atlas {
    tori: i32,
    planes: i32,
    states: u32,
    // Whether the generation is odd, which matters where the background flashes.
    parity: i32,
}

@group(0) @binding(0) var<uniform> atlas: Atlas;
// For each torus and parity, one bit for each arrangement of nine cells. An arrangement's lowest
// bit is its north-west cell.
@group(0) @binding(1) var<storage, read> rules: array<u32>;
// The bit planes of each torus.
@group(0) @binding(2) var<storage, read> source: array<u32>;
@group(0) @binding(3) var<storage, read_write> destination: array<u32>;

fn index_of(torus: i32, plane: i32, word: i32, y: i32) -> i32 {
    return (torus * atlas.planes + plane) * PLANE_WORDS + (y & (SIDE - 1)) * ROW_WORDS + (word & (ROW_WORDS - 1));
}

fn dying(torus: i32, word: i32, y: i32) -> u32 {
    var cells = 0u;
    for (var plane = 1; plane < atlas.planes; plane++) {
        cells |= source[index_of(torus, plane, word, y)];
    }
    return cells;
}

fn live(torus: i32, word: i32, y: i32) -> u32 {
    return source[index_of(torus, 0, word, y)] & ~dying(torus, word, y);
}

@compute @workgroup_size(64)
fn main(@builtin(global_invocation_id) id: vec3u) {
    let torus = i32(id.x) / PLANE_WORDS;
    let y = i32(id.x) % PLANE_WORDS / ROW_WORDS;
    let word = i32(id.x) % ROW_WORDS;
    if torus >= atlas.tori {
        return;
    }
    // Each vector holds the three rows, from the top.
    let centre = vec3u(live(torus, word, y - 1), live(torus, word, y), live(torus, word, y + 1));
    let left = vec3u(live(torus, word - 1, y - 1), live(torus, word - 1, y), live(torus, word - 1, y + 1));
    let right = vec3u(live(torus, word + 1, y - 1), live(torus, word + 1, y), live(torus, word + 1, y + 1));
    let west = (centre << vec3u(1u)) | (left >> vec3u(31u));
    let east = (centre >> vec3u(1u)) | (right << vec3u(31u));
    var lives = 0u;
    for (var bit = 0u; bit < 32u; bit++) {
        let shift = vec3u(bit);
        let one = vec3u(1u);
        let rows = ((west >> shift) & one) + 2u * ((centre >> shift) & one) + 4u * ((east >> shift) & one);
        let arrangement = dot(rows, vec3u(1u, 8u, 64u));
        lives |= ((rules[(torus * 2 + atlas.parity) * 16 + i32(arrangement / 32u)] >> (arrangement % 32u)) & 1u) << bit;
    }

    // A cell that is dying or fails to survive goes up a state. After the last state it is dead.
    let older = dying(torus, word, y);
    var is_last = 0xffffffffu;
    for (var plane = 0; plane < atlas.planes; plane++) {
        let cells = source[index_of(torus, plane, word, y)];
        is_last &= select(~cells, cells, (((atlas.states - 1u) >> u32(plane)) & 1u) != 0u);
    }
    var carry = older | (centre.y & ~lives);
    for (var plane = 0; plane < atlas.planes; plane++) {
        let cells = source[index_of(torus, plane, word, y)];
        destination[index_of(torus, plane, word, y)] = ((cells ^ carry) & ~is_last) | select(0u, lives & ~older, plane == 0);
        carry &= cells;
    }
}
