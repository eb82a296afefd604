// Draws a picture where the camera puts it, with icons, grid lines and the edges of a bounded grid.

// Positions are in the picture's texels, and count from the texel `origin`, so that f32 is as exact
// in the far corner of a huge grid as in its middle.
struct Placement {
    dead: vec4f,
    // Black or white, for lines.
    contrast: vec4f,
    origin: vec2f,
    // The position of the target's top-left corner.
    corner: vec2f,
    // A pixel's size in texels. Going down a pixel also moves the position `skew` texels right.
    pixel: vec2f,
    // The size of a texel in pixels, and in the texture's coordinates.
    texel: vec2f,
    texel_in_texture: vec2f,
    // The edges of a bounded grid.
    edge_first: vec2f,
    edge_end: vec2f,
    // The coordinates of the origin's cell modulo ten, which place the heavier grid lines.
    origin_mod_ten: vec2i,
    skew: f32,
    line_opacity: f32,
    // How strongly every tenth line shows, where the others show by THIN_LINE.
    heavy_line: f32,
    icon_opacity: f32,
    // Whether the icons only give a shape to their cells' colours.
    icons_are_grey: u32,
}

// src/view/renderer.rs adds the constants IS_CLOSE, IS_HEXAGONAL, IS_TRIANGULAR, ORIGIN_POINTS_UP,
// HAS_ICONS and IS_LINEAR. They are not uniforms, because a software driver would run both sides of
// a branch.

@group(0) @binding(0) var<uniform> placement: Placement;
// The picture's outermost texels have the dead colour, which the sampler extends without end.
@group(0) @binding(1) var picture: texture_2d<f32>;
@group(0) @binding(2) var bilinear: sampler;
// The icon of each state, sixteen to a row, with premultiplied alpha. See src/view/icon_sheet.rs.
@group(0) @binding(3) var icons: texture_2d<f32>;

const THIN_LINE: f32 = 0.6;

// The mean colour under a pixel. Weighting by exact areas keeps a moving picture from shimmering.
//
// A pixel that is no larger than a texel covers at most one corner between texels. A bilinear
// sample at the right distance from that corner gives each of the four texels its share. Texels are
// smaller only while they are blended with the next level's, and then the sample is a plain one.
fn pixel_colour(centre: vec2f) -> vec3f {
    let corner = floor(centre + 0.5);
    let offset = clamp((centre - corner) * max(placement.texel, vec2f(1.0)), vec2f(-0.5), vec2f(0.5));
    let at = (placement.origin + corner + offset) * placement.texel_in_texture;
    return textureSampleLevel(picture, bilinear, at, 0.0).rgb;
}

// The cell that holds a position, and how many pixels inside its outline the position lies.
struct Hit {
    cell: vec2f,
    depth: f32,
}

// Matches `Camera::cell_at`. A hexagon is the set of points that are nearest to its cell's centre.
fn hexagon_at(position: vec2f) -> Hit {
    var best = Hit(vec2f(), -1e9);
    for (var i = 0u; i < 4u; i++) {
        let cell = floor(position - 0.5) + vec2f(vec2u(i & 1u, i >> 1u));
        let d = position - cell - 0.5;
        let across = max(abs(d.x - d.y / 2.0), max(abs(d.x + d.y) / 2.0, abs(d.y - d.x / 2.0)));
        let depth = (0.5 - across) * placement.texel.x;
        if depth > best.depth {
            best = Hit(cell, depth);
        }
    }
    return best;
}

// Matches `Camera::cell_at`. At its base, a triangle is twice as wide as its column.
fn triangle_at(position: vec2f) -> Hit {
    var cell = floor(position);
    let d = position - cell - 0.5;
    let sum = vec2i(cell) + placement.origin_mod_ten;
    let points_up = (((sum.x + sum.y) & 1) == 1) != ORIGIN_POINTS_UP;
    let inside = 0.5 + select(-d.y, d.y, points_up) - abs(d.x);
    cell.x += select(0.0, sign(d.x), inside < 0.0);
    return Hit(cell, min(abs(inside) * placement.texel.y / 2.0, (0.5 - abs(d.y)) * placement.texel.y));
}

fn position_of(pixel: vec2f) -> vec2f {
    return placement.corner + pixel * placement.pixel + vec2f(pixel.y * placement.skew, 0.0);
}

// How strongly a grid line shows at this pixel.
fn line_strength(hit: Hit, pixel: vec2f) -> f32 {
    if IS_HEXAGONAL || IS_TRIANGULAR {
        return saturate(1.0 - hit.depth);
    }
    // Testing the next pixel gives each cell one line, even on an edge through pixels' centres.
    let on_line = floor(position_of(pixel - 1.0)) != hit.cell;
    let is_heavy = (vec2i(hit.cell) + placement.origin_mod_ten + 1000) % 10 == vec2i(0);
    return select(select(0.0, THIN_LINE, any(on_line)), placement.heavy_line, any(on_line & is_heavy));
}

// Puts a cell's icon in place of its flat `colour`. `within` counts from the cell's top left. A
// hexagon reaches beyond 0 and 1, and its icon is slanted with it.
fn with_icon(colour: vec3f, cell: vec2f, within: vec2f) -> vec3f {
    let texel = clamp(vec2i(placement.origin + cell), vec2i(), vec2i(textureDimensions(picture)) - 1);
    let state = u32(textureLoad(picture, texel, 0).a * 255.0 + 0.5);
    let at = (vec2f(vec2u(state % 16u, state / 16u)) + saturate(within)) / 16.0;
    let icon = textureSampleLevel(icons, bilinear, at, 0.0) * f32(all(within == saturate(within)));
    let ink = select(icon.rgb, colour * icon.a, placement.icons_are_grey != 0u);
    return mix(colour, ink + placement.dead.rgb * (1.0 - icon.a), placement.icon_opacity * f32(state != 0u));
}

@fragment
fn draw(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let exact = position_of(pixel.xy);
    var position = exact;
    var line = 0.0;
    if IS_CLOSE {
        var hit = Hit(floor(position), 0.0);
        if IS_HEXAGONAL {
            hit = hexagon_at(position);
        } else if IS_TRIANGULAR {
            hit = triangle_at(position);
        }
        line = placement.line_opacity * line_strength(hit, pixel.xy);
        // Close up, every pixel belongs to one cell: the one that a click there would change.
        position = hit.cell + 0.5;
    }

    let dead = placement.dead.rgb;
    let contrast = placement.contrast.rgb;
    var colour = pixel_colour(position);
    if HAS_ICONS {
        colour = with_icon(colour, floor(position), exact - floor(position));
    }
    colour = mix(colour, mix(dead, contrast, 0.17), line);
    let beyond = max(placement.edge_first - position, position - placement.edge_end) * placement.texel;
    let outside = max(beyond.x, beyond.y);
    colour = select(colour, mix(dead, contrast, select(0.09, 0.4, outside <= 1.0)), outside > 0.0);
    if IS_LINEAR {
        colour = select(pow((colour + 0.055) / 1.055, vec3f(2.4)), colour / 12.92, colour <= vec3f(0.04045));
    }
    return vec4f(colour, 1.0);
}
