// Reads a pattern's texels and, if IS_COMPARED, compares them with those of another pattern.

struct Pairing {
    // The bounding box of the texels that either layer holds.
    first: vec2i,
    end: vec2i,
    // What to add to a texel's coordinates to get those of the same texel in the other layer.
    to_other: vec2i,
}

@group(0) @binding(1) var<uniform> layer: Layer;
@group(0) @binding(2) var<storage, read> texels: array<Texel>;
@group(0) @binding(5) var<uniform> other_layer: Layer;
@group(0) @binding(6) var<storage, read> other_texels: array<Texel>;
@group(0) @binding(7) var<uniform> pairing: Pairing;

struct Pair {
    own: u32,
    differs: bool,
}

fn pair_at(texel: vec2i) -> Pair {
    var own = Texel();
    var other = Texel();
    if is_within(texel, layer.first, layer.end) {
        own = texels[slot_of(layer, texel)];
    }
    if IS_COMPARED && is_within(texel + pairing.to_other, other_layer.first, other_layer.end) {
        other = other_texels[slot_of(other_layer, texel + pairing.to_other)];
    }
    return Pair(own.value, own.value != other.value || (layer.level > 0u && own.detail != other.detail));
}
