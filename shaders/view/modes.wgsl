// What the colour modes share.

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

// From 0 for no cells to 1 for a crowd. It starts high, so that a lone glider shows at any zoom,
// and rises fastest among the low densities where ash and chaos differ.
fn brightness(value: u32, level: u32) -> f32 {
    let density = f32(value) / f32(1u << (2u * level));
    return select(0.0, 0.3 + 0.7 * sqrt(min(density * 2.0, 1.0)), value > 0u);
}
