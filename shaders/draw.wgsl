// Colours the picture: one triangle over the viewport, and for each pixel the texels under it.

// Matches `PictureUniform` in src/view/renderer.rs. Positions are in texels, and count from the
// texel `origin`, so that f32 is as exact in the far corner of a huge grid as in its middle.
struct Picture {
    // The palette, from dead to alive.
    ramp: array<vec4f, 4>,
    // For the three kinds of activity.
    kinds: array<vec4f, 3>,
    origin: vec2i,
    // The position of the target's top-left corner.
    corner: vec2f,
    // How far one pixel moves the position. A pixel down also moves it `skew` rightwards.
    pixel: vec2f,
    // The edges of a bounded grid.
    edge_first: vec2f,
    edge_end: vec2f,
    // Where the heavier lines fall: the origin's cell, modulo ten.
    decade: vec2i,
    skew: f32,
    states: u32,
    mode: u32,
    // Whether the target encodes sRGB by itself.
    is_linear: u32,
}

// src/view/renderer.rs adds the constants REMEMBERS and IS_HEXAGONAL, so that the plain picture
// pays for neither.

@group(0) @binding(0) var<uniform> picture: Picture;
@group(0) @binding(1) var<uniform> layer: Layer;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(3) var<storage, read> memories: array<Memory>;

@vertex
fn cover(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(f32(index & 1u) * 4.0 - 1.0, f32(index & 2u) * 2.0 - 1.0, 0.0, 1.0);
}

// The palette's colour from 0, dead, to 1, alive.
fn ramp(t: f32) -> vec3f {
    let low = mix(picture.ramp[0].rgb, picture.ramp[1].rgb, saturate(t * 3.0));
    let middle = mix(low, picture.ramp[2].rgb, saturate(t * 3.0 - 1.0));
    return mix(middle, picture.ramp[3].rgb, saturate(t * 3.0 - 2.0));
}

fn texel_colour(place: vec2i) -> vec3f {
    let texel = place + picture.origin;
    if !is_within(texel, layer.first, layer.end) {
        return picture.ramp[0].rgb;
    }
    let slot = slot_of(layer, texel);
    let value = texels[slot].value;
    var t = brightness(value, layer.level);
    if layer.level == 0u && value > 1u {
        t = mix(0.67, 0.15, f32(value - 2u) / f32(picture.states - 2u));
    }
    if !REMEMBERS {
        return ramp(t);
    }
    let tone = memories[slot].tone;
    if picture.mode == AGE {
        return ramp(min(t * 1.5, 1.0) * mix(1.0, 0.36, saturate(log2(f32(tone + 1u)) / 8.0)));
    } else if picture.mode == TRAILS {
        return ramp(max(t, 0.55 * bitcast<f32>(tone)));
    }
    // Where there is activity but no cell just now, a wash of the colour remains.
    let strength = select(select(0.2, 0.0, tone == STILL), min(t + 0.4, 1.0), value > 0u);
    let kind = select(picture.kinds[OSCILLATING], picture.kinds[CHAOTIC], tone == CHAOTIC);
    return mix(picture.ramp[0].rgb, select(kind, picture.kinds[STILL], tone == STILL).rgb, strength);
}

// The mean colour under a pixel. Exact shares of area keep the picture from shimmering as it moves.
fn pixel_colour(centre: vec2f) -> vec3f {
    let reach = min(picture.pixel, vec2f(8.0)) / 2.0;
    let low = centre - reach;
    let high = centre + reach;
    var sum = vec3f();
    for (var y = floor(low.y); y < high.y; y += 1.0) {
        for (var x = floor(low.x); x < high.x; x += 1.0) {
            let shared_part = min(high, vec2f(x, y) + 1.0) - max(low, vec2f(x, y));
            sum += texel_colour(vec2i(vec2f(x, y))) * shared_part.x * shared_part.y;
        }
    }
    return sum / (4.0 * reach.x * reach.y);
}

// The cell that holds a position, and how many pixels inside its outline the position lies.
struct Hit {
    cell: vec2f,
    depth: f32,
}

// The twin of `Camera::cell_at`. A hexagon is the ground that is nearest to its cell's centre.
fn hexagon_at(position: vec2f) -> Hit {
    var best = Hit(vec2f(), -1e9);
    for (var i = 0u; i < 4u; i++) {
        let cell = floor(position - 0.5) + vec2f(vec2u(i & 1u, i >> 1u));
        let d = position - cell - 0.5;
        let across = max(abs(d.x - d.y / 2.0), max(abs(d.x + d.y) / 2.0, abs(d.y - d.x / 2.0)));
        let depth = (0.5 - across) / picture.pixel.x;
        if depth > best.depth {
            best = Hit(cell, depth);
        }
    }
    return best;
}

// How strongly a grid line shows at this pixel.
fn line_strength(hit: Hit, position: vec2f) -> f32 {
    if IS_HEXAGONAL {
        return saturate(1.0 - hit.depth);
    }
    let on_line = position - hit.cell < picture.pixel;
    let is_heavy = (vec2i(hit.cell) + picture.decade + 1000) % 10 == vec2i(0);
    return select(select(0.0, 0.6, any(on_line)), 1.0, any(on_line & is_heavy));
}

@fragment
fn colour(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    var position = picture.corner + pixel.xy * picture.pixel + vec2f(pixel.y * picture.skew, 0.0);
    let cell_pixels = select(0.0, 1.0 / picture.pixel.x, layer.level == 0u);
    var hit = Hit(floor(position), 0.0);
    let lines = smoothstep(5.0, 12.0, cell_pixels);
    let is_close = cell_pixels >= 5.0;
    if IS_HEXAGONAL && is_close {
        hit = hexagon_at(position);
    }
    let line = lines * line_strength(hit, position);
    // Close up, every pixel belongs to one cell: the one that a click there would change.
    position = select(position, hit.cell + 0.5, is_close);

    let dead = picture.ramp[0].rgb;
    let contrast = select(vec3f(1.0), vec3f(0.0), dot(dead, vec3f(1.0)) > 1.5);
    var colour = mix(pixel_colour(position), mix(dead, contrast, 0.17), line);
    let beyond = max(picture.edge_first - position, position - picture.edge_end) / picture.pixel;
    let outside = max(beyond.x, beyond.y);
    if outside > 0.0 {
        colour = mix(dead, contrast, select(0.09, 0.4, outside <= 1.0));
    }
    if picture.is_linear != 0u {
        colour = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    }
    return vec4f(colour, 1.0);
}
