// The structs, constants and brightness curves that the colour modes' shaders share.

// What a colour mode remembers of a texel.
struct Memory {
    hash: u32,
    // Age: generations since the last change. Trails: the fading brightness, as f32 bits.
    // Activity: UNSEEN, STILL, OSCILLATING or CHAOTIC.
    tone: u32,
    // For activity, one bit for each sample, with the newest lowest: whether the texel changed, and
    // the parity of its hash (for a single cell, whether it was alive).
    changes: u32,
    parities: u32,
}

// These match `Mode` in src/view/mode.rs.
const AGE: u32 = 1u;
const TRAILS: u32 = 2u;
const ACTIVITY: u32 = 3u;

// The kinds of activity, from the least active to the most.
const UNSEEN: u32 = 0u;
const STILL: u32 = 1u;
const OSCILLATING: u32 = 2u;
const CHAOTIC: u32 = 3u;

// The brightness levels, which give a tone on the palette as a linear function of the logarithm of
// a texel's population.
struct Levels {
    // A texel with the `mean` logarithm gets the tone `centre`, and each doubling adds `gain`.
    mean: f32,
    centre: f32,
    gain: f32,
    // The lowest tone of a texel that has any cells, so that a lone glider shows at any zoom.
    floor: f32,
}

// A texel's brightness, from 0 if it is empty to 1 if it is crowded compared with those in view.
fn relative_brightness(value: u32, levels: Levels) -> f32 {
    let tone = levels.centre + levels.gain * (log2(f32(max(value, 1u))) - levels.mean);
    return select(0.0, clamp(tone, levels.floor, 1.0), value > 0u);
}

// A texel's brightness on a fixed scale, steepest at the low densities where ash and chaos differ.
fn fixed_brightness(value: u32, level: u32) -> f32 {
    let density = f32(value) / f32(1u << (2u * level));
    return select(0.0, 0.3 + 0.7 * sqrt(min(density * 2.0, 1.0)), value > 0u);
}
