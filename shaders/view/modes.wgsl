// What the colour modes share.

// What a colour mode remembers of a texel.
struct Memory {
    hash: u32,
    // Age: generations since the last change. Trails: the fading brightness, as f32 bits.
    // Activity: UNSEEN, STILL, OSCILLATING or CHAOTIC.
    tone: u32,
    // For activity, one bit a sample, the newest lowest: whether it changed, and a bit of its hash.
    changes: u32,
    signs: u32,
}

// These match `Mode` in src/view/mode.rs.
const AGE: u32 = 1u;
const TRAILS: u32 = 2u;
const ACTIVITY: u32 = 3u;

// The liveliest is the greatest.
const UNSEEN: u32 = 0u;
const STILL: u32 = 1u;
const OSCILLATING: u32 = 2u;
const CHAOTIC: u32 = 3u;

// How densities map to the palette: a straight line against the logarithm of a texel's count.
struct Levels {
    // A texel with the `mean` logarithm gets the tone `centre`, and each doubling adds `gain`.
    mean: f32,
    centre: f32,
    gain: f32,
    // The least tone of any cells, so that a lone glider shows at any zoom.
    floor: f32,
}

// From 0 for no cells to 1 for a crowd, where that means a crowd among the texels in view.
fn relative_brightness(value: u32, levels: Levels) -> f32 {
    let tone = levels.centre + levels.gain * (log2(f32(max(value, 1u))) - levels.mean);
    return select(0.0, clamp(tone, levels.floor, 1.0), value > 0u);
}

// The same on a fixed scale, which rises fastest among the low densities where ash and chaos differ.
fn fixed_brightness(value: u32, level: u32) -> f32 {
    let density = f32(value) / f32(1u << (2u * level));
    return select(0.0, 0.3 + 0.7 * sqrt(min(density * 2.0, 1.0)), value > 0u);
}
