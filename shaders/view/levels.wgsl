// Fits the levels to the densities in view. One workgroup does it all, so nothing is read back.

struct Survey {
    // The texels to sample. Those that are not held are empty.
    first: vec2i,
    size: vec2u,
    // Whether there are levels from the picture before, to ease away from.
    eases: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<uniform> survey: Survey;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read_write> levels: Levels;

const LANES: u32 = 128u;
const SAMPLES: u32 = 32768u;
// The tones that one mean deviation takes up. Nearly all of a soup then lies on the palette.
const CONTRAST: f32 = 0.15;
// A few samples say little, so they are joined by made-up ones that deviate by so much in all.
const PRIOR: vec2f = vec2f(16.0, 32.0);
// Each picture closes this share of the gap, which evens out the beat of oscillators.
const EASING: f32 = 0.125;

var<workgroup> sums: array<vec2f, LANES>;

// The samples follow the R2 sequence, which covers the view evenly and lines up with no lattice.
fn sample(number: u32) -> u32 {
    let share = (number * vec2u(0xc13fa9a9u, 0x91e10da5u)) >> vec2u(16u);
    let texel = survey.first + vec2i((share * survey.size) >> vec2u(16u));
    if !is_within(texel, layer.first, layer.end) {
        return 0u;
    }
    return texels[slot_of(layer, texel)].value;
}

// How many samples have cells, and the sum of how far their logarithms lie from `middle`.
fn distances_from(middle: f32, lane: u32) -> vec2f {
    var own = vec2f();
    for (var number = lane; number < SAMPLES; number += LANES) {
        let value = sample(number);
        own += select(vec2f(), vec2f(1.0, abs(log2(f32(max(value, 1u))) - middle)), value > 0u);
    }
    workgroupBarrier();
    sums[lane] = own;
    workgroupBarrier();
    var total = vec2f();
    for (var other = 0u; other < LANES; other++) {
        total += sums[other];
    }
    return total;
}

// Lags by no more than `slack`, so that the first picture after a jump is nearly right.
fn eased(before: f32, goal: f32, slack: f32) -> f32 {
    return select(goal, clamp(mix(before, goal, EASING), goal - slack, goal + slack), survey.eases != 0u);
}

@compute @workgroup_size(LANES)
fn main(@builtin(local_invocation_index) lane: u32) {
    // With no sample, the mean is that of a glider.
    let logarithms = distances_from(0.0, lane) + vec2f(1.0, 2.0);
    let mean = logarithms.y / logarithms.x;
    let deviations = distances_from(mean, lane) + PRIOR;
    if lane == 0u {
        let gain = CONTRAST * deviations.x / deviations.y;
        // Thin lines on a dark ground need more light than a field that fills the view.
        let fullness = sqrt(logarithms.x / f32(SAMPLES));
        levels = Levels(
            eased(levels.mean, mean, 0.08 / gain),
            eased(levels.centre, mix(0.9, 0.44, fullness), 0.04),
            eased(levels.gain, gain, 0.2 * gain),
            eased(levels.floor, mix(0.58, 0.16, fullness), 0.04),
        );
    }
}
