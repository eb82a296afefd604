// The structs, constants and brightness curves that the colour modes' shaders share.

// What a colour mode remembers of a texel.
struct Memory {
    hash: u32,
    // Age: generations since the last change. Trails: the fading brightness, as f32 bits.
    // Activity: UNSEEN, STILL, OSCILLATING or CHAOTIC under KIND_MASK. remember.wgsl uses the rest.
    tone: u32,
    // For activity, one bit for each sample, with the newest lowest: whether the texel changed, and
    // the parity of its hash (for a single cell, whether it was alive). For trails, `changes` is the
    // same as `tone` while that is brighter than the texel's present cells, and otherwise 0.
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
const KIND_MASK: u32 = 3u;

// The tone that a texel starts from when it takes its past from other texels.
fn no_tone(mode: u32) -> u32 {
    return select(0u, 1u << 30u, mode == AGE);
}

// Adds the past of one more texel to a `tone`: the latest change, the brightest trail, or the most
// active kind. Trails are floats that are not negative, so their bits are in the same order.
fn joined_tone(tone: u32, memory: Memory, mode: u32) -> u32 {
    let highest = max(tone, select(memory.tone & KIND_MASK, memory.changes, mode == TRAILS));
    return select(highest, min(tone, memory.tone), mode == AGE);
}

// The four texels that make up one texel of the next level are at these offsets.
fn child_offset(child: i32) -> vec2i {
    return vec2i(child & 1, child >> 1u);
}

// What a texel of this `level` adds to the value of the next level's texel.
fn population_of(value: u32, level: u32) -> u32 {
    return select(value, min(value, 1u), level == 0u);
}

// The value of the next level's texel, from its children's summed `population`. From level 9 on,
// values are scaled down, as `scaled_population` does in src/engine/texels/image.rs.
fn coarser_value(population: u32, level: u32) -> u32 {
    return select(population, max(population / 4u, min(population, 1u)), level >= 9u);
}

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
