// Colours a layer's texels from the palette, into a texture that is then never changed.
//
// This runs once for each picture. Drawing the picture in each frame then takes one sample a pixel.
//
// Near the zoom at which the next level of detail takes over, each texel is blended with the colour
// that it will have there. That texel is worked out from its four children, so nothing more is
// gathered.

struct Colouring {
    // The palette, from dead to alive.
    ramp: array<vec4f, 4>,
    // The colour of each kind of activity. In a comparison, the colours of cells that are the same,
    // only in this pattern, and only in the other.
    categories: array<vec4f, 4>,
    // Each state's colour, followed by its position on the palette or, if IS_TINTED, by its weight
    // in a mean colour.
    states: array<vec4f, 256>,
    // The texel at the texture's top left.
    first: vec2i,
    // The side, in texels, of the square that one pixel of the texture stands for.
    downsampling: i32,
    mode: u32,
    // The share of the next level's colour, from 0 to 1.
    blend: f32,
}

// src/view/colouring.rs adds the constants REMEMBERS, DOWNSAMPLES, BLENDS, IS_CELLS, HAS_STATES,
// IS_TINTED, IS_RELATIVE and IS_COMPARED, so that a picture pays only for the features that it has.

@group(0) @binding(0) var<uniform> colouring: Colouring;
@group(0) @binding(3) var<storage, read> memories: array<Memory>;
@group(0) @binding(4) var<uniform> levels: Levels;
@group(0) @binding(8) var<uniform> coarser_levels: Levels;

// All that the colour of a texel depends on.
struct Contents {
    value: u32,
    tint: vec3f,
    // The `tone` of the texel's memory.
    tone: u32,
    differs: bool,
}

// The palette's colour at `t`, from 0 for dead to 1 for alive.
fn ramp(t: f32) -> vec3f {
    let low = mix(colouring.ramp[0].rgb, colouring.ramp[1].rgb, saturate(t * 3.0));
    let middle = mix(low, colouring.ramp[2].rgb, saturate(t * 3.0 - 1.0));
    return mix(middle, colouring.ramp[3].rgb, saturate(t * 3.0 - 2.0));
}

fn contents_at(texel: vec2i) -> Contents {
    var contents = Contents();
    if IS_COMPARED {
        let pair = pair_at(texel);
        contents.value = pair.own;
        contents.differs = pair.differs;
    } else if is_within(texel, layer.first, layer.end) {
        let slot = slot_of(layer, texel);
        contents.value = texels[slot].value;
        if IS_TINTED {
            contents.tint = unpack4x8unorm(texels[slot].detail).rgb;
        }
        if REMEMBERS {
            contents.tone = memories[slot].tone;
        }
    }
    return contents;
}

// The contents of the next level's texel, whose first child is `first`.
fn coarser_contents(first: vec2i) -> Contents {
    var sum = Contents(0u, vec3f(), no_tone(colouring.mode), false);
    var weight = 0.0;
    for (var child = 0; child < 4; child++) {
        let texel = first + child_offset(child);
        let contents = contents_at(texel);
        let population = population_of(contents.value, layer.level);
        sum.value += population;
        sum.differs |= contents.differs;
        if IS_TINTED {
            var tint = vec4f(contents.tint, 1.0);
            if IS_CELLS {
                tint = colouring.states[contents.value];
            }
            sum.tint += tint.rgb * tint.a * f32(population);
            weight += tint.a * f32(population);
        }
        if REMEMBERS && is_within(texel, layer.first, layer.end) {
            sum.tone = joined_tone(sum.tone, memories[slot_of(layer, texel)], colouring.mode);
        }
    }
    return Contents(coarser_value(sum.value, layer.level), sum.tint / max(weight, 1.0), sum.tone, sum.differs);
}

