// Colours a layer's texels from the palette, into a texture that is then never changed.
//
// This is done once for each picture. Drawing it, which is done for each frame, is then one sample.

struct Colouring {
    // The palette, from dead to alive.
    ramp: array<vec4f, 4>,
    // For the three kinds of activity.
    kinds: array<vec4f, 3>,
    // Each state's colour, and then its place on the palette.
    shades: array<vec4f, 256>,
    // The texel at the texture's top left.
    first: vec2i,
    // A pixel of the texture stands for a square of so many texels a side.
    squeeze: i32,
    mode: u32,
}

// src/view/rasteriser.rs adds the constants REMEMBERS, IS_SQUEEZED, IS_SHADED and IS_TINTED, so that
// the usual picture pays for none of them.

@group(0) @binding(0) var<uniform> colouring: Colouring;
@group(0) @binding(1) var<uniform> layer: Layer;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read> memories: array<Memory>;

// The palette's colour from 0, dead, to 1, alive.
fn ramp(t: f32) -> vec3f {
    let low = mix(colouring.ramp[0].rgb, colouring.ramp[1].rgb, saturate(t * 3.0));
    let middle = mix(low, colouring.ramp[2].rgb, saturate(t * 3.0 - 1.0));
    return mix(middle, colouring.ramp[3].rgb, saturate(t * 3.0 - 2.0));
}

fn texel_colour(texel: vec2i) -> vec3f {
    if !is_within(texel, layer.first, layer.end) {
        return colouring.ramp[0].rgb;
    }
    let slot = slot_of(layer, texel);
    let value = texels[slot].value;
    var t = brightness(value, layer.level);
    if IS_TINTED {
        // Machines are denser than soups, so the colour is full only where every cell has one.
        let strength = select(0.0, 0.35 + 0.65 * sqrt(f32(value) / f32(1u << (2u * layer.level))), value > 0u);
        return mix(colouring.ramp[0].rgb, unpack4x8unorm(texels[slot].detail).rgb, strength);
    } else if IS_SHADED && !REMEMBERS {
        return colouring.shades[value].rgb;
    } else if IS_SHADED {
        t = colouring.shades[value].a;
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
    // Where there is activity but no cell just now, a wash of the colour remains.
    let strength = select(select(0.2, 0.0, tone == STILL), min(t + 0.4, 1.0), value > 0u);
    let kind = select(colouring.kinds[OSCILLATING], colouring.kinds[CHAOTIC], tone == CHAOTIC);
    return mix(colouring.ramp[0].rgb, select(kind, colouring.kinds[STILL], tone == STILL).rgb, strength);
}

// The most crowded texel of a square. A mean would let a lone glider fade away.
fn most_crowded(first: vec2i) -> vec2i {
    let low = max(first, layer.first);
    let high = min(first + colouring.squeeze, layer.end);
    var best = first;
    var most = 0u;
    for (var y = low.y; y < high.y; y++) {
        for (var x = low.x; x < high.x; x++) {
            let value = texels[slot_of(layer, vec2i(x, y))].value;
            best = select(best, vec2i(x, y), value > most);
            most = max(most, value);
        }
    }
    return best;
}

@fragment
fn colour(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var texel = colouring.first + vec2i(pixel.xy) * colouring.squeeze;
    if IS_SQUEEZED {
        texel = most_crowded(texel);
    }
    return vec4f(texel_colour(texel), 1.0);
}
