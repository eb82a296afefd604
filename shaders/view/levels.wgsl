// Fits the brightness levels to the densities in view. One workgroup does all the work, so nothing
// is read back.

struct Fit {
    // The rectangle of texels to sample. Those that the layer does not hold count as empty.
    first: vec2i,
    size: vec2u,
    // Whether to ease from the previous picture's levels, instead of jumping to the result.
    eases: u32,
    // Whether to fit the next level, whose texels are four of the layer's. `first` and `size` then
    // count those larger texels.
    is_coarser: u32,
}

@group(0) @binding(0) var<uniform> layer: Layer;
@group(0) @binding(1) var<uniform> fit: Fit;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read_write> levels: Levels;

const LANES: u32 = 128u;
const SAMPLES: u32 = 32768u;
// The share of the palette that one mean deviation spans. Nearly all of a soup then fits on it.
const CONTRAST: f32 = 0.15;
// A number of made-up samples and their total deviation, which steady a fit with few real samples.
const PRIOR: vec2f = vec2f(16.0, 32.0);
// The share of the way to the goal that each picture moves. This evens out oscillators' flicker.
const EASING: f32 = 0.125;

var<workgroup> sums: array<vec2f, LANES>;

fn value_at(texel: vec2i) -> u32 {
    if !is_within(texel, layer.first, layer.end) {
        return 0u;
    }
    return texels[slot_of(layer, texel)].value;
}

// The samples follow the R2 sequence, which covers the view evenly and lines up with no lattice.
fn sample(number: u32) -> u32 {
    let share = (number * vec2u(0xc13fa9a9u, 0x91e10da5u)) >> vec2u(16u);
    let texel = fit.first + vec2i((share * fit.size) >> vec2u(16u));
    if fit.is_coarser == 0u {
        return value_at(texel);
    }
    var population = 0u;
    for (var child = 0; child < 4; child++) {
        population += population_of(value_at(2 * texel + child_offset(child)), layer.level);
    }
    return coarser_value(population, layer.level);
}

// How many samples have cells (x), and the summed distance of their logarithms from `middle` (y).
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

// Eases towards `goal`, but lags by at most `slack`, so a picture after a jump is nearly right.
fn eased(before: f32, goal: f32, slack: f32) -> f32 {
    return select(goal, clamp(mix(before, goal, EASING), goal - slack, goal + slack), fit.eases != 0u);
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
