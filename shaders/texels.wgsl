// The view's copy of the visible cells. A texel sums a square of 2^level cells a side.
//
// The copy is addressed like a torus, so that panning gathers only the texels that come into view.

// Matches `LayerUniform` in src/view/layer.rs. Texels count from the grid's top-left cell.
struct Layer {
    // The texels that are held.
    first: vec2i,
    end: vec2i,
    capacity: vec2i,
    // The slot of texel (0, 0).
    offset: vec2i,
    level: u32,
}

struct Texel {
    // At level 0 the cell's state, and otherwise the number of cells that are not dead.
    value: u32,
    hash: u32,
}

// What a colour mode remembers of a texel.
struct Memory {
    hash: u32,
    // Age: generations since the last change. Trails: the fading brightness, as f32 bits.
    // Activity: STILL, OSCILLATING or CHAOTIC.
    tone: u32,
    // For activity, one bit a sample, the newest lowest: whether it changed, and a bit of its hash.
    changes: u32,
    signs: u32,
}

// These match `Mode` in src/view/mode.rs.
const AGE: u32 = 1u;
const TRAILS: u32 = 2u;
const ACTIVITY: u32 = 3u;

const STILL: u32 = 0u;
const OSCILLATING: u32 = 1u;
const CHAOTIC: u32 = 2u;

fn slot_of(layer: Layer, texel: vec2i) -> i32 {
    let slot = (texel + layer.offset) % layer.capacity;
    return slot.y * layer.capacity.x + slot.x;
}

fn is_within(texel: vec2i, first: vec2i, end: vec2i) -> bool {
    return all(texel >= first) && all(texel < end);
}

// From 0 for no cells to 1 for a crowd. It starts high, so that a lone glider shows at any zoom,
// and rises fastest among the low densities where ash and chaos differ.
fn brightness(value: u32, level: u32) -> f32 {
    let density = f32(value) / f32(1u << (2u * level));
    return select(0.0, 0.3 + 0.7 * sqrt(min(density * 2.0, 1.0)), value > 0u);
}