// A texel's colour in a comparison. Zoomed out, all differences have one colour, since a texel may
// hold both kinds.
fn compared_colour(contents: Contents, t: f32, is_cell: bool) -> vec3f {
    let difference = select(colouring.categories[1], colouring.categories[2], is_cell && contents.value == 0u).rgb;
    let marked = mix(colouring.ramp[0].rgb, difference, select(0.6 + 0.4 * t, 1.0, is_cell));
    let same = mix(colouring.ramp[0].rgb, colouring.categories[0].rgb, t);
    return select(same, marked, contents.differs);
}

// A texel's colour in a mode that shows its past. `t` is the brightness of its present cells.
fn remembered_colour(contents: Contents, t: f32) -> vec3f {
    let tone = contents.tone;
    if colouring.mode == AGE {
        return ramp(min(t * 1.5, 1.0) * mix(1.0, 0.36, saturate(log2(f32(tone + 1u)) / 8.0)));
    } else if colouring.mode == TRAILS {
        return ramp(max(t, 0.55 * bitcast<f32>(tone)));
    }
    let kind = tone & KIND_MASK;
    // A texel that is active but empty just now keeps a faint colour.
    let strength = select(select(0.0, 0.15, kind > STILL), min(t + 0.5, 1.0), contents.value > 0u);
    let quiet = select(colouring.categories[UNSEEN], colouring.categories[STILL], kind == STILL);
    let lively = select(colouring.categories[OSCILLATING], colouring.categories[CHAOTIC], kind == CHAOTIC);
    return mix(colouring.ramp[0].rgb, select(quiet, lively, kind > STILL).rgb, strength);
}

// The colour of a texel of `level`, which `is_cell` at level 0.
fn colour_of(contents: Contents, level: u32, fitted: Levels, is_cell: bool) -> vec3f {
    let value = contents.value;
    var t = fixed_brightness(value, level);
    if IS_RELATIVE && !is_cell {
        t = relative_brightness(value, fitted);
    }
    if IS_COMPARED {
        return compared_colour(contents, t, is_cell);
    } else if IS_TINTED && !is_cell {
        // Machines are denser than soups, so full colour is kept for texels with no dead cell.
        let density = f32(value) / f32(1u << (2u * level));
        let strength = select(0.0, 0.35 + 0.65 * sqrt(density), value > 0u);
        return mix(colouring.ramp[0].rgb, contents.tint, max(strength, select(0.0, t, IS_RELATIVE)));
    } else if HAS_STATES && is_cell && !REMEMBERS {
        return colouring.states[value].rgb;
    } else if HAS_STATES && is_cell {
        t = colouring.states[value].a;
    }
    if REMEMBERS {
        return remembered_colour(contents, t);
    }
    return ramp(t);
}

// Downsamples the square whose top left is `first`, by picking a texel that differs or else the
// most crowded one. A mean would let a lone glider fade away.
fn most_crowded(first: vec2i, side: i32) -> vec2i {
    let low = max(first, pairing.first);
    let high = min(first + side, pairing.end);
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

// The colour that the square at `first` is part of at the next level.
fn coarser_colour(first: vec2i) -> vec3f {
    let side = 2 * colouring.downsampling;
    let parent = first & vec2i(-side);
    if DOWNSAMPLES {
        return colour_of(contents_at(most_crowded(parent, side)), layer.level, levels, false);
    }
    return colour_of(coarser_contents(parent), min(layer.level + 1u, 9u), coarser_levels, false);
}

// Gives a texel's colour. If the texel is a cell, its state takes the place of alpha, for the icons.
@fragment
fn colour(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let first = colouring.first + vec2i(pixel.xy) * colouring.downsampling;
    var texel = first;
    if DOWNSAMPLES {
        texel = most_crowded(first, colouring.downsampling);
    }
    let contents = contents_at(texel);
    var shown = colour_of(contents, layer.level, levels, IS_CELLS);
    if BLENDS {
        shown = mix(shown, coarser_colour(first), colouring.blend);
    }
    return vec4f(shown, select(1.0, f32(contents.value) / 255.0, IS_CELLS));
}
