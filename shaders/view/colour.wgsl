// Colours a layer's texels from the palette, into a texture that is then never changed.
//
// This runs once for each picture. Drawing the picture in each frame then takes one sample a pixel.

struct Colouring {
    // The palette, from dead to alive.
    ramp: array<vec4f, 4>,
    // The colour of each kind of activity. In a comparison, the colours of cells that are the same,
    // only in this pattern, and only in the other.
    categories: array<vec4f, 4>,
    // Each state's colour, followed by its position on the palette.
    states: array<vec4f, 256>,
    // The texel at the texture's top left.
    first: vec2i,
    // The side, in texels, of the square that one pixel of the texture stands for.
    downsampling: i32,
    mode: u32,
}

// src/view/colouring.rs adds the constants REMEMBERS, DOWNSAMPLES, HAS_STATES, IS_TINTED,
// IS_RELATIVE and IS_COMPARED, so that an ordinary picture pays for none of these features.

@group(0) @binding(0) var<uniform> colouring: Colouring;
@group(0) @binding(3) var<storage, read> memories: array<Memory>;
@group(0) @binding(4) var<uniform> levels: Levels;

// The palette's colour at `t`, from 0 for dead to 1 for alive.
fn ramp(t: f32) -> vec3f {
    let low = mix(colouring.ramp[0].rgb, colouring.ramp[1].rgb, saturate(t * 3.0));
    let middle = mix(low, colouring.ramp[2].rgb, saturate(t * 3.0 - 1.0));
    return mix(middle, colouring.ramp[3].rgb, saturate(t * 3.0 - 2.0));
}

fn brightness(value: u32) -> f32 {
    if IS_RELATIVE {
        return relative_brightness(value, levels);
    }
    return fixed_brightness(value, layer.level);
}

// A texel's colour in a comparison. Zoomed out, all differences have one colour, since a texel may
// hold both kinds.
fn compared_colour(pair: Pair) -> vec3f {
    let t = brightness(pair.own);
    let is_close = layer.level == 0u;
    let difference = select(colouring.categories[1], colouring.categories[2], is_close && pair.own == 0u).rgb;
    let marked = mix(colouring.ramp[0].rgb, difference, select(0.6 + 0.4 * t, 1.0, is_close));
    let same = mix(colouring.ramp[0].rgb, colouring.categories[0].rgb, t);
    return select(same, marked, pair.differs);
}

fn texel_colour(texel: vec2i) -> vec3f {
    if IS_COMPARED {
        return compared_colour(pair_at(texel));
    } else if !is_within(texel, layer.first, layer.end) {
        return colouring.ramp[0].rgb;
    }
    let slot = slot_of(layer, texel);
    let value = texels[slot].value;
    var t = brightness(value);
    if IS_TINTED {
        // Machines are denser than soups, so full colour is kept for texels with no dead cell.
        let density = f32(value) / f32(1u << (2u * layer.level));
        let strength = select(0.0, 0.35 + 0.65 * sqrt(density), value > 0u);
        let tint = unpack4x8unorm(texels[slot].detail).rgb;
        return mix(colouring.ramp[0].rgb, tint, max(strength, select(0.0, t, IS_RELATIVE)));
    } else if HAS_STATES && !REMEMBERS {
        return colouring.states[value].rgb;
    } else if HAS_STATES {
        t = colouring.states[value].a;
    }
    if !REMEMBERS {
        return ramp(t);
    }
    let tone = memories[slot].tone;
    if colouring.mode == AGE {
        return ramp(min(t * 1.5, 1.0) * mix(1.0, 0.36, saturate(log2(f32(tone + 1u)) / 8.0)));
    } else if colouring.mode == TRAILS {
        return ramp(max(t, 0.55 * bitcast<f32>(tone)));
    }
    // A texel that is active but empty just now keeps a faint colour.
    let strength = select(select(0.0, 0.15, tone > STILL), min(t + 0.5, 1.0), value > 0u);
    let quiet = select(colouring.categories[UNSEEN], colouring.categories[STILL], tone == STILL);
    let lively = select(colouring.categories[OSCILLATING], colouring.categories[CHAOTIC], tone == CHAOTIC);
    return mix(colouring.ramp[0].rgb, select(quiet, lively, tone > STILL).rgb, strength);
}

// Downsamples the square whose top left is `first`, by picking a texel that differs or else the
// most crowded one. A mean would let a lone glider fade away.
fn most_crowded(first: vec2i) -> vec2i {
    let low = max(first, pairing.first);
    let high = min(first + colouring.downsampling, pairing.end);
    var best = first;
    var most = 0u;
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x++) {
            let pair = pair_at(vec2i(x, y));
            let value = select(pair.own, 0xffffffffu, IS_COMPARED && pair.differs);
            best = select(best, vec2i(x, y), value > most);
            most = max(most, value);
        }
    }
    return best;
}

@fragment
fn colour(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var texel = colouring.first + vec2i(pixel.xy) * colouring.downsampling;
    if DOWNSAMPLES {
        texel = most_crowded(texel);
    }
    return vec4f(texel_colour(texel), 1.0);
}
