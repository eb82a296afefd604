// The hash function and the symmetries from which random soups are made.

fn stir(words: vec4u) -> vec4u {
    var v = words;
    v.x += v.y * v.w;
    v.y += v.z * v.x;
    v.z += v.x * v.y;
    v.w += v.y * v.z;
    return v ^ (v >> vec4u(16u));
}

// The pcg4d hash of Jarzynski and Olano, with one more round.
fn hashed(key: vec4u) -> vec4u {
    return stir(stir(stir(key * 1664525u + 1013904223u)));
}

// The first cell, in reading order, among those that the symmetries make equal to `cell`.
fn representative(cell: vec2i, size: vec2i, symmetries: u32) -> vec2i {
    var best = cell;
    for (var n = 1u; n < 8u; n++) {
        let turned = select(cell, cell.yx, (n & 4u) != 0u);
        let image = select(turned, size - 1 - turned, (vec2u(n) & vec2u(1u, 2u)) != vec2u());
        let earlier = image.y < best.y || (image.y == best.y && image.x < best.x);
        best = select(best, image, earlier && ((symmetries >> n) & 1u) != 0u);
    }
    return best;
}
